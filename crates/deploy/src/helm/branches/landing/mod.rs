//! Reads rendered text as kubectl would, and tells for each value the field that it lands in.

mod judge;
mod line_filter;
mod position;
mod reading;

use std::path::PathBuf;

use rustc_hash::FxHashSet;
use yamlens_gotemplate::{Output, Provenance, Reads, ValueId};
use yamlens_readers::Value;
use yamlens_schema::KubernetesRelease;
use yamlens_syntax::Source;
use yamlens_workspace::{Lookup, Store};

pub use self::judge::{BareText, Cure, Judge, ObjectFinding, ScalarFinding, Subject};
pub(super) use self::line_filter::depth_of;
pub use self::position::Position;
use self::reading::Reading;
use super::output::{OutputFinding, OutputFindings};
use super::pass::{PassOutput, PieceOrigin, Site};
use yamlens_consumers::Context;
use yamlens_model::expectation::Expectation;
use yamlens_model::file::{File, parse_once};
use yamlens_model::{Overrides, Settings, Span};

/// A piece of a template's output, in its field.
pub struct Landing {
    pub site: Site,
    /// The value that it was made from, and how.
    pub input: Option<(ValueId, Output)>,
    /// What was printed. Only the beginning, if it is long.
    pub text: String,
    /// It is printed with the values as they are, and not only if they were different.
    pub is_sure: bool,
    pub position: Position,
    /// The part of the template that makes the whole scalar, if that is one run of text and actions.
    pub extent: Option<Span>,
    /// For messages: "`containers[].env[].value`".
    pub field: String,
    /// For messages: "Deployment, apps/v1".
    pub owner: Option<String>,
    /// It is a part of a Secret's `data` or `stringData`.
    pub is_in_secret: bool,
    /// Its field decides the types of others, as `kind` does.
    pub steers_types: bool,
    /// Its field takes only certain words.
    pub is_enumerated: bool,
    pub expectation: Option<Expectation>,
    /// All that is known of its field, for completion.
    pub types: Option<yamlens_schema::Field>,
    /// What kubectl makes of the whole scalar.
    pub reading: Option<Value>,
    pub fault: Option<ScalarFinding>,
}

impl Landing {
    /// How its value became text.
    pub fn output(&self) -> Option<Output> {
        self.input.map(|(_, output)| output)
    }
}

/// Which pieces are asked about. Each takes in the one before.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Interest {
    /// Those that are made from a value.
    Values,
    /// Whatever is at fault, even literal text.
    Faults,
    /// Whatever an action prints.
    Actions,
}

impl Interest {
    /// Whether a piece gets a landing even if it has no fault.
    fn includes(self, origin: &PieceOrigin<'_>) -> bool {
        let is_of_interest = match origin.provenance {
            Provenance::Input(..) => true,
            Provenance::Computed => self == Self::Actions,
            Provenance::Literal | Provenance::Key(_) | Provenance::Skipped => false,
        };
        origin.is_new && is_of_interest
    }

    fn includes_all_faults(self) -> bool {
        self != Self::Values
    }
}

/// All that the reading of rendered text depends on, apart from files. Stored landings have it in their key.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Criteria {
    judge: Judge,
    crd_files: Vec<PathBuf>,
    kubernetes_version: Option<KubernetesRelease>,
}

impl Criteria {
    pub(super) fn new(judge: Judge, settings: &Settings) -> Self {
        Self { judge, crd_files: settings.crd_files.clone(), kubernetes_version: settings.kubernetes_version }
    }

    /// The settings that rendered text is read with.
    pub(super) fn settings(&self) -> Settings {
        let overrides = Overrides { consumer: Some("kubernetes".into()), ..Overrides::default() };
        Settings {
            overrides,
            crd_files: self.crd_files.clone(),
            kubernetes_version: self.kubernetes_version,
            ..Settings::default()
        }
    }
}

/// Hands `read` the parsed text of a pass as a file of Kubernetes objects. `source` must have a document.
pub(super) fn as_manifest<T>(
    source: &Source,
    rendered: &PassOutput<'_>,
    settings: &Settings,
    lookup: &Lookup<'_>,
    read: impl FnOnce(File<'_>, &Context) -> T,
) -> T {
    let file = File {
        source,
        path: None,
        host: Some(&*rendered.template.path).filter(|path| path.is_absolute()),
        nesting: 1,
        templated: true,
        settings,
        usage: yamlens_model::usage::Usage::NONE,
        lookup,
        store: &Store::default(),
    };
    read(file, &Context { schema: None, ..Context::of(file, 0..1, &settings.overrides) })
}

/// Gathers the landings of all the passes over one template.
pub(super) struct Landings<'a> {
    judge: Judge,
    settings: Settings,
    interest: Interest,
    /// If it is set, only these values are of interest.
    only_values: Option<&'a FxHashSet<ValueId>>,
    /// How far a run of the template's own text is followed.
    reach: usize,
    lookup: &'a Lookup<'a>,
    found: Vec<Landing>,
    output_findings: OutputFindings,
}

impl<'a> Landings<'a> {
    pub(super) fn new(criteria: &Criteria, interest: Interest, lookup: &'a Lookup<'a>) -> Self {
        Self {
            judge: criteria.judge,
            settings: criteria.settings(),
            interest,
            only_values: None,
            reach: line_filter::MAX_LITERAL_BYTES,
            lookup,
            found: Vec::new(),
            output_findings: OutputFindings::default(),
        }
    }

    pub(super) fn of_only(self, only_values: Option<&'a FxHashSet<ValueId>>) -> Self {
        Self { only_values, ..self }
    }

    pub(super) fn running_to_the_end_if(self, is_wanted: bool) -> Self {
        Self { reach: if is_wanted { usize::MAX } else { self.reach }, ..self }
    }

    pub(super) fn add_pass(&mut self, rendered: &PassOutput<'_>) {
        let (interest, only_values) = (self.interest, self.only_values);
        let is_wanted = |origin: &PieceOrigin<'_>| {
            let is_among = |ids: &FxHashSet<ValueId>| origin.input().is_some_and(|(id, _)| ids.contains(&id));
            interest.includes(origin) && only_values.is_none_or(is_among)
        };
        let needs_line =
            |origin: &PieceOrigin<'_>| is_wanted(origin) || (origin.is_new && interest.includes_all_faults());
        let Some(filtered) = line_filter::filtered(rendered, self.reach, needs_line) else { return };
        let source = parse_once(&filtered);
        if source.refusal().is_some() || source.roots().next().is_none() {
            return;
        }
        if interest == Interest::Faults {
            self.output_findings.add_actions(rendered, &source);
        }
        if interest != Interest::Actions {
            self.output_findings.add_findings(rendered, &source, self.judge, &self.settings, self.lookup);
        }
        as_manifest(&source, rendered, &self.settings, self.lookup, |file, context| {
            let reading = Reading { rendered, file, context, judge: self.judge };
            let pieces = rendered.map.pieces().iter().filter(|piece| is_wanted(&piece.origin));
            self.found.extend(pieces.filter_map(|piece| reading.landing_of_piece(piece)));
            if interest.includes_all_faults() {
                let leaves = source.segments().flat_map(|segment| segment.leaves());
                self.found.extend(leaves.filter_map(|leaf| reading.other_fault_in(leaf, interest)));
            }
        });
    }

    /// A loop lands the same thing many times. Of landings that a user could not tell apart, the first is kept.
    pub(super) fn finish(mut self, reads: &Reads) -> (Vec<Landing>, Vec<OutputFinding>) {
        let mut seen = FxHashSet::default();
        self.found.retain(|it| {
            seen.insert((it.site.span.clone(), it.input, it.field.clone(), it.is_sure, it.fault.is_some()))
        });
        (self.found, self.output_findings.finish(reads))
    }
}
