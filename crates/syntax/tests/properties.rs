//! Seeded properties: edits, sketches and confirmed sketches all give what a fresh parse gives.

mod common;

use fastrand::Rng;
use yamlens_syntax::{Options, Source};

#[rustfmt::skip]
const FRAGMENTS: &[&str] = &[
    "\n", "\n", "\n  ", "\r\n", "\r", " ", "  ", "\t", "- ", "-", ": ", ":", "? ", "a", "key: 1\n", "#", " # c", "\"", "'", "\\",
    "[", "]", "{", "}", ", ", "|\n", ">-\n", "|2", "&a ", "*a", "!t ", "---\n", "...\n", "%YAML 1.2\n", "{{ ", " }}", "{{ .x }}",
    "{{- if .x }}\n", "{{ define \"d\" }}", "{{ end }}", "${X}", "{% x %}", "é", "😀", "@", "\u{feff}", "{}",
];

fn block(rng: &mut Rng, indent: usize, depth: usize, text: &mut String) {
    let is_sequence = rng.u8(..3) == 0;
    for _ in 0..rng.usize(1..5) {
        let pad = " ".repeat(indent);
        let compact = is_sequence && rng.bool();
        let key = format!("k{}:", rng.u8(..));
        *text += &format!(
            "{pad}{}",
            if compact {
                format!("- {key}")
            } else if is_sequence {
                "-".into()
            } else {
                key
            }
        );
        if depth > 0 && rng.bool() {
            text.push('\n');
            block(rng, indent + if compact { 4 } else { 2 }, depth - 1, text);
        } else {
            let values = [
                "",
                " 1",
                " x y # c",
                " 'q'",
                " \"q\\n\"",
                " []",
                " [1, {a: b}]",
                " |\n~x\n\n~ y",
                " a\n~b",
                " \"a\n~b\"",
                " &a 1",
            ];
            *text += &(rng.choice(values).unwrap().replace('~', &format!("{pad}    ")) + "\n");
        }
    }
}

fn everything(source: &Source) -> String {
    let leaves = source.segments().flat_map(|segment| segment.leaves());
    let leaves: Vec<_> =
        leaves.map(|leaf| (leaf, leaf.text(), leaf.parent(), leaf.as_child().map(|child| child.index))).collect();
    let cuts: Vec<_> = source.segments().map(|segment| (segment.span(), segment.surroundings())).collect();
    format!("{}\n{:?}\n{cuts:?}\n{leaves:?}", common::outline(source), common::problems(source))
}

#[test]
fn edits_and_sketches_agree_with_a_fresh_parse() {
    let seeds = std::env::var("YAMLENS_SEEDS").map_or(120, |count| count.parse().unwrap());
    let mut sketched = 0;
    for seed in 0..seeds {
        let mut rng = Rng::with_seed(seed);
        let mut text = String::new();
        block(&mut rng, 0, 4, &mut text);
        let mut edited = Source::new(&text, Options::default());
        assert_eq!(common::problems(&edited), [], "{text}");
        for _ in 0..12 {
            let start = text.floor_char_boundary(rng.usize(..=text.len()));
            let removed = rng.choice([0, 0, 0, 1, 2, 30]).unwrap();
            let span = start..text.floor_char_boundary(start + removed);
            let fragment = rng.choice(FRAGMENTS).unwrap();
            text.replace_range(span.clone(), fragment);
            edited.edit(span, fragment);
            let fresh = everything(&Source::new(&text, Options::default()));
            assert_eq!(everything(&edited), fresh, "edits, seed {seed}: {text:?}");
            let mut sketch = Source::new(&text, Options { sketch: true, ..Options::default() });
            sketched += sketch.segments().filter(|segment| segment.is_sketch()).count();
            assert_eq!(everything(&sketch), fresh, "sketch, seed {seed}: {text:?}");
            sketch.confirm(0..sketch.segments().count());
            assert_eq!(everything(&sketch), fresh, "confirmed, seed {seed}: {text:?}");
        }
    }
    assert!(sketched > 100, "only {sketched} segments were sketched");
}
