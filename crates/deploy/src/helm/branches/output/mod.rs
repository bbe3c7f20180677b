//! Judges what a template prints as a whole, and traces each finding back to the action and the value behind it.

mod actions;
mod attribution;
mod line_context;

use yamlens_consumers::Context;
use yamlens_gotemplate::{Reads, ValueId};
use yamlens_model::file::{File, parse_once};
use yamlens_model::{Finding, Settings};
use yamlens_syntax::Source;
use yamlens_workspace::Lookup;

use self::attribution::Trail;
pub(super) use self::line_context::LineContext;
use super::landing::{Judge, as_manifest};
use super::pass::{PassOutput, Site};

/// Tracing one finding back reads its whole document, so no more than this many are traced in a pass.
const MAX_FINDINGS: usize = 200;

/// Something that is wrong with a template's output, and is not about how one scalar is read.
pub struct OutputFinding {
    pub kind: OutputFindingKind,
    pub site: Site,
    /// It is printed with the values as they are, and not only if they were different.
    pub is_sure: bool,
    /// The value that was printed there.
    pub input: Option<ValueId>,
    /// The template hands that value on as it is meant to, so the value has to change.
    pub blames_value: bool,
    /// It is about the key that the value stands under.
    pub is_about_key: bool,
    /// A line is broken by the `null` that is printed for a value which is not set.
    pub needs_value: bool,
    /// Leads from `input` up to the collection that is meant, once the reads are known.
    trail: Trail,
}

pub enum OutputFindingKind {
    /// A rule's finding, as it would be reported on the rendered text.
    Found(Finding),
    /// An action follows a key, but what it prints does not stand under that key.
    Misplaced { key: String, key_column: usize, column: usize },
    /// An action's trim marker leaves what it prints on the line of a `---`.
    JoinedToSeparator,
    /// `quote` prints its quotes into the middle of this bare scalar.
    InnerQuotes { scalar: String },
}

impl OutputFinding {
    fn at(site: Site, is_sure: bool, kind: OutputFindingKind) -> Self {
        Self {
            kind,
            site,
            is_sure,
            input: None,
            blames_value: false,
            is_about_key: false,
            needs_value: false,
            trail: Trail::default(),
        }
    }
}

/// Whether this is what `toYaml` prints for a value that is yet to be filled in.
fn is_empty_default(printed: &str) -> bool {
    matches!(printed.trim(), "[]" | "{}" | "null")
}

/// Gathers the findings of all the passes over one template.
#[derive(Default)]
pub(super) struct OutputFindings(Vec<OutputFinding>);

impl OutputFindings {
    /// Adds what the rules find. `filtered` is the pass with only the lines that are of interest.
    pub(super) fn add_findings(
        &mut self,
        rendered: &PassOutput<'_>,
        filtered: &Source,
        judge: Judge,
        settings: &Settings,
        lookup: &Lookup<'_>,
    ) {
        let findings_in = |source: &Source| -> Vec<OutputFinding> {
            as_manifest(source, rendered, settings, lookup, |file, context| {
                // Holes are allowed for when a finding is traced back.
                let context = Context { templated: false, ..context.clone() };
                let object_findings = (judge.objects)(File { templated: false, ..file }, &context);
                object_findings
                    .into_iter()
                    .take(MAX_FINDINGS)
                    .filter_map(|found| attribution::attributed(found, rendered))
                    .collect()
            })
        };
        // Most templates are right, and cost no second parse. But a finding has to hold with every line in place.
        if findings_in(filtered).is_empty() {
            return;
        }
        let whole = parse_once(&rendered.text);
        if whole.refusal().is_none() {
            self.0.extend(findings_in(&whole));
        }
    }

    /// Adds the actions that print in the wrong place or in the wrong way, whatever their values are.
    pub(super) fn add_actions(&mut self, rendered: &PassOutput<'_>, filtered: &Source) {
        for output in rendered.actions.pieces() {
            let output_finding =
                actions::misplaced(output, rendered).or_else(|| actions::inner_quotes(output, rendered, filtered));
            self.0.extend(output_finding.or_else(|| actions::joined_to_separator(output, rendered)));
        }
    }

    pub(super) fn finish(mut self, reads: &Reads) -> Vec<OutputFinding> {
        for output_finding in &mut self.0 {
            match output_finding.input.and_then(|leaf| output_finding.trail.start(leaf, reads)) {
                Some(meant) => output_finding.input = Some(meant),
                None => (output_finding.blames_value, output_finding.is_about_key) = (false, false),
            }
        }
        self.0
    }
}
