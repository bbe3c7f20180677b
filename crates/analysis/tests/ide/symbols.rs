//! The outline of a file.

use yamlens_analysis::{Mode, Symbol};

use crate::common::Fixture;

fn outline(symbols: &[Symbol]) -> String {
    let shown = |symbol: &Symbol| {
        assert!(symbol.span.start <= symbol.name_span.start && symbol.name_span.end <= symbol.span.end, "{symbol:?}");
        match symbol.children.as_slice() {
            [] => symbol.name.clone(),
            children => format!("{}({})", symbol.name, outline(children)),
        }
    };
    symbols.iter().map(shown).collect::<Vec<_>>().join(" ")
}

fn symbols(fixture: &str) -> Vec<Symbol> {
    Fixture::new(fixture).open(0, Mode::Editor).symbols()
}

#[test]
fn an_object_reads_as_its_kind_and_name() {
    let text = "kind: Deployment\nmetadata: {name: shop, namespace: prod}\nspec:\n  containers:\n    - name: web\n    - {}\n---\n'': 1\nb: [c]";
    let symbols = symbols(text);
    assert_eq!(
        outline(&symbols),
        "Deployment/shop(kind metadata(name namespace) spec(containers(web(name) 1))) \"\" b(c)"
    );
    assert_eq!((symbols[0].detail.as_str(), symbols[0].span.end), ("prod", text.find("\n---").unwrap()));
}

#[test]
fn helpers_list_their_named_templates() {
    let helpers = "--- c/templates/_a.tpl\n{{ define \"c.a\" }}\nb: 1\n{{ end }}\n{{ define \"c.b\" }}{{ end }}\n--- c/Chart.yaml";
    assert_eq!(outline(&symbols(helpers)), "c.a c.b");
}

#[test]
fn a_large_file_keeps_all_its_objects_and_loses_its_lower_levels() {
    let symbols = symbols(&"---\nkind: Pod\nmetadata: {name: a, labels: {b: c}}\n".repeat(1500));
    assert_eq!((symbols.len(), outline(&symbols[1499..]).as_str()), (1500, "Pod/a(kind metadata)"));
}
