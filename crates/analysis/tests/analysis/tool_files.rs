//! The files of CI services and other tools: their bundled types, and what each does beyond its parser.

use crate::common::check;

#[test]
fn a_pipeline_loses_the_text_of_a_version() {
    check(
        "
        --- azure-pipelines.yml
        variables:
          python: 3.10
                  ^^^^ warning lost-text
          release: 1.0
          ${{ if eq(1, 1) }}:
            fast: true
        steps:
          - task: UsePythonVersion@0
            inputs: {versionSpec: 3.10}
                                  ^^^^ warning lost-text
        --- .circleci/config.yml
        jobs:
          test:
            environment: {GO: 1.20}
                              ^^^^ warning lost-text
        --- Taskfile.yml
        tasks:
          test: {desc: 1.20}
        ",
    );
}

#[test]
fn only_a_near_miss_or_a_refused_value_is_reported() {
    check(
        "
        --- .github/dependabot.yml
        version: 2
        brand-new-setting: true
        updatse: []
        ^^^^^^^ warning unknown-field: `updates`
        updates:
          - target-branch: 2.4
                           ^^^ warning type-mismatch
        --- cloudbuild.yaml
        steps:
          - name: alpine
            wait_for: [first]
            args: [sleep, 10]
                          ^^ warning type-mismatch
        --- .github/ISSUE_TEMPLATE/bug.yml
        body:
          - type: dropdown
            attributes: {options: [Maybe, Yes, 2]}
                                          ^^^ warning type-mismatch
        ",
    );
}

#[test]
fn circleci_takes_a_heredoc_for_a_tag() {
    check(
        r"
        --- .circleci/config.yml
        version: 2.1
        jobs:
          test:
            steps:
              - run: cat <<END >> << parameters.file >>
                         ^^ warning unescaped-heredoc
              - run: cat \<<END <<parameters.file>> <<# parameters.all >>-a<</ parameters.all >>
        --- old/.circleci/config.yml
        version: 2
        jobs: {test: {steps: [{run: cat <<END}]}}
        ",
    );
}

#[test]
fn dbt_and_task_fill_in_braces_after_parsing() {
    check(
        "
        --- profiles.yml
        path: {{ env_var('DB') }}
              ^^^^^^^^^^^^^^^^^^^ error unquoted-braces: dbt
        --- dbt_project.yml
        name: shop
        --- Taskfile.yml
        tasks:
          test:
            dir: {{.ROOT}}/src
                 ^^^^^^^^^^^^^ error unquoted-braces: Task
        ",
    );
}

#[test]
fn text_is_known_where_a_tool_takes_nothing_else() {
    check(
        "
        --- network-config
        version: 2
        ethernets:
          lan: {match: {macaddress: 52:54:00:11:22:33}}
                                    ^^^^^^^^^^^^^^^^^ warning type-mismatch
        --- configuration.yaml
        input_select:
          fan: {options: [Slow, OFF]}
                                ^^^ warning lost-text: `False`
        default_config:
        --- stack.yaml
        Resources:
          Host:
            Type: AWS::EC2::Instance
            Metadata:
              AWS::CloudFormation::Init:
                config: {files: {/etc/a: {mode: 000644}}}
                                                ^^^^^^ warning lost-text
        ",
    );
}

#[test]
fn rules_are_checked_inside_a_config_map() {
    check(
        r#"
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: rules}
        data:
          udev.rules: |
            a: b: c
          disks.rules: |
            groups:
              - name: disks
                rules:
                  - alert: Full
                    expr: up == 0
                    lables: {}
                    ^^^^^^ warning unknown-field
                  - alert: Slow
                    expr: up == 0
                    for: 5min
                         ^^^^ warning unusable-value
                  - alert: Logged
                    expr: rate({job="db"} |= "error" [5m]) > 0
        "#,
    );
}

#[test]
fn an_openshift_template_has_two_forms_of_parameter() {
    check(
        r#"
        apiVersion: template.openshift.io/v1
        kind: Template
        metadata: {name: shop}
        parameters:
          - {name: PORT, value: "8080"}
          - {name: COPIES, value: 2}
                                  ^ error type-mismatch
        objects:
          - apiVersion: v1
            kind: Service
            metadata:
              name: shop
              labels:
                port: ${{PORT}}
                      ^^^^^^^^^ warning type-mismatch: `${PORT}`
                same: ${PORT}
            spec:
              ports:
                - port: ${PORT}
                        ^^^^^^^ warning type-mismatch: `${{PORT}}`
                  targetPort: ${{PORT}}
                  nodePort: ${LEFT_FOR_ENVSUBST}
          - {apiVersion: v1, kind: RoleBinding}
          - apiVersion: apps.openshift.io/v1
            kind: DeploymentConfig
            metadata: {name: shop}
            spec: {template: {spec: {containers: [{name: a, env: [{name: A, value: 1}]}]}}}
                                                                                   ^ error type-mismatch
          - apiVersion: route.openshift.io/v1
            kind: Route
            metadata: {name: shop}
            spec: {to: {name: shop, weight: "100"}}
                                            ^^^^^ error type-mismatch
        "#,
    );
}

#[test]
fn an_expression_excuses_no_syntax_error_in_a_workflow() {
    check(
        r#"
        --- .github/workflows/a.yml
        on: push
        jobs:
          test:
            runs-on: ubuntu-latest
            steps:
              - run: echo "At: ${{ github.sha }}"
                     ^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error syntax-error
              - run: echo ${{ github.sha }} # At: here
        --- .github/workflows/b.yml
        on: push
        jobs:
          test:
            runs-on: ubuntu-latest
            steps:
              - run: |
                  cat <<END
        ${{ github.sha }}
        ^^^ error syntax-error
        "#,
    );
}

#[test]
fn what_a_tool_allows_is_not_reported() {
    check(
        r#"
        --- route.yml
        apiVersion: networking.istio.io/v1
        kind: VirtualService
        metadata: {name: shop}
        spec:
          hosts:
            - #@ data.values.host
        --- tests/pod_test.yaml
        tests:
          - asserts: [{matchRegex: {pattern: "a\s+b"}}]
        --- template.yaml
        AWSTemplateFormatVersion: "2010-09-09"
        Globals: {Function: {FileSystemConfigs: []}}
        --- timings.yaml
        commit: 0.48231000
        version_ratio: 0.10
        --- compose.yaml
        services:
          debug:
            image: busybox
            profiles: [debug]
            depends_on: [tracer]
                         ^^^^^^ hint missing-field
        --- tests/error_colon.yaml
        a: b: c
           ^^^^ hint syntax-error
        "#,
    );
}
