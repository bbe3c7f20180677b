//! The edit behind "Ignore on this line". It changes nothing that the file's consumer sees.

use std::collections::BTreeSet;

use yamlens_check::engine;
use yamlens_check::report::ignores;
use yamlens_check::report::protection;
use yamlens_check::rules::syntax::syntax_error;
use yamlens_consumers::directive::Directive;
use yamlens_model::endings::is_terraform_code;
use yamlens_model::file::File;
use yamlens_model::{Edit, Finding};
use yamlens_syntax::{Kind, Source, Style};

/// Adds the comment that silences findings of one line, or extends the one that is there.
pub fn ignore_edit(findings: &[Finding], file: File<'_>) -> Option<Edit> {
    let source = file.source;
    let offset = findings.first()?.span.start;
    if protection::is_signed_at(offset, file) {
        return None;
    }
    let context = engine::with_checked_segments(file, |segments| segments.context(0))?;
    let rules: BTreeSet<&str> = findings.iter().map(|finding| finding.rule).collect();
    let rules = Vec::from_iter(rules).join(", ");

    // Terraform code is no YAML, and a call in it may go on over several lines.
    let in_terraform = file.path.is_some_and(is_terraform_code).then_some(offset);
    if let Some(start) = super::terraform::heredoc_around(file, offset).or(in_terraform) {
        let line = Line::at(start, source);
        let comment = || Some(line.insert_above(&format!("# yamlens: ignore[{rules}]"), source));
        return extension(&rules, &line, &ignores::all_directives(file, &context), source).or_else(comment);
    }
    if context.profile().templated {
        let line = Line::at(offset, source);
        return extension(&rules, &line, &ignores::template_comments(source), source)
            .or_else(|| template_comment(&rules, &line, source));
    }
    // A comment inside a block would become a part of its text, so it goes on the header.
    let is_block =
        |kind: Kind| context.profile().is_yaml() && matches!(kind, Kind::Scalar(Style::Literal | Style::Folded));
    let block = source.leaf_at(offset).filter(|leaf| is_block(leaf.kind()) && offset < leaf.span().end);
    let line = Line::at(block.map_or(offset, |block| block.span().start), source);
    let is_broken = |finding: &Finding| syntax_error::RULE.reported(finding) || finding.span.end > line.end;
    let goes_above = block.is_none() && findings.iter().any(is_broken);
    extension(&rules, &line, &ignores::all_directives(file, &context), source)
        .or_else(|| yaml_comment(&rules, &line, goes_above, source))
}

struct Line {
    number: usize,
    start: usize,
    /// Before any trailing space.
    end: usize,
    text: String,
}

impl Line {
    fn at(offset: usize, source: &Source) -> Self {
        let rope = source.rope();
        let number = rope.byte_to_line(offset);
        let (start, text) = (rope.line_to_byte(number), rope.line(number).to_string());
        Self { number, start, end: start + text.trim_end().len(), text }
    }

    /// Puts a line above this one, with the same indentation.
    fn insert_above(&self, text: &str, source: &Source) -> Edit {
        let indent = &self.text[..self.text.len() - self.text.trim_start_matches([' ', '\t']).len()];
        let line_end = if source.rope().line(0).to_string().ends_with("\r\n") { "\r\n" } else { "\n" };
        Edit { span: self.start..self.start, text: format!("{indent}{text}{line_end}") }
    }
}

/// Adds the rules to the list of a comment that is already there for this line.
fn extension(rules: &str, line: &Line, directives: &[Directive], source: &Source) -> Option<Edit> {
    let scopes = ignores::scopes(directives, source);
    let (_, last_rule) =
        scopes.iter().filter(|it| it.lines.start == line.number).find_map(|it| it.ignore.rules.last())?;
    Some(Edit { span: last_rule.end..last_rule.end, text: format!(", {rules}") })
}

/// There is none if it would land inside a scalar.
fn yaml_comment(rules: &str, line: &Line, goes_above: bool, source: &Source) -> Option<Edit> {
    let comment = format!("# yamlens: ignore[{rules}]");
    let splits_scalar = |offset: usize| {
        let leaf = source.leaf_at(offset).filter(|leaf| !leaf.written().starts_with(['|', '>']));
        leaf.is_some_and(|leaf| leaf.span().start < offset && offset < leaf.span().end)
    };
    if goes_above || splits_scalar(line.end) || line.text.trim_start().starts_with('#') {
        return (!splits_scalar(line.start)).then(|| line.insert_above(&comment, source));
    }
    Some(Edit { span: line.end..line.end, text: format!("  {comment}") })
}

/// Helm prints a `#` comment, which may then stand inside a value. It prints nothing for its own kind of comment.
///
/// This one takes over the line's indentation, and its `-}}` trims its own line break and the indentation that follows.
/// So the output stays the same to the byte. There is none for a line that begins inside an action.
fn template_comment(rules: &str, line: &Line, source: &Source) -> Option<Edit> {
    let above = source.rope().byte_slice(..line.start).to_string();
    if above.rfind("{{") > above.rfind("}}") {
        return None;
    }
    let after_trim_marker = line.text.trim_start().strip_prefix("{{-");
    let trims_before = after_trim_marker.is_some_and(|rest| rest.starts_with(char::is_whitespace));
    let opening = if trims_before { "{{- " } else { "{{" };
    Some(line.insert_above(&format!("{opening}/* yamlens: ignore[{rules}] */ -}}}}"), source))
}
