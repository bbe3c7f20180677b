//! What shows only once a release's values lie over its chart's defaults: the keys that `values.schema.json` requires,
//! and the empty defaults that the release leaves as they are.

use std::sync::Arc;

use yamlens_consumers::chart::layout::{SCHEMA_FILE, VALUES_FILE, has_schema};
use yamlens_consumers::schemas::{Schema, SchemaRequest};
use yamlens_deploy::helm::ChartValues;
use yamlens_deploy::release::Release;
use yamlens_model::finding::{LeadIn, RelatedKind};
use yamlens_model::value::{Content, FileRange, Value};
use yamlens_model::wording::{code, listed};
use yamlens_model::{Finding, Settings, Severity};
use yamlens_schema::{Field, KeySet, Scalar};
use yamlens_syntax::has_placeholder;
use yamlens_workspace::{FileId, Lookup};

use crate::rules::object::{invalid_value, missing_field};

/// How many ways to complete a mapping are named.
const MAX_LISTED: usize = 4;
/// In a larger mapping, the keys that do not go together are not searched for.
const MAX_COMPARED_KEYS: usize = 32;

type Entry<'a> = (&'a str, Option<Scalar<'a>>);

pub(super) struct MergedValues<'a> {
    release: &'a Release,
    charts: Vec<ChartValues>,
}

impl<'a> MergedValues<'a> {
    pub(super) fn of(release: &'a Release, lookup: &Lookup<'_>) -> Self {
        Self { release, charts: release.values_by_chart(lookup) }
    }

    /// The mappings that lack a key, or whose keys fit no one alternative of their schema.
    pub(super) fn against_schemas(&self, settings: &Settings, lookup: &Lookup<'_>) -> Vec<(FileId, Finding)> {
        let mut findings = Vec::new();
        for chart in &self.charts {
            if self.release.skips_schema || !has_schema(&chart.folder, lookup) {
                continue;
            }
            let Some(request) = SchemaRequest::with_settings(SCHEMA_FILE, Some(&chart.folder), settings) else {
                continue;
            };
            if let Schema::Loaded(field) = &lookup.get(&request).schema {
                self.visit(&chart.values, field, &chart.keys.join("."), &mut findings);
            }
        }
        findings
    }

    fn visit(&self, value: &Value, field: &Field, path: &str, findings: &mut Vec<(FileId, Finding)>) {
        for (index, item) in value.items().iter().enumerate() {
            if let Some(inner) = field.child_at(index).known() {
                self.visit(item, &inner, &format!("{path}[]"), findings);
            }
        }
        let Some(children) = value.entries() else { return };
        let entries: Vec<Entry<'_>> = children.iter().map(|(key, child)| (&**key, known_scalar(child))).collect();
        if !entries.iter().any(|(key, _)| has_placeholder(key))
            && let Some((rule, fault)) = fault_of(&entries, field)
        {
            let at = self.place_of(value);
            let subject = if path.is_empty() { "the release's mapping of values".into() } else { code(path) };
            let finding = Finding::new(rule, Severity::Error, at.span, format!("{subject} {fault}"));
            findings.push((at.file, finding.rejected_by("the schema")));
        }
        for (key, child) in children {
            if let Some(inner) = field.child(key).known() {
                self.visit(child, &inner, &joined(path, key), findings);
            }
        }
    }

    /// Where the user has written a mapping, or else where the chart is named.
    fn place_of(&self, mapping: &Value) -> FileRange {
        let is_top = self.charts.first().is_some_and(|top| std::ptr::eq(&*top.values, mapping));
        if is_top || self.is_defaults_file(mapping.origin.file) {
            return self.release.named_at.clone();
        }
        let own = mapping.origin.key_range();
        if !own.span.is_empty() {
            return own;
        }
        // An item of a list has no key, so its first one stands for it.
        let keys = mapping.entries().into_iter().flatten().map(|(_, child)| child.origin.key_range());
        keys.min_by_key(|key| key.span.start).unwrap_or_else(|| self.release.named_at.clone())
    }

    fn is_defaults_file(&self, file: FileId) -> bool {
        self.charts.iter().any(|chart| *file == *chart.folder.join(VALUES_FILE))
    }

    /// A finding that stands at an empty default, moved to this release if it leaves that default as it is.
    pub(super) fn for_empty_default(&self, file: FileId, finding: &Finding) -> Option<(FileId, Finding)> {
        if !self.is_defaults_file(file) {
            return None;
        }
        let default = FileRange { file, span: finding.span.clone() };
        let path = path_to(&default, &self.charts.first()?.values, "")?;
        let at = self.release.named_at.clone();
        let moved = Finding { related: finding.related.clone(), ..finding.copied_to(at.span) }
            .with_lead_in(LeadIn::Step(format!("{} is left empty", code(&path))));
        Some((at.file, moved.related_to(Some(file.to_path_buf()), default.span, RelatedKind::Default)))
    }
}

/// The name of a rule, and the words that follow the mapping's name.
fn fault_of(entries: &[Entry<'_>], field: &Field) -> Option<(&'static str, String)> {
    match field.key_set(entries) {
        KeySet::Fits => None,
        KeySet::Lacks(completions) => {
            let all_of = |keys: &Vec<&str>| listed(&keys.iter().copied().map(code).collect::<Vec<_>>(), "and");
            let ways: Vec<String> = completions.iter().take(MAX_LISTED).map(all_of).collect();
            Some((missing_field::RULE.name, format!("lacks {}", ways.join(", or else "))))
        }
        KeySet::Refused => {
            let is_refused = |entries: &[Entry<'_>]| field.key_set(entries) == KeySet::Refused;
            // An entry that is wrong by itself has a finding of its own.
            if entries.len() > MAX_COMPARED_KEYS || entries.chunks(1).any(is_refused) {
                return None;
            }
            // Leaves only the entries that it takes to be refused.
            let mut rivals = entries.to_vec();
            for (key, _) in entries {
                let others: Vec<Entry<'_>> = rivals.iter().copied().filter(|(other, _)| other != key).collect();
                if is_refused(&others) {
                    rivals = others;
                }
            }
            let names: Vec<String> = rivals.iter().map(|(key, _)| code(key)).collect();
            Some((invalid_value::RULE.name, format!("has {}, which do not go together", listed(&names, "and"))))
        }
    }
}

fn known_scalar(value: &Value) -> Option<Scalar<'_>> {
    match &value.content {
        Content::Text(text) if !has_placeholder(text) => Some(Scalar::String(text)),
        Content::Number(number) => Some(Scalar::Number(*number)),
        Content::Bool(truth) => Some(Scalar::Boolean(*truth)),
        _ => None,
    }
}

fn joined(path: &str, key: &str) -> String {
    if path.is_empty() { key.into() } else { format!("{path}.{key}") }
}

/// The keys that lead from a mapping at `path` to the value that is written at `wanted`.
fn path_to(wanted: &FileRange, mapping: &Arc<Value>, path: &str) -> Option<String> {
    mapping.entries()?.iter().find_map(|(key, child)| match child.origin.range() == *wanted {
        true => Some(joined(path, key)),
        false => path_to(wanted, child, &joined(path, key)),
    })
}
