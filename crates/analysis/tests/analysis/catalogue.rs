//! Custom resources that the bundled catalogue types, and the sources that win over it.

use yamlens_analysis::{Overrides, Settings};

use crate::common::{Fixture, ROOT, check, hover};

/// A Flux Kustomization with these further lines in its `spec`, which are indented by ten.
fn kustomization(lines: &str) -> String {
    format!(
        "
        apiVersion: kustomize.toolkit.fluxcd.io/v1
        kind: Kustomization
        metadata: {{name: apps}}
        spec:
          interval: 10m
          prune: true
          sourceRef: {{kind: GitRepository, name: fleet}}{lines}"
    )
}

/// Unlike the catalogue, it has an integer `path`, has `future`, and leaves `postBuild` open.
const CRD: &str = "
        --- crd.txt
        apiVersion: apiextensions.k8s.io/v1
        kind: CustomResourceDefinition
        spec:
          group: kustomize.toolkit.fluxcd.io
          names: {kind: Kustomization, plural: kustomizations}
          versions:
            - name: v1
              schema:
                openAPIV3Schema:
                  type: object
                  properties:
                    spec:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      properties: {path: {type: integer}, future: {type: string}}";

const SCHEMA: &str = r#"
        --- schema.json
        {"properties": {"spec": {"properties": {"path": {"type": "boolean"}, "patch": {"type": "string"}}}}}"#;

const NAMES_SCHEMA: &str = "\n        # yaml-language-server: $schema=schema.json";

#[test]
fn a_wrong_type_is_an_error_and_what_is_unknown_is_at_most_a_warning() {
    check(&kustomization(
        "
          path: 1
                ^ error type-mismatch
          components: {a: b}
                      ^^^^^^ error type-mismatch
          dependsOn: [null]
                      ^^^^ error type-mismatch
          targetNamspace: shop
          ^^^^^^^^^^^^^^ warning unknown-field: did you mean `targetNamespace`
          somethingNew: a
          ^^^^^^^^^^^^ hint unknown-field: bundled catalogue
          deletionPolicy: Orphn
                          ^^^^^ warning invalid-value: did you mean `Orphan`
          decryption: {provider: vault}
                                 ^^^^^ warning invalid-value",
    ));
}

#[test]
fn substitutions_encryption_and_patches_are_no_faults() {
    check(&kustomization(
        "
          wait: ${WAIT}
          timeout: ${TIMEOUT:=5m}
          deletionPolicy: ${POLICY}
          dependsOn: ${DEPENDENCIES}
          suspend: ENC[AES256_GCM,data:YQ==,iv:YQ==,tag:YQ==,type:bool]
          retryInterval: ENC[AES256_GCM,data:YQ==,iv:YQ==,tag:YQ==,type:str]
        sops: {mac: a, version: 3.9.0}",
    ));
    check(
        "
        --- kustomization.yaml
        resources: [https://example.com/apps.yaml]
        patches: [{path: slower.yaml}]
        --- slower.yaml
        apiVersion: kustomize.toolkit.fluxcd.io/v1
        kind: Kustomization
        metadata: {name: apps}
        spec:
          interval: 1h
          timeout: null
          postBuild: {$patch: delete}
        ",
    );
}

#[test]
fn a_slip_in_a_known_group_is_a_warning_and_what_may_be_another_release_a_hint() {
    check(
        "
        apiVersion: cert-manager.io/v1
        kind: Certifcate
              ^^^^^^^^^^ warning unknown-kind: did you mean `Certificate`
        ---
        apiVersion: cert-manager.io/v1
        kind: Clusterssuer
              ^^^^^^^^^^^^ warning unknown-kind: did you mean `ClusterIssuer`
        ---
        apiVersion: cert-manger.io/v1
                    ^^^^^^^^^^^^^^^^^ warning unknown-kind: did you mean `cert-manager.io/v1`
        kind: Certificate
        ---
        apiVersion: cert-managerio/v1
                    ^^^^^^^^^^^^^^^^^ warning unknown-kind: did you mean `cert-manager.io/v1`
        kind: Certificate
        ---
        apiVersion: cert-manager.io
                    ^^^^^^^^^^^^^^^ warning unknown-kind: did you mean `cert-manager.io/v1`
        kind: Certificate
        ---
        apiVersion: source.toolkit.fluxcd.io/v2
                    ^^^^^^^^^^^^^^^^^^^^^^^^^^^ warning unknown-kind: it is in `helm.toolkit.fluxcd.io/v2`
        kind: HelmRelease
        ---
        apiVersion: cert-manager.io/v9
                    ^^^^^^^^^^^^^^^^^^ hint unknown-kind: older or newer
        kind: Certificate
        ---
        apiVersion: gateway.networking.k8s.io/v1
        kind: SCPRoute
              ^^^^^^^^ hint unknown-kind: newer than the catalogue
        ---
        apiVersion: cert-manager.example.com/v1
        kind: Certificate
        ",
    );
}

#[test]
fn the_users_crd_wins_over_the_catalogue() {
    let lines = "
          path: 1
          future: 2
                  ^ error type-mismatch";
    check(&(kustomization(lines) + CRD));
}

#[test]
fn a_named_schema_wins_over_the_catalogue_where_it_has_a_say() {
    let lines = "
          path: true
          patch: a
          wait: 1
                ^ error type-mismatch: the API server";
    check(&[NAMES_SCHEMA, &kustomization(lines), SCHEMA].concat());
}

#[test]
fn a_crd_wins_over_a_schema_from_a_comment_but_not_over_one_from_the_settings() {
    let lines = "
          path: 1
          patch: 2
                 ^ error type-mismatch: the schema";
    check(&[NAMES_SCHEMA, &kustomization(lines), SCHEMA, CRD].concat());

    let overrides = Overrides { schema: Some(format!("{ROOT}/schema.json")), ..Overrides::default() };
    let files = [&kustomization("\n          path: true"), SCHEMA, CRD].concat();
    Fixture::new(&files).with(Settings { overrides, ..Settings::default() }).check();
}

#[test]
fn a_url_that_is_not_at_hand_is_one_hint_unless_the_document_has_types() {
    check(&format!("\n        # yaml-language-server: $schema=https://a.test/k.json{}", kustomization("")));
    check(
        r#"
        # yamlens: schema=https://a.test/a.json
        ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ hint schema-not-fetched: `https://a.test/a.json` is not at hand
        a: 1
        ---
        # yamlens: schema=https://a.test/a.json
        a: 2
        ---
        # yamlens: schema=b.json
        ^^^^^^^^^^^^^^^^^^^^^^^^ hint schema-not-fetched: refers to `https://a.test/b.json` and 1 more
        a: 3
        --- b.json
        {"allOf": [{"$ref": "https://a.test/b.json"}, {"$ref": "https://a.test/c.json"}]}
        "#,
    );
}

#[test]
fn a_url_above_one_object_does_not_type_the_next() {
    let files = r#"
        # yaml-language-server: $schema=https://a.test/queue.json
        ---
        apiVersion: a.test/v1
        kind: Queue
        size: 1
              ^ error type-mismatch
        ---
        apiVersion: a.test/v1
        kind: Stack
        size: 1
        --- queue.json
        {"properties": {"size": {"type": "string"}}}
    "#;
    let schema_urls = vec![("https://a.test/".into(), ROOT.into())];
    Fixture::new(files).with(Settings { schema_urls, ..Settings::default() }).check();
}

#[test]
fn the_hover_names_the_source_and_its_release() {
    let field = yamlens_schema::catalogue::get("kustomize.toolkit.fluxcd.io/v1", "Kustomization").unwrap();
    let yamlens_schema::Source::Catalogue { package, release, .. } = field.source() else { panic!("{field:?}") };
    let resource = kustomization("\n          path: ‸a");
    assert!(hover(&resource).contains(&format!("bundled catalogue, which took them from `{package}` {release}.")));
    assert!(hover(&(resource + CRD)).contains("your CRD [`kustomizations.kustomize.toolkit.fluxcd.io`]("));
}
