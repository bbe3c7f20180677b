//! Works out one landing: the field, what kubectl reads there, and whether that is a fault.

use yamlens_consumers::{Context, STEERING_KEYS, Scalar, Walker};
use yamlens_gotemplate::{HOLE, Output};
use yamlens_model::Span;
use yamlens_model::expectation::Expectation;
use yamlens_model::file::File;
use yamlens_model::source_map::Piece;
use yamlens_model::wording::shortened;
use yamlens_readers::{Value, is_ordinary};
use yamlens_syntax::{FaultKind, Kind, Node, Style};

use super::judge::{BareText, Judge, ScalarFinding};
use super::position::{Position, bare_value, is_block, locate};
use super::{Interest, Landing};
use crate::helm::branches::output::LineContext;
use crate::helm::branches::pass::{PassOutput, PieceOrigin};

/// The text of one pass, parsed.
pub(super) struct Reading<'a> {
    pub rendered: &'a PassOutput<'a>,
    pub file: File<'a>,
    pub context: &'a Context,
    pub judge: Judge,
}

/// A piece, with the node that it belongs to.
struct Located<'a> {
    piece: &'a Piece<PieceOrigin<'a>>,
    node: Node<'a>,
    position: Position,
}

/// What came of judging a piece.
struct Verdict {
    /// The text that was judged: the whole value that the piece is a part of.
    span: Span,
    is_sure: bool,
    fault: Option<ScalarFinding>,
}

impl<'a> Reading<'a> {
    pub(super) fn landing_of_piece(&self, piece: &'a Piece<PieceOrigin<'a>>) -> Option<Landing> {
        let (node, position) = locate(&piece.span, &self.rendered.text, self.file.source)?;
        self.landing(&Located { piece, node, position }, false)
    }

    /// The landing of a scalar that is at fault, if it has no piece that gets a landing anyway.
    pub(super) fn other_fault_in(&self, leaf: Node<'a>, interest: Interest) -> Option<Landing> {
        let pieces = self.rendered.map.pieces_in(&leaf.span());
        let is_new = pieces.iter().any(|piece| piece.origin.is_new);
        if !is_new || pieces.iter().any(|piece| interest.includes(&piece.origin)) {
            return None;
        }
        let piece = pieces.iter().find(|piece| !piece.origin.is_literal()).or(pieces.first())?;
        // A word in the template's own body is checked as it is written. One in a named template has no field there.
        let is_checked = || leaf.is_key() || self.rendered.actions.pieces_in(&leaf.span()).is_empty();
        let is_literal_word =
            piece.origin.is_literal() && (is_block(leaf) || (is_ordinary(leaf.written()) && is_checked()));
        if is_literal_word {
            return None;
        }
        self.landing(&Located { piece, node: leaf, position: Position::Whole }, true)
    }

    fn landing(&self, located: &Located<'a>, only_if_at_fault: bool) -> Option<Landing> {
        let &Located { piece, node, position } = located;
        let mut walker = Walker::new(self.file, self.context);
        let place = walker.go_to(node);
        let expectation = walker.expectation(&place).filter(|_| position != Position::Key);
        // The line filter leaves nothing of a hole that is a whole value.
        let is_hole = self.rendered.text[piece.span.clone()] == *HOLE;
        let has_guessed_type =
            matches!(position, Position::Whole | Position::Inside) && !is_block(node) && !node.is_key() && !is_hole;
        let scalar = if has_guessed_type { Scalar::new(node, false, &place, &walker) } else { None };

        let Verdict { span, is_sure, fault } = self.verdict(located, scalar.as_ref(), expectation, &walker)?;
        if only_if_at_fault && fault.is_none() {
            return None;
        }

        let site = self.rendered.site_of(piece, &span, node.written())?;
        let extent = if span.is_empty() {
            std::ptr::eq(piece.origin.file, self.rendered.template).then(|| site.span.clone())
        } else {
            self.rendered.extent_of(&span)
        };
        let is_certainly_text = is_quoted_or_block(node) && position != Position::Loose;
        Some(Landing {
            site,
            input: piece.origin.input(),
            text: shortened(&self.rendered.text[piece.span.clone()]),
            is_sure,
            position,
            extent,
            field: walker.path().shown(),
            owner: self.context.consumer.owner(walker.path()),
            is_in_secret: walker.path().is_in_secret(),
            steers_types: STEERING_KEYS.contains(&walker.path().last_key()),
            is_enumerated: place.field.as_ref().is_some_and(|field| !field.suggested_values().is_empty()),
            expectation,
            types: place.field.clone(),
            reading: scalar.map(|scalar| scalar.reading().1).or(is_certainly_text.then_some(Value::Str)),
            fault,
        })
    }

    fn verdict(
        &self,
        located: &Located<'a>,
        scalar: Option<&Scalar<'_>>,
        expectation: Option<Expectation>,
        walker: &Walker<'_>,
    ) -> Option<Verdict> {
        let &Located { piece, node, .. } = located;
        let bare_span = self.bare_span(located);
        let may_end_in_colon = |span: &Span| self.rendered.text[..span.end].ends_with(':');
        let is_asked = may_end_in_colon(bare_span.as_ref().unwrap_or(&piece.span)) && !is_quoted_or_block(node);
        if let Some(unset) = is_asked.then(|| self.rendered.unset_ending(piece.span.start)).flatten() {
            // The other parts of the value are not at fault, and whoever switches a branch on also fills in this one.
            let is_sure = piece.origin.is_sure;
            let bare = BareText { text: "", ends_in_colon: true, node, expectation, walker };
            let fault = (is_sure && std::ptr::eq(unset, piece)).then(|| (self.judge.bare_text)(&bare)).flatten();
            return Some(Verdict { span: piece.span.clone(), is_sure, fault });
        }
        if is_asked && bare_span.as_ref().is_some_and(|span| self.rendered.ends_in_computed_colon(span)) {
            return Some(Verdict { span: piece.span.clone(), is_sure: piece.origin.is_sure, fault: None });
        }
        let fault_of_bare_text = bare_span.and_then(|span| {
            let bare =
                BareText { text: &self.rendered.text[span.clone()], ends_in_colon: false, node, expectation, walker };
            Some((span, (self.judge.bare_text)(&bare)?))
        });
        let (span, fault) = match fault_of_bare_text {
            Some((span, fault)) => (span, Some(fault)),
            None => {
                let span = if node.span().is_empty() { piece.span.clone() } else { node.span() };
                (span, scalar.and_then(self.judge.scalar))
            }
        };
        let segment = self.file.source.segment(self.file.source.segment_at(span.start)?);
        if fault.is_none() {
            return Some(Verdict { span, is_sure: piece.origin.is_sure, fault });
        }

        // A fault is only as sure as the least sure part of the value.
        let is_sure = piece.origin.is_sure && self.rendered.map.pieces_in(&span).iter().all(|part| part.origin.is_sure);
        let may_be_misplaced = segment.faults().any(|fault| fault.problem == FaultKind::BadIndent);
        let is_under_a_rival =
            || LineContext::at(span.start, self.rendered).is_some_and(|line| line.is_under_a_rival());
        let is_credible =
            !may_be_misplaced && (is_sure || !(self.would_be_filled_in(&span, expectation) || is_under_a_rival()));
        Some(Verdict { span, is_sure, fault: fault.filter(|_| is_credible) })
    }

    /// The bare value that a piece begins, if the piece is a value just as Go prints it.
    fn bare_span(&self, located: &Located<'a>) -> Option<Span> {
        let is_printed = matches!(located.piece.origin.input(), Some((_, Output::Printed)));
        let opens_block = is_block(located.node) && located.piece.span.start <= located.node.span().start;
        if !is_printed || (is_quoted_or_block(located.node) && !opens_block) {
            return None;
        }
        bare_value(&located.piece.span, &self.rendered.text)
    }

    /// Whoever switches a branch on also fills in its empty values, and may well change its structure.
    fn would_be_filled_in(&self, span: &Span, expectation: Option<Expectation>) -> bool {
        let takes_collection = expectation.is_some_and(|field| field.accepts.mapping || field.accepts.sequence);
        let with_edges = span.start.saturating_sub(1)..span.end + 1;
        takes_collection || self.rendered.map.pieces_in(&with_edges).iter().any(|part| part.span.is_empty())
    }
}

fn is_quoted_or_block(node: Node<'_>) -> bool {
    matches!(node.kind(), Kind::Scalar(style) if style != Style::Plain)
}
