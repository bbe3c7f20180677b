use crate::common::{check, consumer};

#[test]
fn numbers_become_text_and_on_is_just_a_key() {
    check(
        "
        on:
          push: {branches: [main, 1.10]}
                                  ^^^^ warning lost-text
          workflow_dispatch:
            inputs:
              go: {type: string, default: 1.20}
                                          ^^^^ warning lost-text
              share: {type: number, default: 0.50}
        jobs:
          test:
            strategy:
              matrix:
                ruby: [2.7, 3.0]
                            ^^^ warning lost-text: gets the text `3`
                include: [{os: 20.10}]
                               ^^^^^ warning lost-text
            env:
              CI: true
              ASSUME: yes
                      ^^^ hint ambiguous-boolean
              STAMP: 123456789012345
              CHANNEL: 1234567890123456789
                       ^^^^^^^^^^^^^^^^^^^ warning lost-text: `1.23456789012346E+18`
            steps:
              - with: {python-version: 3.10, fetch-depth: 0, ratio: 0.1}
                                       ^^^^ warning lost-text: `3.1`
        ",
    );
}

#[test]
fn text_never_becomes_a_number_or_a_boolean() {
    check(
        r#"
        on: push
        jobs:
          test:
            timeout-minutes: "10"
                             ^^^^ error type-mismatch: GitHub rejects this
            strategy: {fail-fast: no}
                                  ^^ error type-mismatch
            continue-on-error: ${{ matrix.experimental }}
            steps:
              - with: {timeout-minutes: "10"}
        "#,
    );
}

#[test]
fn a_negation_is_taken_for_a_tag() {
    check(
        "
        on: push
        jobs:
          test:
            steps:
              - if: !cancelled()
                    ^^^^^^^^^^^^ error misleading-tag: a tag that GitHub Actions does not know
              - if: ${{ !cancelled() }}
        ",
    );
}

#[test]
fn recognised_by_folder_or_by_shape() {
    assert_eq!(consumer("--- .github/workflows/new.yml\nname: new"), "github-actions");
    assert_eq!(consumer("--- action.yml\nruns: {using: node20}"), "github-actions");
}
