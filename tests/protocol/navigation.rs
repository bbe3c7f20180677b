//! Definitions, references, renaming and symbols.

use serde_json::{Value, json};

use crate::editor::{Editor, Place, items, position, range};

const VALUES: &str = "'😀': {é: 1, weeks: 6}\n";
const TEMPLATE: &str = "a: {{ index .Values \"😀\" \"weeks\" }}\n";
const CHART: [(&str, &str); 3] = [("Chart.yaml", "name: a\n"), ("values.yaml", VALUES), ("templates/a.yaml", TEMPLATE)];

fn references(editor: &mut Editor, name: &str, place: Place, with_declaration: bool) -> Value {
    let context = json!({ "includeDeclaration": with_declaration });
    let params = json!({ "textDocument": editor.document(name), "position": position(place), "context": context });
    editor.client.request("textDocument/references", params)
}

#[test]
fn a_value_and_its_action_lead_to_each_other_in_closed_files() {
    let mut editor = Editor::with(json!({}), &CHART);
    let value = json!({ "uri": editor.uri("values.yaml"), "range": range((0, 13), (0, 18)) });
    let action = json!({ "uri": editor.uri("templates/a.yaml"), "range": range((0, 26), (0, 31)) });
    editor.open("templates/a.yaml", TEMPLATE);
    assert_eq!(editor.request_at("textDocument/definition", "templates/a.yaml", (0, 28)), json!([value]));
    editor.close("templates/a.yaml");
    editor.open("values.yaml", VALUES);
    assert_eq!(editor.request_at("textDocument/definition", "values.yaml", (0, 14)), json!([action]));
    assert_eq!(references(&mut editor, "values.yaml", (0, 14), false), json!([action]));
    assert_eq!(references(&mut editor, "values.yaml", (0, 14), true), json!([value, action]));
}

#[test]
fn a_client_that_takes_links_gets_the_whole_name_as_their_origin() {
    let capabilities = json!({ "textDocument": { "definition": { "linkSupport": true } } });
    let mut editor = Editor::with(capabilities, &[("base/kustomization.yaml", "resources: []\n")]);
    editor.open("prod/kustomization.yaml", "resources:\n  - ../base\n");
    let links = editor.request_at("textDocument/definition", "prod/kustomization.yaml", (1, 8));
    assert_eq!(links[0]["targetUri"], editor.uri("base/kustomization.yaml"));
    assert_eq!(links[0]["originSelectionRange"], range((1, 4), (1, 11)));
}

#[test]
fn a_resource_and_a_definition_in_the_workspace_lead_to_each_other() {
    let crd = "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nspec:\n  group: a.test\n  \
               names: {kind: Widget}\n  versions: [{name: v1, schema: {openAPIV3Schema: {type: object}}}]\n";
    let widget = "apiVersion: a.test/v1\nkind: Widget\nsize: 1\n";
    let mut editor = Editor::with(json!({}), &[("crds/a.yaml", crd), ("b.yaml", widget)]);
    editor.open("a.yaml", widget);
    // The unknown field shows that the definition has been indexed.
    editor
        .client
        .wait_for(|message| message["params"]["version"] == 1 && message.to_string().contains("unknown-field"));
    let definition = editor.request_at("textDocument/definition", "a.yaml", (1, 8));
    assert_eq!(definition, json!([{ "uri": editor.uri("crds/a.yaml"), "range": range((4, 16), (4, 22)) }]));
    editor.open("crds/a.yaml", crd);
    let found = references(&mut editor, "crds/a.yaml", (4, 18), false);
    assert_eq!([&found[0]["uri"], &found[1]["uri"]], [&json!(editor.uri("a.yaml")), &json!(editor.uri("b.yaml"))]);
}

#[test]
fn an_anchor_is_renamed_at_the_version_that_was_asked_about() {
    let mut editor = Editor::with(json!({ "workspace": { "workspaceEdit": { "documentChanges": true } } }), &[]);
    editor.open("a.yaml", "a: &old 1\nb: *old\n");
    assert_eq!(editor.request_at("textDocument/prepareRename", "a.yaml", (1, 5)), range((1, 4), (1, 7)));
    assert_eq!(editor.request_at("textDocument/prepareRename", "a.yaml", (1, 0)), json!(null));
    let document = editor.document("a.yaml");
    let params = |name: &str| json!({ "textDocument": document, "position": position((1, 5)), "newName": name });
    let change = editor.client.request("textDocument/rename", params("new"))["documentChanges"][0].take();
    assert_eq!(editor.edited("a.yaml", &change["edits"]), "a: &new 1\nb: *new\n");
    assert_eq!(change["textDocument"]["version"], 1);
    let refused = editor.client.ask("textDocument/rename", params("a b"));
    assert!(editor.client.response(refused)["error"]["message"].as_str().unwrap().contains("no name for an anchor"));
}

fn object(kind: &str, name: &str) -> String {
    format!("apiVersion: v1\nkind: {kind}\nmetadata:\n  name: {name}\n")
}

#[test]
fn the_outline_is_a_tree_only_for_a_client_that_takes_one() {
    let outline = |capabilities| {
        let mut editor = Editor::with(capabilities, &[]);
        editor.open("a.yaml", &object("Service", "shop"));
        editor.client.request("textDocument/documentSymbol", json!({ "textDocument": editor.document("a.yaml") }))
    };
    let tree = outline(json!({ "textDocument": { "documentSymbol": { "hierarchicalDocumentSymbolSupport": true } } }));
    assert_eq!([&tree[0]["name"], &tree[0]["children"][2]["name"]], ["Service/shop", "metadata"]);
    assert_eq!([&tree[0]["range"], &tree[0]["selectionRange"]], [&range((0, 0), (3, 12)), &range((3, 8), (3, 12))]);
    let flat = outline(json!({}));
    assert_eq!([&flat[0]["name"], &flat[1]["containerName"]], ["Service/shop"; 2]);
}

#[test]
fn the_workspace_is_searched_by_kind_and_name_as_it_is_now() {
    let (service, deployment) = (object("Service", "shop"), object("Deployment", "shop-worker"));
    let files =
        [("a.yaml", &*deployment), ("b/c.yml", &*service), ("built/d.yaml", &*service), (".gitignore", "built\n")];
    let mut editor = Editor::with(json!({}), &files);
    let search = |editor: &mut Editor, query: &str| {
        let found = editor.client.request("workspace/symbol", json!({ "query": query }));
        items(&found).iter().map(|symbol| symbol["name"].as_str().unwrap().to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(search(&mut editor, "shop"), ["Service/shop", "Deployment/shop-worker"]);
    assert_eq!(search(&mut editor, "deploy shop"), ["Deployment/shop-worker"]);
    assert_eq!(search(&mut editor, "svc/sh"), ["Service/shop"]);
    editor.open("a.yaml", &object("Job", "unsaved"));
    editor.change_on_disk("b/c.yml", Some(&object("Secret", "new")));
    assert_eq!(search(&mut editor, ""), ["Job/unsaved", "Secret/new"]);
}
