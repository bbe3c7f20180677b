use crate::chart;
use crate::common::{EVERYTHING, SAFE, check};

#[test]
fn a_value_that_its_field_rejects_is_reported_at_the_action() {
    let chart = chart(
        r#"
        --- templates/a.yaml
        apiVersion: v1
        kind: Pod
        metadata:
          annotations:
            a: {{ .Values.six }}
               ^^^^^^^^^^^^^^^^^ error type-mismatch: `.Values.six` is printed as `6`; kubectl reads `6` as a number
            b: {{ .Values.six }}.{{ .Values.six }}
               ^^^^^^^^^^^^^^^^^ error type-mismatch
            c: {{ .Values.cron -}} {{ "" }}
               ^^^^^^^^^^^^^^^^^^^ error type-mismatch: as an alias
            d: {{ .Values.word }}
               ^^^^^^^^^^^^^^^^^^ hint unquoted-action
            e: {{ .Values.six }}d
            f: {{ .Values.six | sha256sum }}
        spec:
          priority: {{ .Values.six | quote }}
                    ^^^^^^^^^^^^^^^^^^^^^^^^^ error type-mismatch
          activeDeadlineSeconds: "{{ .Values.six }}"
                                  ^^^^^^^^^^^^^^^^^ error type-mismatch
          terminationGracePeriodSeconds: {{ quote .Values.six }}
                                         ^^^^^^^^^^^^^^^^^^^^^^^ error type-mismatch
        --- values.yaml
        six: "6"
        word: web
        cron: "*/5 * * * *"
        "#,
    );
    chart.check();
    let related = &chart.findings(0)[0].related[0];
    assert_eq!((related.path.as_ref(), related.span.clone()), (Some(&chart.files[1].path), 5..8));
    chart.check_fix(
        EVERYTHING,
        r#"
        --- templates/a.yaml
        apiVersion: v1
        kind: Pod
        metadata:
          annotations:
            a: {{ .Values.six | quote }}
            b: "{{ .Values.six }}.{{ .Values.six }}"
            c: {{ .Values.cron | quote -}} {{ "" }}
            d: {{ .Values.word | quote }}
            e: {{ .Values.six }}d
            f: {{ .Values.six | sha256sum }}
        spec:
          priority: {{ .Values.six }}
          activeDeadlineSeconds: {{ .Values.six }}
          terminationGracePeriodSeconds: {{ .Values.six }}
        "#,
    );
}

#[test]
fn a_branch_that_is_switched_off_gives_warnings_and_a_guard_is_respected() {
    chart(
        r#"
        --- templates/a.yaml
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: shop}
        data:
        {{- if .Values.enabled }}
          a: {{ .Values.port }}
             ^^^^^^^^^^^^^^^^^^ warning type-mismatch: once that part of the chart is rendered
          b: 24
             ^^ error type-mismatch
        {{- end }}
        {{- $kind := kindOf .Values.port }}
        {{- if eq $kind "string" }}
          c: {{ .Values.port }}
        {{- end }}
        {{- with .Values.enabled }}
          d: {{ . }}
        {{- end }}
          e: {{ if .Values.enabled }}1{{ else }}2{{ end }}
                                     ^ warning type-mismatch
                                                ^ error type-mismatch
        --- values.yaml
        enabled: false
        port: 80
        "#,
    )
    .check();
}

#[test]
fn a_named_template_is_checked_where_it_is_included() {
    let chart = chart(
        r#"
        --- templates/a.yaml
        apiVersion: v1
        kind: {{ .Values.kind | quote }}
        metadata:
          labels:
            {{- include "labels" . | nindent 4 }}
            ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error type-mismatch: `metadata.labels.version` takes a string
          name: {{ template "version" . }}
                ^^^^^^^^^^^^^^^^^^^^^^^^^^ error type-mismatch
        data:
          literal: 5
                   ^ error type-mismatch
        --- templates/_helpers.tpl
        {{- define "version" }}{{ .Chart.AppVersion }}{{ end }}
        {{- define "labels" -}}
        version: {{ .Chart.AppVersion }}
        {{- end }}
        --- templates/NOTES.txt
        Visit: http://{{ .Values.kind }}: no
          - [
        --- values.yaml
        kind: ConfigMap
        "#,
    );
    chart.check();
    assert!(chart.findings(1).is_empty() && chart.findings(2).is_empty());
    assert_eq!(chart.findings(0)[0].related[1].path.as_ref(), Some(&chart.files[1].path));
    assert!(chart.fixed(SAFE).files[0].text.contains("name: \"{{ template \"version\" . }}\""));
}

#[test]
fn a_block_with_an_action_may_be_base64() {
    chart("--- templates/a.yaml\napiVersion: v1\nkind: Secret\ndata:\n  a: |-\n    {{ .Files.Get \"a\" | b64enc }}")
        .check();
}

#[test]
fn a_half_typed_action_is_skipped_and_the_rest_is_checked() {
    chart(
        r#"
        --- templates/a.yaml
        apiVersion: v1
        kind: ConfigMap
        data:
          a: {{ .Values.port | (quote }}
             ^^^^^^^^^^^^^^^^^^^^^^^^^^^ error broken-action: malformed
          b: {{ .Values.port }}
             ^^^^^^^^^^^^^^^^^^ error type-mismatch
        --- values.yaml
        port: 80
        "#,
    )
    .check();
}

#[test]
fn a_templates_folder_is_not_enough() {
    check("--- templates/a.yaml\nkind: Thing\nbroken\n^^^^^^ error syntax-error");
}
