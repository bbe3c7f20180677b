//! References whose targets a chart, an operator or a person may make out of sight.

use crate::cluster_fixtures::{SETTINGS, cluster, flux, overlay, pod, two_apps};
use crate::common::check;

#[test]
fn a_release_that_is_not_at_hand_may_make_what_is_named_after_it() {
    let release = "
        ---
        apiVersion: helm.toolkit.fluxcd.io/v2
        kind: HelmRelease
        metadata: {name: prices}
        spec:
          interval: 1h
          chartRef: {kind: OCIRepository, name: prices}
          values: {configName: rates}";
    let container = "\n              envFrom: [{configMapRef: {name: prices-env}}, {configMapRef: {name: rates}}]";
    check(&overlay(container, &format!("{SETTINGS}{release}")));
}

#[test]
fn a_name_that_stands_nowhere_else_is_marked_where_the_others_resolve() {
    let with = |mark: &str, others: &str| {
        check(&(cluster("north", &[flux("shop", "./apps/a", "")]) + &pod_without_prices(mark) + others));
    };
    with("\n                                       ^^^^^^ warning unresolved-reference: stands nowhere else", "");
    with("", "\n        --- README.md\n        Run kubectl create configmap prices first.");
}

#[test]
fn the_chart_of_flux_makes_the_source_that_its_values_name() {
    let release = "
        --- apps/a/flux.yaml
        apiVersion: helm.toolkit.fluxcd.io/v2
        kind: HelmRelease
        metadata: {name: flux-instance, namespace: flux-system}
        spec:
          interval: 1h
          chartRef: {kind: OCIRepository, name: charts}
          values: {instance: {sync: {name: fleet}}}
        ---
        apiVersion: source.toolkit.fluxcd.io/v1
        kind: OCIRepository
        metadata: {name: charts, namespace: flux-system}
        spec: {interval: 1h, url: 'oci://example.com/flux'}";
    let apps = flux("shop", "./apps/a", "").replace("Repository, name: flux-system", "Repository, name: fleet");
    check(&(cluster("north", &[apps]) + release));
}

#[test]
fn what_a_command_creates_is_not_taken_for_an_unused_object() {
    let note = "\n        --- README.md\n        kubectl create configmap prices --from-file=prices.ini";
    check(&(overlay("\n              envFrom: [{configMapRef: {name: prices}}]", SETTINGS) + note));
}

/// A cluster with a release that is not at hand in the namespace `shop`, and these objects beside it.
fn beside_a_release(objects: &str) -> String {
    let files = format!(
        "
        --- apps/a/release.yaml
        apiVersion: helm.toolkit.fluxcd.io/v2
        kind: HelmRelease
        metadata: {{name: till}}
        spec:
          interval: 1h
          chartRef: {{kind: OCIRepository, name: till}}
          values: {{receipts: {{enabled: true}}}}
        ---
        apiVersion: source.toolkit.fluxcd.io/v1
        kind: OCIRepository
        metadata: {{name: till}}
        spec: {{interval: 1h, url: 'oci://example.com/till'}}
        --- apps/a/objects.yaml{objects}"
    );
    cluster("north", &[flux("shop", "./apps/a", "\n          targetNamespace: shop")]) + &files
}

fn application(name: &str, path: &str) -> String {
    format!(
        "
        apiVersion: argoproj.io/v1alpha1
        kind: Application
        metadata: {{name: {name}, namespace: argocd}}
        spec:
          project: default
          destination: {{name: in-cluster, namespace: shop}}
          source: {{repoURL: 'https://example.com/fleet', path: {path}}}"
    )
}

/// A route whose `backendRefs` are these lines.
fn route(backends: &str) -> String {
    format!(
        "
        apiVersion: gateway.networking.k8s.io/v1
        kind: HTTPRoute
        metadata: {{name: front}}
        spec:
          rules:
            - backendRefs:{backends}"
    )
}

#[test]
fn a_chart_names_its_services_after_its_release_or_a_component() {
    check(&beside_a_release(&route(
        "
                - {name: till-web, port: 80}
                - {name: receipts-ui, port: 80}
                - {name: shop-gateway, port: 80}
                - {name: laundry, port: 80}
                         ^^^^^^^ warning unresolved-reference: stands nowhere else",
    )));
}

#[test]
fn a_cluster_role_is_missing_unless_a_chart_or_a_platform_may_bring_it() {
    let binding = |role: &str| {
        format!(
            "
        ---
        apiVersion: rbac.authorization.k8s.io/v1
        kind: RoleBinding
        metadata: {{name: b{}}}
        roleRef:
          apiGroup: rbac.authorization.k8s.io
          kind: ClusterRole
          name: {role}",
            role.len()
        )
    };
    let quiet = ["view", "till-reader", "cluster-reader", "eks:fargate-manager"].map(binding).concat();
    let stray = binding("janitor\n                ^^^^^^^ warning unresolved-reference: stands nowhere else");
    let more = ["edit-till-settings-and-more", "admin"].map(binding).concat();
    check(&beside_a_release(&format!("{quiet}{more}{stray}")));
}

#[test]
fn a_secret_is_taken_for_handmade_if_another_is() {
    let with = |secrets: &str| {
        let resolved = "\n                - secretRef: {name: login}".repeat(4);
        let login = "
        ---
        apiVersion: v1
        kind: Secret
        metadata: {name: login}";
        check(&beside_a_release(&(pod(&format!("\n              envFrom:{resolved}{secrets}")) + login)));
    };
    let bank = "\n                - secretRef: {name: bank}";
    with(&format!("{bank}\n                                    ^^^^ warning unresolved-reference"));
    with(&format!("{bank}\n                - secretRef: {{name: mailer}}"));
}

#[test]
fn a_name_is_no_slip_for_that_of_another_makers_object() {
    let others = "
        ---
        apiVersion: example.com/v1
        kind: Model
        metadata: {name: llm-gpu}
        ---
        apiVersion: v1
        kind: Service
        metadata: {name: llm-cpu-predictor}
        spec: {ports: [{port: 80}]}";
    check(&beside_a_release(&(route(" [{name: llm-gpu-predictor, port: 80}]") + others)));
}

#[test]
fn a_chart_may_be_written_for_one_name_of_its_release() {
    let settings = SETTINGS.replace("till-settings", "'{{ .Release.Name }}-settings'");
    let with = |name: &str| {
        let pod = pod(&format!(
            "\n              envFrom:\n                - configMapRef:\n                    name: {name}"
        ));
        check(&format!(
            "
        --- till/templates/pod.yaml{pod}
        --- till/templates/settings.yaml{settings}
        --- till/Chart.yaml
        {{apiVersion: v2, name: till, version: 1.0.0}}"
        ));
    };
    with("checkout-settings");
    with("checkout-env\n                          ^^^^^^^^^^^^ warning unresolved-reference: nothing uses it");
}

#[test]
fn a_chart_may_use_what_its_installer_or_another_chart_brings() {
    let container = "
              env: [{name: A, valueFrom: {configMapKeyRef: {name: till-settings, key: BANK}}}]
              envFrom: [{configMapRef: {name: shared}}]";
    check(&format!(
        "
        --- till/templates/pod.yaml{}
        --- till/templates/settings.yaml
        apiVersion: v1
        kind: ConfigMap
        metadata: {{name: till-settings}}
        data:
          CURRENCY: EUR
          {{{{- if .Values.bank }}}}
          BANK: {{{{ quote .Values.bank }}}}
          {{{{- end }}}}
        ---{}
        --- till/Chart.yaml
        {{apiVersion: v2, name: till, version: 1.0.0}}
        --- base/templates/settings.yaml
        apiVersion: v1
        kind: ConfigMap
        metadata:
          name: shared
        --- base/Chart.yaml
        {{apiVersion: v2, name: base, version: 1.0.0}}",
        pod(container),
        SETTINGS.replace("till-settings", "till-spare")
    ));
}

#[test]
fn a_script_may_add_a_key() {
    let container = "
              env: [{name: A, valueFrom: {configMapKeyRef: {name: till-settings, key: READY}}}]
            - name: setup
              image: kubectl
              args: [sh, -c, 'kubectl patch cm till-settings -p {\"data\":{\"READY\":\"1\"}}']";
    check(&overlay(container, SETTINGS));
}

#[test]
fn a_chart_brings_its_dashboards() {
    let dashboard = |name: &str| {
        format!(
            "
        ---
        apiVersion: grafana.integreatly.org/v1beta1
        kind: GrafanaDashboard
        metadata: {{name: {name}}}
        spec:
          instanceSelector: {{}}
          configMapRef: {{name: {name}, key: a.json}}"
        )
    };
    let container = "\n              envFrom: [{configMapRef: {name: till-settings}}]".to_owned()
        + "\n          volumes: [{name: a, configMap: {name: till-settings}}]";
    check(&beside_a_release(&format!("{}\n        ---{SETTINGS}{}", pod(&container), dashboard("pos-dashboard"))));
}

#[test]
fn the_roots_of_one_argo_cd_see_each_other_unless_they_deploy_the_same() {
    let issuer = |name: &str| {
        format!(
            "
        apiVersion: cert-manager.io/v1
        kind: ClusterIssuer
        metadata: {{name: {name}}}
        spec: {{selfSigned: {{}}}}"
        )
    };
    let with = |second: &str, mark: &str| {
        check(&format!(
            "
        --- apps/till/certificate.yaml
        apiVersion: cert-manager.io/v1
        kind: Certificate
        metadata: {{name: till}}
        spec:
          secretName: till
          commonName: till
          issuerRef: {{kind: ClusterIssuer, name: public}}{mark}
        ---{}
        --- apps/issuers/public.yaml{}
        --- one/root.yaml{}
        --- two/root.yaml{}
        --- layers/one/till.yaml{}
        --- layers/two/issuers.yaml{}",
            issuer("inner"),
            issuer("public"),
            application("one", "layers/one"),
            application("two", "layers/two"),
            application("till", "apps/till"),
            application(second, "apps/issuers"),
        ));
    };
    with("issuers", "");
    with("till", "\n                                                 ^^^^^^ warning unresolved-reference");
}

#[test]
fn a_chart_of_a_kustomization_makes_what_has_its_words() {
    let routes = route(
        "
                - {name: till-web, port: 80}
                - {name: receipts, port: 80}
                - {name: laundry, port: 80}
                         ^^^^^^^ warning unresolved-reference: stands nowhere else",
    );
    let files = format!(
        "
        --- apps/a/route.yaml{routes}
        --- apps/a/kustomization.yaml
        namespace: shop
        resources: [route.yaml]
        helmCharts: [{{name: till, repo: 'https://example.com', valuesInline: {{receipts: {{enabled: true}}}}}}]
        --- argo/shop.yaml{}",
        application("shop", "apps/a")
    );
    check(&files);
}

#[test]
fn a_cluster_that_lacks_most_of_its_dependencies_gets_them_some_other_way() {
    let names = ["mail", "bank", "storage", "ledger", "printer"];
    let needs = names.map(|name| format!("\n            - name: {name}")).concat();
    check(&(cluster("north", &[flux("shop", "./apps/a", &format!("\n          dependsOn:{needs}"))]) + &two_apps()));
}

#[test]
fn a_project_may_be_a_key_in_the_values_of_a_chart() {
    let project = "
        ---
        apiVersion: argoproj.io/v1alpha1
        kind: AppProject
        metadata: {name: tools, namespace: argocd}
        spec: {}";
    let with = |key: &str, mark: &str| {
        let app = application("shop", "apps/a").replace("project: default", &format!("project: retail{mark}"));
        let values = format!("\n        --- setup/argo-values.yaml\n        projects:\n          {key}: {{}}");
        check(&format!("\n        --- argo/shop.yaml{app}{project}{values}{}", two_apps()));
    };
    with("retail", "");
    with("other", "\n                   ^^^^^^ warning unresolved-reference");
}

#[test]
fn the_template_of_a_set_does_not_vouch_for_the_project_that_it_names() {
    let [one, other] =
        ["one", "other"].map(|name| application(name, name).replace("default", "tools").replace("fleet", name));
    check(&format!(
        "
        --- argo/set.yaml
        apiVersion: argoproj.io/v1alpha1
        kind: ApplicationSet
        metadata: {{name: shops, namespace: argocd}}
        spec:
          generators: [{{list: {{elements: [{{app: a}}]}}}}]
          template:
            metadata: {{name: '{{{{app}}}}'}}
            spec:
              project: retail
                       ^^^^^^ warning unresolved-reference
              destination: {{name: in-cluster}}
              source: {{repoURL: 'https://git.example/shop', path: 'apps/{{{{app}}}}'}}
        ---
        apiVersion: argoproj.io/v1alpha1
        kind: AppProject
        metadata: {{name: tools, namespace: argocd}}
        spec: {{}}
        ---{one}
        ---{other}
        --- argo/kustomization.yaml
        resources: [set.yaml]{}",
        two_apps()
    ));
}

#[test]
fn an_empty_server_leaves_the_destination_to_its_name() {
    let to = |cluster: &str| {
        let destination = format!("name: {cluster}, server: ''");
        let values = format!("path: till, helm: {{valuesObject: {{currency: {cluster}}}}}");
        application(cluster, "till").replace("name: in-cluster", &destination).replace("path: till", &values)
    };
    let settings = SETTINGS.replace("EUR", "'{{ .Values.currency }}'");
    check(&format!(
        "
        --- till/templates/settings.yaml{settings}
        --- till/Chart.yaml
        {{apiVersion: v2, name: till, version: 1.0.0}}
        --- argo/all.yaml{}
        ---{}",
        to("north"),
        to("south")
    ));
}

#[test]
fn a_remote_base_may_have_replaced_a_file_that_is_commented_out() {
    check(&format!(
        "
        --- shop/pod.yaml{}
        --- shop/install.yaml{SETTINGS}
        --- shop/kustomization.yaml
        resources:
          - pod.yaml
          # - install.yaml
          - https://example.com/install.yaml",
        pod("\n              envFrom: [{configMapRef: {name: till-settings}}]")
    ));
}

#[test]
fn a_sample_with_blanks_is_for_some_other_cluster() {
    let with = |host: &str, mark: &str| {
        check(&format!(
            "
        --- gates.yaml
        apiVersion: gateway.networking.k8s.io/v1
        kind: HTTPRoute
        metadata: {{name: till}}
        spec:
          hostnames:
            - {host}
          parentRefs: [{{name: laundry}}]{mark}
        ---
        apiVersion: gateway.networking.k8s.io/v1
        kind: Gateway
        metadata: {{name: front}}
        spec: {{gatewayClassName: a, listeners: [{{name: web, port: 80, protocol: HTTP}}]}}
        ---
        apiVersion: gateway.networking.k8s.io/v1
        kind: HTTPRoute
        metadata: {{name: bank}}
        spec: {{parentRefs: [{{name: front}}]}}"
        ));
    };
    with("<HOSTNAME>\n              ^^^^^^^^^^ hint invalid-value", "");
    with("till.example", "\n                              ^^^^^^^ warning unresolved-reference");
}

#[test]
fn another_repository_may_bring_anything_to_its_namespace() {
    let with = |namespace: &str, mark: &str| {
        let container = format!(
            "
              envFrom:
                - configMapRef: {{name: till-settings}}
                - configMapRef: {{name: prices}}{mark}
          volumes: [{{name: a, configMap: {{name: till-settings}}}}]"
        );
        let own = flux("till", "./apps/a", "\n          targetNamespace: shop");
        let other = flux("upstream", "./deploy", &format!("\n          targetNamespace: {namespace}"))
            .replace("Repository, name: flux-system", "Repository, name: upstream");
        let source = "
        ---
        apiVersion: source.toolkit.fluxcd.io/v1
        kind: GitRepository
        metadata: {name: upstream, namespace: flux-system}
        spec: {interval: 1h, url: 'https://example.com/upstream'}";
        let files = format!("\n        --- apps/a/pod.yaml{}\n        ---{SETTINGS}", pod(&container));
        check(&(cluster("north", &[own, other, source.into()]) + &files));
    };
    with("shop", "");
    with("bank", "\n                                       ^^^^^^ warning unresolved-reference");
}

#[test]
fn a_binding_may_have_accounts_of_one_name_from_two_namespaces() {
    let others = "
        ---
        apiVersion: v1
        kind: ServiceAccount
        metadata: {name: till, namespace: shop}
        ---
        apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRoleBinding
        metadata: {name: till}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
        subjects:
          - {kind: ServiceAccount, name: till, namespace: shop}
          - {kind: ServiceAccount, name: till, namespace: bank}";
    check(&format!("\n        --- all.yaml{others}"));
}

/// A pod in the namespace `shop` that uses the ConfigMap beside it, and one that is not there.
fn pod_without_prices(mark: &str) -> String {
    let container = format!(
        "
              envFrom:
                - configMapRef: {{name: till-settings}}
                - configMapRef: {{name: prices}}{mark}
          volumes: [{{name: a, configMap: {{name: till-settings}}}}]"
    );
    let kustomization =
        "\n        --- apps/a/kustomization.yaml\n        namespace: shop\n        resources: [pod.yaml]";
    format!("{kustomization}\n        --- apps/a/pod.yaml{}\n        ---{SETTINGS}", pod(&container))
}

#[test]
fn whoever_makes_a_namespace_outside_the_cluster_may_fill_it_too() {
    let with = |made: &str, mark: &str| {
        let namespace =
            format!("\n        ---\n        {{apiVersion: v1, kind: Namespace, metadata: {{name: {made}}}}}");
        check(&(cluster("north", &[flux("shop", "./apps/a", ""), namespace]) + &pod_without_prices(mark)));
    };
    with("shop", "\n                                       ^^^^^^ warning unresolved-reference");
    with("tools", "");
}

#[test]
fn an_overlay_that_nothing_declares_need_not_have_what_a_release_beside_its_base_makes() {
    let others = "
        --- all/kustomization.yaml
        resources: [../apps/a]
        --- argo/shop.yaml
        apiVersion: argoproj.io/v1alpha1
        kind: Application
        metadata: {name: shop}
        spec:
          project: default
          destination: {name: in-cluster, namespace: shop}
          sources:
            - {repoURL: 'https://example.com/fleet.git', path: apps/a}
            - {repoURL: 'https://example.com/charts', chart: tools, targetRevision: 1.0.0}";
    check(&(pod_without_prices("").replace("prices", "shop-prices") + others));
}

#[test]
fn a_name_that_is_yet_to_be_filled_in_is_a_hint() {
    let dependent = flux(
        "shop",
        "./apps/a",
        "\n          dependsOn: [{name: changeme}]\n                             ^^^^^^^^ hint unresolved-reference",
    );
    check(&(cluster("north", &[dependent, flux("tools", "./apps/b", "")]) + &two_apps()));
}

#[test]
fn a_name_does_not_stand_alone_if_a_job_is_given_it_in_parts() {
    let job = "
        ---
        apiVersion: v1
        kind: Pod
        metadata: {name: maker}
        spec:
          containers: [{name: maker, image: maker, args: ['--make=${START}ces']}]";
    let shop = flux("shop", "./apps/a", "\n          postBuild: {substitute: {START: pri}}");
    check(&(cluster("north", &[shop]) + &pod_without_prices("") + job));
}
