use yamlens_model::wording::code;
use yamlens_model::{Finding, Fix, Severity};
use yamlens_schema::Format;
use yamlens_syntax::{Kind, Style};

use crate::Rule;
use crate::rules::{Check, Entry};

pub(crate) const RULE: Rule = Rule {
    name: "wrong-unit",
    summary: "A Kubernetes quantity has the unit of another resource.",
    why: "To Docker and Java `512m` is 512 mebibytes, but to Kubernetes `m` means a thousandth, so it is half a byte. The other\n\
          way round, `cpu: 500Mi` asks for half a billion cores. The API server accepts both.",
    example: ["app.yaml", "resources:\n  limits:\n    memory: 512m\n", "resources:\n  limits:\n    memory: 512Mi\n"],
    traits: &[],
    checks: &[Check::Entry(check)],
};

/// The server prints `1.2Gi` as `1288490188800m`, so an amount with more digits than this is meant.
const MAX_DIGITS: usize = 6;

fn check(entry: &Entry<'_>) -> Option<Finding> {
    let value = entry.child.value;
    let text = match value.kind() {
        Kind::Scalar(Style::Plain) => value.written(),
        Kind::Scalar(Style::SingleQuoted | Style::DoubleQuoted) => value.written().trim_matches(['"', '\'']),
        _ => return None,
    };
    if !matches!(text.as_bytes(), [b'1'..=b'9', .., b'm' | b'M' | b'i']) {
        return None;
    }
    let amount = text.trim_end_matches(char::is_alphabetic);
    let number: f64 = amount.parse().ok()?;
    if amount.len() > MAX_DIGITS {
        return None;
    }
    let key = entry.walker.steps.last()?.key.as_deref()?;
    // A quota has `limits.memory`.
    let resource = key.rsplit('.').next()?;
    let is_bytes =
        matches!(resource, "memory" | "storage" | "ephemeral-storage" | "sizeLimit") || key.starts_with("hugepages-");
    let (meant, effect) = match &text[amount.len()..] {
        "m" if is_bytes => {
            let unit = if number == 1000.0 { "byte" } else { "bytes" };
            (format!("{amount}Mi"), format!("{} {unit}, since `m` is a thousandth", number / 1000.0))
        }
        "M" | "Mi" if resource == "cpu" => (format!("{amount}m"), format!("at least {amount} million cores")),
        _ => return None,
    };
    if !is_quantity(entry) {
        return None;
    }
    let message = format!("Kubernetes reads {} as {effect}: write {}", code(text), code(&meant));
    let fix = Fix::replace(format!("Write {}", code(&meant)), value.span(), value.written().replace(text, &meant));
    Some(Finding::new(RULE.name, Severity::Warning, value.span(), message).with_fixes([fix]))
}

fn is_quantity(entry: &Entry<'_>) -> bool {
    // Flink's operator also takes Flink's own sizes here, in which `m` is a mebibyte.
    if ["**/jobManager/resources/*/*", "**/taskManager/resources/*/*"]
        .iter()
        .any(|own| entry.walker.path().matches(own))
    {
        return false;
    }
    if entry.walker.expectation(entry.place).is_some_and(|field| field.accepts.format == Format::Quantity) {
        return true;
    }
    // Values files and custom resources pass a container's `resources` on. Compose has `deploy.resources` of its own.
    let keys: Vec<&str> = entry.walker.path().keys().rev().take(4).collect();
    let is_in_resources = keys.iter().skip(2).any(|key| key.to_lowercase().ends_with("resources"));
    matches!(keys[..], [_, "limits" | "requests", ..]) && is_in_resources && keys.get(3) != Some(&"deploy")
}
