//! Completion and navigation answer at any offset, with places that exist and edits that an editor can make.

use std::path::PathBuf;

use fastrand::Rng;
use yamlens_analysis::{CompletionKind, Completions, Document, Edit, Mode, Span, Symbol};
use yamlens_syntax::{Options, Source};

use crate::documents::open;
use crate::samples::{damaged, filled, pick, sound};
use crate::{SEPARATOR, Target, templates};

/// An input is one text, or a chart as for `templates`.
pub(crate) const TARGET: Target = Target { name: "completion", check, sample };

/// Of a longer text, evenly spread offsets are tried. Its length decides which.
const MAX_OFFSETS: usize = 24;

/// Texts in which there is much to offer or to follow. `@` stands for a scalar.
const SKELETONS: &[&str] = &[
    "ki\n---\nkind: \napiVersion:\n---\nDep",
    "apiVersion: v1\nkind: Pod\nspec:\n  \n  restartPolicy: @\n  containers:\n  - \n  - {im, name: &a @}\n  - args: [*a]\n",
    "apiVersion: v1\nkind: ConfigMap\ndata:\n  a.yaml: |\n    apiVersion: v1\n    kind: Service\n    spec:\n      type: @\n",
    "services:\n  a: &a\n    restart: @\n  b:\n    <<: *a\n    depends_on: [a, @]\n    \n",
    "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: a}\nspec:\n  path: ${A}\n  \
     postBuild:\n    substitute:\n      A: @\n",
];

fn sample(rng: &mut Rng) -> String {
    match rng.u8(..4) {
        0 => (templates::TARGET.sample)(rng),
        1 => damaged(sound(rng), 3, rng),
        _ => damaged(filled(pick(rng, SKELETONS), rng), 2, rng),
    }
}

fn check(input: &str) {
    if input.contains(SEPARATOR) {
        let files = templates::chart(input);
        (0..3).for_each(|index| check_file(&files, index));
    } else {
        let path = if input.starts_with("services:") { "/project/compose.yaml" } else { "/project/app.yaml" };
        check_file(&[(path, input)], 0);
    }
}

fn check_file(files: &[(&str, &str)], index: usize) {
    let (text, document) = (files[index].1, open(files, index, Mode::Editor));
    let step = text.len() / MAX_OFFSETS + 1;
    for offset in (0..=text.len()).rev().step_by(step).map(|offset| text.floor_char_boundary(offset)) {
        if let Some(completions) = document.completions(offset) {
            check_completions(&completions, text, offset, files.len() == 1);
        }
        check_navigation(&document, files, text, offset);
    }
    check_symbols(&document.symbols(), &(0..text.len()), text);
}

fn check_completions(completions: &Completions, text: &str, offset: usize, is_plain_yaml: bool) {
    let span = &completions.span;
    let is_in_one_line = text.get(span.clone()).is_some_and(|replaced| !replaced.contains(['\n', '\r']));
    assert!(is_in_one_line && (span.start..=span.end).contains(&offset), "at {offset}, {span:?} is replaced");
    for item in &completions.items {
        assert!(!item.label.is_empty() && !item.text.is_empty(), "at {offset}: {item:?}");
        let is_apart = |other: &Span| other.end <= span.start || span.end <= other.start;
        let can_be_made = |edit: &Edit| text.get(edit.span.clone()).is_some() && is_apart(&edit.span);
        assert!(item.other_edit.iter().all(can_be_made), "at {offset}, {span:?} is replaced by {item:?}");
    }
    // A key is only the beginning of an entry, but a value leaves nothing to be typed.
    let value = completions.items.iter().find(|item| item.kind == CompletionKind::Value);
    if let Some(item) = value.filter(|_| is_plain_yaml && parses(text)) {
        let edits = item.other_edit.iter().cloned().chain([Edit { span: span.clone(), text: item.text.clone() }]);
        assert!(parses(&edited(text, edits.collect())), "at {offset}, {item:?} breaks the text");
    }
}

fn check_navigation(document: &Document, files: &[(&str, &str)], text: &str, offset: usize) {
    let workspace = || files.iter().map(|(path, _)| PathBuf::from(path)).collect();
    let mut locations = document.references(offset, true, &workspace);
    if let Some(definitions) = document.definitions(offset, &workspace) {
        assert!(text.get(definitions.origin.clone()).is_some(), "at {offset}: {definitions:?}");
        locations.extend(definitions.targets);
    }
    for location in locations {
        let text_of = |wanted: &PathBuf| files.iter().find(|(path, _)| wanted == *path).map(|(_, text)| *text);
        let target = location.path.as_ref().map_or(Some(text), text_of);
        assert!(target.and_then(|text| text.get(location.span.clone())).is_some(), "at {offset}: {location:?}");
    }
    for file in document.rename(offset, "renamed").unwrap_or_default().iter().filter(|file| file.path.is_none()) {
        let old_name = &text[document.renameable(offset).ok().flatten().expect("it was renamed")];
        let is_sound = |edit: &Edit| edit.span.is_empty() || text[edit.span.clone()] == *old_name;
        assert!(file.edits.iter().all(is_sound), "at {offset}: {file:?}");
    }
}

/// VS Code drops the whole outline if one symbol has no name, or does not hold its name's place.
fn check_symbols(symbols: &[Symbol], outer: &Span, text: &str) {
    let holds = |outer: &Span, inner: &Span| outer.start <= inner.start && inner.end <= outer.end;
    for symbol in symbols {
        let is_placed = text.get(symbol.span.clone()).is_some() && holds(&symbol.span, &symbol.name_span);
        assert!(is_placed && holds(outer, &symbol.span) && !symbol.name.trim().is_empty(), "in {outer:?}: {symbol:?}");
        check_symbols(&symbol.children, &symbol.span, text);
    }
}

fn parses(text: &str) -> bool {
    Source::new(text, Options::default()).segments().all(|segment| segment.faults().next().is_none())
}

fn edited(text: &str, mut edits: Vec<Edit>) -> String {
    let mut text = text.to_owned();
    edits.sort_by_key(|edit| edit.span.start);
    edits.into_iter().rev().for_each(|edit| text.replace_range(edit.span, &edit.text));
    text
}
