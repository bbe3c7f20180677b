//! Finds the objects that a declaration names: its source, and the ConfigMaps and Secrets with its settings.
//!
//! A deployment sees the output of those above it, and the first step of those beside them. Neither rests on its own
//! last step, so no search can lead back to itself.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use yamlens_workspace::{FileId, Lookup, Query};

use super::deployment::{Declaration, Deployment};
use super::rendering::{BuiltOf, declarations_in, rendered};
use crate::index;
use crate::rendered::Object;
use crate::tool::{Cluster, Found};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stage {
    Build,
    Finish,
}

pub(super) struct ClusterOf<'a> {
    pub declaration: &'a Arc<Declaration>,
    pub written_in: FileId,
    pub stage: Stage,
    pub lookup: &'a Lookup<'a>,
}

impl Cluster for ClusterOf<'_> {
    fn find_above(&self, kind: &str, namespace: Option<&str>, name: &str) -> Option<Found> {
        Self { stage: Stage::Build, ..*self }.find(kind, namespace, name)
    }

    fn find(&self, kind: &str, namespace: Option<&str>, name: &str) -> Option<Found> {
        let parent = &self.declaration.parent;
        let above = || [parent].into_iter().chain(parent.ancestors()).cloned();
        let mut places: Vec<Place> = above().map(Place::Output).collect();
        if self.stage == Stage::Finish {
            places.extend(above().map(Place::Children));
        }
        let is_in_namespace = |object: &&Object| object.namespace().zip(namespace).is_none_or(|(a, b)| a == b);
        for place in places {
            let named = self.lookup.get(&Named { place, kind: kind.into(), name: name.into() });
            if let Some(object) = named.iter().find(is_in_namespace) {
                return Some(Found { object: object.clone(), is_guess: false });
            }
        }

        // It may be applied by hand, or by a script that starts the cluster. Each cluster may have its own.
        let folder = self.written_in.parent()?;
        let namesakes = index::namesakes(index::workspace_of(folder, self.lookup)?, kind, name, self.lookup);
        let mut fitting: Vec<&Object> = namesakes.iter().filter(is_in_namespace).collect();
        let is_guess = fitting.len() > 1;
        fitting.retain(|object| !is_guess || object.value.origin.file.starts_with(folder));
        match fitting.as_slice() {
            [only] => Some(Found { object: (*only).clone(), is_guess }),
            _ => None,
        }
    }

    fn has_known_parent(&self) -> bool {
        matches!(self.declaration.parent, Deployment::Declared(_))
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Place {
    Output(Deployment),
    Children(Deployment),
}

impl Query for Place {
    type Value = FxHashMap<Box<str>, Vec<Object>>;

    /// Its objects by their names.
    fn compute(&self, lookup: &Lookup<'_>) -> Self::Value {
        let outputs = match self {
            Self::Output(deployment) => vec![rendered(deployment, lookup)],
            Self::Children(parent) => {
                let output = rendered(parent, lookup);
                let children = declarations_in(&output).map(|(id, _)| Declaration { parent: parent.clone(), id });
                let queries: Vec<BuiltOf> = children.map(Arc::new).map(BuiltOf).collect();
                lookup.get_all(&queries).iter().map(|built| Arc::clone(&**built)).collect()
            }
        };
        let mut by_name = Self::Value::default();
        for object in outputs.iter().flat_map(|output| &output.objects) {
            by_name.entry(object.name().unwrap_or_default().into()).or_default().push(object.clone());
        }
        by_name
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Named {
    place: Place,
    kind: Box<str>,
    name: Box<str>,
}

impl Query for Named {
    type Value = Vec<Object>;

    fn compute(&self, lookup: &Lookup<'_>) -> Vec<Object> {
        let by_name = lookup.get(&self.place);
        by_name.get(&self.name).into_iter().flatten().filter(|object| object.kind() == &*self.kind).cloned().collect()
    }

    fn is_unchanged(old: &Vec<Object>, new: &Vec<Object>) -> bool {
        old == new
    }
}
