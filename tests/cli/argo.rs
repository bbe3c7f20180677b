//! What Applications and ApplicationSets deploy, as `yamlens render` prints it.

use serde_json::json;

use crate::project::Project;

const REPOSITORY: &str = "repoURL: 'https://git.example/shop.git'";

fn settings(name: &str, data: &str) -> String {
    format!("apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: {name}}}\ndata: {{{data}}}\n")
}

fn application(name: &str, spec: &str) -> String {
    format!(
        "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {{name: {name}}}\n\
         spec:\n  project: default\n  destination: {{name: home, namespace: shop}}\n  {spec}\n"
    )
}

fn application_set(spec: &str, name: &str, source: &str) -> String {
    format!(
        "apiVersion: argoproj.io/v1alpha1\nkind: ApplicationSet\nmetadata: {{name: all}}\nspec:\n  {spec}\n  template:\n    \
         metadata: {{name: '{name}'}}\n    spec:\n      project: default\n      destination: {{name: home}}\n      \
         source: {{{REPOSITORY}, {source}}}\n"
    )
}

fn listed(project: &Project) -> Vec<String> {
    let listed = project.run("render --list").out;
    let without_place = |line: &str| Some(format!("{}{}", line.split_once(" (")?.0, line.rsplit_once(')')?.1));
    listed.lines().filter_map(without_place).collect()
}

#[test]
fn a_directory_gives_the_files_that_its_patterns_choose() {
    let directory = "directory: {recurse: true, include: '{*.yaml,*.json}', exclude: 'old/*'}";
    let project = Project::with(&[
        ("app.yaml", &application("web", &format!("source: {{{REPOSITORY}, path: plain, {directory}}}"))),
        ("flat.yaml", &application("flat", &format!("source: {{{REPOSITORY}, path: plain}}"))),
        ("plain/a.yaml", "apiVersion: v1\nkind: Namespace\nmetadata: {name: a}\n"),
        ("plain/b.yml", &settings("b", "")),
        (
            "plain/deep/c.json",
            r#"{"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "c", "namespace": "own"}}"#,
        ),
        ("plain/deep/d.yaml", &settings("d", "")),
        ("plain/old/deep/e.yaml", &settings("e", "")),
        ("plain/values.yaml", "replicas: 2\n"),
    ]);
    let wanted = json!([{"name": "a"}, {"name": "c", "namespace": "own"}, {"name": "d", "namespace": "shop"}]);
    assert_eq!(project.rendered("app.yaml", "/metadata"), wanted);
    assert_eq!(project.rendered("flat.yaml", "/metadata/name"), json!(["a", "b"]));
}

#[test]
fn kustomize_settings_are_added_to_the_folders_own() {
    let kustomize = "kustomize: {namePrefix: a-, images: ['web=*:2'], replicas: [{name: web, count: '3'}], \
        commonLabels: {app: $ARGOCD_APP_NAME}, labelWithoutSelector: true, components: [../gone], ignoreMissingComponents: true}";
    let workload = "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: web}\n\
        spec: {template: {spec: {containers: [{name: web, image: web}]}}}\n";
    let project = Project::with(&[
        ("app.yaml", &application("till", &format!("source: {{{REPOSITORY}, path: web, {kustomize}}}"))),
        (
            "web/kustomization.yaml",
            "namePrefix: own-\nresources: [web.yaml]\nimages: [{name: web, newName: shop/web, newTag: '1'}]\n",
        ),
        ("web/web.yaml", workload),
        ("web/.argocd-source-till.yaml", "kustomize: {nameSuffix: -z}\n"),
    ]);
    let wanted = json!([{
        "apiVersion": "apps/v1", "kind": "Deployment",
        "metadata": {"name": "a-web-z", "namespace": "shop", "labels": {"app": "till"}},
        "spec": {"replicas": 3, "template": {"spec": {"containers": [{"name": "web", "image": "shop/web:2"}]}}},
    }]);
    assert_eq!(project.rendered("app.yaml", ""), wanted);
}

#[test]
fn helm_takes_files_then_inline_values_then_parameters() {
    let helm = "helm: {valueFiles: [prod.yaml, $values/envs/*.yaml], values: 'c: unused', valuesObject: {c: inline, d: inline}, \
        parameters: [{name: d, value: 'x,y'}, {name: 'e[1]', value: '7', forceString: true}]}";
    let sources = format!("sources: [{{{REPOSITORY}, ref: values}}, {{{REPOSITORY}, path: chart, {helm}}}]");
    let project = Project::with(&[
        ("app.yaml", &application("web", &sources)),
        ("chart/Chart.yaml", "name: shop\nversion: 1.0.0\n"),
        ("chart/prod.yaml", "a: prod\nb: prod\ne: [p, q]\n"),
        (
            "chart/templates/a.yaml",
            "apiVersion: example.com/v1\nkind: Till\nmetadata:\n  name: {{ .Release.Name }}\nspec: {{ toJson .Values }}\n",
        ),
        ("envs/north.yaml", "b: north\nc: north\n"),
    ]);
    let wanted = json!([{"a": "prod", "b": "north", "c": "inline", "d": "x,y", "e": ["p", "7"]}]);
    assert_eq!(project.rendered("app.yaml", "/spec"), wanted);
    assert_eq!(project.rendered("app.yaml", "/metadata"), json!([{"name": "web", "namespace": "shop"}]));
}

#[test]
fn a_chart_of_applications_is_followed() {
    let child = application("'{{ . }}'", &format!("source: {{{REPOSITORY}, path: 'apps/{{{{ . }}}}'}}"));
    let project = Project::with(&[
        ("root.yaml", &application("root", &format!("source: {{{REPOSITORY}, path: root}}"))),
        ("root/Chart.yaml", "name: root\nversion: 1.0.0\n"),
        ("root/values.yaml", "apps: [web]\n"),
        ("root/templates/apps.yaml", &format!("{{{{- range .Values.apps }}}}\n---\n{child}{{{{- end }}}}\n")),
        ("apps/web/a.yaml", &settings("a", "")),
    ]);
    let mut listed = listed(&project);
    listed.retain(|line| line.contains("Application"));
    assert_eq!(listed, ["Application root: 1 object, complete", "  Application shop/web: 1 object, complete"]);
}

#[test]
fn a_matrix_of_files_and_folders_gives_the_same_in_both_styles() {
    let files =
        format!("{{git: {{{REPOSITORY}, revision: HEAD, files: [{{path: 'envs/**.yaml'}}], pathParamPrefix: env}}}}");
    for (switch, dot, folder) in [("", "", "path"), ("goTemplate: true\n  ", ".", ".path.path")] {
        let patterns = format!("[{{path: 'apps/{{{{{dot}team.name}}}}/*'}}, {{path: 'apps/*/old', exclude: true}}]");
        let folders = format!("{{git: {{{REPOSITORY}, revision: HEAD, directories: {patterns}}}}}");
        let spec = format!("{switch}generators: [{{matrix: {{generators: [{files}, {folders}]}}}}]");
        let name = format!("{{{{{dot}env.path.basename}}}}-{{{{{dot}path.basenameNormalized}}}}");
        let project = Project::with(&[
            ("set.yaml", &application_set(&spec, &name, &format!("path: '{{{{{folder}}}}}'"))),
            ("envs/north/config.yaml", "team: {name: shop}\n"),
            ("apps/shop/My_Till/a.yaml", &settings("a", "")),
            ("apps/shop/.hidden/a.yaml", &settings("a", "")),
            ("apps/shop/old/a.yaml", &settings("a", "")),
            ("apps/bank/web/a.yaml", &settings("a", "")),
        ]);
        assert_eq!(
            listed(&project),
            ["ApplicationSet all: 1 object, complete", "  Application north-my-till: 1 object, complete"]
        );
    }
}

#[test]
fn merges_selectors_own_templates_and_patches_apply() {
    let spec = "goTemplate: true\n  generators:\n    - merge:\n        mergeKeys: [app]\n        generators:\n          \
        - list: {elements: [{app: a, tier: low}, {app: b, tier: low}, {app: c, tier: none}]}\n          \
        - list: {elementsYaml: '[{app: b, tier: high}, {app: z}]'}\n        template: {spec: {project: own}}\n      \
        selector: {matchExpressions: [{key: tier, operator: NotIn, values: [none]}]}\n  \
        templatePatch: |\n    {{- if eq .tier \"high\" }}\n    spec: {project: patched}\n    {{- end }}";
    let project = Project::with(&[(
        "set.yaml",
        &application_set(spec, "{{ .app | upper | normalize }}-{{ .tier }}", "path: web"),
    )]);
    assert_eq!(project.rendered("--deployment all set.yaml", "/metadata/name"), json!(["a-low", "b-high"]));
    assert_eq!(project.rendered("--deployment all set.yaml", "/spec/project"), json!(["own", "patched"]));
}

#[test]
fn a_cluster_generator_leaves_unknown_only_what_rests_on_it() {
    let source = "path: chart, helm: {values: \"cluster: {{name}}\\nsize: big\"}";
    let project = Project::with(&[
        ("set.yaml", &application_set("generators: [{clusters: {}}]", "web-{{name}}", source)),
        ("chart/Chart.yaml", "name: shop\nversion: 1.0.0\n"),
        (
            "chart/templates/a.yaml",
            "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: {{ .Release.Name }}\ndata:\n  size: {{ .Values.size }}\n  cluster: {{ .Values.cluster }}\n",
        ),
    ]);
    let printed = project.run("render --format json --deployment web-{{name}} set.yaml").json();
    assert_eq!(printed["objects"][0]["unknown"], json!(["/data/cluster", "/metadata/name"]));
    assert_eq!(printed["objects"][0]["value"]["data"]["size"], "big");
    assert!(project.run("render --deployment all set.yaml").err.contains("the `clusters` generator"));
}

#[test]
fn a_plugin_jsonnet_and_another_repository_are_unknown() {
    let sources = format!(
        "sources: [{{{REPOSITORY}, path: a, plugin: {{}}}}, {{{REPOSITORY}, path: b}}, {{repoURL: 'https://git.example/other', path: c}}]"
    );
    let project = Project::with(&[
        ("app.yaml", &application("web", &sources)),
        ("a/a.yaml", &settings("a", "")),
        ("b/b.jsonnet", "{}"),
    ]);
    let ran = project.run("render app.yaml");
    assert_eq!((ran.status, ran.out.as_str()), (Some(0), ""));
    for reason in ["`a` needs a plugin", "`b.jsonnet` rests on Jsonnet", "`c` is not at hand"] {
        assert!(ran.err.contains(reason), "{ran:?}");
    }
}
