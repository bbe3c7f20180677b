//! A copy of the text in which the word that is being typed is well-formed.

use yamlens_syntax::{Kind, Node, Source, Style};

use super::line::{Role, Word, indent_of, is_item, key_column, lines_above};

/// Stands in for the word. No schema has a key or a value like it.
pub(super) const WORD: &str = "yamlensprobe";

pub(super) struct Probe {
    pub source: Source,
    /// Where [`WORD`] begins.
    pub offset: usize,
    /// The word stands where the next dash of a list belongs, so it was given one.
    pub has_new_dash: bool,
    /// What the word was replaced with is this much longer than the word.
    pub growth: isize,
}

impl Probe {
    pub(super) fn insert(word: &Word, original: &Source) -> Option<Self> {
        let has_new_dash =
            word.role == Role::Start && word.begins_line && !word.in_flow() && lacks_dash(word, original);
        Self::insert_as(word, has_new_dash, original)
    }

    pub(super) fn insert_as(word: &Word, has_new_dash: bool, original: &Source) -> Option<Self> {
        let start = if word.role == Role::Alias { word.span.start - "*".len() } else { word.span.start };
        let before = format!("{}{}", word.space_before, if has_new_dash { "- " } else { "" });
        let colon = if word.role == Role::Start { ": " } else { "" };
        let text = format!("{before}{WORD}{colon}{}", word.space_after);
        let mut source = original.clone();
        source.edit(start..word.span.end, &text);
        let offset = start + before.len();
        let is_closed = |leaf: Node<'_>| match leaf.kind() {
            // The tree does not look into a block, so there the rest of the line tells.
            Kind::Scalar(Style::Literal) => {
                let rest = leaf.written().get(offset - leaf.span().start..).and_then(|rest| rest.lines().next());
                rest.is_some_and(|rest| rest.contains([']', '}']))
            }
            _ => leaf.in_flow() && leaf.written() == WORD,
        };
        if word.in_flow() && !source.leaf_at(offset).is_some_and(is_closed) {
            // The brackets are not closed yet.
            let closers = word.brackets.iter().rev().map(|bracket| if *bracket == b'[' { ']' } else { '}' });
            source.edit(start + text.len()..start + text.len(), &closers.collect::<String>());
        }
        let growth = source.rope().len_bytes() as isize - original.rope().len_bytes() as isize;
        source.refusal().is_none().then_some(Self { source, offset, has_new_dash, growth })
    }

    /// The copy in which the probe is a scalar, where it might also begin a mapping.
    pub(super) fn as_scalar(&self, word: &Word) -> Source {
        let (mut source, end) = (self.source.clone(), self.offset + WORD.len());
        if word.role == Role::Start {
            source.edit(end..end + ": ".len(), "");
        }
        source
    }

    /// Whether the probe was read as it was meant, and not put somewhere by the repair of a fault. `leaf` is the node
    /// at its offset in `source`, whose lines lack `margin` spaces.
    pub(super) fn stands_well(&self, leaf: Node<'_>, word: &Word, margin: usize, source: &Source) -> bool {
        let is_meant_as_key = matches!(word.role, Role::Key | Role::Start);
        if leaf.written() != WORD || leaf.is_key() != is_meant_as_key || leaf.in_flow() != word.in_flow() {
            return false;
        }
        if word.in_flow() {
            return true;
        }
        let is_aligned =
            || leaf.column() + margin >= word.column && leaf.parent().map(Node::column) == Some(leaf.column());
        let line_of = |offset: usize| source.rope().byte_to_line(offset);
        let mut faults = source.segment(leaf.segment_index()).faults().filter(|fault| fault.problem.harms_tree());
        (!is_meant_as_key || is_aligned())
            && !faults.any(|fault| line_of(fault.span.start) == line_of(leaf.span().start))
    }
}

/// Whether the word stands below the dashes of a list, and not below the key of that list too.
fn lacks_dash(word: &Word, source: &Source) -> bool {
    let mut outer = lines_above(source, word.span.start).filter(|line| indent_of(line) <= word.column);
    let is_sibling_item = |line: &&str| indent_of(line) == word.column && is_item(line);
    let is_key_here = |line: &str| key_column(line) == word.column && !line.starts_with("---");
    outer.next().is_some_and(|line| is_sibling_item(&line))
        && !outer.find(|line| !is_sibling_item(line)).is_some_and(is_key_here)
}
