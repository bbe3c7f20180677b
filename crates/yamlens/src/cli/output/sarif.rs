//! SARIF 2.1.0.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value as Json, json};
use yamlens_analysis::{RULES, Severity};

use crate::cli::report::{Fix, Region, Report, Results};

const ESCAPED_IN_PATHS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

pub(super) fn log(results: &Results) -> Json {
    let rules = RULES.iter().map(|rule| {
        let manual = rule.manual();
        json!({ "id": rule.name, "shortDescription": { "text": rule.summary }, "help": { "text": manual, "markdown": manual } })
    });
    let failures = results.failures.iter().map(
        |failure| json!({ "level": "error", "message": message(&format!("{}: {}", failure.path, failure.message)) }),
    );
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": { "name": "yamlens", "version": env!("CARGO_PKG_VERSION"), "rules": rules.collect::<Json>() } },
            "invocations": [{ "executionSuccessful": results.failures.is_empty(), "toolExecutionNotifications": failures.collect::<Json>() }],
            "columnKind": "unicodeCodePoints",
            "results": results.findings.iter().map(result).collect::<Json>(),
        }],
    })
}

fn result(report: &Report) -> Json {
    let related = report.related.iter().enumerate().map(|(id, related)| {
        json!({ "id": id, "physicalLocation": location(&related.path, related.region), "message": message(&related.message) })
    });
    let fix = |fix: &Fix| {
        let edits = fix
            .edits
            .iter()
            .map(|edit| json!({ "deletedRegion": region(edit.region), "insertedContent": { "text": edit.text } }));
        let change = json!({ "artifactLocation": artifact(&report.path), "replacements": edits.collect::<Json>() });
        json!({ "description": message(&fix.title), "artifactChanges": [change] })
    };
    json!({
        "ruleId": report.rule,
        "level": if report.severity == Severity::Hint { "note" } else { report.severity.name() },
        "message": message(&report.message),
        "locations": [{ "physicalLocation": location(&report.path, report.region) }],
        "relatedLocations": related.collect::<Json>(),
        "fixes": report.fixes.iter().map(fix).collect::<Json>(),
    })
}

/// In a message, `[text](target)` is a link and `{0}` a placeholder.
fn message(text: &str) -> Json {
    let text = if text.contains("](") {
        text.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]")
    } else {
        text.into()
    };
    json!({ "text": text.replace('{', "{{").replace('}', "}}") })
}

fn artifact(path: &str) -> Json {
    json!({ "uri": utf8_percent_encode(path, ESCAPED_IN_PATHS).to_string() })
}

fn location(path: &str, place: Region) -> Json {
    json!({ "artifactLocation": artifact(path), "region": region(place) })
}

fn region(Region { line, column, end_line, end_column }: Region) -> Json {
    json!({ "startLine": line, "startColumn": column, "endLine": end_line, "endColumn": end_column })
}
