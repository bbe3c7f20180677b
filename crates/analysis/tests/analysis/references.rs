//! References by name between the objects of a cluster.

use yamlens_analysis::Settings;
use yamlens_model::settings::{ObjectPattern, ReferenceSettings};

use crate::cluster_fixtures::{SERVICE, SETTINGS, cluster, flux, overlay, pod, two_apps, unsettled};
use crate::common::{Fixture, SAFE, UNSAFE, check};

#[test]
fn a_near_miss_is_marked_and_its_fix_is_unsafe() {
    let wrong = overlay(
        "
              envFrom: [{configMapRef: {name: till-setings}}]
                                              ^^^^^^^^^^^^ warning unresolved-reference: did you mean `till-settings`?",
        SETTINGS,
    );
    check(&wrong);
    let right = overlay("\n              envFrom: [{configMapRef: {name: till-settings}}]", SETTINGS);
    Fixture::new(&wrong).check_fix(UNSAFE, &right);
    Fixture::new(&wrong).check_fix(SAFE, &wrong);
    check(&right);
}

#[test]
fn an_object_that_nothing_uses_is_probably_meant_by_the_name_that_is_written() {
    let generated = "
        --- kustomization.yaml
        namePrefix: live-
        resources: [pod.yaml]
        configMapGenerator: [{name: till-settings, literals: [A=b]}]
        --- pod.yaml";
    let container = "
              envFrom: [{configMapRef: {name: prices}}]
                                              ^^^^^^ warning unresolved-reference: `till-settings` is in this kustomization and nothing uses it";
    check(&format!("{generated}{}", pod(container)));
    check(&format!("{generated}{}", pod("\n              envFrom: [{configMapRef: {name: till-settings}}]")));
}

#[test]
fn without_a_second_sign_it_is_only_counted() {
    let fixture = Fixture::new(&overlay("\n              envFrom: [{secretRef: {name: bank-login}}]", SERVICE));
    fixture.check();
    assert_eq!(unsettled(&fixture), 1);
}

#[test]
fn an_optional_reference_is_neither_marked_nor_counted() {
    let container = "
              envFrom: [{configMapRef: {name: till-setings, optional: true}}]
              env: [{name: A, valueFrom: {configMapKeyRef: {name: till-settings, key: B, optional: true}}}]";
    let fixture = Fixture::new(&overlay(container, SETTINGS));
    fixture.check();
    assert_eq!(unsettled(&fixture), 0);
}

#[test]
fn the_settings_list_what_is_made_elsewhere_and_ask_for_all() {
    let container = "
              envFrom:
                - secretRef: {name: bank-login}
                - secretRef: {name: mail-login}
                                    ^^^^^^^^^^ warning unresolved-reference: list it under `made-elsewhere`";
    let bank = ObjectPattern { kind: "Secret".into(), namespace: "shop".into(), name: "bank-*".into() };
    let references = ReferenceSettings { made_elsewhere: vec![bank], reports_all: true };
    let fixture = Fixture::new(&overlay(container, SERVICE)).with(Settings { references, ..Settings::default() });
    fixture.check();
    assert_eq!(unsettled(&fixture), 0);
}

#[test]
fn a_maker_counts_as_what_it_makes() {
    let external = "
        apiVersion: external-secrets.io/v1
        kind: ExternalSecret
        metadata: {name: bank}
        spec:
          target: {name: bank-login}
          data: [{secretKey: token, remoteRef: {key: bank}}]
        ---
        apiVersion: postgresql.cnpg.io/v1
        kind: Cluster
        metadata: {name: ledger}
        spec: {instances: 1}";
    let container = "
              env:
                - {name: A, valueFrom: {secretKeyRef: {name: bank-login, key: token}}}
                - {name: B, valueFrom: {secretKeyRef: {name: ledger-app, key: uri}}}
                - {name: C, valueFrom: {secretKeyRef: {name: bank-login, key: pin}}}
                                                                              ^^^ warning missing-key-or-port";
    let fixture = Fixture::new(&overlay(container, external));
    fixture.check();
    assert_eq!(unsettled(&fixture), 0);
}

#[test]
fn a_secret_that_terraform_makes_is_there() {
    let module = r#"
        --- setup/main.tf
        resource "kubernetes_secret" "bank" {
          metadata {
            name      = "bank-login"
            namespace = "shop"
          }
        }"#;
    let shop = overlay("\n              envFrom: [{secretRef: {name: bank-login}}]", SERVICE);
    assert_eq!(unsettled(&Fixture::new(&format!("{shop}{module}"))), 0);
}

#[test]
fn a_name_with_an_unknown_part_may_match() {
    let unknown = SETTINGS.replace("till-settings", "\"till-${STAGE}\"") + "\n        ---" + SETTINGS;
    check(&overlay("\n              envFrom: [{configMapRef: {name: till-setings}}]", &unknown));
}

#[test]
fn a_file_that_the_kustomization_leaves_out_has_the_warning() {
    let container = "
              envFrom: [{configMapRef: {name: limits}}]
                                              ^^^^^^ hint unresolved-reference: it is in `limits.yaml`, which the kustomization does not list";
    check(&format!(
        "
        --- kustomization.yaml
        resources:
        ^^^^^^^^^ hint unresolved-reference
          - pod.yaml
        --- limits.yaml
        apiVersion: v1
        ^^^^^^^^^^ warning unresolved-reference: the kustomization does not list this file
        kind: ConfigMap
        metadata: {{name: limits}}
        --- pod.yaml{}",
        pod(container)
    ));
}

#[test]
fn a_variable_must_be_set_before_it_is_used() {
    check(&pod("
              env:
                - {name: URL, value: $(HOST)/v1}
                                     ^^^^^^^^^^ warning unresolved-reference: is set after this variable
                - {name: HOST, value: prices}
              args: [$(URL), $$(ESCAPED), $(date), $(HOTS)]
                                                   ^^^^^^^ warning unresolved-reference: did you mean `HOST`?"));
}

#[test]
fn two_clusters_stay_apart() {
    let north = [flux("storage", "./apps/a", ""), flux("shop", "./apps/b", "\n          dependsOn: [{name: storage}]")];
    let mark = "
          dependsOn: [{name: storage}]
                             ^^^^^^^ warning unresolved-reference: there is no Kustomization `storage`";
    check(&(cluster("north", &north) + &cluster("south", &[flux("shop", "./apps/b", mark)]) + &two_apps()));
}

#[test]
fn a_mistake_in_a_base_is_one_finding_for_all_overlays() {
    let container = "
              envFrom: [{configMapRef: {name: till-setings}}]
                                              ^^^^^^^^^^^^ warning unresolved-reference";
    let overlays = "
        --- north/kustomization.yaml
        namespace: north
        resources: [../shop]
        --- south/kustomization.yaml
        namespace: south
        resources: [../shop]";
    check(&(overlay(container, SETTINGS) + overlays));
}

#[test]
fn a_broken_file_brings_no_warnings_about_what_it_has() {
    let declarations = [flux("shop", "./apps/a", "\n          dependsOn: [{name: storage}]")];
    let broken = "\n        --- clusters/north/storage.yaml".to_owned() + &flux("storage", "[", "");
    let app = "\n        --- apps/a/settings.yaml".to_owned() + SETTINGS;
    let fixture = Fixture::new(&(cluster("north", &declarations) + &broken + &app));
    assert!(fixture.findings(2).iter().any(|finding| finding.rule == "syntax-error"));
    assert_eq!(fixture.findings(1), []);
}

#[test]
fn a_circle_of_dependencies_is_marked_once() {
    let mark = "
          dependsOn: [{name: a}]
                             ^ warning dependency-cycle: `a` → `b` → `a`";
    let declarations = [flux("a", "./apps/a", "\n          dependsOn: [{name: b}]"), flux("b", "./apps/b", mark)];
    check(&(cluster("north", &declarations) + &two_apps()));
}

#[test]
fn the_marker_of_an_image_policy_is_a_reference() {
    check(&overlay(
        " # {\"$imagepolicy\": \"shop:tills:tag\"}
                                                        ^^^^^ warning unresolved-reference: did you mean `till`?",
        "
        apiVersion: image.toolkit.fluxcd.io/v1
        kind: ImagePolicy
        metadata: {name: till}
        spec:
          imageRepositoryRef: {name: registry}
          policy: {semver: {range: 1.x}}",
    ));
}

#[test]
fn a_missing_target_has_one_warning_that_links_to_its_other_users() {
    let container = "
              envFrom: [{configMapRef: {name: till-setings}}]
                                              ^^^^^^^^^^^^ warning unresolved-reference: One more place names it
          volumes: [{name: a, configMap: {name: till-setings}}]
                                                ^^^^^^^^^^^^ hint unresolved-reference";
    let fixture = Fixture::new(&overlay(container, SETTINGS));
    fixture.check();
    let findings = fixture.findings(1);
    assert!(findings[0].related.iter().any(|related| related.span == findings[1].span));
    let right = "
              envFrom: [{configMapRef: {name: till-settings}}]
          volumes: [{name: a, configMap: {name: till-settings}}]";
    fixture.check_fix(UNSAFE, &overlay(right, SETTINGS));

    let [first, second] = ["warning", "hint"].map(|level| {
        let spec = "\n          dependsOn: [{name: storage}]";
        format!("{spec}\n                             ^^^^^^^ {level} unresolved-reference")
    });
    let later = "\n        --- clusters/north/later.yaml".to_owned() + &flux("b", "./apps/b", &second);
    check(&(cluster("north", &[flux("a", "./apps/a", &first)]) + &later + &two_apps()));
}

#[test]
fn a_health_check_is_a_reference_unless_flux_waits_for_all() {
    let checks = "\n          healthChecks: [{kind: Kustomization, name: storge, namespace: flux-system}]";
    let mark = "\n                                                     ^^^^^^ warning unresolved-reference: `storage`";
    for rest in [mark, "\n          wait: true"] {
        let declarations = [flux("storage", "./apps/a", ""), flux("shop", "./apps/b", &format!("{checks}{rest}"))];
        check(&(cluster("north", &declarations) + &two_apps()));
    }
}

#[test]
fn a_stateful_set_needs_its_service_only_if_a_headless_one_is_idle() {
    let with = |mark: &str, address: &str| {
        check(&format!(
            "
        --- kustomization.yaml
        resources: [all.yaml]
        --- all.yaml
        apiVersion: apps/v1
        kind: StatefulSet
        metadata: {{name: till}}
        spec:
          serviceName: peers{mark}
          selector: {{matchLabels: {{app: till}}}}
          template:
            metadata: {{labels: {{app: till}}}}
            spec: {{containers: [{{name: till, image: till}}]}}
        ---{SERVICE}{address}"
        ));
    };
    with("", "");
    with("\n                       ^^^^^ warning unresolved-reference: `till` is in", "\n          clusterIP: None");
}

#[test]
fn what_the_clusters_leave_aside_is_not_compared_with_them() {
    let live = cluster("north", &[flux("storage", "./apps/a", ""), flux("shop", "./apps/b", "")]) + &two_apps();
    let retired = "
        --- attic/till/kustomization.yaml
        namespace: flux-system
        resources: [release.yaml]
        --- attic/bank/kustomization.yaml
        resources: [../till/release.yaml, ../../moved]
                                          ^^^^^^^^^^^ hint missing-file
        --- attic/till/release.yaml
        apiVersion: helm.toolkit.fluxcd.io/v2
        kind: HelmRelease
        metadata: {name: till}
        spec:
          interval: 1h
          chart: {spec: {chart: till, sourceRef: {kind: HelmRepository, name: gone}}}
        --- apps/a/source.yaml
        apiVersion: source.toolkit.fluxcd.io/v1
        kind: HelmRepository
        metadata: {name: charts, namespace: flux-system}
        spec: {url: 'https://example.com'}";
    check(&(live + retired));
}

#[test]
fn a_variable_in_the_comment_of_a_script_is_none() {
    check(&pod("
              env: [{name: HOST, value: db}]
              args:
                - |
                  # Kubernetes fills in $(NAME) here.
                  echo $(HOST)"));
}

#[test]
fn another_environments_secret_is_no_sign() {
    let overlays = "
        --- dev/kustomization.yaml
        namespace: dev
        resources: [../shop]
        secretGenerator: [{name: bank-login, literals: [A=b]}]
        --- live/kustomization.yaml
        namespace: live
        resources: [../shop]";
    let clusters = cluster("north", &[flux("dev", "./dev", ""), flux("live", "./live", "")]);
    let shop = overlay("\n              envFrom: [{secretRef: {name: bank-login}}]", SETTINGS);
    check(&(clusters + &shop.replace("namespace: shop", "namePrefix: ''") + overlays));
}

#[test]
fn a_subject_is_only_taken_for_an_account_that_a_pod_runs_as() {
    let with = |account: &str, mark: &str| {
        let others = format!(
            "
        apiVersion: v1
        kind: ServiceAccount
        metadata: {{name: till}}
        ---
        apiVersion: rbac.authorization.k8s.io/v1
        kind: RoleBinding
        metadata: {{name: till}}
        roleRef: {{apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}}
        subjects: [{{kind: ServiceAccount, name: monitor}}]{mark}"
        );
        check(&overlay(account, &others));
    };
    with("", "");
    let mark = "\n                                                ^^^^^^^ warning unresolved-reference";
    with("\n          serviceAccountName: till", mark);
}

#[test]
fn a_file_that_a_generator_names_is_not_left_out() {
    let files = "
        --- kustomization.yaml
        resources: [pod.yaml]
        generators: [secrets.yaml]
        --- secrets.yaml
        apiVersion: viaduct.ai/v1
        kind: ksops
        metadata: {name: secrets}
        files: [login.yaml]
        --- login.yaml
        apiVersion: v1
        kind: Secret
        metadata:
          name: login
          annotations:
            kustomize.config.k8s.io/needs-hash: true
        stringData: {user: till}
        --- pod.yaml";
    check(&(files.to_owned() + &pod("\n              envFrom: [{secretRef: {name: login}}]")));
}

#[test]
fn the_folder_that_the_flux_operator_syncs_is_one_cluster() {
    let in_values = "instance:\n          sync: {path: clusters/south}";
    let in_object = "apiVersion: fluxcd.controlplane.io/v1
        kind: FluxInstance
        metadata: {name: flux}
        spec:
          distribution: {version: 2.x, registry: example.com}
          sync: {kind: GitRepository, url: 'https://example.com/fleet', ref: main, path: ./clusters/south}";
    let needs = "
          dependsOn: [{name: storage}, {name: mail}]
                                              ^^^^ warning unresolved-reference";
    for instance in [in_values, in_object] {
        check(&format!(
            "
        --- clusters/south/apps/shop.yaml{}
        --- clusters/south/base/storage.yaml{}
        --- setup/flux.yaml
        {instance}{}{}",
            flux("shop", "./apps/a", needs),
            flux("storage", "./apps/b", ""),
            cluster("north", &[flux("mail", "./apps/a", "")]),
            two_apps()
        ));
    }
}

#[test]
fn an_unlisted_kustomization_is_retired_once_another_has_its_name() {
    let with = |name: &str, severity: &str| {
        let filled = flux(name, "./apps/a", "\n          postBuild: {substitute: {A: a}}");
        check(&format!(
            "
        --- apps/a/settings.yaml
        apiVersion: v1
        kind: ConfigMap
        metadata: {{name: settings}}
        data:
          host: db.${{DOMAIN}}
                   ^^^^^^^^^ {severity} changed-by-flux
        --- clusters/north/old.yaml{filled}
        --- clusters/north/kustomization.yaml
        resources: [sync.yaml, apps.yaml]{}",
            cluster("north", &[flux("shop", "./apps/a", "")])
        ));
    };
    with("shop", "hint");
    with("till", "warning");
}
