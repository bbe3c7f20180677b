//! The places where a kustomization names an object: patches and their targets, replacements, replicas, variables, and
//! generators that change an earlier object. They are in no final object, so the table of references lacks them.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use yamlens_deploy::graph::{self, Deployment};
use yamlens_deploy::references::Written;
use yamlens_deploy::rendered::Object;
use yamlens_deploy::{index, kustomize};
use yamlens_model::usage::Role;
use yamlens_model::value::Value;
use yamlens_workspace::{FileId, Lookup};

use super::Declaration;
use super::spelling::{self, stages, versions};

const SCALED_KINDS: [&str; 4] = ["Deployment", "StatefulSet", "ReplicaSet", "ReplicationController"];

pub(crate) struct Selector {
    pub name: Written,
    /// Any kind will do if there are none.
    kinds: Vec<String>,
    namespace: Option<String>,
    /// The folder of the kustomization, unless it sees all objects of the deployment, as a component may.
    scope: Option<FileId>,
    /// What is said of the object: the patch, or the entry with the field paths.
    pub bodies: Vec<Arc<Value>>,
}

impl Selector {
    fn selects(&self, object: &Object, lookup: &Lookup<'_>) -> bool {
        let Some(name) = object.value.at("metadata/name") else { return false };
        let was_in = |wanted: &String| match object.value.at("metadata/namespace") {
            Some(namespace) => versions(namespace).iter().any(|it| it.text() == Some(wanted)),
            None => wanted == "default",
        };
        let holds_it = |folder| index::inputs_of_folder(folder, lookup).iter().any(|it| it.file == name.origin.file);
        (self.kinds.is_empty() || self.kinds.iter().any(|kind| kind == object.kind()))
            && stages(&spelling::whole(name)).iter().any(|stage| self.name.value.text() == Some(&stage.text))
            && self.namespace.as_ref().is_none_or(was_in)
            && self.scope.is_none_or(holds_it)
    }
}

/// The selectors of the objects that have some declarations, in all deployments that read them.
pub(crate) fn of(declarations: &[Declaration], lookup: &Lookup<'_>) -> Vec<Selector> {
    let files: FxHashSet<FileId> = declarations.iter().map(|it| it.owner().at().file).collect();
    let users = files.into_iter().flat_map(|file| graph::users_of(file, lookup).to_vec());
    let deployments: FxHashSet<Deployment> = users.map(|user| user.deployment).collect();
    let mut all: Vec<Selector> = deployments.iter().flat_map(|deployment| all_in(deployment, lookup)).collect();
    all.retain(|selector| declarations.iter().any(|it| selector.selects(&it.object, lookup)));
    all.sort_by_key(|selector| (selector.name.at().file, selector.name.at().span.start));
    all
}

/// The wanted selector of a file, and the objects that it selects.
pub(super) fn selected_where(
    file: FileId,
    is_wanted: &dyn Fn(&Written) -> bool,
    lookup: &Lookup<'_>,
) -> Option<(Written, Vec<Object>)> {
    let (mut name, mut objects) = (None, Vec::new());
    for user in graph::users_of(file, lookup).iter().filter(|user| user.roles != [Role::Resource]) {
        for selector in all_in(&user.deployment, lookup).into_iter().filter(|it| is_wanted(&it.name)) {
            let rendered = graph::rendered(&user.deployment, lookup);
            objects.extend(rendered.objects.iter().filter(|object| selector.selects(object, lookup)).cloned());
            name = Some(selector.name);
        }
    }
    Some((name?, objects))
}

fn all_in(deployment: &Deployment, lookup: &Lookup<'_>) -> Vec<Selector> {
    let mut search = Search { found: Vec::new(), scope: None, folder: None, lookup };
    if let Deployment::Declared(declaration) = deployment
        && let Some(object) = graph::declaring_object(declaration, lookup)
    {
        let sources = object.value.at("spec/source").into_iter().chain(object.value.items_at("spec/sources"));
        let renderers = object.value.items_at("spec/postRenderers");
        let settings = sources.chain(renderers).filter_map(|holder| holder.at("kustomize"));
        settings.chain(object.value.at("spec")).for_each(|settings| search.kustomization(settings));
    }
    for input in graph::inputs(deployment, lookup).iter() {
        if !matches!(input.role, Role::Kustomization | Role::FluxKustomization | Role::Config) {
            continue;
        }
        let folder = input.file.parent().map(FileId::new);
        for document in &kustomize::documents(input.file, lookup).values {
            let sees_all = input.role == Role::Config || document.text_at("kind") == Some("Component");
            (search.folder, search.scope) = (folder, if sees_all { None } else { folder });
            search.kustomization(document);
            if input.role == Role::Config {
                search.patch(document);
                document.items().iter().chain([document]).for_each(|replacement| search.replacement(replacement));
            }
        }
    }
    search.found
}

struct Search<'a> {
    found: Vec<Selector>,
    scope: Option<FileId>,
    /// Where the paths of patches start.
    folder: Option<FileId>,
    lookup: &'a Lookup<'a>,
}

impl Search<'_> {
    fn kustomization(&mut self, kustomization: &Arc<Value>) {
        for list in ["patches", "patchesJson6902", "patchesStrategicMerge"] {
            kustomization.items_at(list).iter().for_each(|entry| self.patch(entry));
        }
        kustomization.items_at("replacements").iter().for_each(|entry| self.replacement(entry));
        for variable in kustomization.items_at("vars") {
            self.add_mapping(variable.at("objref"), vec![variable.clone()]);
        }
        for entry in kustomization.items_at("replicas") {
            self.add(entry, &SCALED_KINDS, Vec::new());
        }
        for (list, kind) in [("configMapGenerator", "ConfigMap"), ("secretGenerator", "Secret")] {
            for entry in kustomization.items_at(list) {
                self.add(entry, &[kind], vec![entry.clone()]);
            }
        }
    }

    fn patch(&mut self, entry: &Arc<Value>) {
        let text = entry.at("patch").or(entry.at("path")).unwrap_or(entry);
        let patches = kustomize::patches_at(text, self.folder, self.lookup);
        for patch in &patches {
            if let Some(metadata) = patch.at("metadata") {
                self.add(metadata, patch.text_at("kind").as_slice(), vec![patch.clone()]);
            }
        }
        self.add_mapping(entry.at("target"), patches);
    }

    fn replacement(&mut self, entry: &Arc<Value>) {
        self.add_mapping(entry.at("source"), entry.at("source").into_iter().cloned().collect());
        for target in entry.items_at("targets") {
            self.add_mapping(target.at("select"), vec![target.clone()]);
            target.items_at("reject").iter().for_each(|rejected| self.add_mapping(Some(rejected), Vec::new()));
        }
    }

    fn add_mapping(&mut self, mapping: Option<&Arc<Value>>, bodies: Vec<Arc<Value>>) {
        if let Some(mapping) = mapping {
            self.add(mapping, mapping.text_at("kind").as_slice(), bodies);
        }
    }

    fn add(&mut self, mapping: &Value, kinds: &[&str], bodies: Vec<Arc<Value>>) {
        let Some(name) = mapping.at("name") else { return };
        self.found.push(Selector {
            name: spelling::whole(name),
            kinds: kinds.iter().map(|kind| (*kind).to_owned()).collect(),
            namespace: mapping.text_at("namespace").map(String::from),
            scope: self.scope,
            bodies,
        });
    }
}
