use yamlens_model::wording::code;
use yamlens_model::{Edit, Finding, Fix, Severity};
use yamlens_syntax::{Kind, Node, Style};

use super::lines::lines_of;
use super::shell::{self, LineEnd};
use crate::Rule;
use crate::rules::{Check, Entry};

pub(crate) const RULE: Rule = Rule {
    name: "unfolded-line",
    summary: "An option under `>` is indented further than its command, so it is not joined to it.",
    why: "`>` joins only the lines at its margin. A line that is indented further keeps its line breaks, so the command runs\n\
          without its options, and the shell then tries to run those. It is reported where a shell runs the value.",
    example: ["app.yaml", "run: >\n  exporter\n    --port=9302\n", "run: >\n  exporter\n  --port=9302\n"],
    traits: &[],
    checks: &[Check::Entry(check)],
};

fn check(entry: &Entry<'_>) -> Option<Finding> {
    let script = entry.child.value;
    if script.kind() != Kind::Scalar(Style::Folded) || !shell::is_command_key(entry.walker.path().last_key()) {
        return None;
    }
    let ends = shell::line_ends(script);
    let cut_off = ends.iter().find(|end| cuts_command(end))?.next;
    // The lines of a here-document are data, and a template's statements may trim the line breaks.
    let is_unpredictable = ["<<", "{{-", "-}}", "{%"].iter().any(|mark| script.written().contains(mark));
    if is_unpredictable || !shell::is_script(entry) {
        return None;
    }
    let message = format!(
        "`>` keeps the line breaks around a line that is indented further, so {} runs as a command of its own",
        code(cut_off.text)
    );
    Some(Finding::new(RULE.name, Severity::Warning, cut_off.span(), message).with_fixes([fix(script, &ends)]))
}

fn cuts_command(end: &LineEnd<'_>) -> bool {
    let is_option =
        end.next.text.starts_with('-') && !end.next.text.starts_with("- ") && !end.next.text.starts_with("---");
    let continues_command = is_option || end.next.text.starts_with("&&") || end.next.text.starts_with('|');
    continues_command && !end.is_folded && !end.goes_on && !end.has_backslash() && !end.line.text.starts_with('#')
}

fn fix(script: Node<'_>, ends: &[LineEnd<'_>]) -> Fix {
    let needs_break = |end: &LineEnd<'_>| end.ends_command || end.has_backslash() || end.line.text.contains('#');
    let (title, edits) = if ends.iter().any(|end| !end.is_folded && needs_break(end)) {
        let add_backslash = |end: &LineEnd<'_>| Edit { span: end.line.end()..end.line.end(), text: " \\".into() };
        ("Continue the command with `\\`", ends.iter().filter(|end| cuts_command(end)).map(add_backslash).collect())
    } else {
        let margin = script.block_indent();
        let indented = lines_of(script).skip(1).filter(|line| !line.is_blank() && line.indent() > margin);
        let outdents =
            indented.map(|line| Edit { span: line.start + margin..line.trimmed().start, text: String::new() });
        ("Align the lines with the first", outdents.collect())
    };
    Fix::new(title, edits)
}
