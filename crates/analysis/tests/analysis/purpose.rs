//! Files that are kept for a test or as a record.

use crate::common::Fixture;

/// The rule and severity of each finding in a file of a repository that also has the `others`.
fn findings(path: &str, text: &str, others: &[&str]) -> Vec<String> {
    let others: String = others.iter().map(|other| format!("--- {other}\n")).collect();
    let fixture = Fixture::new(&format!("--- {path}\n{text}\n{others}--- .git/HEAD\n"));
    fixture.labels(0)
}

const NO_IMAGE: &str = "apiVersion: v1\nkind: Pod\nmetadata:\n  name: a\nspec:\n  containers:\n    - name: a";
const REMOVED: &str = "apiVersion: batch/v1beta1\nkind: CronJob";

#[test]
fn all_findings_in_test_data_are_hints() {
    for path in [
        "pkg/testdata/a.yaml",
        "tests/fixtures/a.yaml",
        "tests/data/a.yaml",
        "test/invalid-quote.yaml",
        "e2e/a/compare/b.yaml",
        "terratest/examples/broken.yaml",
    ] {
        assert_eq!(findings(path, "a: \"b", &[]), ["hint syntax-error"], "{path}");
    }
    for path in ["tests/a.yaml", "fixtures/a.yaml", "invalid.yaml", "bad/tests/a.yaml", "tests/badge.yaml"] {
        assert_eq!(findings(path, "a: \"b", &[]), ["error syntax-error"], "{path}");
    }
}

#[test]
fn an_object_of_a_test_may_be_incomplete_but_not_misspelt() {
    for path in ["tests/a.yaml", "test/a.yaml", "e2e-tests/conf/a.yaml", "test_a.yaml"] {
        assert_eq!(findings(path, NO_IMAGE, &[]), [""; 0], "{path}");
        assert_eq!(findings(path, &format!("{NO_IMAGE}\n      imag: b"), &[]), ["warning unknown-field"], "{path}");
    }
}

#[test]
fn an_environment_named_test_is_no_test() {
    assert_eq!(findings("clusters/test/a.yaml", NO_IMAGE, &[]), ["error missing-field"]);
    assert_eq!(findings("deploy/test/a.yaml", NO_IMAGE, &["deploy/prod/a.yaml"]), ["error missing-field"]);
}

#[test]
fn only_names_within_the_workspace_count() {
    let outside = Fixture::new("--- testdata/project/a.yaml\na: \"b\n--- testdata/project/.git/HEAD\n");
    assert_eq!(outside.findings(0)[0].severity().name(), "error");
    assert_eq!(Fixture::new("--- testdata/a.yaml\na: \"b\n").findings(0)[0].severity().name(), "hint");
}

#[test]
fn a_record_of_an_earlier_release_may_have_a_removed_version() {
    for path in ["bundle/1.5.0/a.yaml", "install_v2_0_1.yaml", "crd/v1beta1/a.yaml", "v2alpha3/a.yaml", "legacy/a.yaml"]
    {
        assert_eq!(findings(path, REMOVED, &[]), ["hint unknown-kind"], "{path}");
        assert_eq!(findings(path, NO_IMAGE, &[]), ["error missing-field"], "{path}");
    }
    for path in ["deploy/a.yaml", "v1/a.yaml", "01-02-cron.yaml", "2024-01-05/a.yaml"] {
        assert_eq!(findings(path, REMOVED, &[]), ["warning unknown-kind"], "{path}");
    }
}

#[test]
fn all_findings_in_an_installed_package_are_hints() {
    assert_eq!(findings("web/node_modules/a/b.yaml", "a: \"b", &[]), ["hint syntax-error"]);
    assert_eq!(findings("vendor/a/b.yaml", "a: \"b", &["vendor/modules.txt"]), ["hint syntax-error"]);
    assert_eq!(findings("vendor/a/b.yaml", "a: \"b", &[]), ["error syntax-error"]);
}

#[test]
fn a_word_in_place_of_a_number_is_filled_in_by_a_test() {
    let pod = |seconds: &str| format!("{NO_IMAGE}\n      image: a\n  activeDeadlineSeconds: {seconds}");
    assert_eq!(findings("tests/a.yaml", &pod("deadline"), &[]), ["hint type-mismatch"]);
    assert_eq!(findings("tests/a.yaml", &pod("\"30\""), &[]), ["error type-mismatch"]);
    assert_eq!(findings("deploy/a.yaml", &pod("deadline"), &[]), ["error type-mismatch"]);
}

#[test]
fn an_archive_at_the_top_is_no_application() {
    for path in ["archives/shop/a.yaml", "archive/a.yaml"] {
        assert_eq!(findings(path, NO_IMAGE, &[]), ["hint missing-field"], "{path}");
    }
    assert_eq!(findings("apps/archive/a.yaml", NO_IMAGE, &[]), ["error missing-field"]);
    assert_eq!(findings("archive/a.yaml", NO_IMAGE, &["archive/Chart.yaml"]), ["error missing-field"]);
}

#[test]
fn a_sample_that_is_only_scaffolding_gets_hints() {
    let sample = |fields: &str| format!("{REMOVED}\nspec:\n  # TODO(user): Add fields here\n{fields}");
    assert_eq!(findings("samples/a.yaml", &sample(""), &[]), ["hint unknown-kind"]);
    let older = sample("").replace("TODO(user): ", "");
    assert_eq!(findings("samples/a.yaml", &older, &[]), ["hint unknown-kind"]);
    assert_eq!(findings("samples/a.yaml", &sample("  suspend: true"), &[]), ["warning unknown-kind"]);
}

#[test]
fn what_chainsaw_compares_objects_with_is_no_object() {
    let labels = |operation: &str| {
        let test = format!("spec:\n  steps:\n    - try:\n        - {operation}: {{file: ./a.yaml}}\n");
        Fixture::of_file("tests/a.yaml", "apiVersion: v1\nkind: Pod\nstatus:\n  ~.containerStatuses: {ready: true}\n")
            .and_file("tests/chainsaw-test.yaml", &test)
            .labels(0)
    };
    assert_eq!(labels("assert"), ["hint unknown-field"]);
    assert_eq!(labels("apply"), ["warning unknown-field"]);
}

#[test]
fn the_scorecard_of_the_operator_sdk_reads_keys_in_either_case() {
    let config = |group: &str| format!("kind: Configuration\napiversion: {group}/v1alpha3\nmetadata:\n  name: config");
    assert_eq!(findings("config.yaml", &config("scorecard.operatorframework.io"), &[]), [""; 0]);
    assert_eq!(findings("config.yaml", &config("shop.example.com"), &[]), ["error unknown-field"]);
}

#[test]
fn an_operator_has_samples_of_the_versions_that_it_still_serves() {
    let definition = "
        --- crd.yaml
        apiVersion: apiextensions.k8s.io/v1
        kind: CustomResourceDefinition
        metadata: {name: shops.example.com}
        spec:
          group: example.com
          names: {kind: Shop, plural: shops}
          scope: Namespaced
          versions:
            - {name: v1, served: false, storage: false, schema: {openAPIV3Schema: {type: object}}}
            - {name: v2, served: true, deprecated: true, storage: false, schema: {openAPIV3Schema: {type: object}}}
            - {name: v3, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}
        ";
    let labels = |path: &str, version: &str| {
        let shop = format!("apiVersion: example.com/{version}\nkind: Shop\nmetadata: {{name: a}}\n");
        Fixture::of_file(path, &shop).and(definition).labels(0)
    };
    assert_eq!(labels("config/samples/a.yaml", "v2"), ["hint unknown-kind"]);
    assert_eq!(labels("config/samples/a.yaml", "v1"), ["error unknown-kind"]);
    assert_eq!(labels("apps/a.yaml", "v2"), ["warning unknown-kind"]);
}
