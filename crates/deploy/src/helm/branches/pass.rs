//! Turns a template and its inputs into text, with a map that leads from the text back to the templates.

use std::path::Path;
use std::sync::Arc;

use yamlens_gotemplate::{Action, Evaluator, Output, Pass, Provenance, Summary, Template, ValueId};
use yamlens_model::Span;
use yamlens_model::source_map::{Piece, SourceMap};

use super::host::Helm;

/// A longer run of text and actions is not offered to fixes as one scalar.
const MAX_EXTENT_BYTES: usize = 1024;

/// Calls `visit` with the text of each pass. The first is what the values choose; later ones take the other branches.
pub(super) fn render(template: &Template, helm: &Helm<'_>, mut visit: impl FnMut(&PassOutput<'_>)) -> Summary {
    let mut evaluator = Evaluator::new(template, helm).with_named_branches();
    for pass in &mut evaluator {
        visit(&PassOutput::new(template, pass));
    }
    evaluator.finish()
}

/// All the passes at once, with an audit of what else the template does with its values.
pub(super) fn render_audited<'a>(template: &'a Template, helm: &'a Helm<'_>) -> (Vec<PassOutput<'a>>, Summary) {
    let mut evaluator = Evaluator::new(template, helm).audited();
    let passes = evaluator.by_ref().map(|pass| PassOutput::new(template, pass)).collect();
    (passes, evaluator.finish())
}

/// The line around an offset, without its break.
pub(super) fn line_around(offset: usize, text: &str) -> Span {
    let start = text[..offset].rfind('\n').map_or(0, |at| at + 1);
    start..text[offset..].find('\n').map_or(text.len(), |length| offset + length)
}

/// What a template prints for one choice of branches.
pub(super) struct PassOutput<'a> {
    pub template: &'a Template,
    pub text: String,
    pub map: SourceMap<PieceOrigin<'a>>,
    /// The output of each action in the template's own body.
    pub actions: SourceMap<&'a Action>,
    /// It has no holes, and rests on no guess.
    pub is_exact: bool,
}

/// Where a piece of rendered text comes from.
pub(super) struct PieceOrigin<'a> {
    pub provenance: Provenance,
    /// The file that holds `site`. It is another one for a named template.
    pub file: &'a Template,
    /// The literal text, or the innermost action that printed the piece.
    pub site: Span,
    /// It is printed with the values as they are, and not only if they were different.
    pub is_sure: bool,
    /// No earlier pass has printed it.
    pub is_new: bool,
}

impl PieceOrigin<'_> {
    pub(super) fn input(&self) -> Option<(ValueId, Output)> {
        match self.provenance {
            Provenance::Input(id, output) => Some((id, output)),
            _ => None,
        }
    }

    pub(super) fn is_literal(&self) -> bool {
        self.provenance == Provenance::Literal
    }
}

/// Where something in the rendered text is written.
pub struct Site {
    /// The action in the template's body that printed it, or the text itself if it is written there.
    pub span: Span,
    /// It is written out in the template's own file.
    pub is_literal: bool,
    /// The action or text in a named template that it comes from.
    pub inner: Option<(Arc<Path>, Span)>,
}

impl<'a> PassOutput<'a> {
    fn new(template: &'a Template, pass: Pass<'a>) -> Self {
        let mut map = SourceMap::default();
        for mark in pass.text.marks {
            let (file, site) = mark.site.expect("whatever is printed has a site");
            let origin =
                PieceOrigin { provenance: mark.provenance, file, site, is_sure: mark.is_sure, is_new: mark.is_new };
            map.push(mark.span, origin);
        }
        let mut actions = SourceMap::default();
        for (action, output) in pass.actions {
            actions.push(output, action);
        }
        Self { template, text: pass.text.string, map, actions, is_exact: !pass.text.is_vague }
    }

    /// Where a piece is written. If it is literal text that holds all of `span`, the site is that of `written` alone.
    pub(super) fn site_of(&self, piece: &Piece<PieceOrigin<'a>>, span: &Span, written: &str) -> Option<Site> {
        let origin = &piece.origin;
        let is_own = std::ptr::eq(origin.file, self.template);
        let is_literal = origin.is_literal() && piece.span.start <= span.start && span.end <= piece.span.end;
        let innermost = if is_literal { self.find_literal(piece, span.start, written)? } else { origin.site.clone() };

        let is_own_literal = is_own && is_literal;
        let is_own_action = is_own && !origin.is_literal();
        let printing_action = self.actions.piece_around(&piece.span).map(|output| output.origin.span.clone());
        let span = match printing_action {
            _ if is_own_literal => innermost.clone(),
            // An empty piece also touches the output of the action before its own.
            Some(action) if !(is_own_action && piece.span.is_empty()) => action,
            _ if is_own_action => innermost.clone(),
            _ => return None,
        };
        let inner = (!is_own || innermost != span).then(|| (origin.file.path.clone(), innermost));
        Some(Site { span, is_literal: is_own_literal, inner })
    }

    /// The pieces in a span. A key that `toYaml` prints has none, and goes with the value after it.
    pub(super) fn pieces_for(&self, span: &Span) -> &[Piece<PieceOrigin<'a>>] {
        let (own, later) = (self.map.pieces_in(span), self.map.pieces_in(&(span.end..self.text.len())));
        if own.is_empty() { &later[..later.len().min(1)] } else { own }
    }

    /// The empty value that leaves a colon at the end of a line's value, as a missing tag does in `image: shop:`.
    pub(super) fn unset_ending(&self, offset: usize) -> Option<&Piece<PieceOrigin<'a>>> {
        let line = line_around(offset, &self.text);
        let before_colon = self.text[line.clone()].trim_end().strip_suffix(':')?;
        let end = line.start + before_colon.len() + 1;
        let has_value = before_colon.contains(": ") || before_colon.trim_start().starts_with("- ");
        let is_unset = |piece: &&Piece<PieceOrigin<'a>>| {
            piece.span == (end..end) && matches!(piece.origin.input(), Some((_, Output::Printed)))
        };
        self.map
            .pieces_in(&(end - 1..end + 1))
            .iter()
            .find(is_unset)
            .filter(|_| has_value && !before_colon.contains('#'))
    }

    /// Whether a function has put the colon at the end of a text, as `printf "%s:%s"` does for a tag that is left empty.
    pub(super) fn ends_in_computed_colon(&self, text: &Span) -> bool {
        let Some(before) = self.text[text.clone()].trim_end().strip_suffix(':') else { return false };
        let last = text.start + before.len()..text.start + before.len() + 1;
        // The keys that `toYaml` prints have no pieces either, but do not follow a value.
        let follows_value = self.map.pieces_in(&(text.start..last.start)).iter().any(|it| it.origin.input().is_some());
        follows_value && self.map.piece_around(&last).is_none_or(|it| it.origin.provenance == Provenance::Computed)
    }

    /// `indent` may have moved a word within literal text, so it is found by counting its earlier occurrences.
    fn find_literal(&self, piece: &Piece<PieceOrigin<'a>>, offset: usize, word: &str) -> Option<Span> {
        let PieceOrigin { file, site, .. } = &piece.origin;
        let earlier = self.text[piece.span.start..offset].matches(word).count();
        let (distance, _) = file.text[site.clone()].match_indices(word).nth(earlier)?;
        Some(site.start + distance..site.start + distance + word.len())
    }

    /// The part of the template that prints exactly this span, if that is one run of text and printing actions.
    pub(super) fn extent_of(&self, span: &Span) -> Option<Span> {
        let first = self.source_of_byte(span.start, |output| output.start == span.start)?;
        let last = self.source_of_byte(span.end - 1, |output| output.end == span.end)?;
        let extent = first.start..last.end;
        let written = self.template.text.get(extent.clone()).filter(|written| written.len() < MAX_EXTENT_BYTES)?;
        let mut action_starts = written.match_indices("{{").map(|(distance, _)| extent.start + distance);
        action_starts.all(|start| self.template.action_at(start).is_some()).then_some(extent)
    }

    /// The byte of the template that a byte is copied from, or the action that printed it if `accepts` its output.
    pub(super) fn source_of_byte(&self, offset: usize, accepts: impl Fn(&Span) -> bool) -> Option<Span> {
        let byte = offset..offset + 1;
        if let Some(output) = self.actions.piece_around(&byte) {
            return accepts(&output.span).then(|| output.origin.span.clone());
        }
        let literal = self.map.pieces_in(&byte).first()?;
        let source = literal.origin.site.start + offset - literal.span.start;
        Some(source..source + 1)
    }
}
