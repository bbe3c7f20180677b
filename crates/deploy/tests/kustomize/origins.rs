//! Values must lead back to where they are written.

use yamlens_model::value::{Step, Value};

use crate::case::Case;

const MAP: &str =
    "## map.yaml\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata: {port: \"80\", day: 2031-04-17}\n";

fn has_step(value: &Value, test: impl Fn(&Step) -> bool) -> bool {
    value.origin.steps().any(test)
}

#[test]
fn an_inline_patch_leads_into_its_block() {
    let patch = "patches:\n  - target: {name: a}\n    patch: |\n      kind: A\n      metadata: {name: a}\n      data: {port: 81}\n";
    for line_break in ["\n", "\r\n"] {
        let case = Case::parse(&format!("resources: [map.yaml]\n{patch}{MAP}").replace('\n', line_break));
        let object = &case.build().objects[0].value;
        let port = object.at("data/port").unwrap();
        assert_eq!(case.text_at(&port.origin.range()), "81");
        assert_eq!(case.text_at(&port.origin.key_range()), "port");
        assert!(has_step(port, |step| *step == Step::InheritedQuotes));
        assert!(has_step(
            port,
            |step| matches!(step, Step::Replaced(old) if case.text_at(&old.origin.range()) == "\"80\"")
        ));
        assert!(has_step(object, |step| matches!(step, Step::Patched(_))));
    }
}

#[test]
fn an_operation_has_its_key_in_its_path() {
    let patch = "patches:\n  - target: {name: a}\n    patch: |\n      - {op: add, path: /data/more, value: 5}\n";
    let case = Case::parse(&format!("resources: [map.yaml]\n{patch}{MAP}"));
    let object = &case.build().objects[0].value;
    let more = object.at("data/more").unwrap();
    assert_eq!([more.origin.range(), more.origin.key_range()].map(|at| case.text_at(&at)), ["5", "/data/more"]);
    assert!(has_step(object.at("data/day").unwrap(), |step| *step == Step::Respelt("2031-04-17".into())));
}

#[test]
fn generated_data_leads_to_its_source() {
    let case =
        Case::parse("configMapGenerator: [{name: made, literals: ['A=one'], envs: [e]}]\n## e\n# é\r\nB=two\r\n");
    let object = &case.build().objects[0].value;
    let written =
        ["data/A", "data/B", "metadata/name"].map(|path| case.text_at(&object.at(path).unwrap().origin.range()));
    assert_eq!(written, ["one", "two", "made"]);
    assert_eq!(object.text_at("data/B"), Some("two"));
}

#[test]
fn a_replacement_leads_to_its_source_and_its_entry() {
    let target = "{select: {name: a}, fieldPaths: [data.copy], options: {create: true}}";
    let replacement = format!("replacements: [{{source: {{name: a, fieldPath: data.port}}, targets: [{target}]}}]");
    let case = Case::parse(&format!("resources: [map.yaml]\n{replacement}\n{MAP}"));
    let copy = case.build().objects[0].value.at("data/copy").unwrap().clone();
    assert_eq!(case.text_at(&copy.origin.range()), "\"80\"");
    assert!(has_step(&copy, |step| matches!(step, Step::Copied(at) if case.text_at(at) == "data.copy")));
}
