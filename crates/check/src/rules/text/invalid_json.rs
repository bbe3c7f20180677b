use serde_json::{Deserializer, Value as Json};
use yamlens_model::wording::code;
use yamlens_model::{Finding, Severity, Span};
use yamlens_syntax::{Kind, Node, Style, has_placeholder};

use crate::Rule;
use crate::rules::{Check, Entry};

pub(super) const RULE: Rule = Rule {
    name: "invalid-json",
    summary: "The text under a key that ends in `.json` is not JSON.",
    why: "To YAML it is only a string, so the file is accepted, and the program that reads the JSON fails later.\n\
          Nothing is said of text with comments, of a line with a placeholder, of one JSON value on each line, or of\n\
          files such as `settings.json`, `tsconfig.json` and those for .NET, whose readers take more than JSON.",
    example: [
        "app.yaml",
        "flags.json: |\n  {\"fast\": true \"quiet\": false}\n",
        "flags.json: |\n  {\"fast\": true, \"quiet\": false}\n",
    ],
    traits: &[],
    checks: &[Check::Entry(check)],
};

/// Parts of the names of files whose readers allow a comma before a closing bracket.
const LENIENT_NAMES: [&str; 6] = ["settings", "tsconfig", "jsconfig", "devcontainer", "renovate", "keybindings"];

/// Keys in capitals that are not .NET's, but those of AWS and pgAdmin.
const STRICT_SECTIONS: [&str; 4] = ["Statement", "Resources", "Rules", "Servers"];

fn check(entry: &Entry<'_>) -> Option<Finding> {
    let (name, value) = (entry.walker.steps.last()?.key.as_deref()?, entry.child.value);
    if !name.ends_with(".json") || entry.child.key.is_none() || value.tag_span().is_some() {
        return None;
    }
    let Kind::Scalar(style) = value.kind() else { return None };
    let text = value.text();
    // Anything else is a path, base64 or the like.
    if style == Style::Plain || !text.trim_start().starts_with(['{', '[']) {
        return None;
    }
    let error = Deserializer::from_str(&text).into_iter::<Json>().find_map(Result::err)?;
    let described = error.to_string();
    let problem = described.split(" at line ").next().unwrap_or_default();
    let is_own_limit =
        ["recursion limit", "out of range", "surrogate", "hex escape"].iter().any(|it| problem.contains(it));
    let is_tolerated =
        problem == "trailing comma" && (LENIENT_NAMES.iter().any(|part| name.contains(part)) || is_for_dotnet(&text));
    // A text of many lines whose very first key is bare is written for a reader of JSON5.
    let is_json5 =
        text.trim_start().strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with(char::is_lowercase))
            && text.lines().nth(10).is_some();
    let line = text.lines().nth(error.line().saturating_sub(1)).unwrap_or_default();
    let may_be_rendered = entry.walker.context.profile().templated && has_placeholder(&text);
    if is_own_limit || is_tolerated || is_json5 || may_be_rendered || is_more_than_json(line, error.column()) {
        return None;
    }
    let message = format!(
        "{} is not JSON: {problem}. The YAML is sound, but the program that reads this text will fail",
        code(name)
    );
    Some(Finding::new(RULE.name, Severity::Warning, place(value, style, error.line()), message))
}

/// .NET takes a trailing comma in its configuration, whose sections are named in capitals.
fn is_for_dotnet(text: &str) -> bool {
    let has_key = |key: &&str| text.contains(&format!("\"{key}\""));
    let first_key = text.split('"').nth(1).unwrap_or_default();
    let is_capitalised = first_key.starts_with(char::is_uppercase) && first_key.contains(char::is_lowercase);
    is_capitalised && !STRICT_SECTIONS.iter().any(has_key)
}

/// Whether a comment or a placeholder may be what the parser has stopped at. `column` counts bytes from 1.
fn is_more_than_json(line: &str, column: usize) -> bool {
    let rest = line.get(column.saturating_sub(1)..).unwrap_or_default();
    let is_name = rest.bytes().take(2).filter(u8::is_ascii_uppercase).count() == 2;
    has_placeholder(line)
        || line.contains("{{")
        || is_name
        || rest.starts_with(['/', '#', '$', '%', '<', '@', '_', '.'])
}

/// The content of a literal block's line, which counts from 1. Of any other scalar, the first line.
fn place(value: Node<'_>, style: Style, line: usize) -> Span {
    let (written, start) = (value.written(), value.span().start);
    let lines_before = if style == Style::Literal { line } else { 0 };
    let lines = written.split_inclusive('\n').take(lines_before + 1);
    let (mut span, mut line_start) = (start..start, start);
    // The parser may have stopped past the last line.
    for line in lines {
        if !line.trim().is_empty() {
            span = line_start + line.len() - line.trim_start().len()..line_start + line.trim_end().len();
        }
        line_start += line.len();
    }
    span
}
