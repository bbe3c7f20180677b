//! `yamlens render`.

use serde_json::json;

use crate::project::{Project, flux_kustomization};

const SETTINGS: &str =
    "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: settings\ndata:\n  country: NO\n  host: ${HOST}\n";

#[test]
fn a_folder_gives_what_kustomize_prints() {
    let secret = "apiVersion: v1\nkind: Secret\nmetadata: {name: key}\nstringData:\n  pem: |\n    one\n    two\n";
    let kustomization = "namespace: shop\nresources: [secret.yaml, settings.yaml]\n";
    let project =
        Project::with(&[("kustomization.yaml", kustomization), ("settings.yaml", SETTINGS), ("secret.yaml", secret)]);
    let ran = project.run("render");
    let wanted = "apiVersion: v1\ndata:\n  country: \"NO\"\n  host: \"${HOST}\"\nkind: ConfigMap\nmetadata:\n  name: settings\n  \
        namespace: shop\n---\napiVersion: v1\nkind: Secret\nmetadata:\n  name: key\n  namespace: shop\nstringData:\n  pem: |\n    \
        one\n    two\n";
    assert_eq!((ran.status, ran.out.as_str(), ran.err.as_str()), (Some(0), wanted, ""));
}

#[test]
fn what_is_not_known_is_marked_and_said() {
    let apps =
        flux_kustomization("apps", "./apps", "  postBuild: {substituteFrom: [{kind: Secret, name: made-by-hand}]}\n");
    let project = Project::with(&[
        ("apps.yaml", &apps),
        ("apps/kustomization.yaml", "resources: [settings.yaml, https://example.com/base]\n"),
        ("apps/settings.yaml", SETTINGS),
    ]);
    let ran = project.run("render apps.yaml");
    assert!(ran.out.contains("  host: *unknown\n"), "{ran:?}");
    assert!(ran.err.contains("incomplete: apps/kustomization.yaml:1:28: "), "{ran:?}");
    assert!(ran.err.contains("/data/host of the ConfigMap settings is only known when it is deployed"), "{ran:?}");

    let printed = project.run("render --format json apps.yaml").json();
    let object = &printed["objects"][0];
    assert_eq!((&object["path"], &object["line"]), (&json!("apps/settings.yaml"), &json!(1)));
    assert_eq!((&object["unknown"], &object["value"]["data"]["country"]), (&json!(["/data/host"]), &json!("NO")));
    assert_eq!(printed["incomplete"].as_array().unwrap().len(), 2);
}

#[test]
fn a_build_that_fails_prints_no_object() {
    let project = Project::with(&[("kustomization.yaml", "resources: [a.yaml, gone.yaml]\n"), ("a.yaml", SETTINGS)]);
    let ran = project.run("render");
    assert_eq!((ran.status, ran.out.as_str()), (Some(1), ""));
    assert!(ran.err.starts_with("kustomization.yaml:1:21: warning[missing-file]: `gone.yaml` is not there"), "{ran:?}");
}

#[test]
fn a_file_that_two_clusters_deploy_needs_one_to_be_chosen() {
    let cluster = |host: &str| {
        let patch = format!("[{{op: add, path: /spec/postBuild, value: {{substitute: {{HOST: {host}}}}}}}]");
        flux_kustomization(
            "teams",
            "./teams",
            &format!("  patches: [{{target: {{kind: Kustomization}}, patch: '{patch}'}}]\n"),
        )
    };
    let project = Project::with(&[
        ("north/teams.yaml", &cluster("fjord")),
        ("south/teams.yaml", &cluster("dune")),
        ("teams/shop.yaml", &flux_kustomization("shop", "./shop", "")),
        ("shop/settings.yaml", SETTINGS),
    ]);
    let ran = project.run("render teams/shop.yaml");
    assert!(ran.status == Some(2) && ran.err.contains("--cluster: north/teams.yaml, south/teams.yaml"), "{ran:?}");
    assert!(project.run("render teams/shop.yaml --cluster south --deployment shop").out.contains("host: dune\n"));

    let shop = "  Flux Kustomization flux-system/shop (teams/shop.yaml:1): 1 object, complete\n";
    let teams =
        |cluster| format!("Flux Kustomization flux-system/teams ({cluster}/teams.yaml:1): 1 object, complete\n");
    assert_eq!(project.run("render --list").out, format!("{}{shop}{}{shop}", teams("north"), teams("south")));
}

#[test]
fn a_path_that_deploys_nothing_is_an_error() {
    let project = Project::with(&[("a.yaml", SETTINGS)]);
    for (path, words) in [(".", "has no kustomization"), ("a.yaml", "has no Flux Kustomization"), ("b", "no such file")]
    {
        let ran = project.run(&format!("render {path}"));
        assert!(ran.status == Some(2) && ran.err.contains(words), "{ran:?}");
    }
}

#[test]
fn broken_settings_are_not_passed_over() {
    let files =
        [("kustomization.yaml", "resources: [a.yaml]\n"), ("a.yaml", SETTINGS), ("yamlens.toml", "mirors = {}\n")];
    let project = Project::with(&files);
    for command in ["render", "render --list", "render kustomization.yaml"] {
        let ran = project.run(command);
        assert_eq!((ran.status, ran.out.as_str()), (Some(2), ""), "{command}");
        assert!(ran.err.contains("yamlens.toml:1:1: unknown key `mirors`"), "{}", ran.err);
    }
}
