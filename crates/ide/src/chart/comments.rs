//! The descriptions that a values file gives its keys in comments.

use rustc_hash::FxHashMap;
use yamlens_syntax::Node;

/// No description is looked for further above its key.
const MAX_LINES: usize = 40;

/// The descriptions in the form `## @param image.tag The tag`, by their paths. They may stand anywhere.
pub(super) fn parameters(text: &str) -> FxHashMap<String, String> {
    let lines = text.split("# @param ").skip(1).filter_map(|rest| rest.lines().next()?.split_once(' '));
    let described = lines.map(|(path, description)| {
        // A modifier such as `[array]` may come first.
        let after_modifier = description.strip_prefix('[').and_then(|rest| Some(rest.split_once(']')?.1));
        (path.to_owned(), after_modifier.unwrap_or(description).trim().to_owned())
    });
    described.collect()
}

/// The comment directly above a key, or else the one at the end of its line.
pub(super) fn around(key: Node<'_>, value: Node<'_>, text: &str) -> Option<String> {
    let line_start = text[..key.span().start].rfind('\n').map_or(0, |at| at + 1);
    above(&text[..line_start], key.column()).or_else(|| {
        let line_end = text[key.span().end..].find('\n').map_or(text.len(), |at| key.span().end + at);
        let written_end = Some(value.span().end).filter(|end| (key.span().end..=line_end).contains(end));
        let (_, comment) = text[written_end.unwrap_or(key.span().end)..line_end].split_once(" #")?;
        Some(comment.trim_start_matches('#').trim().to_owned()).filter(|comment| !comment.is_empty())
    })
}

fn above(text_above: &str, column: usize) -> Option<String> {
    let mut lines = Vec::new();
    let mut is_in_schema = false;
    for line in text_above.trim_start_matches('\u{feff}').lines().rev().take(MAX_LINES) {
        // A comment that is indented further belongs to the entry before.
        let marked = line.trim_start_matches(' ');
        let Some(comment) = marked.strip_prefix('#').filter(|_| line.len() - marked.len() <= column) else { break };
        let comment = comment.trim_start_matches('#').trim();
        // helm-docs marks where a description begins.
        if let Some(first) = comment.strip_prefix("-- ") {
            lines.push(first);
            break;
        }
        is_in_schema ^= comment == "@schema";
        if !is_in_schema && !comment.starts_with(['@']) && !comment.starts_with("yaml-language-server:") {
            lines.push(comment);
        }
    }
    lines.reverse();
    Some(lines.join("\n").trim().to_owned()).filter(|description| !description.is_empty())
}
