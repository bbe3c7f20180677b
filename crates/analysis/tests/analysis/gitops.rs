//! What working GitOps repositories have in them, each beside the mistake that it looks like.

use crate::common::{Fixture, check};
use crate::gitops_fixtures::{NONE, beside_cluster, findings, flux, severities};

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
fn a_line_that_has_slipped_out_of_a_block_is_one_mistake() {
    let steps: String =
        (0..5).map(|step| format!("\n    def step{step}():\n        return a: b\n\n    run()")).collect();
    let script = format!("job:\n  script: |\n    import os\nimport sys{steps}");
    assert_eq!(findings(&[("a.yaml", &script)]), ["error syntax-error"]);
    let with_another = format!("{script}\nnext:\n  when: a: b");
    assert_eq!(findings(&[("a.yaml", &with_another)]), ["error syntax-error"; 2]);
}

#[test]
fn a_list_that_has_slipped_out_of_a_block_is_one_mistake() {
    let job = "job:\n  steps:\n    - run: |\n        note \"Done\n\nChanges:\n- one\n- two\" \\\n          --last\n\n    \
               - name: next\n      run: exit";
    let errors = |text: &str| severities("syntax-error", &[("a.yaml", text)]);
    assert_eq!(errors(job), ["error"]);
    assert_eq!(errors(&format!("{job}\n---\nwhen: a: b")), ["error"; 2]);
}

#[test]
fn an_alias_takes_no_tag() {
    check("name: &name till\nkey: !KeyOf *name\n            ^^^^^ error syntax-error: an alias cannot have a tag");
}

#[test]
fn another_repository_is_told_from_the_one_that_the_operator_syncs() {
    let with = |url: &str| {
        let source = format!(
            "apiVersion: source.toolkit.fluxcd.io/v1\nkind: GitRepository\nmetadata: {{name: fleet}}\n\
             spec: {{interval: 1h, url: '{url}'}}"
        );
        findings(&[
            ("apps/values.yaml", "replicas: 2"),
            ("flux/apps.yaml", &flux("apps", "./apps", "")),
            ("flux/source.yaml", &source),
            ("boot/values.yaml", "instance:\n  sync: {url: 'https://git.example/team/home', path: flux}"),
        ])
    };
    assert_eq!(with("ssh://git@mirror.example/team/home.git"), ["error build-failure"]);
    assert_eq!(with("https://git.example/team/private"), NONE);
}

#[test]
fn an_object_may_only_put_labels_on_one_that_is_there() {
    let claim = |more: &str| format!("apiVersion: v1\nkind: PersistentVolumeClaim\nmetadata: {{name: data{more}}}");
    assert_eq!(beside_cluster(("apps/a.yaml", &claim(", labels: {backup: never}")), "apps"), NONE);
    assert_eq!(beside_cluster(("apps/a.yaml", &claim("")), "apps"), ["error missing-field"]);
}

/// The findings of a file that Flux fills in.
fn filled_in(text: &str) -> Vec<String> {
    findings(&[("apps/a.yaml", text), ("cluster/a.yaml", &flux("a", "./apps", "  postBuild: {substitute: {A: b}}"))])
}

#[test]
fn a_variable_that_only_people_read_is_a_hint() {
    let script = |line: &str| {
        filled_in(&format!(
            "apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: a}}\ndata:\n  a.sh: |\n    set -e\n    {line}"
        ))
    };
    assert_eq!(script("echo ${WHO}"), ["warning changed-by-flux"]);
    assert_eq!(script("# echo ${WHO}"), ["hint changed-by-flux"]);
    let definition = "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\n\
        metadata: {name: tills.shop.example}\nspec:\n  group: shop.example\n  scope: Cluster\n  \
        names: {kind: Till, plural: tills}\n  versions:\n    - name: v1\n      served: true\n      storage: true\n      \
        schema:\n        openAPIV3Schema:\n          type: object\n          description: Write ${WHO} for a name.";
    assert_eq!(filled_in(definition), ["hint changed-by-flux"]);
}

#[test]
fn victoria_metrics_and_grafana_take_rules_that_prometheus_refuses() {
    let with = |rule: &str, other: &str| {
        let rules = format!("groups:\n  - name: a\n    rules:\n      - alert: A\n        {rule}");
        findings(&[("rules.yaml", &rules), ("alert.yaml", other)])
    };
    let operator = "apiVersion: operator.victoriametrics.com/v1beta1\nkind: VMAlert\nmetadata: {name: a}";
    assert_eq!(with("expr: rate(sum(errors)[5m]) > 0", "a: b"), ["warning unusable-value"]);
    assert_eq!(with("expr: rate(sum(errors)[5m]) > 0", operator), NONE);
    assert_eq!(with("expr: rate(errors[5m] > 0", operator), ["warning unusable-value"]);
    let printing = |variable: &str| with(&format!("expr: up\n        labels: {{a: '{{{{ {variable} }}}}'}}"), "a: b");
    assert_eq!(printing("$values.A.Value"), NONE);
    assert_eq!(printing("$values"), ["warning unusable-value"]);
}

#[test]
fn an_entry_of_images_is_idle_where_the_container_already_has_its_result() {
    let with = |tag: &str| {
        let pod = format!(
            "apiVersion: v1\nkind: Pod\nmetadata: {{name: a}}\nspec: {{containers: [{{name: a, image: 'new/till:{tag}'}}]}}"
        );
        let kustomization = "resources: [pod.yaml]\nimages: [{name: old/till, newName: new/till, newTag: v2}]";
        findings(&[("kustomization.yaml", kustomization), ("pod.yaml", &pod)])
    };
    assert_eq!(with("v1"), ["warning unmatched-image"]);
    assert_eq!(with("v2"), NONE);
}

#[test]
fn an_old_release_has_its_patches_as_objects() {
    let release = "apiVersion: helm.toolkit.fluxcd.io/v2beta1\nkind: HelmRelease\nmetadata: {name: a}\nspec:\n  \
        interval: 1h\n  chart: {spec: {chart: a, sourceRef: {kind: HelmRepository, name: a}}}\n  postRenderers:\n    \
        - kustomize:\n        patchesStrategicMerge:\n          - {apiVersion: v1, kind: Service, metadata: {name: a}}";
    assert!(!findings(&[("a.yaml", release)]).contains(&"error build-failure".to_owned()));
}

#[test]
fn a_feature_of_a_node_may_be_matched_by_its_name_alone() {
    let rule = "apiVersion: nfd.k8s-sigs.io/v1alpha1\nkind: NodeFeatureRule\nmetadata: {name: a}\nspec:\n  rules:\n    \
        - {name: a, matchFeatures: [{feature: kernel.loadedmodule, matchName: {op: Exists}}]}";
    assert_eq!(findings(&[("a.yaml", rule)]), NONE);
}

fn pod(name: &str, container: &str) -> String {
    format!(
        "apiVersion: v1\nkind: Pod\nmetadata: {{name: {name}, labels: {{app: {name}}}}}\n\
         spec: {{containers: [{{name: a, image: a, {container}}}]}}"
    )
}

#[test]
fn a_name_that_other_folders_have_too_is_no_slip_for_an_unused_object() {
    let with = |wanted: &str, other_file: &str| {
        let user = pod("web", &format!("envFrom: [{{secretRef: {{name: {wanted}}}}}]"));
        let all = format!("{user}\n---\napiVersion: v1\nkind: Secret\nmetadata: {{name: till-login}}");
        severities("unresolved-reference", &[("till/all.yaml", &all), (other_file, &format!("It needs {wanted}."))])
    };
    assert_eq!(with("shared-login", "till/README.md"), ["warning"]);
    assert_eq!(with("shared-login", "bank/README.md"), NONE);
    assert_eq!(with("till", "bank/README.md"), ["warning"]);
}

#[test]
fn the_service_of_a_stateful_set_selects_its_pods() {
    let with = |selected: &str| {
        let all = format!(
            "apiVersion: apps/v1\nkind: StatefulSet\nmetadata: {{name: till}}\nspec:\n  serviceName: counter\n  \
             selector: {{matchLabels: {{app: till}}}}\n  template:\n    metadata: {{labels: {{app: till}}}}\n    \
             spec: {{containers: [{{name: a, image: a}}]}}\n---\napiVersion: v1\nkind: Service\n\
             metadata: {{name: peers}}\nspec: {{clusterIP: None, selector: {{app: {selected}}}}}"
        );
        severities("unresolved-reference", &[("all.yaml", &all)])
    };
    assert_eq!(with("till"), ["warning"]);
    assert_eq!(with("bank"), NONE);
}

#[test]
fn a_target_port_that_nothing_in_the_pod_has_is_a_warning() {
    let with = |port: u16, rest: &str| {
        let all = format!(
            "{}\n---\napiVersion: v1\nkind: Service\nmetadata: {{name: till}}\n\
             spec: {{selector: {{app: till}}, ports: [{{port: 80, targetPort: 4321}}]}}",
            pod("till", &format!("ports: [{{name: web, containerPort: {port}}}]{rest}"))
        );
        severities("missing-key-or-port", &[("all.yaml", &all)])
    };
    assert_eq!(with(80, ""), ["warning"]);
    assert_eq!(with(9000, ""), ["warning"]);
    assert_eq!(with(9000, ", args: [--port=4321]"), NONE);
}

#[test]
fn two_deployments_of_the_same_files_are_one_mistake() {
    let object = |name: &str| {
        format!(
            "apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: {name}, namespace: shop}}\ndata:\n  zone: ${{ZONE}}"
        )
    };
    let user = |zone: &str| flux(zone, "./apps", &format!("  postBuild: {{substitute: {{ZONE: {zone}}}}}"));
    let found = severities(
        "duplicate-object",
        &[
            ("apps/all.yaml", &["a", "b", "c"].map(object).join("\n---\n")),
            ("cluster/all.yaml", &["north", "south"].map(user).join("\n---\n")),
        ],
    );
    assert_eq!(found, ["warning", "hint", "hint"]);
}

#[test]
fn names_that_one_kustomization_changes_are_one_mistake() {
    let dashboard = |name: &str| {
        format!(
            "apiVersion: grafana.integreatly.org/v1beta1\nkind: GrafanaDashboard\nmetadata: {{name: {name}}}\n\
             spec: {{instanceSelector: {{}}, configMapRef: {{name: {name}, key: a}}}}"
        )
    };
    let kustomization =
        "resources: [all.yaml]\nconfigMapGenerator: [{name: sales, literals: [a=b]}, {name: stock, literals: [a=b]}]";
    let all = ["sales", "stock"].map(dashboard).join("\n---\n");
    let found = severities("unresolved-reference", &[("all.yaml", &all), ("kustomization.yaml", kustomization)]);
    assert_eq!(found, ["warning", "hint"]);
}

#[test]
fn a_name_that_a_library_chart_prints_is_marked_at_its_caller() {
    let library = "{{- define \"common.pod\" -}}\napiVersion: v1\nkind: Pod\nmetadata: {name: a}\nspec:\n  \
        serviceAccountName: {{ printf \"%ss\" .name }}\n  containers: [{name: a, image: a}]\n{{- end }}";
    let caller = "{{ include \"common.pod\" (dict \"name\" \"ledger\") }}";
    let mut files = [
        ("shop/templates/pod.yaml", caller),
        ("shop/charts/common/templates/_pod.tpl", library),
        ("shop/templates/account.yaml", "apiVersion: v1\nkind: ServiceAccount\nmetadata: {name: ledger}"),
        ("shop/Chart.yaml", "apiVersion: v2\nname: shop\nversion: 1.0.0"),
        ("shop/charts/common/Chart.yaml", "apiVersion: v2\nname: common\nversion: 1.0.0\ntype: library"),
    ];
    assert_eq!(severities("unresolved-reference", &files), ["warning"]);
    files.swap(0, 1);
    assert_eq!(severities("unresolved-reference", &files), NONE);
}

#[test]
fn an_image_may_have_its_digest_for_a_tag() {
    let with = |name: &str| {
        let entry = format!("images:\n  - {{name: till, newName: {name}, newTag: {}}}", "ab".repeat(32));
        severities("unusable-value", &[("kustomization.yaml", &entry)])
    };
    assert_eq!(with("shop/till@sha256"), NONE);
    assert_eq!(with("shop/till"), ["warning"]);
}

#[test]
fn variables_that_are_not_set_give_one_warning_for_each_cause() {
    let with = |names: &[&str]| {
        let data: String = names.iter().enumerate().map(|(key, name)| format!("\n  k{key}: a${{{name}}}")).collect();
        let found = filled_in(&format!("apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: a}}\ndata:{data}"));
        assert_eq!(found.len(), names.len());
        found.iter().filter(|finding| finding.starts_with("warning")).count()
    };
    assert_eq!(with(&["B", "B", "B"]), 1);
    assert_eq!(with(&["B", "C", "D", "B"]), 3);
    assert_eq!(with(&["B", "C", "D", "E"]), 1);
    let image = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata:\n  image: till:${TAG}";
    assert_eq!(filled_in(image), ["warning changed-by-flux"]);
}

#[test]
fn a_base_may_have_a_stand_in_that_every_overlay_replaces() {
    let base = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a, labels: {app: till-}}";
    let with =
        |more: &str| findings(&[("a.yaml", base), ("kustomization.yaml", &format!("resources: [a.yaml]{more}"))]);
    assert_eq!(with(""), ["error invalid-value"]);
    assert_eq!(with("\nlabels: [{pairs: {app: till}}]"), NONE);
}

#[test]
fn a_plugin_may_fill_in_a_reference_between_marks() {
    let with = |value: &str| {
        findings(&[(
            "a.yaml",
            &format!("apiVersion: v1\nkind: Secret\nmetadata: {{name: a}}\ndata: {{key: '{value}'}}"),
        )])
    };
    assert_eq!(with("~store:till/key~"), ["hint type-mismatch"]);
    assert_eq!(with("~store:till/key"), ["error type-mismatch"]);
}

#[test]
fn a_key_that_nothing_uses_shows_which_secret_was_meant() {
    let with = |key: &str| {
        let entry = |secret: &str, key: &str| {
            format!("{{name: {key}, valueFrom: {{secretKeyRef: {{name: {secret}, key: {key}}}}}}}")
        };
        let user = pod("web", &format!("env: [{}, {}]", entry("login", "user"), entry("walnut", key)));
        let secret = "apiVersion: v1\nkind: Secret\nmetadata: {name: login}\nstringData: {user: a, password: b}";
        severities("unresolved-reference", &[("all.yaml", &format!("{user}\n---\n{secret}"))])
    };
    assert_eq!(with("password"), ["warning"]);
    assert_eq!(with("user"), NONE);
    assert_eq!(with("token"), NONE);
}

#[test]
fn a_patch_that_nothing_lists_is_no_whole_object() {
    let user = pod("web", "env: [{name: A, valueFrom: {configMapKeyRef: {name: till, key: zone}}}]");
    let all = format!("{user}\n---\napiVersion: v1\nkind: ConfigMap\nmetadata: {{name: till}}\ndata: {{mode: a}}");
    assert_eq!(severities("missing-key-or-port", &[("till/objects/all.yaml", &all)]), ["warning"]);
    assert_eq!(severities("missing-key-or-port", &[("till/patches/all.yaml", &all)]), NONE);
}

#[test]
fn two_encrypted_secrets_are_not_known_to_differ() {
    let secret = |data: &str| {
        format!("apiVersion: v1\nkind: Secret\nmetadata: {{name: login, namespace: shop}}\nstringData:\n  {data}")
    };
    let (root, both) = (flux("root", "./fleet", ""), flux("a", "./a", "---\n") + &flux("b", "./b", ""));
    let first = secret("token: ENC[AES256_GCM,data:a]\nsops: {mac: a, lastmodified: '2031-04-17T00:00:00Z'}");
    let beside = |data: &str| {
        let second = secret(&format!("{data}\nsops: {{mac: b, lastmodified: '2031-04-18T00:00:00Z'}}"));
        let files =
            [("b/s.yaml", &*second), ("a/s.yaml", &first), ("cluster/root.yaml", &root), ("fleet/a.yaml", &both)];
        severities("duplicate-object", &files)
    };
    assert_eq!(beside("token: ENC[AES256_GCM,data:b]"), ["hint"]);
    assert_eq!(beside("password: ENC[AES256_GCM,data:b]"), ["warning"]);
}

#[test]
fn a_label_that_flux_puts_on_many_services_is_one_mistake() {
    let monitored = |name: &str| {
        format!(
            "---\napiVersion: v1\nkind: Service\nmetadata: {{name: {name}, labels: {{app: {name}}}}}\n\
             spec: {{ports: [{{name: web, port: 80}}]}}\n---\napiVersion: monitoring.coreos.com/v1\n\
             kind: ServiceMonitor\nmetadata: {{name: {name}}}\n\
             spec: {{selector: {{matchLabels: {{app: {name}}}}}, endpoints: [{{port: web}}]}}\n"
        )
    };
    let objects = monitored("till") + &monitored("scales");
    let shop = flux("shop", "./shop", "  commonMetadata: {labels: {app: shop}}");
    let found = severities("unmatched-selector", &[("shop/all.yaml", &objects), ("cluster/shop.yaml", &shop)]);
    assert_eq!(found, ["warning", "hint"]);
}

#[test]
fn a_kustomization_may_be_made_from_a_template() {
    let with = |name: &str| findings(&[("kustomization.yaml", "resources: [shop]"), (name, "resources: []")]);
    assert_eq!(with("shop/kustomization.yaml.j2"), ["hint missing-file"]);
    assert_eq!(with("shop/notes.txt"), ["error build-failure"]);
}

#[test]
fn the_marks_of_makejinja_are_placeholders() {
    let quota = "apiVersion: v1\nkind: ResourceQuota\nmetadata: {name: shop}\nspec:\n  hard:\n    \
                 pods: \"#{ pods | default('20') }#\"";
    let settings = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: shop}\ndata:\n  realm.yaml: |\n    a: b\n\
                    #% if mail %#\n    mail: true\n#% endif %#\n    tries: 3";
    for text in [quota, settings] {
        assert_eq!(findings(&[("shop.yaml.j2", text)]), NONE);
    }
}

#[test]
fn a_marker_may_stay_when_its_policy_is_commented_out() {
    let pod = "apiVersion: v1\nkind: Pod\nmetadata: {name: till}\nspec:\n  containers:\n    - name: till\n      \
               image: shop/till:1 # {\"$imagepolicy\": \"shop:till\"}";
    let policy = "apiVersion: image.toolkit.fluxcd.io/v1\nkind: ImagePolicy\nmetadata: {name: till, namespace: shop}";
    let shop = flux("shop", "./shop", "");
    let with = |rest: &str| {
        let listing = format!("resources:\n  - pod.yaml{rest}");
        let (kustomization, root) = (("shop/kustomization.yaml", &*listing), ("cluster/shop.yaml", &*shop));
        severities("unresolved-reference", &[("shop/pod.yaml", pod), ("shop/policy.yaml", policy), kustomization, root])
    };
    assert_eq!(with("\n  # - policy.yaml"), NONE);
    assert_eq!(with(""), ["hint"]);
}

#[test]
fn the_unset_variables_of_one_text_are_one_mistake() {
    let shop = flux("shop", "./shop", "  postBuild: {substitute: {ZONE: north}}");
    let with = |data: &str| {
        let settings = format!("apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: a}}\ndata:\n  {data}");
        severities("changed-by-flux", &[("shop/a.yaml", &settings), ("cluster/shop.yaml", &shop)])
    };
    assert_eq!(with("path: /logs/${1}_${2}"), ["warning", "hint"]);
    assert_eq!(with("host: a.${DOMAIN}\n  path: /${ROOT}"), ["warning"; 2]);
}

#[test]
fn flux_passes_over_a_template_in_a_folder_that_it_lists() {
    let shop = flux("shop", "./shop", "");
    let with = |name: &str| severities("build-failure", &[(name, "replicas: 2"), ("cluster/shop.yaml", &shop)]);
    assert_eq!(with("shop/values.yaml"), ["error"]);
    assert_eq!(with("shop/values.yaml.gotmpl"), NONE);
}

#[test]
fn a_declaration_that_is_put_aside_need_not_find_its_files() {
    let with = |path: &str| {
        let (moved, live) = ("resources: [../base]", flux("shop", "./apps/shop", ""));
        let files = [(path, moved), ("cluster/shop.yaml", &live), ("apps/shop/kustomization.yaml", "resources: []")];
        severities("missing-file", &files)
    };
    assert_eq!(with("apps/not_used/till/kustomization.yaml"), ["hint"]);
    assert_eq!(with("apps/tools/till/kustomization.yaml"), ["warning"]);
}

#[test]
fn what_is_archived_does_not_count_against_the_reach_of_a_cluster() {
    let idle: String = (0..5).map(|number| flux(&format!("a{number}"), "./gone", "---\n")).collect();
    let (root, shop) = (flux("root", "./fleet", ""), flux("shop", "./shop", ""));
    let with = |path: &str| {
        let live =
            [("cluster/root.yaml", &*root), ("fleet/shop.yaml", &shop), ("shop/kustomization.yaml", "resources: []")];
        let others = [("spare/kustomization.yaml", "resources: [gone.yaml]"), (path, &idle)];
        severities("missing-file", &[&others[..], &live].concat())
    };
    assert_eq!(with("archived/all.yaml"), ["hint"]);
    assert_eq!(with("south/all.yaml"), ["warning"]);
}
