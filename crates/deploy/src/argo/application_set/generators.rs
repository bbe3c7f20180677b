//! Runs the generators of an ApplicationSet.

use std::sync::Arc;

use yamlens_consumers::chart::values::printed;
use yamlens_model::value::{Reason, Value};
use yamlens_model::wording::code;
use yamlens_workspace::{FileId, Lookup};

use super::parameters::Parameters;
use super::template::Filler;
use super::{MAX_APPLICATIONS, git};
use crate::edit;
use crate::nested_text;
use crate::rendered::{Gap, Rendered};
use crate::tool::Declared;

pub(super) struct Generators<'a> {
    pub set: &'a Value,
    pub is_go_template: bool,
    /// The files that parameters were taken from.
    pub files: Vec<FileId>,
    /// The gaps and failures so far.
    pub notes: Rendered,
    pub lookup: &'a Lookup<'a>,
}

impl<'a> Generators<'a> {
    pub(super) fn new(declared: &'a Declared<'_>) -> Self {
        let set = &declared.object.value;
        let is_go_template = set.is_true_at("spec/goTemplate");
        Self { set, is_go_template, files: Vec::new(), notes: Rendered::default(), lookup: declared.lookup }
    }

    /// `generator` is an item of `generators`.
    pub(super) fn run(&mut self, generator: &Arc<Value>) -> Vec<Parameters> {
        self.lookup.stop_if_cancelled();
        let Some((name, settings)) = generator.entries().into_iter().flatten().find(|(key, _)| &***key != "selector")
        else {
            return self.unknown("a generator", generator, edit::reason(generator).unwrap_or(Reason::Broken));
        };
        let subject = format!("the {} generator", code(name));
        let found = match &**name {
            "list" => self.list(settings),
            "git" => git::run(settings, self),
            "matrix" => self.matrix(settings),
            "merge" => self.merge(settings),
            "plugin" => Err(Reason::Plugin),
            _ => Err(Reason::Runtime),
        };
        let mut all = found.unwrap_or_else(|reason| self.unknown(&subject, settings, reason));
        for parameters in &mut all {
            let Some(values) = settings.at("values") else { break };
            let values = Filler::new(self.set, parameters).fill(values);
            parameters.add(&["values"], &values, self.is_go_template);
        }
        if let Some(selector) = generator.at("selector") {
            all.retain(|parameters| may_select(selector, parameters));
        }
        all
    }

    fn unknown(&mut self, subject: &str, settings: &Value, reason: Reason) -> Vec<Parameters> {
        let gap = Gap { at: settings.origin.key_range(), subject: subject.into(), reason };
        if !self.notes.gaps.contains(&gap) {
            self.notes.gaps.push(gap);
        }
        vec![Parameters::open(reason, &settings.origin)]
    }

    fn list(&self, settings: &Value) -> Result<Vec<Parameters>, Reason> {
        if let Some(reason) = settings.at("elements").and_then(|elements| edit::reason(elements)) {
            return Err(reason);
        }
        let mut elements = settings.items_at("elements").to_vec();
        if let Some(text) = settings.at("elementsYaml") {
            let loaded = nested_text::load(text, self.lookup);
            if let Some(reason) = loaded.unknown_part {
                return Err(reason);
            }
            elements.extend_from_slice(loaded.value.items());
        }
        Ok(elements.iter().map(|element| Parameters::of_mapping(element, self.is_go_template)).collect())
    }

    /// The second generator may use the parameters of the first.
    fn matrix(&mut self, settings: &Value) -> Result<Vec<Parameters>, Reason> {
        let [first, second] = settings.items_at("generators") else { return Err(Reason::Broken) };
        let mut all = Vec::new();
        for outer in self.run(first) {
            if all.len() > MAX_APPLICATIONS {
                break;
            }
            let second = Filler::new(self.set, &outer).fill_generator(second);
            all.extend(self.run(&second).iter().map(|inner| inner.overridden_by(&outer)));
        }
        Ok(all)
    }

    /// The first generator makes the Applications, and each later one overrides those that have the same keys.
    fn merge(&mut self, settings: &Value) -> Result<Vec<Parameters>, Reason> {
        let (first, others) = settings.items_at("generators").split_first().ok_or(Reason::Broken)?;
        let key_of = |parameters: &Parameters| -> Option<Vec<Option<String>>> {
            let values = settings.items_at("mergeKeys").iter().map(|key| parameters.get(key.text()?));
            let known = |value: Option<&Arc<Value>>| match value {
                Some(value) => printed(value).map(Some),
                None if parameters.open_because.is_some() => None,
                None => Some(None),
            };
            values.map(known).collect()
        };
        let mut all = self.run(first);
        for generator in others {
            for overrides in self.run(generator) {
                for base in &mut all {
                    match key_of(base).zip(key_of(&overrides)) {
                        Some((own, other)) if own == other => *base = base.overridden_by(&overrides),
                        Some(_) => {}
                        None => *base = base.overridden_by(&made_unknown(&overrides)),
                    }
                }
            }
        }
        Ok(all)
    }
}

/// For parameters that may or may not apply.
fn made_unknown(parameters: &Parameters) -> Parameters {
    let unknown =
        edit::map_children(&parameters.values, |_, value| Some(edit::unknown(Reason::Runtime, &value.origin)));
    Parameters { values: unknown.unwrap_or_else(|| parameters.values.clone()), ..*parameters }
}

/// Whether a label selector holds for the parameters, or may hold for some that are not known.
fn may_select(selector: &Value, parameters: &Parameters) -> bool {
    let holds = |key: &str, operator: &str, wanted: &[Arc<Value>]| {
        let own = match parameters.get(key) {
            Some(value) if edit::reason(value).is_some() => return true,
            None if parameters.open_because.is_some() => return true,
            own => own.and_then(|value| printed(value)),
        };
        let is_among = own.is_some() && wanted.iter().any(|value| printed(value) == own);
        match operator {
            "In" => is_among,
            "NotIn" => !is_among,
            "DoesNotExist" => own.is_none(),
            _ => own.is_some(),
        }
    };
    let mut labels = selector.at("matchLabels").and_then(|labels| labels.entries()).into_iter().flatten();
    labels.all(|(key, value)| holds(key, "In", std::slice::from_ref(value)))
        && selector.items_at("matchExpressions").iter().all(|expression| {
            let text = |key: &str| expression.text_at(key).unwrap_or_default();
            holds(text("key"), text("operator"), expression.items_at("values"))
        })
}
