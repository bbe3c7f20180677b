//! Replays what Kustomize, Flux, OpenTofu, Helm and an API server made of generated projects. No tool is needed.

mod recording;

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use self::recording::{Case, Recording, Texts, Verdict};
use crate::project::PROGRAM;

fn read(name: &str) -> Vec<Recording> {
    let text = fs::read_to_string(recording::folder().join(format!("{name}.jsonl"))).unwrap();
    let recordings: Vec<Recording> = text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert!(!recordings.is_empty());
    recordings
}

/// Fails with these lines, and leaves the repositories that they name where they can be looked at.
#[track_caller]
fn assert_none(what: &str, lines: &[String], recordings: &[Recording]) {
    let top = Path::new(env!("CARGO_TARGET_TMPDIR")).join("recordings");
    let is_named =
        |recording: &&Recording| recording.cases.iter().any(|case| lines.iter().any(|line| case_in(line) == case.name));
    for recording in recordings.iter().filter(is_named) {
        fs::create_dir_all(top.join(&recording.name).join(".git")).unwrap();
        for (name, text) in &recording.files {
            let path = top.join(&recording.name).join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
    }
    assert!(lines.is_empty(), "{what}:\n{}\nTheir files are in {}", lines.join("\n"), top.display());
}

fn case_in(line: &str) -> &str {
    line.split(':').next().unwrap()
}

fn assert_findings_agree(name: &str) {
    let recordings = read(name);
    let found = recording::disagreements(Path::new(PROGRAM), &recordings);
    let listed = fs::read_to_string(recording::folder().join(format!("{name}-missed.txt"))).unwrap();
    let listed: BTreeSet<&str> = listed.lines().map(case_in).collect();
    let missed: BTreeSet<&str> = found.misses.iter().map(|line| case_in(line)).collect();

    let mut wrong: Vec<String> = found.false_errors.iter().map(|line| format!("{line} (a false error)")).collect();
    let new_misses = found.misses.iter().filter(|line| !listed.contains(case_in(line)));
    wrong.extend(new_misses.map(|line| format!("{line} (not marked)")));
    wrong
        .extend(listed.difference(&missed).map(|case| format!("{case}: now marked. Take it out of {name}-missed.txt")));
    assert_none("yamlens and the recording disagree", &wrong, &recordings);
}

/// What the tools reject cannot get worse. Any other edit must be one that they have seen.
fn assert_fixes_are_harmless(name: &str, flags: &[&str]) {
    let is_rejected = |case: &Case| matches!(case.verdict, Some(Verdict::Rejected(_)));
    let mut recordings = read(name);
    recordings.retain(|recording| !recording.cases.iter().all(is_rejected));
    assert!(!recordings.is_empty());
    let repositories: Vec<&Texts> = recordings.iter().map(|recording| &recording.files).collect();
    let mut unseen = Vec::new();
    for (recording, fixed) in recordings.iter().zip(recording::check(Path::new(PROGRAM), &repositories, flags)) {
        for case in &recording.cases {
            let edits = case.part.edits(&recording.files, &fixed.files);
            if !edits.is_empty() && !is_rejected(case) && !case.harmless_edits.contains(&edits) {
                unseen.push(format!("{}: {edits:?}", case.name));
            }
        }
    }
    let what = "the real tools have not found these fixes harmless. If they are, record again (docs/development.md)";
    assert_none(what, &unseen, &recordings);
}

#[test]
fn findings_in_overlays_agree_with_kustomize_and_flux() {
    assert_findings_agree("overlays");
}

#[test]
fn findings_in_modules_agree_with_opentofu() {
    assert_findings_agree("modules");
}

#[test]
fn findings_in_charts_agree_with_helm() {
    assert_findings_agree("charts");
}

#[test]
fn fixes_make_no_overlay_worse() {
    assert_fixes_are_harmless("overlays", &["--fix"]);
}

#[test]
fn fixes_make_no_module_worse() {
    assert_fixes_are_harmless("modules", &["--fix"]);
}

#[test]
fn fixes_make_no_chart_worse() {
    assert_fixes_are_harmless("charts", &["--fix"]);
}

#[test]
fn fixes_change_no_other_use_of_a_charts_value() {
    assert_fixes_are_harmless("chart-fixes", &["--fix", "--min-severity", "hint"]);
}
