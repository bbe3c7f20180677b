use crate::common::{check, check_fix, check_unsafe_fix, fix_titles};

#[test]
fn a_string_field_rejects_numbers_and_booleans() {
    check(
        "
        apiVersion: v1
        kind: ConfigMap
        metadata:
          name: shop
          annotations:
            expiry: 2031-05-04T09:10:11Z
                    ^^^^^^^^^^^^^^^^^^^^ warning ambiguous-timestamp
          creationTimestamp: null
        data:
          country: NO
                   ^^ error type-mismatch: the boolean false, but `data.country` takes a string: the API server rejects
          port: 8080
                ^^^^ error type-mismatch
          commit: 1e3
                  ^^^ error type-mismatch
          answer: y
                  ^ error type-mismatch
          ssh: 22:22
               ^^^^^ hint ambiguous-number
          dropped: null
        ",
    );
}

#[test]
fn text_in_brackets_is_a_collection() {
    check(
        r#"
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: shop, labels: {}, finalizers: []}
        data:
          settings: {"debug": true}
                    ^^^^^^^^^^^^^^^ error type-mismatch: is a mapping unless it is quoted
          hosts: [a, b]
                 ^^^^^^ error type-mismatch: is a list
          later: [${HOSTS}]
        "#,
    );
}

#[test]
fn a_typed_field_rejects_strings_fractions_and_overflow() {
    check(
        r#"
        apiVersion: apps/v1
        kind: Deployment
        spec:
          replicas: "3"
                    ^^^ error type-mismatch: takes an integer
          minReadySeconds: 2.5
                           ^^^ error type-mismatch
          revisionHistoryLimit: 4000000000
                                ^^^^^^^^^^ error type-mismatch: a 32-bit integer
          progressDeadlineSeconds: 80.0
          paused: "true"
                  ^^^^^^ error type-mismatch: takes a boolean
          selector: web
                    ^^^ error type-mismatch: takes a mapping
          strategy:
            rollingUpdate: {maxSurge: 25%, maxUnavailable: "1"}
                                                           ^^^ error quoted-port: a percentage
        "#,
    );
}

#[test]
fn ports_quantities_and_idioms() {
    check(
        r#"
        apiVersion: v1
        kind: Pod
        spec:
          hostNetwork: yes
                       ^^^ hint ambiguous-boolean
          priority: 010
                    ^^^ warning ambiguous-number: the number 8
          containers:
            - livenessProbe: {httpGet: {port: "8080"}}
                                              ^^^^^^ error quoted-port: a port's name
              readinessProbe: {httpGet: {port: http}}
              resources:
                requests: {cpu: 0.50, memory: 129e6}
                limits: {cpu: "1", memory: 1GB}
                                            ^^ error type-mismatch: a quantity
        status:
          startTime: 2031-05-04T09:10:11Z
                     ^^^^^^^^^^^^^^^^^^^^ hint ambiguous-timestamp
        "#,
    );
}

#[test]
fn file_modes() {
    check(
        "
        apiVersion: v1
        kind: Pod
        spec:
          volumes:
            - secret: {defaultMode: 0644}
                                    ^^^^ hint ambiguous-number
            - secret: {defaultMode: 644}
                                    ^^^ error decimal-file-mode: the API server rejects this
            - secret: {defaultMode: 757}
                                    ^^^ error decimal-file-mode
            - secret: {defaultMode: 1777}
                                    ^^^^ error decimal-file-mode
            - secret: {items: [{mode: 400}]}
                                      ^^^ warning decimal-file-mode: the mode 0620 and not 0400
            - secret: {items: [{mode: 420}, {mode: 256}, {mode: 493}, {mode: 511}, {mode: 504}, {mode: 320}]}
        ---
        apiVersion: example.com/v1
        kind: Undefined
        spec:
          volumes:
            - secret: {defaultMode: 0644}
                                    ^^^^ hint ambiguous-number
            - secret: {defaultMode: 400}
                                    ^^^ warning decimal-file-mode
        ",
    );
}

#[test]
fn keys_become_text_after_they_are_resolved() {
    check(
        "
        apiVersion: v1
        kind: ConfigMap
        data:
          yes: a
          ^^^ warning key-changes: collides with `on`
          on: b
          ^^ warning key-changes: so it becomes `true`
          1.10: c
          ^^^^ warning key-changes: so it becomes `1.1`
          null: d
          ^^^^ error key-changes: rejected
          5671: e
        ",
    );
}

#[test]
fn tags() {
    check(
        r#"
        apiVersion: v1
        kind: ConfigMap
        data:
          a: !!integer 8080
             ^^^^^^^^^^^^^^ warning misleading-tag: as a string
          b: !!int 8080
             ^^^^^^^^^^ error type-mismatch
          c: !!str 8080
          d: !vault secret
             ^^^^^^^^^^^^^ warning misleading-tag: a tag that kubectl does not know
          e: !!int "8080"
             ^^^^^^^^^^^^ error type-mismatch
        "#,
    );
}

#[test]
fn lists_old_versions_and_the_metadata_of_unknown_kinds_are_typed() {
    check(
        r#"
        apiVersion: v1
        kind: List
        items:
          - apiVersion: batch/v1beta1
                        ^^^^^^^^^^^^^ warning unknown-kind
            kind: CronJob
            spec: {suspend: "false"}
                            ^^^^^^^ error type-mismatch
          - apiVersion: example.com/v1
            kind: Undefined
            metadata: {labels: {shard: 7}}
                                       ^ error type-mismatch
            spec: {shard: 7}
            status: {since: 2031-05-04T09:10:11Z}
                            ^^^^^^^^^^^^^^^^^^^^ hint ambiguous-timestamp
        "#,
    );
}

#[test]
fn a_secrets_data_is_base64() {
    check(
        "
        apiVersion: v1
        kind: Secret
        data:
          a: aGk=
          b: not base64
             ^^^^^^^^^^ error type-mismatch: takes base64 text
          c: ENC[AES256_GCM,data:aGk=,type:str]
          d: ${PASSWORD}
        ",
    );
}

#[test]
fn a_value_is_judged_where_an_alias_brings_it() {
    let pod = "
        apiVersion: v1
        kind: Pod
        spec:
          containers:
            - ports: [{containerPort: &port 8080}]
              env: [{name: PORT, value: *port}]
                                        ^^^^^ error type-mismatch: through `*port`
    ";
    check(pod);
    check_unsafe_fix(pod, &pod.replace("value: *port", "value: \"8080\""));
}

#[test]
fn a_merged_value_is_judged_unless_it_is_overridden() {
    check(
        "
        apiVersion: v1
        kind: ConfigMap
        x-base: &base {a: 1}
        ^^^^^^ error unknown-field
        metadata:
          name: shop
          labels:
            <<: *base
                ^^^^^ error type-mismatch
        data:
          <<: *base
          a: one
        ",
    );
}

#[test]
fn safe_fixes_go_both_ways() {
    check_fix(
        r#"
        apiVersion: v1
        kind: Pod
        spec:
          hostPID: "yes"
          hostIPC: yes
          priority: 010
          volumes: [{secret: {defaultMode: 644}}, {secret: {defaultMode: 400}}]
          containers: [{args: [250, NO], ports: [{containerPort: "80"}]}]
        "#,
        r#"
        apiVersion: v1
        kind: Pod
        spec:
          hostPID: true
          hostIPC: yes
          priority: 010
          volumes: [{secret: {defaultMode: 0644}}, {secret: {defaultMode: 400}}]
          containers: [{args: ["250", "NO"], ports: [{containerPort: 80}]}]
        "#,
    );
}

#[test]
fn a_typed_field_is_never_offered_quotes() {
    let titles = |entry: &str| fix_titles(&format!("apiVersion: v1\nkind: Pod\nspec: {{{entry}}}"));
    assert_eq!(titles("hostPID: ‸no"), ["Write `false`"]);
    assert_eq!(titles("priority: ‸010"), ["Write `8`, reading it as octal", "Write `10`, reading it as decimal"]);
    assert_eq!(titles("priority: ‸'5'"), ["Unquote this value"]);
    assert_eq!(titles("priority: ‸!!integer 5"), ["Remove the tag"]);
}

#[test]
fn a_patch_directive_is_no_quantity() {
    check("apiVersion: v1\nkind: ResourceQuota\nspec:\n  hard:\n    $patch: replace");
}

#[test]
fn a_merge_overwrites_the_keys_above_it() {
    check(
        "
        apiVersion: v1
        kind: ConfigMap
        shared: &shared {port: 80}
        ^^^^^^ warning unknown-field
        data:
          port: web
          <<: *shared
              ^^^^^^^ error type-mismatch
        metadata:
          name: shop
          labels:
            <<: *shared
            port: web
        ",
    );
}

#[test]
fn a_number_key_collides_with_its_quoted_twin() {
    check(
        r#"
        apiVersion: v1
        kind: ConfigMap
        data:
          80: web
          ^^ warning key-changes: collides with `"80"`
          "80": shop
          81: other
        "#,
    );
}

#[test]
fn no_fix_leads_to_another_rejection_or_to_base_60() {
    let pod = |mode| {
        format!(
            "apiVersion: v1\nkind: Pod\nspec:\n  priority: 22:22\n  volumes:\n    - secret: {{defaultMode: {mode}}}"
        )
    };
    check_unsafe_fix(&pod("\"644\""), &pod("0644"));
}

#[test]
fn a_password_that_begins_with_a_bang_is_a_tag() {
    let before = "
        apiVersion: v1
        kind: Secret
        stringData:
          password: !Secret123
                    ^^^^^^^^^^ warning misleading-tag: leaves the value empty
    ";
    check(before);
    check_unsafe_fix(before, "apiVersion: v1\nkind: Secret\nstringData:\n  password: \"!Secret123\"");
}
