//! Traces a finding on rendered text back to the action and the value behind it, if it is credible.

use yamlens_gotemplate::{HOLE, Output, Reads, Selector, ValueId};
use yamlens_model::{Severity, Span};
use yamlens_syntax::{Kind, Node};

use super::line_context::LineContext;
use super::{OutputFinding, OutputFindingKind, is_empty_default};
use crate::helm::branches::landing::{ObjectFinding, Subject};
use crate::helm::branches::pass::{PassOutput, Site};
use crate::helm::left_open::{has_default_release_name, with_edges};

/// The keys from a serialised collection down to its first scalar. An item of a list has none.
#[derive(Default)]
pub(super) struct Trail {
    /// The collection's own key, if that is what the finding is about.
    own_key: Option<String>,
    keys: Vec<Option<String>>,
}

impl Trail {
    /// The value from which this trail leads to `leaf`. There is none if the template has built the collection.
    pub(super) fn start(&self, leaf: ValueId, reads: &Reads) -> Option<ValueId> {
        let is_under = |key: Option<&str>, position: usize| match &reads.all()[position].selector {
            Selector::Name(name) => key == Some(&**name),
            Selector::Index(_) => key.is_none(),
        };
        let mut position = reads.position(leaf)?;
        for key in self.keys.iter().rev() {
            position = reads.all()[position].parent.filter(|_| is_under(key.as_deref(), position))?;
        }
        let has_own_key = self.own_key.as_deref().is_none_or(|key| is_under(Some(key), position));
        // No file is to blame for a template that prints all the values.
        let is_root = reads.all()[position].parent.is_none();
        (has_own_key && !is_root).then(|| reads.all()[position].id)
    }
}

pub(super) fn attributed(
    ObjectFinding { finding, subject }: ObjectFinding<'_>,
    rendered: &PassOutput<'_>,
) -> Option<OutputFinding> {
    let context = LineContext::at(finding.span.start, rendered)?;
    let line = context.own_line();
    if !rendered.pieces_for(&(finding.span.start..line.end)).iter().any(|piece| piece.origin.is_new) {
        return None;
    }
    let mut is_sure = context.is_sure_of_path()?;
    match subject {
        // That is told at the value which is left empty.
        Subject::Syntax if rendered.unset_ending(line.start).is_some() => return None,
        Subject::Syntax if rendered.ends_in_computed_colon(line) => return None,
        Subject::Syntax if context.is_outdented() => {}
        Subject::Syntax => {
            is_sure &= context.is_sure_of_neighbour()?;
            // Whoever switches a branch on also fills in its empty values.
            if !is_sure && (is_empty_default(&rendered.text[line.clone()]) || has_empty_part(line, rendered)) {
                return None;
            }
        }
        Subject::Document(_) if context.is_complete() => {}
        Subject::Document(_) => return None,
        _ if !context.has_known_type() => return None,
        Subject::Content(node) => {
            let is_misspelt = !finding.fixes.is_empty();
            let stands_alone = finding.related.is_empty() && node.span() == finding.span;
            let is_credible = is_misspelt || (is_sure && (stands_alone || context.is_complete()));
            if !is_credible || rests_on_a_default(node, rendered) {
                return None;
            }
        }
        // If a branch is taken only once a part of a mapping is different, the rest of that may be different too.
        Subject::Key(value) if !is_sure && value.parent().is_some_and(|it| is_partly_known(it, rendered)) => {
            return None;
        }
        // The advice would be to move it under that key. The check of the release reports it without.
        Subject::Key(_) if !finding.advice.is_empty() && context.follows_a_key_left_open() => return None,
        Subject::Key(_) | Subject::Shape(_) => {}
    }

    let marked = finding.span.start..finding.span.end.min(line.end).max(finding.span.start);
    let searched = match subject {
        Subject::Syntax if !context.is_outdented() => line.clone(),
        Subject::Content(_) => marked.clone(),
        _ => marked.start..marked.start + 1,
    };
    let site = site_of(&marked, &searched, rendered)?;
    // The template's own text is checked in every branch as it is written.
    let is_checked_as_written = site.is_literal && !matches!(subject, Subject::Syntax);
    if !is_sure && (is_checked_as_written || finding.severity() < Severity::Error) {
        return None;
    }
    // A key that a named template has left out is not seen in the lines around it.
    let is_named =
        ["include ", "template "].iter().any(|call| rendered.template.text[site.span.clone()].contains(call));
    if !is_sure && is_named && !matches!(subject, Subject::Content(_)) {
        return None;
    }
    let mut output_finding = OutputFinding::at(site, is_sure, OutputFindingKind::Found(finding));
    match subject {
        Subject::Syntax => {
            output_finding.input = input_of_broken_line(line, rendered);
            output_finding.needs_value =
                !output_finding.site.is_literal && rendered.text[line.clone()].trim() == "null";
        }
        Subject::Document(root) => add_value(&mut output_finding, root, Subject::Shape(root), rendered),
        Subject::Key(value) | Subject::Shape(value) | Subject::Content(value) => {
            add_value(&mut output_finding, value, subject, rendered);
        }
    }
    if let Subject::Content(node) = subject {
        blame_respelt_part(&mut output_finding, node, rendered);
    }
    Some(output_finding)
}

/// A value that spoils a longer text, as a chart's name does the name of each object, answers for that.
fn blame_respelt_part(output_finding: &mut OutputFinding, node: Node<'_>, rendered: &PassOutput<'_>) {
    let OutputFindingKind::Found(finding) = &mut output_finding.kind else { return };
    if output_finding.blames_value || finding.span != node.span() || !matches!(node.kind(), Kind::Scalar(_)) {
        return;
    }
    let culprit = rendered.map.pieces_in(&node.span()).iter().find_map(|piece| {
        let (id, output) = piece.origin.input()?;
        (output == Output::Printed && finding.respells(&rendered.text[piece.span.clone()])).then_some(id)
    });
    if culprit.is_some() {
        // They replace the whole text.
        finding.fixes.clear();
        (output_finding.input, output_finding.blames_value) = (culprit, true);
    }
}

/// Whether a value may be right once an empty default is filled in, or under another release name.
fn rests_on_a_default(node: Node<'_>, rendered: &PassOutput<'_>) -> bool {
    let text = node.text();
    let is_blank = |node: Node<'_>| matches!(node.kind(), Kind::Scalar(_)) && node.text().is_empty();
    // An empty item has no text to mark, so its finding stands at the list.
    let is_empty =
        is_blank(node) || (node.kind() == Kind::Sequence && node.children().any(|item| is_blank(item.value)));
    is_empty || has_empty_part(&node.span(), rendered) || has_default_release_name(&text)
}

/// Whether one action has printed a mapping, with a hole in it.
fn is_partly_known(mapping: Node<'_>, rendered: &PassOutput<'_>) -> bool {
    let output = rendered.actions.piece_at(mapping.span().start).filter(|it| it.span.contains(&mapping.span().start));
    output.is_some_and(|output| rendered.text[output.span.clone()].contains(HOLE))
}

fn has_empty_part(span: &Span, rendered: &PassOutput<'_>) -> bool {
    rendered.map.pieces_in(&with_edges(span, &rendered.text)).iter().any(|piece| piece.span.is_empty())
}

/// The first action that prints text in `searched`, or else the marked text where it is written.
fn site_of(marked: &Span, searched: &Span, rendered: &PassOutput<'_>) -> Option<Site> {
    let prints_text = |output: &Span| {
        let overlap = output.start.max(searched.start)..output.end.min(searched.end);
        !rendered.text.as_bytes()[overlap].trim_ascii().is_empty()
    };
    let piece = rendered.map.pieces_in(marked).first();
    // A line that begins as it is written is marked as far as that goes.
    let literal_end = piece.filter(|it| it.origin.is_literal() && it.span.end > marked.start).map(|it| it.span.end);
    let marked = marked.start..marked.end.min(literal_end.unwrap_or(marked.end));
    let site_of_piece = || rendered.site_of(piece?, &marked, &rendered.text[marked.clone()]);
    match rendered.actions.pieces_in(searched).iter().find(|output| prints_text(&output.span)) {
        Some(output) => {
            let inner = site_of_piece().and_then(|site| site.inner);
            Some(Site { span: output.origin.span.clone(), is_literal: false, inner })
        }
        None => site_of_piece(),
    }
}

/// The value whose own text has broken a line. A serialised one is always sound.
fn input_of_broken_line(line: &Span, rendered: &PassOutput<'_>) -> Option<ValueId> {
    rendered.map.pieces_in(line).iter().find_map(|piece| {
        let (id, output) = piece.origin.input()?;
        let has_marks = rendered.text[piece.span.clone()].contains(['"', '\'', '\\', '\n', ':', '#']);
        (output == Output::Printed && has_marks).then_some(id)
    })
}

/// Names the value that a node was printed from, and says whether that is to blame.
fn add_value(output_finding: &mut OutputFinding, node: Node<'_>, subject: Subject<'_>, rendered: &PassOutput<'_>) {
    let mut leaf = node;
    while let Some(child) = leaf.children().next() {
        output_finding.trail.keys.push(child.key.map(|key| key.text().into_owned()));
        leaf = child.value;
    }
    let mut pieces = rendered.map.pieces_in(&leaf.span()).iter();
    let Some((piece, (id, output))) = pieces.find_map(|piece| Some((piece, piece.origin.input()?))) else { return };
    let printed_by = |offset: usize| rendered.actions.piece_around(&(offset..offset + 1)).map(|it| it.span.clone());
    let is_one_output = |outer: Node<'_>| printed_by(outer.span().start) == printed_by(piece.span.start);
    let is_carried = output == Output::Carried;
    // `toYaml $` prints all the values, and none of them is the cause of that.
    let own_key = node.as_child().and_then(|entry| entry.key);
    if is_carried && own_key.is_some_and(|key| key.written() == "Values") {
        return;
    }
    match subject {
        Subject::Key(_) if is_carried => {
            output_finding.trail.own_key = own_key.map(|key| key.text().into_owned());
            output_finding.is_about_key = true;
            // A key that joins a mapping of the template's has more likely been indented wrongly.
            output_finding.blames_value = node.parent().is_some_and(is_one_output);
        }
        Subject::Shape(_) if is_carried => output_finding.blames_value = is_one_output(node),
        Subject::Content(_) => {
            let is_whole = output == Output::Printed && rendered.text[piece.span.clone()] == *node.text();
            output_finding.blames_value = is_whole || (is_carried && is_one_output(node));
        }
        Subject::Key(_) | Subject::Shape(_) | Subject::Document(_) | Subject::Syntax => return,
    }
    output_finding.input = Some(id);
}
