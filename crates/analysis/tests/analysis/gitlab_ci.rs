use crate::common::{check, consumer};

#[test]
fn variables_become_text_as_ruby_prints_it() {
    check(
        "
        --- .gitlab-ci.yml
        variables:
          PYTHON: 3.10
                  ^^^^ warning lost-text: `3.1`
          RUBY: 3.0
          PORTS: 80,443
                 ^^^^^^ warning lost-text: `80443`
          DEBUG: {value: off}
                         ^^^ warning lost-text: `false`
          stage: 1
        test:
          allow_failure: yes
                         ^^^ hint ambiguous-boolean
          parallel:
            matrix: [{GO: [1.19, 1.20]}]
                           ^^^^ error type-mismatch
                                 ^^^^ error type-mismatch
        ",
    );
}

#[test]
fn commands_stages_and_tags_must_be_strings() {
    check(
        "
        --- .gitlab-ci.yml
        stages: [build, 2]
                        ^ error type-mismatch
        test:
          tags: [22.04]
                 ^^^^^ error type-mismatch
          script:
            - true
              ^^^^ error type-mismatch: GitLab rejects this
            - !reference [.setup, script]
        ",
    );
}

#[test]
fn included_files_are_recognised() {
    assert_eq!(consumer("--- .gitlab/ci/shared.yml\nvariables: {}"), "gitlab-ci");
    assert_eq!(consumer("--- ci/test.yml\nunit: {stage: test, script: make}"), "gitlab-ci");
}

#[test]
fn a_date_is_rejected_wherever_it_stands() {
    check(
        r#"
        --- .gitlab-ci.yml
        .notes: [2031-05-04, "2031-05-04", 2031-13-45]
                 ^^^^^^^^^^ error unsupported-yaml: GitLab loads none
                                           ^^^^^^^^^^ hint ambiguous-timestamp
        variables: {SINCE: 2031-05-04T09:10:11Z}
                           ^^^^^^^^^^^^^^^^^^^^ error unsupported-yaml
        "#,
    );
}

#[test]
fn only_variables_are_converted() {
    check(
        r#"
        --- .gitlab-ci.yml
        variables:
          RATE: 0.00001
                ^^^^^^^ warning lost-text: `1.0e-05`
          SIZE: {value: 1, options: [1, "2"]}
                                     ^ error type-mismatch
        .template:
          interruptible: "true"
                         ^^^^^^ warning type-mismatch
        test:
          script: make
          allow_failure: "true"
                         ^^^^^^ error type-mismatch: GitLab rejects this
          interruptible: ture
                         ^^^^ error type-mismatch
          needs: [{job: build, optional: "true"}]
                                         ^^^^^^ error type-mismatch
          rules: [{allow_failure: "$[[ inputs.lenient ]]"}]
          parallel:
            matrix: [{NODE: [22, 3.9, true], ARCH: arm}]
                                 ^^^ error type-mismatch
                                      ^^^^ error type-mismatch
        "#,
    );
}

#[test]
fn a_command_with_a_colon_is_a_mapping() {
    check(
        "
        --- .gitlab-ci.yml
        .commands: &commands [make, make check]
        test:
          brand_new_keyword: {any: thing}
          stage: !reference [.base, stage]
          script:
            - *commands
            - echo status: ok
              ^^^^^^^^^^^^^^^ error type-mismatch: unless it is quoted
        ",
    );
}
