//! Applies `# yamlens: ignore` comments, and the `{{/* yamlens: ignore */}}` of a Go template.

use yamlens_consumers::Context;
use yamlens_consumers::directive::{Directive, Ignore, directives};
use yamlens_model::file::File;
use yamlens_model::{Finding, Span};
use yamlens_syntax::{Kind, Source, Style};

/// The comments of either form that may speak to yamlens, in order.
pub fn all_directives(file: File<'_>, context: &Context) -> Vec<Directive> {
    let mut all = directives(file, context.profile());
    if context.profile().templated && file.nesting == 0 {
        all.extend(template_comments(file.source));
        all.sort_by_key(|directive| directive.span.start);
    }
    all
}

pub fn template_comments(source: &Source) -> Vec<Directive> {
    let mut comments = Vec::new();
    for segment in source.segments() {
        let text = segment.text();
        for start in memchr::memmem::find_iter(text.as_bytes(), b"yamlens:") {
            let opening = text[..start].trim_end_matches(' ').strip_suffix("/*");
            let is_in_action = opening.is_some_and(|before| before.ends_with("{{") || before.ends_with("{{- "));
            let line = if is_in_action { text[start..].lines().next() } else { None };
            if let Some((comment, _)) = line.and_then(|line| line.split_once("*/")) {
                let start = segment.span().start + start;
                comments.push(Directive::parse(start..start + comment.len(), comment));
            }
        }
    }
    comments
}

/// An ignore, with the lines that it holds for.
pub struct Scope<'a> {
    pub lines: Span,
    pub ignore: &'a Ignore,
}

/// The scopes of the ignores that are not for the whole file, in order.
///
/// A comment holds for its own line or, if it stands alone, for the next. One on the header of a block scalar holds for
/// the whole block, since a comment inside would become a part of the text.
pub fn scopes<'a>(directives: &'a [Directive], source: &Source) -> Vec<Scope<'a>> {
    let rope = source.rope();
    let mut scopes = Vec::new();
    let mut target = 0;
    for directive in directives.iter().filter(|directive| !directive.ignores.is_empty()) {
        let line = rope.byte_to_line(directive.span.start);
        // Comments in one block share their target.
        target = (line.max(target)..rope.len_lines()).find(|line| !is_comment(*line, source)).unwrap_or(line);
        for ignore in directive.ignores.iter().filter(|ignore| !ignore.whole_file) {
            scopes.push(Scope { lines: target..last_line_of_block(target, source).unwrap_or(target) + 1, ignore });
            // A comment may also silence what is said about a comment below it.
            scopes.extend((line + 1..target).take(1).map(|below| Scope { lines: below..below + 1, ignore }));
        }
    }
    scopes.sort_by_key(|scope| scope.lines.start);
    scopes
}

fn is_comment(line: usize, source: &Source) -> bool {
    let text = source.rope().line(line);
    match text.chars().find(|c| !c.is_whitespace()) {
        Some('#') => true,
        Some('{') => {
            let text = text.to_string();
            let inside = text.trim().strip_prefix("{{").and_then(|rest| rest.strip_suffix("}}")).unwrap_or_default();
            let inside = inside.trim_matches(['-', ' ']);
            inside.starts_with("/*") && inside.contains("yamlens:") && inside.find("*/") == Some(inside.len() - 2)
        }
        _ => false,
    }
}

/// The last line of the block scalar whose header is on this line.
fn last_line_of_block(line: usize, source: &Source) -> Option<usize> {
    let rope = source.rope();
    let leaf = source.leaf_before(rope.line_to_byte(line + 1).checked_sub(1)?)?;
    let is_block = matches!(leaf.kind(), Kind::Scalar(Style::Literal | Style::Folded));
    (is_block && rope.byte_to_line(leaf.span().start) == line).then(|| rope.byte_to_line(leaf.span().end - 1))
}

pub(crate) fn drop_ignored(findings: &mut Vec<Finding>, directives: &[Directive], source: &Source) {
    let silences =
        |ignore: &Ignore, rule: &str| ignore.rules.is_empty() || ignore.rules.iter().any(|(name, _)| name == rule);
    for ignore in directives.iter().flat_map(|directive| &directive.ignores).filter(|ignore| ignore.whole_file) {
        findings.retain(|finding| !silences(ignore, finding.rule));
    }
    let (blocks, lines): (Vec<_>, Vec<_>) = scopes(directives, source).into_iter().partition(|it| it.lines.len() > 1);
    // Within either list, scopes are the same or apart, so those that hold a line stand together.
    for scopes in [blocks, lines].iter().filter(|scopes| !scopes.is_empty()) {
        findings.retain(|finding| {
            let line = source.rope().byte_to_line(finding.span.start);
            let from_here = &scopes[scopes.partition_point(|scope| scope.lines.end <= line)..];
            let mut here = from_here.iter().take_while(|scope| scope.lines.start <= line);
            !here.any(|scope| silences(scope.ignore, finding.rule))
        });
    }
}

/// Whether a finding would be ignored if it stood at this offset.
pub(crate) fn is_ignored_at(offset: usize, finding: &Finding, directives: &[Directive], source: &Source) -> bool {
    let mut moved = vec![finding.copied_to(offset..offset)];
    drop_ignored(&mut moved, directives, source);
    moved.is_empty()
}
