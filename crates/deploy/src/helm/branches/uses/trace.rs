//! Where one template's values land, with all that this was worked out from, so that it can be used again.
//!
//! Many templates print a chart's name, so typing in it would render them all. But one plain word in place of another
//! changes no verdict, unless a template looks into it. A trace outlasts such an edit, and likewise one from a number
//! to another that Go prints in the same form.

use std::ops::Deref;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use yamlens_consumers::chart::values;
use yamlens_gotemplate::{Input, Output, Read, Template, ValueId};
use yamlens_model::Severity;
use yamlens_model::expectation::Expectation;
use yamlens_model::value::{Content, Value};
use yamlens_readers::{Reader, Value as Reading};
use yamlens_schema::Format;

use crate::helm::DEFAULT_RELEASE_NAME;
use crate::helm::branches::host::Helm;
use crate::helm::branches::landing::{Criteria, Interest, Landing, Landings, Position};
use crate::helm::branches::output::OutputFindingKind;
use crate::helm::branches::template_report::TemplateReport;
use crate::helm::inputs::Inputs;
use crate::helm::templates::Library;

/// From here on, Go prints a number with an exponent.
const MIN_WITH_EXPONENT: u64 = 1_000_000;

/// What has to be up to date in a trace that is used again.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Freshness {
    /// A landing that has no fault may still hold an earlier word as its text.
    Verdicts,
    Texts,
}

/// How well a trace stands for a new rendering.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fit {
    None,
    /// It has the same faults, but their messages and fixes may name an earlier number.
    SameFaults,
    Whole,
}

/// What decides whether a fault is the one that is told at its value. Of faults that agree in it, the first is told.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct FaultClass {
    input: ValueId,
    /// How the value was printed. A finding of the whole output has none.
    output: Option<Output>,
    rule: &'static str,
    is_error: bool,
    is_sure: bool,
    is_whole: bool,
}

/// The values whose landings are wanted, unless all are. A file of overrides needs only those of its own.
pub(super) type Focus = Option<Arc<FxHashSet<ValueId>>>;

pub(super) struct Trace {
    pub template: Arc<Template>,
    pub report: Arc<TemplateReport>,
    /// What each of the reads found.
    seen: Vec<Seen>,
    /// For each of the reads, whether a number would fare there as any other of its form.
    free_numbers: Vec<bool>,
    /// For each named template that it asked for, the file that defined it.
    definitions: Vec<Option<Arc<Template>>>,
    focus: Focus,
}

impl Deref for Trace {
    type Target = TemplateReport;

    fn deref(&self) -> &TemplateReport {
        &self.report
    }
}

impl Trace {
    pub(super) fn new(template: &Arc<Template>, helm: &Helm<'_>, criteria: &Criteria, focus: &Focus) -> Self {
        // Without a focus, it also serves the template's own check.
        let interest = if focus.is_some() { Interest::Values } else { Interest::Faults };
        let landings = Landings::new(criteria, interest, helm.lookup).of_only(focus.as_deref());
        let mut report = TemplateReport::of(template, helm, landings, |_| {});
        let TemplateReport { landings, reads, included, .. } = &mut report;

        let in_fields_for_numbers = landings.iter().filter(|landing| depends_on_size(landing));
        let sized: FxHashSet<ValueId> = in_fields_for_numbers.filter_map(|it| Some(it.input?.0)).collect();
        // Where a value outside the focus lands is not known, so any change to it may matter.
        if let Some(focus) = focus {
            let others: Vec<ValueId> =
                reads.all().iter().map(|read| read.id).filter(|id| !focus.contains(id)).collect();
            others.into_iter().for_each(|id| reads.mark_inspected(id));
        }
        let free_numbers = reads.all().iter().map(|read| !read.is_inspected && !sized.contains(&read.id)).collect();
        for (id, _) in landings.iter().filter(|landing| depends_on_spelling(landing)).filter_map(|it| it.input) {
            reads.mark_inspected(id);
        }
        let seen =
            reads.all().iter().zip(helm.inputs.resolve(reads)).map(|(read, value)| Seen::of(value, read)).collect();
        let definitions = included.iter().map(|name| helm.library.get(name).cloned()).collect();
        let (template, report) = (template.clone(), Arc::new(report));
        Self { template, report, seen, free_numbers, definitions, focus: focus.clone() }
    }

    /// How far rendering this template would give the same trace.
    pub(super) fn fit(&self, template: &Arc<Template>, helm: &Helm<'_>, freshness: Freshness) -> Fit {
        let has_same_text = Arc::ptr_eq(&self.template, template) && self.has_same_includes(helm.library);
        if has_same_text { self.fit_of_values(helm.inputs, freshness) } else { Fit::None }
    }

    /// Whether it has the landings of all these values.
    pub(super) fn covers(&self, focus: &Focus) -> bool {
        let Some(own) = &self.focus else { return true };
        let lacks = |id: &ValueId| !own.contains(id) && self.reads.position(*id).is_some();
        focus.as_ref().is_some_and(|wanted| !wanted.iter().any(lacks))
    }

    pub(super) fn fault_classes(&self) -> impl Iterator<Item = FaultClass> {
        let of_landings = self.landings.iter().filter_map(|landing| {
            let finding = &landing.fault.as_ref()?.finding;
            Some(FaultClass {
                input: landing.input?.0,
                output: landing.output(),
                rule: finding.rule,
                is_error: finding.severity() == Severity::Error,
                is_sure: landing.is_sure,
                is_whole: landing.position == Position::Whole,
            })
        });
        let of_output = self.output_findings.iter().filter_map(|output_finding| {
            let OutputFindingKind::Found(finding) = &output_finding.kind else { return None };
            Some(FaultClass {
                input: output_finding.input?,
                output: None,
                rule: finding.rule,
                is_error: finding.severity() == Severity::Error,
                is_sure: output_finding.is_sure,
                is_whole: output_finding.blames_value,
            })
        });
        of_landings.chain(of_output)
    }

    fn has_same_includes(&self, library: &Library) -> bool {
        let mut named = self.included.iter().zip(&self.definitions);
        named.all(|(name, file)| library.get(name).map(Arc::as_ptr) == file.as_ref().map(Arc::as_ptr))
    }

    fn fit_of_values(&self, inputs: &Inputs, freshness: Freshness) -> Fit {
        let allows_alike = freshness == Freshness::Verdicts;
        let mut fit = Fit::Whole;
        for (position, value) in inputs.resolve(&self.reads).into_iter().enumerate() {
            let (read, before) = (&self.reads.all()[position], &self.seen[position]);
            let now = Seen::of(value, read);
            let is_like_word = || before.is_plain_word() && now.is_plain_word() && before.is_name() == now.is_name();
            if *before == now
                || (allows_alike && self.output_findings.is_empty() && !read.is_inspected && is_like_word())
            {
                continue;
            }
            let is_spelt_plainly = || value.is_some_and(|it| it.spelling.as_deref() == values::printed(it).as_deref());
            let is_like_number = match (before.whole_number(), now.whole_number()) {
                (Some(..MIN_WITH_EXPONENT), Some(..MIN_WITH_EXPONENT)) => is_spelt_plainly(),
                (Some(MIN_WITH_EXPONENT..), Some(MIN_WITH_EXPONENT..)) => true,
                _ => false,
            };
            if !(allows_alike && self.free_numbers[position] && is_like_number) {
                return Fit::None;
            }
            fit = Fit::SameFaults;
        }
        fit
    }
}

/// Whether another number in its place could be judged differently.
fn depends_on_size(landing: &Landing) -> bool {
    let takes_numbers = |field: Expectation| !field.is_string_only() || field.accepts.format != Format::Plain;
    landing.position == Position::Key
        || landing.steers_types
        || landing.is_enumerated
        || matches!(landing.output(), Some(Output::Garbled(_)))
        || landing.expectation.is_some_and(takes_numbers)
}

/// Whether another word in its place could be judged differently, or change what the lines around it mean.
fn depends_on_spelling(landing: &Landing) -> bool {
    landing.fault.is_some()
        || landing.position == Position::Key
        || landing.steers_types
        || landing.is_enumerated
        || matches!(landing.output(), Some(Output::Garbled(_)))
        || landing.expectation.is_some_and(|field| field.accepts.format != Format::Plain)
}

/// All that one read can tell a template about a value. Where the value is written is no part of it.
#[derive(PartialEq)]
enum Seen {
    Missing,
    Unknown,
    Null,
    Bool(bool),
    /// The bits of a float.
    Number(u64),
    Text(Arc<str>),
    /// Each child has a read of its own. So if they were all listed, their number tells whether one was added.
    Collection {
        is_list: bool,
        is_filled: Option<bool>,
        listed_children: Option<usize>,
    },
}

impl Seen {
    fn of(value: Option<&Arc<Value>>, read: &Read) -> Self {
        let Some(value) = value else { return Self::Missing };
        let collection = |is_list: bool, children: usize| Self::Collection {
            is_list,
            is_filled: value.is_filled(),
            listed_children: read.is_listed.then_some(children),
        };
        match &value.content {
            Content::Unknown(_) => Self::Unknown,
            Content::Null => Self::Null,
            Content::Bool(truth) => Self::Bool(*truth),
            Content::Number(number) => Self::Number(number.to_bits()),
            Content::Text(text) => Self::Text(text.clone()),
            Content::List(items) => collection(true, items.len()),
            Content::Map(entries) => collection(false, entries.len()),
        }
    }

    /// The number, if it is whole, true to an `if`, and held exactly by a float.
    fn whole_number(&self) -> Option<u64> {
        let Self::Number(bits) = *self else { return None };
        let number = f64::from_bits(bits);
        ((1.0..1e15).contains(&number) && number.fract() == 0.0).then_some(number as u64)
    }

    /// Whether it has only the characters that the names of Kubernetes objects may have.
    fn is_name(&self) -> bool {
        let is_allowed = |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'-';
        matches!(self, Self::Text(text) if text.bytes().all(is_allowed))
    }

    /// Whether it is a string to kubectl wherever it is printed, after digits too, and is not in the release's name.
    fn is_plain_word(&self) -> bool {
        let Self::Text(text) = self else { return false };
        let has_plain_characters = text.starts_with(|c: char| c.is_ascii_alphanumeric())
            && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._/-".contains(&byte))
            && text.bytes().any(|byte| byte.is_ascii_alphabetic());
        // Templates trim a dash from the end of a name.
        let word = text.trim_end_matches('-');
        let is_text = |scalar: &str| Reader::Kubectl.read(scalar) == Reading::Str;
        let could_continue_number = word.starts_with(['e', 'E', 'x', 'X', 'o', 'O', 'b', 'B']);
        has_plain_characters
            && !DEFAULT_RELEASE_NAME.contains(word)
            && is_text(word)
            && (!could_continue_number || is_text(&format!("0{word}")))
    }
}
