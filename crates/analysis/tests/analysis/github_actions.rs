use crate::common::{check, check_fix, consumer};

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

#[test]
fn a_called_workflow_types_the_inputs_that_it_is_given() {
    check(
        r#"
        --- .github/workflows/caller.yml
        on: push
        jobs:
          near:
            uses: ./.github/workflows/called.yml
            with: {ratio: 0.50, python: 3.10, dry: "true"}
                                        ^^^^ warning lost-text: gets the text `3.1`
                                                   ^^^^^^ error type-mismatch
          far:
            uses: example/flows/.github/workflows/called.yml@v1
            with: {ratio: 0.50, python-version: 3.10, dry: "true"}
                                                ^^^^ warning lost-text
        --- .github/workflows/called.yml
        on:
          workflow_call:
            inputs:
              ratio: {type: number, default: "1"}
                                             ^^^ error type-mismatch
              python: {type: string, required: "false"}
                                               ^^^^^^^ error type-mismatch
              dry: {type: boolean, default: false}
          workflow_dispatch:
            inputs:
              dry: {type: boolean, default: "false"}
        jobs:
          work: {runs-on: linux, steps: [{run: make}]}
        "#,
    );
}

#[test]
fn an_input_of_unknown_type_is_not_quoted_unasked() {
    let workflow = "on: push\njobs:\n  far: {uses: a/b/.github/workflows/c.yml@v1, with: {version: 3.10}}";
    check_fix(workflow, workflow);
}

#[test]
fn there_are_no_merge_keys_and_no_long_hexadecimal_numbers() {
    check(
        "
        --- .github/workflows/ci.yml
        on: push
        env: &shared
          SMALL: 0x1F
                 ^^^^ warning lost-text: `31`
          MASK: 0xFFFFFFFF
                ^^^^^^^^^^ warning unsupported-yaml: negative
          WALLET: 0x71C7656EC7ab88b0
                  ^^^^^^^^^^^^^^^^^^ error unsupported-yaml: 32 bits
        jobs:
          test:
            runs-on: linux
            env: {<<: {A: b}}
                  ^^ error unsupported-yaml: no merge keys
            steps: [{run: make}]
        --- .forgejo/workflows/ci.yml
        on: push
        jobs:
          test: {<<: {runs-on: linux}}
        ",
    );
}

#[test]
fn an_empty_value_is_text_or_nothing() {
    check(
        "
        --- .github/workflows/ci.yml
        on:
          create: {}
          push:
            branches:
          workflow_dispatch:
            inputs:
        env:
        ^^^ error type-mismatch
        jobs:
          test:
            runs-on:
            ^^^^^^^ error type-mismatch
            env: {EMPTY: }
            steps: [{run: make, if: 1.0}]
        ",
    );
}

#[test]
fn the_structure_of_a_workflow() {
    check(
        "
        --- .github/workflows/ci.yml
        on:
          pull-request:
          ^^^^^^^^^^^^ error unknown-field: did you mean `pull_request`?
          push: {branch: main, whenever: true, pahts: [src]}
                 ^^^^^^ warning unknown-field: did you mean `branches`?
                               ^^^^^^^^ hint unknown-field
                                               ^^^^^ warning unknown-field
        permissions: {contents: raed}
                                ^^^^ error invalid-value: did you mean `read`?
        jobs:
          test:
            runs-on: linux
            brand-new: true
            ^^^^^^^^^ warning unknown-field: a newer release
            strategy: ${{ fromJSON(vars.PLAN) }}
            steps:
              - {name: Nothing}
                ^^^^^^^^^^^^^^^ error missing-field: one of `run`, `uses`
              - {run: make, with: {a: b}}
                            ^^^^ error invalid-value: cannot be set when `run` is set
              - run: ''
          call:
            uses: ./.github/workflows/called.yml
            with: {TARGET: live, trget: live}
                                 ^^^^^ error unknown-field
            timeout-minutes: 5
            ^^^^^^^^^^^^^^^ error invalid-value
          bare:
            uses: ./.github/workflows/called.yml
            with: {}
                  ^^ error missing-field: `target`
        --- .github/workflows/called.yml
        on: {workflow_call: {inputs: {target: {type: string, required: true}}}}
        jobs:
          work: {runs-on: linux, steps: [{run: make}]}
        --- action.yml
        on: push
        runs:
          using: composite
          steps: [{run: make}]
                  ^^^^^^^^^^^ error missing-field: `shell`
        --- templates/ci.yml
        on: push
        jobs:
          test: {generated-from: base, stesp: []}
                                       ^^^^^ warning unknown-field
        ",
    );
}

#[test]
fn needs_name_jobs_and_some_fields_take_no_expression() {
    check(
        "
        --- .github/workflows/ci.yml
        on: push
        jobs:
          build:
            runs-on: ${{ vars.RUNNER }}
            steps:
              - uses: ${{ vars.ACTION }}
                      ^^^^^^^^^^^^^^^^^^ error invalid-value: takes no `${{ }}` expression
          ship:
            needs: [build, biuld]
                           ^^^^^ error missing-field: did you mean `build`?
            runs-on: linux
            steps: [{run: make}]
        ",
    );
}

#[test]
fn a_file_mode_means_the_same_without_its_zero() {
    check(
        "
        --- .github/workflows/ci.yml
        on: push
        jobs:
          build:
            runs-on: linux
            steps:
              - uses: team/install@v1
                with:
                  chmod: 0755
                         ^^^^ hint lost-text
                  code: 0755
                        ^^^^ warning lost-text
        ",
    );
}

#[test]
fn a_colour_in_hex_stays_the_same_number() {
    check(
        "
        --- .github/workflows/a.yml
        on: push
        jobs:
          a:
            runs-on: ubuntu-latest
            steps:
              - uses: example/notify@v1
                with:
                  color: 0x238636
                         ^^^^^^^^ hint lost-text",
    );
}

#[test]
fn an_expression_may_stand_on_the_line_below_its_key() {
    check(
        "
        --- .github/workflows/a.yml
        on: push
        jobs:
          a:
            runs-on:
              ${{ matrix.os }}
            strategy:
              matrix:
                # One for each system.
                ${{ fromJson(vars.SYSTEMS) }}
            steps:
              - run: make
                env:
                  ${{ matrix.env }}
              - run: make
                env:
                ^^^ error type-mismatch
        ",
    );
}
