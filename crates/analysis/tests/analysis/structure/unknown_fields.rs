use yamlens_analysis::{KubernetesRelease, Mode, Settings, Severity};

use super::{object, pod};
use crate::common::{Fixture, check, check_unsafe_fix};

#[test]
fn a_misspelt_field_is_renamed_and_is_not_also_missing() {
    let before = object(
        "v1",
        "Pod",
        "
        spec:
          containers:
            - name: shop
              imgae: shop:1
              ^^^^^ error unknown-field: did you mean `image`?",
    );
    check(&before);
    check_unsafe_fix(&before, &pod(""));
}

#[test]
fn a_field_of_an_outer_level_is_moved_past_the_entries_after_it() {
    let before = pod("
        imagePullSecrets:
        ^^^^^^^^^^^^^^^^ error unknown-field: it belongs under `spec`, one level up
          - name: registry
        tty: true
        hostname: shop
        ^^^^^^^^ error unknown-field
        stdin: true");
    check(&before);
    let before = pod("imagePullSecrets:\n  - name: registry\nhostname: shop\ntty: true");
    check_unsafe_fix(&before, &(pod("tty: true") + "  imagePullSecrets:\n    - name: registry\n  hostname: shop"));
}

#[test]
fn a_field_of_the_mapping_above_is_indented() {
    let before = pod("
        resources:
          requests: {cpu: 1}
        limits: {cpu: 1}
        ^^^^^^ error unknown-field: it belongs under `resources`, one level down");
    check(&before);
    check_unsafe_fix(&before, &pod("resources:\n  requests: {cpu: 1}\n  limits: {cpu: 1}"));
}

#[test]
fn the_entries_of_a_lost_key_are_one_finding_even_by_the_catalogue() {
    check(&object(
        "argoproj.io/v1alpha1",
        "Application",
        "
        spec:
          project: default
          destination: {name: home}
          source:
            repoURL: https://example.com/shop.git
            automated: {prune: true}
            ^^^^^^^^^ warning unknown-field: it belongs under `syncPolicy`, beside `source`
            syncOptions: [CreateNamespace=true]",
    ));
}

#[test]
fn entries_that_one_slip_has_displaced_get_one_finding() {
    let before = object(
        "v1",
        "ConfigMap",
        "
        data:
        size: small
        ^^^^ error unknown-field: it belongs under `data`
        colour: teal",
    );
    check(&before);
    check_unsafe_fix(&before, &object("v1", "ConfigMap", "data:\n  size: small\n  colour: teal"));
    let before = pod("
        env:
        value: fast
        ^^^^^ error unknown-field: it belongs in an item of `env`, after a dash");
    check(&before);
}

#[test]
fn a_home_that_is_not_written_is_named() {
    check(&pod("
        runAsUser: 1000
        ^^^^^^^^^ error unknown-field: it belongs under `securityContext`"));
}

#[test]
fn a_strange_field_may_be_newer_unless_the_release_is_pinned() {
    let fixture = Fixture::new(&pod("
        flavour: mild
        ^^^^^^^ warning unknown-field: though a newer release may have it"));
    fixture.check();
    let settings = Settings { kubernetes_version: KubernetesRelease::parse("1.34"), ..Settings::default() };
    let mut document = fixture.with(settings).open(0, Mode::Editor);
    assert_eq!(document.findings()[0].severity(), Severity::Error);
}

#[test]
fn a_slip_behind_an_alias_is_reported_once() {
    check(&pod("
        resources: &sizes
          limts: {cpu: 1}
          ^^^^^ error unknown-field
        securityContext: &access
          privileged: false
      - name: second
        image: shop:1
        resources:
          <<: *sizes
        lifecycle: *access
                   ^^^^^^^ warning unknown-field: through `*access`, `spec.containers[].lifecycle` has no field `privileged`"));
}

#[test]
fn another_tools_metadata_is_its_own() {
    check(
        "
        apiVersion: catalog.test/v1
        kind: Component
        metadata:
          name: Shop_Front
          description: Sells things
          lables: {}
          ^^^^^^ warning unknown-field: did you mean `labels`?
    ",
    );
}

#[test]
fn kustomize_takes_its_keys_in_any_case() {
    check(
        "
        --- kustomization.yaml
        nameprefix: a-
        configMapGenerator:
          - Name: settings
        resouces: []
        ^^^^^^^^ error unknown-field: Kustomize rejects this; did you mean `resources`?
    ",
    );
}

#[test]
fn the_strays_of_one_mapping_get_one_finding_unless_their_cures_differ() {
    check(
        "
        apiVersion: v1
        kind: Pod
        metadata: {name: a}
        spec:
          containers: [{name: a, image: a}]
          volumes:
            - name: one
              mountPath: /one
              ^^^^^^^^^ warning unknown-field: The same goes for `subPath`
              emptydir: {}
              ^^^^^^^^ error unknown-field: did you mean
              subPath: one
            - name: two
              mountPath: /two
              ^^^^^^^^^ warning unknown-field
        ",
    );
}
