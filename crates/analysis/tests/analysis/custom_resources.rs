use yamlens_analysis::Settings;

use crate::common::{Fixture, ROOT, check};
use crate::gitops_fixtures::{findings, severities};

/// A file that defines `Queue`, with these properties in its `spec`.
fn definition(file: &str, properties: &str) -> String {
    format!(
        "
        --- {file}
        apiVersion: apiextensions.k8s.io/v1
        kind: CustomResourceDefinition
        spec:
          group: example.com
          names: {{kind: Queue}}
          versions:
            - name: v1
              schema: {{openAPIV3Schema: {{type: object, properties: {{spec: {{properties: {{{properties}}}}}}}}}}}"
    )
}

#[test]
fn a_definition_types_its_resources() {
    let properties = "engine: {type: string}, size: {type: integer}, port: {x-kubernetes-int-or-string: true}, \
                      extra: {type: object, x-kubernetes-preserve-unknown-fields: true}, mode: {type: integer}";
    let resources = r#"
        --- queue.yaml
        apiVersion: example.com/v1
        kind: Queue
        spec:
          engine: 3.8
                  ^^^ error type-mismatch
          size: "12"
                ^^^^ error type-mismatch
          port: "8080"
          extra: {anything: 1}
          mode: 644
                ^^^ warning decimal-file-mode
        ---
        apiVersion: example.com/v1
        kind: Queue
        spec: {port: 0.3}
                     ^^^ error type-mismatch
        ---
        apiVersion: example.com/v2
                    ^^^^^^^^^^^^^^ warning unknown-kind
        kind: Queue
        spec: {engine: 3.8}
    "#;
    check(&(definition("crd.yaml", properties) + resources));
}

#[test]
fn of_several_definitions_all_that_know_the_field_must_refuse() {
    let old = definition("old.yaml", "a: {type: string}, b: {type: string}, c: {type: string}");
    let new =
        "a: {x-kubernetes-preserve-unknown-fields: true}, b: {type: integer}, c: {type: string}, d: {type: string}";
    let resource = "
        --- queue.yaml
        apiVersion: example.com/v1
        kind: Queue
        spec:
          a: 1
          b: 1
          c: 1
             ^ error type-mismatch
          d: 1
             ^ error type-mismatch
    ";
    check(&(old + &definition("new.yaml", new) + resource));
}

#[test]
fn definitions_are_found_in_a_list_as_kubectl_prints_it() {
    check(
        "
        --- saved.yaml
        apiVersion: v1
        kind: List
        items:
        - apiVersion: apiextensions.k8s.io/v1
          kind: CustomResourceDefinition
          spec:
            group: example.com
            names: {kind: Queue}
            versions: [{name: v1, schema: {openAPIV3Schema: {properties: {size: {type: string}}}}}]
        --- queue.yaml
        apiVersion: example.com/v1
        kind: Queue
        size: 1
              ^ error type-mismatch
        ",
    );
}

#[test]
fn a_file_that_a_setting_names_wins_over_the_workspace() {
    let resource = "
        --- queue.yaml
        apiVersion: example.com/v1
        kind: Queue
        spec: {a: 1}
                  ^ error type-mismatch
    ";
    let files = definition("old.yaml", "a: {type: integer}") + &definition("saved.txt", "a: {type: string}") + resource;
    let settings = Settings { crd_files: vec![format!("{ROOT}/saved.txt").into()], ..Settings::default() };
    Fixture::new(&files).with(settings).check();
}

#[test]
fn bytes_that_keep_unknown_fields_are_raw_json() {
    let properties = "key: {type: string, format: byte}, \
                      options: {type: string, format: byte, x-kubernetes-preserve-unknown-fields: true}";
    let resource = "
        --- queue.yaml
        apiVersion: example.com/v1
        kind: Queue
        spec:
          options: {depth: 3}
          key: 3
               ^ error type-mismatch";
    check(&(definition("crd.yaml", properties) + resource));
}

#[test]
fn an_old_definition_without_a_schema_needs_more_than_a_new_version() {
    let has_fix = |version: &str| {
        let names = "group: a.example, scope: Cluster, names: {kind: Queue, plural: queues}";
        let fixture = Fixture::new(&format!(
            "apiVersion: apiextensions.k8s.io/v1beta1\nkind: CustomResourceDefinition\n\
             spec: {{{names}, versions: [{{name: v1, served: true, storage: true{version}}}]}}"
        ));
        !fixture.findings(0)[0].fixes.is_empty()
    };
    assert!(!has_fix(""));
    assert!(has_fix(", schema: {openAPIV3Schema: {type: object}}"));
}

#[test]
fn an_empty_item_is_not_blamed_on_a_missing_space() {
    let resource = "
        --- queue.yaml
        apiVersion: example.com/v1
        kind: Queue
        spec:
          rules:
            -";
    let fixture = Fixture::new(&(definition("crd.yaml", "rules: {type: array, items: {type: object}}") + resource));
    let messages: Vec<String> = fixture.findings(1).iter().map(|finding| finding.message()).collect();
    assert!(matches!(&messages[..], [only] if only.ends_with("rejects this")), "{messages:?}");
}

#[test]
fn a_definition_is_not_certain_where_its_operators_chart_may_bring_another() {
    let of_chart = |chart: &str, rest: &str| {
        let application = format!(
            "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {{name: operator}}\nspec:\n  \
             project: default\n  destination: {{name: in-cluster}}\n  \
             source: {{repoURL: 'https://example.com', chart: {chart}, targetRevision: 1.0.0{rest}}}"
        );
        let definition = "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\n\
                          metadata: {name: queues.broker.example.com}\nspec:\n  group: broker.example.com\n  \
                          names: {kind: Queue, plural: queues}\n  scope: Namespaced\n  versions:\n    \
                          - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, \
                          properties: {spec: {type: object, properties: {tags: {type: string}}}}}}}";
        let queue =
            "apiVersion: broker.example.com/v1\nkind: Queue\nmetadata: {name: a}\nspec:\n  tags:\n    - a\n  mirror: b";
        findings(&[
            ("queue.yaml", queue),
            ("crd.yaml", definition),
            ("operator.yaml", &application),
            ("kustomization.yaml", "resources: [queue.yaml, crd.yaml, operator.yaml]"),
        ])
    };
    assert_eq!(of_chart("broker", ""), ["warning type-mismatch", "hint unknown-field"]);
    for (chart, rest) in [("shop", ""), ("broker", ", helm: {skipCrds: true}")] {
        assert_eq!(of_chart(chart, rest), ["error type-mismatch", "warning unknown-field"]);
    }
}

#[test]
fn an_object_that_lacks_fields_of_the_catalogue_all_over_is_for_another_release() {
    let config = |spec: &str| {
        let head = "apiVersion: operator.tekton.dev/v1alpha1\nkind: TektonConfig\nmetadata: {name: config}";
        findings(&[("config.yaml", &format!("{head}\nspec:\n{spec}"))])
    };
    let pruner = "  pruner: {keep: 3}";
    assert_eq!(config(pruner), ["warning missing-field"]);
    let all_over = format!("{pruner}\n  dashboard: {{readonly: true}}\n  trigger: {{enable-api-fields: alpha}}");
    assert_eq!(config(&all_over), ["hint missing-field"; 3]);
}

#[test]
fn what_a_sample_leaves_empty_is_for_its_reader() {
    let schema = r#"{"properties": {"network": {"minLength": 1}, "nodes": {"minItems": 1}, "size": {"minimum": 1}}}"#;
    let text = "# yaml-language-server: $schema=schema.json\nnetwork: ''\nnodes: []\nsize: 0";
    let of = |name: &str| severities("invalid-value", &[(name, text), ("schema.json", schema)]);
    assert_eq!(of("cluster.sample.yaml"), ["hint", "hint", "error"]);
    assert_eq!(of("cluster.yaml"), ["error"; 3]);
}
