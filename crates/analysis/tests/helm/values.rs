use crate::chart;
use crate::common::{Fixture, UNSAFE};

#[test]
fn a_value_that_is_printed_otherwise_is_reported_where_it_ends_up_as_text() {
    let chart = chart(
        r#"
        --- values.yaml
        release: 3.0
                 ^^^ warning changed-by-helm: prints it as `3`
        rows: 4000000
              ^^^^^^^ warning changed-by-helm: `4e+06`
        port: 80
              ^^ warning changed-by-helm: `%!d(float64=80)`
        intact: 999999
        converted: 4000000
        seconds: 4000000
        ratio: 0.50
        --- templates/a.yaml
        apiVersion: v1
        kind: Pod
        metadata:
          name: shop
          annotations:
            image: "shop:{{ .Values.release }}"
            rows: {{ .Values.rows | quote }}
            address: {{ printf "shop:%d" .Values.port | quote }}
            intact: {{ .Values.intact | quote }}
            converted: {{ .Values.converted | int64 | quote }}
            file: |
              ratio = {{ .Values.ratio }}
        # {{ .Values.seconds }}
        spec:
          containers: [{name: a, image: a}]
          activeDeadlineSeconds: {{ .Values.seconds }}
        "#,
    );
    chart.check();
    let related = &chart.findings(0)[0].related[0];
    assert_eq!(related.path.as_ref(), Some(&chart.files[1].path));
    assert_eq!(&chart.files[1].text[related.span.clone()], "{{ .Values.release }}");
}

#[test]
fn a_value_that_to_yaml_carries_is_reported_in_the_values() {
    let chart = chart(
        r#"
        --- values.yaml
        annotations:
          port: 9464
                ^^^^ error type-mismatch: `metadata.annotations.port` takes a string
        selector: {ssd: true}
                        ^^^^ error type-mismatch
        containers:
          - ports:
              - containerPort: "80"
                               ^^^^ error type-mismatch
        --- templates/a.yaml
        apiVersion: v1
        kind: Pod
        metadata:
          name: shop
          annotations: {{- merge (dict) (toYaml .Values.annotations | fromYaml) | toYaml | nindent 4 }}
        spec:
          nodeSelector: {{ toJson .Values.selector }}
          {{- with .Values.containers }}
          containers:
        {{ tpl (toYaml .) $ | indent 2 }}
          {{- end }}
        "#,
    );
    chart.check();
    chart.check_fix(
        UNSAFE,
        "--- values.yaml\nannotations:\n  port: \"9464\"\nselector: {ssd: \"true\"}\n\
         containers:\n  - ports:\n      - containerPort: 80",
    );
}

#[test]
fn no_fix_is_offered_that_another_use_would_reject() {
    let chart = chart(
        r#"
        --- values.yaml
        count: 2
               ^ error type-mismatch
        --- templates/a.yaml
        apiVersion: v1
        kind: Pod
        metadata: {name: {{ toYaml .Values.count }} }
        spec:
          containers: [{name: a, image: a}]
          priority: {{ toYaml .Values.count }}
        "#,
    );
    chart.check();
    assert!(chart.findings(0)[0].fixes.is_empty());
}

#[test]
fn a_file_mode_is_judged_as_it_is_written_in_the_values() {
    chart(
        r#"
        --- values.yaml
        rightMode: 0644
                   ^^^^ hint ambiguous-number
        wrongMode: 644
                   ^^^ error decimal-file-mode
        --- templates/a.yaml
        apiVersion: v1
        kind: Pod
        metadata: {name: shop}
        spec:
          containers: [{name: a, image: a}]
          volumes:
            - name: one
              secret:
                secretName: a
                defaultMode: {{ .Values.rightMode }}
            - name: two
              secret:
                secretName: a
                defaultMode: {{ .Values.wrongMode }}
        "#,
    )
    .check();
}

#[test]
fn chart_yaml_loses_digits_and_links_to_the_uses() {
    let chart = Fixture::new(
        r#"
        --- Chart.yaml
        name: shop
        version: 1.2.3
        appVersion: 20240101.1
                    ^^^^^^^^^^ warning changed-by-helm: `2.0240102e+07`
        annotations: {a: 1.10, b: 12345678}
                         ^^^^ warning changed-by-helm: `1.1`
        --- templates/a.yaml
        apiVersion: v1
        kind: ConfigMap
        metadata:
          name: "shop-{{ .Chart.AppVersion }}"
                      ^^^^^^^^^^^^^^^^^^^^^^^ error invalid-value: `shop-2.0240102e+07`
        "#,
    );
    chart.check();
    assert_eq!(chart.findings(0)[0].related[0].path.as_ref(), Some(&chart.files[1].path));
}

#[test]
fn an_embedded_file_is_still_checked() {
    chart(
        r#"
        --- values.yaml
        files:
          flink-conf.yaml: |
            parallelism.default: "2"
                                 ^^^ error flink-quoted
        "#,
    )
    .check();
}

#[test]
fn an_example_in_a_folder_of_its_own_holds_values_for_the_chart() {
    chart(
        r#"
        --- examples/large/values.yaml
        rows: 4000000
              ^^^^^^^ warning changed-by-helm: `4e+06`
        --- examples/large/rows.yaml
        rows: 4000000
        --- files/large/values.yaml
        rows: 4000000
        --- values.yaml
        rows: 40
        --- templates/a.yaml
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: shop}
        data:
          rows: {{ .Values.rows | quote }}
        "#,
    )
    .check();
}
