//! A property: whatever is taken, the text parses, and has that key or value at the place of the cursor.

use serde_json::{Value as Json, json};
use yamlens_analysis::{CompletionKind, Mode};
use yamlens_readers::{Reader, Value};
use yamlens_syntax::{Kind, Node, Options, Source, Style};

use crate::accepted;
use crate::common::Fixture;

const CURSOR: &str = "‸";

/// Words that need quotes somewhere, or that look as if they did.
const WORDS: [&str; 30] = [
    "on",
    "NO",
    "y",
    "null",
    "~",
    "1.10",
    "0644",
    "1e3",
    "12:30",
    "2031-05-04",
    "a: b",
    "a #b",
    "#a",
    "- a",
    "*a",
    "&a",
    "!a",
    "[a]",
    "a,b",
    "a:b",
    "it's",
    "\"",
    "\\",
    " a",
    "<<",
    "---",
    "a\nb",
    "blå",
    "$1",
    "\u{2028}",
];

/// The keys from the root to a node, with `-` for an item.
fn path_to(node: Node<'_>) -> Vec<String> {
    let children = std::iter::successors(Some(node), |node| node.parent()).filter_map(Node::as_child);
    let mut path: Vec<String> = children.map(|child| child.key.map_or("-".into(), |key| key.text().into())).collect();
    path.reverse();
    path
}

fn is_string(node: Node<'_>, reader: Reader) -> bool {
    node.kind() != Kind::Scalar(Style::Plain) || reader.read(&node.text()) == Value::Str
}

/// Takes one item after another from the cursor on, as a user would who goes ever deeper, and checks each.
/// `path` is that of the mapping at the cursor. Returns how many were taken.
fn write_by_completion(fixture: &Fixture, mut path: Vec<String>, random: &mut fastrand::Rng) -> usize {
    let mut fixture = fixture.clone();
    let mut marked = fixture.files[0].text.clone();
    for taken in 0..12 {
        let cursor = marked.find(CURSOR).unwrap();
        fixture.files[0].text = marked.replace(CURSOR, "");
        let offered = fixture.open(0, Mode::Editor).completions(cursor).filter(|it| !it.items.is_empty());
        let Some(completions) = offered else { return taken };
        let item = random.choice(&completions.items).unwrap();
        marked = accepted(&fixture.files[0].text, &completions, item);

        let is_key = item.kind == CompletionKind::Key;
        let text = marked.replace(CURSOR, if is_key { "next" } else { "" });
        let source = Source::new(&text, Options::default());
        assert!(source.segments().all(|segment| segment.faults().count() == 0), "it does not parse:\n{marked}");
        let leaf = source.leaf_at(marked.find(CURSOR).unwrap()).unwrap();
        let label = |node: Node<'_>| yamlens_analysis::printable(&node.text()).into_owned();
        if item.text.starts_with("- ") {
            path.push("-".into());
        }
        if !is_key {
            assert_eq!((path_to(leaf), label(leaf)), (path, item.label.clone()), "in:\n{marked}");
            let is_meant_as_text = !matches!(item.text.trim_start_matches("- "), "true" | "false" | "7" | "0.5");
            assert!(Reader::ALL.iter().all(|reader| is_string(leaf, *reader) == is_meant_as_text), "in:\n{marked}");
            return taken + 1;
        }
        let opens_list = item.text.ends_with("- ");
        let key = if opens_list { leaf.parent().unwrap() } else { leaf }.as_child().unwrap().key.unwrap();
        assert!(label(key) == item.label && is_string(key, Reader::Yaml12), "in:\n{marked}");
        assert!(is_string(key, Reader::Kubectl) || fixture.files[0].path.ends_with("a.yml"), "in:\n{marked}");
        path.push(key.text().into());
        path.extend(opens_list.then(|| "-".into()));
        assert_eq!(path_to(leaf), path, "in:\n{marked}");
    }
    12
}

fn random_schema(random: &mut fastrand::Rng, depth: usize) -> Json {
    match if depth == 0 { 3 } else { random.usize(if depth > 3 { 0..2 } else { 0..5 }) } {
        0 => json!({ "enum": WORDS.iter().map(|word| json!(word)).chain([json!(7), json!(0.5)]).collect::<Vec<_>>() }),
        1 => json!({ "type": "boolean" }),
        2 => json!({ "type": "array", "items": random_schema(random, depth + 1) }),
        _ => {
            let names = random.choose_multiple(WORDS, 3).into_iter();
            let properties: Json = names.map(|name| (name, random_schema(random, depth + 1))).collect();
            json!({ "type": "object", "properties": properties })
        }
    }
}

#[test]
fn awkward_keys_and_values_come_out_as_the_schema_has_them() {
    let mut taken = 0;
    for seed in 0..300 {
        let random = &mut fastrand::Rng::with_seed(seed);
        let (start, path) = *random
            .choice(&[
                ("top:\n  ‸\nend: 1\n", &["top"][..]),
                ("other:\r\n    a: 1\r\ntop:\r\n    '‸", &["top"]),
                ("top: {‸}\n", &["top"]),
                ("list:\n- ‸ # why\n", &["list", "-"]),
                ("list:\n   -   é: 1\n       ‸\n", &["list", "-"]),
            ])
            .unwrap();
        let inner = random_schema(random, 0);
        let schema = json!({ "properties": { "top": inner, "list": { "items": inner } } });
        let fixture = Fixture::of_file("a.yaml", &format!("# yaml-language-server: $schema=s.json\n{start}"))
            .and_file("s.json", &schema.to_string());
        taken += write_by_completion(&fixture, path.iter().map(|key| (*key).into()).collect(), random);
    }
    assert!(taken > 600, "only {taken} items were tried");
}

#[test]
fn built_in_types_are_written_where_they_belong() {
    let starts = [
        (
            "a.yaml",
            "apiVersion: apps/v1\nkind: Deployment\nspec:\n  template:\n    spec:\n      ‸\n",
            "spec template spec",
        ),
        (
            "a.yaml",
            "apiVersion: v1\nkind: Pod\nspec:\n  containers:\n  - name: a\n    ‸\n  - name: b\n",
            "spec containers -",
        ),
        ("a.yaml", "apiVersion: cert-manager.io/v1\nkind: Issuer\nspec:\n    ‸", "spec"),
        ("compose.yaml", "services:\n  web:\n    ‸\n", "services web"),
        (".github/workflows/a.yml", "‸", ""),
    ];
    for (name, start, path) in starts {
        let write = |seed| {
            let path = path.split_whitespace().map(String::from).collect();
            write_by_completion(&Fixture::of_file(name, start), path, &mut fastrand::Rng::with_seed(seed))
        };
        assert!((0..60).map(write).sum::<usize>() > 60, "few items were tried in {start}");
    }
}
