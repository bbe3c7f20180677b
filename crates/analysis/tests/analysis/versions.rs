//! The versions of custom resources, the releases of Kubernetes and of the catalogue, and what every kind shares.

use yamlens_analysis::{KubernetesRelease, Settings};

use crate::common::{Fixture, check};

const WIDGETS: &str = "
        --- crd.yaml
        apiVersion: apiextensions.k8s.io/v1
        kind: CustomResourceDefinition
        metadata: {name: widgets.example.org}
        spec:
          group: example.org
          scope: Namespaced
          names: {kind: Widget, plural: widgets}
          versions:
            - {name: v1alpha2, served: false, storage: false, schema: {openAPIV3Schema: {type: object}}}
            - {name: v1beta1, served: true, storage: false, deprecated: true, schema: {openAPIV3Schema: {type: object}}}
            - name: v1
              served: true
              storage: true
              schema:
                openAPIV3Schema:
                  type: object
                  properties:
                    spec: {type: object, required: [size], properties: {size: {type: integer}}}";

#[test]
fn a_version_is_judged_by_the_crd_at_hand() {
    let widgets = "
        --- widgets.yaml
        apiVersion: example.org/v1alpha2
                    ^^^^^^^^^^^^^^^^^^^^ error unknown-kind: does not serve the version `v1alpha2`; use `example.org/v1`
        kind: Widget
        ---
        apiVersion: example.org/v1alpha1
                    ^^^^^^^^^^^^^^^^^^^^ error unknown-kind: does not serve
        kind: Widget
        ---
        apiVersion: example.org/v1beta1
                    ^^^^^^^^^^^^^^^^^^^ warning unknown-kind: has deprecated
        kind: Widget
        ---
        apiVersion: example.org/v2
                    ^^^^^^^^^^^^^^ warning unknown-kind: though a newer CRD may
        kind: Widget
        ---
        apiVersion: example.org/v1
        kind: Widget";
    check(&format!("{WIDGETS}{widgets}"));
}

#[test]
fn a_version_that_another_copy_of_the_crd_serves_is_not_reported() {
    let older = WIDGETS.replace("crd.yaml", "older.yaml").replace("served: false", "served: true");
    let widget = "
        --- widget.yaml
        apiVersion: example.org/v1alpha2
        kind: Widget";
    check(&format!("{WIDGETS}{older}{widget}"));
}

#[test]
fn a_field_that_the_release_lacks_is_an_error() {
    let job = |marks: &str| {
        format!(
            "
        apiVersion: batch/v1
        kind: Job
        metadata: {{name: shop}}
        spec:
          template:
            spec:
              restartPolicy: Never
              initContainers:
                - name: proxy
                  image: proxy:1
                  restartPolicy: Always{marks}
              containers: [{{name: shop, image: shop:1}}]"
        )
    };
    let on = |release: &str| Settings { kubernetes_version: KubernetesRelease::parse(release), ..Settings::default() };
    let marks = "\n                  ^^^^^^^^^^^^^ error unknown-field: in Kubernetes 1.27; it came in 1.28";
    Fixture::new(&job(marks)).with(on("1.27")).check();
    Fixture::new(&job("")).with(on("1.28")).check();
    check(&job(""));
    let removed = "
        apiVersion: v1
        kind: ConfigMap
        metadata:
          name: shop
          clusterName: main
          ^^^^^^^^^^^ error unknown-field: it was removed in 1.25";
    Fixture::new(removed).with(on("1.34")).check();
}

#[test]
fn the_catalogue_takes_what_other_releases_take_and_warns_of_what_none_does() {
    check(
        "
        apiVersion: external-secrets.io/v1
        kind: SecretStore
        metadata: {name: store}
        spec: {refreshInterval: 5m, provider: {fake: {data: []}}}
        ---
        apiVersion: argoproj.io/v1alpha1
        kind: CronWorkflow
        metadata: {name: nightly}
        spec: {schedule: 10 2 * * *, workflowSpec: {entrypoint: main}}
        ---
        apiVersion: cert-manager.io/v1
        kind: Certificate
        metadata: {name: shop}
        spec:
          secretName: shop
          issuerRef: {name: main}
          privateKey:
            rotationPolicy: Daily
                            ^^^^^ warning invalid-value",
    );
}

#[test]
fn metadata_is_judged_alike_for_every_kind() {
    check(
        "
        --- kustomization.yaml
        resources: [objects.yaml]
        --- objects.yaml
        apiVersion: cert-manager.io/v1
        kind: Issuer
        metadata:
          name: main
          labels: {team: a/b}
                         ^^^ error invalid-value
          namespace: a.b
                     ^^^ warning invalid-value
        spec: {selfSigned: {}}
        ---
        apiVersion: unknown.example.com/v1
        kind: Gadget
        metadata:
          name: a/b
                ^^^ warning invalid-value
        ---
        apiVersion: user.openshift.io/v1
        kind: Group
        metadata: {name: 'team:Admins'}",
    );
}

#[test]
fn a_custom_resource_needs_its_spec_only_where_it_is_deployed() {
    let widgets = "
        --- app/kustomization.yaml
        resources: [widget.yaml]
        --- app/widget.yaml
        apiVersion: example.org/v1
        ^^^^^^^^^^ warning missing-field: lacks `spec`, with its `size`
        kind: Widget
        metadata: {name: a}
        --- sketch.yaml
        apiVersion: example.org/v1
        kind: Widget
        metadata: {name: a}";
    check(&format!("{WIDGETS}{widgets}"));
}

#[test]
fn a_field_of_another_version_is_said_to_be_that() {
    let ingress = "apiVersion: networking.k8s.io/v1\nkind: Ingress\nmetadata:\n  name: a\nspec:\n  defaultBackend:\n    \
                   service: {name: a, port: {number: 80}}\n  backend: {}\n";
    let findings = crate::common::Fixture::of_file("a.yaml", ingress).findings(0);
    assert!(findings[0].message().ends_with("/v1beta1`"), "{}", findings[0].message());
}
