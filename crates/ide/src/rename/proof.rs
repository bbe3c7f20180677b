//! Builds every deployment again with a rename's edits made. Nothing but the name may differ, and every reference must
//! lead somewhere that did before.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use yamlens_deploy::graph::{self, Deployment};
use yamlens_deploy::references::{self, ClusterId, Resolution, Source};
use yamlens_deploy::rendered::{Object, Rendered};
use yamlens_model::fixes;
use yamlens_model::value::{Content, FileRange, Value};
use yamlens_model::wording::code;
use yamlens_workspace::{FileId, Lookup};

use super::plan::Plan;
use super::shown;
use crate::edits::FileEdits;
use crate::names::spelling;

/// The suffix that a generator makes of an object's data, with its dash.
const HASH_LENGTH: usize = 11;

/// The workspace before or after the edits.
struct Side {
    /// What each deployment and each edited loose file makes, in an order that a rename does not change.
    outputs: Vec<(String, Arc<Rendered>)>,
    /// How often the reference that begins at a place is not found in its own cluster.
    unresolved: FxHashMap<(FileId, usize), usize>,
}

pub(super) fn check(plan: &Plan, edits: &[FileEdits], new_name: &str, lookup: &Lookup<'_>) -> Result<(), String> {
    let files = plan.files();
    let edited = |(file, edits): (&FileId, &FileEdits)| {
        (*file, fixes::apply(&lookup.read(file).unwrap_or_default(), &edits.edits).into())
    };
    let texts: Vec<_> = files.iter().zip(edits).map(edited).collect();
    let mut clusters: Vec<ClusterId> = files.iter().flat_map(|file| references::clusters_of(*file, lookup)).collect();
    clusters.extend(plan.uses.iter().map(|used| used.cluster.id));
    clusters.sort();
    clusters.dedup();
    let before = Side::of(plan, &clusters, lookup);
    let after = lookup.with_texts(&texts, |lookup| Side::of(plan, &clusters, lookup));

    let unmoved = |file: FileId, offset: usize| {
        let own = files.iter().zip(edits).filter(|(edited, _)| **edited == file).flat_map(|(_, it)| &it.edits);
        own.fold(offset, |offset, edit| match offset.checked_sub(edit.span.start + edit.text.len()) {
            Some(distance) => edit.span.end + distance,
            None => offset,
        })
    };
    if before.outputs.len() != after.outputs.len() {
        return Err("other deployments would be made than now".into());
    }
    let comparison = Comparison { plan, new_name, lookup };
    for ((name, old), (_, new)) in before.outputs.iter().zip(&after.outputs) {
        if let Some(failure) = new.failures.get(old.failures.len()) {
            let start = unmoved(failure.at.file, failure.at.span.start);
            let at = shown(&FileRange { file: failure.at.file, span: start..start }, lookup);
            return Err(format!("{name} would fail to build, at {at}"));
        }
        comparison.outputs(old, new).map_err(|why| format!("in {name}, {why}"))?;
    }
    let unresolved = after.unresolved.iter().map(|((file, start), count)| ((*file, unmoved(*file, *start)), *count));
    let dangling = unresolved.filter(|(place, count)| before.unresolved.get(place).is_none_or(|was| was < count));
    match dangling.min() {
        Some(((file, start), _)) => Err(format!(
            "the reference at {} would lead nowhere",
            shown(&FileRange { file, span: start..start }, lookup)
        )),
        None => Ok(()),
    }
}

impl Side {
    fn of(plan: &Plan, clusters: &[ClusterId], lookup: &Lookup<'_>) -> Self {
        let folder = plan.file.and_then(|file| file.path().parent());
        let graph = folder.map(|folder| graph::graph(folder, lookup)).unwrap_or_default();
        let mut deployments: Vec<&Deployment> = graph.deployments.iter().collect();
        deployments.sort_by_cached_key(|deployment| {
            let places = deployment.ancestors().chain([*deployment]).map(|it| graph::written_at(it, lookup));
            (places.map(|at| (at.file, at.span.start)).collect::<Vec<_>>(), deployment.described())
        });
        let mut outputs: Vec<_> = deployments.iter().map(|it| (it.described(), graph::rendered(it, lookup))).collect();
        for file in plan.files().into_iter().filter(|file| !graph.reads(*file)) {
            let name = code(&file.file_name().unwrap_or_default().to_string_lossy());
            outputs.push((name, references::contents(&Source::Loose(file), lookup).rendered.clone()));
        }

        let mut unresolved = FxHashMap::default();
        let mut count =
            |at: FileRange, weight: usize| *unresolved.entry((at.file, at.span.start)).or_default() += weight;
        for cluster in clusters.iter().map(|id| references::cluster(*id, lookup)) {
            for reference in cluster.references() {
                let resolution = cluster.resolve(reference, lookup);
                match resolution {
                    Resolution::Found(_) | Resolution::BuiltIn => {}
                    Resolution::Elsewhere(_) => count(reference.at(), 1),
                    Resolution::Possible(_) | Resolution::Missing => count(reference.at(), 2),
                }
                for member in &reference.members {
                    if resolution.targets().iter().all(|it| it.members.find(member.kind, &member.name.name).is_none()) {
                        count(member.name.at(), 1);
                    }
                }
            }
        }
        Self { outputs, unresolved }
    }
}

struct Comparison<'a> {
    plan: &'a Plan,
    new_name: &'a str,
    lookup: &'a Lookup<'a>,
}

impl Comparison<'_> {
    fn outputs(&self, old: &Arc<Rendered>, new: &Arc<Rendered>) -> Result<(), String> {
        if Arc::ptr_eq(old, new) {
            return Ok(());
        }
        let counts = |it: &Rendered| [it.objects.len(), it.fragments.len(), it.gaps.len(), it.unset_variables.len()];
        if counts(old) != counts(new) {
            return Err("other objects would be made than now".into());
        }
        for (old, new) in in_written_order(old).into_iter().zip(in_written_order(new)) {
            if let Some(value) = self.difference(&old.value, &new.value) {
                let at = shown(&value.origin.key_range(), self.lookup);
                let object = format!("the {} {}", code(old.kind()), code(old.name().unwrap_or_default()));
                return Err(format!("more than the name would change in {object}: see {at}"));
            }
        }
        Ok(())
    }

    /// The first old value that changes in another way than by the rename.
    fn difference<'v>(&self, old: &'v Arc<Value>, new: &Arc<Value>) -> Option<&'v Value> {
        match (&old.content, &new.content) {
            _ if Arc::ptr_eq(old, new) => None,
            (Content::List(was), Content::List(is)) if was.len() == is.len() => {
                was.iter().zip(is).find_map(|(old, new)| self.difference(old, new))
            }
            (Content::Map(was), Content::Map(is)) if was.len() == is.len() => was.iter().find_map(|(key, old)| {
                let is_renamed = **key == self.plan.old && self.plan.member.is_some() && self.is_planned(old);
                match is.get(if is_renamed { self.new_name } else { &**key }) {
                    Some(new) if is_renamed && old.to_json() != new.to_json() => Some(&**old),
                    Some(new) => self.difference(old, new),
                    None => Some(&**old),
                }
            }),
            (Content::Text(was), Content::Text(is)) if was != is && self.may_change(old, was, is) => None,
            _ if old.to_json() == new.to_json() => None,
            _ => Some(old),
        }
    }

    fn is_planned(&self, value: &Value) -> bool {
        self.plan.origins.iter().any(|it| it.range() == value.origin.range() && it.key == value.origin.key)
    }

    fn may_change(&self, old: &Arc<Value>, was: &str, is: &str) -> bool {
        let stages = spelling::stages(&spelling::whole(old));
        let (was, is) = match stages.as_slice() {
            [.., earlier, _] if is_hashed(was, &earlier.text) => (&*earlier.text, without_hash(is)),
            _ => (was, is),
        };
        let (file, span) = (old.origin.file, &old.origin.span);
        // An inline patch is a text in its declaration, and a generator takes a whole file for one.
        let holds_planned =
            self.plan.origins.iter().any(|it| {
                it.file == file && (span.is_empty() || (it.inside.is_some() && span.contains(&it.span.start)))
            });
        was == is
            || ((self.is_planned(old) || holds_planned) && differs_in_name(was, is, &self.plan.old, self.new_name))
    }
}

fn is_hashed(text: &str, earlier: &str) -> bool {
    text.strip_prefix(earlier).is_some_and(|suffix| suffix.len() == HASH_LENGTH && suffix.starts_with('-'))
}

fn without_hash(text: &str) -> &str {
    text.get(..text.len().saturating_sub(HASH_LENGTH)).unwrap_or(text)
}

/// Whether one text becomes the other if some of the old names in it become the new one.
fn differs_in_name(was: &str, is: &str, old: &str, new: &str) -> bool {
    let mut parts = was.split(old);
    let mut rests: Vec<&str> = parts.next().and_then(|first| is.strip_prefix(first)).into_iter().collect();
    for part in parts {
        let after_name = rests.iter().flat_map(|rest| [rest.strip_prefix(old), rest.strip_prefix(new)]).flatten();
        rests = after_name.filter_map(|rest| rest.strip_prefix(part)).collect();
        rests.sort_by_key(|rest| rest.len());
        rests.dedup();
    }
    rests.contains(&"")
}

/// Kustomize sorts its output by name.
fn in_written_order(rendered: &Rendered) -> Vec<&Object> {
    let mut objects: Vec<&Object> = rendered.objects.iter().collect();
    objects.sort_by_key(|object| {
        let origin = &object.value.at("metadata/name").unwrap_or(&object.value).origin;
        (origin.file, origin.span.start, object.kind(), object.namespace(), object.name())
    });
    objects
}
