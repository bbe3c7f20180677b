//! Repeated keys, and text that is valid but not what was meant.

#[path = "../common/mod.rs"]
mod common;

mod braces;
mod duplicate_keys;
mod scripts;
mod values;

use yamlens_analysis::Severity;

use crate::common::{Fixture, UNSAFE};

/// The rules of a file's errors and warnings.
fn flagged(name: &str, text: &str) -> Vec<&'static str> {
    let findings = Fixture::of_file(name, text).findings(0);
    findings.iter().filter(|finding| finding.severity() > Severity::Hint).map(|finding| finding.rule).collect()
}

/// Each slip gets this rule's finding alone, and its fix gives the second text, with either line end.
#[track_caller]
fn assert_mended(name: &str, rule: &str, slips: &[(&str, &str)]) {
    let mut failures = Vec::new();
    for ((slip, mended), line_end) in slips.iter().flat_map(|pair| [(pair, "\n"), (pair, "\r\n")]) {
        let [slip, mended] = [slip, mended].map(|text| format!("{text}\n").replace('\n', line_end));
        let (rules, fixed) = (flagged(name, &slip), Fixture::of_file(name, &slip).fixed(UNSAFE).files.remove(0).text);
        if rules != [rule] || fixed != mended || !flagged(name, &mended).is_empty() {
            failures.push(format!("{slip:?} has {rules:?} and becomes {fixed:?}"));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[track_caller]
fn assert_quiet(name: &str, texts: &[&str]) {
    let all = texts.iter().map(|text| (text, flagged(name, &format!("{text}\n"))));
    let noisy: Vec<_> = all.filter(|(_, rules)| !rules.is_empty()).collect();
    assert!(noisy.is_empty(), "{noisy:#?}");
}
