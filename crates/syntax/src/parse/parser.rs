//! Runs tree-sitter, within the limits of its YAML scanner.

use std::cell::RefCell;
use std::ops::ControlFlow;

use tree_sitter::{InputEdit, ParseOptions, ParseState, Point, Tree};

use crate::MAX_DEPTH;

thread_local! {
    static PARSER: RefCell<tree_sitter::Parser> = RefCell::new({
        let mut parser = tree_sitter::Parser::new();
        parser.set_language(&tree_sitter_yaml::LANGUAGE.into()).expect("the grammar suits this tree-sitter");
        parser
    });
}

/// A tree without errors, and its text. Trees are large, so only the one that is being edited is kept.
#[derive(Clone)]
pub(crate) struct Parsed {
    pub text: String,
    pub tree: Tree,
}

/// Parses `text`, reusing what it shares with `previous`. `Err` is an offset at or soon after the first error.
pub(crate) fn parse(text: &str, previous: Option<&Parsed>) -> Result<Tree, usize> {
    if let Some(offset) = unsafe_nesting(text) {
        return Err(offset);
    }
    let old_tree = previous.map(|previous| {
        let mut tree = previous.tree.clone();
        tree.edit(&difference(previous.text.as_bytes(), text.as_bytes()));
        tree
    });
    PARSER.with_borrow_mut(|parser| {
        // Error recovery is slow, its trees are of no use, and it can push the scanner past its depth limit.
        let mut stopped_at = text.len();
        let mut stop_at_error = |state: &ParseState| {
            stopped_at = state.current_byte_offset();
            if state.has_error() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let options = ParseOptions::new().progress_callback(&mut stop_at_error);
        let mut read = |offset: usize, _| &text.as_bytes()[offset.min(text.len())..];
        match parser.parse_with_options(&mut read, old_tree.as_ref(), Some(options)) {
            Some(tree) if !tree.root_node().has_error() && text[tree.root_node().end_byte()..].trim().is_empty() => {
                Ok(tree)
            }
            Some(tree) => Err(first_error(&tree)),
            None => {
                parser.reset();
                Err(stopped_at)
            }
        }
    })
}

fn first_error(tree: &Tree) -> usize {
    let mut node = tree.root_node();
    while let Some(child) = node.children(&mut node.walk()).find(tree_sitter::Node::has_error) {
        node = child;
    }
    if node.is_error() && node.child_count() > 1 { node.end_byte() } else { node.start_byte() }
}

/// The line scan has refused deep nesting already. Since a mistake there would abort the process, this looks again,
/// at the very text that the parser gets, and takes every step to the right for a level.
fn unsafe_nesting(text: &str) -> Option<usize> {
    let mut levels: Vec<usize> = Vec::new();
    let mut offset = 0;
    for line in text.split_inclusive(['\n', '\r']) {
        let lead = line.bytes().take_while(|byte| matches!(byte, b' ' | b'\t' | b'-' | b'?' | b':')).count();
        let bytes = line.as_bytes();
        let is_marker =
            |at: &usize| !bytes[*at].is_ascii_whitespace() && bytes.get(at + 1).is_none_or(u8::is_ascii_whitespace);
        let markers = (0..lead).filter(is_marker).map(|at| 2 * at + usize::from(bytes[at] == b'-'));
        for rank in markers.chain((!line[lead..].trim_ascii().is_empty()).then_some(2 * lead)) {
            levels.truncate(levels.partition_point(|level| *level < rank));
            levels.push(rank);
            if levels.len() > MAX_DEPTH + 8 {
                return Some(offset);
            }
        }
        offset += line.len();
    }
    None
}

fn difference(old: &[u8], new: &[u8]) -> InputEdit {
    let start = old.iter().zip(new).take_while(|(a, b)| a == b).count();
    let kept = old[start..].iter().rev().zip(new[start..].iter().rev()).take_while(|(a, b)| a == b).count();
    let point = |before: &[u8]| Point {
        row: memchr::memchr_iter(b'\n', before).count(),
        column: before.len() - memchr::memrchr(b'\n', before).map_or(0, |at| at + 1),
    };
    InputEdit {
        start_byte: start,
        old_end_byte: old.len() - kept,
        new_end_byte: new.len() - kept,
        start_position: point(&old[..start]),
        old_end_position: point(&old[..old.len() - kept]),
        new_end_position: point(&new[..new.len() - kept]),
    }
}
