//! The name of a deployment.

use std::hash::{Hash, Hasher};
use std::path::Path;
use std::sync::Arc;

use yamlens_model::wording::code;
use yamlens_workspace::FileId;

use crate::rendered::Object;
use crate::tool::Tool;
use crate::{argo, flux};

/// A new tool whose deployments are declared by objects is a folder of this crate, and a line here.
const TOOLS: &[&dyn Tool] = &[&flux::Kustomization, &flux::HelmRelease, &argo::Application, &argo::ApplicationSet];

/// Something that puts objects into a cluster. It says nothing of their content, so edits leave it equal.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Deployment {
    Root(Root),
    Declared(Arc<Declaration>),
}

/// A deployment that no other one declares.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Root {
    /// The folder of a kustomization that nothing lists.
    Overlay(FileId),
    /// A folder that the Flux Operator syncs.
    Synced(FileId),
    /// A file that is applied as it is.
    Manifest(FileId),
    /// The folder of a chart, which is installed with its defaults.
    Chart(FileId),
    /// The folder of a Terraform module.
    Module(FileId),
    Helmfile(FileId),
}

/// Names an object in the output of another deployment.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Declaration {
    pub parent: Deployment,
    pub id: DeclarationId,
}

/// What tells the declarations of a cluster apart.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DeclarationId {
    /// Its position among the [`TOOLS`].
    tool: usize,
    pub namespace: Arc<str>,
    pub name: Arc<str>,
}

/// The name nearly always differs, and is enough for a hash.
impl Hash for DeclarationId {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}

impl DeclarationId {
    /// `None` for an object that deploys nothing.
    pub(super) fn of(object: &Object) -> Option<Self> {
        let tool = TOOLS.iter().position(|tool| tool.declares(object))?;
        let written = |keys: &str| {
            let value = object.value.at(keys);
            value.and_then(|value| value.text().or(value.spelling.as_deref())).unwrap_or_default().into()
        };
        Some(Self { tool, namespace: written("metadata/namespace"), name: written("metadata/name") })
    }

    pub fn tool(&self) -> &'static dyn Tool {
        TOOLS[self.tool]
    }
}

impl Root {
    /// Its file or folder.
    pub fn path(self) -> FileId {
        match self {
            Self::Chart(path)
            | Self::Overlay(path)
            | Self::Synced(path)
            | Self::Manifest(path)
            | Self::Module(path)
            | Self::Helmfile(path) => path,
        }
    }

    /// Its folder, or the one that holds its file.
    pub fn folder(self) -> &'static Path {
        match self {
            Self::Manifest(file) | Self::Helmfile(file) => file.path().parent().unwrap_or(file.path()),
            Self::Chart(folder) | Self::Overlay(folder) | Self::Synced(folder) | Self::Module(folder) => folder.path(),
        }
    }
}

impl Deployment {
    pub fn parent(&self) -> Option<&Self> {
        match self {
            Self::Root(_) => None,
            Self::Declared(declaration) => Some(&declaration.parent),
        }
    }

    /// The deployments above it, the nearest first.
    pub fn ancestors(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(self.parent(), |deployment| deployment.parent())
    }

    /// All the deployments with one root go to one cluster.
    pub fn root(&self) -> Root {
        match self {
            Self::Root(root) => *root,
            Self::Declared(declaration) => declaration.parent.root(),
        }
    }

    /// Whether it is a Flux Kustomization below another, or an Application below another, as in a real cluster. A
    /// release below a Flux Kustomization may be no more than one application.
    pub(crate) fn is_declared_by_its_own_kind(&self) -> bool {
        let label = |deployment: &Self| deployment.tool().map(|tool| tool.label());
        self.parent().is_some_and(|parent| label(parent) == label(self))
    }

    /// `None` for a root that is applied by hand.
    pub fn tool(&self) -> Option<&'static dyn Tool> {
        match self {
            Self::Root(Root::Synced(_)) => Some(&flux::Kustomization),
            Self::Root(_) => None,
            Self::Declared(declaration) => Some(declaration.id.tool()),
        }
    }

    /// Whether its objects are other than what its files say, so that they have to be judged apart from those.
    pub fn transforms(&self) -> bool {
        !matches!(self, Self::Root(Root::Manifest(_)))
    }

    /// "Flux Kustomization", or "kustomization".
    pub fn label(&self) -> &'static str {
        match self {
            Self::Root(Root::Overlay(_)) => "kustomization",
            Self::Root(Root::Synced(_)) => "synced folder",
            Self::Root(Root::Manifest(_)) => "manifest",
            Self::Root(Root::Chart(_)) => "chart",
            Self::Root(Root::Module(_)) => "Terraform module",
            Self::Root(Root::Helmfile(_)) => "helmfile",
            Self::Declared(declaration) => declaration.id.tool().label(),
        }
    }

    /// "the Flux Kustomization `apps`". A root goes by its last two names, which tell `overlays/prod` from
    /// `clusters/prod`.
    pub fn described(&self) -> String {
        let name = match self {
            Self::Root(root) => last_two_names(&root.path()),
            Self::Declared(declaration) => declaration.id.name.to_string(),
        };
        format!("the {} {}", self.label(), code(&name))
    }
}

/// "overlays/prod".
pub fn last_two_names(path: &Path) -> String {
    let mut names: Vec<_> = path.iter().rev().take(2).map(|name| name.to_string_lossy()).collect();
    names.retain(|name| name != "/");
    names.reverse();
    names.join("/")
}
