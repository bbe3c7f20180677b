//! The verdicts here are those of Kustomize 5.7.1.

use crate::common::{check, consumer};

#[test]
fn a_kustomizations_own_fields() {
    check(
        r#"
        --- kustomization.yaml
        namespace: 123
                   ^^^ error type-mismatch: Kustomize rejects this
        images: [{name: mill, newTag: 718204e3}]
                                      ^^^^^^^^ error type-mismatch
        replicas: [{name: mill, count: "2"}]
                                       ^^^ error type-mismatch
        generatorOptions: {immutable: yes}
                                      ^^^ hint ambiguous-boolean
        "#,
    );
}

#[test]
fn a_listed_resource_is_read_by_another_parser_than_kubectls() {
    check(
        "
        --- kustomization.yaml
        resources: [./maps/listed.yaml]
        --- maps/listed.yaml
        apiVersion: v1
        kind: ConfigMap
        metadata:
          name: listed
          annotations: {port: 80, version: 1.10}
          labels: {port: 80}
                         ^^ error type-mismatch
        immutable: yes
                   ^^^ error type-mismatch: as a string
        data:
          5671: queue
          ^^^^ error key-changes
          country: NO
                   ^^ hint ambiguous-boolean
        --- maps/unlisted.yaml
        apiVersion: v1
        kind: ConfigMap
        data:
          5671: queue
        ",
    );
}

#[test]
fn patches_are_read_like_resources_and_may_be_partial() {
    check(
        "
        --- kustomization.yaml
        resources: [https://example.com/all.yaml]
        patches: [{path: partial.yaml}, {path: operations.yaml, target: {kind: Deployment}}]
        patchesStrategicMerge: [keys.yaml]
        --- partial.yaml
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: web, annotations: {port: 80}}
        spec:
          replicas: null
          template: {spec: {containers: [{name: old, $patch: delete}]}}
        --- operations.yaml
        - {op: replace, path: /spec/replicas, value: 3}
        --- keys.yaml
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: ports}
        data: {80: web}
               ^^ error key-changes
        ",
    );
}

#[test]
fn fluxs_resource_of_the_same_name_is_a_manifest() {
    let flux = "--- kustomization.yaml\napiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization";
    assert_eq!(consumer(flux), "kubernetes");
    assert_eq!(consumer("apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component"), "kustomization");
}
