//! Patches, judged against what they are applied to. The verdicts are those of Kustomize 5.7.1.

use crate::common::{Fixture, check};

const BASE: &str = r#"
        --- base/kustomization.yaml
        resources: [web.yaml]
        --- base/web.yaml
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: web}
        spec:
          strategy: {rollingUpdate: {maxSurge: "50%", maxUnavailable: 25%}}
          selector: {matchLabels: {app: web}}
          template:
            metadata: {labels: {app: web}}
            spec:
              containers:
                - name: web
                  image: web
                  args: ["1"]
                  env: [{name: PORT, value: "80"}, {name: MODE, value: fast}]"#;

#[track_caller]
fn check_over_base(overlay: &str) {
    check(&format!("{BASE}{overlay}"));
}

#[test]
fn a_patched_scalar_gets_the_quotes_of_the_one_that_it_replaces() {
    check_over_base(
        "
        --- prod/kustomization.yaml
        resources: [../base]
        patches: [{path: patch.yaml}]
        --- prod/patch.yaml
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: web}
        spec:
          strategy: {rollingUpdate: {maxSurge: 2, maxUnavailable: 1}}
                                               ^ error quoted-port: the quotes of the one that it replaces
          template:
            spec:
              containers:
                - name: web
                  args: [2]
                         ^ error type-mismatch
                  env:
                    - {name: PORT, value: 8080}
                    - {name: MODE, value: 3}
                                          ^ error type-mismatch
                    - {name: NEW, value: 4}
                                         ^ error type-mismatch
        ",
    );
}

#[test]
fn over_a_remote_base_the_quotes_are_not_known() {
    check(
        "
        --- kustomization.yaml
        resources: [https://example.com/web.yaml]
        patches: [{path: patch.yaml}]
        --- patch.yaml
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: web}
        data: {port: 8080}
                     ^^^^ warning type-mismatch: unless the value that it replaces is quoted
        ",
    );
}

#[test]
fn inline_patches_are_judged_as_their_target() {
    check_over_base(
        r#"
        --- kustomization.yaml
        resources: [base]
        patches:
          - target: {name: web}
            patch: |
              kind: Any
              metadata: {name: any, labels: {tier: 1}}
              spec:
                replicas: "3"
                          ^^^ error type-mismatch
                paused: "true" # yamlens: ignore
                minReadySecond: 3
                ^^^^^^^^^^^^^^ error unknown-field
          - target: {kind: Deployment}
            patch: |
              - {op: add, path: /metadata/annotations/port, value: 80}
              - {op: add, path: /spec/template/spec/containers/0/env/0/value, value: 8080}
                                                                                     ^^^^ error type-mismatch
              - {op: add, path: /spec/replica, value: 3}
                                ^^^^^^^^^^^^^ error unknown-field
              - {op: add, path: /spec/paused, value: yes}
                                                     ^^^ hint ambiguous-boolean
        "#,
    );
}

#[test]
fn a_json_patch_needs_its_path() {
    check_over_base(
        "
        --- kustomization.yaml
        resources: [base]
        patches:
          - {target: {kind: Deployment}, path: operations.yaml}
        --- operations.yaml
        - {op: replace, path: /spec/replicas, value: 3}
        - {op: add, path: /spec/template/spec/volumes, value: []}
        - {op: add, path: /spec/template/spec/volumes/-, value: {name: cache}}
        - {op: remove, path: /spec/template/spec/volumes/1}
                             ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error unmatched-patch: has no `/spec/template/spec/volumes/1`
        ",
    );
}

#[test]
fn a_patch_finds_its_object_under_any_name_that_it_has_had() {
    check_over_base(
        "
        --- named/kustomization.yaml
        resources: [../base]
        namePrefix: eu-
        --- kustomization.yaml
        resources: [named]
        patches:
          - path: patches.yaml
          - target: {kind: Service}
            ^^^^^^ warning unmatched-patch
            patch: '[]'
        --- patches.yaml
        {apiVersion: apps/v1, kind: Deployment, metadata: {name: web}}
        ---
        {apiVersion: apps/v1, kind: Deployment, metadata: {name: eu-web}}
        ---
        {apiVersion: apps/v1, kind: Deployment, metadata: {name: us-web}}
                                                                 ^^^^^^ error unmatched-patch
        ",
    );
}

#[test]
fn a_component_changes_what_later_patches_meet() {
    check_over_base(
        "
        --- cache/kustomization.yaml
        apiVersion: kustomize.config.k8s.io/v1alpha1
        kind: Component
        patches:
          - target: {kind: Deployment}
            patch: |
              - {op: add, path: /spec/template/spec/volumes, value: []}
        --- kustomization.yaml
        resources: [base]
        components: [cache]
        patches:
          - target: {kind: Deployment}
            patch: |
              - {op: add, path: /spec/template/spec/volumes/-, value: {name: cache}}
        ",
    );
}

#[test]
fn fluxs_patches_are_judged_by_kind() {
    check(
        r#"
        apiVersion: helm.toolkit.fluxcd.io/v2
        kind: HelmRelease
        metadata: {name: web}
        spec:
          interval: 1h
          chartRef: {kind: OCIRepository, name: web}
          postRenderers:
            - kustomize:
                patches:
                  - target: {kind: Deployment}
                    patch: |
                      - {op: add, path: /spec/replicas, value: "3"}
                                                               ^^^ error type-mismatch
        "#,
    );
}

#[test]
fn a_listed_file_is_missing_unless_it_is_remote_or_ignored() {
    check(
        "
        --- kustomization.yaml
        resources: [gone.yaml, example.com/team/base, build/all.yaml]
                    ^^^^^^^^^ warning missing-file
        secretGenerator: [{name: keys, files: [key=prod.pem]}]
        --- .gitignore
        /build/
        *.pem
        ",
    );
}

#[test]
fn what_stops_a_build_is_an_error_where_it_can_be_mended() {
    check_over_base(
        "
        --- a/kustomization.yaml
        resources: [../a]
                    ^^^^ error build-failure: leads back
        --- b/kustomization.yaml
        resources: [../base, ../base/web.yaml]
                             ^^^^^^^^^^^^^^^^ error build-failure: twice
        replicas: [{name: wab, count: 2}]
                          ^^^ error build-failure: no workload named `wab`
        configMapGenerator: [{name: more, behavior: merge}]
                                                    ^^^^^ error build-failure: leave out `behavior`
        patches:
          - patch: '{apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: shop}}'
                                                                             ^^^ error unmatched-patch: has no namespace
        ",
    );
}

#[test]
fn a_wrong_value_that_every_overlay_replaces_is_only_a_warning() {
    let fixture = |severity: &str, other_overlay: &str| {
        format!(
            "
        --- base/kustomization.yaml
        resources: [web.yaml]
        --- base/web.yaml
        apiVersion: v1
        kind: ConfigMap
        metadata: {{name: web}}
        data: {{port: 80}}
                     ^^ {severity} type-mismatch
        --- prod/kustomization.yaml
        resources: [../base]
        patches:
          - patch: '{{apiVersion: v1, kind: ConfigMap, metadata: {{name: web}}, data: {{port: http}}}}'
        {other_overlay}"
        )
    };
    check(&fixture("warning", ""));
    check(&fixture("error", "--- dev/kustomization.yaml\n        resources: [../base]"));
}

#[test]
fn a_patch_that_leaves_its_object_incomplete_is_an_error_unless_a_later_one_mends_it() {
    let fixture = |later: &str| {
        Fixture::new(&format!(
            "
        --- prod/patch.yaml
        apiVersion: apps/v1
        kind: Deployment
        metadata: {{name: web}}
        spec: {{template: {{spec: {{containers: [{{name: proxy}}]}}}}}}
        --- prod/kustomization.yaml
        resources: [../base]
        patches: [{{path: patch.yaml}}{later}]
        --- prod/image.yaml
        apiVersion: apps/v1
        kind: Deployment
        metadata: {{name: web}}
        spec: {{template: {{spec: {{containers: [{{name: proxy, image: proxy}}]}}}}}}
        --- base/kustomization.yaml
        resources: [web.yaml]
        --- base/web.yaml
        apiVersion: apps/v1
        kind: Deployment
        metadata: {{name: web}}
        spec:
          selector: {{matchLabels: {{app: web}}}}
          template:
            metadata: {{labels: {{app: web}}}}
            spec: {{containers: [{{name: web, image: web}}]}}"
        ))
    };
    let findings = fixture("").findings(0);
    assert_eq!(findings.len(), 1, "{findings:?}");
    assert_eq!((findings[0].rule, findings[0].severity().name()), ("missing-field", "error"));
    assert!(findings[0].message().contains("lacks `image`"), "{findings:?}");
    assert_eq!(fixture(", {path: image.yaml}").findings(0), []);
}

#[test]
fn a_patch_may_take_away_a_field_that_its_kind_lacks() {
    check_over_base(
        "
        --- prod/kustomization.yaml
        resources: [../base]
        patches:
          - path: patch.yaml
          - patch: |
              apiVersion: apps/v1
              kind: Deployment
              metadata: {name: web}
              spec:
                updateStrategy: {$patch: delete}
                serviceName:
        --- prod/patch.yaml
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: web}
        spec:
          updateStrategy:
            $patch: delete
          volumeClaimTemplates:
          serviceName: null
          podManagementPolicy: Parallel
          ^^^^^^^^^^^^^^^^^^^ warning unknown-field: The same goes for `ordinals`
          ordinals:
            - 1",
    );
}

#[test]
fn a_placeholder_in_a_patch_is_no_empty_value() {
    check(
        "
        --- kustomization.yaml
        resources: [https://example.com/shop]
        patches:
          - path: patch.yaml
            target: {kind: Ingress}
          - target: {kind: Ingress, group: networking.k8s.io, version: v1}
            patch: |
              - op: add
                path: /spec/tls/0/hosts/-
                value: $(HOST)
          - patch: |
              apiVersion: networking.k8s.io/v1
              kind: Ingress
              metadata: {name: web}
              spec:
                tls:
                  - hosts:
                      - $(HOST)
                    secretNam: $(SECRET)
                    ^^^^^^^^^ error unknown-field
        --- patch.yaml
        apiVersion: networking.k8s.io/v1
        kind: Ingress
        metadata: {name: web}
        spec:
          tls:
            - hosts:
                - $(HOST)",
    );
}

#[test]
fn a_patch_selects_by_the_labels_that_a_kustomization_below_has_added() {
    check_over_base(
        "
        --- shared/kustomization.yaml
        resources: [../base]
        namespace: shop
        labels: [{pairs: {team: shop}}]
        --- prod/kustomization.yaml
        resources: [../shared]
        patches:
          - target: {labelSelector: team=shop}
            patch: |
              - op: add
                path: /spec/replicas
                value: two
                       ^^^ error type-mismatch
          - target: {annotationSelector: debug=on}
            patch: '[{op: add, path: /spec/replicas, value: 1}]'
          - target: {labelSelector: team=shoq}
            ^^^^^^ warning unmatched-patch
            patch: '[{op: add, path: /spec/replicas, value: 2}]'
          - target: {kind: Deployment}
            patch: |
              - op: add
                path: /spec/template/metadata/annotations/team
                      ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error unmatched-patch
                value: shop",
    );
}

#[test]
fn an_operation_may_not_put_a_list_or_a_mapping_into_a_field_for_a_scalar() {
    check_over_base(
        "
        --- prod/kustomization.yaml
        resources: [../base]
        patches:
          - target: {kind: Deployment}
            patch: |
              - op: add
                path: /spec/replicas
                      ^^^^^^^^^^^^^^ error type-mismatch
                value: [2]
              - op: add
                path: /metadata/annotations/teams
                value: [shop]
                       ^^^^^^ warning type-mismatch: an empty one
              - op: add
                path: /spec/template/spec/containers/0/workingDir
                value: 2001-02-03
                       ^^^^^^^^^^ hint ambiguous-timestamp",
    );
}

#[test]
fn a_components_target_with_a_name_must_select_something_in_one_lister() {
    check_over_base(
        "
        --- prod/kustomization.yaml
        resources: [../base]
        components: [../extra]
        --- extra/kustomization.yaml
        apiVersion: kustomize.config.k8s.io/v1alpha1
        kind: Component
        patches:
          - {path: more.yaml, target: {name: web}}
          - {path: more.yaml, target: {kind: StatefulSet}}
          - {path: more.yaml, target: {name: wen}}
                              ^^^^^^ warning unmatched-patch
        --- extra/more.yaml
        - {op: add, path: /spec/replicas, value: 2}",
    );
}

#[test]
fn a_mapping_in_a_patchs_own_label_is_emptied_and_not_rejected() {
    check_over_base(
        "
        --- prod/kustomization.yaml
        resources: [../base]
        patches:
          - {path: patch.yaml, target: {kind: Deployment}}
          - target: {kind: Deployment}
            patch: |
              apiVersion: apps/v1
              kind: Deployment
              metadata:
                name: web
                labels: {team: [shop]}
                               ^^^^^^ warning type-mismatch
        --- prod/patch.yaml
        apiVersion: apps/v1
        kind: Deployment
        metadata:
          name: web
          labels: {tier: [web]}
                         ^^^^^ warning type-mismatch",
    );
}

#[test]
fn what_a_kustomization_has_commented_out_gets_hints() {
    let with = |entry: &str, level: &str| {
        check(&format!(
            "
        --- live/kustomization.yaml
        configMapGenerator: [{{name: live}}]
        resources:
          {entry}
        --- shop/kustomization.yaml
        resources: [settings.yaml]
        --- shop/settings.yaml
        apiVersion: v1
        kind: ConfigMap
        metadata: {{name: shop}}
        data: {{port: 80}}
                     ^^ {level} type-mismatch"
        ));
    };
    with("# - ../shop", "hint");
    with("# - ../shop\n          - ../shop", "error");
    with("# - ../till", "error");
}

#[test]
fn a_component_may_patch_a_kind_that_its_user_lacks() {
    check(
        "
        --- kustomization.yaml
        configMapGenerator: [{name: shop}]
        components: [mesh]
        --- mesh/kustomization.yaml
        kind: Component
        patches:
          - target: {kind: NetworkPolicy, name: shop}
            patch: '[{op: add, path: /immutable, value: true}]'
          - target: {kind: ConfigMap, name: till}
            ^^^^^^ warning unmatched-patch
            patch: '[{op: add, path: /immutable, value: true}]'",
    );
}

#[test]
fn a_base_may_leave_the_namespace_of_its_own_account_open() {
    let labels = |account: &str| {
        let objects = Fixture::new(
            "
            --- binding.yaml
            apiVersion: rbac.authorization.k8s.io/v1
            kind: ClusterRoleBinding
            metadata: {name: shop}
            roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
            subjects: [{kind: ServiceAccount, name: shop}]
            --- kustomization.yaml
            resources: [binding.yaml, account.yaml]
            ",
        );
        let account = format!("apiVersion: v1\nkind: ServiceAccount\nmetadata: {{{account}}}\n");
        objects.and_file("account.yaml", &account).labels(0)
    };
    assert_eq!(labels("name: shop"), ["hint missing-field"]);
    assert!(labels("name: other").contains(&"error missing-field".into()));
}
