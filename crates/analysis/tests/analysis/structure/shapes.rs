use super::{object, pod};
use crate::common::{check, check_unsafe_fix};

#[track_caller]
fn check_mended(before: &str, after: &str) {
    check(before);
    check(after);
    check_unsafe_fix(before, after);
}

#[test]
fn a_colon_makes_a_mapping_of_an_argument() {
    let before = "
        args:
          - echo status: ok
            ^^^^^^^^^^^^^^^ error type-mismatch: `echo status: ok` is a mapping unless it is quoted";
    check_mended(&pod(before), &pod("args:\n  - \"echo status: ok\""));
}

#[test]
fn a_lost_dash_is_put_back() {
    let indented = "
        env:
        ^^^ error type-mismatch: a dash is missing before `name`
            name: MODE
            value: fast";
    check_mended(&pod(indented), &pod("env:\n  - name: MODE\n    value: fast"));
}

#[test]
fn a_dash_too_many_is_taken_away() {
    let before = "
        resources:
        ^^^^^^^^^ error type-mismatch: its dash is one too many
        - limits:
            cpu: 1";
    check_mended(&pod(before), &pod("resources:\n  limits:\n    cpu: 1"));
}

#[test]
fn a_lost_space_is_put_back_on_every_line() {
    let before = "
        data:
          size:small
          ^^^^^^^^^^ error type-mismatch: a space is missing after the colon
          colour:teal";
    check_mended(
        &object("v1", "ConfigMap", before),
        &object("v1", "ConfigMap", "data:\n  size: small\n  colour: teal"),
    );
    let before = "
        args:
          -serve
          ^^^^^^ error type-mismatch: a space is missing after the dash";
    check_mended(&pod(before), &pod("args:\n  - serve"));
}

#[test]
fn a_patch_lacks_its_bar() {
    let before = "
        --- kustomization.yaml
        patches:
        - target: {kind: Pod}
          patch:
          ^^^^^ error type-mismatch: `patch:` lacks its `|`
          - op: remove
            path: /spec
    ";
    check_mended(
        before,
        "--- kustomization.yaml\npatches:\n- target: {kind: Pod}\n  patch: |\n    - op: remove\n      path: /spec",
    );
}

#[test]
fn a_wrong_shape_is_one_finding_whatever_is_in_it() {
    check(&pod("
        env:
        ^^^ error type-mismatch: takes a list, but this is a mapping
          MODE: fast
          ZONE: north"));
}

#[test]
fn brackets_to_be_filled_in_are_a_hint() {
    check(&object(
        "v1",
        "Secret",
        "
        data:
          key: [YOUR_KEY]
               ^^^^^^^^^^ hint type-mismatch: yet to be filled in",
    ));
}
