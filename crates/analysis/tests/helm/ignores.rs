//! "Ignore on this line" in a template. `cargo xtask helm` has real Helm render before and after each.

use yamlens_analysis::Mode;

use crate::chart_of;
use crate::common::apply;

const CONFIG_MAP: &str = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: shop}\ndata:\n";

/// The entries after their first finding is ignored, which must leave no finding.
#[track_caller]
fn ignored(entries: &str) -> String {
    let text = format!("{CONFIG_MAP}{entries}");
    let mut document = chart_of(&text, "a: 5").open(0, Mode::Editor);
    let findings = document.findings().to_vec();
    let text = apply(&text, &[document.ignore_edit(&findings[..1]).expect("it can be ignored")]);
    assert_eq!(chart_of(&text, "a: 5").findings(0), [], "{text}");
    text[CONFIG_MAP.len()..].into()
}

#[test]
fn the_comment_is_one_that_helm_does_not_print() {
    let comment = "  {{/* yamlens: ignore[type-mismatch] */ -}}\n";
    for entry in ["  a: {{ .Values.a }}\n", "  a: {{ .Values.a -}}\n", "  a: 5\n"] {
        assert_eq!(ignored(entry), format!("{comment}{entry}"));
    }
}

#[test]
fn it_trims_what_the_line_would_have_trimmed() {
    let entry = "  {{- printf \"a: %v\" .Values.a | nindent 2 }}\n";
    assert_eq!(ignored(entry), format!("  {{{{- /* yamlens: ignore[type-mismatch] */ -}}}}\n{entry}"));
}

#[test]
fn a_list_that_is_there_is_extended() {
    let entries = "  {{/* yamlens: ignore[lost-text] on purpose */ -}}\n  a: {{ .Values.a }}\n";
    assert_eq!(ignored(entries), entries.replace("lost-text", "lost-text, type-mismatch"));
}
