use yamlens_consumers::Context;
use yamlens_consumers::flink_lines::Line;
use yamlens_model::file::File;
use yamlens_model::wording::code;
use yamlens_model::{Finding, Severity};

use super::{check_lines, lines_read_alone};
use crate::Rule;
use crate::rules::Check;

pub(crate) const RULE: Rule = Rule {
    name: "flink-comment",
    summary: "A `#` cuts a value short in `flink-conf.yaml`.",
    why: "Flink drops everything from the first `#` of a line, even inside a word or between quotes, and there is no escape.\n\
          Choose another value, pass this one with `-D`, or move to `config.yaml`.",
    example: ["flink-conf.yaml", "pipeline.name: nightly#rollup\n", "pipeline.name: nightly-rollup\n"],
    traits: &[],
    checks: &[Check::File(check)],
};

fn check(file: File<'_>, context: &Context) -> Vec<Finding> {
    check_lines(file, context, |lines| lines_read_alone(lines).filter_map(cut_value).collect())
}

pub(super) fn cut_value(line: &Line<'_>) -> Option<Finding> {
    let (comment, (_, value)) = (line.comment?, line.setting?);
    let quote = value.text.chars().next().filter(|first| matches!(first, '"' | '\''));
    let in_quotes = quote.is_some_and(|quote| value.text.matches(quote).count() == 1 && comment.text.contains(quote));
    let in_placeholder = value.text.rfind("{{").max(value.text.rfind("${")) > value.text.rfind('}');
    let message = format!("Flink cuts the line at `#`, so this value is only {}", code(value.text));
    let is_cut = (value.span().end == comment.start || in_quotes) && !in_placeholder;
    is_cut.then(|| Finding::new(RULE.name, Severity::Error, value.start..comment.span().end, message))
}
