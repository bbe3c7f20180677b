//! `replacements`: copies a field of one object into fields of others.

use std::sync::Arc;

use yamlens_model::value::{Content, FileRange, Origin, Reason, Step, Value};
use yamlens_workspace::Lookup;

use super::builder::Builder;
use super::documents::{self, Parser};
use super::field_path::{self, PathStep, Setter};
use super::fields::Fields;
use super::hash::with_go_escapes;
use super::identity::TypeFilter;
use super::output::rewritten;
use super::resources::Resource;
use super::selector::Selector;
use crate::edit::{self, written};
use crate::rendered::{KustomizeFailure, ObjectId, Shape, WantedBy};

const DEFAULT_PATH: &str = "metadata.name";

impl Builder<'_> {
    /// An item of `replacements`: a replacement, or the `path` of a file with one or several.
    pub(super) fn apply_replacement_entry(&mut self, entry: &Value) {
        let Some(path) = entry.field("path") else { return self.apply_replacement(entry) };
        if entry.field("source").is_some() || !entry.list_field("targets").is_empty() {
            self.fail(path.origin.key_range(), KustomizeFailure::NeedsOneOf("source", "path"));
        }
        match self.read_settings(path) {
            Ok(Some(list)) if edit::shape(&list) == Shape::List => {
                list.items().iter().for_each(|replacement| self.apply_replacement(replacement));
            }
            Ok(Some(replacement)) => self.apply_replacement(&replacement),
            Ok(None) => {
                let expected = "a file with a replacement";
                self.fail_at(path, KustomizeFailure::InvalidValue { written: written(path).into(), expected });
            }
            Err(reason) => self.lose_track(path, "replacement", reason),
        }
    }

    fn apply_replacement(&mut self, replacement: &Value) {
        if let Some(reason) = edit::reason_within(replacement) {
            return self.lose_track(replacement, "replacement", reason);
        }
        if replacement.list_field("targets").is_empty() {
            return self.fail_at(replacement, KustomizeFailure::MissingField("targets"));
        }
        let value = match (replacement.field("source"), replacement.field_or_empty("sourceValue")) {
            (Some(source), None) => {
                self.source_value(source).unwrap_or_else(|reason| edit::unknown(reason, &source.origin))
            }
            (None, Some(value)) => edit::as_text(value),
            _ => {
                self.fail_at(replacement, KustomizeFailure::NeedsOneOf("source", "sourceValue"));
                edit::unknown(Reason::Broken, &replacement.origin)
            }
        };
        for target in replacement.list_field("targets") {
            self.copy_to_target(&value, target);
        }
    }

    fn source_value(&mut self, source: &Arc<Value>) -> Result<Arc<Value>, Reason> {
        let types = TypeFilter::of(source);
        let [name, namespace] = ["name", "namespace"].map(|field| source.text_field(field));
        let fits = |id: &ObjectId| {
            types.selects(id)
                && (name.is_empty() || *id.name == *name)
                && (namespace.is_empty() || id.effective_namespace() == namespace)
        };
        let found =
            self.state.resources.named_or_all(name).into_iter().filter(|(_, resource)| resource.ids().any(fits));
        let found: Vec<usize> = found.map(|(index, _)| index).collect();
        let at = source.field("name").or(source.field("kind")).unwrap_or(source);
        let wanted = types.object_id(name, namespace);
        let index = match found[..] {
            [index] => index,
            [] => return Err(self.fail_to_find(at, WantedBy::ReplacementSource, wanted).unwrap_or(Reason::Broken)),
            [first, ..] => {
                let failure = KustomizeFailure::SeveralObjects { wanted_by: WantedBy::ReplacementSource, wanted };
                self.fail_on(first, at.origin.range(), failure);
                return Err(Reason::Broken);
            }
        };
        let resource = &self.state.resources[index];
        if let Some(reason) = resource.doubt {
            return Err(reason);
        }
        let path = source.field("fieldPath");
        let path_text = path.map_or(DEFAULT_PATH, |path| written(path));
        let found = field_path::get(&resource.value, &field_path::parse(path_text));
        let Some(value) = found.filter(|value| !edit::is_empty(value)).cloned() else {
            let (wanted_by, object) = (WantedBy::ReplacementSource, resource.id.clone());
            self.fail_at(path.unwrap_or(at), KustomizeFailure::NoPath { wanted_by, object, path: path_text.into() });
            return Err(Reason::Broken);
        };
        let Some((delimiter, index)) = delimiter(source).filter(|_| edit::reason(&value).is_none()) else {
            return Ok(value);
        };
        let part = usize::try_from(index).ok().and_then(|index| value.text()?.split(delimiter).nth(index));
        let Some(part) = part else {
            let options = source.field("options").unwrap_or(source);
            let expected = "the index of a part of the source's value";
            let failure = KustomizeFailure::InvalidValue { written: index.to_string(), expected };
            self.fail_at(options.field("index").unwrap_or(options), failure);
            return Err(Reason::Broken);
        };
        Ok(edit::text(part, &value.origin))
    }

    fn copy_to_target(&mut self, value: &Arc<Value>, target: &Value) {
        let Some(select) = target.field("select") else {
            return self.fail_at(target, KustomizeFailure::MissingField("select"));
        };
        let Some(selector) = self.selector(select) else { return };
        let rejected: Option<Vec<Selector>> = target.list_field("reject").iter().map(|it| self.selector(it)).collect();
        let Some(rejected) = rejected else { return };
        let is_rejected = |resource: &Resource| {
            let by_id = |it: &Selector| it.asks_for_id() && it.fits_any_id(resource);
            rejected.iter().any(|it| by_id(it) || (it.asks_for_metadata() && it.fits_metadata(resource)))
        };
        let is_selected = |it: &Resource| selector.fits_any_id(it) && selector.fits_metadata(it) && !is_rejected(it);
        let selected = selector.candidates(&self.state.resources).into_iter().filter(|(_, it)| is_selected(it));
        let selected: Vec<usize> = selected.map(|(index, _)| index).collect();
        let default = [edit::text(DEFAULT_PATH, &select.origin)];
        let paths = Some(target.list_field("fieldPaths")).filter(|paths| !paths.is_empty()).unwrap_or(&default);
        for path in paths {
            let steps = field_path::parse(written(path));
            for &index in &selected {
                self.lookup.stop_if_cancelled();
                let mut copier = Copier {
                    value,
                    path,
                    creates: target.field("options").is_some_and(|options| options.flag("create")),
                    delimiter: delimiter(target),
                    misfit: None,
                    lookup: self.lookup,
                };
                let object = self.state.resources[index].id.clone();
                let failure = match (
                    field_path::set(Some(&self.state.resources[index].value), &steps, &mut copier),
                    copier.misfit,
                ) {
                    (Some(changed), None) => {
                        self.state.resources.set_value(index, changed);
                        continue;
                    }
                    (_, Some(Misfit::Type)) => KustomizeFailure::WrongType { object },
                    (_, Some(Misfit::Shape(found))) => {
                        KustomizeFailure::WrongShape { object, found, needed: Shape::Scalar }
                    }
                    (None, None) => KustomizeFailure::NoPath {
                        wanted_by: WantedBy::ReplacementTarget,
                        object,
                        path: written(path).into(),
                    },
                };
                self.fail_on(index, path.origin.range(), failure);
            }
        }
    }
}

/// The `delimiter` and `index` in the `options` of a source or a target.
fn delimiter(holder: &Value) -> Option<(&str, i64)> {
    let options = holder.field("options")?;
    Some((written(options.field("delimiter")?), options.text_field("index").parse().unwrap_or(0)))
}

enum Misfit {
    Type,
    Shape(Shape),
}

struct Copier<'a> {
    value: &'a Arc<Value>,
    path: &'a Value,
    creates: bool,
    delimiter: Option<(&'a str, i64)>,
    misfit: Option<Misfit>,
    lookup: &'a Lookup<'a>,
}

impl Copier<'_> {
    fn at(&self) -> FileRange {
        self.path.origin.range()
    }

    /// The text that a scalar gets.
    fn text_for(&self, old: &str) -> String {
        let new = written(self.value);
        let Some((delimiter, index)) = self.delimiter else { return new.into() };
        let mut parts: Vec<&str> = old.split(delimiter).collect();
        match usize::try_from(index) {
            Err(_) => parts.insert(0, new),
            Ok(index) if index >= parts.len() => parts.push(new),
            Ok(index) => parts[index] = new,
        }
        parts.join(delimiter)
    }

    /// A scalar keeps its type and its quotes, and only gets another text.
    fn scalar_for(&mut self, old: Option<&Arc<Value>>) -> Arc<Value> {
        let origin = old.filter(|_| self.delimiter.is_some()).map_or(&self.value.origin, |old| &old.origin);
        if let Some(reason) = edit::reason(self.value).or(old.and_then(|old| edit::reason(old))) {
            return edit::unknown(reason, origin);
        }
        let text = self.text_for(old.map_or("", |old| written(old)));
        let bare = edit::bare(&text, origin);
        let Some(old) = old else { return bare };
        let is_whole =
            |value: &Value| written(value).parse::<i128>().is_ok() || !written(value).contains(['.', 'e', 'E']);
        match (&old.content, &bare.content) {
            (Content::Text(_), _) => {
                Arc::new(Value { is_quoted: old.is_quoted, ..Value::clone(&edit::text(&text, origin)) })
            }
            (Content::Number(_), Content::Number(_)) if is_whole(&bare) || !is_whole(old) => bare,
            (Content::Bool(_), Content::Bool(_)) | (Content::Null, Content::Null) => bare,
            _ => {
                self.misfit = Some(Misfit::Type);
                bare
            }
        }
    }
}

impl Setter for Copier<'_> {
    fn set(&mut self, old: Option<&Arc<Value>>) -> Arc<Value> {
        let new = match edit::shape(old.unwrap_or(self.value)) {
            Shape::Scalar => self.scalar_for(old),
            shape => {
                if self.delimiter.is_some() {
                    self.misfit = Some(Misfit::Shape(shape));
                }
                self.value.clone()
            }
        };
        let new = edit::with_step(new, Step::Copied(self.at()));
        old.map_or(new.clone(), |old| edit::replacing(new, old))
    }

    /// Kustomize parses the text, and writes it again. Only for JSON is it known how.
    fn set_inside(&mut self, scalar: &Arc<Value>, path: &[PathStep]) -> Option<Arc<Value>> {
        let documents = documents::in_scalar(scalar, Parser::Objects, self.lookup);
        let root = documents.values.first().filter(|root| root.text().is_none())?;
        let changed = field_path::set(Some(root), path, self)?;
        let old = written(scalar);
        let new = if let Some(reason) = edit::reason_within(&changed) {
            edit::unknown(reason, &scalar.origin)
        } else if old.trim_start().starts_with(['{', '[']) {
            let json = rewritten(&changed).to_json();
            let text = if old.contains('\n') && old.contains("  ") { format!("{json:#}") } else { json.to_string() };
            edit::text(&with_go_escapes(&text), &scalar.origin)
        } else {
            edit::unknown(Reason::NotModelled("a replacement inside a text that is YAML"), &scalar.origin)
        };
        Some(edit::replacing(edit::with_step(new, Step::Copied(self.at())), scalar))
    }

    fn creator(&self) -> Option<&Origin> {
        self.creates.then_some(&self.path.origin)
    }
}
