//! What working GitOps repositories have in them, each beside the mistake that it looks like.

use crate::common::Fixture;

/// The severity and rule of each finding in the first file.
fn findings(files: &[(&str, &str)]) -> Vec<String> {
    let fixture: String = files.iter().map(|(path, text)| format!("--- {path}\n{text}\n")).collect();
    let found = Fixture::new(&fixture).findings(0);
    found.iter().map(|finding| format!("{} {}", finding.severity().name(), finding.rule)).collect()
}

const NONE: [&str; 0] = [];

fn flux(name: &str, path: &str, rest: &str) -> String {
    format!(
        "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {{name: {name}}}\nspec:\n  \
         interval: 1h\n  prune: true\n  sourceRef: {{kind: GitRepository, name: fleet}}\n  path: {path}\n{rest}"
    )
}

/// The findings of a file beside a cluster that deploys the folder `deployed`.
fn beside_cluster(file: (&str, &str), deployed: &str) -> Vec<String> {
    let (root, shop) = (flux("root", "./fleet", ""), flux("shop", deployed, ""));
    let other = format!("{deployed}/other.yaml");
    let namespace = "apiVersion: v1\nkind: Namespace\nmetadata: {name: shop}";
    findings(&[file, ("cluster/root.yaml", &root), ("fleet/shop.yaml", &shop), (&other, namespace)])
}

const WRONG: &str = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: till}\ndata: {port: 80}";

#[test]
fn a_folder_is_an_archive_if_its_name_and_the_clusters_agree() {
    for path in ["apps/archive/till/a.yaml", "apps-disabled/a.yaml", "apps/Old/a.yaml"] {
        assert_eq!(beside_cluster((path, WRONG), "apps/shop"), ["hint type-mismatch"], "{path}");
        assert_eq!(findings(&[(path, WRONG)]), ["error type-mismatch"], "{path}");
    }
    assert_eq!(beside_cluster(("apps/archive/a.yaml", WRONG), "apps/archive"), ["error type-mismatch"]);
    assert_eq!(beside_cluster(("apps/golden/a.yaml", WRONG), "apps/shop"), ["error type-mismatch"]);
    assert_eq!(findings(&[(".archive/a.yaml", WRONG)]), ["hint type-mismatch"]);
}

#[test]
fn an_empty_kustomization_matters_only_if_it_may_be_built() {
    let empty = ("apps/till/kustomization.yaml", "kind: Kustomization\nresources:\n# - till.yaml");
    assert_eq!(beside_cluster(empty, "apps/shop"), ["hint build-failure"]);
    assert_eq!(findings(&[empty]), ["error build-failure"]);
}

#[test]
fn a_task_elsewhere_may_write_a_missing_file() {
    let with_task = |command: &str| {
        let task = format!("- shell: {command}");
        findings(&[("boot/net/kustomization.yaml", "resources: [made.yaml]"), ("setup/tasks/net.yml", &task)])
    };
    assert_eq!(with_task("cd boot/net && render > made.yaml"), ["hint missing-file"]);
    assert_eq!(with_task("cd boot/dns && render > made.yaml"), ["warning missing-file"]);
}

#[test]
fn a_webhook_or_an_external_secret_may_supply_a_variable() {
    let user = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: web}\ndata:\n  host: web.${DOMAIN}";
    let apps = flux("apps", "./apps", "  postBuild: {substituteFrom: [{kind: Secret, name: site}]}");
    let secret = "apiVersion: v1\nkind: Secret\nmetadata: {name: site}\nstringData: {ZONE: north}";
    let with = |other: &str| {
        findings(&[("apps/web.yaml", user), ("cluster/apps.yaml", &apps), ("boot/a.yaml", secret), ("b.yaml", other)])
    };
    let external = |target: &str| {
        format!(
            "apiVersion: external-secrets.io/v1\nkind: ExternalSecret\nmetadata: {{name: a}}\n\
             spec: {{target: {{name: {target}}}}}"
        )
    };
    let policy = |field: &str| {
        format!(
            "apiVersion: kyverno.io/v1\nkind: ClusterPolicy\nmetadata: {{name: a}}\n\
             spec: {{rules: [{{mutate: {{patchStrategicMerge: {{spec: {{{field}: {{}}}}}}}}}}]}}"
        )
    };
    let webhook = |group: &str| {
        format!(
            "apiVersion: admissionregistration.k8s.io/v1\nkind: MutatingWebhookConfiguration\nmetadata: {{name: a}}\n\
             webhooks: [{{rules: [{{apiGroups: [{group}]}}]}}]"
        )
    };
    for giver in [external("site"), policy("postBuild"), webhook("kustomize.toolkit.fluxcd.io")] {
        assert_eq!(with(&giver), NONE, "{giver}");
    }
    for other in [external("bank"), policy("decryption"), webhook("apps")] {
        assert_eq!(with(&other), ["warning changed-by-flux"], "{other}");
    }
}

const SET: &str = "apiVersion: argoproj.io/v1alpha1\nkind: ApplicationSet\nmetadata: {name: shops}\nspec:\n  \
                   goTemplate: true\n  goTemplateOptions: [missingkey=error]\n  \
                   generators: [{list: {elements: [{town: bath}]}}]";
const APPLICATION: &str = "spec: {project: default, destination: {name: home}}";

#[test]
fn a_parameter_that_is_tested_first_may_be_missing() {
    let named = |name: &str| {
        findings(&[("set.yaml", &format!("{SET}\n  template:\n    metadata: {{name: '{name}'}}\n    {APPLICATION}"))])
    };
    assert_eq!(named(r#"shop{{ if hasKey . "floor" }}-{{ .floor }}{{ end }}"#), NONE);
    assert_eq!(named(r#"shop{{ if hasKey . "town" }}-{{ .floor }}{{ end }}"#), ["error build-failure"]);
    assert_eq!(named("shop{{ if .floor }}-a{{ end }}"), ["error build-failure"]);
}

#[test]
fn a_spec_beside_its_template_is_one_mistake() {
    let set = format!("{SET}\n  template:\n    metadata: {{name: shop}}\n  {APPLICATION}");
    assert_eq!(findings(&[("set.yaml", &set)]), ["warning unknown-field"]);
}

fn in_chart(template: &str, values: &str) -> Vec<String> {
    let chart = "{apiVersion: v2, name: shop, version: 1.0.0}";
    findings(&[("shop/templates/a.yaml", template), ("shop/values.yaml", values), ("shop/Chart.yaml", chart)])
}

#[test]
fn a_call_may_run_on_to_the_next_line() {
    let pod = "apiVersion: v1\nkind: Pod\nmetadata: {name: a}\nspec:\n  containers:\n    - name: a\n      \
               image: {{printf \"%s:1\"\n        .Values.image}}";
    assert_eq!(in_chart(pod, "image: shop"), NONE);
}

#[test]
fn an_item_that_a_chart_leaves_empty_waits_for_a_value() {
    let route = "apiVersion: gateway.networking.k8s.io/v1\nkind: HTTPRoute\nmetadata: {name: a}\nspec:\n  \
                 hostnames:\n    - {{ .Values.host }}";
    assert!(in_chart(route, "host: null").iter().all(|finding| finding.starts_with("hint")));
    let written = route.replace("{{ .Values.host }}", "Shop/a");
    assert!(in_chart(&written, "{}").iter().any(|finding| finding.ends_with("invalid-value")));
}

#[test]
fn some_changes_to_a_value_do_no_harm() {
    let of = |text: &str| findings(&[("a.yaml", text)]);
    assert_eq!(of("env: {RESTART: 007}"), ["hint lost-text"]);
    assert_eq!(of("env: {AGENT: 007}"), ["warning lost-text"]);
    assert_eq!(of("speed_of_sha: 19075856763.794998"), NONE);
    assert_eq!(of("thread_id: 1503435956.000240"), ["warning lost-text"]);
    assert_eq!(of("token: |\n  {{ .key | b64enc }}"), NONE);
}

#[test]
fn a_part_of_a_text_that_a_chart_leaves_empty_waits_for_a_value() {
    let pod = "apiVersion: v1\nkind: Pod\nmetadata: {name: a}\nspec:\n  containers:\n    - name: a\n      \
               image: \"registry.example/{{ .Values.team }}/shop:1\"";
    assert_eq!(in_chart(pod, "team: ''"), NONE);
    assert_eq!(in_chart(&pod.replace("/shop", "//shop"), "team: north"), ["warning unusable-value"]);
}

#[test]
fn a_definition_that_is_no_longer_deployed_judges_nothing() {
    let definition = "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\n\
                      metadata: {name: tills.shop.example}\nspec:\n  group: shop.example\n  scope: Namespaced\n  \
                      names: {kind: Till, plural: tills}\n  versions:\n    - name: v1\n      served: true\n      \
                      storage: true\n      schema:\n        openAPIV3Schema:\n          type: object\n          \
                      properties: {spec: {type: object, properties: {float: {type: integer}}}}";
    let listing = |entry: &str| {
        findings(&[
            ("apps/till.yaml", "apiVersion: shop.example/v1\nkind: Till\nmetadata: {name: a}\nspec: {drawers: 2}"),
            ("apps/kustomization.yaml", &format!("resources:\n- till.yaml\n{entry}")),
            ("operator/kustomization.yaml", "resources: [definition.yaml]"),
            ("operator/definition.yaml", definition),
        ])
    };
    assert_eq!(listing("- ../operator"), ["warning unknown-field"]);
    assert_eq!(listing("# - ../operator"), NONE);
}

#[test]
fn some_charts_are_known_to_quote_their_annotations() {
    let release = |chart: &str, holder: &str| {
        let application = format!(
            "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {{name: a}}\nspec:\n  project: default\n  \
             destination: {{name: home}}\n  source:\n    repoURL: https://charts.example\n    chart: {chart}\n    \
             targetRevision: 1.0.0\n    helm:\n      valuesObject:\n        server:\n          {holder}:\n            \
             annotations:\n              secure: true"
        );
        findings(&[("a.yaml", &application)])
    };
    assert_eq!(release("argo-cd", "ingress"), ["hint text-by-convention"]);
    assert_eq!(release("argo-cd", "httproute"), ["warning text-by-convention"]);
    assert_eq!(release("shop", "ingress"), ["warning text-by-convention"]);
}

#[test]
fn a_variable_is_marked_where_it_stands_in_a_generators_file() {
    let apps = flux("apps", "./apps", "  postBuild: {substitute: {ZONE: north}}");
    let fixture = Fixture::new(&format!(
        "--- apps/site.yaml\nzone: ${{ZONE}}\nhost: web.${{DOMAIN}}\n--- apps/kustomization.yaml\n\
         configMapGenerator: [{{name: site, files: [site.yaml]}}]\n--- cluster/apps.yaml\n{apps}"
    ));
    let marked: Vec<_> = fixture.findings(0).iter().map(|it| &fixture.files[0].text[it.span.clone()]).collect();
    assert_eq!(marked, ["${DOMAIN}"]);
}

#[test]
fn an_alias_may_be_the_first_key_of_a_mapping() {
    let text = "name: &app till\ncontrollers:\n  *app:\n    replicas: 2";
    assert_eq!(findings(&[("a.yaml", text)]), ["hint syntax-error"]);
}

#[test]
fn a_schema_that_takes_only_null_was_generated_from_a_default() {
    let typed = |type_name: &str| {
        let schema = format!(r#"{{"properties": {{"class": {{"type": "{type_name}"}}}}}}"#);
        findings(&[("a.yaml", "# yaml-language-server: $schema=a.json\nclass: fast"), ("a.json", &schema)])
    };
    assert_eq!(typed("null"), NONE);
    assert_eq!(typed("integer"), ["error type-mismatch"]);
}

#[test]
fn some_files_only_look_like_objects_that_lack_something() {
    let workload = |version: &str| format!("apiVersion: {version}\nmetadata: {{name: till}}\ncontainers: {{}}");
    assert_eq!(findings(&[("a.yaml", &workload("score.dev/v1b1"))]), NONE);
    assert_eq!(findings(&[("a.yaml", &workload("shop.example/v1"))]), ["error missing-field"]);
    let patch = "apiVersion: v1\nkind: Pod\nmetadata: {name: a}\nspec: {containers: [{name: a}]}";
    assert_eq!(findings(&[("module/kustomize/a.yaml", patch)]), NONE);
    assert_eq!(findings(&[("module/a.yaml", patch)]), ["error missing-field"]);
}

#[test]
fn a_plugin_of_argo_cd_may_write_a_missing_file() {
    let with_plugin = |output: &str| {
        let plugin = format!("command: helm template . > {output} && kustomize build");
        findings(&[("apps/till/kustomization.yaml", "resources: [all.yaml]"), ("argocd/plugin.yaml", &plugin)])
    };
    assert_eq!(with_plugin("all.yaml"), ["hint missing-file"]);
    assert_eq!(with_plugin("other.yaml"), ["warning missing-file"]);
}

#[test]
fn a_layer_of_values_that_is_not_known_may_fill_a_blank() {
    let route = "apiVersion: gateway.networking.k8s.io/v1\nkind: HTTPRoute\nmetadata: {name: a}\nspec:\n  \
                 hostnames:\n    - {{ .Values.host }}";
    let is_marked = |files: &str| {
        let application = format!(
            "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {{name: a}}\nspec:\n  project: default\n  \
             destination: {{name: home}}\n  source:\n    repoURL: https://git.example/a\n    path: shop\n    \
             helm: {{valueFiles: [{files}]}}"
        );
        let found = findings(&[
            ("shop/templates/a.yaml", route),
            ("shop/values.yaml", "{}"),
            ("shop/Chart.yaml", "{apiVersion: v2, name: shop, version: 1.0.0}"),
            ("application.yaml", &application),
        ]);
        found.iter().any(|finding| !finding.starts_with("hint"))
    };
    assert!(is_marked("values.yaml"));
    assert!(!is_marked("'secrets://hidden.yaml'"));
}

#[test]
fn an_operator_that_is_commented_out_syncs_nothing() {
    let instance = "instance:\n  sync: {url: 'https://git.example/a', path: flux/next}";
    let label = "apiVersion: v1\nkind: Namespace\nmetadata:\n  name: shop\n  labels: {open: true}";
    let listing = |entry: &str| {
        findings(&[
            ("flux/next/shop.yaml", label),
            ("system/kustomization.yaml", &format!("resources:\n- other.yaml\n{entry}")),
            ("system/instance/app/values.yaml", instance),
        ])
    };
    // Flux drops such labels, where kubectl is refused.
    assert_eq!(listing("- instance/ks.yaml"), ["warning type-mismatch"]);
    assert_eq!(listing("# - instance/ks.yaml"), ["error type-mismatch"]);
}

#[test]
fn a_line_that_has_slipped_out_of_a_block_is_one_mistake() {
    let steps: String =
        (0..5).map(|step| format!("\n    def step{step}():\n        return a: b\n\n    run()")).collect();
    let script = format!("job:\n  script: |\n    import os\nimport sys{steps}");
    assert_eq!(findings(&[("a.yaml", &script)]), ["error syntax-error"]);
    let with_another = format!("{script}\nnext:\n  when: a: b");
    assert_eq!(findings(&[("a.yaml", &with_another)]), ["error syntax-error"; 2]);
}
