use yamlens_model::{Finding, Fix, Severity};
use yamlens_syntax::{Kind, Style};

use crate::Rule;
use crate::rules::{Check, Entry};

pub(super) const RULE: Rule = Rule {
    name: "unescaped-heredoc",
    summary: "A `<<` in CircleCI's configuration opens no parameter.",
    why: "From version 2.1 on, CircleCI takes each `<<` in a text for the start of a tag such as `<< parameters.name >>`,\n\
          and refuses one that is never closed. A shell's heredoc or here-string has to be written `\\<<`.",
    example: [
        ".circleci/config.yml",
        "version: 2.1\njobs:\n  test:\n    steps:\n      - run: cat <<< hello\n",
        "version: 2.1\njobs:\n  test:\n    steps:\n      - run: cat \\<<< hello\n",
    ],
    traits: &[],
    checks: &[Check::Entry(check)],
};

/// What the names in a tag begin with.
const TAG_NAMES: [&str; 4] = ["parameters.", "pipeline.", "matrix.", "include("];

fn check(entry: &Entry<'_>) -> Option<Finding> {
    let value = entry.child.value;
    let Kind::Scalar(style) = value.kind() else { return None };
    if !entry.walker.context.profile().has_angle_tags {
        return None;
    }
    let openers = stray_openers(value.written());
    let first = value.span().start + openers.first()?;
    // Asking for faults also has the entry checked again when `version` changes.
    if entry.document_has_faults() || entry.walker.steps.first()?.collection.get_text("version")? != "2.1" {
        return None;
    }
    let backslash = if style == Style::DoubleQuoted { "\\\\" } else { "\\" };
    let mut fix = Fix::replace("Write `\\<<`", first..first, backslash);
    for at in openers[1..].iter().map(|offset| value.span().start + offset) {
        fix.edits.push(yamlens_model::Edit { span: at..at, text: backslash.into() });
    }
    let message = "CircleCI takes `<<` for the start of a parameter, and this is none: write `\\<<`";
    Some(Finding::new(RULE.name, Severity::Warning, first..first + 2, message.into()).with_fixes([fix]))
}

/// The offset of each `<<` that is not escaped and opens no tag.
fn stray_openers(text: &str) -> Vec<usize> {
    let is_stray = |at: &usize| {
        let up_to_next = text[at + 2..].split("<<").next().unwrap_or_default();
        let tag = up_to_next.split_once(">>").map(|(tag, _)| tag);
        !text[..*at].ends_with('\\') && !tag.is_some_and(|tag| TAG_NAMES.iter().any(|name| tag.contains(name)))
    };
    text.match_indices("<<").map(|(at, _)| at).filter(is_stray).collect()
}
