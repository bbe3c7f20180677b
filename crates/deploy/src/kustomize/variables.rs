//! `vars`: fills in `$(NAME)` with a field of an object, after all else has run.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use yamlens_model::value::{Content, Reason, Step, Value};

use super::builder::Builder;
use super::configuration::Section;
use super::field_path;
use super::fields::Fields;
use super::identity::TypeFilter;
use crate::edit::{self, written};
use crate::rendered::{KustomizeFailure, ObjectId, Shape, WantedBy};

/// The entry of each variable, and its value, by its name.
type Values<'a> = FxHashMap<&'a str, (&'a Value, Arc<Value>)>;

impl Builder<'_> {
    /// An item of `vars`. Its object is found now, and its value read at the end.
    pub(super) fn declare_variable(&mut self, entry: &Arc<Value>) {
        if let Some(reason) = edit::reason_within(entry) {
            return self.lose_track(entry, "variable", reason);
        }
        let wanted = object_of(entry);
        let fits = |id: &ObjectId| {
            let in_its_namespace = ObjectId { namespace: id.namespace.clone(), ..wanted.clone() };
            id.is_same(if wanted.namespace.is_empty() { &in_its_namespace } else { &wanted })
        };
        let found = self.state.resources.named(&wanted.name).filter(|(_, resource)| resource.ids().any(fits));
        match found.map(|(index, _)| index).collect::<Vec<_>>()[..] {
            [] => {}
            [index] => self.state.resources[index].variables.push(entry.text_field("name").into()),
            [index, ..] => {
                let failure = KustomizeFailure::SeveralObjects { wanted_by: WantedBy::Variable, wanted };
                self.state.resources[index].variables.push(entry.text_field("name").into());
                self.fail_on(index, name_of_object(entry).origin.range(), failure);
            }
        }
        self.add_variable(entry, entry.field("name").unwrap_or(entry));
    }

    /// `at` is what brings it in.
    pub(super) fn add_variable(&mut self, entry: &Arc<Value>, at: &Value) {
        let name = entry.text_field("name");
        if self.state.variables.iter().any(|other| other.text_field("name") == name) {
            return self.fail_at(at, KustomizeFailure::RepeatedVariable(name.into()));
        }
        self.state.variables.push(entry.clone());
    }

    pub(super) fn fill_in_variables(&mut self) {
        let entries = std::mem::take(&mut self.state.variables);
        if entries.is_empty() {
            return;
        }
        let mut values = Values::default();
        for entry in &entries {
            let value = self.value_of(entry).unwrap_or_else(|reason| edit::unknown(reason, &entry.origin));
            if edit::shape(&value) == Shape::Scalar {
                values.insert(entry.text_field("name"), (entry, value));
            }
        }
        let specs = self.state.configuration.specs(Section::VarReference);
        for index in self.state.resources.indices() {
            self.change_fields(index, &specs, None, |field| match field.content {
                Content::List(_) | Content::Map(_) => {
                    Ok(edit::map_children(field, |_, child| filled_in(child, &values)))
                }
                _ => Ok(filled_in(field, &values)),
            });
        }
    }

    fn value_of(&mut self, entry: &Value) -> Result<Arc<Value>, Reason> {
        let name: Arc<str> = entry.text_field("name").into();
        let Some((_, resource)) = self.state.resources.iter().find(|(_, it)| it.variables.contains(&name)) else {
            return Err(self
                .fail_to_find(name_of_object(entry), WantedBy::Variable, object_of(entry))
                .unwrap_or(Reason::Broken));
        };
        if let Some(reason) = resource.doubt {
            return Err(reason);
        }
        let path = entry.field("fieldref").and_then(|reference| reference.field("fieldPath"));
        let text = path.map_or("metadata.name", |path| written(path));
        if let Some(value) = field_path::get(&resource.value, &field_path::parse(&with_dotted_indices(text))) {
            return Ok(value.clone());
        }
        let failure =
            KustomizeFailure::NoPath { wanted_by: WantedBy::Variable, object: resource.id.clone(), path: text.into() };
        self.fail_at(path.map_or(entry, |path| path), failure);
        Err(Reason::Broken)
    }
}

fn object_of(entry: &Value) -> ObjectId {
    let Some(reference) = entry.field("objref") else { return ObjectId::default() };
    let mut id = TypeFilter::of(reference).object_id(reference.text_field("name"), reference.text_field("namespace"));
    if let Some(api_version) = reference.field("apiVersion") {
        id.api_version = written(api_version).into();
    }
    id
}

fn name_of_object(entry: &Value) -> &Value {
    entry.field("objref").and_then(|reference| reference.field("name")).map_or(entry, |name| name)
}

/// `ports[0].port` becomes `ports.0.port`.
fn with_dotted_indices(path: &str) -> String {
    let dotted = |part: &str| match part.strip_suffix(']').and_then(|rest| rest.rsplit_once('[')) {
        Some((list, index)) if index.parse::<usize>().is_ok() => format!("{list}.{index}"),
        _ => part.to_owned(),
    };
    path.split('.').map(dotted).collect::<Vec<_>>().join(".")
}

/// A text that is a single variable takes that one's type. `$$` stands for `$`.
fn filled_in(field: &Arc<Value>, values: &Values<'_>) -> Option<Arc<Value>> {
    let Content::Text(text) = &field.content else { return None };
    let (mut filled, mut rest) = (String::new(), &**text);
    let mut used: Vec<&(&Value, Arc<Value>)> = Vec::new();
    while let Some((before, after)) = rest.split_once('$') {
        filled += before;
        match after.strip_prefix('(').and_then(|inner| inner.split_once(')')) {
            Some((name, tail)) => {
                let whole = format!("$({name})");
                filled += values.get(name).map_or(&whole, |(_, value)| written(value));
                used.extend(values.get(name));
                rest = tail;
            }
            None => {
                filled.push('$');
                rest = after.strip_prefix('$').unwrap_or(after);
            }
        }
    }
    filled += rest;
    let mut new = match used[..] {
        [] if filled == **text => return None,
        [(entry, value)] if text.len() == entry.text_field("name").len() + 3 && value.spelling.is_some() => {
            if matches!(value.content, Content::Text(_)) { edit::as_text(value) } else { value.clone() }
        }
        _ => match used.iter().find_map(|(_, value)| edit::reason(value)) {
            Some(reason) => edit::unknown(reason, &field.origin),
            None => edit::text(&filled, &field.origin),
        },
    };
    for (entry, _) in used {
        new = edit::with_step(new, Step::Copied(entry.field("name").map_or(*entry, |name| name).origin.range()));
    }
    Some(edit::replacing(new, field))
}
