//! Reads what a template prints as kubectl would, and tells for each value the field that it lands in.

use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use yamlens_readers::{Value, is_ordinary};
use yamlens_schema::Format;
use yamlens_syntax::{Kind, Node, Problem, Style};

use super::excerpt::excerpt;
use super::fault::{Fault, breaks_out, rejection};
use super::flow::Printout;
use super::template::{Action, Template};
use super::text::{Mark, Source, Way};
use super::values::Key;
use crate::consumers::Context;
use crate::consumers::Scalar;
use crate::consumers::Walker;
use crate::model::expectation::Expectation;
use crate::model::file::File;
use crate::model::file::parse_once;
use crate::model::wording::shortened;
use crate::rules::scalar::decimal_file_mode;
use crate::{Overrides, Span};

/// How far a line is read to either side of a piece.
const LONGEST_LINE: usize = 512;

/// A piece of a template's output, in its field.
pub(super) struct Landing {
    /// The action in the template's body that printed it, or the piece itself if it is literal text there.
    pub site: Span,
    pub is_literal: bool,
    /// The action or text in a named template that it comes from.
    pub inner_site: Option<(Arc<Path>, Span)>,
    pub value: Option<(Key, Way)>,
    /// Its beginning, if it is long.
    pub text: String,
    pub sure: bool,
    pub standing: Standing,
    /// The part of the template that makes the whole scalar, if that is one run of text and actions.
    pub extent: Option<Span>,
    /// "`containers[].env[].value`".
    pub field: String,
    /// "Deployment, apps/v1".
    pub owner: Option<String>,
    pub expectation: Option<Expectation>,
    /// What kubectl makes of the whole scalar.
    pub reading: Option<Value>,
    pub fault: Option<Fault>,
}

/// How a piece stands in the YAML.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Standing {
    /// It is a whole value.
    Whole,
    /// It is inside quotes, or a part of a bare value.
    Inside,
    InBlock,
    Key,
    /// It is in a comment, or stands for entries that are not known.
    Loose,
}

impl Landing {
    /// Whether another word in its place could be judged differently, or change what the lines around it mean.
    pub(super) fn depends_on_spelling(&self) -> bool {
        self.fault.is_some()
            || self.standing == Standing::Key
            || matches!(self.value, Some((_, Way::Garbled(_))))
            || self.expectation.is_some_and(|field| field.accepts.format != Format::Plain)
            || self.field.ends_with("kind`")
            || self.field.ends_with("apiVersion`")
    }

    /// Whether the fault is one for the values file: the template hands on the value just as it is meant to.
    pub(super) fn blames_value(&self) -> bool {
        let is_mode = self.fault.as_ref().is_some_and(|fault| fault.finding.rule == decimal_file_mode::RULE.name);
        let way = self.value.map(|(_, way)| way).filter(|_| self.standing == Standing::Whole);
        way == Some(Way::Carried) || (way == Some(Way::Printed) && is_mode)
    }
}

/// Which pieces are asked about. Each takes in the one before.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Interest {
    Values,
    /// Whatever is at fault, even literal text.
    Faults,
    Actions,
}

pub(super) fn landings<'a>(
    template: &Template,
    passes: impl Iterator<Item = Printout<'a>>,
    outer: File<'_>,
    interest: Interest,
) -> Vec<Landing> {
    let (mut landings, mut seen) = (Vec::new(), FxHashSet::default());
    let overrides = Overrides { consumer: Some("kubernetes".into()), ..Overrides::default() };
    for printout in passes {
        let is_wanted = |mark: &Mark<'_>| match mark.source {
            Source::Value(..) => true,
            Source::Computed => interest == Interest::Actions,
            Source::Literal => false,
        };
        let source = parse_once(&excerpt(&printout.text, |mark| {
            mark.is_new && (interest != Interest::Values || is_wanted(mark))
        }));
        if source.refusal().is_some() || source.roots().next().is_none() {
            continue;
        }
        let store = yamlens_workspace::Store::default();
        let file = File { source: &source, path: None, nesting: 1, templated: true, store: &store, ..outer };
        let context = Context { schema: None, ..Context::of(file, 0..1, &overrides) };
        let reader = Reading { template, printout: &printout, file, context: &context };
        let wanted = printout.text.marks.iter().filter(|mark| mark.is_new && is_wanted(mark));
        let of_marks = wanted.filter_map(|mark| reader.of_mark(mark));
        let segments = source.segments().filter(|_| interest != Interest::Values);
        let of_leaves = segments.flat_map(|segment| segment.leaves()).filter_map(|leaf| {
            let marks = reader.marks_in(&leaf.span());
            let mark = marks.iter().find(|mark| mark.source != Source::Literal).or(marks.first())?;
            let is_word = mark.source == Source::Literal && (is_block(leaf) || is_ordinary(leaf.written()));
            let is_left =
                !marks.iter().any(|mark| mark.is_new && is_wanted(mark)) && marks.iter().any(|mark| mark.is_new);
            (is_left && !is_word).then(|| reader.landing(mark, leaf, Standing::Whole, true))?
        });
        landings.extend(of_marks.chain(of_leaves).filter(|landing| {
            seen.insert((
                landing.site.clone(),
                landing.value,
                landing.field.clone(),
                landing.sure,
                landing.fault.is_some(),
            ))
        }));
    }
    landings
}

fn is_block(node: Node<'_>) -> bool {
    matches!(node.kind(), Kind::Scalar(Style::Literal | Style::Folded))
}

fn is_quoted(node: Node<'_>) -> bool {
    matches!(node.kind(), Kind::Scalar(style) if style != Style::Plain)
}

fn is_key(node: Node<'_>) -> bool {
    node.as_child().is_some_and(|child| child.key == Some(node))
}

struct Reading<'a> {
    template: &'a Template,
    printout: &'a Printout<'a>,
    file: File<'a>,
    context: &'a Context,
}

impl<'a> Reading<'a> {
    fn marks_in(&self, span: &Span) -> &'a [Mark<'a>] {
        let marks = &self.printout.text.marks;
        let rest = &marks[marks.partition_point(|mark| mark.span.end <= span.start)..];
        &rest[..rest.partition_point(|mark| mark.span.start < span.end)]
    }

    /// The action in the template's body whose output holds this span.
    fn output_around(&self, span: &Span) -> Option<&'a (&'a Action, Span)> {
        let outputs = &self.printout.outputs;
        let rest = &outputs[outputs.partition_point(|(_, output)| output.end < span.end)..];
        rest.first().filter(|(_, output)| output.start <= span.start)
    }

    fn of_mark(&self, mark: &Mark<'a>) -> Option<Landing> {
        let Span { start, end } = mark.span;
        let leaf = self.file.source.leaf_before(end.saturating_sub(1).max(start))?;
        let span = leaf.span();
        let (node, standing) = if span.start <= start && end <= span.end && !span.is_empty() {
            let standing = match () {
                () if is_key(leaf) => Standing::Key,
                () if is_block(leaf) => Standing::InBlock,
                () if span == mark.span => Standing::Whole,
                () => Standing::Inside,
            };
            (leaf, standing)
        } else if span.start >= start {
            let around = std::iter::successors(Some(leaf), |node| node.parent());
            (around.take_while(|node| node.span().start >= start).last()?, Standing::Whole)
        } else {
            // It left no scalar, so it belongs to the nearest entry that starts further left.
            let before = &self.printout.text.string.as_bytes()[..start];
            let column = before.iter().rev().take(LONGEST_LINE).take_while(|byte| **byte != b'\n').count();
            let mut around = std::iter::successors(Some(leaf), |node| node.parent());
            let entry = around.find(|node| node.parent().is_none_or(|parent| parent.column() < column))?;
            let node = entry.as_child().map_or(entry, |child| child.value);
            (
                node,
                if self.bare_value(&mark.span) == Some(mark.span.clone()) { Standing::Whole } else { Standing::Loose },
            )
        };
        self.landing(mark, node, standing, false)
    }

    /// If this span comes right after a `:` or `-`, the value that it begins, up to a comment or the end of the line.
    fn bare_value(&self, span: &Span) -> Option<Span> {
        let text = &self.printout.text.string;
        let (before, after) = (&text.as_bytes()[..span.start], &text.as_bytes()[span.start..]);
        let line = before[before.len().saturating_sub(LONGEST_LINE)..].rsplit(|byte| *byte == b'\n').next()?;
        if !matches!(line.trim_ascii_end(), [.., b':' | b'-'])
            || !line.ends_with(b" ")
            || line.iter().any(|byte| b"#[{".contains(byte))
        {
            return None;
        }
        let ends = |at: &usize| matches!(after[*at..], [] | [b'\r' | b'\n', ..] | [b' ', b'#', ..]);
        let length = (0..=after.len().min(LONGEST_LINE)).find(ends)?;
        Some(span.start..span.start + after[..length].trim_ascii_end().len()).filter(|bare| bare.end >= span.end)
    }

    fn landing(&self, mark: &Mark<'a>, node: Node<'a>, standing: Standing, only_faults: bool) -> Option<Landing> {
        let mut walker = Walker::new(self.file, self.context);
        let place = walker.go_to(node);
        let expectation = walker.expectation(&place).filter(|_| standing != Standing::Key);
        let is_read = matches!(standing, Standing::Whole | Standing::Inside) && !is_block(node) && !is_key(node);
        let scalar = is_read.then(|| Scalar::new(node, false, &place, &walker)).flatten();
        let text = &self.printout.text.string[mark.span.clone()];
        let value = if let Source::Value(key, way) = mark.source { Some((key, way)) } else { None };
        let is_printed = value.is_some_and(|(_, way)| way == Way::Printed);
        let bare =
            self.bare_value(&mark.span).filter(|_| is_printed && standing != Standing::InBlock && !is_quoted(node));
        let broken =
            bare.clone().and_then(|bare| breaks_out(&self.printout.text.string[bare], node, expectation, &walker));
        let span = match bare {
            Some(bare) if broken.is_some() => bare,
            _ if node.span().is_empty() => mark.span.clone(),
            _ => node.span(),
        };
        let fault = broken.or_else(|| scalar.as_ref().and_then(rejection));
        let parts = if fault.is_some() { self.marks_in(&span) } else { &[] };
        let segment = self.file.source.segment(self.file.source.segment_at(span.start)?);
        let is_in_place = segment.faults().all(|fault| fault.problem != Problem::BadIndent);
        let sure = mark.sure && parts.iter().all(|part| part.sure);
        // Whoever switches a branch on also fills in its empty values, and may well change its structure.
        let is_empty = |part: &Mark<'_>| part.span.is_empty();
        let is_far_fetched = || {
            let wants_collection = expectation.is_some_and(|field| field.accepts.mapping || field.accepts.sequence);
            wants_collection || self.marks_in(&(span.start.saturating_sub(1)..span.end + 1)).iter().any(is_empty)
        };
        let fault = fault.filter(|_| is_in_place && (sure || !is_far_fetched()));
        if only_faults && fault.is_none() {
            return None;
        }

        let (file, mut origin) = mark.site.clone()?;
        let is_own = std::ptr::eq(file, self.template);
        let is_literal = mark.source == Source::Literal && mark.span.start <= span.start && span.end <= mark.span.end;
        if is_literal {
            // `indent` may have moved it, so it is found by counting.
            let before = self.printout.text.string[mark.span.start..span.start].matches(node.written()).count();
            let (at, found) = file.text[origin.clone()].match_indices(node.written()).nth(before)?;
            origin = origin.start + at..origin.start + at + found.len();
        }
        let site = match self.output_around(&mark.span) {
            Some((action, _)) if !(mark.span.is_empty() || is_own && is_literal) => action.span.clone(),
            _ if is_own && (is_literal || mark.source != Source::Literal) => origin.clone(),
            output => output?.0.span.clone(),
        };
        let is_text = is_quoted(node) && standing != Standing::Loose;
        Some(Landing {
            inner_site: (!is_own || origin != site).then(|| (file.path.clone(), origin)),
            is_literal: is_own && is_literal,
            extent: if span.is_empty() { is_own.then(|| site.clone()) } else { self.extent(&span) },
            site,
            value,
            text: shortened(text),
            sure,
            standing,
            field: walker.path().shown(),
            owner: self.context.consumer.owner(walker.path()),
            expectation,
            reading: scalar.map(|scalar| scalar.reading().1).or(is_text.then_some(Value::Str)),
            fault,
        })
    }

    fn extent(&self, span: &Span) -> Option<Span> {
        // Where the first or the last byte comes from, unless that is the middle of an action's output.
        let source_of = |at: usize, is_first: bool| match self.output_around(&(at..at + 1)) {
            Some((action, output)) => {
                (at == if is_first { output.start } else { output.end - 1 }).then(|| action.span.clone())
            }
            None => {
                let mark = self.marks_in(&(at..at + 1)).first()?;
                let offset = mark.site.as_ref()?.1.start + at - mark.span.start;
                Some(offset..offset + 1)
            }
        };
        let extent = source_of(span.start, true)?.start..source_of(span.end - 1, false)?.end;
        let written = self.template.text.get(extent.clone()).filter(|written| written.len() < 1024)?;
        let is_printing = |(at, _)| self.template.action_at(extent.start + at).is_some();
        written.match_indices("{{").all(is_printing).then_some(extent)
    }
}
