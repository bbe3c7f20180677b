//! A running server offers to fetch the charts that a document lacks, and takes them up when they are there.

use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::json;

use crate::editor::{Editor, items, range};
use crate::web_server::WebServer;

const CHART: [(&str, &str); 4] = [
    ("db/Chart.yaml", "apiVersion: v2\nname: db\nversion: 1.0.0\n"),
    ("db/values.yaml", "{}\n"),
    ("db/values.schema.json", r#"{"properties": {"replicas": {"type": "integer"}, "storage": {"type": "string"}}}"#),
    ("db/templates/NOTES.txt", "{{ .Values.replicas }}\n"),
];

const RELEASE: &str = "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {name: db}\nspec:\n  \
    interval: 1h\n  chart: {spec: {chart: db, version: 1.x, sourceRef: {kind: HelmRepository, name: charts}}}\n  \
    values: {replicas: many}\n---\napiVersion: source.toolkit.fluxcd.io/v1\nkind: HelmRepository\n\
    metadata: {name: charts}\nspec: {interval: 1h, url: 'URL'}\n";

/// A Helm repository with that chart.
fn serve_repository() -> WebServer {
    let mut builder = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::fast()));
    for (name, text) in CHART {
        let mut header = tar::Header::new_gnu();
        header.set_size(text.len() as u64);
        builder.append_data(&mut header, name, text.as_bytes()).unwrap();
    }
    let server = WebServer::start();
    server.serve("/db.tgz", builder.into_inner().unwrap().finish().unwrap());
    server.serve("/index.yaml", "entries: {db: [{version: 1.0.0, urls: [db.tgz]}]}");
    server
}

#[test]
fn the_findings_follow_the_fetch_that_the_server_offers() {
    let server = serve_repository();
    let release = RELEASE.replace("URL", &server.url(""));
    let files =
        [("yamlens.toml", "fetched-charts = 'not/yet/there'\npublished-schemas = false"), ("release.yaml", &release)];
    let mut editor = Editor::with(json!({ "experimental": { "commands": ["yamlens.fetch"] } }), &files);
    editor.open("release.yaml", &release);
    editor.assert_pushed("release.yaml", &[]);
    let missing = editor.request_at("yamlens/missingCharts", "release.yaml", (0, 0));
    assert_eq!(missing["charts"], json!(["db 1.x"]));
    let actions = editor.actions("release.yaml", range((0, 0), (0, 0)), json!({}));
    assert_eq!(actions[0]["command"]["command"], "yamlens.fetch");
    assert_eq!(actions[0]["command"]["arguments"], json!([missing["folder"]]));

    let mut fetch = editor.command(&["fetch", "--missing", missing["folder"].as_str().unwrap()]);
    let done = server.confine(&mut fetch).env("HELM_REPOSITORY_CONFIG", editor.path("none")).output().unwrap();
    assert!(done.status.success(), "{done:?}");
    editor.await_marks("release.yaml", &["error many"]);
    assert_eq!(editor.request_at("yamlens/missingCharts", "release.yaml", (0, 0))["charts"], json!([]));
    assert_eq!(editor.actions("release.yaml", range((0, 0), (0, 0)), json!({})), json!([]));
}

#[test]
fn a_mirror_counts_as_soon_as_it_is_named() {
    let release = RELEASE.replace("URL", "https://charts.test");
    let mut editor = Editor::with(json!({}), &[&CHART[..], &[("release.yaml", &release)]].concat());
    editor.open("release.yaml", &release);
    editor.assert_pushed("release.yaml", &[]);
    // This client could not run the command.
    assert_eq!(editor.actions("release.yaml", range((0, 0), (0, 0)), json!({})), json!([]));
    editor.change_on_disk("yamlens.toml", Some("[mirrors]\n'https://charts.test' = '.'\n"));
    editor.await_marks("release.yaml", &["error many"]);

    editor.replace("release.yaml", "values: {replicas: many}", "values:\n    st");
    let offered = editor.request_at("textDocument/completion", "release.yaml", (7, 6));
    assert!(
        items(&offered["items"]).iter().any(|item| item["label"] == "storage"),
        "only the schema has it: {offered}"
    );
}
