//! What Argo CD makes of Applications and ApplicationSets.
//!
//! An [`Application`] deploys what its sources give: `source` finds each one and tells its type, and `directory`,
//! `kustomization` and `helm` build one type each. The objects of an [`ApplicationSet`] are Applications, which the
//! graph then follows like any others.

mod application_set;
mod directory;
mod environment;
mod helm;
mod kustomization;
mod repository;
mod source;

use std::sync::Arc;

use rustc_hash::FxHashSet;
use yamlens_model::usage::Role;

use crate::index::Input;
use crate::release::Release;
use crate::rendered::{Object, Rendered};
use crate::tool::{Declared, Tool};
pub use application_set::ApplicationSet;
use source::{Source, SourceType};

const API_VERSION: &str = "argoproj.io/v1alpha1";
const SYNC_OPTIONS: &str = "argocd.argoproj.io/sync-options";

pub struct Application;

impl Tool for Application {
    fn label(&self) -> &'static str {
        "Application"
    }

    fn declares(&self, object: &Object) -> bool {
        object.kind() == "Application" && object.api_version() == API_VERSION
    }

    fn may_have_several_roots(&self) -> bool {
        true
    }

    fn inputs(&self, declared: &Declared<'_>) -> Vec<Input> {
        let mut inputs = Vec::new();
        for source in Source::all(declared) {
            inputs.extend(source.override_files.iter().map(|file| Input { file: *file, role: Role::Declaration }));
            match source.source_type {
                SourceType::Directory(folder) => inputs.extend(directory::inputs(&source, folder)),
                SourceType::Kustomize(folder) => inputs.extend(kustomization::inputs(&source, folder)),
                SourceType::Helm(_) | SourceType::Nothing => {}
            }
        }
        inputs
    }

    fn releases(&self, declared: &Declared<'_>) -> Vec<Release> {
        Source::all(declared).iter().filter_map(helm::release).collect()
    }

    /// It does not ask the API server for strict validation, so only a server-side apply fails on such a field.
    fn drops_unknown_fields(&self, object: &Object, application: &Object) -> bool {
        let annotated = object.value.at("metadata/annotations").and_then(|it| it.get(SYNC_OPTIONS)?.text());
        let own_options = annotated.into_iter().flat_map(|options| options.split(',')).map(str::trim);
        let shared_options =
            application.value.items_at("spec/syncPolicy/syncOptions").iter().filter_map(|it| it.text());
        let is_server_side = own_options.chain(shared_options).find_map(|it| it.strip_prefix("ServerSideApply="));
        is_server_side != Some("true")
    }

    fn build(&self, declared: &Declared<'_>) -> Arc<Rendered> {
        let mut rendered = Rendered::default();
        for source in Source::all(declared) {
            rendered.extend(&source.notes);
            let mut built = match source.source_type {
                SourceType::Directory(folder) => directory::build(&source, folder),
                SourceType::Kustomize(folder) => kustomization::build(&source, folder),
                SourceType::Helm(_) => helm::release(&source).map(|it| it.render(declared.lookup)).unwrap_or_default(),
                SourceType::Nothing => continue,
            };
            if let Some(namespace) = declared.object.value.at("spec/destination/namespace") {
                built.set_default_namespace(namespace);
            }
            replace_namesakes(&mut rendered, &built);
            rendered.extend(&built);
        }
        Arc::new(rendered)
    }
}

/// Where two sources have one object, the later source wins.
fn replace_namesakes(earlier: &mut Rendered, later: &Rendered) {
    let id = |object: &Object| {
        let name = object.name()?;
        Some([object.group(), object.kind(), object.namespace().unwrap_or_default(), name].join("/"))
    };
    if !earlier.objects.is_empty() {
        let replaced: FxHashSet<String> = later.objects.iter().filter_map(id).collect();
        earlier.objects.retain(|object| id(object).is_none_or(|id| !replaced.contains(&id)));
    }
}
