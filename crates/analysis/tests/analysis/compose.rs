//! The verdicts here are those of `docker-compose config` 5.5.1.

use crate::common::{check, check_fix, consumer};

#[test]
fn fields_that_take_only_a_string() {
    check(
        "
        --- compose.yaml
        version: 3.8
                 ^^^ error type-mismatch: Compose rejects this
        services:
          web:
            user: 1000
                  ^^^^ error type-mismatch
            command: [sleep, 10]
                             ^^ error type-mismatch
            restart: no
                     ^^ warning ambiguous-boolean
            ports: [80, 8088:80, 2244:22]
                                 ^^^^^^^ warning ambiguous-number
            privileged: yes
                        ^^^ hint ambiguous-boolean
            cpus: 0.50
            deploy: {replicas: '2'}
            secrets: [{source: key, mode: 0440}]
                                          ^^^^ hint ambiguous-number
        ",
    );
}

#[test]
fn variables_become_text() {
    check(
        "
        --- compose.yaml
        x-common: &common
          RUNTIME: 3.10
        services:
          web:
            environment:
              <<: *common
                  ^^^^^^^ warning lost-text: `3.1`
              WORKERS: 4
              VERBOSE: true
              INHERITED:
              LIMIT: 1000000.5
                     ^^^^^^^^^ warning lost-text: `1.0000005e+06`
              SINCE: 2020-01-01
                     ^^^^^^^^^^ warning ambiguous-timestamp
              1: one
              ^ error key-changes
        ",
    );
}

#[test]
fn null_is_rejected_unless_a_merge_may_fill_it() {
    check(
        "
        --- compose.yaml
        services:
          web:
            environment:
            ^^^^^^^^^^^ error type-mismatch: an empty value as null
            hostname: ~
                      ^ error type-mismatch
            command:
            ports: !reset null
            networks: {default: }
          worker:
            extends: web
            hostname:
        volumes:
          data:
        --- compose.override.yaml
        services:
          web:
            ports:
        --- template/compose.yaml
        services:
          web:
            ports:
            {{- range .ports }}
            {{ . }}
            {{- end }}
        ",
    );
}

#[test]
fn quoting_is_safe() {
    check_fix(
        "services: {web: {image: nginx, restart: no, ports: [2244:22]}}",
        r#"services: {web: {image: nginx, restart: "no", ports: ["2244:22"]}}"#,
    );
}

#[test]
fn recognised_by_name_or_by_shape() {
    assert_eq!(consumer("--- docker-compose.prod.yml\nservices: {web: {}}"), "compose");
    assert_eq!(consumer("--- stack.yml\nservices: {web: {build: .}}\nvolumes: {}"), "compose");
    assert_eq!(consumer("services: {db: {image: postgres}}\nsteps: []"), "yaml");
}
