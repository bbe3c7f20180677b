//! What each tool does with a value of another type. The verdicts for Prometheus, Alertmanager, Task, pre-commit
//! and Talos are those of the tools themselves.

use crate::common::check;

#[test]
fn prometheus_and_alertmanager_keep_text_and_refuse_the_rest() {
    check(
        r#"
        --- rules.yml
        groups:
          - name: 1.10
            interval: 30
                      ^^ warning unusable-value
            limit: "5"
                   ^^^ warning type-mismatch
            rules:
              - {alert: Down, expr: 1, for: 0}
              - {alert: Slow, expr: up, for: 5}
                                             ^ warning unusable-value
        --- prometheus.yml
        scrape_configs:
          - job_name: shop
            honor_labels: "true"
                          ^^^^^^ warning type-mismatch
            static_config: []
            ^^^^^^^^^^^^^ warning unknown-field: `static_configs`
            consul_sd_configs: []
            params: {module: web}
                             ^^^ warning type-mismatch
        --- alertmanager.yml
        route:
          group_wait: 30
                      ^^ warning unusable-value
          group_by: cluster
                    ^^^^^^^ warning type-mismatch
        receivers:
          - name: pager
            pushover_configs: [{html: true}]
            jira_configs: [{description: {template: Down}}]
        "#,
    );
}

#[test]
fn task_prints_variables_again_and_pre_commit_converts_nothing() {
    check(
        r#"
        --- Taskfile.yml
        vars: {GO: 1.20, PORTS: [80], FAST: true}
                   ^^^^ warning lost-text
        tasks:
          test:
            env: {PYTHON: 3.10}
                          ^^^^ warning lost-text
            silent: "true"
                    ^^^^^^ warning type-mismatch
          lint:
            silent: yes
                    ^^^ hint ambiguous-boolean
        --- .pre-commit-config.yaml
        repos:
          - repo: local
            hooks: [{id: black, args: [--line-length, 100]}]
                                                      ^^^ warning type-mismatch
        "#,
    );
}

#[test]
fn talos_keeps_text_and_refuses_the_rest() {
    check(
        r#"
        --- patch.yaml
        machine:
          sysctls: {fs.file-max: 100000, net.ipv4.ip_forward: true}
          kubelet: {extraArgs: {rotate-server-certificates: true, feature-gates: [A=true]}}
          install: {wipe: "true"}
                          ^^^^^^ warning type-mismatch
          files: [{path: /var/motd, permissions: 644}, {path: /var/issue, permissions: 0o644}]
                                                 ^^^ warning decimal-file-mode
                                                                                       ^^^^^ hint ambiguous-number
          time: {servers: pool.example.com}
                          ^^^^^^^^^^^^^^^^ warning type-mismatch
          certSANs: {$patch: delete}
          nodeLabels: {zone: {$$patch: delete}}
        --- vlan.yaml
        apiVersion: v1alpha1
        kind: VLANConfig
        name: eth0.10
        vlanId: 10
        ^^^^^^ warning unknown-field: `vlanID`
        --- hostname.yaml
        apiVersion: v1alpha1
        kind: HostnameConfig
        $patch: delete
        "#,
    );
}

#[test]
fn the_labeler_makes_a_pattern_of_an_inner_list() {
    check(
        "
        --- .github/labeler.yml
        bug: [{head-branch: [['^fix']]}]
        release: [{base-branch: [1.10]}]
                                 ^^^^ warning lost-text
        ",
    );
}

#[test]
fn some_actions_keep_the_colour_of_a_label() {
    check(
        "
        --- a/.github/labels.yml
        - {name: help, color: 008672}
                              ^^^^^^ hint ambiguous-number
        --- a/.github/workflows/labels.yml
        on: push
        jobs: {sync: {runs-on: linux, steps: [{uses: micnncim/action-label-syncer@v1}]}}
        --- b/.github/labels.yml
        - {name: help, color: 008672}
                              ^^^^^^ hint ambiguous-number
        --- b/.github/workflows/labels.yml
        on: push
        jobs: {sync: {runs-on: linux, steps: [{uses: crazy-max/ghaction-github-labeler@v5}]}}
        --- c/.github/labels.yml
        - {name: help, color: 008672}
                              ^^^^^^ warning lost-text
        --- c/.github/workflows/labels.yml
        on: push
        jobs: {sync: {runs-on: linux, steps: [{uses: crazy-max/ghaction-github-labeler@v4}]}}
        ",
    );
}

#[test]
fn drone_keeps_a_variable_and_woodpecker_prints_it_again() {
    check(
        "
        --- .drone.yml
        kind: pipeline
        steps:
          - environment: {GO: 1.20}
            when: {branch: main}
            commands: [echo status: ok]
                       ^^^^^^^^^^^^^^^ warning type-mismatch
        --- .woodpecker.yml
        variables:
          - &setup [make deps]
        steps:
          test:
            environment: {GO: 1.20}
                              ^^^^ warning lost-text
            commands:
              - <<: *setup
              - make test
          old:
            environment: [GO=1.20]
        --- .codecov.yml
        coverage: {range: [70, 100]}
        ",
    );
}

#[test]
fn a_field_for_text_shows_what_is_lost() {
    check(
        "
        --- .golangci.yml
        run: {go: 1.20}
                  ^^^^ warning lost-text
        --- .goreleaser.yml
        builds: [{goarm: [6, 7]}]
        --- constraint.yaml
        apiVersion: constraints.gatekeeper.sh/v1beta1
        kind: K8sRequiredLabels
        metadata: {name: owner}
        spec:
          match: {namespaces: [2024]}
                               ^^^^ error type-mismatch
        --- node.yaml
        variant: fcos
        version: 1.5.0
        storage:
          files: [{path: /etc/motd, mode: 644}]
                                          ^^^ warning decimal-file-mode
        --- cluster.yaml
        apiVersion: kind.x-k8s.io/v1alpha4
        kind: Cluster
        nodes: [{extraPortMapping: []}]
                 ^^^^^^^^^^^^^^^^ warning unknown-field: `extraPortMappings`
        --- application.yml
        spring:
          datasource: {password: 1.10}
                                 ^^^^ warning lost-text
        --- configuration.yaml
        automation:
          - triggers: [{trigger: state, to: on}]
                                            ^^ warning lost-text
        ",
    );
}
