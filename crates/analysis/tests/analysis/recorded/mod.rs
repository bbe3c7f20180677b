//! Replays the verdicts of real tools that `cargo xtask consumers --record` wrote down.

mod recording;

/// No file that the tool accepted has an error, and at least `least_marked` of those that it rejected are marked.
fn replay(tool: &str, least_marked: usize) {
    let trials = recording::read(&recording::folder().join(format!("{tool}.jsonl")));
    let score = recording::score(&trials, &recording::samples(tool));
    println!("{tool}: {} marked, {} missed, {} accepted", score.marked, score.missed.len(), score.accepted);
    assert!(score.accepted >= 50, "the recording has too few accepted files to show a false error");
    assert_eq!(score.false_errors, [""; 0]);
    assert!(score.marked >= least_marked, "{} are marked, but not these:\n{}", score.marked, score.missed.join("\n"));
}

#[test]
fn the_verdicts_of_the_workflow_parser() {
    replay("github", 281);
}

#[test]
fn the_verdicts_of_compose() {
    replay("compose", 308);
}

#[test]
fn the_verdicts_of_cfn_lint() {
    replay("cloudformation", 290);
}

#[test]
fn the_samples_have_no_error_or_warning() {
    for tool in ["github", "compose", "cloudformation"] {
        for (name, sample) in recording::samples(tool) {
            for file in sample.0.keys() {
                let mut findings = sample.open(file).findings().to_vec();
                findings.retain(|finding| finding.severity() > yamlens_analysis::Severity::Hint);
                assert_eq!(findings, [], "{name}/{file}");
            }
        }
    }
}
