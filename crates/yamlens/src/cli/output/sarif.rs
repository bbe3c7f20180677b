//! SARIF 2.1.0, within the limits of GitHub's code scanning.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value as Json, json};
use yamlens_analysis::{RULES, Rule, Severity};
use yamlens_model::wording::counted;

use crate::cli::report::{Fix, Region, Report, Results};

const ESCAPED_IN_PATHS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

/// GitHub stores no more results of a run than this, and refuses a run with five times as many.
const MAX_RESULTS: usize = 5000;
/// GitHub refuses a log of over 10 MB after gzip. This is the room for results before it, without indentation.
const MAX_BYTES_OF_RESULTS: usize = 9_000_000;
/// GitHub keeps 100 locations of a result, and one is its own.
const MAX_RELATED: usize = 99;
/// In characters.
const LONGEST_DESCRIPTION: usize = 1000;

/// The log, and a sentence for each thing that was left out of it. The log has those sentences too.
pub(super) fn log(results: &Results) -> (Json, Vec<String>) {
    let kept = within_limits(&results.findings);
    let omissions = omissions(&results.findings, &kept);
    let failures = results.failures.iter().map(|failure| ("error", failure.to_string()));
    let notifications = failures.chain(omissions.iter().map(|omission| ("warning", omission.clone())));
    let notifications: Json =
        notifications.map(|(level, text)| json!({ "level": level, "message": message(&text) })).collect();
    let rules: Json = RULES.iter().copied().map(rule).collect();
    let log = json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": { "name": "yamlens", "version": env!("CARGO_PKG_VERSION"), "rules": rules } },
            "invocations": [{ "executionSuccessful": results.failures.is_empty(), "toolExecutionNotifications": notifications }],
            "columnKind": "unicodeCodePoints",
            "results": kept.into_values().collect::<Json>(),
        }],
    });
    (log, omissions)
}

fn rule(rule: &Rule) -> Json {
    let manual = rule.manual();
    json!({
        "id": rule.name,
        "shortDescription": message(rule.summary),
        "fullDescription": message(&description(rule)),
        "help": { "text": manual, "markdown": manual },
    })
}

/// The summary, and as many sentences of the explanation's first paragraph as fit.
fn description(rule: &Rule) -> String {
    let paragraph = rule.explanation().split("\n\n").next().unwrap_or_default().replace('\n', " ");
    let mut description = format!("{} ", rule.summary);
    for sentence in paragraph.split_inclusive(". ") {
        if escaped(&format!("{description}{sentence}")).chars().count() > LONGEST_DESCRIPTION {
            break;
        }
        description += sentence;
    }
    description.trim_end().into()
}

/// The results that fit, by the index of their report. The most severe have the first claim.
fn within_limits(reports: &[Report]) -> BTreeMap<usize, Json> {
    let mut ranked: Vec<(usize, &Report)> = reports.iter().enumerate().collect();
    ranked.sort_by_key(|(_, report)| Reverse(report.severity));
    let (mut kept, mut room) = (BTreeMap::new(), MAX_BYTES_OF_RESULTS);
    for (index, report) in ranked.into_iter().take(MAX_RESULTS) {
        let result = result(report);
        if let Some(left) = room.checked_sub(result.to_string().len()) {
            room = left;
            kept.insert(index, result);
        }
    }
    kept
}

fn omissions(reports: &[Report], kept: &BTreeMap<usize, Json>) -> Vec<String> {
    let left_out = |severity: Severity| {
        let of_severity = reports.iter().enumerate().filter(|(_, report)| report.severity == severity);
        let count = of_severity.filter(|(index, _)| !kept.contains_key(index)).count();
        (count > 0).then(|| counted(count, severity.name()))
    };
    let findings: Vec<String> =
        [Severity::Error, Severity::Warning, Severity::Hint].into_iter().filter_map(left_out).collect();
    let related: usize = kept.keys().map(|index| reports[*index].related.len().saturating_sub(MAX_RELATED)).sum();
    let omitted = [
        (!findings.is_empty())
            .then(|| format!("{} of {} findings ({})", reports.len() - kept.len(), reports.len(), findings.join(", "))),
        (related > 0).then(|| counted(related, "related location")),
    ];
    let sentence = |what| format!("Left out {what} to keep within GitHub's limits for SARIF; --format json has all.");
    omitted.into_iter().flatten().map(sentence).collect()
}

fn result(report: &Report) -> Json {
    let related = report.related.iter().take(MAX_RELATED).enumerate().map(|(id, related)| {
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
    let fingerprints = report.tracking.as_ref().map(
        |tracking| json!({ "primaryLocationLineHash": tracking.line_hash, "yamlens/v1": tracking.id(&report.path) }),
    );
    json!({
        "ruleId": report.rule,
        "level": if report.severity == Severity::Hint { "note" } else { report.severity.name() },
        "message": message(&report.message),
        "locations": [{ "physicalLocation": location(&report.path, report.region) }],
        "partialFingerprints": fingerprints,
        "relatedLocations": related.collect::<Json>(),
        "fixes": report.fixes.iter().filter(|fix| !fix.edits.is_empty()).map(fix).collect::<Json>(),
    })
}

fn message(text: &str) -> Json {
    json!({ "text": escaped(text) })
}

/// In a message, `[text](target)` is a link and `{0}` a placeholder.
fn escaped(text: &str) -> String {
    let text = if text.contains("](") {
        text.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]")
    } else {
        text.into()
    };
    text.replace('{', "{{").replace('}', "}}")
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
