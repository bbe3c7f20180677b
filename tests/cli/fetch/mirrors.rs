//! `[mirrors]`. The addresses that are mapped end in `.test`, and a request for one would stop at the tests' proxy.

use super::*;

fn mirror(setup: &Setup, from: &str, to: &str) {
    setup.project.write("yamlens.toml", format!("[mirrors]\n'{from}' = '{to}'\n"));
}

#[test]
fn either_kind_of_source_may_stand_for_the_other() {
    let releases = [
        ("https://charts.test", release_from_repository("https://charts.test/", "1.0.0")),
        ("oci://registry.test/shop", release_from_registry("oci://registry.test/shop/db", "tag: 1.0.0")),
    ];
    for (address, release) in releases {
        let setup = Setup::with_repository("1.0.0");
        push(&setup.server, "1.0.0", &chart("1.0.0"));
        setup.project.write("release.yaml", release);
        for target in [setup.server.url("/charts"), format!("oci://{}/team", setup.server.host())] {
            mirror(&setup, address, &target);
            let hosts = setup.run("fetch --dry-run").out;
            assert!(hosts.contains(&setup.server.host()) && !hosts.contains(".test"), "{hosts}");
            setup.fetch("1 new, 0 updated, 0 unchanged");
            assert_eq!(setup.findings(), REFUSED);
        }
        // What a mirror has served does not pass for the original in other projects.
        setup.project.write("yamlens.toml", "");
        assert_eq!(setup.findings(), NO_FINDINGS);
    }
}

#[test]
fn the_archives_and_schemas_that_others_name_are_mirrored_too() {
    let setup = Setup::with_repository("1.0.0");
    let index = "entries: {db: [{version: 1.0.0, urls: ['https://files.test/db-1.0.0.tgz']}]}";
    setup.server.serve("/charts/index.yaml", index);
    setup.server.serve("/charts/app.json", r#"{"properties": {"pin": {"type": "string"}}}"#);
    setup.project.write("app.yaml", "# yamlens: schema=https://files.test/app.json\npin: 4711\n");
    mirror(&setup, "https://files.test", &setup.server.url("/charts"));
    setup.fetch("1 new, 0 updated, 0 unchanged");
    assert_eq!(setup.findings(), ["app.yaml:2:6 error type-mismatch", REFUSED[0]]);
    setup.project.write("yamlens.toml", "");
    assert_eq!(setup.findings(), REFUSED);
}

#[test]
fn a_folder_of_charts_needs_no_fetch() {
    let (setup, nearby) = (Setup::new(), Project::with(&[]));
    setup.project.write("release.yaml", release_from_repository("https://charts.test", "1.x"));
    mirror(&setup, "https://charts.test", nearby.path("").to_str().unwrap());
    setup.run("fetch").assert_fails(&["neither that chart nor an archive of it is there"]);

    chart_files("2.0.0").iter().for_each(|(name, text)| nearby.write(&format!("db/{name}"), text));
    assert_eq!(setup.run("check --format json").json()["summary"]["missing_charts"], 0);
    for version in ["1.0.0", "2.0.0"] {
        nearby.write(&format!("db-{version}.tgz"), chart(version));
    }
    assert_eq!(setup.findings(), REFUSED);
    assert_eq!(setup.run("fetch").out, "Nothing to fetch.\n");
    assert_eq!(setup.server.take_requests(), [""; 0]);
}

#[test]
fn a_checkout_stands_for_a_git_source() {
    let (setup, nearby) = (Setup::new(), Project::with(&[(".git/HEAD", "")]));
    chart_files("1.0.0").iter().for_each(|(name, text)| nearby.write(&format!("charts/db/{name}"), text));
    nearby.write("base/map.yaml", "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: from-checkout}\n");
    let source_ref = "sourceRef: {kind: GitRepository, name: charts}";
    let source = "kind: GitRepository\nspec: {interval: 1h, url: 'ssh://git@git.test/team/platform.git'}";
    let kustomization = format!(
        "---\napiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {{name: base, namespace: shop}}\n\
         spec: {{interval: 1h, prune: true, path: ./base, {source_ref}}}\n"
    );
    setup.project.write(
        "release.yaml",
        release(&format!("chart: {{spec: {{chart: ./charts/db, {source_ref}}}}}"), source) + &kustomization,
    );
    let application = "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {name: base}\n";
    let source = "{repoURL: 'git@git.test:team/platform', path: base}";
    setup
        .project
        .write("app.yaml", format!("{application}spec: {{project: a, destination: {{}}, source: {source}}}\n"));
    assert!(setup.run("check").out.contains("db: name a checkout of the Git repository under `[mirrors]`"));
    assert!(setup.run("fetch").err.contains("Git repositories are not fetched"));

    mirror(&setup, "https://git.test/team/platform", nearby.path("").to_str().unwrap());
    assert_eq!(setup.findings(), REFUSED);
    for file in ["release.yaml", "app.yaml"] {
        let ran = setup.run(&format!("render {file}"));
        assert!(ran.out.contains("from-checkout"), "{ran:?}");
    }
    assert_eq!(setup.server.take_requests(), [""; 0]);
}

#[test]
fn a_folder_that_is_neither_a_checkout_nor_nearby_is_not_read() {
    let (setup, far) = (Setup::new(), Project::with(&[]));
    far.write("base/map.yaml", "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: private}\n");
    let application = "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {name: base}\n";
    let source = "{repoURL: 'https://git.test/a', path: base}";
    setup
        .project
        .write("a/b/app.yaml", format!("{application}spec: {{project: a, destination: {{}}, source: {source}}}\n"));
    setup
        .project
        .write("a/b/yamlens.toml", format!("[mirrors]\n'https://git.test/a' = '{}'\n", far.path("").display()));
    assert!(!setup.run("render a/b/app.yaml").out.contains("private"));
    far.write(".git/HEAD", "");
    assert!(setup.run("render a/b/app.yaml").out.contains("private"));
}

#[test]
fn broken_settings_stop_the_fetch() {
    let setup = Setup::with_repository("1.0.0");
    mirror(&setup, "charts.test", "charts");
    setup.run("fetch").assert_fails(&["expected an address with its scheme"]);
    mirror(&setup, "https://charts.test", "ftp://other.test");
    setup.run("fetch").assert_fails(&["expected an https or oci address, or the path of a folder"]);
    assert_eq!(setup.server.take_requests(), [""; 0]);
}
