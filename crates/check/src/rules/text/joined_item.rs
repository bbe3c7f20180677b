use yamlens_model::wording::code;
use yamlens_model::{Edit, Finding, Fix, Severity};
use yamlens_syntax::{Kind, Style};

use super::lines::{Line, is_multiline, lines_of};
use crate::Rule;
use crate::rules::{Check, Entry};

pub(crate) const RULE: Rule = Rule {
    name: "joined-item",
    summary: "A dash is indented too far, so its item becomes a part of the text above.",
    why: "A bare value goes on over every line that is indented further, even one that begins with a dash. A sentence that\n\
          was wrapped just before a dash is not reported.",
    example: ["app.yaml", "args:\n  - --fast\n    - --quiet\n", "args:\n  - --fast\n  - --quiet\n"],
    traits: &[],
    checks: &[Check::Entry(check)],
};

/// Editors and serialisers wrap no line that is shorter than this.
const SHORTEST_WRAPPED_LINE: usize = 64;

fn check(entry: &Entry<'_>) -> Option<Finding> {
    let value = entry.child.value;
    if value.kind() != Kind::Scalar(Style::Plain) || !is_multiline(value.written()) || value.in_flow() {
        return None;
    }
    let lines: Vec<Line<'_>> = lines_of(value).filter(|line| !line.is_blank()).collect();
    let is_item = |line: &Line<'_>| line.trimmed().text.starts_with("- ");
    let position = lines.iter().position(is_item).filter(|position| *position > 0)?;
    let above = Line::at(entry.walker.file.source, lines[position - 1].start);
    let is_wrapped = above.text.len() >= SHORTEST_WRAPPED_LINE && above.text.split_whitespace().count() > 5;
    let is_list_item = entry.child.key.is_none();
    // Under a key, dashes after a sentence are the bullets of a description.
    let is_one_word = position == 1 && !lines[0].text.trim_end().contains(char::is_whitespace);
    // A template may choose between a value and a list.
    let is_filled_in_later =
        entry.walker.context.templated && ["{{", "{%", "<%"].iter().any(|mark| value.written().contains(mark));
    if is_wrapped || !(is_list_item || is_one_word) || is_filled_in_later || (!is_list_item && value.is_opaque()) {
        return None;
    }
    let span = lines[position].trimmed().span();
    if !is_list_item {
        let message =
            format!("this is no list, since the key has a value already: it all becomes {}", code(&value.text()));
        return Some(Finding::new(RULE.name, Severity::Warning, span, message));
    }
    let column = entry.walker.steps.last()?.collection.column();
    let outdent = |line: &Line<'_>| Edit { span: line.start..line.trimmed().start, text: " ".repeat(column) };
    let edits = lines[position..].iter().filter(|line| is_item(line)).map(outdent).collect();
    let fix = Fix::new("Align the dash with its list", edits);
    let message = format!("this dash is indented too far, so it joins the item above: {}", code(&value.text()));
    Some(Finding::new(RULE.name, Severity::Warning, span, message).with_fixes([fix]))
}
