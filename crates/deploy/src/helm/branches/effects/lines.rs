//! Finds the lines of rendered text that differ, and what stood where a fix has left its mark.

use yamlens_model::Span;
use yamlens_syntax::{Node, Source};

use crate::helm::branches::pass::PassOutput;

pub(super) struct ChangedLine<'a> {
    pub old: &'a str,
    /// Its place in the new text.
    pub span: Span,
}

/// A part of the new text that a fix has had a hand in.
pub(super) struct Marked {
    pub fix: usize,
    pub span: Span,
}

/// The lines that differ and that no earlier pass has printed. `None` if lines have come or gone.
pub(super) fn changed_lines<'a>(before: &'a PassOutput<'_>, after: &PassOutput<'_>) -> Option<Vec<ChangedLine<'a>>> {
    let mut old_lines = before.text.split('\n');
    let (mut changed, mut start) = (Vec::new(), 0);
    for new in after.text.split('\n') {
        let (old, span) = (old_lines.next()?, start..start + new.len());
        start = span.end + 1;
        let is_repeated = || {
            let pieces = after.map.pieces_in(&(span.start.saturating_sub(1)..span.end + 1));
            !pieces.is_empty() && pieces.iter().all(|piece| !piece.origin.is_new)
        };
        if old != new && !is_repeated() {
            changed.push(ChangedLine { old, span });
        }
    }
    old_lines.next().is_none().then_some(changed)
}

impl<'a> ChangedLine<'a> {
    /// What stood in place of each of some spans, which are in order. `None` if the line differs outside them.
    pub(super) fn replaced_by(&self, spans: &[Span], new_text: &str) -> Option<Vec<&'a str>> {
        let mut rest = self.old.strip_prefix(new_text.get(self.span.start..spans.first()?.start)?)?;
        let mut replaced = Vec::new();
        for pair in spans.windows(2) {
            let (old, following) = rest.split_once(new_text.get(pair[0].end..pair[1].start)?)?;
            replaced.push(old);
            rest = following;
        }
        replaced.push(rest.strip_suffix(new_text.get(spans.last()?.end..self.span.end)?)?);
        Some(replaced)
    }

    /// The scalars that hold the marked parts, each once, with what stood in its place. That is empty for a scalar that
    /// goes on beyond the line. `None` if a part is in no scalar, or if the line differs outside them.
    pub(super) fn scalars<'s>(
        &self,
        marked: &[Marked],
        new_text: &str,
        source: &'s Source,
    ) -> Option<Vec<(Node<'s>, &'a str)>> {
        let mut leaves = marked.iter().map(|part| leaf_around(&part.span, source)).collect::<Option<Vec<_>>>()?;
        leaves.dedup();
        let on_line = |leaf: &Node<'_>| leaf.span().start.max(self.span.start)..leaf.span().end.min(self.span.end);
        let spans: Vec<Span> = leaves.iter().map(on_line).collect();
        let old_texts = self.replaced_by(&spans, new_text)?;
        let with_old = |(leaf, old): (Node<'s>, &'a str)| (leaf, if on_line(&leaf) == leaf.span() { old } else { "" });
        Some(leaves.into_iter().zip(old_texts).map(with_old).collect())
    }
}

fn leaf_around<'s>(span: &Span, source: &'s Source) -> Option<Node<'s>> {
    source.leaf_before(span.start).filter(|leaf| leaf.span().start <= span.start && span.end <= leaf.span().end)
}
