//! The order of a release's values under Flux, helmfile and Kustomize, as `yamlens render` prints it.

use serde_json::json;

use crate::project::Project;

/// Its one object shows all that it is given.
const CHART: [(&str, &str); 3] = [
    ("charts/shop/Chart.yaml", "apiVersion: v2\nname: shop\nversion: 1.0.0\n"),
    ("charts/shop/values.yaml", "a: default\n"),
    (
        "charts/shop/templates/a.yaml",
        "apiVersion: example.com/v1\nkind: Till\nmetadata:\n  name: {{ .Release.Name }}\nspec: {{ toJson .Values }}\n\
         minor: {{ .Capabilities.KubeVersion.Minor | quote }}\n",
    ),
];

fn with_chart(files: &[(&str, &str)]) -> Project {
    Project::with(&[files, &CHART].concat())
}

fn helm_release(chart: &str, spec: &str) -> String {
    format!(
        "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {{name: web, namespace: apps}}\nspec:\n  interval: 1h\n  \
         chart: {{spec: {{chart: ./charts/shop, sourceRef: {{kind: GitRepository, name: flux-system}}{chart}}}}}\n{spec}"
    )
}

#[test]
fn flux_takes_references_then_inline_values_then_target_paths() {
    let spec = "  targetNamespace: shop\n  valuesFrom:\n    - {kind: Secret, name: keys, valuesKey: pin, targetPath: d.pin}\n    \
        - {kind: ConfigMap, name: made}\n    - {kind: Secret, name: keys, valuesKey: more}\n    \
        - {kind: Secret, name: keys, valuesKey: gone, optional: true}\n  values: {c: inline, d: {pin: inline}}\n  \
        postRenderers: [{kustomize: {patches: [{target: {kind: Till}, patch: '[{op: add, path: /spec/z, value: patched}]'}]}}]\n";
    let kustomization = "namespace: apps\nresources: [release.yaml, keys.yaml]\n\
        configMapGenerator: [{name: made, files: [values.yaml=prod.yaml], options: {disableNameSuffixHash: true}}]\n";
    let project = with_chart(&[
        ("apps/kustomization.yaml", kustomization),
        ("apps/release.yaml", &helm_release("", spec)),
        ("apps/prod.yaml", "b: file\nc: file\ne: file\n"),
        (
            "apps/keys.yaml",
            "apiVersion: v1\nkind: Secret\nmetadata: {name: keys}\ndata: {pin: MTIzNA==}\nstringData: {more: 'e: secret'}\n",
        ),
    ]);
    let wanted =
        json!([{"a": "default", "b": "file", "c": "inline", "d": {"pin": 1234}, "e": "secret", "z": "patched"}]);
    assert_eq!(project.rendered("apps/release.yaml", "/spec"), wanted);
    assert_eq!(project.rendered("apps/release.yaml", "/metadata"), json!([{"name": "shop-web", "namespace": "shop"}]));
}

#[test]
fn values_files_take_the_place_of_the_defaults() {
    let release = helm_release(", valuesFiles: [envs/prod.yaml]", "");
    let project = with_chart(&[("release.yaml", &release), ("envs/prod.yaml", "b: file\n")]);
    assert_eq!(project.rendered("release.yaml", "/spec"), json!([{"b": "file"}]));
}

#[test]
fn a_release_is_rendered_for_the_projects_kubernetes_version() {
    let project =
        with_chart(&[("release.yaml", &helm_release("", "")), ("yamlens.toml", "kubernetes-version = \"1.29\"\n")]);
    assert_eq!(project.rendered("release.yaml", "/minor"), json!(["29"]));
}

#[test]
fn a_secret_that_is_not_at_hand_puts_the_objects_in_doubt() {
    let project = with_chart(&[("release.yaml", &helm_release("", "  valuesFrom: [{kind: Secret, name: by-hand}]\n"))]);
    let printed = project.run("render --format json release.yaml").json();
    assert_eq!(printed["objects"][0]["unknown"][0], "");
    assert!(printed["incomplete"][0].as_str().unwrap().contains("the Secret `by-hand`"), "{printed}");
}

/// helmfile 1.5 prints the same.
#[test]
fn helmfile_takes_templates_then_values_then_settings() {
    let helmfile = "templates:\n  usual: {chart: ./charts/shop, values: [{b: template, c: template}]}\nreleases:\n  \
        - name: web\n    inherit: [{template: usual}]\n    values: ['envs/{{ .Release.Name }}.yaml', {d: yes}]\n    \
        set: [{name: e, value: 5}, {name: f, values: [x, y]}]\n    setString: [{name: g, value: 5}]\n  \
        - {name: old, chart: ./charts/shop, installed: false}\n";
    let project = with_chart(&[("platform.yaml", helmfile), ("envs/web.yaml", "c: file\nd: file\n")]);
    let wanted = json!([{"a": "default", "b": "template", "c": "file", "d": "yes", "e": 5, "f": ["x", "y"], "g": "5"}]);
    assert_eq!(project.rendered("platform.yaml", "/spec"), wanted);
}

/// Kustomize 5.8 prints the same.
#[test]
fn kustomize_goes_on_with_what_its_charts_render() {
    let kustomization = "namePrefix: my-\nhelmCharts:\n  - name: shop\n    releaseName: web\n    valuesFile: prod.yaml\n    \
        valuesInline: {c: inline, d: inline, e: yes}\n    additionalValuesFiles: [more.yaml]\n";
    let project = with_chart(&[
        ("kustomization.yaml", kustomization),
        ("prod.yaml", "b: file\nc: file\n"),
        ("more.yaml", "d: more\n"),
    ]);
    assert_eq!(
        project.rendered(".", "/spec"),
        json!([{"a": "default", "b": "file", "c": "inline", "d": "more", "e": true}])
    );
    assert_eq!(project.rendered(".", "/metadata/name"), json!(["my-web"]));
}

#[test]
fn a_value_from_a_secret_is_not_printed_in_a_finding() {
    let spec = "  values: {b: Wrong}\n  valuesFrom: [{kind: Secret, name: keys}]\n";
    // `pin: Hunter_Two`
    let secret = "apiVersion: v1\nkind: Secret\nmetadata: {name: keys}\ndata: {values.yaml: cGluOiBIdW50ZXJfVHdv}\n";
    let object = |name: &str| format!("apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: {name}\n");
    for name in ["{{ .Values.pin }}", "'{{ .Values.b }}-{{ .Values.pin }}'"] {
        let (release, template) = (helm_release("", spec), object(name));
        let files = [("release.yaml", &*release), ("keys.yaml", secret), ("charts/shop/templates/b.yaml", &template)];
        let ran = with_chart(&files).run("check");
        assert!(ran.out.contains("invalid-value") && !ran.out.to_lowercase().contains("hunter"), "{ran:?}");
    }
}
