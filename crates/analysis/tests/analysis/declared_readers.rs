use crate::common::check;

#[test]
fn a_declared_reader_that_changes_text_is_an_error() {
    check(
        "
        # yamlens: readers=psych
        ports: 8080,8443
               ^^^^^^^^^ error reader-mismatch: a string for both YAML specifications
        listen: :8080
                ^^^^^ error reader-mismatch: a symbol
        country: NO
                 ^^ warning ambiguous-boolean: Psych
        port: 8080
        ",
    );
}

#[test]
fn pulumi_makes_a_date_of_an_annotation() {
    check(
        "
        # yamlens: consumer=pulumi
        apiVersion: v1
        kind: ConfigMap
        metadata:
          name: shop
          annotations:
            expiry: 2031-05-04T09:10:11Z
                    ^^^^^^^^^^^^^^^^^^^^ error reader-mismatch: js-yaml 3
        ",
    );
}

#[test]
fn an_emitter_drops_quotes_that_kubectl_needs() {
    check(
        r#"
        # yamlens: rewritten-by=psych
        apiVersion: v1
        kind: Pod
        spec:
          containers:
            - args: ["1e3", "8080", "NO", !!str 7e41]
                     ^^^^^ error quotes-lost: Quoting cannot prevent this
                                          ^^^^^^^^^^ error quotes-lost
              resources: {limits: {memory: "129e6"}}
        "#,
    );
}

#[test]
fn shorthands_say_which_releases_they_stand_for() {
    check(
        r#"
        --- krane.yaml
        # yamlens: consumer=krane
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: build}
        data: {commit: "1e3"}
                       ^^^^^ error quotes-lost: Krane before 2.0
        --- pulumi.yaml
        # yamlens: consumer=pulumi
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: build}
        data: {day: 2031-05-04}
                    ^^^^^^^^^^ error reader-mismatch: up to 0.25.2
        "#,
    );
}

#[test]
fn psych_puts_quotes_around_a_lone_letter() {
    check(
        "
        # yamlens: rewritten-by=psych
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: answers}
        immutable: y
                   ^ error type-mismatch: Psych reads `y` as a string
        data: {proceed: y}
                        ^ hint ambiguous-boolean
        ",
    );
}
