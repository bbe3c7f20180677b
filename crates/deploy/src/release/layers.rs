//! The ways in which values are given to a release. Each method adds a layer that overrides those before it.

use std::sync::Arc;

use yamlens_consumers::chart::values;
use yamlens_model::value::{FileRange, Reason, Step, Value};
use yamlens_model::wording::code;
use yamlens_workspace::{FileId, Lookup};

use super::{Release, merged};
use crate::edit;
use crate::helm::set::{self, Typing};
use crate::nested_text;
use crate::rendered::{Cause, Failure, Gap, ReleaseFailure};

#[derive(Clone, Debug, PartialEq)]
pub struct Layer {
    /// A mapping, or unknown.
    pub values: Arc<Value>,
    pub written: Written,
}

/// The form in which a layer is written.
#[derive(Clone, Debug, PartialEq)]
pub enum Written {
    File(FileId),
    /// As the text of this scalar.
    Text(FileRange),
    /// As a mapping, or as a `--set` whose value has [`Step::Parameter`].
    Inline,
}

/// How a tool hands one value to Helm's `--set`.
#[derive(Clone, Copy)]
pub(crate) enum Setting {
    /// As it is, so that a comma begins another setting.
    Raw(Typing),
    /// With its commas escaped, unless it is a list in braces.
    Escaped(Typing),
    /// As text that means nothing to Helm.
    Literal,
}

impl Release {
    pub(crate) fn add_mapping(&mut self, mapping: &Arc<Value>) {
        match mapping.entries() {
            Some(_) => self.layers.push(Layer { values: mapping.clone(), written: Written::Inline }),
            None => self.add_unknown(mapping, "the values", edit::reason(mapping).unwrap_or(Reason::Broken)),
        }
    }

    pub(crate) fn add_file(&mut self, file: FileId, lookup: &Lookup<'_>) {
        let loaded = nested_text::load_file(file, lookup);
        // Helm 4 merges the later documents in.
        let all =
            if loaded.unknown_part.is_none() { values::in_file(file.to_path_buf(), lookup) } else { loaded.value };
        self.add_loaded(all, loaded.unknown_part, Written::File(file));
    }

    /// Adds the values in the text of a scalar.
    pub(crate) fn add_text(&mut self, scalar: &Value, lookup: &Lookup<'_>) {
        let mut loaded = nested_text::load(scalar, lookup);
        if scalar.origin.steps().any(|step| *step == Step::FromSecret) {
            let marked =
                edit::map_scalars(&loaded.value, &mut |it| Some(edit::with_step(it.clone(), Step::FromSecret)));
            loaded.value = marked.unwrap_or(loaded.value);
        }
        let written = match nested_text::is_whole_file(scalar) {
            true => Written::File(scalar.origin.file),
            false => Written::Text(scalar.origin.range()),
        };
        self.add_loaded(loaded.value, loaded.unknown_part, written);
    }

    fn add_loaded(&mut self, values: Arc<Value>, unknown_part: Option<Reason>, written: Written) {
        let is_mapping = values.entries().is_some();
        let known = if is_mapping { values.clone() } else { edit::mapping(&values.origin) };
        self.layers.push(Layer { values: known, written });
        if unknown_part.is_some() || !is_mapping {
            self.add_unknown(
                &edit::mapping(&values.origin),
                "a part of the values",
                unknown_part.unwrap_or(Reason::Broken),
            );
        }
    }

    /// Adds a layer that may set any value. `entry` is what names it.
    pub(crate) fn add_unknown(&mut self, entry: &Value, subject: &str, reason: Reason) {
        let subject = match edit::written(entry) {
            "" => subject.to_owned(),
            name => format!("{subject} {}", code(name)),
        };
        self.notes.gaps.push(Gap { at: entry.origin.range(), subject, reason });
        self.layers.push(Layer { values: edit::unknown(reason, &entry.origin), written: Written::Inline });
    }

    /// For a setting that would hold a list of layers.
    pub(crate) fn add_if_unknown(&mut self, setting: Option<&Arc<Value>>) {
        if let Some((setting, reason)) = setting.and_then(|setting| Some((setting, edit::reason(setting)?))) {
            self.add_unknown(setting, "the values", reason);
        }
    }

    pub(crate) fn add_missing_file(&mut self, entry: &Value, path: FileId) {
        self.note_missing(entry, path);
        self.add_unknown(entry, "the values file", Reason::Missing);
    }

    pub(crate) fn note_missing(&mut self, entry: &Value, path: FileId) {
        let failure =
            ReleaseFailure::MissingFile { written: edit::written(entry).into(), path, installer: self.installer };
        self.notes.failures.push(Failure { at: entry.origin.range(), cause: Cause::Release(failure) });
    }

    /// Adds `--set name=value`.
    pub(crate) fn add_setting(&mut self, name: Option<&str>, value: &Arc<Value>, setting: Setting) {
        let Some(name) = name.filter(|name| !name.contains("{{")) else {
            return self.add_unknown(&edit::mapping(&value.origin), "the name of a parameter", Reason::Placeholder);
        };
        let text = value.text().unwrap_or_default();
        let (text, typing) = match setting {
            Setting::Raw(typing) => (text.to_owned(), typing),
            Setting::Escaped(typing) if text.starts_with('{') && text.ends_with('}') && !text.starts_with("{{") => {
                (text.to_owned(), typing)
            }
            Setting::Escaped(typing) => (text.replace("\\,", ",").replace(',', "\\,").replace('{', "\\{"), typing),
            Setting::Literal => (text.replace('\\', "\\\\").replace(',', "\\,").replace('{', "\\{"), Typing::Text),
        };
        // It may set one item of a list, so it starts from the layers since the last that is unknown.
        let first = self.layers.iter().rposition(|layer| layer.values.entries().is_none()).map_or(0, |last| last + 1);
        let earlier = merged(self.layers[first..].iter()).unwrap_or_else(|| edit::mapping(&value.origin));
        let origin = value.origin.then(Step::Parameter);
        let Ok(mut values) = set::apply(&earlier, &format!("{name}={text}"), typing, &origin) else {
            return self.add_unknown(value, "the parameter", Reason::Broken);
        };
        if let Some(reason) = edit::reason(value) {
            let mut hide = |scalar: &Arc<Value>| (scalar.origin == origin).then(|| edit::unknown(reason, &origin));
            values = edit::map_scalars(&values, &mut hide).unwrap_or(values);
        }
        // The layer stands for the setting, and not for the values that it has started from.
        let values = Arc::new(Value { origin, ..Value::clone(&values) });
        self.layers.push(Layer { values, written: Written::Inline });
    }
}
