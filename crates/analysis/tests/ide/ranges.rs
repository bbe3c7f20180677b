//! Folding and selection ranges.

use yamlens_analysis::{FoldKind, Mode};

use crate::common::Fixture;
use crate::with_line_ends;

/// Each as `first-last`, with lines from 1. They are the same with either line end.
fn folds_within(limit: usize, fixture: &str) -> Vec<String> {
    let folds = |line_end| with_line_ends(Fixture::new(fixture), line_end).open(0, Mode::Editor).folds(limit);
    assert_eq!(folds("\n"), folds("\r\n"));
    let shown = folds("\n").expect("the file has folds").into_iter().map(|fold| {
        let kind = if fold.kind == FoldKind::Code { String::new() } else { format!(" {:?}", fold.kind) };
        format!("{}-{}{kind}", fold.first_line + 1, fold.last_line + 1)
    });
    shown.collect()
}

fn folds(fixture: &str) -> Vec<String> {
    folds_within(usize::MAX, fixture)
}

fn selections(fixture: &str) -> Vec<String> {
    let (document, cursor) = Fixture::new(fixture).at_cursor();
    let text = document.rope().to_string();
    document.selections(cursor).unwrap().into_iter().map(|span| text[span].to_owned()).collect()
}

#[test]
fn entries_items_and_documents_fold() {
    let text = "a:\n- b: 1\n  c: |\n    x\n\n- &d\n  e: 1\nf: [\n  1,\n  2]\ng: 1";
    assert_eq!(folds(text), ["1-7", "2-4", "3-4", "6-7", "8-10"]);
    assert_eq!(folds("a: 1\nb:\n  c: 1\n---\nd: 1\ne: 1"), ["1-3", "2-3", "5-6"]);
}

#[test]
fn comments_and_regions_fold_but_not_inside_a_scalar() {
    let text = "# a\n# b\nc: |\n  # d\n  # e\n# region f\ng: {}\n  # h: 1\ni: 1 # j\n# k\n# endregion";
    assert_eq!(folds(text), ["1-2 Comment", "3-5", "6-11 Region", "7-8"]);
}

#[test]
fn the_branches_of_a_template_fold() {
    let template = "--- c/templates/a.yaml\n{{- if .Values.a }}\na:\n  {{- toYaml .Values.a | nindent 2 }}\n{{- else }}\nb: 1\n\
        {{- end }}\n--- c/Chart.yaml\napiVersion: v2\nname: c\nversion: 1.0.0";
    assert_eq!(folds(template), ["1-3", "2-3", "4-5"]);
}

#[test]
fn a_mistake_leaves_the_other_folds() {
    assert_eq!(folds("a:\n  b: \"x\nc:\n  d: 1"), ["1-2", "3-4"]);
}

#[test]
fn past_the_limit_the_deepest_levels_go() {
    assert_eq!(folds_within(3, "a:\n  b:\n    c: 1\nd:\n  e:\n    f: 1"), ["1-3", "4-6"]);
}

#[test]
fn other_languages_keep_the_editors_own_ranges() {
    let document = Fixture::of_file("main.tf", "locals {\n  a = 1\n}\n").open(0, Mode::Editor);
    assert_eq!((document.folds(10), document.selections(0)), (None, None));
}

#[test]
fn a_selection_grows_from_the_text_to_the_file() {
    assert_eq!(
        selections("a:\n  - b: \"x‸y\"\n    c: 1\n  - d\n---\ne: 1"),
        [
            "xy",
            "\"xy\"",
            "b: \"xy\"",
            "b: \"xy\"\n    c: 1",
            "- b: \"xy\"\n    c: 1",
            "- b: \"xy\"\n    c: 1\n  - d",
            "a:\n  - b: \"xy\"\n    c: 1\n  - d",
            "a:\n  - b: \"xy\"\n    c: 1\n  - d\n---\ne: 1\n",
        ]
    );
    assert_eq!(selections("a: [b, {k‸ey: 1}]")[..4], ["key", "key: 1", "{key: 1}", "[b, {key: 1}]"]);
}
