use yamlens_consumers::Context;
use yamlens_consumers::flink_lines::{Line, Piece};
use yamlens_model::file::File;
use yamlens_model::wording::code;
use yamlens_model::{Finding, Fix, Severity};
use yamlens_syntax::has_placeholder;

use super::flink_quoted::without_quotes;
use super::{check_lines, with_content};
use crate::Rule;
use crate::rules::Check;

pub(crate) const RULE: Rule = Rule {
    name: "flink-dropped-line",
    summary: "Flink drops a line of `flink-conf.yaml`, or does not join it to the one above.",
    why: "A setting is one line with a colon and a space in it. `key:value`, list items, and values folded over several lines\n\
          (as `yamlencode` folds long ones) are lost. A key without a value is dropped too, which is only a hint.",
    example: ["flink-conf.yaml", "parallelism.default:4\n", "parallelism.default: 4\n"],
    traits: &[],
    checks: &[Check::File(check)],
};

fn check(file: File<'_>, context: &Context) -> Vec<Finding> {
    check_lines(file, context, |lines| with_content(lines).filter_map(|index| dropped(lines, index)).collect())
}

pub(super) fn dropped(lines: &[Line<'_>], index: usize) -> Option<Finding> {
    let line = &lines[index];
    let (text, span) = (line.content.text, line.content.span());
    let report = |severity, message: String| Some(Finding::new(RULE.name, severity, span.clone(), message));
    // A later `: `, as in `key:{a: b}`, makes Flink split the line in the wrong place.
    let stray_key = line
        .setting
        .map(|(key, _)| key.text)
        .filter(|key| key.contains([':', '=']) && !key.starts_with(['"', '\'']) && !has_placeholder(key));
    let unspaced = line.setting.map_or(Some(text), |_| stray_key).and_then(|before| {
        before.find(':').filter(|colon| *colon > 0 && colon + 1 < before.len() && !before[..*colon].contains(' '))
    });
    if let Some((key, value)) = line.parent.and_then(|parent| lines[parent].setting) {
        let opens_quote = ['"', '\'']
            .iter()
            .any(|quote| value.text.starts_with(*quote) && (value.text.len() == 1 || !value.text.ends_with(*quote)));
        let is_block = value.text.starts_with(['|', '>']) && value.text.len() <= 3;
        if opens_quote || is_block || (line.setting.is_none() && !text.ends_with(':')) {
            return report(
                Severity::Error,
                format!("Flink does not join folded lines, so {} is only {}", code(key.text), code(value.text)),
            );
        }
    }
    if text.starts_with("- ") {
        return report(
            Severity::Error,
            "Flink does not read YAML lists: put the items on the key's line, separated by `;`".into(),
        );
    }
    if (line.setting.is_some() && stray_key.is_none())
        || matches!(text, "---" | "..." | "{}")
        || text.starts_with('%')
        || (has_placeholder(text) && unspaced.is_none())
    {
        return None;
    }
    let effect = stray_key.map_or("drops this line".into(), |key| format!("takes {} for the key", code(key)));
    if let Some(colon) = unspaced
        && !text.starts_with(['$', '{', '<'])
    {
        let is_sure = stray_key.is_none() && !text[colon + 1..].starts_with("//");
        let fix = add_space(line.content, colon).safe_if(is_sure);
        return report(Severity::Error, format!("Flink {effect}, since no space follows the colon"))
            .map(|found| found.with_fixes([fix]));
    }
    if stray_key.is_some() || !text.ends_with(':') {
        return report(Severity::Error, format!("Flink {effect}, since only `: ` ends a key"));
    }
    let next = lines[index + 1..].iter().find(|later| !later.content.text.is_empty());
    if line.comment.is_some_and(|comment| !comment.text[1..].starts_with([' ', '#']) && comment.text.len() > 1)
        && next.is_none_or(|next| next.parent != Some(index))
    {
        return report(Severity::Error, "Flink cuts the line at `#` and then drops it, since no value is left".into());
    }
    next.is_none_or(|next| next.parent != Some(index))
        .then(|| report(Severity::Hint, "Flink drops this line, since it has no value".into()))?
}

/// Quotes go in the same fix, since Flink would keep them once it reads the line.
fn add_space(content: Piece<'_>, colon: usize) -> Fix {
    let (key, value) = (&content.text[..colon], content.text[colon + 1..].trim_start());
    match (without_quotes(key), without_quotes(value)) {
        (None, None) => {
            let gap = content.start + colon + 1..content.span().end - value.len();
            Fix::replace("Add a space after the colon", gap, " ")
        }
        (bare_key, bare_value) => {
            let setting = format!("{}: {}", bare_key.as_deref().unwrap_or(key), bare_value.as_deref().unwrap_or(value));
            Fix::replace("Add a space after the colon, and unquote", content.span(), setting)
        }
    }
}
