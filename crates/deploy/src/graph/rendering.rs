//! Works out one deployment: its declaration, its inputs, its objects and its children.
//!
//! Each is a query of its own, so that an edit stops at the first answer that it leaves equal.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use yamlens_model::usage::Role;
use yamlens_model::value::FileRange;
use yamlens_workspace::{FileId, Lookup, Query};

use super::cluster::{ClusterOf, Stage};
use super::deployment::{Declaration, DeclarationId, Deployment, Root};
use super::releases::releases;
use crate::index::{self, Input};
use crate::release::Release;
use crate::rendered::{Object, Rendered};
use crate::terraform;
use crate::tool::{Declared, Tool};
use crate::{flux, helm, helmfile, kustomize};

/// The objects that a deployment puts into its cluster.
pub fn rendered(deployment: &Deployment, lookup: &Lookup<'_>) -> Arc<Rendered> {
    Arc::clone(&lookup.get(&RenderedOf(deployment.clone())))
}

/// What the first step of its tool makes.
fn built(declaration: &Arc<Declaration>, lookup: &Lookup<'_>) -> Arc<Rendered> {
    Arc::clone(&lookup.get(&BuiltOf(declaration.clone())))
}

/// The files that a deployment reads, in order.
pub fn inputs(deployment: &Deployment, lookup: &Lookup<'_>) -> Arc<Vec<Input>> {
    lookup.get(&InputsOf(deployment.clone()))
}

/// Its inputs without those of its releases.
pub(super) fn own_inputs(deployment: &Deployment, lookup: &Lookup<'_>) -> Arc<Vec<Input>> {
    lookup.get(&OwnInputsOf(deployment.clone()))
}

/// The deployments that a deployment's objects declare.
pub fn children(deployment: &Deployment, lookup: &Lookup<'_>) -> Arc<Vec<Deployment>> {
    lookup.get(&ChildrenOf(deployment.clone()))
}

/// Works out the inputs and the children of some deployments on all cores, for whoever then asks for them one by one.
pub(super) fn prepare<'a>(deployments: impl Iterator<Item = &'a Deployment>, lookup: &Lookup<'_>) {
    lookup.get_all(&deployments.cloned().map(ChildrenOf).collect::<Vec<_>>());
}

/// The object that declares a deployment, as the output of its parent has it.
pub fn declaring_object(declaration: &Arc<Declaration>, lookup: &Lookup<'_>) -> Option<Object> {
    Option::clone(&lookup.get(&ObjectOf(declaration.clone())))
}

/// The object that declares a deployment, or the start of a root's own file.
pub fn written_at(deployment: &Deployment, lookup: &Lookup<'_>) -> FileRange {
    let object = match deployment {
        Deployment::Root(_) => None,
        Deployment::Declared(declaration) => declaring_object(declaration, lookup),
    };
    let root_file = || match deployment.root() {
        Root::Overlay(folder) | Root::Synced(folder) => kustomize::file_in(folder, lookup).unwrap_or(folder),
        Root::Chart(folder) => FileId::new(&folder.join("Chart.yaml")),
        other => other.path(),
    };
    object.map_or_else(|| FileRange { file: root_file(), span: 0..0 }, |object| object.value.origin.range())
}

/// The variables that Flux fills a deployment's objects in with.
pub fn variables(deployment: &Deployment, lookup: &Lookup<'_>) -> Vec<flux::SetVariable> {
    let Deployment::Declared(declaration) = deployment else { return Vec::new() };
    with_tool(declaration, Stage::Finish, lookup, |_, declared| flux::set_by(declared))
}

pub(super) fn with_tool<T: Default>(
    declaration: &Arc<Declaration>,
    stage: Stage,
    lookup: &Lookup<'_>,
    work: impl FnOnce(&dyn Tool, &Declared<'_>) -> T,
) -> T {
    // A trial of a fix may take the declaration away.
    let Some(object) = declaring_object(declaration, lookup) else { return T::default() };
    let cluster = ClusterOf { declaration, written_in: object.value.origin.file, stage, lookup };
    work(declaration.id.tool(), &Declared { object: &object, cluster: &cluster, lookup })
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct RenderedOf(Deployment);

impl Query for RenderedOf {
    type Value = Arc<Rendered>;

    fn compute(&self, lookup: &Lookup<'_>) -> Arc<Rendered> {
        match &self.0 {
            Deployment::Root(Root::Overlay(folder)) => kustomize::build_folder(*folder, lookup),
            Deployment::Root(Root::Synced(folder)) => flux::operator::build(*folder, lookup),
            Deployment::Root(Root::Chart(folder)) => Arc::new(helm::render_defaults(*folder, lookup)),
            Deployment::Root(Root::Module(folder)) => terraform::render(*folder, lookup),
            Deployment::Root(Root::Manifest(file)) => Arc::new(crate::manifest::objects_in(*file, lookup)),
            Deployment::Root(Root::Helmfile(file)) => Arc::new(helmfile::build(*file, lookup)),
            Deployment::Declared(declaration) => {
                let built = built(declaration, lookup);
                with_tool(declaration, Stage::Finish, lookup, |tool, declared| tool.finish(built, declared))
            }
        }
    }

    fn is_unchanged(old: &Arc<Rendered>, new: &Arc<Rendered>) -> bool {
        old == new
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct BuiltOf(pub Arc<Declaration>);

impl Query for BuiltOf {
    type Value = Arc<Rendered>;

    fn compute(&self, lookup: &Lookup<'_>) -> Arc<Rendered> {
        with_tool(&self.0, Stage::Build, lookup, |tool, declared| tool.build(declared))
    }

    fn is_unchanged(old: &Arc<Rendered>, new: &Arc<Rendered>) -> bool {
        old == new
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct InputsOf(Deployment);

impl Query for InputsOf {
    type Value = Vec<Input>;
    const STAYS_IN_MEMORY: bool = true;

    fn compute(&self, lookup: &Lookup<'_>) -> Vec<Input> {
        let mut inputs = Vec::clone(&own_inputs(&self.0, lookup));
        inputs.extend(releases(&self.0, lookup).iter().flat_map(|release| release.inputs(lookup)));
        inputs.sort();
        inputs.dedup();
        inputs
    }

    fn is_unchanged(old: &Vec<Input>, new: &Vec<Input>) -> bool {
        old == new
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct OwnInputsOf(Deployment);

impl Query for OwnInputsOf {
    type Value = Vec<Input>;

    fn compute(&self, lookup: &Lookup<'_>) -> Vec<Input> {
        let mut inputs = match &self.0 {
            Deployment::Root(Root::Overlay(folder)) => index::inputs_of_folder(*folder, lookup),
            Deployment::Root(Root::Synced(folder)) => flux::operator::inputs(*folder, lookup),
            Deployment::Root(Root::Chart(folder)) => helm::inputs_of_chart(*folder, lookup).to_vec(),
            Deployment::Root(Root::Module(folder)) => terraform::inputs(*folder, lookup),
            Deployment::Root(Root::Manifest(file) | Root::Helmfile(file)) => {
                vec![Input { file: *file, role: Role::Declaration }]
            }
            Deployment::Declared(declaration) => with_tool(declaration, Stage::Finish, lookup, |tool, declared| {
                let own = declared.object.files().into_iter().map(|file| Input { file, role: Role::Declaration });
                own.chain(tool.inputs(declared)).collect()
            }),
        };
        inputs.sort();
        inputs.dedup();
        inputs
    }

    fn is_unchanged(old: &Vec<Input>, new: &Vec<Input>) -> bool {
        old == new
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct ChildrenOf(Deployment);

impl Query for ChildrenOf {
    type Value = Vec<Deployment>;
    const STAYS_IN_MEMORY: bool = true;

    fn compute(&self, lookup: &Lookup<'_>) -> Vec<Deployment> {
        let mentions_one = |input: &Input| {
            let is_yaml = !matches!(input.role, Role::Declaration | Role::Data);
            is_yaml && index::summary(input.file, lookup).mentions_declaration
        };
        let is_likely_parent = match &self.0 {
            Deployment::Root(root) => matches!(root, Root::Manifest(_)),
            Deployment::Declared(declaration) => declaration.id.tool().generates_declarations(),
        };
        // Most deployments need not be built to know that they have no children.
        let has_parent_chart = || releases(&self.0, lookup).iter().any(Release::may_declare_deployments);
        if !is_likely_parent && !inputs(&self.0, lookup).iter().any(mentions_one) && !has_parent_chart() {
            return Vec::new();
        }
        let declared = |id| Deployment::Declared(Arc::new(Declaration { parent: self.0.clone(), id }));
        declarations_in(&rendered(&self.0, lookup)).map(|(id, _)| declared(id)).collect()
    }

    fn is_unchanged(old: &Vec<Deployment>, new: &Vec<Deployment>) -> bool {
        old == new
    }
}

/// Of several with one name, the first counts.
pub(super) fn declarations_in(rendered: &Rendered) -> impl Iterator<Item = (DeclarationId, &Object)> {
    let mut seen = FxHashSet::default();
    let all = rendered.objects.iter().filter_map(|object| Some((DeclarationId::of(object)?, object)));
    all.filter(move |(id, _)| seen.insert(id.clone()))
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct DeclarationsIn(Deployment);

impl Query for DeclarationsIn {
    type Value = FxHashMap<DeclarationId, Object>;

    fn compute(&self, lookup: &Lookup<'_>) -> Self::Value {
        declarations_in(&rendered(&self.0, lookup)).map(|(id, object)| (id, object.clone())).collect()
    }

    fn is_unchanged(old: &Self::Value, new: &Self::Value) -> bool {
        old == new
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct ObjectOf(Arc<Declaration>);

impl Query for ObjectOf {
    type Value = Option<Object>;

    fn compute(&self, lookup: &Lookup<'_>) -> Option<Object> {
        lookup.get(&DeclarationsIn(self.0.parent.clone())).get(&self.0.id).cloned()
    }

    fn is_unchanged(old: &Option<Object>, new: &Option<Object>) -> bool {
        old == new
    }
}
