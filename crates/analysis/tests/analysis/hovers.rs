use yamlens_analysis::{InlayLevel, Mode};

use crate::common::{Fixture, hover};

const CONFIG_MAP: &str = "apiVersion: v1\nkind: ConfigMap\ndata:\n  ";

#[track_caller]
fn assert_says(fixture: &str, sentence: &str) {
    let markdown = hover(fixture);
    assert!(markdown.contains(sentence), "{markdown}");
}

#[test]
fn the_verdict_comes_first_then_the_readers_and_the_consumer() {
    let markdown = hover(&format!("{CONFIG_MAP}country: ‸NO"));
    let lines: Vec<&str> = markdown.lines().collect();
    assert_eq!(lines[0], "`NO` is the boolean **false** for kubectl. `data.country` takes a string (ConfigMap, v1).");
    assert!(lines[4].starts_with("| boolean false | **kubectl**, YAML 1.1,"), "{markdown}");
    assert!(lines[5].starts_with("| string | YAML 1.2,"), "{markdown}");
    assert_eq!(lines.last(), Some(&"Read as Kubernetes: it has `apiVersion` and `kind`."));
}

#[test]
fn every_scalar_has_one() {
    assert_says("a: ‸word", "`word` is a **string** for every reader.");
    assert_says("‸on: a", "The key `on` is the boolean **true** for YAML 1.1, but a **string** for YAML 1.2.");
    assert_says("a: |\n  te‸xt", "is a **string**");
    assert_says("a: &x 010\nb: ‸*x", "the number **8** for YAML 1.1");
    assert_says("a: &x {}\nb: ‸*x", "`*x` stands for a mapping.");
    assert_says("a: &x {}\n‸<<: *x", "merges the entries");
    assert_says("a: ‸${A}", "is unknown until");
    assert_says("# yamlens: readers=psych\na: ‸1,000", "the number **1000** for Psych");
}

#[test]
fn a_quoted_scalar_is_told_whether_it_needs_its_quotes() {
    assert_says("a: ‸'word'", "The quotes are not needed");
    assert_says("a: ‸'b: c'", "cannot be written bare");
    assert_says("a: [‸'b,c']", "cannot be written bare");
    assert_says("a: ‸'1,000'", "The quotes are needed for other readers: bare, it is the number 1000 for Psych.");
    assert_says(
        "apiVersion: v1\nkind: Pod\nspec:\n  priority: ‸'1'",
        "The quotes make it a string: bare, it is the number 1",
    );
    let commit = format!("{CONFIG_MAP}a: ‸'1e3'");
    assert_says(&commit, "The quotes are needed: bare, it is the number 1000 for kubectl.");
    assert_says(&commit, "with Psych or PyYAML would drop the quotes.");
}

#[test]
fn users_text_stays_text() {
    assert_says("a: ‸'`![x](y)``'", "``` '`![x](y)``' ``` is");
    assert_says("a: |\n  ‸b\n\n  # c", r"`b\n\n# c\n` is");
    assert_says("a: ‸b\u{202e}c", r"`b\u{202e}c` is");
    assert_says(&format!("{CONFIG_MAP}'<b>`': ‸c"), "`` data.<b>` `` takes");
    assert_says("apiVersion: v1\nkind: '[a](b)'\nmetadata: {name: ‸c}", "(`[a](b)`, v1)");
    assert_says("--- flink-conf.yaml\n‸`a: **b**", "the key `` `a `` to the **string** `**b**`");
}

/// The text with its inlay hints written into it.
fn with_hints(text: &str, level: InlayLevel) -> String {
    let hints = Fixture::of_file("app.yaml", text).open(0, Mode::Editor).inlay_hints(0..text.len(), level);
    let mut text = text.to_owned();
    hints.iter().rev().for_each(|hint| text.insert_str(hint.offset, &format!("«{}»", hint.label)));
    text
}

#[test]
fn inlay_hints_show_values_that_differ_from_their_looks() {
    assert_eq!(
        with_hints("on: [NO, 010, 1.10, 2020-01-01, 8080, True, 'no', word]\n", InlayLevel::Surprising),
        "on«→ true»: [NO«→ false», 010«→ 8», 1.10«→ 1.1», 2020-01-01«→ timestamp», 8080, True, 'no', word]\n"
    );
    assert_eq!(with_hints("a.yaml: |\n  b: NO\n", InlayLevel::Surprising), "a.yaml: |\n  b: NO«→ false»\n");
    assert_eq!(with_hints("a: [1, b, NO]\n", InlayLevel::All), "a: [1«(number)», b«(string)», NO«→ false»]\n");
}

#[test]
fn a_scalar_of_several_lines_shows_what_it_folds_to() {
    assert_says("a: ‸one\n  two", "It folds to one line, with no line break at the end:\n\n```text\none two\n```");
    let block = "a: >\n  ‸one\n  two\n    indented\n\n  ```three";
    assert_says(block, "4 lines, with a line break at the end:\n\n````text\none two\n  indented\n\n```three\n````");
    assert_says("a: \"‸one\\\n  two\\e\"", "```text\nonetwo\\u{1b}\n```");
    assert_says(&format!("a: >-\n  ‸{}", "é".repeat(3000)), &format!("text\n{}…\n```", "é".repeat(2000)));
    for unfolded in ["a: |\n  ‸one\n  two", "a: ‸one two"] {
        assert!(!hover(unfolded).contains("folds"), "{unfolded}");
    }
}
