//! Fills parameters into the texts of an ApplicationSet's template.

use std::sync::Arc;

use yamlens_consumers::chart::values::printed;
use yamlens_model::value::{Content, Entries, Reason, Value};

use super::go_template;
use super::parameters::Parameters;
use crate::edit;
use crate::rendered::{ArgoFailure, Cause, Failure};

/// The fields in which a placeholder that is left over can only be a mistake.
const NAME_FIELDS: [&str; 3] = ["metadata/name", "spec/destination/namespace", "spec/source/path"];

/// A text with its parameters filled in.
pub(super) struct Filled {
    /// What is not known still stands as a placeholder.
    pub text: String,
    pub unknown_because: Option<Reason>,
}

pub(super) struct Filler<'a> {
    parameters: &'a Parameters,
    is_go_template: bool,
    /// The set has `missingkey=error`.
    refuses_missing: bool,
    pub failures: Vec<Failure>,
}

impl<'a> Filler<'a> {
    pub(super) fn new(set: &Value, parameters: &'a Parameters) -> Self {
        let mut options = set.items_at("spec/goTemplateOptions").iter();
        let refuses_missing = options.any(|option| option.text() == Some("missingkey=error"));
        Self { parameters, is_go_template: set.is_true_at("spec/goTemplate"), refuses_missing, failures: Vec::new() }
    }

    /// Each text is a template of its own, and so is each key.
    pub(super) fn fill(&mut self, value: &Arc<Value>) -> Arc<Value> {
        match &value.content {
            Content::List(items) => value.with_content(Content::List(items.iter().map(|it| self.fill(it)).collect())),
            Content::Map(entries) => {
                let mut filled = Entries::new();
                for (key, entry) in entries {
                    let key = if key.contains("{{") { self.text(key, entry).text.into() } else { key.clone() };
                    filled.insert(key, self.fill(entry));
                }
                value.with_content(Content::Map(filled))
            }
            Content::Text(text) if text.contains("{{") => self.scalar(text, value),
            // Without quotes, a placeholder is text only after the start of a value.
            Content::Unknown(Reason::Placeholder) => match value.spelling.as_deref() {
                Some(text) if text.contains("{{") && !text.starts_with('{') => self.scalar(text, value),
                _ => value.clone(),
            },
            _ => value.clone(),
        }
    }

    /// Like [`Self::fill`], but leaves a generator's `values`, which may use that generator's own parameters.
    pub(super) fn fill_generator(&mut self, generator: &Arc<Value>) -> Arc<Value> {
        let mut filled = self.fill(generator);
        for (name, settings) in generator.entries().into_iter().flatten() {
            for (key, written) in settings.at("values").and_then(|values| values.entries()).into_iter().flatten() {
                if edit::reason(&self.fill(written)).is_some() {
                    edit::set(&mut filled, &[name, "values", key], written.clone());
                }
            }
        }
        filled
    }

    fn scalar(&mut self, text: &str, value: &Value) -> Arc<Value> {
        let (content, spelling) = match self.text(text, value) {
            Filled { text, unknown_because: Some(reason) } => (Content::Unknown(reason), Some(text.into())),
            Filled { text, unknown_because: None } => (Content::Text(text.into()), None),
        };
        Arc::new(Value { content, spelling, ..value.clone() })
    }

    fn text(&mut self, text: &str, holder: &Value) -> Filled {
        if !self.is_go_template {
            return self.replace_placeholders(text);
        }
        let (filled, missing) = go_template::run(text, self.parameters);
        if let Some(name) = missing.filter(|_| self.refuses_missing) {
            let cause = Cause::Argo(ArgoFailure::MissingParameter { name, known: self.known_names() });
            self.failures.push(Failure { at: holder.origin.range(), cause });
        }
        filled
    }

    /// A `{{name}}` that names no parameter stays as it is.
    fn replace_placeholders(&self, text: &str) -> Filled {
        let mut filled = Filled { text: String::new(), unknown_because: None };
        let mut rest = text;
        while let Some((before, name, after)) = split_at_placeholder(rest) {
            let parameter = self.parameters.values.get(name.trim());
            filled.text += before;
            match parameter.and_then(|value| printed(value)) {
                Some(value) => filled.text += &value,
                None => {
                    filled.text += &rest[before.len()..rest.len() - after.len()];
                    let reason = parameter.map_or(self.parameters.open_because, |value| edit::reason(value));
                    filled.unknown_because = filled.unknown_because.or(reason);
                }
            }
            rest = after;
        }
        filled.text += rest;
        filled
    }

    /// Notes the placeholders of the older style that are left where no name can have braces.
    pub(super) fn check_names(&mut self, application: &Value, template: &Value) {
        for field in NAME_FIELDS.into_iter().filter(|_| !self.is_go_template) {
            let Some((_, name, _)) = application.text_at(field).and_then(split_at_placeholder) else { continue };
            let Some(written) = template.at(field) else { continue };
            let failure = ArgoFailure::UnfilledPlaceholder { name: name.trim().into(), known: self.known_names() };
            self.failures.push(Failure { at: written.origin.range(), cause: Cause::Argo(failure) });
        }
    }

    fn known_names(&self) -> Vec<Arc<str>> {
        let mappings = self.parameters.values.descendants().filter_map(|value| value.entries());
        mappings.flat_map(|entries| entries.keys().cloned()).collect()
    }
}

/// The text before the first `{{…}}`, that inside it, and that after it.
fn split_at_placeholder(text: &str) -> Option<(&str, &str, &str)> {
    let (before, rest) = text.split_once("{{")?;
    let (inside, after) = rest.split_once("}}")?;
    Some((before, inside, after))
}
