//! The charts of a release: the top one, and each subchart that no `condition` or tag switches off.

use std::path::Path;
use std::sync::Arc;

use yamlens_consumers::chart::dependencies::{Dependencies, Entry};
use yamlens_consumers::chart::layout::{CHART_FILE, VALUES_FILE};
use yamlens_consumers::chart::values;
use yamlens_model::value::{Content, Entries, Reason, Value};
use yamlens_workspace::Lookup;

use super::coalescing::{Nulls, coalesced, over_defaults};
use crate::rendered::{Gap, HelmFailure, Rendered};

/// Aliases can multiply subcharts at every level.
const MAX_CHARTS: usize = 1000;

pub(super) struct Chart {
    pub folder: Arc<Path>,
    /// Its alias, if it has one.
    pub name: Arc<str>,
    /// The contents of Chart.yaml.
    pub description: Arc<Value>,
    pub defaults: Arc<Value>,
    pub subcharts: Vec<Chart>,
    /// The items of its `dependencies`, whether or not their charts are at hand.
    pub entries: Vec<Arc<Entry>>,
}

impl Chart {
    /// Adds a gap for each subchart that is needed, but not at hand.
    pub(super) fn load(folder: &Path, given: &Arc<Value>, rendered: &mut Rendered, lookup: &Lookup<'_>) -> Self {
        let mut charts_left = MAX_CHARTS;
        let mut chart = Self::read(folder.into(), None, &mut charts_left, lookup);
        if charts_left == 0 {
            let at = chart.description.origin.range();
            rendered.gaps.push(Gap { at, subject: "the list of subcharts".into(), reason: Reason::TooLarge });
        }
        chart.note_broken_files(rendered, lookup);
        chart.switch_subcharts(given, "", &mut rendered.gaps);
        chart.note_missing_subcharts(&mut rendered.gaps);
        chart.import_values();
        chart
    }

    pub(super) fn is_library(&self) -> bool {
        self.description.text_at("type") == Some("library")
    }

    fn read(folder: Arc<Path>, name: Option<Arc<str>>, charts_left: &mut usize, lookup: &Lookup<'_>) -> Self {
        lookup.stop_if_cancelled();
        let description = values::in_file(folder.join(CHART_FILE), lookup);
        let dependencies = Dependencies::of(&folder, lookup);
        let mut subcharts = Vec::new();
        for dependency in &dependencies.all {
            let Some(fewer) = charts_left.checked_sub(1) else { break };
            *charts_left = fewer;
            subcharts.push(Self::read(dependency.folder.clone(), Some(dependency.name.clone()), charts_left, lookup));
        }
        Self {
            name: name.unwrap_or_else(|| description.text_at("name").unwrap_or_default().into()),
            defaults: values::in_file(folder.join(VALUES_FILE), lookup),
            entries: dependencies.entries.clone(),
            folder,
            description,
            subcharts,
        }
    }

    fn note_broken_files(&self, rendered: &mut Rendered, lookup: &Lookup<'_>) {
        for name in [CHART_FILE, VALUES_FILE] {
            let error = values::first_syntax_error(self.folder.join(name), lookup);
            rendered.failures.extend(error.map(|at| HelmFailure::BrokenFile.at(at)));
        }
        if let Content::Unknown(reason) = self.defaults.content {
            let subject = format!("the values.yaml of `{}`", self.name);
            rendered.gaps.push(Gap { at: self.description.origin.range(), subject, reason });
        }
        self.subcharts.iter().for_each(|subchart| subchart.note_broken_files(rendered, lookup));
    }

    /// `prefix` leads from the top chart's values to this one's. The tags are always those at the top.
    fn switch_subcharts(&mut self, given: &Arc<Value>, prefix: &str, gaps: &mut Vec<Gap>) {
        if self.entries.is_empty() {
            return;
        }
        let values = coalesced(self, given, Nulls::Remove);
        let (on, off): (Vec<_>, Vec<_>) =
            self.entries.drain(..).partition(|it| is_switched_on(it, &values, prefix, gaps));
        self.entries = on;
        self.subcharts.retain(|subchart| !off.iter().any(|entry| entry.key == subchart.name));
        for subchart in &mut self.subcharts {
            subchart.switch_subcharts(&values, &format!("{prefix}{}.", subchart.name), gaps);
        }
    }

    fn note_missing_subcharts(&self, gaps: &mut Vec<Gap>) {
        for entry in &self.entries {
            if !self.subcharts.iter().any(|subchart| subchart.name == entry.key || *subchart.name == entry.name) {
                let reason = if entry.repository.starts_with("file://") { Reason::Missing } else { Reason::Remote };
                gaps.push(Gap { at: entry.at.clone(), subject: format!("the dependency `{}`", entry.name), reason });
            }
        }
        self.subcharts.iter().for_each(|subchart| subchart.note_missing_subcharts(gaps));
    }

    /// Helm folds the subcharts' defaults into those of a chart that lists any, whether or not it imports from them.
    fn import_values(&mut self) {
        self.subcharts.iter_mut().for_each(Self::import_values);
        if self.entries.is_empty() {
            return;
        }
        let own = coalesced(self, &self.defaults.with_content(Content::Map(Entries::new())), Nulls::Keep);
        self.defaults = own.clone();
        for entry in &self.entries {
            for imported in entry.imports.iter().filter_map(|import| import.taken_from(own.get(&entry.key)?)) {
                self.defaults = over_defaults(&self.defaults, &imported, Nulls::Keep);
            }
        }
    }
}

/// The first condition that is a boolean decides. Otherwise one true tag switches it on, and false ones alone off.
fn is_switched_on(entry: &Entry, values: &Arc<Value>, prefix: &str, gaps: &mut Vec<Gap>) -> bool {
    let mut switch = |path: Vec<&str>| {
        let mut value = values;
        for key in path {
            if !matches!(value.content, Content::Unknown(_)) {
                value = value.get(key)?;
            }
        }
        match value.content {
            Content::Bool(truth) => Some(truth),
            Content::Unknown(reason) => {
                let subject = format!("the switch for the dependency `{}`", entry.name);
                gaps.push(Gap { at: value.origin.range(), subject, reason });
                Some(false)
            }
            _ => None,
        }
    };
    let mut conditions = entry.conditions.iter();
    let by_condition = conditions.find_map(|path| switch(format!("{prefix}{path}").split('.').collect()));
    by_condition.or_else(|| entry.tags.iter().filter_map(|tag| switch(vec!["tags", tag])).max()).unwrap_or(true)
}
