//! Each property on seeded samples. `YAMLENS_SEEDS` sets their number.

use std::panic::catch_unwind;

use fastrand::Rng;
use yamlens_fuzz::Target;

fn holds(name: &str, seeds: u64) {
    let target = Target::named(name).unwrap();
    let seeds = std::env::var("YAMLENS_SEEDS").map_or(seeds, |count| count.parse().unwrap());
    for seed in 0..seeds {
        let input = (target.sample)(&mut Rng::with_seed(seed));
        assert!(catch_unwind(|| (target.check)(&input)).is_ok(), "seed {seed}: {input:?}");
    }
}

#[test]
fn segments_agree_with_a_whole_file_parse_and_with_their_sketches() {
    holds("segments", 400);
}

#[test]
fn faults_are_reported_and_stay_in_their_document() {
    holds("repair", 400);
}

#[test]
fn no_template_is_a_syntax_error_or_a_panic() {
    holds("templates", 150);
}

#[test]
fn an_overlay_follows_its_base() {
    holds("patches", 30);
}

#[test]
fn a_manifest_follows_its_variables() {
    holds("substitution", 60);
}

#[test]
fn a_template_follows_its_module() {
    holds("modules", 60);
}

#[test]
fn a_cluster_follows_its_files() {
    holds("clusters", 20);
}

#[test]
fn a_mistake_in_a_small_language_lies_inside_its_text() {
    holds("languages", 500);
}

#[test]
fn no_cel_rule_is_a_panic() {
    holds("cel", 100);
}

#[test]
fn a_packed_chart_stays_inside_its_archive() {
    holds("archives", 200);
}

#[test]
fn readers_answer_for_any_text() {
    holds("readers", 1000);
}

#[test]
fn a_baseline_hides_one_finding_for_each_entry_wherever_it_moves() {
    holds("baseline", 200);
}

#[test]
fn fixes_converge_and_change_no_other_value() {
    holds("fixer", 200);
}

#[test]
fn edits_give_the_findings_of_a_fresh_parse() {
    holds("edits", 100);
}

#[test]
fn completion_and_navigation_answer_at_any_offset() {
    holds("completion", 100);
}

#[test]
fn formatting_changes_only_white_space_that_no_reader_sees() {
    holds("formatting", 100);
}
