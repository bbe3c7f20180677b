use serde_json::{Map, Value, json};
use yamlens_schema::{Field, json_schema};

use crate::check;
use crate::json_schema::compile;

fn open(location: &str, files: Value) -> Result<Field, String> {
    let mut asked = Vec::new();
    json_schema(location, &mut |file| {
        assert!(!asked.contains(&file.to_owned()), "{file} was loaded twice");
        asked.push(file.to_owned());
        files.get(file).cloned().ok_or_else(|| format!("{file} does not exist"))
    })
}

fn reference(target: &str) -> Value {
    json!({"$ref": target})
}

#[test]
fn pointers_anchors_and_ids() {
    let schema = compile(json!({
        "$id": "https://example.com/root.json",
        "$defs": {
            "a/b~ c": {"type": "string"},
            "default": {"$anchor": "count", "type": "integer"},
            "old": {"id": "#old", "type": "null"},
            "inner": {"$id": "inner.json", "$defs": {"flag": {"type": "boolean"}}, "items": reference("#/$defs/flag")},
        },
        "properties": {
            "escaped": reference("#/$defs/a~1b~0%20c"),
            "anchor": reference("root.json#count"),
            "old": reference("#old"),
            "id": reference("inner.json"),
            "through": reference("#/$defs/inner/items"),
            "again": reference("#"),
        },
    }));
    check(&schema, &[("escaped", "string"), ("old", "null"), ("id.0", "boolean"), ("through", "boolean")]);
    check(&schema, &[("again.again.anchor", "integer")]);
}

#[test]
fn siblings_of_a_reference_count_from_2019_on() {
    for (draft, types) in [
        ("http://json-schema.org/draft-07/schema#", "number"),
        ("https://json-schema.org/draft/2020-12/schema", "integer"),
    ] {
        let properties = json!({"a": {"$ref": "#/$defs/n", "type": "integer"}});
        let schema = compile(json!({"$schema": draft, "$defs": {"n": {"type": "number"}}, "properties": properties}));
        check(&schema, &[("a", types)]);
    }
}

#[test]
fn other_files_are_found_beside_the_referring_one() {
    let files = json!({
        "/a/main.json": {
            "$id": "https://example.com/main.json",
            "$defs": {"top": {"properties": {
                "local": reference("../b/other.json"),
                "mapped": reference("mapped.json"),
                "remote": reference("https://example.com/absent.json#/a"),
                "remote-again": reference("https://example.com/absent.json"),
            }}},
        },
        "/b/other.json": {"properties": {"leaf": reference("leaf.json"), "back": reference("../a/main.json#/$defs/top")}},
        "/b/leaf.json": {"type": "string"},
        "https://example.com/mapped.json": {"type": "boolean"},
    });
    let schema = open("/a/main.json#/$defs/top", files).unwrap();
    check(&schema, &[("local.back.local.leaf", "string"), ("mapped", "boolean"), ("remote", "any")]);
}

#[test]
fn missing_files_and_fragments_are_errors() {
    for (location, error) in [
        ("/b.json", "/b.json does not exist"),
        ("/a.json#/x", "/a.json has nothing at `#/x`"),
        ("/a.json", "`$ref: b.json` in /a.json cannot be followed: /b.json does not exist"),
    ] {
        assert_eq!(open(location, json!({"/a.json": reference("b.json")})).unwrap_err(), error);
    }
}

#[test]
fn an_endless_series_of_files_is_an_error() {
    let mut names = (0..).map(|number| format!("{number}.json"));
    let error = json_schema("/a.json", &mut |_| Ok(reference(&names.next().unwrap()))).unwrap_err();
    assert!(error.ends_with("files"), "{error}");
}

#[test]
fn cycles_in_place_end() {
    check(&compile(reference("#")), &[("", "any"), ("a", "any")]);
    let schema = compile(json!({"allOf": [reference("#")], "properties": {"a": {"type": "string"}}}));
    check(&schema, &[("a", "string")]);
}

/// Multiplied out, this schema has 2^5,000 alternatives, and following it by recursion overflows the stack.
#[test]
fn long_chains_of_alternatives_stay_small() {
    let last = 5_000;
    let link = |index: usize| reference(&format!("#/$defs/{index}"));
    let mut definitions = Map::new();
    for index in 0..last {
        let side = |name: &str| json!({"allOf": [link(index + 1), {"properties": {"b": {"type": [name, "null"]}}}]});
        definitions.insert(index.to_string(), json!({"anyOf": [side("string"), side("integer")]}));
    }
    definitions.insert(last.to_string(), json!({"properties": {"a": link(0), "b": {"type": ["string", "boolean"]}}}));
    check(&compile(json!({"$ref": "#/$defs/0", "$defs": definitions})), &[("a.a.b", "string")]);
}
