//! An edit keeps the segments that it does not touch, and a long flow collection is one tree all the same.

use std::collections::HashSet;

use yamlens_syntax::{FaultKind, Node, Options, Source, Tolerated};

fn parse(text: &str) -> Source {
    Source::new(text, Options { steering_keys: &["type"], ..Options::default() })
}

/// Pretty-printed JSON of 2,000 lines and a few.
fn json() -> String {
    let item = |n| {
        format!("    {{\n      \"name\": \"item-{n}\",\n      \"labels\": {{\n        \"n\": {n}\n      }}\n    }}")
    };
    let items: Vec<String> = (0..334).map(item).collect();
    format!("{{\n  \"items\": [\n{}\n  ],\n  \"last\": 1\n}}\n", items.join(",\n"))
}

/// Each fault with the text of its line.
fn faults(source: &Source) -> Vec<(String, FaultKind)> {
    let line = |offset| source.rope().line(source.rope().byte_to_line(offset)).to_string().trim().to_owned();
    source
        .segments()
        .flat_map(|segment| segment.faults())
        .map(|fault| (line(fault.span.start), fault.problem))
        .collect()
}

/// Replaces the first `old` after `mark`, and checks that all but a few segments keep their ids and surroundings.
#[track_caller]
fn edited(text: &str, mark: &str, old: &str, new: &str) -> Source {
    let keys = |source: &Source| -> HashSet<(u64, u64)> {
        source.segments().map(|segment| (segment.id(), segment.surroundings())).collect()
    };
    let mut source = parse(text);
    let before = keys(&source);
    assert!(before.len() > 40, "only {} segments", before.len());
    let from = text.find(mark).unwrap();
    let start = from + text[from..].find(old).unwrap();
    source.edit(start..start + old.len(), new);
    let changed = keys(&source).difference(&before).count();
    assert!((1..=6).contains(&changed), "{changed} segments changed when {old:?} became {new:?}");
    assert_eq!(faults(&source), faults(&parse(&source.rope().to_string())));
    source
}

fn root(source: &Source) -> Node<'_> {
    source.roots().next().unwrap()
}

#[test]
fn an_edit_among_block_entries_keeps_the_other_segments() {
    let text: String = (0..1000).map(|n| format!("key{n}:\n  value: {n}\n")).collect();
    for new in ["values", "added: 1\n  value", "broken\n  value", "a: \"b\n  value", "a: [b\n  value"] {
        edited(&text, "key500", "value", new);
    }
}

#[test]
fn update_keeps_the_segments_around_what_differs() {
    let text: String = (0..1000).map(|n| format!("key{n}: {n}\n")).collect();
    let mut source = parse(&text);
    let ids = |source: &Source| source.segments().map(|segment| segment.id()).collect::<HashSet<u64>>();
    let before = ids(&source);
    source.update(&text.replace("key500: 500", "key500: é"));
    assert_eq!(root(&source).get_text("key500").unwrap(), "é");
    assert!((1..=2).contains(&ids(&source).difference(&before).count()));
}

#[test]
fn a_fault_in_a_long_flow_collection_stays_on_its_line() {
    let name = "\"name\": \"item-200\",";
    for (old, new, fault) in [
        ("200", "two hundred", None),
        (",", ",\n      \"added\": 1,", None),
        (",", ",\n \"untidy\": [\n1],", None),
        (",", "", Some(("\"name\": \"item-200\"", FaultKind::Invalid))),
        (",", ",\n      \"a\" 1,", Some(("\"a\" 1,", FaultKind::Invalid))),
        ("\",", ",", Some(("\"name\": \"item-200,", FaultKind::UnclosedQuote))),
        (",", ",\n      \"a\": [1,", Some(("\"a\": [1,", FaultKind::UnclosedBracket))),
        (",", ",\n      \"a\": {", Some(("\"a\": {", FaultKind::UnclosedBracket))),
        ("      }\n", "", Some(("\"labels\": {", FaultKind::UnclosedBracket))),
        ("{", "", Some(("\"n\": 200", FaultKind::Invalid))),
        (",", "},", Some(("\"name\": \"item-200\"},", FaultKind::Invalid))),
        ("}", "]", Some(("]", FaultKind::Invalid))),
    ] {
        for text in [json(), format!("data:\n  {}", json().replace('\n', "\n  "))] {
            let is_nested = text.starts_with("data");
            let indented = |text: &str| if is_nested { text.replace('\n', "\n  ") } else { text.to_owned() };
            let mark = if old == "\"," { "item-200" } else { name };
            let source = edited(&text, mark, &indented(old), &indented(new));
            assert_eq!(faults(&source), Vec::from_iter(fault.map(|(line, problem)| (line.to_owned(), problem))));
            let object = if is_nested { root(&source).get("data").unwrap() } else { root(&source) };
            assert_eq!(object.get("items").unwrap().children().count(), 334, "after {new:?}");
            assert_eq!(object.get_text("last").unwrap(), "1");
        }
    }
}

#[test]
fn a_long_flow_collection_has_its_whole_span_and_text() {
    let json = json();
    for line_end in ["\n", "\r\n"] {
        let text = format!("a: {json}b: 1\n").replace('\n', line_end);
        let source = parse(&text);
        let object = root(&source).get("a").unwrap();
        assert!(object.spans_segments() && !object.in_flow());
        assert_eq!(object.written(), json.trim_end().replace('\n', line_end));
        let item = object.get("items").unwrap().children().last().unwrap().value;
        assert!(item.in_flow());
        assert_eq!(item.parent().unwrap().parent(), Some(object));
        assert_eq!(root(&source).get_text("b").unwrap(), "1");
    }
}

#[test]
fn the_segment_that_opens_a_flow_collection_depends_on_all_of_it() {
    let first = |text: &str| parse(text).segment(0).surroundings();
    assert_ne!(first(&json()), first(&json().replace("item-300", "item-x")));
}

#[test]
fn what_concerns_a_whole_flow_collection_is_reported_once() {
    let unclosed = format!("a: {}b: 1\n", json().strip_suffix("}\n").unwrap());
    let source = parse(&unclosed);
    assert_eq!(faults(&source), [("a: {".to_owned(), FaultKind::UnclosedBracket)]);
    assert_eq!(root(&source).get_text("b").unwrap(), "1");

    let flush_left = parse(&format!("a: {}", json().replace("  ", "")));
    assert!(flush_left.segments().len() > 40);
    assert_eq!(faults(&flush_left), [("\"items\": [".to_owned(), FaultKind::Tolerated(Tolerated::UnderIndented))]);
}
