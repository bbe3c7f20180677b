//! The `flink-quoted` finding at a call of `yamlencode`.

use yamlens_deploy::terraform::{Encoding, Kind, Value};
use yamlens_model::{Edit, Finding, Fix, Severity};

use crate::rules::flink::QUOTED;

/// Settings that are nested deeper get no fix.
const MAX_LEVELS: usize = 6;

/// The finding for a call whose result is a `flink-conf.yaml`. `code` is the text of the file that holds the call.
pub(crate) fn report(encoding: &Encoding, code: &str) -> Option<Finding> {
    let may_have_keys = match &encoding.value.kind {
        Kind::Object { entries, is_open } => *is_open || !entries.is_empty(),
        kind => matches!(kind, Kind::Unknown | Kind::Either(_)),
    };
    let message = "`yamlencode` quotes every key, and Flink keeps the quotes, so it silently ignores all of this \
                   `flink-conf.yaml`. Build the lines with `join`";
    let finding = Finding::new(QUOTED.name, Severity::Error, encoding.call.span.clone(), message.into());
    may_have_keys.then(|| finding.with_fixes(fix(encoding, code)))
}

fn fix(encoding: &Encoding, code: &str) -> Option<Fix> {
    let (call, argument) = (&encoding.call.span, &encoding.argument);
    let (before, after) = (call.start..argument.start, argument.end..call.end);
    let has_comment = [&before, &after].iter().any(|gap| code[(*gap).clone()].contains(['#', '/']));
    let levels = levels(&encoding.value, 0);
    if has_comment || levels > MAX_LEVELS {
        return None;
    }
    let (opening, closing) = if code[argument.clone()].contains('?') { ("(", ")") } else { ("", "") };
    let lines = lines(&encoding.value, 0, levels);
    let edits = vec![
        Edit { span: before, text: format!("join(\"\", [for key, value in {opening}") },
        Edit { span: after, text: format!("{closing} : {lines}])") },
    ];
    Some(Fix::new("Write one `key: value` line for each setting", edits))
}

/// How many objects are known to stand inside one another, up to one more than [`MAX_LEVELS`].
fn levels(value: &Value, above: usize) -> usize {
    match &value.kind {
        Kind::Object { entries, .. } if above <= MAX_LEVELS => {
            entries.values().map(|inner| levels(inner, above + 1)).max().unwrap_or(above + 1)
        }
        _ => above,
    }
}

/// The body of the `for` over the settings at one level. Flink takes nested keys with dots, and lists with `;`.
fn lines(settings: &Value, level: usize, levels: usize) -> String {
    let suffix = |level: usize| if level == 0 { String::new() } else { (level + 1).to_string() };
    let key = (0..=level).map(|level| format!("${{key{}}}", suffix(level))).collect::<Vec<_>>().join(".");
    let value = format!("value{}", suffix(level));
    let mut ways = vec![format!("\"{key}: ${{{value}}}\\n\"")];
    if holds(settings, |kind| matches!(kind, Kind::List { .. }), 0) {
        ways.push(format!("\"{key}: ${{join(\";\", {value})}}\\n\""));
    }
    if level + 1 < levels {
        let (number, inner) = (suffix(level + 1), lines(settings, level + 1, levels));
        ways.push(format!("join(\"\", [for key{number}, value{number} in {value} : {inner}])"));
    }
    let line = if let [only] = ways.as_slice() { only.clone() } else { format!("try({})", ways.join(", ")) };
    if holds(settings, |kind| matches!(kind, Kind::Null), 0) { format!("{line} if {value} != null") } else { line }
}

/// Whether some setting is known to be of a kind.
fn holds(value: &Value, is_wanted: fn(&Kind) -> bool, level: usize) -> bool {
    match &value.kind {
        Kind::Object { entries, .. } if level < MAX_LEVELS => {
            entries.values().any(|it| holds(it, is_wanted, level + 1))
        }
        Kind::Either(values) => values.iter().any(|value| is_wanted(&value.kind)),
        kind => is_wanted(kind),
    }
}
