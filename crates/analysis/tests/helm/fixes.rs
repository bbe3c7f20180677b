//! A fix in a chart is safe only if nothing else that the chart renders changes.

use crate::chart_of;
use crate::common::{EVERYTHING, Fixture, SAFE};

const CONFIG_MAP: &str = "apiVersion: v1\nkind: ConfigMap\ndata:\n";
const POD: &str = "apiVersion: v1\nkind: Pod\nspec:\n";

/// Whether the first fix that is offered in a file is safe.
#[track_caller]
fn is_safe(chart: &Fixture, file: usize) -> bool {
    let findings = chart.findings(file);
    findings.iter().find_map(|finding| finding.fixes.first()).expect("a fix is offered").safe
}

/// `tag: 3.10` is printed in a ConfigMap, and `other` is a second template.
fn chart_with_tag(other: &str) -> Fixture {
    let chart =
        chart_of(&format!("{CONFIG_MAP}  image: \"shop:{{{{ .Values.tag }}}}\"\n"), "tag: 3.10\nfalsy: false\n");
    chart.and_file("templates/b.yaml", other)
}

#[test]
fn a_value_is_quoted_if_its_other_uses_come_out_the_same() {
    for other in [
        "",
        "{{ if .Values.tag }}a: b{{ end }}",
        "apiVersion: v1\nkind: Pod\nmetadata:\n  labels:\n    v: {{ .Values.tag | default \"x\" | quote }}",
        "a: {{ tpl \"{{ .Values.falsy }}\" . }}",
        "{{ with .Values.missing }}{{ tpl (toYaml .) $ }}{{ end }}",
    ] {
        assert!(is_safe(&chart_with_tag(other), 1), "{other}");
    }
}

#[test]
fn a_value_that_is_compared_or_cannot_be_followed_is_not() {
    for other in [
        "{{ if ge .Values.tag 3.0 }}a: b{{ end }}",
        "{{ if kindIs \"string\" .Values.tag }}a: b{{ end }}",
        "{{ if .Values.falsy }}{{ if eq (toString .Values.tag) \"3.1\" }}a: b{{ end }}{{ end }}",
        "a: {{ int .Values.tag }}",
        "a: {{ semverCompare \">3.5\" (toString .Values.tag) }}",
        "a: {{ index (dict \"3.1\" \"old\") (toString .Values.tag) }}",
        "a: {{ toYaml .Values.tag }}",
        "a: {{ toYaml .Values | sha256sum }}",
        "a: {{ include (print $.Template.BasePath \"/a.yaml\") . | sha256sum }}",
        "a: {{ include \"elsewhere\" . }}",
        "a: {{ tpl \"{{ int .Values.tag }}\" . }}",
        "a: {{ tpl (.Files.Get \"b\") . }}",
        "a: {{ .Files.Get (toString .Values.tag) }}",
        "{{ $d := dict }}{{ $_ := set $d \"v\" .Values.tag }}a: {{ int $d.v }}",
        "{{ define \"d\" }}{{ if .Capabilities.X }}1{{ else }}{{ int .Values.tag }}{{ end }}{{ end }}a: {{ include \"d\" . }}",
    ] {
        assert!(!is_safe(&chart_with_tag(other), 1), "{other}");
    }
}

#[test]
fn a_switch_that_is_also_carried_into_text_stays_a_switch() {
    let template = format!("{CONFIG_MAP}  {{{{- toYaml .Values.settings | nindent 2 }}}}\n");
    let chart = chart_of(&template, "settings:\n  insecure: false\n  port: 80\n");
    let chart = chart.and_file("templates/b.yaml", "{{ if .Values.settings.insecure }}a: b{{ end }}");
    chart.check_fix(SAFE, "--- values.yaml\nsettings:\n  insecure: false\n  port: \"80\"");
}

#[test]
fn a_branch_that_only_another_values_file_takes_counts() {
    let helper = "{{ define \"d\" }}{{ if .Values.falsy }}{{ int .Values.tag }}{{ end }}{{ end }}";
    let chart = chart_with_tag("a: {{ include \"d\" . }}").and_file("templates/_d.tpl", helper);
    assert!(is_safe(&chart, 1));
    assert!(!is_safe(&chart.and_file("ci/on-values.yaml", "falsy: true"), 1));
}

#[test]
fn an_action_is_quoted_only_if_every_value_arrives_as_written() {
    let chart = chart_of(&format!("{CONFIG_MAP}  a: {{{{ .Values.a }}}}\n"), "a: 5");
    for (overrides, expected) in [
        ("a: web", true),
        ("a: null", true),
        ("a: 10485760", false),
        ("a: yes", false),
        ("a: '\"b\"'", false),
        ("a: ''", false),
    ] {
        assert_eq!(is_safe(&chart.clone().and_file("values-prod.yaml", overrides), 0), expected, "{overrides}");
    }
}

#[test]
fn an_anchored_action_is_not_quoted_unasked() {
    let chart = chart_of(&format!("{POD}  hostname: &a {{{{ .Values.a }}}}\n  priority: *a\n"), "a: 5");
    let findings = chart.findings(0);
    assert!(!findings.is_empty() && findings.iter().flat_map(|finding| &finding.fixes).all(|fix| !fix.safe));
}

#[test]
fn digits_are_unquoted_only_if_they_keep_their_number() {
    let template = format!("{POD}  priority: {{{{ .Values.a | quote }}}}\n");
    assert!(is_safe(&chart_of(&template, "a: '1000'"), 0));
    assert!(!is_safe(&chart_of(&template, "a: '01000'"), 0));
    assert!(!is_safe(&chart_of(&template, "a: 01000"), 0));
}

#[test]
fn text_beside_an_action_that_prints_nothing_is_not_quoted_alone() {
    let findings = chart_of(&format!("{CONFIG_MAP}  a: {{{{ .Values.a }}}}0\n"), "a: null").findings(0);
    let quotes_text_alone = |fix: &yamlens_analysis::Fix| fix.edits.iter().any(|edit| edit.text == "\"0\"");
    assert!(!findings.is_empty() && !findings.iter().flat_map(|finding| &finding.fixes).any(quotes_text_alone));
}

#[test]
fn wrapped_text_keeps_its_backslashes() {
    let chart =
        chart_of(&format!("{CONFIG_MAP}  a: {{{{ .Values.a }}}},C:\\temp\nmetadata: {{name: a}}\n"), "a: '*.log'");
    chart.check_fix(
        SAFE,
        &format!("--- templates/a.yaml\n{CONFIG_MAP}  a: '{{{{ .Values.a }}}},C:\\temp'\nmetadata: {{name: a}}"),
    );
}

#[test]
fn a_fix_that_only_moves_the_fault_is_not_offered() {
    let template =
        format!("{POD}  {{{{- range $k, $v := .Values.a }}}}\n  {{{{ $k }}}}: {{{{ $v }}}}\n  {{{{- end }}}}\n");
    let template = template + "  containers: [{name: a, image: a}]\nmetadata: {name: shop}\n";
    let chart = chart_of(&template, "a: {hostname: 2024, hostPID: true}\n");
    assert_eq!(chart.findings(0).iter().map(|finding| finding.fixes.len()).collect::<Vec<_>>(), [0]);
    chart.check_fix(EVERYTHING, "--- values.yaml\na: {hostname: 2024, hostPID: true}");
}

#[test]
fn quotes_stay_where_another_values_file_needs_them_to_be_yaml() {
    let chart = || chart_of(&format!("{POD}  priority: '{{{{ .Values.rank }}}}'\n"), "rank: '8'\n");
    assert!(is_safe(&chart(), 0));
    for rank in ["*.log", "@team"] {
        assert!(!is_safe(&chart().and_file("values-prod.yaml", &format!("rank: '{rank}'\n")), 0), "{rank}");
    }
}
