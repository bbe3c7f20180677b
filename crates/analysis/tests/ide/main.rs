//! Completion, navigation, renaming, symbols, and what hovers say of fields.

#[path = "../common/mod.rs"]
mod common;

mod charts;
mod completion;
mod formatting;
mod hovers;
mod insertion;
mod navigation;
mod objects;
mod paths;
mod preview;
mod ranges;
mod rename;
mod symbols;

use std::path::PathBuf;

use common::{Fixture, ROOT};
use yamlens_analysis::{Completion, Completions, Edit, FileEdits, Location};

const CRD: &str = "
--- crds/widget.yaml
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  names: {kind: Widget, plural: widgets}
  versions:
    - name: v1
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              required: [size]
              properties:
                country: {type: string, enum: [SE, 'NO'], default: SE}
                parts: {type: array, items: {type: object, properties: {label: {type: string}}}}
                size: {type: integer, description: 'How *big* it is. [x](command:run) <b>'}
";

/// Several fixtures as one. Each has its own margin.
fn files(parts: &[&str]) -> Fixture {
    parts.iter().fold(Fixture::default(), |all, part| all.and(part))
}

/// The fixture with a cursor, which `marked` has in a part of it.
fn at(fixture: &str, marked: &str) -> String {
    assert!(fixture.contains(&marked.replace('‸', "")), "{marked} is not in the fixture");
    fixture.replacen(&marked.replace('‸', ""), marked, 1)
}

fn with_line_ends(mut fixture: Fixture, line_end: &str) -> Fixture {
    for file in &mut fixture.files {
        file.cursor = file.cursor.map(|cursor| file.text[..cursor].replace('\n', line_end).len());
        file.text = file.text.replace('\n', line_end);
    }
    fixture
}

/// Each as `file: new text`, in the order of the fixture.
fn changed_lines(edits: &[FileEdits], fixture: &Fixture) -> Vec<String> {
    let mut lines = Vec::new();
    for file in &fixture.files {
        let is_meant = |it: &&FileEdits| it.path.as_ref().map_or(file.cursor.is_some(), |path| *path == file.path);
        let Some(own) = edits.iter().find(is_meant) else { continue };
        let (name, text) = (file.path.strip_prefix(ROOT).unwrap().display(), common::apply(&file.text, &own.edits));
        let changed = text.lines().zip(file.text.lines()).filter(|(new, old)| new != old);
        lines.extend(changed.map(|(new, _)| format!("{name}: {}", new.trim())));
    }
    lines
}

fn items(parts: &[&str]) -> Vec<Completion> {
    let (document, cursor) = files(parts).at_cursor();
    document.completions(cursor).map(|completions| completions.items).unwrap_or_default()
}

fn labels(parts: &[&str]) -> Vec<String> {
    items(parts).into_iter().map(|item| item.label).collect()
}

/// The text once an item is taken, with `‸` at the cursor.
fn accepted(text: &str, completions: &Completions, item: &Completion) -> String {
    let main = Edit { span: completions.span.clone(), text: format!("{}‸", item.text) };
    let mut edits: Vec<Edit> = item.other_edit.iter().cloned().chain([main]).collect();
    edits.sort_by_key(|edit| edit.span.start);
    common::apply(text, &edits)
}

/// Checks how the text with the cursor ends once the item with this label is taken, with either line end.
#[track_caller]
fn assert_completes(parts: &[&str], label: &str, ending: &str) {
    for line_end in ["\n", "\r\n"] {
        let (document, cursor) = with_line_ends(files(parts), line_end).at_cursor();
        let completions = document.completions(cursor).expect("something is offered");
        let item = completions.items.iter().find(|item| item.label == label);
        let item = item.unwrap_or_else(|| panic!("{label} is not among {:?}", labels(parts)));
        let text = accepted(&document.rope().to_string(), &completions, item);
        assert!(text.trim_end().ends_with(&ending.replace('\n', line_end)), "wanted:\n{ending}\nbut got:\n{text}");
    }
}

/// Each as `file:line text`.
fn shown(locations: Vec<Location>, fixture: &Fixture) -> Vec<String> {
    let show = |location: Location| {
        let is_meant =
            |file: &&common::File| location.path.as_ref().map_or(file.cursor.is_some(), |path| *path == file.path);
        let file = fixture.files.iter().find(is_meant).expect("the location is in a file of the fixture");
        let line = 1 + file.text[..location.span.start].matches('\n').count();
        let name = file.path.strip_prefix(ROOT).unwrap().display();
        format!("{name}:{line} {}", &file.text[location.span]).trim_end().to_owned()
    };
    locations.into_iter().map(show).collect()
}

fn paths(fixture: &Fixture) -> Vec<PathBuf> {
    fixture.files.iter().map(|file| file.path.clone()).collect()
}

fn definitions(parts: &[&str]) -> Vec<String> {
    let fixture = files(parts);
    let (document, cursor) = fixture.at_cursor();
    shown(document.definitions(cursor, &|| paths(&fixture)).map(|found| found.targets).unwrap_or_default(), &fixture)
}

fn references(parts: &[&str]) -> Vec<String> {
    let fixture = files(parts);
    let (document, cursor) = fixture.at_cursor();
    shown(document.references(cursor, false, &|| paths(&fixture)), &fixture)
}

fn hover(parts: &[&str]) -> String {
    let (mut document, cursor) = files(parts).at_cursor();
    document.hover(cursor).expect("there is a hover").markdown
}
