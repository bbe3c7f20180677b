//! What the templates of one instance do under the default values. All the chart's values files share it.

use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use yamlens_consumers::chart::dependencies::{Dependencies, unfollowed_keys};
use yamlens_gotemplate::{Problem, Summary, Template, ValueId};
use yamlens_workspace::{Lookup, Query};

use crate::helm::branches::host::Helm;
use crate::helm::branches::instances::{Route, Standalone};
use crate::helm::branches::pass::render_audited;
use crate::helm::branches::read_index::ReadIndex;
use crate::helm::inputs::{CHART, VALUES};
use crate::helm::templates::{Library, Templates};

/// What becomes of a template's output.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    Manifest,
    /// It is only shown to a person.
    Notes,
    /// It is included somewhere, so there is no telling what a change would mean.
    Unknown,
}

pub(super) struct Baseline {
    pub templates: Vec<(Arc<Template>, Purpose)>,
    pub readers: ReadIndex,
    /// For each value, the positions of the templates that lose track of it.
    pub lost: FxHashMap<ValueId, Vec<usize>>,
    /// The values that go to templates which cannot be seen.
    pub unfollowed: Vec<ValueId>,
    /// The texts that are handed to `tpl`.
    pub unrun_templates: FxHashSet<String>,
}

/// For the instance at a route in a [`Standalone`] chart.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct BaselineOf(pub PathBuf, pub Route);

impl Query for BaselineOf {
    type Value = Option<Baseline>;

    fn compute(&self, lookup: &Lookup<'_>) -> Option<Baseline> {
        let Self(top, route) = self;
        let standalone = lookup.get(&Standalone(top.clone()));
        let instance = standalone.at(route)?;
        let all = Templates::of(&instance.folder, lookup);
        let is_included =
            |it: &Template| all.is_included_by_name(&it.path.file_name().unwrap_or_default().to_string_lossy());
        let purpose_of_manifest = |it: &Template| if is_included(it) { Purpose::Unknown } else { Purpose::Manifest };
        let manifests = all.manifests.iter().map(|template| (template.clone(), purpose_of_manifest(template)));
        let purpose = |it: &Template| if it.path.ends_with("NOTES.txt") { Purpose::Notes } else { Purpose::Unknown };
        let others = all.others.iter().map(|template| (template.clone(), purpose(template)));
        let templates: Vec<_> = manifests.chain(others).collect();

        let helm = Helm { inputs: &instance.inputs, library: &Library::of(top, lookup), lookup };
        let mut readers = ReadIndex::new(instance.inputs.values.clone());
        let mut lost: FxHashMap<ValueId, Vec<usize>> = FxHashMap::default();
        let mut unrun_templates = FxHashSet::default();
        for (position, (template, _)) in templates.iter().enumerate() {
            let (_, summary) = render_audited(template, &helm);
            readers.add(position, &summary.reads, []);
            lost_in(template, &summary).into_iter().for_each(|id| lost.entry(id).or_default().push(position));
            unrun_templates.extend(summary.audit.unrun_templates);
        }

        let mut unfollowed = unfollowed_keys(&instance.folder, lookup).to_vec();
        if templates.iter().any(|(template, _)| template.text.contains(".Subcharts")) {
            unfollowed.extend(Dependencies::of(&instance.folder, lookup).all.iter().map(|it| it.name.to_string()));
        }
        let global = (!unfollowed.is_empty()).then_some("global");
        let keys = unfollowed.iter().map(String::as_str).chain(global);
        let unfollowed = keys.map(|key| ValueId::root(VALUES).entry(key)).collect();
        Some(Baseline { templates, readers, lost, unfollowed, unrun_templates })
    }
}

/// The values that a rendering has lost track of. If it was cut short, that is all of them.
pub(super) fn lost_in(template: &Template, summary: &Summary) -> Vec<ValueId> {
    if !template.problems.is_empty() || matches!(summary.limit, Some((_, Problem::TooMuchWork))) {
        return everything().into();
    }
    summary.audit.lost.iter().copied().collect()
}

pub(super) fn everything() -> [ValueId; 2] {
    [VALUES, CHART].map(ValueId::root)
}
