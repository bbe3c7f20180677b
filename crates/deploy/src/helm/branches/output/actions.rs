//! Actions that print in the wrong place or in the wrong way. That shows even where their values are unknown.

use yamlens_gotemplate::Action;
use yamlens_model::source_map::Piece;
use yamlens_syntax::{Kind, Source, Style};

use super::{OutputFinding, OutputFindingKind, is_empty_default};
use crate::helm::branches::pass::{PassOutput, Site, line_around};

/// How far the beginning of a word is looked for.
const MAX_WORD_BYTES: usize = 256;

/// An action that follows `key:` directly, and indents its output too little to stand under that key.
pub(super) fn misplaced(output: &Piece<&Action>, rendered: &PassOutput<'_>) -> Option<OutputFinding> {
    let action = output.origin;
    if !matches!(last_function(action)?, "indent" | "nindent") {
        return None;
    }
    let written_before = rendered.template.text[..action.span.start].trim_end();
    if !written_before.ends_with(':') {
        return None;
    }
    let text = &rendered.text;
    let content = text[output.span.clone()].trim_start();
    let start = output.span.end - content.len();
    let line = line_around(start, text);
    // Only a serialiser is known to begin its output with no indentation of its own.
    let is_unknown = content.starts_with("{{");
    let is_serialised = rendered.template.text[action.span.clone()].contains("toYaml");
    if content.is_empty() || content.starts_with('#') || (is_unknown && !is_serialised) {
        return None;
    }
    let above = text[..start].trim_end();
    let key_line = &text[line_around(above.len(), text).start..above.len()];
    let key = key_line.trim_start_matches([' ', '-']).strip_suffix(':')?;
    // A named template that prints the key once more is in its right place, and has only repeated that key.
    let repeats_key = content.strip_prefix(key).is_some_and(|rest| rest.starts_with(':'));
    if above.len() >= line.start || key.contains([' ', '#']) || repeats_key {
        return None;
    }
    let (key_column, column) = (key_line.len() - key.len() - 1, start - line.start);
    // A list or a block's header may stand in the column of its key, and an empty default may become a list.
    let may_be_list =
        is_unknown || is_empty_default(content) || content.starts_with("- ") || content.starts_with("-\n");
    if column > key_column || (column == key_column && (may_be_list || content.starts_with('|'))) {
        return None;
    }
    finding_at(output, rendered, OutputFindingKind::Misplaced { key: key.into(), key_column, column })
}

/// An action that ends in `quote`, in the middle of one bare word such as `--tag={{ .tag | quote }}`.
pub(super) fn inner_quotes(
    output: &Piece<&Action>,
    rendered: &PassOutput<'_>,
    source: &Source,
) -> Option<OutputFinding> {
    if !matches!(last_function(output.origin)?, "quote" | "squote") || output.span.is_empty() {
        return None;
    }
    let text = &rendered.text;
    let length_before = text[..output.span.start].bytes().rev().take(MAX_WORD_BYTES).position(|byte| byte == b' ')?;
    let word_before = Some(&text[output.span.start - length_before..output.span.start]).filter(|it| !it.is_empty())?;
    let word_after = text[output.span.end..].split([' ', '\r', '\n']).next()?;
    // With spaces or brackets around them, the quotes may be meant for a shell or a query language.
    let is_plain = |word: &str| word.chars().all(|c| c.is_ascii_alphanumeric() || "-_./:=@".contains(c));
    let word = output.span.start - word_before.len()..output.span.end + word_after.len();
    let leaf = source.leaf_before(word.start)?;
    let is_whole_value = leaf.span() == word && leaf.kind() == Kind::Scalar(Style::Plain) && !leaf.is_key();
    if !(is_whole_value && is_plain(word_before) && is_plain(word_after)) {
        return None;
    }
    finding_at(output, rendered, OutputFindingKind::InnerQuotes { scalar: text[word].into() })
}

/// An action whose trim marker pulls the first line of a document up to the `---` before it.
pub(super) fn joined_to_separator(output: &Piece<&Action>, rendered: &PassOutput<'_>) -> Option<OutputFinding> {
    let line = line_around(output.span.start, &rendered.text);
    let printed = &rendered.text[output.span.clone()];
    let action = &rendered.template.text[output.origin.span.clone()];
    // Only a serialiser is known to begin its output with no line break.
    let is_known = !printed.starts_with("{{") || (action.contains("toYaml") && !action.contains("indent"));
    let is_joined =
        rendered.text[line.start..output.span.start] == *"---" && printed.starts_with(|c: char| !c.is_whitespace());
    if !(is_joined && is_known) {
        return None;
    }
    finding_at(output, rendered, OutputFindingKind::JoinedToSeparator)
}

fn last_function(action: &Action) -> Option<&str> {
    action.pipeline.as_ref()?.commands.last()?.function()
}

fn finding_at(output: &Piece<&Action>, rendered: &PassOutput<'_>, kind: OutputFindingKind) -> Option<OutputFinding> {
    let is_sure = rendered.map.pieces_in(&output.span).iter().all(|piece| piece.origin.is_sure);
    Some(OutputFinding::at(Site { span: output.origin.span.clone(), is_literal: false, inner: None }, is_sure, kind))
}
