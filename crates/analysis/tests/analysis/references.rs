//! References between the objects of a cluster.

use yamlens_analysis::Settings;
use yamlens_model::settings::{ObjectPattern, ReferenceSettings};

use crate::common::{Fixture, SAFE, UNSAFE, check};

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

fn unsettled(fixture: &Fixture) -> usize {
    (0..fixture.files.len())
        .map(|index| fixture.open(index, yamlens_analysis::Mode::Batch).unsettled_references())
        .sum()
}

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
fn keys_are_checked_in_env_in_items_and_in_sub_paths() {
    let container = "
              env: [{name: A, valueFrom: {configMapKeyRef: {name: till-settings, key: CURENCY}}}]
                                                                                      ^^^^^^^ warning missing-key-or-port
              volumeMounts: [{name: all, mountPath: /etc/a, subPath: till.ini}]
                                                                     ^^^^^^^^ warning missing-key-or-port
          volumes:
            - {name: all, configMap: {name: till-settings}}
            - {name: some, configMap: {name: till-settings, items: [{key: TAX, path: tax}]}}
                                                                          ^^^ warning missing-key-or-port";
    check(&overlay(container, SETTINGS));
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
fn ports_are_checked_for_services_ingresses_monitors_and_addresses() {
    let container = "
              ports: [{name: web, containerPort: 7070}]
              env:
                - {name: OWN, value: \"http://till/v1\"}
                                     ^^^^^^^^^^^^^^^^ warning missing-key-or-port: has no port `80`, which is the default
                - {name: RIGHT, value: \"till.shop.svc:7070\"}
                - {name: OUTSIDE, value: \"https://till.com\"}";
    let others = "
        ---
        apiVersion: v1
        kind: Service
        metadata: {name: other}
        spec:
          selector: {app: till}
          ports: [{port: 80, targetPort: http}]
                                         ^^^^ warning missing-key-or-port: it has `web`
        ---
        apiVersion: networking.k8s.io/v1
        kind: Ingress
        metadata: {name: till}
        spec:
          defaultBackend: {service: {name: till, port: {number: 80}}}
                                                                ^^ warning missing-key-or-port: it has `7070`
        ---
        apiVersion: monitoring.coreos.com/v1
        kind: ServiceMonitor
        metadata: {name: till}
        spec:
          selector: {matchLabels: {app: till}}
          endpoints: [{port: metrics}]
                             ^^^^^^^ warning missing-key-or-port";
    check(&overlay(container, &format!("{SERVICE}{others}")));
}

#[test]
fn a_target_port_that_is_a_number_needs_an_idle_port_beside_it() {
    let marked =
        SERVICE.to_owned() + "\n                                     ^^^^ warning missing-key-or-port: it has `8080`";
    check(&overlay("\n              ports: [{containerPort: 8080}]", &marked));
    check(&overlay("", SERVICE));
    check(&overlay("\n              ports: [{containerPort: 8080}]\n              args: [--admin=:7070]", SERVICE));
    let passed_through = SERVICE.replace("port: 7070", "port: 7071, targetPort: 7071");
    check(&overlay("\n              ports: [{containerPort: 80}]", &passed_through));
    let marked =
        passed_through + "\n                                                       ^^^^ warning missing-key-or-port";
    check(&overlay("\n              ports: [{containerPort: 7072}]", &marked));
}

#[test]
fn a_selector_is_marked_if_its_pods_stand_beside_it() {
    let service = |selector: &str| SERVICE.replace("selector: {app: till}", selector);
    check(&overlay("", &service("selector: {app: shop}\n                          ^^^^ warning unmatched-selector")));
    check(&overlay("", &service("selector: {tier: till}\n                     ^^^^ warning unmatched-selector")));
    // An operator may give a running pod its role.
    check(&overlay("", &service("selector: {app: till, role: primary}")));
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
    let app =
        "\n        --- apps/a/settings.yaml".to_owned() + SETTINGS + "\n        --- apps/b/service.yaml" + SERVICE;
    let north = [flux("storage", "./apps/a", ""), flux("shop", "./apps/b", "\n          dependsOn: [{name: storage}]")];
    let mark = "
          dependsOn: [{name: storage}]
                             ^^^^^^^ warning unresolved-reference: there is no Kustomization `storage`";
    check(&(cluster("north", &north) + &cluster("south", &[flux("shop", "./apps/b", mark)]) + &app));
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
    let apps =
        "\n        --- apps/a/settings.yaml".to_owned() + SETTINGS + "\n        --- apps/b/service.yaml" + SERVICE;
    check(&(cluster("north", &declarations) + &apps));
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
fn a_fix_that_parts_a_key_from_its_user_is_not_safe() {
    let files = |key: &str| {
        let env = format!("[{{name: A, valueFrom: {{configMapKeyRef: {{name: flags, key: \"{key}\"}}}}}}]");
        let flags = "\n        apiVersion: v1\n        kind: ConfigMap\n        metadata: {name: flags}\n        data: {on: lit}";
        Fixture::new(&format!(
            "\n        --- flags.yaml{flags}\n        --- pod.yaml{}",
            pod(&format!("\n              env: {env}"))
        ))
    };
    // kubectl sends the key as `true`.
    assert!(files("on").fixed(SAFE).files[0].text.contains("\"on\": lit"));
    assert!(files("true").fixed(SAFE).files[0].text.contains("{on: lit}"));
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

pub(crate) fn two_apps() -> String {
    format!("\n        --- apps/a/settings.yaml{SETTINGS}\n        --- apps/b/service.yaml{SERVICE}")
}

#[test]
fn a_selectors_expressions_count() {
    let budget = |selector: &str| {
        let head = "
        apiVersion: policy/v1
        kind: PodDisruptionBudget
        metadata: {name: till}
        spec:
          minAvailable: 1
          selector:";
        Fixture::new(&overlay("", &format!("{head}\n            matchExpressions:{selector}")))
    };
    budget(
        "
              - {key: app, operator: In, values: [shop, bank]}
                                                  ^^^^ warning unmatched-selector: has `app: till`",
    )
    .check();
    for (expression, count) in [
        ("operator: In, values: [shop, till]", 0),
        ("operator: NotIn, values: [shop]", 0),
        ("operator: Exists", 0),
        ("operator: NotIn, values: [till]", 1),
        ("operator: DoesNotExist", 1),
    ] {
        let fixture = budget(&format!("\n              - {{key: app, {expression}}}"));
        fixture.check();
        assert_eq!(unsettled(&fixture), count, "{expression}");
    }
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
fn the_keys_of_a_databases_login_are_known() {
    let container = "
              env:
                - {name: A, valueFrom: {secretKeyRef: {name: ledger-app, key: dbname}}}
                - {name: B, valueFrom: {secretKeyRef: {name: ledger-app, key: database}}}
                                                                              ^^^^^^^^ warning missing-key-or-port";
    let database = "
        apiVersion: postgresql.cnpg.io/v1
        kind: Cluster
        metadata: {name: ledger}
        spec: {instances: 1}";
    check(&overlay(container, database));
}

#[test]
fn nginx_takes_a_target_port_for_a_backends_port() {
    let with = |class: &str, mark: &str| {
        let ingress = format!(
            "
        ---
        apiVersion: networking.k8s.io/v1
        kind: Ingress
        metadata: {{name: till}}
        spec:
          ingressClassName: {class}
          defaultBackend: {{service: {{name: till, port: {{number: 8080}}}}}}{mark}"
        );
        check(&overlay("", &(SERVICE.replace("7070", "80, targetPort: 8080") + &ingress)));
    };
    with("nginx", "");
    with(
        "traefik",
        "\n                                                                ^^^^ warning missing-key-or-port",
    );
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
fn a_selector_with_nothing_in_common_may_be_for_an_operators_pods() {
    let others = "
        apiVersion: policy/v1
        kind: PodDisruptionBudget
        metadata: {name: cache}
        spec: {minAvailable: 1, selector: {matchLabels: {app: cache}}}
        ---
        apiVersion: example.com/v1
        kind: Store
        metadata: {name: sessions}";
    check(&overlay("", others));
}

#[test]
fn an_empty_sealed_secret_is_yet_to_get_its_keys() {
    let sealed = "
        apiVersion: bitnami.com/v1alpha1
        kind: SealedSecret
        metadata: {name: login}
        spec: {encryptedData: {}}";
    check(&overlay("\n              env: [{name: A, valueFrom: {secretKeyRef: {name: login, key: user}}}]", sealed));
}

#[test]
fn a_generators_star_stays_in_its_folder_if_argo_is_set_up_so() {
    let applications = |setting: &str| {
        let fixture = Fixture::new(&format!(
            "
        --- set.yaml
        apiVersion: argoproj.io/v1alpha1
        kind: ApplicationSet
        metadata: {{name: all}}
        spec:
          generators: [{{git: {{repoURL: 'https://git.example/shop', revision: main, files: [{{path: apps/*/app.yaml}}]}}}}]
          template:
            metadata: {{name: '{{{{name}}}}'}}
            spec:
              project: default
              destination: {{name: home}}
              source: {{repoURL: 'https://git.example/shop', path: 'apps/{{{{name}}}}'}}
        --- apps/a/app.yaml
        name: a
        --- apps/a/inner/app.yaml
        name: gone
        --- argo.yaml
        applicationsetcontroller.enable.new.git.file.globbing: {setting}"
        ));
        fixture.findings(0).iter().filter(|finding| finding.rule == "missing-file").count()
    };
    assert_eq!((applications("false"), applications("true")), (1, 0));
}

#[test]
fn a_dashboard_names_a_key_of_a_config_map() {
    let dashboard = "
        ---
        apiVersion: grafana.integreatly.org/v1beta1
        kind: GrafanaDashboard
        metadata: {name: sales}
        spec:
          instanceSelector: {}
          configMapRef: {name: till-settings, key: sales.json}
                                                   ^^^^^^^^^^ warning missing-key-or-port";
    check(&overlay("", &format!("{SETTINGS}{dashboard}")));
}

#[test]
fn no_service_is_meant_for_the_pod_of_a_helm_test() {
    let service = SERVICE.replace("{name: http, port: 7070}", "{port: 80, targetPort: web}");
    let hook = pod("").replace("labels:", "annotations: {helm.sh/hook: test}, labels:");
    check(&format!("\n        --- all.yaml{hook}\n        ---{service}"));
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
fn the_objects_of_operators_have_references_too() {
    let others = "
        ---
        apiVersion: v1
        kind: Secret
        metadata: {name: login}
        stringData: {user: till}
        ---
        apiVersion: grafana.integreatly.org/v1beta1
        kind: Grafana
        metadata: {name: boards}
        spec:
          deployment:
            spec:
              template:
                spec:
                  containers:
                    - name: grafana
                      env: [{name: A, valueFrom: {secretKeyRef: {name: login, key: usr}}}]
                                                                                   ^^^ warning missing-key-or-port
        ---
        apiVersion: gateway.envoyproxy.io/v1alpha1
        kind: SecurityPolicy
        metadata: {name: gate}
        spec:
          targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: front}]
          extAuth: {http: {backendRefs: [{name: till, port: 9090}]}}
                                                            ^^^^ warning missing-key-or-port";
    check(&overlay("", &format!("{SERVICE}{others}")));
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
