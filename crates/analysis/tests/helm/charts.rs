//! Sibling values files, subcharts and schemas.

use crate::chart;
use crate::common::{Fixture, check};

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
    check(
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

#[test]
fn a_value_that_the_installer_gives_is_not_missing() {
    let count = |evidence: &str| {
        let fixture = format!(
            "--- deploy/shop/templates/a.yaml\na: {{{{ .Values.store.host | quote }}}}\n\
             --- deploy/shop/values.yaml\nsize: 1\n--- deploy/shop/Chart.yaml\nname: shop\nversion: 1.0.0\n{evidence}"
        );
        Fixture::new(&fixture).findings(0).iter().filter(|finding| finding.rule == "broken-reference").count()
    };
    for evidence in [
        "--- deploy/values-live.yaml\nstore: {host: a}",
        "--- deploy/values.yaml\ntill: {store: {host: a}}\n--- deploy/Chart.yaml\nname: all\nversion: 1.0.0\n\
         dependencies: [{name: shop, alias: till, version: 1.0.0, repository: 'file://shop'}]",
        "--- Makefile\ninstall:\n\thelm install shop deploy/shop --set size=2,store.host=a",
        "--- .github/workflows/a.yml\nrun: helm upgrade --set-string \"store.host=$HOST\"",
        "--- deploy/shop/values.schema.json\n{\"required\": [\"store\"]}",
    ] {
        assert_eq!(count(evidence), 0, "{evidence}");
    }
    for evidence in ["", "--- deploy/values-live.yaml\nsize: 2", "--- deploy/a.sh\nhelm install --set storefront.a=b"] {
        assert_eq!(count(evidence), 1, "{evidence}");
    }
}

#[test]
fn an_empty_default_that_the_schema_refuses_is_for_the_installer() {
    chart(
        r#"
        --- values.yaml
        host: ""
              ^^ hint invalid-value: whoever installs the chart
        --- values-live.yaml
        host: ""
              ^^ error invalid-value
        --- values.schema.json
        {"properties": {"host": {"type": "string", "minLength": 1}}}
        "#,
    )
    .check();
}

#[test]
fn a_schema_that_helm_ignores_does_not_count() {
    let count = |ignored: &str| {
        let schema = r#"{"additionalProperties": false}"#;
        let fixture = format!("--- values.yaml\nsize: 1\n--- values.schema.json\n{schema}\n--- .helmignore\n{ignored}");
        chart(&fixture).findings(0).len()
    };
    assert_eq!((count("*.png"), count("values.schema.json")), (1, 0));
}

#[test]
fn imported_values_lie_under_the_parents_own() {
    check(
        "
        --- templates/a.yaml
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: shop}
        data:
          b: {{ .Values.from.port }}
             ^^^^^^^^^^^^^^^^^^^^^^^ error type-mismatch
          c: {{ .Values.from.size }}
             ^^^^^^^^^^^^^^^^^^^^^^^ hint unquoted-action
          d: {{ .Values.shelves }}
             ^^^^^^^^^^^^^^^^^^^^^ error type-mismatch
        --- Chart.yaml
        name: shop
        version: 1.0.0
        dependencies: [{name: db, version: 1.0.0, import-values: [data, {child: service, parent: from}]}]
        --- values.yaml
        from: {size: large}
        --- charts/db/Chart.yaml
        name: db
        version: 1.0.0
        --- charts/db/values.yaml
        service: {port: 5432, size: 3}
        exports: {data: {shelves: 4}}
        ",
    );
}

#[test]
fn a_subcharts_values_stand_under_its_own_name() {
    check(
        "
        --- values.yaml
        shop-db: {size: 2}
        ^^^^^^^ warning unread-key: did you mean `db`
        --- Chart.yaml
        name: shop
        version: 1.0.0
        --- charts/db/Chart.yaml
        name: db
        version: 1.0.0
        --- charts/db/values.yaml
        size: 1
        ",
    );
}
