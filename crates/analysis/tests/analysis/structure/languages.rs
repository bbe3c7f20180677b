//! Mistakes inside values: where they are marked, how sure they are, and their fixes.

use super::{object, pod};
use crate::common::{check, check_unsafe_fix};

fn cron_job(fields: &str) -> String {
    let job = "  jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}\n";
    object("batch/v1", "CronJob", "spec:") + &super::indented(fields, 2) + job
}

fn alerts(rules: &str) -> String {
    let head = "spec:\n  groups:\n    - name: till\n      rules:";
    object("monitoring.coreos.com/v1", "PrometheusRule", head) + &super::indented(rules, 8)
}

fn role(rules: &str) -> String {
    object("rbac.authorization.k8s.io/v1", "ClusterRole", "rules:") + &super::indented(rules, 2)
}

#[test]
fn a_schedule_and_its_zone_are_marked_where_they_are_wrong() {
    let before = cron_job(
        "
        schedule: '15 30 * * *'
                      ^^ error invalid-value: the hour 30 is past 23
        timeZone: Europe/Olso
                  ^^^^^^^^^^^ error invalid-value: write `Europe/Oslo`",
    );
    check(&before);
    check_unsafe_fix(&before, &cron_job("schedule: '15 30 * * *'\ntimeZone: Europe/Oslo"));
}

#[test]
fn a_pattern_for_durations_or_addresses_is_put_in_words() {
    let source = |fields: &str| object("source.toolkit.fluxcd.io/v1", "OCIRepository", fields);
    let before = source(
        "
        spec:
          interval: 1d
                    ^^ warning invalid-value: write `24h`
          timeout: 2h
                   ^^ warning invalid-value: write `120m`
          url: example.org/ledger
               ^^^^^^^^^^^^^^^^^^ warning invalid-value: must begin with `oci://`",
    );
    check(&before);
    check_unsafe_fix(&before, &source("spec:\n  interval: 24h\n  timeout: 120m\n  url: oci://example.org/ledger"));
}

#[test]
fn a_duration_that_only_the_controller_reads_is_a_warning() {
    check(&object(
        "cert-manager.io/v1",
        "Certificate",
        "
        spec:
          secretName: shop
          issuerRef: {name: house}
          duration: 60d
                    ^^^ warning unusable-value: write `1440h`
          renewBefore: 360h",
    ));
}

#[test]
fn a_quantity_gets_the_unit_of_kubernetes() {
    let before = pod("
        resources:
          limits:
            memory: 256MB
                       ^^ error type-mismatch: write `256Mi`");
    check(&before);
    check_unsafe_fix(&before, &pod("resources:\n  limits:\n    memory: 256Mi"));
}

#[test]
fn an_image_is_judged_in_a_pod_and_in_a_kustomization() {
    check(&object(
        "v1",
        "Pod",
        "
        spec:
          containers:
            - {name: a, image: example.com/shop//till}
                                               ^^ warning unusable-value: write `example.com/shop/till`
            - {name: b, image: YOUR_IMAGE}
                               ^^^^^^^^^^ hint unusable-value: yet to be filled in
            - {name: c, image: 'localhost:5000/till:1.4'}",
    ));
    check(
        "
        apiVersion: kustomize.config.k8s.io/v1beta1
        kind: Kustomization
        images:
          - name: till
            newTag: v1.4+build
                        ^ warning unusable-value: tag cannot have `+`",
    );
}

#[test]
fn promql_is_marked_inside_any_style_of_scalar() {
    let before = alerts(
        r#"
        - record: a
          expr: sum(rate(errors[5m]))) > 1
                                     ^ warning unusable-value: this `)` closes nothing
        - record: b
          expr: |
            sum(up)
              / sum(rtae(errors{job="a"}[5m]))
                    ^^^^ warning unusable-value: write `rate`
        - record: c
          expr: "rate(errors{job=\"a\"}[5min])"
                                        ^^^^ warning unusable-value: the unit must be
        - record: d
          expr: a < 1 and b > 2"#,
    );
    check(&before);
    let after = r#"
        - record: a
          expr: sum(rate(errors[5m]))) > 1
        - record: b
          expr: |
            sum(up)
              / sum(rate(errors{job="a"}[5m]))
        - record: c
          expr: "rate(errors{job=\"a\"}[5m])"
        - record: d
          expr: a < 1 and b > 2"#;
    check_unsafe_fix(&before, &alerts(after));
}

#[test]
fn the_actions_of_an_alert_are_its_own() {
    check(&alerts(
        "
        - alert: Down
          expr: up == 0
          annotations:
            summary: No till in {{ $labels.store }} for {{ $value | humanizeDuration }}
            store: In {{ $label.store }}
                         ^^^^^^ warning unusable-value: the variable `$label` is not declared
            description: '{{ if $value }} tills'
                          ^^^^^^^^^^^^^^^ warning unusable-value: no `end` closes this action",
    ));
}

#[test]
fn an_alert_cannot_print_a_label_that_its_expression_drops() {
    check(&alerts(
        "
        - alert: Queue
          expr: sum by (store) (waiting) > 50
          annotations:
            summary: Till {{ $labels.till }} in {{ $labels.store }}
                             ^^^^^^^^^^^^ warning unusable-value: has no label `till`
            description: 'Orders wait{{ if $labels.lane }} in {{ $labels.lane }}{{ end }}'",
    ));
}

#[test]
fn an_external_secret_has_templates_and_a_monitor_regular_expressions() {
    check(&object(
        "external-secrets.io/v1",
        "ExternalSecret",
        "
        spec:
          target:
            template:
              data:
                user: '{{ .db-user }}'
                      ^^^^^^^^^^^^^^^^ warning unusable-value: can only be read with `index`
                name: '{{ .name | b64dec | upper }}'",
    ));
    check(&object(
        "monitoring.coreos.com/v1",
        "ServiceMonitor",
        "
        spec:
          selector: {}
          endpoints:
            - port: web
              metricRelabelings:
                - regex: (?!go_).*
                         ^^^ warning unusable-value: looks ahead or behind",
    ));
}

#[test]
fn a_near_miss_in_a_role_grants_nothing() {
    let before = role(
        "
        - apiGroups: [core]
                      ^^^^ warning unusable-value: no API group `core`
          resources: [pods]
          verbs: [get, lsit]
                       ^^^^ warning unusable-value: did you mean `list`?
        - apiGroups: [apps]
          resources: [deployment]
                      ^^^^^^^^^^ warning unusable-value: did you mean `deployments`?
          verbs: [get]",
    );
    check(&before);
    let after = "
        - apiGroups: [\"\"]
          resources: [pods]
          verbs: [get, list]
        - apiGroups: [apps]
          resources: [deployments]
          verbs: [get]";
    check_unsafe_fix(&before, &role(after));
}

#[test]
fn a_role_may_have_other_words_and_wrong_ones_beside_right_ones() {
    check(&role(
        "
        - apiGroups: ['', core]
          resources: [pods, pod, pods/log, namespaces/finalize]
          verbs: [get, set, proxy]
        - apiGroups: [example.com]
          resources: [deployment]
          verbs: [get]",
    ));
}

#[test]
fn a_repeated_variable_is_a_warning() {
    check(&pod("
        env:
          - {name: MODE, value: fast}
          - {name: MODE, value: slow}
                   ^^^^ warning unusable-value: has `MODE` twice"));
}

#[test]
fn an_encoded_word_has_no_line_break_but_a_file_may() {
    let secret = |data: &str| object("v1", "Secret", data);
    let before = secret(
        "
        data:
          password: d29yZAo=
                    ^^^^^^^^ warning trailing-newline: ends with a line break
          app.conf: d29yZAo=
          auth: YTpiCg==",
    );
    check(&before);
    check_unsafe_fix(&before, &secret("data:\n  password: d29yZA==\n  app.conf: d29yZAo=\n  auth: YTpiCg=="));
}

#[test]
fn a_secret_has_what_its_type_needs() {
    check(&object(
        "v1",
        "Secret",
        "
        type: kubernetes.io/dockerconfigjson
        data:
          .dockerconfigjson: d29yZA==
                             ^^^^^^^^ error invalid-value: not a JSON object",
    ));
    check(
        "
        apiVersion: v1
        ^^^^^^^^^^ error missing-field: `data.username`
        kind: Secret
        metadata: {name: shop}
        type: kubernetes.io/basic-auth
        stringData: {user: ann}",
    );
    check(&object("v1", "Secret", "type: kubernetes.io/basic-auth\nstringData: {password: ''}"));
}

#[test]
fn what_the_api_server_lets_pass_is_quiet() {
    check(&pod("envFrom:\n  - configMapRef: {name: a-}"));
    check(&object("v1", "LimitRange", "spec:\n  limits:\n    - {type: openshift.io/Image, max: {storage: 1Gi}}"));
    let backend = "spec:\n  defaultBackend:\n    service: {name: a, port: {name: web, number: 0}}";
    check(&object("networking.k8s.io/v1", "Ingress", backend));
    check(&object(
        "autoscaling/v2",
        "HorizontalPodAutoscaler",
        "
        spec:
          scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}
          maxReplicas: 3
          metrics:
            - type: Pods
              pods: {metric: {name: a}, target: {type: AverageValue, averageValue: '1', averageUtilization: 5}}",
    ));
}
