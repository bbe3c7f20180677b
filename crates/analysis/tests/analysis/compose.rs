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
            image: nginx
            user: 1000
                  ^^^^ error type-mismatch
            command: [sleep, 10]
                             ^^ error type-mismatch
            restart: no
                     ^^ hint ambiguous-boolean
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
        "services: {web: {image: nginx, ports: [2244:22]}}",
        r#"services: {web: {image: nginx, ports: ["2244:22"]}}"#,
    );
}

#[test]
fn recognised_by_name_or_by_shape() {
    assert_eq!(consumer("--- docker-compose.prod.yml\nservices: {web: {}}"), "compose");
    assert_eq!(consumer("--- stack.yml\nservices: {web: {build: .}}\nvolumes: {}"), "compose");
    assert_eq!(consumer("services: {db: {image: postgres}}\nsteps: []"), "yaml");
}

#[test]
fn strings_that_compose_parses_must_have_their_form() {
    check(
        r#"
        --- compose.yaml
        services:
          web:
            image: nginx
            hostname: 2031-05-04
                      ^^^^^^^^^^ error unsupported-yaml
            logging: {options: {compress: true, max-file: 3, timeout: 3}}
                                          ^^^^ error type-mismatch
            volumes: [{type: tmpfs, target: /x, tmpfs: {mode: "01777", size: "1 GiB"}}]
                                                              ^^^^^^^ error type-mismatch
            healthcheck: {interval: 30, timeout: "5", start_period: 1m30s, retries: "3"}
                                    ^^ error type-mismatch: a duration with a unit
                                                 ^^^ error type-mismatch
            mem_limit: "512Mi"
                       ^^^^^^^ error type-mismatch: a size
            tty: "maybe"
                 ^^^^^^^ error type-mismatch: a boolean
            ports: ["53:53/udp", "[::1]:80-81:80-81", "80:80/tpc", "99999:80", "${PORT}:80"]
                                                      ^^^^^^^^^^^ error type-mismatch
                                                                   ^^^^^^^^^^ error type-mismatch
        "#,
    );
}

#[test]
fn no_fix_makes_a_string_that_compose_cannot_parse() {
    check_fix(
        "services: {a: {image: b, stop_grace_period: 30, volumes: [{type: tmpfs, target: /x, tmpfs: {mode: 1777}}]}}",
        "services: {a: {image: b, stop_grace_period: 30, volumes: [{type: tmpfs, target: /x, tmpfs: {mode: 01777}}]}}",
    );
}

#[test]
fn the_structure_of_a_file_that_stands_alone() {
    check(
        "
        --- compose.yaml
        x-anything: [1]
        services:
          web:
            image: nginx
            x-note: {any: thing}
            enviroment: {A: b}
            ^^^^^^^^^^ error unknown-field: did you mean `environment`?
            teleport: true
            ^^^^^^^^ warning unknown-field
            cap_add: [NET_RAW, NET_RAW]
            cgroup: ${CGROUP}
            mem_limit: 512Mi
                       ^^^^^ error type-mismatch: a size
            depends_on: {db: {condition: service_helthy}}
                                         ^^^^^^^^^^^^^^ error invalid-value
            volumes: [{target: /data}]
                      ^^^^^^^^^^^^^^^ error missing-field: `type`
            command: {run: it}
                     ^^^^^^^^^ error type-mismatch
          db: {restart: always, hostname: db}
              ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ warning missing-field: `image`
        ",
    );
}

#[test]
fn a_file_that_is_merged_need_not_be_whole() {
    check(
        "
        --- compose.yaml
        services:
          web: {restart: always, hostname: web}
          worker: {extends: web, ulimits: {nofile: {soft: 1}}}
        --- compose.override.yaml
        services:
          web:
            image: nginx
            ulimits: {nofile: {soft: 1}}
            ports: !reset {}
            environment: DEBUG=1
                         ^^^^^^^ warning type-mismatch
            hostnme: local
            ^^^^^^^ error unknown-field
        ",
    );
}

#[test]
fn names_are_defined_and_variables_are_text() {
    check(
        r#"
        --- compose.yaml
        services:
          web:
            image: nginx
            depends_on: [databse]
                         ^^^^^^^ warning missing-field: did you mean `database`?
            networks: {default: , back: }
                                  ^^^^ warning missing-field: nothing in `networks`
            volumes: ["rows:/a", "./rows:/b", "C:/rows:/c", "logs:/d", "${DATA}:/e"]
                                                            ^^^^^^^^^ warning missing-field
            ports: ${PORTS}
                   ^^^^^^^^ warning invalid-value
          database: {image: postgres}
        volumes: {rows: }
        --- .devcontainer/compose.yaml
        services:
          web: {restart: always, depends_on: [database]}
        --- whole/compose.yaml
        include: [parts/web/compose.yaml]
        networks: {back: }
        --- whole/parts/web/compose.yaml
        services:
          web: {image: nginx, networks: [back]}
        --- layered/compose.yaml
        services:
          web: {image: nginx, depends_on: [database]}
        --- layered/compose.override.yaml
        services:
          database: {image: postgres}
        "#,
    );
}

#[test]
fn a_service_may_be_defined_in_a_folder_of_its_name() {
    check(
        "
        --- shop/compose.yaml
        services:
          shop:
            image: shop
            depends_on: [queue, cache]
                                ^^^^^ warning missing-field
        --- queue/compose.yaml
        services: {queue: {image: queue}}
        ",
    );
}

#[test]
fn a_backslash_in_a_double_quoted_command_does_not_reach_the_shell() {
    check(
        r#"
        --- compose.yaml
        services:
          shop:
            image: shop
            entrypoint: >
              sh -c "
              mkdir /data && \
              echo done"
            command: >
              sh -c '
              mkdir /data && \
              ^^^^^^^^^^^^^^^^ warning folded-script
              echo done'
        "#,
    );
}
