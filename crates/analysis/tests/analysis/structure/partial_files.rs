//! Files that are not all that reaches the API server.

use super::{object, pod};
use crate::common::{Fixture, check};

const WITHOUT_IMAGE: &str =
    "spec:\n  containers:\n    - name: shop\n      volumeMounts: [{name: cache, mountPath: /c}]";

/// The rules and severities of the findings in the first file.
fn found(fixture: &str) -> Vec<String> {
    Fixture::new(fixture).labels(0)
}

#[test]
fn nothing_is_missing_in_a_patch_an_excerpt_or_a_base_that_may_be_completed() {
    let part = object("v1", "Pod", WITHOUT_IMAGE);
    assert_eq!(found(&part), ["error missing-field"; 2]);
    let base = format!("--- base/pod.yaml\n{part}--- base/kustomization.yaml\nresources: [pod.yaml]\n");
    assert_eq!(found(&base), ["error missing-field"; 2]);
    check(&format!(
        "{base}--- live/kustomization.yaml\nresources: [../base]\ncomponents: [https://example.com/images]"
    ));
    check(&format!("--- memory-patch.yaml\n{part}"));
    check(&format!("--- snippets/pod.yaml\n{part}"));
    check(&format!("{part}      # ...\n"));
    check(&format!("{part}      $patch: merge\n"));
}

#[test]
fn nothing_is_missing_in_a_manifest_that_a_script_completes() {
    let beside =
        |script: &str| found(&format!("--- pod.yaml\n{}--- run.sh\n{script}", object("v1", "Pod", WITHOUT_IMAGE)));
    assert_eq!(beside("yq '.spec.containers[0].image = env(IMAGE)' ./pod.yaml | kubectl apply -f -"), [""; 0]);
    assert_eq!(beside("kubectl apply -f pod.yaml"), ["error missing-field"; 2]);
    assert_eq!(beside("yq .metadata.name other-pod.yaml"), ["error missing-field"; 2]);
    assert_eq!(beside("--- run.py\npod = yaml.safe_load(open('pod.yaml'))"), [""; 0]);
    assert_eq!(beside("--- run.py\nrun(['kubectl', 'apply', '-f', 'pod.yaml'])"), ["error missing-field"; 2]);
}

#[test]
fn a_patch_has_its_fields_checked_but_not_its_name() {
    check(
        "
        --- kustomization.yaml
        patches: [{path: all.yaml, target: {kind: Deployment}}]
        --- all.yaml
        apiVersion: apps/v1
        kind: Deployment
        metadata:
          name: Any_Name
        spec:
          obsolete: null
          replica: 3
          ^^^^^^^ error unknown-field
    ",
    );
}

#[test]
fn a_file_that_sops_has_encrypted_is_quiet() {
    check(&object("v1", "Secret", "type: ENC[AES256_GCM,data:aGk=,type:str]\nsops:\n  mac: ENC[AES256_GCM,data:aGk=]"));
}

#[test]
fn a_lost_separator_or_dash_does_not_cascade() {
    let is_structural = |found: &String| !found.ends_with("duplicate-key");
    let two_objects = object("v1", "ConfigMap", "data: {a: b}") + &pod("");
    let two_volumes = pod("volumeMounts: [{name: a, mountPath: /a}]")
        + "  volumes:\n    - name: a\n      emptyDir: {}\n      name: b\n      hostPath: {path: /b}";
    for text in [two_objects, two_volumes] {
        assert!(!found(&text).iter().any(is_structural), "{:?}", found(&text));
    }
}

#[test]
fn a_half_typed_line_is_only_a_syntax_error() {
    assert_eq!(found(&pod("").replace("spec:", "spe")), ["error syntax-error"]);
    assert_eq!(found(&pod("").replace("image: shop:1", "imag")), ["error syntax-error"]);
}

#[test]
fn a_template_has_an_error_only_for_a_misspelt_key() {
    check(&pod("
        {% if probed %}
        livenesProbe: {}
        ^^^^^^^^^^^^ error unknown-field
        imagePullPolicy: always
                         ^^^^^^ warning invalid-value: if it is rendered
        {% endif %}"));
}

#[test]
fn a_line_whose_parent_depends_on_the_template_is_not_judged() {
    check(&pod("
        {{- if .Values.hard }}
        resources:
        {{- else }}
        livenessProbe:
        {{- end }}
          limits: {cpu: 1}"));
    check(&pod("
        securityContext:
        {{- include \"shop.resources\" . | nindent 6 }}
          limits: {cpu: 1}"));
}

#[test]
fn a_line_after_an_else_is_named_by_the_key_that_its_own_branch_has() {
    check(
        "
        apiVersion: v1
        kind: ConfigMap
        metadata:
          name: shop
          labels:
          {% if noted %}
            a: b
          annotations:
          {% else %}
            tills: 2
                   ^ error type-mismatch: `metadata.labels.tills`
          {% endif %}
    ",
    );
}

#[test]
fn a_template_that_chooses_its_version_may_have_the_fields_of_any() {
    check(
        "
        apiVersion: {{ .Values.version }}
        kind: Ingress
        metadata:
          name: shop
        spec:
          {{- if .Values.old }}
          backend: {serviceName: shop}
          {{- end }}
    ",
    );
}

#[test]
fn the_metadata_of_a_list_reaches_nobody() {
    check(&object("v1", "List", "items: []"));
}

#[test]
fn the_input_of_a_test_may_be_old_or_wrong_on_purpose() {
    check(
        "
        --- policy/tests/resource.yaml
        apiVersion: batch/v1beta1
                    ^^^^^^^^^^^^^ hint unknown-kind
        kind: CronJob
        ---
        apiVersion: v1
        kind: Pod
        metadata:
          name: a
          labels: {owner: John Doe}
                          ^^^^^^^^ hint invalid-value
        spec:
          hostNetwrk: true
          ^^^^^^^^^^ warning unknown-field
        --- .git/HEAD
        ",
    );
}

#[test]
fn an_entry_that_only_holds_a_place_is_a_hint() {
    let with = |entry: &str| found(&object("v1", "Service", &format!("spec:\n  ports: [{{port: 80}}]\n  {entry}")));
    assert_eq!(with("foo: bar"), ["hint unknown-field"]);
    assert_eq!(with("EXTRA_PORTS: \"\""), ["hint unknown-field"]);
    assert_eq!(with("foo: baz"), ["warning unknown-field"]);
}

#[test]
fn nothing_is_missing_in_an_unused_file_among_those_that_kustomizations_pick() {
    let part = object("v1", "Pod", WITHOUT_IMAGE);
    let repository = "--- apps/shop/base/kustomization.yaml\nresources: [../web/web.yaml]\n--- .git/HEAD\n";
    let at = |path: &str| found(&format!("--- {path}\n{part}{repository}"));
    assert_eq!(at("apps/shop/web/old.yaml"), [""; 0]);
    assert_eq!(at("apps/shop/cache/old.yaml"), [""; 0]);
    assert_eq!(at("apps/tools/pod.yaml"), ["error missing-field"; 2]);
}
