//! Sibling values files, subcharts and schemas.

use crate::chart;

#[test]
fn sibling_files_are_checked_against_the_same_uses() {
    chart(
        r#"
        --- values.yaml
        weeks: six
        extra: false
        --- values-prod.yaml
        weeks: "6"
               ^^^ error type-mismatch: the action needs `| quote`
        labels: {tier: 1}
                       ^ warning type-mismatch
        --- ci/extra-values.yaml
        extra: true
        labels: {tier: 1}
                       ^ error type-mismatch
        --- values-off.yaml
        extra: false
        --- templates/a.yaml
        apiVersion: v1
        kind: ConfigMap
        data:
          weeks: {{ .Values.weeks }}
                 ^^^^^^^^^^^^^^^^^^^ hint unquoted-action
        {{- if and .Values.extra .Values.labels (not .Values.never) }}
        {{- toYaml .Values.labels | nindent 2 }}
        {{- end }}
        "#,
    )
    .check();
}

#[test]
fn a_subchart_has_its_own_values_under_its_parents() {
    crate::check(
        r#"
        --- Chart.yaml
        name: shop
        dependencies:
          - {name: cache, version: 1.x, alias: store}
          - {name: spare, condition: spare.enabled}
        --- values.yaml
        own: web
        store:
          cured: web
          labels: {tier: 1}
                         ^ error type-mismatch
        global:
          labels: {zone: 2}
                         ^ error type-mismatch
        spare: {enabled: false}
        --- charts/cache/Chart.yaml
        name: cache
        version: 1.0.0
        --- charts/cache/values.yaml
        own: 1
        cured: 1
        --- charts/cache/templates/a.yaml
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: shop}
        data:
          own: {{ .Values.own }}
               ^^^^^^^^^^^^^^^^^ error type-mismatch
          cured: {{ .Values.cured }}0
          {{- toYaml .Values.labels | nindent 2 }}
          {{- toYaml .Values.global.labels | nindent 2 }}
        --- charts/spare/Chart.yaml
        name: spare
        --- charts/spare/templates/a.yaml
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: shop}
        data:
          own: {{ add 1 .Values.own }}
               ^^^^^^^^^^^^^^^^^^^^^^^ warning type-mismatch
        "#,
    );
}

#[test]
fn schemas_are_honoured() {
    chart(
        r#"
        --- values.schema.json
        {"properties": {"name": {"type": "string"}, "rows": {"type": "integer"}}}
        --- values.yaml
        name: 5
              ^ error type-mismatch: the schema rejects this
        cache:
          size: big
                ^^^ error type-mismatch: the subchart's schema
        --- ci/test-values.yaml
        name: null
        rows: "5"
              ^^^ error type-mismatch
        --- charts/cache/Chart.yaml
        name: cache
        version: 1.0.0
        --- charts/cache/values.schema.json
        {"properties": {"size": {"type": "integer"}}}
        "#,
    )
    .check();
}
