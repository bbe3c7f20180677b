//! `yamlens fetch`, against Helm repositories and OCI registries on loopback.

mod logins;
mod mirrors;
mod registry;
mod repository;

use std::path::PathBuf;
use std::process::Command;

use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::json;

use crate::project::{PROGRAM, Project, Ran};
use crate::web_server::WebServer;

const CHART_TYPE: &str = "application/vnd.cncf.helm.chart.content.v1.tar+gzip";

/// The releases set `replicas: many`, which only version 2 of the chart allows.
const REFUSED: [&str; 1] = ["release.yaml:7:15 error type-mismatch"];
const NO_FINDINGS: [&str; 0] = [];

struct Setup {
    project: Project,
    server: WebServer,
}

fn chart_files(version: &str) -> [(&'static str, String); 4] {
    let replicas = if version.starts_with('2') { "string" } else { "integer" };
    [
        ("Chart.yaml", format!("apiVersion: v2\nname: db\nversion: {version}\n")),
        ("values.yaml", "{}\n".into()),
        ("values.schema.json", json!({ "properties": { "replicas": { "type": replicas } } }).to_string()),
        ("templates/NOTES.txt", "{{ .Values.replicas }}\n".into()),
    ]
}

fn pack(files: &[(&str, String)]) -> Vec<u8> {
    let mut builder = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::fast()));
    for (name, text) in files {
        let mut header = tar::Header::new_gnu();
        header.set_size(text.len() as u64);
        builder.append_data(&mut header, format!("db/{name}"), text.as_bytes()).unwrap();
    }
    builder.into_inner().unwrap().finish().unwrap()
}

fn chart(version: &str) -> Vec<u8> {
    pack(&chart_files(version))
}

fn sha256(bytes: &[u8]) -> String {
    ring::digest::digest(&ring::digest::SHA256, bytes).as_ref().iter().map(|byte| format!("{byte:02x}")).collect()
}

fn release(chart: &str, source: &str) -> String {
    format!(
        "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {{name: db, namespace: shop}}\nspec:\n  \
         interval: 1h\n  values:\n    replicas: many\n  {chart}\n---\napiVersion: source.toolkit.fluxcd.io/v1\n\
         metadata: {{name: charts, namespace: shop}}\n{source}\n"
    )
}

fn release_from_repository(url: &str, version: &str) -> String {
    let source = "sourceRef: {kind: HelmRepository, name: charts}";
    release(
        &format!("chart: {{spec: {{chart: db, version: '{version}', {source}}}}}"),
        &format!("kind: HelmRepository\nspec: {{interval: 1h, url: '{url}'}}"),
    )
}

fn release_from_registry(url: &str, reference: &str) -> String {
    let source = format!("kind: OCIRepository\nspec: {{interval: 1h, url: '{url}', ref: {{{reference}}}}}");
    release("chartRef: {kind: OCIRepository, name: charts}", &source)
}

/// Serves a Helm repository at `/charts`, with these versions of the chart `db`.
fn publish(server: &WebServer, archives: &[(&str, &[u8])]) {
    let mut index = String::from("apiVersion: v1\nentries:\n  db:\n");
    for (version, archive) in archives {
        index +=
            &format!("  - version: {version}\n    digest: {}\n    urls:\n    - db-{version}.tgz\n", sha256(archive));
        server.serve(&format!("/charts/db-{version}.tgz"), archive);
    }
    server.serve("/charts/index.yaml", index);
}

/// Serves an archive in the registry's `team/db`, and returns the digest of its manifest.
fn push(server: &WebServer, tag: &str, archive: &[u8]) -> String {
    let layer = json!({ "mediaType": CHART_TYPE, "digest": format!("sha256:{}", sha256(archive)) });
    let manifest = json!({ "schemaVersion": 2, "layers": [layer] }).to_string();
    let digest = format!("sha256:{}", sha256(manifest.as_bytes()));
    for reference in [tag, &digest] {
        server.serve(&format!("/v2/team/db/manifests/{reference}"), &manifest);
    }
    server.serve(&blob_path(archive), archive);
    digest
}

fn blob_path(archive: &[u8]) -> String {
    format!("/v2/team/db/blobs/sha256:{}", sha256(archive))
}

impl Setup {
    fn new() -> Self {
        Self { project: Project::with(&[]), server: WebServer::start() }
    }

    /// The release takes a version of `db` from the server's Helm repository, which has 1.0.0.
    fn with_repository(version: &str) -> Self {
        let setup = Self::new();
        publish(&setup.server, &[("1.0.0", &chart("1.0.0"))]);
        setup.project.write("release.yaml", release_from_repository(&setup.server.url("/charts"), version));
        setup
    }

    /// The same, from its registry.
    fn with_registry() -> Self {
        let setup = Self::new();
        push(&setup.server, "1.0.0", &chart("1.0.0"));
        setup.refer_to("tag: 1.0.0");
        setup
    }

    fn refer_to(&self, reference: &str) {
        let url = format!("oci://{}/team/db", self.server.host());
        self.project.write("release.yaml", release_from_registry(&url, reference));
    }

    /// It reaches only servers on loopback, and reads no login but those in the project's `.home`.
    fn command(&self, arguments: &str) -> Command {
        let mut command = self.project.command(PROGRAM);
        self.server.confine(&mut command).args(arguments.split(' '));
        command.env_remove("HELM_REGISTRY_CONFIG").env_remove("HELM_REPOSITORY_CONFIG");
        command.env("HELM_CONFIG_HOME", self.project.path(".home/helm"));
        command.env("DOCKER_CONFIG", self.project.path(".home/docker"));
        command
    }

    fn run(&self, arguments: &str) -> Ran {
        Ran::of(&mut self.command(arguments), "")
    }

    #[track_caller]
    fn fetch(&self, counts: &str) -> Ran {
        let ran = self.run("fetch");
        assert!(ran.status == Some(0) && ran.out.contains(&format!("charts: {counts}, 0 failed.\n")), "{ran:?}");
        ran
    }

    fn findings(&self) -> Vec<String> {
        self.run("check --format json").findings()
    }

    fn stored(&self, folder: &str) -> Vec<(PathBuf, Vec<u8>)> {
        let paths = self.project.path(folder).join("v1").read_dir().unwrap().map(|entry| entry.unwrap().path());
        paths.map(|path| (path.clone(), std::fs::read(path).unwrap())).collect()
    }

    /// A fetch fails in these words, and leaves the copy of version 1.0.0 in place and in use.
    #[track_caller]
    fn assert_fails_and_keeps_the_copy(&self, words: &str) -> Ran {
        let before = self.stored("cache/charts");
        let ran = self.run("fetch");
        ran.assert_fails(&["release.yaml: db", words, "; the old copy is kept"]);
        assert!(ran.out.contains("1 failed") && self.stored("cache/charts") == before, "{ran:?}");
        assert_eq!(self.findings(), REFUSED);
        ran
    }
}
