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
                                 ^^^^ warning lost-text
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
