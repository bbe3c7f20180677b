//! Finds targets of one kind by their name or their labels, without going through them all.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::naming::address::Address;
use crate::naming::name::{Name, Written};
use crate::naming::reference::{Need, Reference, Wanted};

/// The numbers in it are positions among the targets, in the order in which they were added.
#[derive(Default)]
pub(super) struct TargetIndex {
    all: Vec<Arc<Address>>,
    by_name: FxHashMap<Name, Vec<usize>>,
    /// `None` stands for a namespace that is not known.
    by_place: FxHashMap<(Option<Name>, Name), Vec<usize>>,
    by_label: FxHashMap<(Arc<str>, Name), Vec<usize>>,
    with_unknown_name: Vec<usize>,
    with_unknown_label: Vec<usize>,
}

impl TargetIndex {
    pub(super) fn add(&mut self, target: Arc<Address>) {
        let (position, name) = (self.all.len(), &target.name);
        self.all.push(target.clone());
        if name.known().is_some() {
            let namespace = target.namespace.known().map(|_| target.namespace.clone());
            self.by_name.entry(name.clone()).or_default().push(position);
            self.by_place.entry((namespace, name.clone())).or_default().push(position);
        } else {
            self.with_unknown_name.push(position);
        }
        match &target.labels {
            Some(labels) if labels.iter().all(|(_, value)| value.known().is_some()) => {
                for (key, value) in labels {
                    self.by_label.entry((key.clone(), value.clone())).or_default().push(position);
                }
            }
            _ => self.with_unknown_label.push(position),
        }
    }

    /// Those with a known name, in any namespace.
    pub(super) fn named(&self, name: &Name) -> &[usize] {
        self.by_name.get(name).map_or(&[], Vec::as_slice)
    }

    /// Those that a reference names for certain, as far as the namespaces are known.
    pub(super) fn certain(&self, reference: &Reference) -> Vec<usize> {
        let mut found = match &reference.wanted {
            Wanted::Name(wanted) if reference.namespace.known().is_some() => {
                let places = [Some(reference.namespace.clone()), None].map(|it| (it, wanted.name.clone()));
                places.iter().filter_map(|place| self.by_place.get(place)).flatten().copied().collect()
            }
            Wanted::Name(wanted) => self.named(&wanted.name).to_vec(),
            Wanted::Labels { pairs, .. } if pairs.is_empty() => {
                (0..self.all.len()).filter(|position| self.all[*position].labels.is_some()).collect()
            }
            Wanted::Labels { pairs, .. } => {
                let with = |(key, value): &(Arc<str>, Written)| {
                    self.by_label.get(&(key.clone(), value.name.clone())).map_or(&[][..], Vec::as_slice)
                };
                let rarest = pairs.iter().map(with).min_by_key(|positions| positions.len()).unwrap_or_default();
                let has_all = |position: &&usize| {
                    let label = |key: &str| self.all[**position].label(key);
                    pairs.iter().all(|(key, value)| value.name.known().is_some() && label(key) == Some(&value.name))
                };
                rarest.iter().chain(&self.with_unknown_label).filter(has_all).copied().collect()
            }
            Wanted::Own(_) => Vec::new(),
        };
        found.retain(|position| reference.expressions.iter().all(|it| it.may_hold_for(&self.all[*position])));
        found.retain(|position| match (reference.need, &self.all[*position].namespace) {
            // In `grafana.com`, `com` is no namespace unless a Service says so.
            (Need::IfPresent, namespace) => *namespace == reference.namespace,
            (_, namespace) => namespace.fits(&reference.namespace),
        });
        found
    }

    /// Those that it may name, since a part of either is not known.
    pub(super) fn possible(&self, reference: &Reference) -> Vec<usize> {
        let (is_known, unknown) = match &reference.wanted {
            Wanted::Name(wanted) => (wanted.name.known().is_some(), &self.with_unknown_name),
            Wanted::Labels { pairs, .. } => {
                (pairs.iter().all(|it| it.1.name.known().is_some()), &self.with_unknown_label)
            }
            Wanted::Own(_) => return Vec::new(),
        };
        let fits = |position: &usize| {
            let target = &self.all[*position];
            let has = |(key, value): &(Arc<str>, Written)| target.label(key).is_some_and(|it| it.fits(&value.name));
            target.namespace.fits(&reference.namespace)
                && reference.expressions.iter().all(|expression| expression.may_hold_for(target))
                && match &reference.wanted {
                    Wanted::Labels { pairs, .. } => target.labels.is_none() || pairs.iter().all(has),
                    _ => reference.name().is_some_and(|wanted| wanted.name.fits(&target.name)),
                }
        };
        if is_known {
            unknown.iter().copied().filter(fits).collect()
        } else {
            (0..self.all.len()).filter(fits).collect()
        }
    }
}
