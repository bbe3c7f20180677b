//! What shows only once a release's values lie over the defaults of its chart.

use crate::common::check;

/// A release of the fetched chart `shop` with these lines under its `spec`, and then that chart's other files.
#[track_caller]
fn check_release(lines: &str, chart_files: &str) {
    check(&format!(
        "
        --- release.yaml
        apiVersion: source.toolkit.fluxcd.io/v1
        kind: HelmRepository
        metadata: {{name: charts}}
        spec: {{url: https://charts.example.com}}
        ---
        apiVersion: helm.toolkit.fluxcd.io/v2
        kind: HelmRelease
        metadata: {{name: shop}}
        spec:
          interval: 1h
          chart:
            spec:
              sourceRef: {{kind: HelmRepository, name: charts}}
              chart: shop{lines}
        --- .fetched/shop/Chart.yaml
        name: shop
        version: 1.0.0{chart_files}"
    ));
}

const WITH_SCHEMA: &str = r#"
        --- .fetched/shop/values.yaml
        image: {repository: shop}
        disks: {}
        --- .fetched/shop/values.schema.json
        {"properties": {
          "image": {"required": ["repository", "tag"]},
          "disks": {"additionalProperties": {"oneOf": [
            {"additionalProperties": false, "properties": {"type": {"const": "claim"}, "size": {}}, "required": ["size"]},
            {"additionalProperties": false, "properties": {"type": {"const": "files"}, "name": {}, "id": {}},
             "oneOf": [{"required": ["name"]}, {"required": ["id"]}]}
          ]}}
        }}"#;

#[test]
fn a_required_key_may_come_from_the_defaults() {
    check_release(
        "
          values:
            image: {tag: v1}
            disks:
              data: {size: 1Gi}",
        WITH_SCHEMA,
    );
}

#[test]
fn a_required_key_that_nobody_gives_is_missing() {
    check_release(
        "
                     ^^^^ error missing-field: `image` lacks `tag`",
        WITH_SCHEMA,
    );
    check_release(
        "
          values:
            image: {tag: v1, repository: null}
            ^^^^^ error missing-field: `image` lacks `repository`",
        WITH_SCHEMA,
    );
}

#[test]
fn the_keys_that_are_there_choose_the_alternative() {
    check_release(
        "
          values:
            image: {tag: v1}
            disks:
              settings: {type: files}
              ^^^^^^^^ error missing-field: lacks `id`, or else `name`
              mixed: {type: files, size: 1Gi}
              ^^^^^ error invalid-value: has `size` and `type`, which do not go together
              unheard: {type: tape}
                              ^^^^ error invalid-value",
        WITH_SCHEMA,
    );
}

#[test]
fn nothing_is_missing_without_the_schema_or_beside_unseen_values() {
    check_release("\n          install: {disableSchemaValidation: true}", WITH_SCHEMA);
    check_release("\n          valuesFrom: [{kind: Secret, name: made-by-hand}]", WITH_SCHEMA);
}

const WITH_EMPTY_DEFAULT: &str = "
        --- .fetched/shop/values.yaml
        web: {image: ''}
        --- .fetched/shop/templates/pod.yaml
        apiVersion: v1
        kind: Pod
        metadata: {name: shop}
        spec:
          containers:
            - name: one
              image: {{ .Values.web.image }}
            - name: two
              image: {{ .Values.web.image }}";

#[test]
fn an_empty_default_is_one_finding_at_the_release() {
    check_release(
        "
                     ^^^^ error missing-field: `web.image` is left empty",
        WITH_EMPTY_DEFAULT,
    );
    check_release("\n          values: {web: {image: shop}}", WITH_EMPTY_DEFAULT);
}

#[test]
fn an_empty_default_of_a_chart_that_nobody_installs_is_no_finding() {
    check(
        "
        --- Chart.yaml
        name: shop
        version: 1.0.0
        --- values.yaml
        item: ''
        --- templates/secret.yaml
        apiVersion: external-secrets.io/v1
        kind: ExternalSecret
        metadata: {name: shop}
        spec:
          data:
            - secretKey: user
              remoteRef:
                # The item in the vault
                key: {{ .Values.item }}
                     ^^^^^^^^^^^^^^^^^^ hint unquoted-action
                # Its field
                property: user
        ",
    );
}

#[test]
fn an_empty_value_of_the_release_is_marked_itself() {
    check_release(
        "
          values: {web: {image: ''}}
                                ^^ error missing-field: lacks `image`",
        WITH_EMPTY_DEFAULT,
    );
}

#[test]
fn a_number_that_a_named_template_hands_to_int_is_still_the_value() {
    check_release(
        "
          values: {copies: -1}
                           ^^ error invalid-value: at least 0",
        r#"
        --- .fetched/shop/values.yaml
        copies: 1
        --- .fetched/shop/templates/budget.yaml
        {{- define "same" }}{{ toYaml . }}{{ end }}
        apiVersion: policy/v1
        kind: PodDisruptionBudget
        metadata: {name: shop}
        spec: {{- dict "minAvailable" (include "same" .Values.copies | int) | toYaml | nindent 2 }}"#,
    );
}

#[test]
fn an_imported_value_of_the_wrong_type_is_marked_at_the_action_alone() {
    check(
        "
        --- Chart.yaml
        name: shop
        version: 1.0.0
        dependencies:
          - {name: till, version: 1.0.0, import-values: [{child: shared, parent: taken}]}
        --- templates/settings.yaml
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: shop}
        data:
          weeks: {{ .Values.taken.weeks }}
                 ^^^^^^^^^^^^^^^^^^^^^^^^^ error type-mismatch
        --- charts/till/Chart.yaml
        name: till
        version: 1.0.0
        --- charts/till/values.yaml
        shared: {weeks: 6}
        ",
    );
}
