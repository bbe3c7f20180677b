//! Judges what a template prints as a whole, and traces each flaw back to the action and the value behind it.

mod actions;
mod footing;
mod tracing;

use yamlens_consumers::Context;
use yamlens_gotemplate::{Reads, ValueId};
use yamlens_model::file::{File, parse_once};
use yamlens_model::{Finding, Settings};
use yamlens_syntax::Source;
use yamlens_workspace::Lookup;

use self::tracing::Trail;
use super::landing::{Judge, as_manifest};
use super::rendering::{Rendered, Site};

/// Tracing one finding back reads its whole document, so no more than this many are traced in a pass.
const MAX_SLIPS: usize = 200;

/// Something that is wrong with a template's output, and is not about how one scalar is read.
pub struct Flaw {
    pub kind: FlawKind,
    pub site: Site,
    /// It is printed with the values as they are, and not only if they were different.
    pub is_sure: bool,
    /// The value that was printed there.
    pub input: Option<ValueId>,
    /// The template hands that value on as it is meant to, so the value has to change.
    pub blames_value: bool,
    /// It is about the key that the value stands under.
    pub is_about_key: bool,
    /// Leads from `input` up to the collection that is meant, once the reads are known.
    trail: Trail,
}

pub enum FlawKind {
    /// A rule's finding, as it would be reported on the rendered text.
    Found(Finding),
    /// An action follows a key, but what it prints does not stand under that key.
    Misplaced { key: String, key_column: usize, column: usize },
    /// An action's trim marker leaves what it prints on the line of a `---`.
    JoinedToSeparator,
    /// `quote` prints its quotes into the middle of this bare scalar.
    InnerQuotes { scalar: String },
}

impl Flaw {
    fn at(site: Site, is_sure: bool, kind: FlawKind) -> Self {
        Self { kind, site, is_sure, input: None, blames_value: false, is_about_key: false, trail: Trail::default() }
    }
}

/// Whether this is what `toYaml` prints for a value that is yet to be filled in.
fn is_empty_default(printed: &str) -> bool {
    matches!(printed.trim(), "[]" | "{}" | "null")
}

/// Gathers the flaws of all the passes over one template.
#[derive(Default)]
pub(super) struct Flaws(Vec<Flaw>);

impl Flaws {
    /// Adds what the rules find. `thinned` is the pass with only the lines that are of interest.
    pub(super) fn add_findings(
        &mut self,
        rendered: &Rendered<'_>,
        thinned: &Source,
        judge: Judge,
        settings: &Settings,
        lookup: &Lookup<'_>,
    ) {
        let flaws_in = |source: &Source| -> Vec<Flaw> {
            as_manifest(source, rendered, settings, lookup, |file, context| {
                // Holes are allowed for when a finding is traced back.
                let context = Context { templated: false, ..context.clone() };
                let slips = (judge.objects)(File { templated: false, ..file }, &context);
                slips.into_iter().take(MAX_SLIPS).filter_map(|slip| tracing::flaw_of(slip, rendered)).collect()
            })
        };
        // Most templates are right, and cost no second parse. But a finding has to hold with every line in place.
        if flaws_in(thinned).is_empty() {
            return;
        }
        let whole = parse_once(&rendered.text);
        if whole.refusal().is_none() {
            self.0.extend(flaws_in(&whole));
        }
    }

    /// Adds the actions that print in the wrong place or in the wrong way, whatever their values are.
    pub(super) fn add_actions(&mut self, rendered: &Rendered<'_>, thinned: &Source) {
        for output in rendered.actions.pieces() {
            let flaw =
                actions::misplaced(output, rendered).or_else(|| actions::inner_quotes(output, rendered, thinned));
            self.0.extend(flaw.or_else(|| actions::joined_to_separator(output, rendered)));
        }
    }

    pub(super) fn finish(mut self, reads: &Reads) -> Vec<Flaw> {
        for flaw in &mut self.0 {
            match flaw.input.and_then(|leaf| flaw.trail.start(leaf, reads)) {
                Some(meant) => flaw.input = Some(meant),
                None => (flaw.blames_value, flaw.is_about_key) = (false, false),
            }
        }
        self.0
    }
}
