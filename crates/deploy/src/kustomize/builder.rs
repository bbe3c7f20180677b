//! Runs the steps of a kustomization in Kustomize's order.

use std::sync::Arc;

use yamlens_model::endings::KUSTOMIZATION_NAMES;
use yamlens_model::value::{Content, FileRange, Reason, Value};
use yamlens_syntax::has_placeholder;
use yamlens_workspace::{FileId, Lookup, Query, joined};

use super::configuration::{Configuration, Section};
use super::documents::{Documents, documents};
use super::field_spec::FieldSpec;
use super::fields::Fields;
use super::generators::Generator;
use super::listing::{file_in, is_remote, kustomization_in};
use super::names::{Affix, NamespaceOptions};
use super::nesting::{Nesting, nesting};
use super::output::rewritten;
use super::resources::{Resource, Resources};
use super::validation;
use crate::edit::{self, written};
use crate::rendered::{KustomizeFailure, ObjectId, Rendered};

/// How many objects one build may have.
const MAX_OBJECTS: usize = 50_000;

/// What a kustomization hands to the one that lists it. Hashes, references and variables are left to the top one.
#[derive(Clone, Default, PartialEq)]
pub(super) struct State {
    pub resources: Resources,
    pub configuration: Configuration,
    /// The items of `vars`.
    pub variables: Vec<Arc<Value>>,
    /// The schemas that `openapi` has given. They tell how the lists of custom resources are merged.
    pub merge_schema: Option<Arc<Value>>,
    /// All of the result but its objects.
    pub notes: Rendered,
    /// There may be further objects, or other names for these, so it is no failure if one is not found.
    pub is_open: bool,
}

pub(super) struct Builder<'a> {
    pub state: State,
    /// The folder of the kustomization or component that is running.
    pub folder: FileId,
    /// The folder of the kustomization that has the objects.
    pub owner: FileId,
    pub is_in_component: bool,
    pub lookup: &'a Lookup<'a>,
}

/// The state after the kustomization in a folder.
pub(super) fn base(folder: FileId, lookup: &Lookup<'_>) -> Arc<State> {
    lookup.get(&Base(folder))
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Base(FileId);

impl Query for Base {
    type Value = State;

    fn compute(&self, lookup: &Lookup<'_>) -> State {
        let mut builder = Builder::new(State::default(), self.0, lookup);
        // A component works on the objects of whoever lists it.
        builder.state.is_open = is_component(self.0, lookup) == Some(true);
        builder.is_in_component = builder.state.is_open;
        builder.run_folder();
        builder.state
    }
}

/// `None` if that cannot be told.
fn is_component(folder: FileId, lookup: &Lookup<'_>) -> Option<bool> {
    let kustomization = kustomization_in(folder, lookup).filter(|it| it.entries().is_some())?;
    Some(kustomization.text_field("kind") == "Component")
}

impl<'a> Builder<'a> {
    pub(super) fn new(state: State, folder: FileId, lookup: &'a Lookup<'a>) -> Self {
        Self { state, folder, owner: folder, is_in_component: false, lookup }
    }

    fn run_folder(&mut self) {
        let Some(file) = file_in(self.folder, self.lookup) else { return };
        let start = FileRange { file, span: 0..0 };
        if KUSTOMIZATION_NAMES.iter().filter(|name| self.lookup.exists(&self.folder.join(name))).count() > 1 {
            self.fail(start.clone(), KustomizeFailure::SeveralKustomizations);
        }
        let documents = documents(file, self.lookup);
        match documents.values.first() {
            Some(kustomization) => {
                if edit::reason(kustomization).is_some() {
                    self.note_malformation(&documents);
                }
                if let Some((at, failure)) = validation::refusal(kustomization) {
                    self.fail(at, failure);
                    // A misspelt field may have been meant to add the objects that others look for.
                    self.state.is_open = true;
                }
                self.run(kustomization);
            }
            None => {
                self.fail(start, KustomizeFailure::EmptyKustomization);
                self.state.is_open = true;
            }
        }
    }

    pub(super) fn run(&mut self, kustomization: &Value) {
        let items = |list| kustomization.list_field(list).iter();
        items("resources").chain(items("bases")).for_each(|entry| self.add_resource(entry));
        items("configurations").for_each(|entry| self.add_configuration(entry));
        self.state.configuration.note_defaults();
        items("crds").for_each(|entry| self.add_schemas(entry));
        if let Some(path) = kustomization.field("openapi").and_then(|openapi| openapi.field("path")) {
            self.add_merge_schema(path);
        }
        self.run_generator_fields(kustomization);
        items("components").for_each(|entry| self.add_component(entry));
        self.note_unknown_fields(kustomization);
        self.run_transformer_fields(kustomization);
        // A validator changes nothing, so it only has to be there.
        items("validators").for_each(|entry| drop(self.plugins(entry)));
        items("vars").for_each(|entry| self.declare_variable(entry));
    }

    fn run_generator_fields(&mut self, kustomization: &Value) {
        let items = |list| kustomization.list_field(list).iter();
        let options = kustomization.field("generatorOptions");
        items("configMapGenerator").for_each(|entry| self.generate(Generator::ConfigMap, entry, options));
        items("secretGenerator").for_each(|entry| self.generate(Generator::Secret, entry, options));
        for entry in items("helmCharts") {
            self.add_chart(entry, kustomization.field("helmGlobals"), kustomization.field("namespace"));
        }
        for entry in items("helmChartInflationGenerator") {
            self.skip(entry, "chart", Reason::NotModelled("`helmChartInflationGenerator`"));
        }
        items("generators").for_each(|entry| self.run_generators(entry));
    }

    fn run_transformer_fields(&mut self, kustomization: &Value) {
        let items = |list| kustomization.list_field(list).iter();
        self.apply_strategic_merge_entries(kustomization.list_field("patchesStrategicMerge"));
        items("patches").for_each(|entry| self.apply_patch_entry(entry));
        if let Some(namespace) = kustomization.field("namespace") {
            self.set_namespace(namespace, &self.specs(Section::Namespace), NamespaceOptions::default());
        }
        if let Some(prefix) = kustomization.field("namePrefix") {
            self.add_affix(Affix::Prefix, prefix, &self.specs(Section::NamePrefix));
        }
        if let Some(suffix) = kustomization.field("nameSuffix") {
            self.add_affix(Affix::Suffix, suffix, &self.specs(Section::NameSuffix));
        }
        items("labels").for_each(|entry| self.add_labels(entry));
        if let Some(labels) = kustomization.field("commonLabels") {
            self.add_pairs(labels, &self.specs(Section::CommonLabels));
        }
        if let Some(annotations) = kustomization.field("commonAnnotations") {
            self.add_pairs(annotations, &self.specs(Section::CommonAnnotations));
        }
        items("patchesJson6902").for_each(|entry| self.apply_json_patch_entry(entry));
        items("replicas").for_each(|entry| self.set_replicas(entry, &self.specs(Section::Replicas)));
        items("images").chain(items("imageTags")).for_each(|entry| self.set_image(entry, &self.specs(Section::Images)));
        items("replacements").for_each(|entry| self.apply_replacement_entry(entry));
        items("transformers").for_each(|entry| self.run_transformers(entry));
    }

    pub(super) fn specs(&self, section: Section) -> Vec<FieldSpec> {
        self.state.configuration.specs(section)
    }

    /// A template may stand for a whole list or mapping of a kustomization, or for all of it.
    fn note_unknown_fields(&mut self, kustomization: &Value) {
        let is_a_name = |key: &str| ["namespace", "namePrefix", "nameSuffix"].contains(&key);
        let fields = kustomization.entries().into_iter().flatten().filter(|(key, _)| !is_a_name(key));
        let labels = kustomization.list_field("labels").iter().map(|entry| entry.field("pairs").unwrap_or(entry));
        for value in fields.map(|(_, value)| value).chain(labels).map(|value| &**value).chain([kustomization]) {
            if let Some(reason) = edit::reason(value) {
                self.lose_track(value, "part of a kustomization", reason);
            }
        }
    }

    pub(super) fn add_resource(&mut self, entry: &Value) {
        self.lookup.stop_if_cancelled();
        let path = match self.locate(entry, written(entry)) {
            Ok(path) => path,
            Err(reason) => return self.skip(entry, "resource", reason),
        };
        let documents = documents(path, self.lookup);
        if documents.is_readable {
            return self.add_documents(&documents, entry);
        }
        if self.lookup.list(&path, false) == [path.path()] {
            return self.skip(entry, "resource", Reason::Broken);
        }
        if let Err(reason) = self.check_folder(entry, path) {
            return self.skip(entry, "resource", reason);
        }
        if is_component(path, self.lookup) == Some(true) {
            self.fail_at(entry, KustomizeFailure::ComponentAsResource { written: written(entry).into() });
            return self.skip(entry, "resource", Reason::Broken);
        }
        let base = base(path, self.lookup);
        if self.state.resources.len() + base.resources.len() > MAX_OBJECTS {
            return self.skip(entry, "resource", Reason::TooLarge);
        }
        self.state.is_open |= base.is_open;
        self.state.notes.extend(&base.notes);
        self.state.configuration.merge(&base.configuration);
        self.state.merge_schema = self.state.merge_schema.take().or(base.merge_schema.clone());
        for (_, resource) in base.resources.iter() {
            self.add(resource.clone(), entry);
        }
        base.variables.iter().for_each(|variable| self.add_variable(variable, entry));
    }

    pub(super) fn add_documents(&mut self, documents: &Documents, entry: &Value) {
        if self.state.resources.len() + documents.values.len() > MAX_OBJECTS {
            return self.skip(entry, "resource", Reason::TooLarge);
        }
        self.note_malformation(documents);
        for object in unpack_lists(&documents.values) {
            match self.check_object(&object) {
                Ok(()) => self.add(Resource::new(object), entry),
                Err(reason) => self.skip(entry, "resource", reason),
            }
        }
    }

    /// Kustomize wants a kind and a name in every object, and in every strategic merge patch.
    pub(super) fn check_object(&mut self, object: &Value) -> Result<(), Reason> {
        let head = [Some(object), object.get("kind").map(|it| &**it), object.get("metadata").map(|it| &**it)];
        if let Some(reason) = head.into_iter().flatten().find_map(edit::reason) {
            return Err(reason);
        }
        let id = ObjectId::of(object);
        if id.kind.is_empty() {
            self.fail_at(object, KustomizeFailure::MissingField("kind"));
        } else if id.name.is_empty() && !id.kind.ends_with("List") {
            let at = object.get("metadata").map_or(object.origin.range(), |metadata| metadata.origin.key_range());
            self.fail(at, KustomizeFailure::MissingField("metadata.name"));
        } else {
            return Ok(());
        }
        Err(Reason::Broken)
    }

    /// `entry` is what brings it in.
    pub(super) fn add(&mut self, resource: Resource, entry: &Value) {
        let name = resource.value.at("metadata/name");
        self.state.is_open |= name.is_some_and(|name| edit::reason(name).is_some());
        let twin = self.state.resources.with_id(&resource.id).next().map(|(_, twin)| twin);
        let Some(twin) = twin.filter(|twin| twin.doubt.is_none() && resource.doubt.is_none()) else {
            return self.state.resources.push(resource);
        };
        // Where one file has both, the cure is in that file.
        let [first, second] = [twin, &resource].map(|it| it.value.at("metadata/name").unwrap_or(&it.value));
        let [first, second] = [first.origin.range(), second.origin.range()];
        let is_in_one_file = first.file == second.file && first != second;
        let at = if is_in_one_file { second } else { entry.origin.range() };
        if !self.state.notes.failures.last().is_some_and(|last| last.at == at) {
            self.fail(at, KustomizeFailure::DuplicateObject { object: resource.id, first });
        }
    }

    /// Reports a step that has given an object the identity of another.
    pub(super) fn check_unique(&mut self, index: usize, step: &Value) {
        let resource = &self.state.resources[index];
        let twin = self.state.resources.with_id(&resource.id).find(|(other, it)| *other != index && it.doubt.is_none());
        let Some((_, twin)) = twin.filter(|_| resource.doubt.is_none()) else { return };
        let first = twin.value.origin.range();
        self.fail_at(step, KustomizeFailure::DuplicateObject { object: resource.id.clone(), first });
        self.state.resources.delete(index);
    }

    fn add_component(&mut self, entry: &Value) {
        let found = self.locate(entry, written(entry));
        let folder = match found.and_then(|path| self.check_folder(entry, path).map(|()| path)) {
            Ok(folder) => folder,
            Err(reason) => return self.lose_track(entry, "component", reason),
        };
        if is_component(folder, self.lookup) == Some(false) {
            self.fail_at(entry, KustomizeFailure::NotAComponent { written: written(entry).into() });
            return self.lose_track(entry, "component", Reason::Broken);
        }
        let outer = (self.folder, self.is_in_component);
        (self.folder, self.is_in_component) = (folder, true);
        self.run_folder();
        (self.folder, self.is_in_component) = outer;
    }

    fn check_folder(&mut self, entry: &Value, folder: FileId) -> Result<(), Reason> {
        if file_in(folder, self.lookup).is_none() {
            self.fail_at(entry, KustomizeFailure::NoKustomization { written: written(entry).into(), path: folder });
            return Err(Reason::Broken);
        }
        match nesting(folder, self.lookup) {
            Nesting::Sound => Ok(()),
            Nesting::Cycle(at) => {
                self.fail(at, KustomizeFailure::Cycle);
                Err(Reason::Broken)
            }
            Nesting::TooLarge => Err(Reason::TooLarge),
        }
    }

    /// The file or folder at `path`, which `entry` gives.
    pub(super) fn locate(&mut self, entry: &Value, path: &str) -> Result<FileId, Reason> {
        if let Some(reason) = edit::reason(entry) {
            return Err(reason);
        }
        let full = joined(&self.folder, path);
        if path.is_empty() || edit::is_null(entry) {
            self.fail_at(entry, KustomizeFailure::InvalidValue { written: path.into(), expected: "a path" });
            Err(Reason::Broken)
        } else if self.lookup.exists(&full) {
            Ok(FileId::new(&full))
        } else if is_remote(path) {
            Err(Reason::Remote)
        } else if has_placeholder(path) {
            Err(Reason::Placeholder)
        } else {
            self.fail_at(entry, KustomizeFailure::MissingFile { written: path.into(), path: full });
            Err(Reason::Missing)
        }
    }

    /// Like [`Self::locate`], where a folder will not do.
    pub(super) fn locate_file(&mut self, entry: &Value, path: &str) -> Result<FileId, Reason> {
        let file = self.locate(entry, path)?;
        if self.lookup.read(&file).is_err() && self.lookup.list(&file, false).iter().any(|inner| inner != file.path()) {
            self.fail_at(entry, KustomizeFailure::NotAFile { written: path.into() });
            return Err(Reason::Broken);
        }
        Ok(file)
    }

    /// The first document of a file that tells Kustomize what to do. `None` if it is empty.
    pub(super) fn read_settings(&mut self, path: &Value) -> Result<Option<Arc<Value>>, Reason> {
        let documents = documents(self.locate_file(path, written(path))?, self.lookup);
        let first = documents.values.first();
        if let Some(reason) = first.and_then(|first| edit::reason(first)) {
            self.note_malformation(&documents);
            return Err(reason);
        }
        if documents.is_readable { Ok(first.cloned()) } else { Err(Reason::Broken) }
    }

    fn add_merge_schema(&mut self, path: &Value) {
        match self.read_settings(path) {
            Ok(schema) => self.state.merge_schema = schema,
            Err(reason) => self.lose_track(path, "schema", reason),
        }
    }
}

/// The objects among a file's documents. The items of a `List` come after the others.
pub(super) fn unpack_lists(documents: &[Arc<Value>]) -> Vec<Arc<Value>> {
    let mut waiting = std::collections::VecDeque::from(documents.to_vec());
    let mut objects = Vec::new();
    while let Some(document) = waiting.pop_front() {
        let kind = document.text_at("kind").unwrap_or_default();
        // Only a file that is one plain list is unpacked without being written as JSON.
        let is_wrapper = documents.len() == 1 && matches!(kind, "List" | "ResourceList");
        match document.get("items").filter(|_| kind.ends_with("List")) {
            Some(items) if edit::reason(items).is_some() => objects.push(items.clone()),
            Some(items) if is_wrapper => waiting.extend(items.items().iter().cloned()),
            Some(items) => waiting.extend(items.items().iter().map(rewritten)),
            None if edit::is_empty(&document) || matches!(document.content, Content::Null) => {}
            None => objects.push(document),
        }
    }
    objects
}
