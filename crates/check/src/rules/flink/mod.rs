//! Rules for `flink-conf.yaml`, which Flink reads line by line.

mod flink_comment;
mod flink_dropped_line;
mod flink_nested_key;
mod flink_quoted;

use yamlens_consumers::flink_lines::{self, Line};
use yamlens_consumers::{Context, Syntax};
use yamlens_model::Finding;
use yamlens_model::file::File;

use super::Rule;

pub(super) use flink_quoted::RULE as QUOTED;

pub(super) const RULES: &[&Rule] =
    &[&flink_quoted::RULE, &flink_comment::RULE, &flink_nested_key::RULE, &flink_dropped_line::RULE];

/// Hands `check` the file's lines, if Flink's line parser is what reads it.
fn check_lines(file: File<'_>, context: &Context, check: impl FnOnce(&[Line<'_>]) -> Vec<Finding>) -> Vec<Finding> {
    if context.profile().syntax != Syntax::FlinkLines {
        return Vec::new();
    }
    check(&flink_lines::lines(&file.source.rope().to_string()))
}

/// The indices of the lines that hold more than a comment.
fn with_content(lines: &[Line<'_>]) -> impl Iterator<Item = usize> {
    (0..lines.len()).filter(|index| !lines[*index].content.text.is_empty())
}

/// The lines that Flink neither drops nor takes out of their nesting. The others have their one finding already.
fn lines_read_alone<'a>(lines: &'a [Line<'a>]) -> impl Iterator<Item = &'a Line<'a>> {
    let is_read_alone = |index: &usize| {
        flink_dropped_line::dropped(lines, *index).is_none() && flink_nested_key::nested(lines, *index).is_none()
    };
    with_content(lines).filter(is_read_alone).map(|index| &lines[index])
}
