//! What the deployments of a workspace do with one file.

use yamlens_workspace::FileId;

/// How a deployment reads a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Role {
    Kustomization,
    /// The kustomization in the very folder that Flux builds.
    FluxKustomization,
    /// It holds objects that go through Kustomize.
    Resource,
    Patch,
    /// It configures a step of Kustomize: a transformer, a generator or a replacement.
    Config,
    /// It is taken as text, as by a `configMapGenerator`.
    Data,
    /// It holds objects that are applied as they are written.
    Manifest,
    /// A part of it says what to deploy, or gives that a variable.
    Declaration,
    /// It holds values for a chart. `None` if that is not at hand.
    Values {
        chart: Option<FileId>,
        /// The release does not hold its values against `values.schema.json`.
        skips_schema: bool,
    },
    /// It is a part of a chart that is installed.
    Chart,
    /// It is a Terraform module's code.
    ModuleCode,
    /// The Terraform module in this folder reads it.
    ModuleInput {
        module: FileId,
        used: ModuleUse,
    },
}

/// What a Terraform module does with a file that it reads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ModuleUse {
    /// `templatefile` fills it in.
    pub is_template: bool,
    /// It goes to `yamldecode`.
    pub is_decoded: bool,
    /// And no `try` or condition stands around that call.
    pub must_decode: bool,
    /// It goes to a chart.
    pub is_values: bool,
    /// The module may read it in a way that is not followed: its path is partly unknown, or is handed on.
    pub has_unknown_use: bool,
}

/// It has no spans and names no deployment, so that few edits change it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Usage {
    /// In order, and each once.
    pub roles: Vec<Role>,
    /// One of those deployments is no test and no record, whatever the file's own folder is called.
    pub is_live: bool,
    /// Nothing deploys it, and a kustomization has commented out the entry that did.
    pub is_commented_out: bool,
    /// Its folder is named like `old` or `disabled`, and the declarations elsewhere do not reach it.
    pub is_shelved: bool,
    /// It is a manifest or a kustomization that none of the workspace's clusters reaches, and no command applies.
    pub is_leftover: bool,
    /// No deployment reads it, but kustomizations pick single files from its folder or from one beside it.
    pub is_among_picked_files: bool,
    /// No deployment reads it, but it has objects that may name others or be named.
    pub is_loose_manifest: bool,
    pub fetched_charts: FetchedCharts,
}

/// The copies of the remote charts that a workspace installs. Their definitions give custom resources their types.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FetchedCharts {
    /// Those that go to the same cluster as the file.
    pub in_cluster: Vec<FileId>,
    pub elsewhere: Vec<FileId>,
}

impl Usage {
    /// That of a text that no deployment reads.
    pub const NONE: &Self = &Self {
        roles: Vec::new(),
        is_live: false,
        is_commented_out: false,
        is_shelved: false,
        is_leftover: false,
        is_among_picked_files: false,
        is_loose_manifest: false,
        fetched_charts: FetchedCharts { in_cluster: Vec::new(), elsewhere: Vec::new() },
    };

    /// Whether other files have a say in its findings.
    pub fn is_in_cluster(&self) -> bool {
        !self.roles.is_empty() || self.is_loose_manifest
    }

    pub fn has(&self, role: Role) -> bool {
        self.roles.contains(&role)
    }

    /// What each Terraform module that reads it does with it.
    pub fn module_uses(&self) -> impl Iterator<Item = ModuleUse> {
        self.roles.iter().filter_map(|role| if let Role::ModuleInput { used, .. } = role { Some(*used) } else { None })
    }

    /// The folders of those modules.
    pub fn modules(&self) -> impl Iterator<Item = FileId> {
        self.roles
            .iter()
            .filter_map(|role| if let Role::ModuleInput { module, .. } = role { Some(*module) } else { None })
    }

    /// The charts that get the file as values. Each is `None` if it is not at hand.
    pub fn values_charts(&self) -> impl Iterator<Item = Option<FileId>> {
        self.roles.iter().filter_map(|role| if let Role::Values { chart, .. } = role { Some(*chart) } else { None })
    }

    /// Whether Kustomize parses the objects in it.
    pub fn is_kustomized(&self) -> bool {
        self.has(Role::Resource) || self.has(Role::Patch)
    }
}
