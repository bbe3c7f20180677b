//! Judges the values of one release against its chart, or against what most charts do.
//!
//! All its layers are written as one values file, which the usual rules check. So a value meets the same rules whether
//! it stands in a file, in a mapping, in a block or in a parameter.

use std::path::Path;
use std::sync::Arc;

use yamlens_consumers::chart::layout::VALUES_FILE;
use yamlens_deploy::graph::{self, releases_reading};
use yamlens_deploy::helm::Uses;
use yamlens_deploy::parsed::parsed;
use yamlens_deploy::release::{Chart, Installer, Release, Written};
use yamlens_deploy::rendered::{Layout, ObjectText};
use yamlens_model::file::File;
use yamlens_model::scalar_text::ScalarText;
use yamlens_model::usage::{Role, Usage};
use yamlens_model::value::{Content, FileRange, Step, Value};
use yamlens_model::{Caveat, Finding, Overrides, Settings};
use yamlens_syntax::Style;
use yamlens_workspace::{FileId, Lookup, Store};

use super::object::{at_origin, piece_of};
use super::{Target, steps};
use crate::Trait;
use crate::rules::scalar::type_mismatch;
use crate::rules::template::{SCALAR_RULES, text_by_convention, unread_key};

/// What has come of a release's values.
#[derive(Default)]
pub(super) struct JudgedValues {
    pub findings: Vec<(FileId, Finding)>,
    /// The numbers and booleans that the chart puts only where such a value belongs.
    pub typed: Vec<FileRange>,
}

pub(super) struct ValuesJudge<'a> {
    release: &'a Release,
    /// The release's own, unless a setting names another.
    chart: Option<FileId>,
    target: &'a Target,
    lookup: &'a Lookup<'a>,
}

impl<'a> ValuesJudge<'a> {
    pub(super) fn new(release: &'a Release, target: &'a Target, lookup: &'a Lookup<'a>) -> Self {
        Self { release, chart: target.chart.or(release.chart.folder()), target, lookup }
    }

    pub(super) fn run(&self) -> JudgedValues {
        let mut judged = self.release.known_values().map(|values| self.in_values(&values)).unwrap_or_default();
        // Values in a ConfigMap are checked there, as any file that it holds.
        for layer in self.release.layers.iter().filter(|_| self.release.installer == Installer::ArgoCd) {
            if let Written::Text(block) = &layer.written {
                judged.findings.extend(self.in_block(block).into_iter().map(|finding| (block.file, finding)));
            }
        }
        judged
    }

    fn in_values(&self, values: &Arc<Value>) -> JudgedValues {
        let text = ObjectText::of(values, Layout::AsWritten);
        let is_deployed_chart = !self.release.has_other_revision;
        let (found, typed) = self.with_file(&text.text, self.chart, |file| {
            let mut found = crate::engine::findings(file).to_vec();
            found.retain(|finding| rests_on_chart(finding) && !unread_key::RULE.reported(finding));
            found.extend(
                self.chart.into_iter().flat_map(|chart| unread_key::in_release(&chart, is_deployed_chart, file)),
            );
            (found, self.chart.map(|chart| typed_values(&text, chart, file)).unwrap_or_default())
        });
        let defaults = self.chart.map(|chart| FileId::new(&chart.join(VALUES_FILE)));
        let mut placed = Vec::new();
        for finding in &found {
            let Some(piece) = piece_of(&finding.span, &text) else { continue };
            let value = piece.origin.value;
            // A chart's defaults are judged with its templates, even where a release names their file.
            if Some(value.origin.file) == defaults || (!piece.origin.is_key && !self.is_as_judged(value, finding)) {
                continue;
            }
            if unread_key::RULE.reported(finding) && self.has_other_use(value, &text.text[piece.span.clone()]) {
                continue;
            }
            let mut finding = finding.clone();
            if let Chart::Remote { coordinates, .. } = &self.release.chart
                && text_by_convention::RULE.reported(&finding)
                && text_by_convention::is_quoted_by(coordinates.name(), values, value)
            {
                finding.add_caveat(Caveat::QuotedByChart);
            }
            placed.extend(at_origin(&finding, piece, &text, self.lookup));
        }
        if self.chart.is_none() {
            for (value, finding) in text_by_convention::in_parameters(values) {
                placed.extend(steps::explained(finding.clone(), &finding, value, "").map(|it| (value.origin.file, it)));
            }
        }
        JudgedValues { findings: placed, typed }
    }

    /// Whether a value reaches the chart as the rules have taken it. `--set` makes integers, where a file has floats.
    fn is_as_judged(&self, value: &Value, finding: &Finding) -> bool {
        match value.content {
            Content::Unknown(_) => false,
            Content::Number(_) | Content::Bool(_) if value.origin.steps().any(|step| *step == Step::Parameter) => {
                type_mismatch::RULE.reported(finding)
            }
            _ => true,
        }
    }

    /// Whether a key that this chart does not read holds an anchor, or may be meant for another reader.
    fn has_other_use(&self, value: &Value, printed_key: &str) -> bool {
        let key = value.origin.key_range();
        let text = self.lookup.read(&key.file).unwrap_or_default();
        if text.get(key.span.end..).is_some_and(|rest| rest.trim_start_matches([':', ' ']).starts_with('&')) {
            return true;
        }
        // A bare value with an action is not known, but the chart may give it to `tpl`.
        let name = text.get(key.span.clone()).unwrap_or_default();
        // A template that does not write the key has handed on a whole mapping of its own chart's.
        if graph::usage(key.file, self.lookup).has(Role::Chart) && !text.contains(printed_key.trim_matches('"')) {
            return true;
        }
        let mut all = self.release.layers.iter().flat_map(|layer| layer.values.descendants());
        if all.any(|other| other.spelling.as_deref().is_some_and(|bare| bare.contains("{{") && bare.contains(name))) {
            return true;
        }
        let is_file = self.release.layers.iter().any(|layer| layer.written == Written::File(key.file));
        // An ApplicationSet may take its parameters from the same file.
        if is_file && graph::usage(key.file, self.lookup).has(Role::Declaration) {
            return true;
        }
        let has_key = |release: &Release| {
            let mut all = release.layers.iter().flat_map(|layer| layer.values.descendants());
            all.any(|other| other.origin.key_range() == key)
        };
        let is_other_chart = |other: &Chart| *other != self.release.chart;
        releases_reading(key.file, self.lookup).iter().any(|other| is_other_chart(&other.chart) && has_key(other))
    }

    /// The faults of a text of values that show without a chart, such as a repeated key.
    fn in_block(&self, block: &FileRange) -> Vec<Finding> {
        let source = parsed(block.file, self.lookup);
        let node = Option::as_ref(&source).and_then(|source| source.leaf_at(block.span.start));
        let Some(content) = node.filter(|node| node.span() == block.span).map(ScalarText::of) else {
            return Vec::new();
        };
        if content.style != Style::Literal {
            return Vec::new();
        }
        let found = self.with_file(&content.text, None, crate::engine::findings);
        let own = found.iter().filter(|finding| !text_by_convention::RULE.reported(finding));
        own.map(|finding| content.placed(finding.clone(), block.span.start)).collect()
    }

    fn with_file<T>(&self, text: &str, chart: Option<FileId>, work: impl FnOnce(File<'_>) -> T) -> T {
        let settings = Settings {
            overrides: Overrides { consumer: Some("helm-values".into()), ..Overrides::default() },
            chart: chart.map(|chart| chart.to_path_buf()),
            skips_chart_schema: self.release.skips_schema,
            ..self.target.settings()
        };
        work(File {
            source: &yamlens_consumers::parse(text, true),
            path: Some(Path::new(VALUES_FILE)),
            host: Some(&self.release.named_at.file),
            nesting: 1,
            templated: false,
            settings: &settings,
            usage: Usage::NONE,
            lookup: self.lookup,
            store: &Store::default(),
        })
    }
}

/// The other findings are about how the values are written, which the check of their own file has seen.
pub(super) fn rests_on_chart(finding: &Finding) -> bool {
    finding.related.iter().any(|related| related.path.is_some())
        || Trait::ComparesWithSchema.holds_for(finding)
        || text_by_convention::RULE.reported(finding)
}

/// `file` has the text of the values.
fn typed_values(text: &ObjectText<'_>, chart: FileId, file: File<'_>) -> Vec<FileRange> {
    let Some(uses) = Uses::of(file, &chart, SCALAR_RULES) else { return Vec::new() };
    let mut typed = Vec::new();
    for piece in text.map.pieces().iter().filter(|piece| !piece.origin.is_key) {
        let value = piece.origin.value;
        if !matches!(value.content, Content::Number(_) | Content::Bool(_)) {
            continue;
        }
        let mut landings =
            uses.all().filter(|used| used.value.origin.span == piece.span).map(|used| used.landing).peekable();
        let is_used = landings.peek().is_some();
        if is_used && landings.all(|it| it.fault.is_none() && it.expectation.is_some_and(|field| !field.accepts.string))
        {
            typed.push(value.origin.range());
        }
    }
    typed
}
