//! The objects of some deployments, and what is not known about them, as text or JSON.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use ropey::Rope;
use serde_json::{Value as Json, json};
use yamlens_analysis::preview::failure_text;
use yamlens_deploy::graph::Deployment;
use yamlens_deploy::rendered::{Layout, Object, ObjectText, Rendered, UNKNOWN_MARK};
use yamlens_model::value::{Content, FileRange, Reason, Value};
use yamlens_workspace::{FileId, Lookup};

use crate::cli::TextOrJson;
use crate::cli::report::Region;
use crate::cli::selection::shown;

pub(super) struct Output<'a> {
    objects: Vec<Object>,
    /// A line for each thing that is not known.
    pub incomplete: Vec<String>,
    /// A line for each reason for which the real tool would give up.
    pub failures: Vec<String>,
    places: Places<'a>,
}

/// Turns ranges into paths and lines.
pub(super) struct Places<'a> {
    cwd: &'a Path,
    lookup: &'a Lookup<'a>,
    texts: HashMap<FileId, Rope>,
}

impl<'a> Places<'a> {
    pub(super) fn new(cwd: &'a Path, lookup: &'a Lookup<'a>) -> Self {
        Self { cwd, lookup, texts: HashMap::new() }
    }

    pub(super) fn path(&self, path: &Path) -> String {
        shown(self.cwd, path)
    }

    pub(super) fn of(&mut self, at: &FileRange) -> (String, Region) {
        let text = self.texts.entry(at.file).or_insert_with(|| self.lookup.read(&at.file).unwrap_or_default().into());
        (shown(self.cwd, &at.file), Region::of(&at.span, text))
    }

    fn line(&mut self, at: &FileRange, words: &str) -> String {
        let (path, region) = self.of(at);
        format!("{path}:{}:{}: {words}", region.line, region.column)
    }
}

impl<'a> Output<'a> {
    pub(super) fn new(cwd: &'a Path, lookup: &'a Lookup<'a>) -> Self {
        Self { objects: Vec::new(), incomplete: Vec::new(), failures: Vec::new(), places: Places::new(cwd, lookup) }
    }

    pub(super) fn add(&mut self, deployment: &Deployment, rendered: &Rendered) {
        for failure in &rendered.failures {
            let words = failure_text(failure, deployment, self.places.lookup);
            self.failures.push(self.places.line(&failure.at, &words));
        }
        for gap in &rendered.gaps {
            self.incomplete.push(self.places.line(&gap.at, &format!("{} {}", gap.subject, gap.reason)));
        }
        for object in &rendered.objects {
            let name = format!("{} {}", object.kind(), object.name().unwrap_or("with an unknown name"));
            if let Some(reason) = object.doubt {
                let words = format!("the {name} may be changed by a step that {reason}");
                self.incomplete.push(self.places.line(&object.value.origin.range(), &words));
            }
            for (pointer, value, reason) in unknown_parts(&object.value) {
                self.incomplete
                    .push(self.places.line(&value.origin.range(), &format!("{pointer} of the {name} {reason}")));
            }
        }
        self.objects.extend_from_slice(&rendered.objects);
    }

    pub(super) fn printed(&mut self, format: TextOrJson) -> String {
        match format {
            TextOrJson::Text => self.objects.iter().map(as_yaml).collect::<Vec<_>>().join("---\n"),
            TextOrJson::Json => {
                let objects: Vec<Json> = self.objects.iter().map(|object| as_json(object, &mut self.places)).collect();
                format!("{:#}\n", json!({ "objects": objects, "incomplete": self.incomplete }))
            }
        }
    }
}

fn as_yaml(object: &Object) -> String {
    let text = ObjectText::of(&object.value, Layout::Printed).text;
    if object.doubt.is_some() { format!("{text}<<: {UNKNOWN_MARK}\n") } else { text }
}

fn as_json(object: &Object, places: &mut Places<'_>) -> Json {
    let whole = object.doubt.map(|_| String::new());
    let unknown: Vec<String> =
        whole.into_iter().chain(unknown_parts(&object.value).into_iter().map(|part| part.0)).collect();
    let (path, region) = places.of(&object.value.origin.range());
    json!({ "value": object.value.to_json(), "unknown": unknown, "path": path, "line": region.line })
}

/// Each value that is not known, with its JSON pointer.
fn unknown_parts(value: &Arc<Value>) -> Vec<(String, &Arc<Value>, Reason)> {
    let mut parts = Vec::new();
    let mut add_below = |step: &dyn Fn() -> String, inner| {
        parts.extend(
            unknown_parts(inner).into_iter().map(|(rest, value, why)| (format!("/{}{rest}", step()), value, why)),
        );
    };
    match &value.content {
        Content::Unknown(reason) => return vec![(String::new(), value, *reason)],
        Content::List(items) => {
            items.iter().enumerate().for_each(|(index, item)| add_below(&|| index.to_string(), item))
        }
        Content::Map(entries) => {
            entries.iter().for_each(|(key, entry)| add_below(&|| key.replace('~', "~0").replace('/', "~1"), entry));
        }
        _ => {}
    }
    parts
}
