//! The ranges that an editor folds, and those that a selection grows through.

use yamlens_consumers::Context;
use yamlens_consumers::chart::layout::chart_of_template;
use yamlens_model::Span;
use yamlens_model::file::File;
use yamlens_syntax::{Child, Kind, Node, Source, Style};

use crate::chart;
use crate::symbols::end_of;

/// Lines count from 0. The first one stays in sight.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fold {
    pub first_line: usize,
    pub last_line: usize,
    pub kind: FoldKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FoldKind {
    /// A document, an entry, an item, or a block of a template.
    Code,
    Comment,
    /// From `# region` to `# endregion`.
    Region,
}

/// The folds in order, each wholly inside or outside any other. Past `limit`, the deepest levels are left out.
/// `None` for a file that is neither YAML nor a part of a chart.
pub fn folds(file: File<'_>, limit: usize) -> Option<Vec<Fold>> {
    let (source, is_template) = (file.source, chart_of_template(file).is_some());
    let is_yaml = is_parsed_yaml(file);
    if !is_yaml && !is_template {
        return None;
    }
    let text = source.rope().to_string();
    let mut folds = if is_template { of_actions(file, &text) } else { Vec::new() };
    folds.extend(of_comments(source, &text));
    if is_yaml {
        folds.extend(of_nodes(source, limit.saturating_sub(folds.len())));
    }
    Some(nested(folds).into_iter().take(limit).collect())
}

fn is_parsed_yaml(file: File<'_>) -> bool {
    let has_nodes = file.source.refusal().is_none() && file.source.segments().len() > 0;
    has_nodes && Context::around(file, 0).profile().is_yaml()
}

/// Drops the folds that hide nothing, that begin on the line of a longer one, or that reach out of an earlier one.
fn nested(mut folds: Vec<Fold>) -> Vec<Fold> {
    folds.sort_by_key(|fold| (fold.first_line, std::cmp::Reverse(fold.last_line)));
    folds.dedup_by_key(|fold| fold.first_line);
    let mut open_until: Vec<usize> = Vec::new();
    folds.retain(|fold| {
        while open_until.pop_if(|last_line| *last_line < fold.first_line).is_some() {}
        let fits = fold.first_line < fold.last_line && open_until.last().is_none_or(|it| fold.last_line <= *it);
        if fits {
            open_until.push(fold.last_line);
        }
        fits
    });
    folds
}

fn of_nodes(source: &Source, limit: usize) -> Vec<Fold> {
    let mut level: Vec<Node<'_>> = source.roots().collect();
    let mut folds = Vec::new();
    if level.len() > 1 {
        folds.extend(level.iter().map(|root| fold(extent(*root), source)));
    }
    while !level.is_empty() {
        let (mut below, mut of_level) = (Vec::new(), Vec::new());
        for child in level.iter().flat_map(|node| node.children()) {
            let fold = fold(extent_of_child(child, source), source);
            if fold.first_line < fold.last_line {
                of_level.push(fold);
                below.push(child.value);
            }
        }
        if !folds.is_empty() && folds.len() + of_level.len() > limit {
            break;
        }
        folds.extend(of_level);
        level = below;
    }
    folds
}

/// It takes in the deeper lines below the span, which hold no nodes: comments, and the actions of a template.
fn fold(span: Span, source: &Source) -> Fold {
    let rope = source.rope();
    let indent = |line: usize| rope.line(line).chars().position(|c| !c.is_whitespace());
    let first_line = rope.byte_to_line(span.start);
    let mut last_line = rope.byte_to_line(span.end);
    let column = span.start - rope.line_to_byte(first_line);
    for line in last_line + 1..rope.len_lines() {
        match indent(line) {
            Some(indent) if indent <= column => break,
            Some(_) => last_line = line,
            None => {}
        }
    }
    Fold { first_line, last_line, kind: FoldKind::Code }
}

fn of_comments(source: &Source, text: &str) -> Vec<Fold> {
    let (mut folds, mut regions) = (Vec::new(), Vec::new());
    let mut run: Option<Fold> = None;
    for at in memchr::memchr_iter(b'#', text.as_bytes()) {
        let before = text[..at].trim_end_matches([' ', '\t', '\u{feff}']);
        let starts_line = before.is_empty() || before.ends_with(['\n', '\r']);
        if !starts_line || source.leaf_at(at).is_some() {
            continue;
        }
        let line = source.rope().byte_to_line(at);
        match text[at + 1..].trim_start_matches(' ').split(char::is_whitespace).next() {
            Some("region") => regions.push(line),
            Some("endregion") => {
                let region = |first_line| Fold { first_line, last_line: line, kind: FoldKind::Region };
                folds.extend(regions.pop().map(region));
            }
            _ => match &mut run {
                Some(run) if run.last_line + 1 == line => run.last_line = line,
                _ => folds.extend(run.replace(Fold { first_line: line, last_line: line, kind: FoldKind::Comment })),
            },
        }
    }
    folds.extend(run);
    folds.retain(|fold| fold.first_line < fold.last_line);
    folds
}

/// Each branch of a template's blocks. The `else` or `end` that closes it stays in sight.
fn of_actions(file: File<'_>, text: &str) -> Vec<Fold> {
    let (mut folds, mut open) = (Vec::new(), Vec::new());
    for action in &chart::own_outline(file).actions {
        let words = text[action.clone()].trim_start_matches(['{', '-']).trim_start();
        let keyword = words.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or_default();
        let line = file.source.rope().byte_to_line(action.start);
        if matches!(keyword, "else" | "end") {
            let branch = |first_line| Fold { first_line, last_line: line.saturating_sub(1), kind: FoldKind::Code };
            folds.extend(open.pop().map(branch));
        }
        if matches!(keyword, "if" | "else" | "with" | "range" | "define" | "block") {
            open.push(line);
        }
    }
    folds
}

/// The spans around an offset, from the innermost to the whole text. Each is larger than the one before.
pub fn selections(file: File<'_>, offset: usize) -> Option<Vec<Span>> {
    if !is_parsed_yaml(file) {
        return None;
    }
    let source = file.source;
    let holds_offset = |span: &Span| (span.start..=span.end).contains(&offset);
    let whole_text = 0..source.rope().len_bytes();
    let mut spans = vec![whole_text];
    let mut inner = source.roots().take_while(|root| root.span().start <= offset).last();
    while let Some(node) = inner {
        spans.push(extent(node));
        if let Kind::Scalar(Style::SingleQuoted | Style::DoubleQuoted) = node.kind() {
            spans.push(node.span().start + 1..node.span().end.saturating_sub(1));
        }
        let mut children = node.children().map(|child| (child, extent_of_child(child, source)));
        let Some((child, span)) = children.find(|(_, span)| holds_offset(span)) else { break };
        spans.push(span);
        inner = Some(child.key.filter(|key| holds_offset(&extent(*key))).unwrap_or(child.value));
    }
    spans.retain(|span| holds_offset(span) && !span.is_empty());
    spans.dedup_by(|inner, outer| inner == outer || inner.start < outer.start || inner.end > outer.end);
    spans.reverse();
    Some(spans)
}

fn extent(node: Node<'_>) -> Span {
    node.span().start..end_of(node)
}

/// From an entry's key, or an item's dash, to the end of its value.
fn extent_of_child(child: Child<'_>, source: &Source) -> Span {
    let value = extent(child.value);
    if let Some(key) = child.key {
        return key.span().start..value.end.max(key.span().end);
    }
    let Some(list) = child.value.parent().filter(|list| list.span().is_empty()) else { return value };
    // An anchor or a comment may stand between the dash and the value, but all dashes are in the list's column.
    let (rope, column) = (source.rope(), list.column());
    let lines = rope.byte_to_line(list.span().start)..=rope.byte_to_line(value.start);
    let mut starts = lines.rev().map(|line| rope.line_to_byte(line) + column);
    starts.find(|at| *at < value.start && rope.byte(*at) == b'-').unwrap_or(value.start)..value.end
}
