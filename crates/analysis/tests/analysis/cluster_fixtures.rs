//! The overlay and the cluster that the tests of references are built from.

use yamlens_analysis::Mode;

use crate::common::Fixture;

/// A Pod whose container ends with these lines, which are indented as in a fixture.
pub(crate) fn pod(rest: &str) -> String {
    format!(
        "
        apiVersion: v1
        kind: Pod
        metadata: {{name: till, labels: {{app: till}}}}
        spec:
          containers:
            - name: till
              image: shop/till{rest}"
    )
}

/// An overlay in the namespace `shop` with that pod, and with other objects.
pub(crate) fn overlay(container: &str, others: &str) -> String {
    format!(
        "
        --- shop/kustomization.yaml
        namespace: shop
        resources: [pod.yaml, others.yaml]
        --- shop/pod.yaml{}
        --- shop/others.yaml{others}",
        pod(container)
    )
}

pub(crate) const SETTINGS: &str = "
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: till-settings}
        data: {CURRENCY: EUR}";

pub(crate) const SERVICE: &str = "
        apiVersion: v1
        kind: Service
        metadata: {name: till, labels: {app: till}}
        spec:
          selector: {app: till}
          ports: [{name: http, port: 7070}]";

/// A Flux Kustomization whose `spec` ends with these lines.
pub(crate) fn flux(name: &str, path: &str, rest: &str) -> String {
    format!(
        "
        ---
        apiVersion: kustomize.toolkit.fluxcd.io/v1
        kind: Kustomization
        metadata: {{name: {name}, namespace: flux-system}}
        spec:
          interval: 1h
          prune: true
          path: {path}
          sourceRef: {{kind: GitRepository, name: flux-system}}{rest}"
    )
}

/// The files of a cluster that Flux has bootstrapped, with these declarations.
pub(crate) fn cluster(name: &str, declarations: &[String]) -> String {
    let own = flux("flux-system", &format!("./clusters/{name}"), "");
    let declarations = declarations.concat();
    format!("\n        --- clusters/{name}/sync.yaml{own}\n        --- clusters/{name}/apps.yaml{declarations}")
}

/// The folders `apps/a` and `apps/b`, with an object in each.
pub(crate) fn two_apps() -> String {
    format!("\n        --- apps/a/settings.yaml{SETTINGS}\n        --- apps/b/service.yaml{SERVICE}")
}

/// How many references in all the files are neither resolved nor reported.
pub(crate) fn unsettled(fixture: &Fixture) -> usize {
    (0..fixture.files.len()).map(|index| fixture.open(index, Mode::Batch).unsettled_references()).sum()
}
