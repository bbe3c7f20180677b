//! The bundled custom resources.

use serde_json::json;
use yamlens_schema::{Source, catalogue};

use crate::constraints::verdict;
use crate::{check, standing, walk};

#[test]
fn well_known_projects_are_typed() {
    for (api_version, kind, path, types) in [
        ("kustomize.toolkit.fluxcd.io/v1", "Kustomization", "spec.postBuild.substitute.ID", "string"),
        ("helm.toolkit.fluxcd.io/v2beta1", "HelmRelease", "spec.chart.spec.version", "string"),
        ("monitoring.coreos.com/v1", "ServiceMonitor", "spec.endpoints.0.targetPort", "string|integer"),
        ("external-secrets.io/v1", "ExternalSecret", "spec.data.0.remoteRef.version", "string"),
        ("argoproj.io/v1alpha1", "Application", "spec.source.helm.parameters.0.value", "string"),
        ("argoproj.io/v1alpha1", "Rollout", "spec.template.spec.containers.0.env.0.value", "string"),
        ("argoproj.io/v1alpha1", "Workflow", "spec.templates.0.steps.0.0.template", "string"),
        ("cert-manager.io/v1", "Certificate", "spec.dnsNames.0", "string"),
        ("gateway.networking.k8s.io/v1", "HTTPRoute", "spec.rules.0.backendRefs.0.port", "integer Int64"),
        ("gateway.envoyproxy.io/v1alpha1", "SecurityPolicy", "spec.cors.allowCredentials", "boolean"),
        ("networking.istio.io/v1", "VirtualService", "spec.http.0.match.0.uri.prefix", "string"),
        ("keda.sh/v1alpha1", "ScaledObject", "spec.triggers.0.metadata.value", "string"),
        ("flink.apache.org/v1beta1", "FlinkDeployment", "spec.jobManager.resource.cpu", "number"),
        ("serving.knative.dev/v1", "Service", "metadata.labels.a", "string"),
    ] {
        check(&catalogue::get(api_version, kind).unwrap(), &[(path, types)]);
    }
    for (api_version, kind) in [("cert-manager.io/v9", "Certificate"), ("cert-manager.io/v1", "Cert"), ("v1", "Pod")] {
        assert_eq!(catalogue::get(api_version, kind), None);
    }
}

#[test]
fn what_a_source_has_lost_refuses_nothing() {
    let get = |api_version: &str, kind: &str| catalogue::get(api_version, kind).unwrap();
    let release = get("helm.toolkit.fluxcd.io/v2", "HelmRelease");
    check(&release, &[("spec.values.a", "any"), ("status.a", "any")]);
    check(&get("argoproj.io/v1alpha1", "Workflow"), &[("spec.arguments.parameters.0.value", "any")]);
    assert_eq!(standing(&get("cilium.io/v2", "CiliumNetworkPolicy"), "specs"), "known");
    assert_eq!(standing(&get("opentelemetry.io/v1beta1", "OpenTelemetryCollector"), "spec.config.other"), "open");
    assert_eq!(standing(&get("snapshot.storage.k8s.io/v1", "VolumeSnapshotClass"), "driver"), "open");
    assert!(walk(&get("postgresql.cnpg.io/v1", "Cluster"), "spec").required().is_empty());
    assert_eq!(standing(&release, "spec.intervall"), "forbidden");
    assert_eq!(walk(&release, "spec").required(), ["interval"]);
}

#[test]
fn text_is_proved_only_where_patterns_were_kept() {
    let interval = walk(&catalogue::get("source.toolkit.fluxcd.io/v1", "GitRepository").unwrap(), "spec.interval");
    assert!(interval.source().is_snapshot() && !interval.source().has_lost_patterns());
    assert_eq!(verdict(&interval, &json!("30s")), "holds");
    assert!(verdict(&interval, &json!("30")).starts_with("must match"));

    let secret = catalogue::get("external-secrets.io/v1", "ExternalSecret").unwrap();
    assert!(secret.source().has_lost_patterns());
    assert_eq!(verdict(&walk(&secret, "spec.refreshInterval"), &json!("30")), "unknown");
    assert_eq!(verdict(&walk(&secret, "spec.target.creationPolicy"), &json!("Owner")), "holds");
    assert_eq!(walk(&secret, "metadata").source(), &Source::Kubernetes);
}

#[test]
fn every_listed_kind_is_found_and_names_its_package() {
    let groups = catalogue::groups();
    assert!(groups.len() >= 100, "{} groups", groups.len());
    for group in groups {
        let kinds = catalogue::kinds(group);
        assert!(!kinds.is_empty(), "{group}");
        for kind in kinds {
            assert_eq!(catalogue::get(&kind.api_version(), kind.kind).unwrap().source(), kind.source);
        }
    }
    let source = catalogue::kinds("bitnami.com")[0].source;
    assert!(matches!(source, Source::Catalogue { package: "cloudcoil-models-sealed-secrets", .. }));
    assert!(catalogue::kinds("example.com").is_empty());
}
