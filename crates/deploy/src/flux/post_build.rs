//! What Flux does to the objects that Kustomize has built: it decrypts them, fills in `${NAME}`, parses the result again,
//! and adds its `commonMetadata`.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use yamlens_model::file::parse_once;
use yamlens_model::quoting::can_stand_bare;
use yamlens_model::value::{
    Content, FileRange, KeyNames, Loader, Origin, Reason, Step, Substitution, Value, VariableSource, VariableUse,
};
use yamlens_model::wording::code;
use yamlens_readers::Reader;
use yamlens_syntax::Kind;

use super::envsubst::{Operator, Reference, references};
use super::variables::Variables;
use crate::rendered::{Cause, Failure, FluxFailure, Gap, Object, Rendered, Unset};
use crate::tool::Declared;

/// The label or annotation with which an object is kept from substitution.
const SWITCH: &str = "kustomize.toolkit.fluxcd.io/substitute";

pub(super) fn apply(built: Arc<Rendered>, declared: &Declared<'_>) -> Arc<Rendered> {
    let (variables, metadata) = (Variables::of(declared), declared.object.value.at("spec/commonMetadata"));
    let decrypts = declared.object.value.at("spec/decryption").is_some();
    if variables.is_none() && metadata.is_none() && !decrypts {
        return built;
    }
    let mut rendered = Rendered::clone(&built);
    if decrypts {
        rendered.objects.iter_mut().for_each(remove_sops_metadata);
    }
    if let Some(variables) = &variables {
        let by = declared.object.name().unwrap_or_default().into();
        let mut filler = Filler { variables, by, is_sure: true, is_in_definition: false, notes: Rendered::default() };
        filler.check_names();
        for object in rendered.objects.iter_mut().filter(|object| !opts_out(object)) {
            filler.is_sure = object.doubt.is_none();
            filler.is_in_definition = object.kind() == "CustomResourceDefinition";
            object.value = filler.value(&object.value).unwrap_or_else(|| object.value.clone());
        }
        // The rest of its object may switch substitution off.
        (filler.is_sure, filler.is_in_definition) = (false, false);
        for fragment in &mut rendered.fragments {
            *fragment = filler.value(fragment).unwrap_or_else(|| fragment.clone());
        }
        rendered.extend(&filler.notes);
    }
    if let Some(metadata) = metadata {
        rendered.objects.iter_mut().for_each(|object| add_metadata(object, metadata));
    }
    Arc::new(rendered)
}

/// The encrypted values stay unknown.
fn remove_sops_metadata(object: &mut Object) {
    if let Some(entries) = object.value.entries().filter(|entries| entries.contains_key("sops")) {
        let mut entries = entries.clone();
        entries.remove("sops");
        object.value = object.value.with_content(Content::Map(entries));
    }
}

fn opts_out(object: &Object) -> bool {
    let switch_in = |map: &str| object.value.at(map)?.get(SWITCH)?.text();
    ["metadata/labels", "metadata/annotations"].iter().any(|map| switch_in(map) == Some("disabled"))
}

pub(super) fn add_metadata(object: &mut Object, common: &Value) {
    let Some((own, entries)) = object.value.at("metadata").and_then(|own| Some((own, own.entries()?))) else { return };
    let mut metadata = entries.clone();
    for map in ["labels", "annotations"] {
        let Some(added) = common.at(map) else { continue };
        let holder = own.at(map).unwrap_or(added);
        if let Some((pairs, more)) = holder.entries().zip(added.entries()) {
            let all = pairs.iter().chain(more).map(|(key, value)| (key.clone(), value.clone()));
            metadata.insert(map.into(), holder.with_content(Content::Map(all.collect())));
        }
    }
    let mut entries = object.value.entries().cloned().unwrap_or_default();
    entries.insert("metadata".into(), own.with_content(Content::Map(metadata)));
    object.value = object.value.with_content(Content::Map(entries));
}

struct Filler<'a> {
    variables: &'a Variables,
    by: Arc<str>,
    /// The object that is being filled in is known as a whole.
    is_sure: bool,
    /// That object is a CustomResourceDefinition.
    is_in_definition: bool,
    /// All that it has to say apart from the objects.
    notes: Rendered,
}

impl Filler<'_> {
    fn check_names(&mut self) {
        for (name, variable) in &self.variables.values {
            let is_word = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
            if !is_word || name.starts_with(|c: char| c.is_ascii_digit()) {
                let failure = FluxFailure::VariableName { name: name.clone() };
                self.notes.failures.push(Failure { at: variable.at.clone(), cause: Cause::Flux(failure) });
            }
        }
    }

    /// `None` if it stays as it is.
    fn value(&mut self, value: &Arc<Value>) -> Option<Arc<Value>> {
        match &value.content {
            Content::Text(text) if text.contains("${") || text.contains("$$") => Some(self.scalar(text, value)),
            Content::List(items) => {
                let mut changed: Option<Vec<Arc<Value>>> = None;
                for (index, item) in items.iter().enumerate() {
                    if let Some(filled) = self.value(item) {
                        changed.get_or_insert_with(|| items.clone())[index] = filled;
                    }
                }
                Some(value.with_content(Content::List(changed?)))
            }
            Content::Map(entries) => {
                let mut changed = None;
                for (key, entry) in entries {
                    let filled = self.value(entry);
                    if filled.is_some() || key.contains("${") {
                        self.note_faults(key, &entry.origin.key_range());
                        let changed = changed.get_or_insert_with(|| entries.clone());
                        changed.remove(key);
                        changed.insert(self.key(key, entry), filled.unwrap_or_else(|| entry.clone()));
                    }
                }
                Some(value.with_content(Content::Map(changed?)))
            }
            _ => None,
        }
    }

    fn key(&mut self, key: &str, entry: &Value) -> Arc<str> {
        let (filled, unknown) = self.filled(key);
        if let Some(reason) = unknown {
            self.notes.gaps.push(Gap {
                at: entry.origin.key_range(),
                subject: format!("the key {}", code(key)),
                reason,
            });
        }
        filled.into()
    }

    /// The text with the variables that are known filled in, and why another is not known.
    fn filled(&self, text: &str) -> (String, Option<Reason>) {
        let variable = |name: &str| match self.variables.values.get(name) {
            Some(variable) => variable.text.as_deref().map(String::from).map_err(|reason| *reason),
            // This is the customary name for a quote, so no other source gives it another value.
            None if self.variables.has_unseen && name != "quote" => Err(Reason::Runtime),
            None => Ok(String::new()),
        };
        let (mut filled, mut copied, mut unknown) = (String::new(), 0, None);
        for reference in references(text) {
            filled += &text[copied..reference.span.start].replace("$$", "$");
            match reference.value(&variable) {
                Ok(value) => filled += &value,
                Err(reason) => {
                    filled += &text[reference.span.clone()];
                    unknown = Some(reason);
                }
            }
            copied = reference.span.end;
        }
        (filled + &text[copied..].replace("$$", "$"), unknown)
    }

    fn note_faults(&mut self, text: &str, at: &FileRange) {
        let mut seen: FxHashMap<&str, usize> = FxHashMap::default();
        for reference in references(text) {
            let written = &text[reference.span.clone()];
            let occurrence = *seen.entry(written).and_modify(|count| *count += 1).or_default();
            if reference.operator == Operator::Invalid {
                // With no variable at all, Flux does not look.
                let is_sure = self.is_sure && !self.variables.values.is_empty();
                let failure = FluxFailure::BadReference { by: self.by.clone(), written: written.into(), is_sure };
                self.notes.failures.push(Failure { at: at.clone(), cause: Cause::Flux(failure) });
            } else if !self.variables.values.contains_key(reference.name) {
                let is_blanked = self.use_of(&reference).source == VariableSource::Unset && self.is_sure;
                if is_blanked || is_for_another(reference.name, text) {
                    self.notes.unset_variables.push(Unset {
                        at: at.clone(),
                        by: self.by.clone(),
                        written: written.into(),
                        occurrence,
                        is_in_prose: (self.is_in_definition && text.contains(' ')) || is_in_comment(&reference, text),
                    });
                }
            }
        }
    }

    fn use_of(&self, reference: &Reference<'_>) -> VariableUse {
        let variable = self.variables.values.get(reference.name);
        let source = match variable {
            Some(variable) => variable.source.clone(),
            None if self.variables.has_unseen => VariableSource::Unseen,
            None if reference.operator == Operator::Default => VariableSource::Default,
            None => VariableSource::Unset,
        };
        VariableUse { name: reference.name.into(), source, at: variable.map(|variable| variable.at.clone()) }
    }

    fn scalar(&mut self, text: &Arc<str>, value: &Value) -> Arc<Value> {
        self.note_faults(text, &value.origin.range());
        let (after, unknown) = self.filled(text);
        let all = references(text);
        let inner = all.iter().flat_map(|reference| reference.with_inner());
        let variables: Vec<VariableUse> = inner.filter(|it| it.name != "quote").map(|it| self.use_of(it)).collect();
        // Kustomize keeps only the quotes that a text needs, and writes one of several lines as a block.
        let is_bare = can_stand_bare(text, false);
        let spelling = match is_bare {
            true => Some(after.clone()),
            false if text.contains(char::is_control) => None,
            false => Some(format!("'{}'", self.filled(&text.replace('\'', "''")).0)),
        };
        let substitution = Arc::new(Substitution {
            by: self.by.clone(),
            before: text.clone(),
            after: after.as_str().into(),
            is_bare,
            is_certain: self.is_sure && variables.iter().all(|variable| variable.source == VariableSource::Substitute),
            variables,
        });
        let origin = value.origin.then(Step::Substituted(substitution.clone()));
        let unknown_for = |reason: Reason| {
            let (content, spelling) = (Content::Unknown(reason), Some(after.as_str().into()));
            Arc::new(Value { content, origin: origin.clone(), spelling, is_quoted: false })
        };
        match (unknown, spelling) {
            (Some(reason), _) => unknown_for(reason),
            (None, None) => Value::new(Content::Text(after.as_str().into()), origin.clone()),
            (None, Some(spelling)) => read_again(&spelling, &origin).unwrap_or_else(|| {
                let cause = Cause::Flux(FluxFailure::NotYaml(substitution));
                self.notes.failures.push(Failure { at: origin.range(), cause });
                unknown_for(Reason::Broken)
            }),
        }
    }
}

/// `None` if it is not YAML as the value of a key.
fn read_again(spelling: &str, origin: &Origin) -> Option<Arc<Value>> {
    let source = parse_once(&format!("key: {spelling}\n"));
    let node = source.roots().next()?.get("key")?;
    let mut faults = source.segments().flat_map(|segment| segment.faults());
    let is_block = matches!(node.kind(), Kind::Mapping | Kind::Sequence) && node.written().is_empty();
    if faults.any(|fault| fault.problem.harms_tree()) || node.kind() == Kind::Alias || is_block {
        return None;
    }
    Some(placed(&Loader::new(origin.file, Reader::Kubectl, KeyNames::AsKubectl).load(node), origin))
}

/// The same data, all of it written at one origin. Flux fills in only once, so what looks like a placeholder is text.
fn placed(value: &Value, origin: &Origin) -> Arc<Value> {
    let content = match (&value.content, &value.spelling) {
        (Content::List(items), _) => Content::List(items.iter().map(|item| placed(item, origin)).collect()),
        (Content::Map(entries), _) => {
            Content::Map(entries.iter().map(|(key, entry)| (key.clone(), placed(entry, origin))).collect())
        }
        (Content::Unknown(_), Some(text)) => return Value::new(Content::Text((**text).into()), origin.clone()),
        (content, _) => content.clone(),
    };
    Arc::new(Value { content, origin: origin.clone(), ..value.clone() })
}

fn is_in_comment(reference: &Reference<'_>, text: &str) -> bool {
    let before = text[..reference.span.start].rsplit('\n').next().unwrap_or_default().trim_start();
    text.contains('\n') && (before.starts_with("//") || (before.starts_with('#') && !before.starts_with("#!")))
}

/// Whether a name is surely not meant for Flux: a script's argument, one of Grafana's own, or one that the script sets.
fn is_for_another(name: &str, text: &str) -> bool {
    let sets_it = |line: &str| {
        let line = line.trim_start();
        let statement = ["export ", "local ", "readonly "].iter().find_map(|it| line.strip_prefix(it)).unwrap_or(line);
        let value = statement.strip_prefix(name).and_then(|rest| rest.strip_prefix('='));
        let loops =
            line.strip_prefix("for ").and_then(|it| it.strip_prefix(name)).is_some_and(|it| it.starts_with(" in "));
        loops || value.is_some_and(|value| !value.contains(&format!("${{{name}")))
    };
    name.starts_with(|c: char| c.is_ascii_digit()) || name.starts_with("__") || text.lines().any(sets_it)
}
