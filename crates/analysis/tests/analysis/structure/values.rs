use super::{object, pod};
use crate::common::{check, check_unsafe_fix};

#[test]
fn a_word_of_an_enum_is_respelt() {
    let before = pod("
        imagePullPolicy: 'IF_NOT_PRESENT'
                         ^^^^^^^^^^^^^^^^ error invalid-value: did you mean `IfNotPresent`?");
    check(&before);
    check_unsafe_fix(&before, &pod("imagePullPolicy: 'IfNotPresent'"));
}

#[test]
fn names_ports_and_resources_have_their_rules() {
    check(&pod("
        ports:
          - name: http_main
                  ^^^^^^^^^ error invalid-value: did you mean `http-main`?
            containerPort: 70000
                           ^^^^^ error invalid-value: must be from 1 to 65535
          - {name: admin, containerPort: 81}
          - {name: admin, containerPort: 82}
                   ^^^^^ error invalid-value: two items with the same `name`
        resources:
          requests:
            memory: 1Gi
                    ^^^ error invalid-value: must be at most `resources.limits.memory`, which is `1000Mi`
            cpu: 500m
          limits:
            memory: 1000Mi
            cpu: 0.5
            cpus: 2
            ^^^^ error invalid-value: a key of `containers[].resources.limits` must be `cpu`"));
}

#[test]
fn some_fields_exclude_each_other() {
    check(&pod("
        env:
          - name: MODE
            value: fast
            valueFrom: {fieldRef: {fieldPath: metadata.name}}
            ^^^^^^^^^ error invalid-value: cannot have both `value` and `valueFrom`"));
    check(&object(
        "v1",
        "Service",
        "
        spec:
          ports:
            - {port: 80, nodePort: 30080}
                                   ^^^^^ error invalid-value: cannot be set when `type` is `ClusterIP`",
    ));
}

#[test]
fn a_selector_must_match_its_template() {
    check(&object(
        "apps/v1",
        "Deployment",
        "
        spec:
          selector:
            matchLabels: {app: shop}
                               ^^^^ error invalid-value: where `app` is `store`
          template:
            metadata:
              labels: {app: store}
            spec:
              containers: [{name: shop, image: shop}]",
    ));
}

#[test]
fn a_schedule_has_five_fields_in_their_ranges() {
    let job = |schedule: &str| {
        let template = "{spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}";
        object("batch/v1", "CronJob", &format!("spec:\n  jobTemplate: {template}\n  schedule: {schedule}"))
    };
    for sound in ["'@daily'", "'*/5 0-6,22 ? JAN-mar sun'"] {
        check(&job(sound));
    }
    check(&job("0 0 * * 7\n                    ^ error invalid-value: write `0 0 * * 0`"));
    check(&job("0 0 0 * * *\n            ^^^^^^^^^^^ error invalid-value: needs 5 fields"));
}

#[test]
fn a_micro_time_has_six_fraction_digits() {
    check(&object(
        "coordination.k8s.io/v1",
        "Lease",
        "
        spec:
          acquireTime: '2031-05-04T09:10:11.000000Z'
          renewTime: '2031-05-04T09:10:11Z'
                     ^^^^^^^^^^^^^^^^^^^^^^ error type-mismatch: six fraction digits",
    ));
}

#[test]
fn text_to_be_filled_in_is_a_hint_and_a_placeholder_is_nothing() {
    check(
        "
        apiVersion: v1
        kind: ConfigMap
        metadata:
          name: <your-name>
                ^^^^^^^^^^^ hint invalid-value
          namespace: TEAM_NAME
                     ^^^^^^^^^ hint invalid-value
          labels:
            release: \"${RELEASE}\"
            team: \"{{ team }}\"
    ",
    );
}

#[test]
fn the_key_of_a_config_map_cannot_be_empty() {
    check(&object(
        "v1",
        "ConfigMap",
        "
        data:
          '': small
          ^^ error invalid-value: is empty
          size: ''",
    ));
}
