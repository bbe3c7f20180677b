//! What `check` and `yamlens schemas list` say of where types come from.

use serde_json::json;

use crate::dumps::{Dump, RESOURCE};
use crate::project::{CRD, Project, WIDGET};

fn object(api_version: &str, kind: &str) -> String {
    format!("---\napiVersion: {api_version}\nkind: {kind}\nmetadata: {{name: a}}\n")
}

fn project() -> Project {
    let gizmo = "- {apiVersion: a.test/v1, kind: Gizmo, metadata: {name: a}}\n";
    let list = format!("apiVersion: v1\nkind: List\nitems:\n{gizmo}{gizmo}");
    let objects = object("v1", "Namespace") + &object("a.test/v1", "Doodad") + "---\n";
    Project::with(&[
        ("yamlens.toml", "fetched-schemas = 'none'"),
        ("list.yaml", &list),
        ("objects.yaml", &objects),
        ("plain.yaml", "a: b\n"),
        ("tasks.yaml", "# yaml-language-server: $schema=https://a.test/tasks.json\na: b\n"),
    ])
}

#[test]
fn the_summary_names_what_had_no_types_and_what_would_type_it() {
    let ran = project().run("check");
    let expected = "\
No types for 1 of https://a.test/tasks.json: run `yamlens schemas fetch`.
No types for 2 Gizmo (a.test/v1), 1 Doodad (a.test/v1): put their CRDs in the project, or name them under `crds` in yamlens.toml.
Checked 4 files: no findings; 4 documents without types.
";
    assert_eq!((ran.status, &*ran.out), (Some(0), expected));

    let json = project().run("check --format json").json();
    assert_eq!((&json["summary"]["documents"], &json["summary"]["untyped"]), (&json!(6), &json!(4)));
    let commonest =
        json!({ "kind": "Gizmo", "api_version": "a.test/v1", "schema": null, "needs": "crd", "documents": 2 });
    assert_eq!((&json["untyped"][0], &json["untyped"][1]["needs"]), (&commonest, &json!("fetch")));
}

#[test]
fn the_list_shows_each_kind_and_schema() {
    let expected = "\
Documents  Kind              Types
        2  plain YAML        none
        1  a.test/v1 Doodad  none
        2  a.test/v1 Gizmo   none
        1  v1 Namespace      the built-in Kubernetes types

Documents  Schema                     State
        1  https://a.test/tasks.json  not fetched

Documents with types: 1 of 6.
";
    assert_eq!(project().run("schemas list").out, expected);
}

#[test]
fn the_list_tells_a_crd_from_the_catalogue_and_a_broken_schema_from_a_sound_one() {
    let project = Project::with(&[
        ("crd.yaml", CRD),
        ("widget.yaml", WIDGET),
        ("issuer.yaml", &object("cert-manager.io/v1", "Issuer")),
        ("a.yaml", "# yamlens: schema=a.json\na: b\n---\n# yamlens: schema=gone.json\na: b\n"),
        ("a.json", r#"{"properties": {"a": {"type": "string"}}}"#),
    ]);
    let json = project.run("schemas list --format json").json();
    let source = |kind: &str| {
        let row = json["kinds"].as_array().unwrap().iter().find(|row| row["kind"] == kind).unwrap();
        row["source"].as_str().unwrap()
    };
    assert!(
        source("Widget").starts_with("the CRD widgets.") && source("Issuer").starts_with("the bundled catalogue (")
    );
    let states = [0, 1].map(|index| json!([json["schemas"][index]["location"], json["schemas"][index]["state"]]));
    assert_eq!(states, [json!(["a.json", "local"]), json!(["gone.json", "broken"])]);
    project.run("schemas list absent.yaml").assert_fails(&["absent.yaml"]);
}

#[test]
fn a_large_dump_that_the_settings_name_is_searched() {
    for dump in Dump::ALL {
        let files = [("yamlens.toml", "crds = ['dump.txt']"), ("dump.txt", &dump.text(2)), ("a.yaml", RESOURCE)];
        let findings = Project::with(&files).findings("a.yaml");
        assert!(findings.contains(&"a.yaml:4:9 error type-mismatch".into()), "{dump:?}: {findings:?}");
    }
}

#[test]
fn a_definition_whose_kind_is_an_alias_is_found() {
    let definition = "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nspec:\n  group: example.com\n  \
        names: {categories: [&name Gadget], kind: *name}\n  \
        versions: [{name: v1, schema: {openAPIV3Schema: {properties: {spec: {properties: {size: {type: string}}}}}}}]\n";
    let project = Project::with(&[("yamlens.toml", ""), ("crd.yaml", definition), ("a.yaml", RESOURCE)]);
    assert!(project.findings("a.yaml").contains(&"a.yaml:4:9 error type-mismatch".into()));
}

#[test]
fn the_summary_asks_only_for_crds_that_can_exist() {
    let project = Project::with(&[
        ("tool.yaml", "apiVersion: v1alpha1\nkind: WidgetConfig\n"),
        ("app.yaml", "apiVersion: v1\nkind: Deployment\n"),
    ]);
    let json = project.run("check --format json").json();
    assert_eq!(
        (&json["untyped"][0]["needs"], &json["untyped"][1]["needs"]),
        (&json!("api-version"), &json!("named-schema"))
    );
}
