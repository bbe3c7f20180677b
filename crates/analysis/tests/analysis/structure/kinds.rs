use yamlens_analysis::{KubernetesRelease, Mode, Settings};

use super::object;
use crate::common::{Fixture, check, check_unsafe_fix};

#[test]
fn a_misspelt_or_mismatched_name_is_mended() {
    for (version, kind) in
        [("v1", "Deployment"), ("app/v1", "Deployment"), ("apps/V1", "Deployment"), ("apps/v1", "deploymen")]
    {
        check_unsafe_fix(&format!("apiVersion: {version}\nkind: {kind}"), "apiVersion: apps/v1\nkind: Deployment");
    }
    check(
        "
        apiVersion: apps/v2
                    ^^^^^^^ warning unknown-kind: it is in `apps/v1`
        kind: Deployment
        ---
        apiVersion: v1
        kind: Configmap
              ^^^^^^^^^ error unknown-kind: did you mean `ConfigMap`?
    ",
    );
}

#[test]
fn other_tools_kinds_are_left_alone() {
    for (version, kind) in [
        ("v1", "Config"),
        ("serving.shop.test/v1", "Service"),
        ("kubelet.config.k8s.io/v1beta1", "KubeletConfiguration"),
    ] {
        check(&object(version, kind, "spec: {}"));
    }
}

#[test]
fn an_object_with_one_of_its_two_names_is_still_recognised() {
    check(
        "
        apiVersion: v1
        Kind: ConfigMap
        ^^^^ error unknown-field: did you mean `kind`?
        metadata: {name: shop}
        ---
        kind: ConfigMap
        ^^^^ error missing-field: lacks `apiVersion`
        metadata: {name: shop}
    ",
    );
}

#[test]
fn the_files_of_other_tools_with_one_of_the_two_names_are_no_objects() {
    check("kind: Service\nmetadata: {name: shop}\nspec: {isPublic: true, mode: WEB, port: 80}");
    check("kind: Policy\nmetadata: {name: shop}\nspec: {rules: [{effect: ALLOW, condition: {}}]}");
    check("apiVersion: v1\nmetadata: {name: a}\nbaseDomain: b\ncompute: []\nnetworking: {}\nplatform: {}\nsshKey: c");
    check("--- prometheus_test.yaml\nrule_files: [a.yaml]\nevaluation_interval: 1m\ntests: []");
    // kubernetes-event-exporter's, which is not Alertmanager's.
    check("route:\n  routes:\n    - match:\n        - receiver: loki\nreceivers:\n  - name: loki");
}

#[test]
fn a_removal_depends_on_the_pinned_release() {
    let found = |version: &str, release: &str| {
        let mut document =
            Fixture::new(&format!("apiVersion: {version}\nkind: PodDisruptionBudget")).open(0, Mode::Batch);
        let kubernetes_version = KubernetesRelease::parse(release);
        document.set_settings(Settings { kubernetes_version, ..Settings::default() }.into());
        document
            .findings()
            .iter()
            .map(|finding| format!("{}: {}", finding.severity().name(), finding.message()))
            .collect::<String>()
    };
    let removal = "`policy/v1beta1` PodDisruptionBudget was removed in Kubernetes 1.25; use `policy/v1`";
    assert_eq!(found("policy/v1beta1", "none"), format!("warning: {removal}"));
    assert_eq!(found("policy/v1beta1", "1.25"), format!("error: {removal}"));
    assert_eq!(found("policy/v1beta1", "1.24"), "");
    assert!(found("policy/v1", "1.20").starts_with("error: `policy/v1` PodDisruptionBudget came with Kubernetes 1.21"));
}

#[test]
fn a_successor_with_other_fields_is_not_offered_as_a_fix() {
    let ingress = object("extensions/v1beta1", "Ingress", "spec:\n  backend: {serviceName: shop, servicePort: 80}");
    check_unsafe_fix(&ingress, &ingress);
}

#[test]
fn the_slash_of_a_custom_version_may_be_lost_or_misplaced() {
    for version in ["keda.shv1alpha1", "keda.s/hv1alpha1"] {
        let marks = "^".repeat(version.len());
        check(&format!(
            "apiVersion: {version}\n            {marks} warning unknown-kind: `keda.sh/v1alpha1`\n\
             kind: ScaledObject\nmetadata: {{name: shop}}"
        ));
    }
}

#[test]
fn a_capital_that_has_changed_places_is_no_other_acronym() {
    check(
        "
        apiVersion: helm.toolkit.fluxcd.io/v2
        kind: HelRmelease
              ^^^^^^^^^^^ warning unknown-kind: `HelmRelease`
        metadata: {name: shop}",
    );
}
