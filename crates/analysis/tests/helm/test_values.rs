//! Values that are there for a chart's tests.

use crate::common::Fixture;

/// The findings of a values file, in a chart that also has the empty file `other`.
fn labels(path: &str, values: &str, other: &str) -> Vec<String> {
    let chart = "
        --- Chart.yaml
        name: shop
        version: 1.0.0
        --- values.yaml
        labels: {}
        --- templates/map.yaml
        apiVersion: v1
        kind: ConfigMap
        metadata:
          name: a
          labels: {{- toYaml .Values.labels | nindent 4 }}
        ";
    Fixture::of_file(path, values).and(chart).and_file(other, "").labels(0)
}

const NUMBER: &str = "labels: {port: 80}\n";

#[test]
fn no_cluster_judges_what_a_test_renders() {
    assert_eq!(labels("test-values.yaml", NUMBER, "ci/full-values.yaml"), ["hint type-mismatch"]);
    assert_eq!(labels("tests/values.yaml", NUMBER, "live-values.yaml"), ["hint type-mismatch"]);
}

#[test]
fn values_that_are_installed_are_judged() {
    assert_eq!(labels("test-values.yaml", NUMBER, "live-values.yaml"), ["error type-mismatch"]);
    for path in ["values-test.yaml", "ci/test-values.yaml"] {
        assert_eq!(labels(path, NUMBER, "README.md"), ["error type-mismatch"], "{path}");
    }
}

#[test]
fn a_key_that_the_chart_does_not_read_spoils_the_test() {
    assert_eq!(labels("test-values.yaml", "lables: {a: b}\n", "README.md"), ["warning unread-key"]);
}
