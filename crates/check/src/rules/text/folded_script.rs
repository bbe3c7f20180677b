use yamlens_model::wording::code;
use yamlens_model::{Edit, Finding, Fix, Severity};
use yamlens_syntax::{Kind, Node, Source, Style};

use super::lines::{Line, break_like, is_multiline, lines_of};
use super::shell::{self, LineEnd};
use crate::Rule;
use crate::rules::{Check, Entry};

pub(crate) const RULE: Rule = Rule {
    name: "folded-script",
    summary: "A script's lines are joined into one.",
    why: "Only `|` keeps line breaks. Under `>`, or with no mark at all, each becomes a space: the second command turns into\n\
          arguments of the first, a `#` line comments out what follows, and a `\\` at the end of a line escapes that space.\n\
          It is reported where a shell runs the value, or it begins with `#!`.",
    example: ["app.yaml", "run:\n  mkdir out\n  make all\n", "run: |\n  mkdir out\n  make all\n"],
    traits: &[],
    checks: &[Check::Entry(check)],
};

fn check(entry: &Entry<'_>) -> Option<Finding> {
    let script = entry.child.value;
    if !matches!(script.kind(), Kind::Scalar(Style::Plain | Style::Folded)) || !is_multiline(script.written()) {
        return None;
    }
    let has_shebang = lines_of(script).nth(1).is_some_and(|line| line.trimmed().text.starts_with("#!/"));
    if script.in_flow() || !(has_shebang || shell::is_command_key(entry.walker.path().last_key())) {
        return None;
    }
    let ends = shell::line_ends(script);
    let is_statement = |line: Line<'_>| ["{{", "{%", "<%"].iter().any(|mark| line.text.starts_with(mark));
    if ends.iter().any(|end| is_statement(end.line) || is_statement(end.next)) {
        return None;
    }
    let profile = entry.walker.context.profile();
    let is_unescaped = profile.unescapes_quoted_commands
        && matches!(entry.walker.path().last_key(), "command" | "entrypoint")
        && shell::calls_shell_with_double_quotes(script);
    let minds_backslash = !profile.drops_lone_backslash && !is_unescaped;
    let (end, effect) = ends.iter().find_map(|end| Some((end, harm(end, minds_backslash)?)))?;
    if !has_shebang && !shell::is_script(entry) {
        return None;
    }
    let cause = if script.kind() == Kind::Scalar(Style::Folded) {
        "`>` joins these lines"
    } else {
        "without `|` these lines are joined"
    };
    let finding = Finding::new(RULE.name, Severity::Warning, end.line.span(), format!("{cause}, so {effect}"));
    Some(finding.with_fixes(fixes(script, &ends, entry.walker.file.source)))
}

fn harm(end: &LineEnd<'_>, minds_backslash: bool) -> Option<String> {
    if !end.is_folded {
        None
    } else if end.line.text.starts_with('#') {
        let swallows_command = !end.next.text.starts_with('#') && !end.goes_on;
        swallows_command.then(|| format!("{} becomes a part of this comment", code(end.next.text)))
    } else if end.has_backslash() {
        let effect = format!("the `\\` escapes a space, which becomes a part of {}", code(end.next.text));
        (minds_backslash && !end.goes_on).then_some(effect)
    } else {
        end.ends_command.then(|| format!("{} becomes arguments of this command", code(end.next.text)))
    }
}

fn fixes(script: Node<'_>, ends: &[LineEnd<'_>], source: &Source) -> Vec<Fix> {
    let folded = || ends.iter().filter(|end| end.is_folded);
    let has_comment = folded().any(|end| end.line.text.starts_with('#'));
    // Line breaks would cut off the options that folding joins to their command.
    let needs_folding =
        folded().any(|end| !end.goes_on && !end.has_backslash() && end.next.text.starts_with(['-', '&', '|']));
    let keep_breaks = (!needs_folding).then(|| keep_line_breaks(script, source));
    let mend = |end: &LineEnd<'_>| match end.line.end() {
        at if end.has_backslash() => {
            let kept = end.line.text.trim_end_matches('\\').trim_end();
            Some(Edit { span: end.line.start + kept.len()..at, text: String::new() })
        }
        at => end.ends_command.then(|| Edit { span: at..at, text: ";".into() }),
    };
    let title =
        if folded().any(|end| end.ends_command) { "End each command with `;`" } else { "Remove the backslashes" };
    let edits = folded().filter_map(mend).collect();
    let keep_folding = (!has_comment).then(|| Fix::new(title, edits));
    // The smaller change comes first.
    let moves_text = keep_breaks.as_ref().is_some_and(|fix| is_multiline(&fix.edits[0].text));
    let fixes = if moves_text { [keep_folding, keep_breaks] } else { [keep_breaks, keep_folding] };
    fixes.into_iter().flatten().collect()
}

fn keep_line_breaks(script: Node<'_>, source: &Source) -> Fix {
    const TITLE: &str = "Keep the line breaks with `|`";
    let start = script.span().start;
    if script.kind() == Kind::Scalar(Style::Folded) {
        return Fix::replace(TITLE, start..start + 1, "|");
    }
    let first = Line::at(source, start);
    let later = || lines_of(script).skip(1).filter(|line| !line.is_blank());
    let margin = later().map(Line::indent).min().unwrap_or_default();
    let key = script.as_child().and_then(|child| child.key);
    let key_line = key.map(|key| Line::at(source, key.span().start).trimmed());
    let is_below_key = first.trimmed().start == start;
    match key_line.filter(|line| is_below_key && line.text.ends_with(':') && first.indent() <= margin) {
        Some(line) => Fix::replace(TITLE, line.end()..line.end(), " |"),
        None => Fix::replace(TITLE, start..start, format!("|{}{}", break_like(source, first), " ".repeat(margin))),
    }
}
