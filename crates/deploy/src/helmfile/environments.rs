//! A helmfile's environments, and the settings of a release that name them or their values.

use std::sync::Arc;

use yamlens_consumers::chart::values::overridden;
use yamlens_model::value::{Content, Value};
use yamlens_workspace::{FileId, joined};

use super::Helmfile;
use crate::{edit, nested_text};

const DEFAULT_NAME: &str = "default";
/// Each multiplies the releases of the file.
const MAX_ENVIRONMENTS: usize = 32;

/// The settings in which actions are filled in, besides the paths under `values`. Values themselves stay unknown.
const FILLED_SETTINGS: [&str; 4] = ["name", "namespace", "chart", "version"];
const PREFIXES_OF_VALUES: [&str; 3] = [".Values.", ".StateValues.", ".Environment.Values."];

#[derive(Default)]
pub(super) struct Environment {
    /// Each is `None` if it is not known.
    name: Option<Arc<str>>,
    values: Option<Arc<Value>>,
}

impl Helmfile<'_> {
    /// Those that it declares, with `default` first. If it declares none, one of which nothing is known.
    pub(super) fn environments(&self) -> Vec<Environment> {
        let bases: Vec<Arc<Value>> = self.all_items("bases").filter_map(|base| self.plain_file(base)).collect();
        let declared = bases.iter().chain(&self.documents).filter_map(|document| document.at("environments"));
        let declared = declared.cloned().reduce(|earlier, later| overridden(&earlier, &later));
        let entries = declared.iter().filter_map(|declared| declared.entries()).flatten();
        let mut all: Vec<Environment> = entries
            .filter(|(name, _)| !name.contains("{{"))
            .take(MAX_ENVIRONMENTS)
            .map(|(name, entry)| Environment { name: Some(name.clone()), values: self.values_of(entry) })
            .collect();
        all.sort_by_key(|environment| environment.name.as_deref() != Some(DEFAULT_NAME));
        if all.is_empty() { vec![Environment::default()] } else { all }
    }

    /// `None` if any source of them is not known, since that may override the others.
    fn values_of(&self, environment: &Value) -> Option<Arc<Value>> {
        let is_list = |values: &Arc<Value>| matches!(values.content, Content::List(_));
        if self.has_template_lines
            || environment.at("secrets").is_some()
            || !environment.at("values").is_none_or(is_list)
        {
            return None;
        }
        let mut values = edit::mapping(&environment.origin);
        for item in self.all_items("values").chain(environment.items_at("values")) {
            let layer = if item.entries().is_some() { item.clone() } else { self.plain_file(item)? };
            values = overridden(&values, &layer);
        }
        Some(values)
    }

    /// The mapping in the file that an item names, if that has no actions.
    fn plain_file(&self, item: &Value) -> Option<Arc<Value>> {
        let file = FileId::new(&joined(&self.folder(), item.text()?));
        if self.lookup.read(&file).ok()?.contains("{{") {
            return None;
        }
        let loaded = nested_text::load_file(file, self.lookup);
        if loaded.unknown_part.is_none() && loaded.value.entries().is_some() { Some(loaded.value) } else { None }
    }
}

impl Environment {
    /// Whether the `condition` of a release is false here.
    pub(super) fn switches_off(&self, entry: &Value) -> bool {
        let switch = entry.text_at("condition").and_then(|path| self.value_at(path));
        switch.is_some_and(|switch| switch.content == Content::Bool(false))
    }

    /// A release with this environment's name and values in its settings.
    pub(super) fn applied_to(&self, entry: &Arc<Value>) -> Arc<Value> {
        let mut filled = entry.clone();
        for key in FILLED_SETTINGS {
            if let Some(setting) = entry.at(key).and_then(|setting| self.filled(setting)) {
                edit::set(&mut filled, &[key], setting);
            }
        }
        for key in ["values", "valuesTemplate"] {
            if let Some(list) = entry.at(key).and_then(|list| edit::map_children(list, |_, item| self.filled(item))) {
                edit::set(&mut filled, &[key], list);
            }
        }
        filled
    }

    /// `None` unless it is a scalar with actions. It stays unknown if any of them does more than name a value.
    fn filled(&self, scalar: &Arc<Value>) -> Option<Arc<Value>> {
        edit::reason(scalar)?;
        let written = edit::written(scalar).replace("{{`", "").replace("`}}", "");
        let (start, actions) = written.split_once("{{")?;
        let mut text = start.to_owned();
        for piece in actions.split("{{") {
            match piece.split_once("}}").and_then(|(action, rest)| Some((self.printed(action.trim())?, rest))) {
                Some((printed, rest)) => text.extend([printed, rest]),
                None => text.extend(["{{", piece]),
            }
        }
        if text.contains("{{") || text.contains("ref+") {
            return Some(Arc::new(Value { spelling: Some(text.into()), ..Value::clone(scalar) }));
        }
        Some(edit::text(&text, &scalar.origin))
    }

    fn printed(&self, action: &str) -> Option<&str> {
        if action == ".Environment.Name" {
            return self.name.as_deref();
        }
        let path = PREFIXES_OF_VALUES.iter().find_map(|prefix| action.strip_prefix(prefix))?;
        match &self.value_at(path)?.content {
            Content::Text(text) => Some(text),
            // A number may be printed otherwise than it is written.
            _ => None,
        }
    }

    fn value_at(&self, path: &str) -> Option<&Arc<Value>> {
        self.values.as_ref()?.at(&path.replace('.', "/"))
    }
}
