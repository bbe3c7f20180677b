//! What a deployment does with a file decides its findings.

use crate::project::{Project, flux_kustomization};

#[test]
fn the_summary_counts_the_deployments() {
    let project = Project::with(&[
        ("a/kustomization.yaml", "resources: [https://example.com/base]\n"),
        ("b/kustomization.yaml", "resources: [../base]\n"),
        ("base/kustomization.yaml", "configMapGenerator: [{name: settings}]\n"),
    ]);
    assert_eq!(project.run("check").out, "Checked 3 files and 2 deployments (1 only in part): no findings.\n");
    let summary = &project.run("check --format json base").json()["summary"];
    assert_eq!((&summary["deployments"], &summary["partial_deployments"]), (&1.into(), &0.into()));
}

#[test]
fn a_fix_that_would_change_another_field_is_not_safe() {
    let base = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: web}\ndata: {count: 2, port: 80}\n---\n\
        apiVersion: v1\nkind: ReplicationController\nmetadata: {name: web}\nspec:\n  template:\n    metadata: {labels: {a: b}}\n    \
        spec: {containers: [{name: a, image: a}]}\n";
    let copy = "resources: [../base]\nreplacements:\n  - source: {kind: ConfigMap, fieldPath: data.count}\n    \
        targets: [{select: {kind: ReplicationController}, fieldPaths: [spec.replicas], options: {create: true}}]\n";
    let project = Project::with(&[
        ("base/kustomization.yaml", "resources: [web.yaml]\n"),
        ("base/web.yaml", base),
        (
            "live/kustomization.yaml",
            "resources: [../base]\npatches:\n  - target: {kind: ConfigMap}\n    patch: '[{op: test, path: /data/count, value: 2}]'\n",
        ),
        ("more/kustomization.yaml", copy),
    ]);
    project.run("check --fix");
    assert_eq!(project.read("base/web.yaml"), base.replace("port: 80", "port: \"80\""));
}

#[test]
fn what_a_base_lacks_is_marked_there_though_a_patch_names_the_item() {
    let pod = |container| {
        format!("apiVersion: v1\nkind: Pod\nmetadata: {{name: web}}\nspec:\n  containers:\n    - {container}\n")
    };
    let project = Project::with(&[
        ("base/kustomization.yaml", "resources: [pod.yaml]\n"),
        ("base/pod.yaml", &pod("name: web")),
        ("live/kustomization.yaml", "resources: [../base]\npatches: [{path: tty.yaml}]\n"),
        ("live/tty.yaml", &pod("{name: web, tty: true}")),
    ]);
    let stdout = project.run("check").out;
    assert!(stdout.contains("base/pod.yaml:6:7"), "{stdout}");
    assert!(!stdout.contains("live/tty.yaml:"), "{stdout}");
}

#[test]
fn a_release_that_no_cluster_reaches_may_be_completed_by_a_parent() {
    let release = |name: &str| {
        format!(
            "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {{name: {name}}}\nspec:\n  \
             chartRef: {{kind: OCIRepository, name: charts}}\n"
        )
    };
    let idle = [("idle/kustomization.yaml", "resources: [release.yaml]\n"), ("idle/release.yaml", &release("idle"))];
    assert_eq!(Project::with(&idle).findings(".").len(), 1);

    let cluster = "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: apps}\nspec:\n  \
        interval: 1h\n  prune: true\n  sourceRef: {kind: GitRepository, name: flux-system}\n  path: ./live\n  patches:\n    \
        - target: {kind: HelmRelease}\n      patch: '[{op: add, path: /spec/interval, value: 1h}]'\n";
    let live = [
        ("cluster.yaml", cluster),
        ("live/kustomization.yaml", "resources: [../shop/release.yaml]\n"),
        ("shop/release.yaml", &release("shop")),
        ("shop/unlisted.yaml", &release("unlisted")),
    ];
    assert_eq!(Project::with(&[&idle[..], &live[..]].concat()).findings("."), [""; 0]);
}

#[test]
fn fixes_to_a_name_and_its_reference_do_not_vouch_for_each_other() {
    let pod = "apiVersion: v1\nkind: Pod\nmetadata: {name: till}\nspec:\n  containers:\n    - name: till\n      image: till\n      \
               envFrom:\n        - configMapRef:\n            name: 027\n";
    for deployments in [&["settings", "till"][..], &["till"]] {
        let cluster: Vec<String> = deployments.iter().map(|name| flux_kustomization(name, name, "")).collect();
        let project = Project::with(&[
            ("cluster.yaml", &cluster.join("---\n")),
            (&format!("{}/map.yaml", deployments[0]), "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: 027\n"),
            ("till/pod.yaml", pod),
        ]);
        // Either one alone parts the reference from its target.
        let summary = &project.run("check --format json").json()["summary"];
        assert_eq!([&summary["fixable"], &summary["fixable_if_unsafe"]], [0, 2], "{deployments:?}");
    }
}

#[test]
fn a_path_of_the_clusters_own_repository_needs_no_download() {
    let project = Project::with(&[("cluster.yaml", &flux_kustomization("apps", "./apps", ""))]);
    let ran = project.run("render cluster.yaml");
    let printed = ran.out + &ran.err;
    assert!(printed.contains("`./apps` is not in the workspace"), "{printed}");
}

#[test]
fn a_copy_of_a_definition_judges_only_while_it_may_be_in_force() {
    let definition = "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\n\
                      metadata: {name: issuers.cert-manager.io}\nspec:\n  group: cert-manager.io\n  scope: Namespaced\n  \
                      names: {kind: Issuer, plural: issuers}\n  versions:\n    - name: v1\n      served: true\n      \
                      storage: true\n      schema:\n        openAPIV3Schema:\n          type: object\n          \
                      properties: {spec: {type: object, properties: {vault: {type: object}}}}\n";
    let count = |entry: &str, field: &str| {
        let issuer =
            format!("apiVersion: cert-manager.io/v1\nkind: Issuer\nmetadata: {{name: a}}\nspec: {{{field}: {{}}}}\n");
        let project = Project::with(&[
            ("apps/issuer.yaml", &issuer),
            ("apps/kustomization.yaml", &format!("resources:\n- issuer.yaml\n{entry}\n")),
            ("operator/kustomization.yaml", "resources: [definition.yaml]\n"),
            ("operator/definition.yaml", definition),
        ]);
        project.findings("apps").len()
    };
    // The catalogue has `selfSigned`.
    let counts = |entry: &str| [count(entry, "selfSigned"), count(entry, "drawers")];
    assert_eq!(["- ../operator", "", "# - ../operator"].map(counts), [[1, 1], [0, 1], [0, 0]]);
}
