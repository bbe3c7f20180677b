//! Decides whether a mistake is certain enough to report, and how severe it is.
//!
//! Nothing here runs until a rule has found a mistake, so a correct file does not pay for it.

use yamlens_consumers::chart::layout::{chart_of_values, holds_defaults};
use yamlens_consumers::{ChartPart, Grade, Strictness};
use yamlens_model::extent::segments_of;
use yamlens_model::fill_in::made_from_sample;
use yamlens_model::path::{Path, Step};
use yamlens_model::place::Place;
use yamlens_model::repeated_keys::MAX_WALKED_ENTRIES;
use yamlens_model::{Consequence, Finding, Severity, Span};
use yamlens_schema::Field;
use yamlens_syntax::{FaultKind, Kind, Node};

use super::definitions;
use super::layout::{end_of, key_of, line_of, whole_lines};
use super::template_lines::has_certain_path;
use crate::rules::Visit;

/// A collection that runs through more segments than this is not read for the sake of a mistake somewhere in it. Every
/// keystroke in it would have all its mistakes judged again.
const MAX_SEGMENTS: usize = 64;

/// A field, and whose it is.
#[derive(Clone, Copy)]
pub(super) struct Authority<'a> {
    pub field: &'a Field,
    /// It is from the JSON Schema that the user named, and not from the consumer.
    pub is_schema: bool,
}

impl<'a> Authority<'a> {
    pub(super) fn all(place: &'a Place) -> impl Iterator<Item = Self> {
        let own = place.ruling_field().map(|field| Self { field, is_schema: false });
        let of_schema = place.ruling_schema().map(|field| Self { field, is_schema: true });
        let all = if place.opaque { [None, None] } else { [own, of_schema] };
        all.into_iter().flatten()
    }

    /// The same authority's field in another place.
    pub(super) fn field_in(self, place: &Place) -> Option<&Field> {
        if self.is_schema { place.schema.as_ref() } else { place.field.as_ref() }
    }
}

/// What is known about the place of a mistake.
pub(super) struct Judgement<'a> {
    pub strictness: Strictness,
    /// The object that the mistake is in.
    pub object: Node<'a>,
    /// What a rule may read around the mistake, and how many steps lead to that. It is the object, unless that is long.
    pub scope: Node<'a>,
    pub scope_depth: usize,
    pub is_in_template: bool,
    /// Who fills in what is left empty, if it is in a chart's own values.yaml or in a sample.
    pub completer: Option<&'static str>,
    /// The object's `apiVersion` is left to a template, so its fields may be those of another version.
    pub is_version_open: bool,
}

impl<'a> Judgement<'a> {
    /// `steps` lead to `node`. `None` if the node may not reach the consumer, or not at this path.
    pub(super) fn of(visit: &Visit<'a>, steps: &[Step<'a>], node: Node<'a>, authority: Authority<'_>) -> Option<Self> {
        let (file, context) = (visit.walker.file, visit.walker.context);
        let structure = context.profile().structure;
        let mut strictness = if authority.is_schema && context.schema_is_published {
            Strictness { missing_fields: Grade::OFF, ..Strictness::all("the schema", Grade::GUESSED) }
        } else if authority.is_schema {
            Strictness::all("the schema", Grade::REJECTED)
        } else {
            structure.strictness(authority.field, Path(steps), file)
        };
        let object_depth = (0..=steps.len()).rfind(|depth| structure.is_object(Path(&steps[..*depth])))?;
        let node_at = |depth: usize| steps.get(depth).map_or(node, |step| step.collection);
        let is_readable =
            |depth: &usize| context.templated || segments_of(node_at(*depth), file.source).len() <= MAX_SEGMENTS;
        let visited_depth = visit.walker.steps.len();
        let scope_depth = (object_depth..visited_depth).find(is_readable).unwrap_or(visited_depth.max(object_depth));
        let (object, scope) = (node_at(object_depth), node_at(scope_depth));
        visit.read_whole(scope);

        let has_kind = structure.has_kinds() && object.kind() == Kind::Mapping;
        let count = |name: &str| if has_kind { entries_named(object, name).count() } else { 0 };
        let (kinds, versions) = (count("kind"), count("apiVersion"));
        // A lost `---` puts a second object's fields under the first one's kind.
        let is_two_objects = kinds > 1 || (versions > 1 && !context.templated);
        let is_certain = if context.templated {
            has_certain_path(steps, node, file.source.rope())
        } else {
            !is_overwritten(&steps[scope_depth..], node)
        };
        if is_two_objects || !is_certain || is_below_fault(visit, &steps[scope_depth..], node) {
            return None;
        }
        if has_kind && definitions::is_from_disused_crd(object, authority.field, file) {
            return None;
        }
        if has_kind && definitions::has_rival(object, authority.field, file) {
            strictness = strictness.at_most(Grade::SNAPSHOT);
        }
        let is_version_open = has_kind && (versions > 1 || object.get_text("apiVersion").is_none());
        let is_in_defaults = context.profile().chart_part == Some(ChartPart::Values)
            && chart_of_values(file).is_some_and(|chart| holds_defaults(file, chart));
        let name = file.host.and_then(|path| path.file_name()?.to_str());
        let completer = if is_in_defaults {
            Some("whoever installs the chart")
        } else {
            name.filter(|_| !file.usage.is_live).and_then(made_from_sample).map(|_| "whoever copies this file")
        };
        let is_in_template = context.templated;
        Some(Self { strictness, object, scope, scope_depth, is_in_template, completer, is_version_open })
    }

    /// The severity of a mistake in what is written. A template's branch may never be rendered, or only for old clusters.
    pub(super) fn severity(&self, graded: Option<Severity>) -> Option<Severity> {
        let severity = graded?;
        if self.is_version_open {
            return None;
        }
        Some(if self.is_in_template { severity.min(Severity::Warning) } else { severity })
    }

    /// A finding that says who rejects this, in words as sure as the severity.
    pub(super) fn finding(&self, rule: &'static str, severity: Severity, span: Span, statement: String) -> Finding {
        let judge = self.strictness.judge;
        let consequence = match severity {
            Severity::Error => Some(Consequence::RejectedBy(judge)),
            Severity::Warning if self.is_in_template => Some(Consequence::RejectedIfRenderedBy(judge)),
            Severity::Warning | Severity::Hint => None,
        };
        Finding::new(rule, severity, span, statement).with_consequence(consequence)
    }
}

/// Said of text that is plainly there to be filled in, which is only a hint.
pub(super) const FILL_IN: &str = "it looks like text that is yet to be filled in";

fn entries_named<'a>(mapping: Node<'a>, name: &str) -> impl Iterator<Item = Node<'a>> {
    let entries = mapping.children().take(MAX_WALKED_ENTRIES);
    entries.filter(move |entry| entry.key.is_some_and(|key| key.text() == name)).map(|entry| entry.value)
}

/// Whether a key on the way comes again further down, so that the consumer never sees this value.
fn is_overwritten(steps: &[Step<'_>], node: Node<'_>) -> bool {
    let values = steps.iter().skip(1).map(|step| step.collection).chain([node]);
    steps.iter().zip(values).any(|(step, value)| {
        let last = step.key.as_deref().and_then(|name| entries_named(step.collection, name).last());
        value.parent() == Some(step.collection) && last.is_some_and(|last| last.id() > value.id())
    })
}

/// Whether a broken line, such as one that is half typed, may have put the node under the wrong key.
fn is_below_fault(visit: &Visit<'_>, steps: &[Step<'_>], node: Node<'_>) -> bool {
    let source = visit.walker.file.source;
    let grandparent = steps.iter().rev().take(2).next_back().map_or(node, |step| step.collection);
    let start = key_of(grandparent).unwrap_or(grandparent).span().start.min(node.span().start);
    let own_start = key_of(node).unwrap_or(node).span().start;
    let end = whole_lines(own_start..node.span().start.max(own_start), source.rope()).end;
    let segments = source.segment_at(start).unwrap_or(0)..node.segment_index() + 1;
    faults_in(visit, segments, start..end).next().is_some()
}

/// The faults in the lines of a node and in the line below them.
pub(super) fn faults_around<'a>(visit: &Visit<'a>, node: Node<'_>) -> impl Iterator<Item = FaultKind> + use<'a> {
    let source = visit.walker.file.source;
    let lines = whole_lines(node.span().start..end_of(node).max(node.span().start), source.rope());
    let end = source.rope().try_line_to_byte(line_of(lines.end, source.rope()) + 1).unwrap_or(lines.end);
    let segments = node.segment_index()..source.segment_at(lines.end).unwrap_or(0) + 1;
    faults_in(visit, segments, lines.start..end)
}

fn faults_in<'a>(visit: &Visit<'a>, segments: Span, span: Span) -> impl Iterator<Item = FaultKind> + use<'a> {
    let source = visit.walker.file.source;
    let faults = segments.flat_map(|index| source.segment(index).faults());
    let within = faults.filter(move |fault| fault.span.start < span.end && fault.span.end >= span.start);
    within.map(|fault| fault.problem).filter(|problem| problem.harms_tree())
}
