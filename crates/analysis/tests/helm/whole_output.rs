//! What a template prints, judged as a whole.

use crate::common::check;
use crate::{chart, chart_of};

/// Each finding of a chart's file, as its severity, its rule and the text that it marks.
fn marks(template: &str, values: &str, file: usize) -> Vec<String> {
    let chart = chart_of(template, values);
    let text = &chart.files[file].text;
    let findings = chart.findings(file).into_iter().filter(|finding| finding.rule != "unquoted-action");
    findings.map(|it| format!("{} {} {}", it.severity().name(), it.rule, &text[it.span])).collect()
}

const POD: &str =
    "apiVersion: v1\nkind: Pod\nmetadata:\n  name: a\nspec:\n  containers:\n    - name: a\n      image: a\n";
const MAP: &str = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\ndata:\n";
const NONE: [&str; 0] = [];

#[test]
fn a_block_that_is_indented_wrongly_is_reported_at_its_action() {
    let values = "resources:\n  limits: {cpu: 1}\n  requests: {cpu: 1}\n";
    let found = |action: &str, values: &str| marks(&format!("{POD}      resources:\n        {action}\n"), values, 0);
    for (action, rule) in [
        ("{{- toYaml .Values.resources | nindent 6 }}", "unknown-field"),
        ("{{- toYaml .Values.resources | nindent 5 }}", "syntax-error"),
        ("{{ toYaml .Values.resources | indent 8 }}", "syntax-error"),
    ] {
        assert_eq!(found(action, values), [format!("error {rule} {action}")]);
    }
    assert_eq!(found("{{- toYaml .Values.resources | nindent 8 }}", values), NONE);

    let unset = |width: usize| {
        let action = format!("{{{{- toYaml . | nindent {width} }}}}");
        marks(
            &format!("{POD}      {{{{- with .Values.env }}}}\n      env:\n        {action}\n      {{{{- end }}}}\n"),
            "",
            0,
        )
    };
    assert_eq!(unset(4), ["warning misprinted {{- toYaml . | nindent 4 }}"]);
    assert_eq!(unset(6), NONE);

    let switched_off =
        "      {{- if .Values.on }}\n      env:\n{{ toYaml .Values.env | indent 6 }}\n      {{- end }}\n";
    assert_eq!(marks(&format!("{POD}{switched_off}"), "env: []", 0), NONE);
}

#[test]
fn a_value_that_is_handed_on_as_it_is_answers_for_its_own_shape_keys_and_words() {
    let template = format!(
        "{POD}      envFrom: {{{{- toYaml .Values.envFrom | nindent 8 }}}}\n      resources: {{{{- toYaml .Values.resources | nindent 8 }}}}\n      imagePullPolicy: {{{{ .Values.policy }}}}\n"
    );
    let wrong = "envFrom: {}\nresources:\n  limtis:\n    cpu: 1\npolicy: always\n";
    assert_eq!(marks(&template, wrong, 0), NONE);
    assert_eq!(
        marks(&template, wrong, 1),
        ["error type-mismatch {}", "error unknown-field limtis", "error invalid-value always"]
    );
    assert_eq!(marks(&template, "envFrom: []\nresources:\n  limits:\n    cpu: 1\npolicy: Always\n", 1), NONE);
}

#[test]
fn a_bare_value_that_loses_text_is_reported() {
    let template = format!("{MAP}  a: {{{{ .Values.a }}}}\n  b: b\n");
    for value in ["&x", "!x", "#x", "a #b", ">"] {
        assert_eq!(marks(&template, &format!("a: '{value}'"), 0), ["warning misprinted {{ .Values.a }}"], "{value}");
    }
    assert_eq!(marks(&template, "a: '>=1'", 0), ["error syntax-error {{ .Values.a }}"]);
    assert_eq!(marks(&template, "a: 'a#b&c!'", 0), NONE);
}

#[test]
fn quotes_inside_a_word_are_reported_unless_a_shell_may_want_them() {
    let found = |value: &str| marks(&format!("{MAP}  a: {value}\n"), "a: b", 0);
    assert_eq!(found("--a={{ .Values.a | quote }}"), ["warning misprinted {{ .Values.a | quote }}"]);
    assert_eq!(found("run --a={{ .Values.a | quote }}"), NONE);
    assert_eq!(found("|\n    a={{ .Values.a | quote }}"), NONE);
}

#[test]
fn a_name_that_does_not_exist_is_reported_where_helm_would_look_it_up() {
    let found = |action: &str| marks(&format!("{MAP}  a: x{action}\n"), "image:\n  tag: v1\nword: w\n", 0);
    for (action, severity) in [
        ("{{ .Values.imgae.tag }}", "error"),
        ("{{ .Values.word.tag }}", "error"),
        ("{{ .Values.image.tga }}", "warning"),
        ("{{ .Values.other.tag }}", "warning"),
        ("{{ include \"absent\" . }}", "error"),
        ("{{ .Values.word | qoute }}", "error"),
    ] {
        assert_eq!(found(action), [format!("{severity} broken-reference {action}")]);
    }
    for action in [
        "{{ (.Values.other).tag }}",
        "{{ and .Values.other .Values.other.tag }}",
        "{{ if .Values.other }}{{ .Values.other.tag }}{{ end }}",
        "{{ .Values.global.tag }}",
    ] {
        assert_eq!(found(action), NONE, "{action}");
    }
}

#[test]
fn a_value_may_be_unset_in_a_chart_that_has_no_defaults_or_that_a_helmfile_installs() {
    let count = |values: &str, other: &str| {
        let template = format!("--- charts/a/templates/a.yaml\n{MAP}  a: x{{{{ .Values.db.user }}}}\n");
        let rest = format!("--- charts/a/Chart.yaml\nname: a\n--- charts/a/values.yaml\n{values}\n--- {other}\n");
        crate::common::Fixture::new(&(template + &rest)).findings(0).len()
    };
    assert_eq!(count("a: b", "other.yaml"), 1);
    assert_eq!(count("# none", "other.yaml"), 0);
    assert_eq!(count("a: b", "helmfile.yaml.gotmpl"), 0);
}

#[test]
fn a_missing_subchart_may_hold_any_template_and_its_own_values() {
    let mut chart =
        chart_of(&format!("{MAP}  a: x{{{{ include \"db.name\" . }}}}{{{{ .Values.db.auth.user }}}}\n"), "a: b");
    assert_eq!(chart.findings(0).len(), 2);
    chart.files[2].text += "\ndependencies:\n  - name: db\n";
    assert_eq!(chart.findings(0), []);
}

#[test]
fn a_branch_of_a_named_template_that_the_values_switch_off_is_followed() {
    chart(
        r#"
        --- templates/a.yaml
        apiVersion: v1
        kind: ConfigMap
        metadata:
          annotations:
            {{- include "notes" . | nindent 4 }}
            ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ warning type-mismatch
        --- templates/_helpers.tpl
        {{- define "notes" -}}
        {{- if .Values.external }}
        revision: {{ .Values.revision }}
        {{- end }}
        {{- end }}
        --- values.yaml
        external: false
        revision: "0"
        "#,
    )
    .check();
}

#[test]
fn an_override_that_stops_a_template_is_marked() {
    chart(
        "
        --- values-prod.yaml
        image: shop
        ^^^^^ error broken-reference: is no mapping
        --- templates/a.yaml
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: shop}
        data:
          a: x{{ .Values.image.tag }}
        --- values.yaml
        image:
          tag: v1
        ",
    )
    .check();
}

#[test]
fn a_value_that_a_function_refuses_stops_helm() {
    let values = "count: 2\nword: w\nlimits: {cpu: 1}\n";
    let found = |action: &str| marks(&format!("{MAP}  a: x{action}\n"), values, 0);
    for action in ["{{ .Values.count | b64enc }}", "{{ gt .Values.count 1 }}", "{{ tpl .Values.limits . }}"] {
        assert_eq!(found(action), [format!("error type-mismatch {action}")]);
    }
    assert_eq!(found("{{ range .Values.word }}{{ end }}"), ["error type-mismatch {{ range .Values.word }}"]);
    for action in [
        "{{ .Values.count | toString | b64enc }}",
        "{{ gt .Values.count 1.0 }}{{ gt (int .Values.count) 1 }}",
        "{{ if kindIs \"string\" .Values.limits }}{{ tpl .Values.limits . }}{{ end }}",
    ] {
        assert_eq!(found(action), NONE, "{action}");
    }
}

#[test]
fn a_mapping_that_is_printed_without_a_serialiser_is_text() {
    let found = marks(&format!("{POD}      resources: {{{{ .Values.r }}}}\n"), "r: {limits: {cpu: 1}}", 0);
    assert_eq!(found, ["error type-mismatch {{ .Values.r }}"]);
}

#[test]
fn what_helm_cannot_parse_is_an_error() {
    let found = |actions: &str| marks(&format!("{MAP}  a: x{actions}\n"), "", 0);
    for action in ["{{ if true }}", "{{ end }}", "{{ .Values.time-zone }}", "{{ $labels.instance }}"] {
        assert_eq!(found(action), [format!("error broken-action {action}")]);
    }
    assert_eq!(found("{{ if true }}{{ $a := 1 }}{{ end }}{{ $a }}"), ["error broken-action {{ $a }}"]);
    assert_eq!(found("{{ range $i, $a := list 1 }}{{ $i }}{{ $a }}{{ $.Release.Name }}{{ end }}"), NONE);
}

#[test]
fn a_dot_that_is_no_longer_the_top_has_no_values() {
    let found = |head: &str, action: &str| {
        marks(&format!("{MAP}  a: x{{{{ {head} }}}}{action}{{{{ end }}}}\n"), "set: [a]\nunset: {}\nword: w\n", 0)
    };
    let action = "{{ .Values.word }}";
    assert_eq!(found("range .Values.set", action), [format!("error broken-reference {action}")]);
    assert_eq!(found("with .Values.unset", action), [format!("warning broken-reference {action}")]);
    assert_eq!(found("with .Values.unset", "{{ $.Values.word }}"), NONE);
    assert_eq!(found("range .Values.unset", "{{ $_ := set . \"Values\" $.Values }}{{ .Values.word }}"), NONE);
}

#[test]
fn a_switch_that_is_the_text_false_is_marked() {
    let template =
        format!("{MAP}  a: x{{{{ if .Values.enabled }}}}y{{{{ end }}}}{{{{ if .Values.flag }}}}z{{{{ end }}}}\n");
    assert_eq!(marks(&template, "enabled: 'false'\nflag: 'false'\n", 1), ["warning type-mismatch 'false'"]);
    assert_eq!(marks(&template, "enabled: false\n", 1), NONE);
}

#[test]
fn a_document_has_to_be_an_object() {
    assert_eq!(marks("apiVersion: v1\nknd: Pod\n", "", 0), ["error unknown-field knd"]);
    assert_eq!(marks("apiVerson: v1\nkind: Pod\n", "", 0), ["error unknown-field apiVerson"]);
    assert_eq!(marks("apiVersion: v1\nspec: {}\n", "", 0), ["error missing-field apiVersion"]);
    assert_eq!(marks("{{ toYaml .Values.extra }}\n", "extra: 1\n", 1), ["error type-mismatch 1"]);
    assert_eq!(marks("{{ .Files.Get \"head\" }}\nspec: {}\n", "", 0), NONE);
}

#[test]
fn quotes_make_a_string_of_whatever_is_printed() {
    let action = "{{ .Files.Get \"a\" | quote }}";
    assert_eq!(marks(&format!("{POD}      resources: {action}\n"), "", 0), [format!("error type-mismatch {action}")]);
}

#[test]
fn the_cluster_is_plain_kubernetes_of_a_release_that_is_in_use() {
    let found = |test: &str| {
        marks(&format!("{MAP}{{{{- if {test} }}}}\n  a: {{{{ .Values.a }}}}\n{{{{- end }}}}\n"), "a: 1", 0)
    };
    for (test, severity) in [
        ("semverCompare \">=1.19-0\" .Capabilities.KubeVersion.Version", "error"),
        ("semverCompare \">=1.31-0\" .Capabilities.KubeVersion.Version", "error"),
        ("semverCompare \"<1.31-0\" .Capabilities.KubeVersion.Version", "warning"),
        ("not (.Capabilities.APIVersions.Has \"security.openshift.io/v1\")", "error"),
        ("not (.Capabilities.APIVersions.Has \"example.com/v1\")", "warning"),
    ] {
        assert_eq!(found(test), [format!("{severity} type-mismatch {{{{ .Values.a }}}}")], "{test}");
    }
    assert_eq!(found("semverCompare \"<1.19-0\" .Capabilities.KubeVersion.Version"), NONE);
}

#[test]
fn an_empty_value_after_a_colon_is_to_blame_unless_it_is_meant_to_come_from_elsewhere() {
    let image = |tag: &str| format!("{MAP}  image: {{{{ .Values.name }}}}:{{{{ .Values.{tag} }}}}\n");
    let values = "name: shop\ntag: ''\nglobal: {tag: ''}\n";
    assert_eq!(marks(&image("tag"), values, 0), ["warning misprinted {{ .Values.tag }}"]);
    assert_eq!(marks(&image("global.tag"), values, 0), NONE);
    assert_eq!(marks(&image("revision"), values, 0), NONE);
    assert_eq!(marks(&image("tag"), "name: shop\ntag: 'v1:'\n", 0).len(), 1);
    assert_eq!(marks(&format!("{MAP}  a: |\n    b: c:{{{{ .Values.tag }}}}\n"), values, 0), NONE);
    chart(&format!(
        "--- values-prod.yaml\nname: other\n--- templates/a.yaml\n{}--- values.yaml\n{values}",
        image("global.tag")
    ))
    .check();
}

#[test]
fn a_line_that_is_indented_wrongly_is_reported_in_a_branch_that_is_switched_off() {
    let found = |lines: &str| marks(&format!("{POD}      args:\n{lines}"), "", 0);
    let branch = |name: &str, line: &str| format!("{{{{- if .Values.{name} }}}}\n{line}\n{{{{- end }}}}\n");
    let (a, b) = (branch("a", "          - --a"), branch("b", "        - --b={{ .Values.b.c }}"));
    assert_eq!(found(&format!("          - --first\n{a}{b}")).len(), 1);
    // These two may exclude one another.
    assert_eq!(found(&format!("{a}{b}")), ["hint not-checked -"]);
    assert_eq!(found(&format!("        - a\n      tty: true\n{}", branch("a", "        stdin: true"))).len(), 1);
}

#[test]
fn a_wrong_indent_is_found_however_far_it_is_from_an_action() {
    let entries: String = (0..600).map(|n| format!("  key{n}: word\n")).collect();
    let template = format!("{{{{- if true }}}}\n{MAP}{entries} last: word\n{{{{- end }}}}\n");
    assert_eq!(marks(&template, "", 0), ["error syntax-error last:"]);
}

#[test]
fn a_list_that_a_named_template_prints_decides_a_branch() {
    let head = "{{- define \"on\" }}[a]{{ end }}\n";
    let found = |name: &str| {
        let test = format!("has \"{name}\" (include \"on\" . | fromYamlArray)");
        marks(&format!("{head}{MAP}{{{{- if {test} }}}}\n  a: {{{{ .Values.a }}}}\n{{{{- end }}}}\n"), "a: 1", 0)
    };
    assert_eq!(found("a"), ["error type-mismatch {{ .Values.a }}"]);
    assert_eq!(found("b"), ["warning type-mismatch {{ .Values.a }}"]);
}

#[test]
fn a_mapping_is_not_judged_in_a_branch_that_needs_it_to_be_different() {
    let branch =
        "  {{- if not .Values.rule.type }}\n  affinity: {{- toYaml .Values.rule | nindent 4 }}\n  {{- end }}\n";
    assert_eq!(marks(&format!("{POD}{branch}"), "rule: {type: soft, weight: 1}", 1), NONE);
}

#[test]
fn no_value_answers_for_an_action_that_prints_them_all() {
    let template = format!("{POD}  nodeSelector: {{{{- toYaml $ | nindent 4 }}}}\n");
    for values in ["zone: a", "a: {b: c}"] {
        assert_eq!(marks(&template, values, 0), ["error type-mismatch {{- toYaml $ | nindent 4 }}"]);
        assert_eq!(marks(&template, values, 1), NONE);
    }
}

#[test]
fn a_broken_line_is_an_error_however_far_it_stands_from_the_last_action() {
    let entries: String = (0..1000).map(|n| format!("\n          key{n}: text")).collect();
    let chart = chart(&format!(
        "
        --- templates/a.yaml
        apiVersion: v1
        kind: ConfigMap
        metadata:
          name: {{{{ .Release.Name }}}}
        data:{entries}
         last: text
         ^^^^^ error syntax-error"
    ));
    chart.check();
}

#[test]
fn a_first_line_that_is_indented_alone_is_a_warning() {
    assert!(marks(&format!("  {POD}"), "", 0).contains(&"warning misprinted apiVersion".into()));
    assert_eq!(marks("  apiVersion: v1\n  kind: Namespace\n  metadata: {name: a}\n", "", 0).len(), 0);
}

#[test]
fn a_text_with_a_gap_for_the_installer_is_not_judged() {
    let pod = "apiVersion: v1\nkind: Pod\nmetadata: {name: a}\nspec:\n  containers:\n    - name: a\n      \
               image: \"{{ .Values.registry }}/{{ .Values.name }}:1\"\n";
    assert_eq!(marks(pod, "size: 1", 0), NONE);
    assert_eq!(marks(pod, "registry: a.example\nname: Shop", 0).len(), 1);
    let rule = "apiVersion: monitoring.coreos.com/v1\nkind: PrometheusRule\nmetadata: {name: a}\nspec:\n  groups:\n    \
                - name: a\n      rules:\n        - alert: A\n          expr: up >  {{ .Values.limit }}\n";
    assert_eq!(marks(rule, "size: 1", 0), NONE);
}

#[test]
fn a_stray_key_is_reported_once_if_a_named_template_prints_its_value() {
    chart(
        r#"
        --- templates/a.yaml
        apiVersion: v1
        kind: Namespace
        metadata:
          name: shop
          owner: {{ include "owner" . }}
          ^^^^^ warning unknown-field
        --- templates/_names.tpl
        {{ define "owner" }}{{ printf "%s-team" .Release.Name }}{{ end }}
        "#,
    )
    .check();
}

#[test]
fn a_line_need_not_fit_under_a_key_of_another_branch() {
    let template = "apiVersion: v1\nkind: Pod\nmetadata: {name: a}\nspec:\n  containers:\n  - name: a\n    image: a\n    \
                    env:\n{{- if eq .Values.cloud \"north\" }}\n    - name: north\n    resources:\n      limits: {}\n{{- end }}\n\
                    {{- if eq .Values.cloud \"south\" }}\n    - name: south\n{{- end }}\n";
    assert_eq!(marks(template, "cloud: north", 0), ["hint not-checked -"]);
}

#[test]
fn an_item_is_not_judged_under_a_key_of_a_rival_branch() {
    let branch =
        |word: &str, lines: &str| format!("{{{{- if eq .Values.cloud \"{word}\" }}}}\n{lines}{{{{- end }}}}\n");
    let found = |parts: &[String]| marks(&format!("{POD}{}", parts.concat()), "cloud: north\nport: 80", 0);
    let args = || "      args:\n".to_owned();
    let north = || branch("north", "      - a\n      env:\n      - name: a\n");
    assert_eq!(found(&[args(), north(), branch("south", "      - b\n")]), NONE);
    assert_eq!(found(&[args(), north(), branch("north", "      - b\n")]), ["error type-mismatch b"]);
    assert_eq!(found(&[args(), north(), branch("south", "      - 80\n")]), ["error type-mismatch 80"]);

    let keys = || branch("north", "      args:\n") + &branch("south", "      env:\n");
    assert_eq!(found(&[keys(), branch("north", "      - b\n")]), NONE);
    assert_eq!(found(&[keys(), branch("south", "      - b\n")]), ["error type-mismatch b"]);

    let groups = "  securityContext:\n    supplementalGroups:\n".to_owned();
    let north = branch("north", "    - 1\n  dnsConfig:\n    searches:\n    - a\n");
    assert_eq!(found(&[groups, north, branch("south", "    - 2\n    - {{ .Values.port }}\n")]), NONE);
}

#[test]
fn a_stray_key_does_not_belong_under_a_mapping_that_the_template_fills() {
    let is_sent_under_it = |filling: &str, wrapping: [&str; 2]| {
        let [before, after] = wrapping;
        let template = format!("{POD}{before}  nodeSelector:\n{filling}  zone: north\n{after}");
        let findings = chart_of(&template, "nodes: {}\nextra: false").findings(0);
        let strays: Vec<_> = findings.iter().filter(|finding| finding.rule == "unknown-field").collect();
        assert_eq!(strays.len(), 1, "{template}");
        strays[0].message().contains("belongs under `nodeSelector`")
    };
    let serialised = "    {{- toYaml .Values.nodes | nindent 4 }}\n";
    let looped =
        "    {{- range $name, $label := .Values.nodes }}\n    {{ $name }}: {{ quote $label }}\n    {{- end }}\n";
    let optional = "    {{- with .Values.nodes }}\n    {{- toYaml . | nindent 4 }}\n    {{- end }}\n";
    for wrapping in [["", ""], ["{{- if .Values.extra }}\n", "{{- end }}\n"]] {
        for filling in [serialised, looped, optional] {
            assert!(!is_sent_under_it(filling, wrapping), "{filling}");
        }
        assert!(is_sent_under_it("", wrapping));
    }
}

#[test]
fn a_serialised_block_may_begin_in_the_column_of_its_key() {
    check(
        "
        --- templates/settings.yaml
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: shop}
        data:
          shop.conf: {{- toYaml .Values.config | nindent 2 }}
          till.conf: {{- toYaml .Values.config | nindent 4 }}
        --- values.yaml
        config: |
          listen 80
          log stdout
        --- Chart.yaml
        {apiVersion: v2, name: shop, version: 1.0.0}
        ",
    );
}

#[test]
fn a_key_that_a_branch_repeats_by_itself_begins_no_item() {
    let template = format!("{POD}      {{{{- if .Values.name }}}}\n      name: b\n      {{{{- end }}}}\n");
    let findings = chart_of(&template, "name: \"\"").findings(0);
    assert_eq!(findings[0].statement, "`name` is repeated: Helm keeps the last, so the earlier value, `a`, is lost");
}

#[test]
fn a_named_template_between_two_keys_may_begin_another_item() {
    let found = |printed: &str| {
        let item = "{{- include \"item\" . }}\n      image: b\n";
        let template = format!("{{{{- define \"item\" }}}}\n{printed}\n{{{{- end }}}}\n{POD}{item}");
        let findings = chart_of(&template, "").findings(0);
        findings.iter().map(|finding| finding.rule).collect::<Vec<_>>()
    };
    assert_eq!(found("    - name: b"), NONE);
    assert_eq!(found("      tty: true"), ["duplicate-key"]);
}

#[test]
fn a_named_template_that_prints_its_key_again_is_not_indented_too_little() {
    let define = "{{- define \"labels\" -}}\nlabels:\n  team: ops\n{{- end }}\n";
    let map = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\n  labels:\n    {{- include \"labels\" . | nindent 2 }}\n";
    let findings = chart_of(&format!("{define}{map}"), "").findings(0);
    assert_eq!(findings.iter().map(|finding| finding.rule).collect::<Vec<_>>(), ["duplicate-key"]);
}
