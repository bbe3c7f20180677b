use crate::flink_lines::Line;
use crate::wording::code;
use crate::{Finding, Rule, Severity};

pub(crate) const RULE: Rule = Rule {
    name: "flink-nested-key",
    summary: "A key in `flink-conf.yaml` is nested under another.",
    why: "Flink drops the parent's line and ignores indentation, so it reads the child without its parent. Write the whole\n\
          dotted key on one line, or move to `config.yaml`, which does nest.",
    example: ["flink-conf.yaml", "parallelism:\n  default: 4\n", "parallelism.default: 4\n"],
    check: None,
};

pub(crate) fn check(lines: &[Line<'_>], index: usize) -> Option<Finding> {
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
    Some(Finding::new(&RULE, Severity::Error, key.span(), message))
}
