//! What Helm loads, and where its major versions differ.

use yamlens_analysis::Severity;

use crate::{chart, chart_of};

const TEMPLATE: &str = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: shop}\ndata:\n  a: {{ .Values.a }}\n";

#[test]
fn what_helmignore_names_is_neither_checked_nor_followed() {
    chart(
        "
        --- .helmignore
        # Kept for reference.
        templates/old*.yaml
        drafts/
        --- values.yaml
        size: 3.0
        --- templates/old-1.yaml
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: shop}
        data: {a: 1, b: 'v{{ .Values.size }}'}
        --- templates/drafts/a.yaml
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: shop}
        data: {a: 1}
        --- templates/new/old.yaml
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: shop}
        data: {a: 1}
                  ^ error type-mismatch
        ",
    )
    .check();
}

#[test]
fn to_yaml_pretty_gives_a_large_number_an_exponent() {
    chart(
        "
        --- values.yaml
        plain: 4000000
        pretty: 4000000
                ^^^^^^^ warning changed-by-helm: `4e+06`
        --- templates/a.yaml
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: shop}
        data:
          a: {{ toYaml .Values.plain | quote }}
          b: {{ toYamlPretty .Values.pretty | quote }}
        ",
    )
    .check();
}

fn severities(template: &str, values: &str, file: usize) -> Vec<Severity> {
    chart_of(template, values).findings(file).iter().map(|finding| finding.severity()).collect()
}

#[test]
fn a_later_document_is_a_warning_and_so_is_what_it_breaks() {
    assert_eq!(severities(TEMPLATE, "a: web\n---\na: 5\n", 0), [Severity::Warning]);
    assert_eq!(severities(TEMPLATE, "a: web\n---\na: 5\n", 1), [Severity::Warning]);
    assert_eq!(severities(TEMPLATE, "a: 5\n---\nb: 5\n", 0), [Severity::Error]);
    assert_eq!(severities(TEMPLATE, "---\na: web\n---\n", 1), []);
}

#[test]
fn a_null_that_the_schema_forbids_is_fine_where_the_value_is_required() {
    chart(
        r#"
        --- values.yaml
        policy:
        region: ~
                ^ warning helm-versions
        --- values.schema.json
        {"required": ["policy"], "properties": {"policy": {"type": "string"}, "region": {"type": "string"}}}
        "#,
    )
    .check();
}

#[test]
fn a_measure_may_lose_its_point() {
    let found = |key: &str| {
        severities(&TEMPLATE.replace(".Values.a", &format!(".Values.{key} | quote")), &format!("{key}: 1.0"), 1)
    };
    assert_eq!(found("tracesSampleRate"), []);
    assert_eq!(found("protocol"), [Severity::Warning]);
}
