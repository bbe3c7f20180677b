//! The schemas that `yamlens fetch` gets for documents without types, from a server on loopback.

use serde_json::json;

use crate::project::{PROGRAM, Project, Ran};
use crate::web_server::WebServer;

struct Setup {
    project: Project,
    server: WebServer,
}

impl Setup {
    fn new(settings: &str) -> Self {
        let server = WebServer::start();
        let hosts =
            [("www.schemastore.org", "/store"), ("raw.githubusercontent.com/datreeio/CRDs-catalog/main", "/kinds")];
        let mirrors = hosts.map(|(host, path)| format!("'https://{host}' = '{}'\n", server.url(path))).concat();
        let schemas =
            json!([{ "fileMatch": ["oven.yml", "oven.json"], "url": "https://www.schemastore.org/oven.json" }]);
        server.serve("/store/api/json/catalog.json", json!({ "schemas": schemas }).to_string());
        let properties = json!({ "release": { "type": "string" }, "heat": { "type": "integer" }, "timer": {} });
        let oven = json!({ "properties": properties, "required": ["timer"], "additionalProperties": false });
        server.serve("/store/oven.json", oven.to_string());
        let spec = json!({ "properties": { "size": { "type": "integer" } } });
        let widget = json!({ "properties": { "apiVersion": {}, "kind": {}, "spec": spec } });
        server.serve("/kinds/a.test/widget_v1.json", widget.to_string());
        let project = Project::with(&[
            ("yamlens.toml", &format!("{settings}\n[mirrors]\n{mirrors}")),
            ("oven.yml", "release: 1.10\nheat: 200\ntimre: 5\nbrand-new: true\n"),
            ("other/oven.yml", "timre: 5\ncolour: red\n"),
            ("widget.yaml", "apiVersion: a.test/v1\nkind: Widget\nspec:\n  size: big\n"),
            ("gizmo.yaml", "apiVersion: a.test/v1\nkind: Gizmo\n"),
        ]);
        Self { project, server }
    }

    fn run(&self, arguments: &str) -> Ran {
        let mut command = self.project.command(PROGRAM);
        Ran::of(self.server.confine(&mut command).args(arguments.split(' ')), "")
    }
}

#[test]
fn they_give_warnings_in_the_files_that_they_fit() {
    let setup = Setup::new("");
    assert!(setup.run("fetch --dry-run").out.contains("127.0.0.1"));
    assert_eq!(setup.run("schemas fetch").out, "Nothing to fetch.\n");
    assert_eq!(setup.server.take_requests(), [""; 0]);

    let ran = setup.run("fetch");
    // Nobody has published a schema for a Gizmo, and that is no failure.
    assert!(ran.status == Some(0) && ran.out.ends_with(": 2 new, 0 updated, 0 unchanged, 0 failed.\n"), "{ran:?}");
    let expected = [
        "oven.yml:1:10 warning lost-text",
        "oven.yml:3:1 warning unknown-field",
        "widget.yaml:4:9 warning type-mismatch",
    ];
    assert_eq!(setup.run("check --format json").findings(), expected);
}

#[test]
fn a_setting_turns_them_off() {
    let setup = Setup::new("published-schemas = false");
    assert_eq!(setup.run("fetch").out, "Nothing to fetch.\n");
    assert_eq!(setup.server.take_requests(), [""; 0]);
}

#[test]
fn a_catalogue_that_cannot_be_had_is_only_noted() {
    let setup = Setup::new("");
    setup.server.serve("/store/api/json/catalog.json", "{}");
    let ran = setup.run("fetch");
    assert!(ran.status == Some(0) && ran.err.contains("it has no list of `schemas`"), "{ran:?}");
}
