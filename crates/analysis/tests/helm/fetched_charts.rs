//! The values of a release whose chart has been fetched.

use crate::common::Fixture;

/// A HelmRelease of the chart `shop` in a registry. `spec` goes on below its `chartRef`, and may add files.
fn remote_release(spec: &str) -> Fixture {
    let start = "
        --- release.yaml
        apiVersion: source.toolkit.fluxcd.io/v1
        kind: OCIRepository
        metadata: {name: shop}
        spec: {interval: 1h, url: 'oci://registry.example/shop', ref: {tag: 1.0.0}}
        ---
        apiVersion: helm.toolkit.fluxcd.io/v2
        kind: HelmRelease
        metadata: {name: shop}
        spec:
          interval: 1h";
    Fixture::new(&format!("{start}{spec}")).and(FETCHED_CHART)
}

const FETCHED_CHART: &str = r#"
    --- .fetched/shop/Chart.yaml
    name: shop
    version: 1.0.0
    --- .fetched/shop/values.yaml
    # -- Whose shop it is
    owner: web
    notes: {}
    size: 1
    --- .fetched/shop/values.schema.json
    {"properties": {"size": {"type": "integer"}}}
    --- .fetched/shop/templates/settings.yaml
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: {{ .Values.owner }}
      annotations: {{- toYaml .Values.notes | nindent 4 }}
    ownDefect: true
    data:
      size: {{ .Values.size | quote }}
    --- .fetched/shop/crds/issuer.yaml
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: issuers.cert-manager.io}
    spec:
      group: cert-manager.io
      names:
        kind: Issuer
      versions:
        - name: v1
          served: true
          schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {brandNew: {type: string}}}}}}
"#;

#[test]
fn a_fetched_chart_is_blamed_only_for_what_the_values_cause() {
    remote_release(
        "
          chartRef: {kind: OCIRepository, name: shop}
          values:
            size: big
                  ^^^ error type-mismatch
            notes: {shelves: 4}
                             ^ error type-mismatch
            renamedLongAgo: true
            ^^^^^^^^^^^^^^ warning unread-key: no effect
            shared: &shared {a: b}
            nodeSelector: {till: true}
            ^^^^^^^^^^^^ warning unread-key
        ",
    )
    .check();
}

#[test]
fn a_value_that_a_fetched_chart_asks_for_is_reported_at_its_name() {
    remote_release(
        "
          chartRef: {kind: OCIRepository, name: shop}
                                                ^^^^ error build-failure: a key is needed
        --- .fetched/shop/templates/key.yaml
        # {{ required \"a key is needed\" .Values.key }}
        ",
    )
    .check();
}

#[test]
fn a_release_may_switch_the_schema_off_and_an_unseen_layer_leaves_doubt() {
    remote_release(
        "
          chartRef: {kind: OCIRepository, name: shop}
          install: {disableSchemaValidation: true}
          valuesFrom: [{kind: Secret, name: by-hand}]
          values:
            size: big
            notes: {shelves: 4}
                             ^ warning type-mismatch
        ",
    )
    .check();
}

#[test]
fn values_from_a_config_map_are_judged_where_they_are_written() {
    remote_release(
        "
          chartRef: {kind: OCIRepository, name: shop}
          valuesFrom: [{kind: ConfigMap, name: made}, {kind: ConfigMap, name: written, valuesKey: more}]
        --- kustomization.yaml
        resources: [release.yaml, written.yaml]
        configMapGenerator: [{name: made, files: [values.yaml=prod.yaml], options: {disableNameSuffixHash: true}}]
        --- prod.yaml
        onwer: till
        ^^^^^ warning unread-key: did you mean `owner`
        --- written.yaml
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: written}
        data:
          more: |
            notes: {shelves: 4}
                             ^ error type-mismatch
        ",
    )
    .check();
}

#[test]
fn a_values_key_has_to_be_in_its_config_map() {
    remote_release(
        "
          chartRef: {kind: OCIRepository, name: shop}
          valuesFrom: [{kind: ConfigMap, name: written}]
                                               ^^^^^^^ warning build-failure: did you mean `values.yml`
        ---
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: written}
        data: {values.yml: 'size: 2'}
        ",
    )
    .check();
}

#[test]
fn the_definitions_in_a_fetched_chart_outrank_the_catalogue() {
    remote_release(
        "
          chartRef: {kind: OCIRepository, name: shop}
        --- issuer.yaml
        apiVersion: cert-manager.io/v1
        kind: Issuer
        metadata: {name: own}
        spec: {brandNew: 5}
                         ^ error type-mismatch
        ",
    )
    .check();
}

#[test]
fn completion_hover_and_definition_come_from_a_fetched_chart() {
    let start = "\n          chartRef: {kind: OCIRepository, name: shop}\n          values:\n            ";
    let (document, cursor) = remote_release(&format!("{start}size: 2\n            ow‸")).at_cursor();
    let offered = document.completions(cursor).expect("keys are offered").items;
    assert!(offered.iter().any(|item| item.label == "owner"), "{offered:?}");

    let (mut document, cursor) = remote_release(&format!("{start}ow‸ner: till")).at_cursor();
    assert!(document.hover(cursor).unwrap().markdown.contains("Whose shop it is"));
    let targets = document.definitions(cursor, &|| Default::default()).expect("it has a default").targets;
    assert!(format!("{targets:?}").contains(".fetched/shop/values.yaml"), "{targets:?}");
}
