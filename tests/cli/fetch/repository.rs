//! Helm repositories, and what holds for charts from anywhere.

use super::*;

#[test]
fn check_counts_a_missing_chart_and_reads_it_once_it_is_fetched() {
    let setup = Setup::with_repository("1.x");
    let expected = "No chart to check the values of db: run `yamlens fetch`.\n";
    let before = setup.run("check").out;
    assert!(before.contains(expected) && before.contains("; 1 chart not at hand"), "{before}");
    let missing = json!([{ "name": "db", "version": "1.x", "url": setup.server.url("/charts"), "needs": "fetch" }]);
    assert_eq!(setup.run("check --format json").json()["missing_charts"], missing);
    let hosts = setup.run("fetch --dry-run").out;
    assert!(
        hosts.starts_with(&format!("Charts  Schemas  Host\n     1        0  {}\n", setup.server.host())),
        "{hosts}"
    );
    assert_eq!(setup.run("schemas fetch").out, "Nothing to fetch.\n");
    assert_eq!(setup.server.take_requests(), [""; 0]);

    assert!(setup.fetch("1 new, 0 updated, 0 unchanged").err.contains("Fetched db 1.0.0 from "));
    assert_eq!(setup.server.take_requests(), ["GET /charts/db-1.0.0.tgz", "GET /charts/index.yaml"]);
    assert_eq!(setup.findings(), REFUSED);
    assert_eq!(setup.run("check --format json").json()["summary"]["missing_charts"], 0);
    assert_eq!(setup.run("fetch --missing").out, "Nothing to fetch.\n");
    assert_eq!(setup.server.take_requests(), [""; 0]);
}

#[test]
fn a_range_is_resolved_again_and_only_a_new_archive_is_downloaded() {
    let setup = Setup::with_repository(">=1.0.0");
    setup.fetch("1 new, 0 updated, 0 unchanged");
    setup.server.take_requests();
    setup.fetch("0 new, 0 updated, 1 unchanged");
    assert_eq!(setup.server.take_requests(), ["GET /charts/index.yaml"]);

    publish(&setup.server, &["1.0.0", "3.0.0-rc.1", "2.0.0"].map(|it| (it, &*chart(it).leak())));
    setup.fetch("0 new, 1 updated, 0 unchanged");
    assert_eq!(setup.findings(), NO_FINDINGS);
    assert_eq!(setup.stored("cache/charts").len(), 1);
}

#[test]
fn a_bad_download_gives_a_clear_error_and_keeps_the_old_copy() {
    let setup = Setup::with_repository(">=1.0.0");
    setup.fetch("1 new, 0 updated, 0 unchanged");
    let (path, newer) = ("/charts/db-2.0.0.tgz", chart("2.0.0"));

    publish(&setup.server, &[("2.0.0", &newer)]);
    setup.server.serve(path, chart("2.0.1"));
    setup.assert_fails_and_keeps_the_copy(&format!("but the index says sha256:{}", sha256(&newer)));
    setup.server.respond(path, &format!("200 OK\r\nContent-Length: {}", newer.len()), &newer[..100]);
    setup.assert_fails_and_keeps_the_copy("the download broke off");
    setup.server.respond(path, "200 OK\r\nContent-Length: 20971521", "");
    setup.assert_fails_and_keeps_the_copy("it is larger than 20 MiB");

    let many_files: Vec<_> = (0..10_001).map(|_| ("a", String::new())).collect();
    let cases = [
        (pack(&many_files), "the archive is past the limits"),
        (newer[..newer.len() - 9].to_vec(), "the archive is no packed chart"),
        (b"<html>".to_vec(), "the archive is no packed chart"),
        (pack(&[("values.yaml", String::new())]), "the archive has no Chart.yaml"),
        (pack(&[("Chart.yaml", "name: web".into())]), "the archive holds another chart, `web`"),
    ];
    for (archive, words) in cases {
        publish(&setup.server, &[("2.0.0", &archive)]);
        setup.assert_fails_and_keeps_the_copy(words);
    }
    publish(&setup.server, &[("0.9.0", &chart("0.9.0"))]);
    setup.assert_fails_and_keeps_the_copy("no version fits `>=1.0.0`; the newest is 0.9.0");
}

#[test]
fn a_dependency_is_fetched_as_the_lock_file_has_it() {
    let setup = Setup::new();
    publish(&setup.server, &["1.0.0", "2.0.0"].map(|it| (it, &*chart(it).leak())));
    let dependency = |version| {
        format!("dependencies:\n- {{name: db, version: '{version}', repository: '{}'}}\n", setup.server.url("/charts"))
    };
    let description = |version| format!("apiVersion: v2\nname: shop\nversion: 1.0.0\n{}", dependency(version));
    setup.project.write("shop/Chart.yaml", description(">=1.0.0"));
    setup.project.write("shop/Chart.lock", dependency("1.0.0"));
    setup.project.write("shop/values.yaml", "db:\n  replicas: many\n");
    assert!(setup.fetch("1 new, 0 updated, 0 unchanged").err.contains("Fetched db 1.0.0"));
    assert_eq!(setup.findings(), ["shop/values.yaml:2:13 error type-mismatch"]);

    // The lock file is out of date now.
    setup.project.write("shop/Chart.yaml", description("2.x"));
    assert!(setup.fetch("1 new, 0 updated, 0 unchanged").err.contains("Fetched db 2.0.0"));
    assert_eq!(setup.findings(), NO_FINDINGS);
    setup.project.write("shop/charts/db-2.0.0.tgz", chart("2.0.0"));
    assert_eq!(setup.run("fetch").out, "Nothing to fetch.\n");
}

#[test]
fn the_charts_of_argo_helmfile_and_kustomize_share_one_index() {
    let setup = Setup::new();
    let url = setup.server.url("/charts");
    publish(&setup.server, &["1.0.0", "1.1.0", "1.2.0"].map(|it| (it, &*chart(it).leak())));
    let source = format!("{{repoURL: '{url}', chart: db, targetRevision: 1.0.0}}");
    let application = "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {name: db}\n";
    setup
        .project
        .write("app.yaml", format!("{application}spec: {{project: a, destination: {{}}, source: {source}}}\n"));
    let releases = "releases: [{name: db, chart: team/db, version: ~1.1}]";
    setup.project.write("helmfile.yaml", format!("repositories: [{{name: team, url: '{url}'}}]\n{releases}\n"));
    setup.project.write("yamlens.toml", "published-schemas = false");
    setup.project.write("db/kustomization.yaml", format!("helmCharts: [{{name: db, repo: '{url}'}}]\n"));
    assert!(setup.run("fetch --dry-run db").out.contains("     1        0  "));
    setup.fetch("3 new, 0 updated, 0 unchanged");
    let files = ["db-1.0.0.tgz", "db-1.1.0.tgz", "db-1.2.0.tgz", "index.yaml"];
    assert_eq!(setup.server.take_requests(), files.map(|file| format!("GET /charts/{file}")));
}

#[test]
fn the_schemas_that_a_chart_refers_to_are_fetched_with_it() {
    let setup = Setup::with_repository("1.0.0");
    let mut files = chart_files("1.0.0");
    setup.server.serve("/common.json", &files[2].1);
    files[2].1 = json!({ "$ref": setup.server.url("/common.json") }).to_string();
    publish(&setup.server, &[("1.0.0", &pack(&files))]);
    assert!(setup.fetch("1 new, 0 updated, 0 unchanged").out.contains("schemas: 1 new"));
    assert_eq!(setup.findings(), REFUSED);
}

#[test]
fn a_committed_folder_takes_the_place_of_the_cache_but_only_in_the_workspace() {
    let setup = Setup::with_repository("1.0.0");
    setup.fetch("1 new, 0 updated, 0 unchanged");
    setup.project.write("yamlens.toml", "fetched-charts = 'vendor/charts'");
    assert_eq!(setup.findings(), NO_FINDINGS);
    setup.fetch("1 new, 0 updated, 0 unchanged");
    assert_eq!(setup.stored("vendor/charts")[0].1, chart("1.0.0"));
    assert_eq!(setup.findings(), REFUSED);

    let elsewhere = Project::with(&[]);
    setup.project.write("yamlens.toml", format!("fetched-charts = '{}'", elsewhere.path("charts").display()));
    setup.run("fetch").assert_fails(&["`fetched-charts` leads out of the workspace"]);
    assert!(!elsewhere.path("charts").exists());
}
