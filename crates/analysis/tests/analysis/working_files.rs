//! Files that look wrong, and work.

use crate::common::{Fixture, check};

#[test]
fn a_tool_may_supply_or_ignore_a_name() {
    check(
        "
        --- crd.yaml
        apiVersion: apiextensions.k8s.io/v1
        kind: CustomResourceDefinition
        metadata: {name: tasks.tekton.dev}
        spec:
          group: tekton.dev
          scope: Namespaced
          names: {kind: Task, plural: tasks}
          versions:
            - name: v1
              served: true
              storage: true
              schema:
                openAPIV3Schema:
                  type: object
                  properties:
                    spec:
                      type: object
                      properties:
                        steps:
                          type: array
                          items: {type: object, required: [name, image], properties: {name: {type: string}, image: {type: string}}}
        --- task.yaml
        apiVersion: tekton.dev/v1
        kind: Task
        metadata: {name: build}
        spec:
          steps:
            - image: alpine
            - name: test
              ^^^^ warning missing-field: `image`
        --- .git/HEAD
        --- config/webhook/manifests.yaml
        path: /mutate-tekton-dev-v1-task
        --- tests/assert.yaml
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: shop}
        data:
          settings:
            (contains(@, 'fast')): true
        --- nameless.yaml
        apiVersion: template.openshift.io/v1
        kind: Template
        metadata: {labels: {app: shop}}
                  ^^^^^^^^^^^^^^^^^^^^^ hint missing-field
        objects: []
        --- template.yaml
        apiVersion: template.openshift.io/v1
        kind: Template
        metadata: {name: ShopTemplate}
                         ^^^^^^^^^^^^ hint invalid-value
        objects: []
        ",
    );
}

#[test]
fn what_changes_nothing_is_a_hint() {
    check(
        "
        --- .readthedocs.yaml
        version: 2
        version: 2
        ^^^^^^^ hint duplicate-key
        --- job.yaml
        image: {REGISTRY}/shop
                         ^^^^^ hint not-checked
        ",
    );
}

#[test]
fn a_missing_file_may_be_written_by_a_script_or_no_longer_needed() {
    check(
        "
        --- hook/kustomization.yaml
        resources: [all.yaml]
                    ^^^^^^^^ hint missing-file: `render`
        --- hook/render
        #!/bin/sh
        # Writes all.yaml
        --- archived-tasks/kustomization.yaml
        resources: [gone.yaml]
                    ^^^^^^^^^ hint missing-file
        ",
    );
}

#[test]
fn a_template_that_is_never_installed_need_not_print_an_object() {
    check(
        r#"
        --- tools/templates/trial.yaml
        name: "{{ .Values.name }}"
        --- test-charts/names/Chart.yaml
        {apiVersion: v2, name: names, version: 1.0.0}
        --- test-charts/names/templates/name.yaml
        {{- $helper := "" }}
        {{- if .Values.style }}{{ $helper = "names.short" }}{{ else }}{{ fail "no style" }}{{ end }}
        name: {{ include $helper . | quote }}
        --- test-charts/names/templates/chart.yaml
        name: {{ .Chart.Name | quote }}
        "#,
    );
}

#[test]
fn an_archive_a_blank_and_a_dated_format_get_hints() {
    check(
        "
        --- _archived/settings.yaml
        {apiVersion: v1, kind: ConfigMap, metadata: {name: old}, data: {port: 80}}
                                                                              ^^ hint type-mismatch: archived
        --- binding.yaml
        apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRoleBinding
        metadata: {name: shop}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: shop}
        subjects:
          - kind: ServiceAccount
            ^^^^ hint missing-field: filled in
            # namespace: <your-namespace>
            name: shop
        --- manifest.yaml
        version: 2021-03-15
                 ^^^^^^^^^^ hint ambiguous-timestamp
        ",
    );
}

#[test]
fn what_the_operator_sdk_generates_is_not_missed() {
    let labels = |recipe: &str| {
        Fixture::of_file("config/manifests/kustomization.yaml", "resources: [bases/shop.clusterserviceversion.yaml]\n")
            .and_file("Makefile", &format!("bundle:\n\t{recipe}\n"))
            .labels(0)
    };
    assert_eq!(labels("$(OPERATOR_SDK) generate kustomize manifests -q"), ["hint missing-file"]);
    assert_eq!(labels("kustomize build config/manifests"), ["warning missing-file"]);
}
