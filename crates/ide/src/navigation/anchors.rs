//! Anchors and their aliases, and the renaming of both.

use yamlens_model::wording::code;
use yamlens_model::{Edit, Span};
use yamlens_syntax::{Kind, Node, SegmentView, Source};

use super::{Cursor, Location, Name};

/// An anchor that the cursor is on, or that the alias there stands for.
struct Anchor<'a> {
    source: &'a Source,
    node: Node<'a>,
    /// Its name, and the one at the cursor. Neither has its `&` or `*`.
    span: Span,
    at_cursor: Span,
}

impl<'a> Anchor<'a> {
    fn at(source: &'a Source, offset: usize) -> Option<Self> {
        if let Some(alias) = source.leaf_at(offset).filter(|leaf| leaf.kind() == Kind::Alias) {
            let target = alias.resolved()?;
            let (node, span) = source.segment(target.segment_index()).anchors().find(|(node, _)| *node == target)?;
            return Some(Self { source, node, span, at_cursor: name_of(alias) });
        }
        let mut anchors = source.segment(source.segment_at(offset)?).anchors();
        let (node, span) = anchors.find(|(_, span)| (span.start - "&".len()..=span.end).contains(&offset))?;
        Some(Self { source, node, at_cursor: span.clone(), span })
    }

    fn document(&self) -> impl Iterator<Item = SegmentView<'a>> {
        self.source.document_around(self.node.segment_index()).map(|index| self.source.segment(index))
    }

    fn all_aliases(&self) -> impl Iterator<Item = Node<'a>> {
        self.document().flat_map(SegmentView::leaves).filter(|leaf| leaf.kind() == Kind::Alias)
    }

    fn aliases(&self) -> impl Iterator<Item = Span> {
        self.all_aliases().filter(|alias| alias.resolved() == Some(self.node)).map(name_of)
    }
}

fn name_of(alias: Node<'_>) -> Span {
    alias.span().start + "*".len()..alias.span().end
}

pub(super) fn name(cursor: Cursor<'_>) -> Option<Name> {
    let anchor = Anchor::at(cursor.file.source, cursor.offset)?;
    if !cursor.context.profile().is_yaml() {
        return None;
    }
    let uses = if cursor.wants_uses { anchor.aliases().map(Location::here).collect() } else { Vec::new() };
    Some(Name { span: anchor.at_cursor, declarations: vec![Location::here(anchor.span)], uses, leads_to_uses: false })
}

pub(crate) fn renameable(source: &Source, offset: usize) -> Option<Span> {
    Some(Anchor::at(source, offset)?.at_cursor)
}

/// The edits in order, or why the anchor cannot have that name. No alias comes to stand for anything else.
pub(crate) fn rename(source: &Source, offset: usize, new_name: &str) -> Result<Vec<Edit>, String> {
    let anchor = Anchor::at(source, offset).ok_or("only an anchor or an alias can be renamed")?;
    let old_name = anchor.node.anchor().unwrap_or_default();
    let new_name = new_name.strip_prefix(['&', '*']).unwrap_or(new_name);
    // The specification allows more, but kubectl's parser and PyYAML do not.
    if new_name.is_empty() || !new_name.chars().all(|c| c.is_ascii_alphanumeric() || c == '-' || c == '_') {
        return Err(format!("{} is no name for an anchor: use letters, digits, `-` and `_`", code(new_name)));
    }
    let is_taken = anchor.document().flat_map(SegmentView::anchors).any(|(node, _)| node.anchor() == Some(new_name))
        || anchor.all_aliases().any(|alias| alias.written().strip_prefix('*') == Some(new_name));
    if is_taken && new_name != old_name {
        return Err(format!("this document already uses the name {}", code(new_name)));
    }
    let spans: Vec<Span> = [anchor.span.clone()].into_iter().chain(anchor.aliases()).collect();
    if let Some(line) = broken_line_with_alias(&anchor, &spans) {
        return Err(format!("line {line} may use this anchor, but has a syntax error; mend that first"));
    }
    Ok(spans.into_iter().map(|span| Edit { span, text: new_name.into() }).collect())
}

/// A fault may hide an alias from the tree, which would then keep the old name.
fn broken_line_with_alias(anchor: &Anchor<'_>, renamed: &[Span]) -> Option<usize> {
    let (rope, alias) = (anchor.source.rope(), format!("*{}", anchor.node.anchor()?));
    let faults = anchor.document().flat_map(SegmentView::faults).filter(|fault| fault.problem.harms_tree());
    let mut lines = faults.flat_map(|fault| rope.byte_to_line(fault.span.start)..=rope.byte_to_line(fault.span.end));
    let has_hidden_alias = |line: &usize| {
        let (text, start) = (rope.line(*line).to_string(), rope.line_to_byte(*line));
        text.match_indices(&alias).any(|(at, _)| renamed.iter().all(|span| span.start != start + at + "*".len()))
    };
    lines.find(has_hidden_alias).map(|line| line + 1)
}
