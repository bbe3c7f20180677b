use yamlens_consumers::Context;
use yamlens_consumers::flink_lines::Line;
use yamlens_model::file::File;
use yamlens_model::wording::code;
use yamlens_model::{Finding, Severity};

use super::flink_dropped_line::dropped;
use super::{check_lines, with_content};
use crate::Rule;
use crate::rules::Check;

pub(crate) const RULE: Rule = Rule {
    name: "flink-nested-key",
    summary: "A key in `flink-conf.yaml` is nested under another.",
    why: "Flink drops the parent's line and ignores indentation, so it reads the child without its parent. Write the whole\n\
          dotted key on one line, or move to `config.yaml`, which does nest.",
    example: ["flink-conf.yaml", "parallelism:\n  default: 4\n", "parallelism.default: 4\n"],
    traits: &[],
    checks: &[Check::File(check)],
};

fn check(file: File<'_>, context: &Context) -> Vec<Finding> {
    check_lines(file, context, |lines| {
        let kept = with_content(lines).filter(|index| dropped(lines, *index).is_none());
        kept.filter_map(|index| nested(lines, index)).collect()
    })
}

pub(super) fn nested(lines: &[Line<'_>], index: usize) -> Option<Finding> {
    let (key, _) = lines[index].setting?;
    let ancestors = std::iter::successors(lines[index].parent, |parent| lines[*parent].parent);
    let mut names: Vec<&str> = ancestors.map_while(|parent| lines[parent].content.text.strip_suffix(':')).collect();
    if names.is_empty() {
        return None;
    }
    names.reverse();
    let whole: Vec<&str> =
        names.into_iter().chain([key.text]).map(|name| name.trim_matches(['"', '\'', ' '])).collect();
    let message = format!(
        "Flink ignores nesting and reads this key as {}: write {} on one line",
        code(key.text),
        code(&whole.join("."))
    );
    Some(Finding::new(RULE.name, Severity::Error, key.span(), message))
}
