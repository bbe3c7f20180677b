//! The variables with which a Flux Kustomization fills in its objects.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use base64::Engine;
use yamlens_model::value::{Content, FileRange, Reason, Value, VariableSource};
use yamlens_workspace::{FileId, Lookup, Query};

use crate::index;
use crate::rendered::Object;
use crate::tool::Declared;

#[derive(Default)]
pub(super) struct Variables {
    pub values: BTreeMap<Arc<str>, Variable>,
    /// A source or a patch that is not at hand may set others.
    pub has_unseen: bool,
}

pub(super) struct Variable {
    pub text: Result<Arc<str>, Reason>,
    /// Its key.
    pub at: FileRange,
    pub source: VariableSource,
}

/// A variable that a Kustomization has. Its value is left out, since it may be a secret.
pub struct SetVariable {
    pub name: Arc<str>,
    /// The key that sets it.
    pub at: FileRange,
    pub source: VariableSource,
}

pub(crate) fn set_by(declared: &Declared<'_>) -> Vec<SetVariable> {
    let values = Variables::of(declared).unwrap_or_default().values.into_iter();
    values.map(|(name, Variable { at, source, .. })| SetVariable { name, at, source }).collect()
}

impl Variables {
    /// `None` if it fills in nothing: Flux leaves `${NAME}` alone unless there is a variable, or it is told otherwise.
    pub(super) fn of(declared: &Declared<'_>) -> Option<Self> {
        let post_build = declared.object.value.at("spec/postBuild")?;
        let mut variables = Self::default();
        let is_unknown = |value: &Arc<Value>| matches!(value.content, Content::Unknown(_));
        if is_unknown(post_build) || post_build.at("substituteFrom").is_some_and(is_unknown) {
            variables.lose_track();
        }
        // A later source wins, and `substitute` wins over all.
        for source in post_build.items_at("substituteFrom") {
            let named = source.text_at("kind").zip(source.text_at("name"));
            match named.and_then(|(kind, name)| declared.cluster.find(kind, declared.object.namespace(), name)) {
                Some(found) if found.object.doubt.is_none() => {
                    variables.add_object(&found.object.value);
                    variables.has_unseen |= found.is_guess;
                    if is_rewritten(&found.object, declared) {
                        variables.lose_track();
                    }
                }
                _ => variables.lose_track(),
            }
        }
        variables.add(post_build.at("substitute"), &VariableSource::Substitute, text_of);
        let is_always = post_build.text_at("substituteStrategy") == Some("Always");
        if variables.values.is_empty() && !variables.has_unseen && !is_always {
            return None;
        }
        variables.has_unseen |= declared.object.doubt.is_some() || may_be_patched_unseen(declared);
        Some(variables)
    }

    fn add_object(&mut self, object: &Value) {
        let name: Arc<str> = object.text_at("metadata/name").unwrap_or_default().into();
        if object.text_at("kind") != Some("Secret") {
            return self.add(object.at("data"), &VariableSource::ConfigMap(name), text_of);
        }
        let decoded = |value: &Value| {
            let bytes =
                base64::engine::general_purpose::STANDARD.decode(text_of(value)?).map_err(|_| Reason::Broken)?;
            String::from_utf8(bytes).map_err(|_| Reason::Broken)
        };
        self.add(object.at("data"), &VariableSource::Secret(name.clone()), decoded);
        self.add(object.at("stringData"), &VariableSource::Secret(name.clone()), text_of);
    }

    fn add(
        &mut self,
        values: Option<&Arc<Value>>,
        source: &VariableSource,
        read: impl Fn(&Value) -> Result<String, Reason>,
    ) {
        let Some(values) = values else { return };
        let Some(entries) = values.entries() else { return self.lose_track() };
        for (name, value) in entries {
            let text = read(value).map(Arc::from);
            self.values.insert(name.clone(), Variable { text, at: value.origin.key_range(), source: source.clone() });
        }
    }

    /// A source that is not at hand may replace any value so far.
    fn lose_track(&mut self) {
        self.values.values_mut().for_each(|variable| variable.text = Err(Reason::Runtime));
        self.has_unseen = true;
    }
}

/// Flux takes the line breaks out of a value.
fn text_of(value: &Value) -> Result<String, Reason> {
    match (&value.content, value.text()) {
        (Content::Unknown(reason), _) => Err(*reason),
        (Content::Null, _) => Ok(String::new()),
        // Whatever applies the declaration is to fill this in first.
        (_, Some(text)) if text.contains("${") || text.contains("{{") => Err(Reason::Placeholder),
        (_, Some(text)) => Ok(text.replace('\n', "")),
        (_, None) => Err(Reason::Broken),
    }
}

fn workspace_of(declared: &Declared<'_>) -> Option<FileId> {
    index::workspace_of(declared.object.value.origin.file.parent()?, declared.lookup)
}

/// Whether an ExternalSecret writes to a Secret, so that the one in the repository only serves to start the cluster.
fn is_rewritten(source: &Object, declared: &Declared<'_>) -> bool {
    if source.kind() != "Secret" {
        return false;
    }
    let Some((workspace, name)) = workspace_of(declared).zip(source.name()) else { return false };
    declared.lookup.get(&ExternalSecretTargets(workspace)).contains(name)
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct ExternalSecretTargets(FileId);

impl Query for ExternalSecretTargets {
    type Value = BTreeSet<String>;

    fn compute(&self, lookup: &Lookup<'_>) -> BTreeSet<String> {
        let makers = index::objects_of_kind(self.0, "ExternalSecret", lookup);
        makers.iter().filter_map(|it| it.value.text_at("spec/target/name").or(it.name())).map(String::from).collect()
    }

    fn is_unchanged(old: &BTreeSet<String>, new: &BTreeSet<String>) -> bool {
        old == new
    }
}

/// A webhook may give any Kustomization further variables. One that nothing is seen to deploy may also be meant for a
/// parent that does.
fn may_be_patched_unseen(declared: &Declared<'_>) -> bool {
    let Some(workspace) = workspace_of(declared) else { return false };
    let givers = declared.lookup.get(&GiversIn(workspace));
    givers.has_webhook || (givers.has_patch && !declared.cluster.has_known_parent())
}

/// What gives Kustomizations variables that they do not list themselves.
#[derive(PartialEq, Eq)]
struct Givers {
    has_patch: bool,
    has_webhook: bool,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct GiversIn(FileId);

impl Query for GiversIn {
    type Value = Givers;

    fn compute(&self, lookup: &Lookup<'_>) -> Givers {
        let index = index::index(self.0, lookup);
        Givers {
            has_patch: index.files.iter().any(|(_, summary)| summary.patches_variables),
            has_webhook: index.files.iter().any(|(_, summary)| summary.injects_variables),
        }
    }

    fn is_unchanged(old: &Givers, new: &Givers) -> bool {
        old == new
    }
}
