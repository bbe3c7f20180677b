//! Reads what a template prints as kubectl would, and tells for each value the field that it lands in.

use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use yamlens_readers::{Reader, Value, is_ordinary};
use yamlens_schema::Format;
use yamlens_syntax::{Kind, Node, Problem, Style};

use super::flow::Printout;
use super::template::{Action, Template};
use super::text::{Mark, Source, Way};
use super::values::Key;
use crate::context::{Context, File, Origin};
use crate::expectation::Expectation;
use crate::json::parse_other;
use crate::place::Walker;
use crate::rules::{self, decimal_file_mode, type_mismatch};
use crate::scalar::Scalar;
use crate::wording::{code, shortened};
use crate::{Finding, Fix, FixKind, Overrides, Severity, Span};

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

pub(super) struct Fault {
    /// As it would be reported on the output.
    pub finding: Finding,
    pub cure: Option<Cure>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Cure {
    Quote,
    Unquote,
}

impl Landing {
    /// Whether the fault is one for the values file: the template hands on the value just as it is meant to.
    pub(super) fn blames_value(&self) -> bool {
        let is_mode = self.fault.as_ref().is_some_and(|fault| fault.finding.rule == decimal_file_mode::RULE.name);
        let way = self.value.map(|(_, way)| way).filter(|_| self.standing == Standing::Whole);
        way == Some(Way::Carried) || (way == Some(Way::Printed) && is_mode)
    }
}

/// The landings of values, and of whatever else is at fault. `all` adds those of every other action.
pub(super) fn landings<'a>(
    template: &Template,
    passes: impl Iterator<Item = Printout<'a>>,
    outer: File<'_>,
    all: bool,
) -> Vec<Landing> {
    let (mut landings, mut seen) = (Vec::new(), FxHashSet::default());
    let overrides = Overrides { consumer: Some("kubernetes".into()), ..Overrides::default() };
    for printout in passes {
        let source = parse_other(&printout.text.string);
        if source.refusal().is_some() || source.roots().next().is_none() {
            continue;
        }
        let file = File { source: &source, origin: Origin { path: None, nesting: 1, templated: true }, ..outer };
        let context = Context { schema: None, ..Context::of(file, 0..1, &overrides) };
        let reader = Reading { template, printout: &printout, file, context: &context };
        // What is sure was in the first pass too.
        let is_new = |mark: &&Mark<'_>| printout.is_first || !mark.sure;
        let is_wanted =
            |mark: &&Mark<'_>| matches!(mark.source, Source::Value(..)) || (all && mark.source == Source::Computed);
        let of_marks =
            printout.text.marks.iter().filter(is_new).filter(is_wanted).filter_map(|mark| reader.of_mark(mark));
        let of_leaves = source.segments().flat_map(|segment| segment.leaves()).filter_map(|leaf| {
            let marks = reader.marks_in(&leaf.span());
            let mark = marks.iter().find(|mark| mark.source != Source::Literal).or(marks.first())?;
            let is_word = mark.source == Source::Literal && (is_block(leaf) || is_ordinary(leaf.written()));
            let is_left = !marks.iter().any(|mark| is_wanted(&mark)) && marks.iter().any(|mark| is_new(&mark));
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
            let column = before.iter().rev().take(256).take_while(|byte| **byte != b'\n').count();
            let mut around = std::iter::successors(Some(leaf), |node| node.parent());
            let entry = around.find(|node| node.parent().is_none_or(|parent| parent.column() < column))?;
            let node = entry.as_child().map_or(entry, |child| child.value);
            (node, if self.fills_value(&mark.span) { Standing::Whole } else { Standing::Loose })
        };
        self.landing(mark, node, standing, false)
    }

    /// Whether nothing else stands between a `:` or `-` and the end of the line.
    fn fills_value(&self, span: &Span) -> bool {
        let text = &self.printout.text.string;
        let (before, after) = (&text[..span.start], text[span.end..].trim_start_matches(' '));
        let is_comment = || before.bytes().rev().take(256).take_while(|byte| *byte != b'\n').any(|byte| byte == b'#');
        before.ends_with(' ')
            && before.trim_end_matches(' ').ends_with([':', '-'])
            && (after.is_empty() || after.starts_with(['\r', '\n', '#']))
            && !is_comment()
    }

    fn landing(&self, mark: &Mark<'a>, node: Node<'a>, standing: Standing, only_faults: bool) -> Option<Landing> {
        let mut walker = Walker::new(self.file, self.context);
        let place = walker.go_to(node);
        let expectation = walker.expectation(&place).filter(|_| standing != Standing::Key);
        let is_read = matches!(standing, Standing::Whole | Standing::Inside) && !is_block(node) && !is_key(node);
        let scalar = is_read.then(|| Scalar::new(node, false, &place, &walker)).flatten();
        let text = &self.printout.text.string[mark.span.clone()];
        let value = if let Source::Value(key, way) = mark.source { Some((key, way)) } else { None };
        let is_bare = standing == Standing::Whole
            && value.is_some_and(|(_, way)| way == Way::Printed)
            && self.fills_value(&mark.span);
        let broken =
            expectation.filter(|_| is_bare).and_then(|expectation| breaks_out(text, node, expectation, &walker));
        let span = if broken.is_some() || node.span().is_empty() { mark.span.clone() } else { node.span() };
        let fault = broken.or_else(|| scalar.as_ref().and_then(rejection));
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
        let is_quoted =
            matches!(node.kind(), Kind::Scalar(style) if style != Style::Plain) && standing != Standing::Loose;
        let segment = self.file.source.segment(self.file.source.segment_at(span.start)?);
        let is_whole_sure =
            standing != Standing::Inside || fault.is_none() || self.marks_in(&span).iter().all(|mark| mark.sure);
        Some(Landing {
            inner_site: (!is_own || origin != site).then(|| (file.path.clone(), origin)),
            is_literal: is_own && is_literal,
            extent: if span.is_empty() { is_own.then(|| site.clone()) } else { self.extent(&span) },
            site,
            value,
            text: shortened(text),
            sure: mark.sure && is_whole_sure && segment.faults().all(|fault| fault.problem != Problem::BadIndent),
            standing,
            field: walker.path().shown(),
            owner: self.context.consumer.owner(walker.path()),
            expectation,
            reading: scalar.map(|scalar| scalar.reading().1).or(is_quoted.then_some(Value::Str)),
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

/// What the usual rules say of a scalar, if that is more than a matter of how it is spelt in the output.
fn rejection(scalar: &Scalar<'_>) -> Option<Fault> {
    let counts =
        |finding: &Finding| finding.severity == Severity::Error || finding.rule == decimal_file_mode::RULE.name;
    let finding = rules::first_finding(scalar).filter(counts)?;
    let bare = Reader::Kubectl.read(&scalar.text);
    let fits_bare = bare != Value::Str && scalar.expectation.is_some_and(|field| field.admits(&bare, &scalar.text));
    let cure = match finding.fixes.first() {
        Some(Fix { kind: FixKind::Quote, .. }) => Some(Cure::Quote),
        Some(_) if scalar.style != Style::Plain && fits_bare => Some(Cure::Unquote),
        _ => None,
    };
    Some(Fault { finding, cure })
}

/// The fault of a string that is printed bare, and is no scalar at all there: `*/5 * * * *`, `[a, b]`, `Note: x`.
fn breaks_out(text: &str, node: Node<'_>, expectation: Expectation, walker: &Walker<'_>) -> Option<Fault> {
    let accepts = expectation.accepts;
    if !accepts.string || accepts.format != Format::Plain || accepts.mapping || accepts.sequence {
        return None;
    }
    let content = text.split(" #").next()?;
    let reading = match content.as_bytes() {
        _ if text.contains('\n') || text.contains("{{") => return None,
        [b'"' | b'\'' | b'#' | b'!' | b'&' | b'|' | b'>', ..] => return None,
        [b'*', ..] if node.kind() == Kind::Alias && node.resolved().is_some() => return None,
        [b'*', ..] => "an alias",
        [b'[', ..] => "a list",
        [b'{', ..] | [.., b':'] => "a mapping",
        [b'@' | b'`' | b'%' | b',' | b']' | b'}', ..] => "a syntax error",
        _ if content.contains(": ") => "a mapping",
        _ => return None,
    };
    let message = format!(
        "kubectl reads a bare {} as {reading}, but {} takes a string: the manifest is rejected",
        code(text),
        walker.path().shown()
    );
    Some(Fault { finding: Finding::new(&type_mismatch::RULE, Severity::Error, 0..0, message), cure: Some(Cure::Quote) })
}
