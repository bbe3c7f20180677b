//! Values whose chart is not at hand, judged by what most charts do with them.

use crate::common::{Fixture, SAFE, check};

#[test]
fn without_a_chart_conventions_decide() {
    let fixture = Fixture::new(
        "
        apiVersion: helm.toolkit.fluxcd.io/v2
        kind: HelmRelease
        metadata: {name: shop}
        spec:
          interval: 1h
          chartRef: {kind: OCIRepository, name: shop}
          values:
            replicas: 4000000
            image: {tag: 20240115}
                         ^^^^^^^^ warning text-by-convention: `2.0240115e+07`
            sidecarImage: {tag: 17}
            umask: 027
                   ^^^ warning text-by-convention: `23`
            nodeSelector: {till: true}
                                 ^^^^ warning text-by-convention
            env: [{name: SHELVES, value: 4}]
                                         ^ hint text-by-convention
            labels: {enabled: true, team: web, gone: null}
        ",
    );
    fixture.check();
    assert_eq!(fixture.fixed(SAFE).files[0].text, fixture.files[0].text);
}

#[test]
fn conventions_hold_under_a_dependency_that_is_not_at_hand() {
    check(
        "
        --- values.yaml
        podLabels: {shelves: 4}
        db:
          podLabels: {shelves: 4}
                               ^ warning text-by-convention
        --- Chart.yaml
        name: shop
        version: 1.0.0
        dependencies: [{name: db, version: 1.0.0}]
        ",
    );
}

#[test]
fn conventions_hold_in_a_patch_to_a_remote_release_and_in_a_file_that_is_not_searched() {
    check(
        "
        --- kustomization.yaml
        resources: [https://example.com/base]
        patches: [{path: patch.yaml}]
        --- patch.yaml
        apiVersion: helm.toolkit.fluxcd.io/v2
        kind: HelmRelease
        metadata: {name: shop}
        spec:
          values: {podLabels: {shelves: 4}}
                                        ^ warning text-by-convention
        --- release.yaml.j2
        apiVersion: helm.toolkit.fluxcd.io/v2
        kind: HelmRelease
        metadata: {name: till}
        spec:
          interval: 1h
          chartRef: {kind: OCIRepository, name: till}
          values: {podLabels: {shelves: 4}}
                                        ^ warning text-by-convention
        ",
    );
}
