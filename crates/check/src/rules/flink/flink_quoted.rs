use yamlens_consumers::Context;
use yamlens_consumers::flink_lines::{Line, Piece};
use yamlens_model::file::File;
use yamlens_model::wording::code;
use yamlens_model::{Finding, Fix, Severity};

use super::flink_comment::cut_value;
use super::{check_lines, lines_read_alone};
use crate::Rule;
use crate::rules::Check;

pub(crate) const RULE: Rule = Rule {
    name: "flink-quoted",
    summary: "A key or value in `flink-conf.yaml` is quoted.",
    why: "Flink does not read this file as YAML. The quotes stay in the text, so a quoted key is a setting that Flink has never\n\
          heard of and silently ignores. Terraform's `yamlencode` quotes every key: build the lines with `join` instead, or\n\
          use `config.yaml`. Flink's start scripts do strip double quotes from `env.java.opts`, so that is only a hint.",
    example: ["flink-conf.yaml", "\"parallelism.default\": 4\n", "parallelism.default: 4\n"],
    traits: &[],
    checks: &[Check::File(check)],
};

fn check(file: File<'_>, context: &Context) -> Vec<Finding> {
    check_lines(file, context, |lines| {
        let generated = looks_generated(lines);
        // A value that a `#` cuts has lost its closing quote, and has its own finding.
        let findings =
            |line| [check_key(line, generated), if cut_value(line).is_none() { check_value(line) } else { None }];
        lines_read_alone(lines).flat_map(findings).flatten().collect()
    })
}

/// The text between the quotes, if it is all one quoted scalar.
fn unquoted(text: &str) -> Option<String> {
    let quote = text.chars().next().filter(|first| matches!(first, '"' | '\''))?;
    let inner = text[1..].strip_suffix(quote)?;
    if yamlens_syntax::has_placeholder(inner) {
        return Some(inner.into());
    }
    let escaped = if quote == '"' { inner.replace("\\\\", "").replace("\\\"", "") } else { inner.replace("''", "") };
    let decoded =
        if quote == '"' { serde_json::from_str(text).unwrap_or(inner.into()) } else { inner.replace("''", "'") };
    (!escaped.contains(quote)).then_some(decoded)
}

/// Like [`unquoted`], if Flink would read that text as it is.
pub(super) fn without_quotes(text: &str) -> Option<String> {
    unquoted(text).filter(|bare| !bare.is_empty() && bare.trim() == bare && !bare.contains(['#', '\n', '\r']))
}

/// Whether every key is quoted, as no person would write them.
fn looks_generated(lines: &[Line<'_>]) -> bool {
    let mut keys =
        lines.iter().filter(|line| line.parent.is_none()).filter_map(|line| line.setting).map(|(key, _)| key);
    keys.all(|key| key.text.starts_with('"'))
}

fn report(piece: Piece<'_>, title: &str, severity: Severity, message: String) -> Option<Finding> {
    unquoted(piece.text)?;
    let fix = without_quotes(piece.text).map(|bare| Fix::replace(title, piece.span(), bare).safe_if(true));
    Some(Finding::new(RULE.name, severity, piece.span(), message).with_fixes(fix))
}

fn check_key(line: &Line<'_>, generated: bool) -> Option<Finding> {
    let (key, _) = line.setting?;
    let cause = if generated { ". Every key is quoted, so the likely cause is Terraform's `yamlencode`" } else { "" };
    let message =
        format!("Flink keeps the quotes in the key {}, so it silently ignores this setting{cause}", code(key.text));
    report(key, "Unquote this key", Severity::Error, message)
}

fn check_value(line: &Line<'_>) -> Option<Finding> {
    let (key, value) = line.setting?;
    let is_for_scripts = key.text.starts_with("env.java.") && value.text.starts_with('"');
    let message = format!("Flink keeps the quotes as part of the value {}", code(value.text));
    report(value, "Unquote this value", if is_for_scripts { Severity::Hint } else { Severity::Error }, message)
}
