//! What one file declares and names.

use std::sync::{Arc, LazyLock};

use memchr::memmem::Finder;
use yamlens_consumers::DEFINITION_KIND;
use yamlens_model::endings::KUSTOMIZATION_NAMES;
use yamlens_model::usage::Role;
use yamlens_model::value::{Content, Value};
use yamlens_workspace::{FileId, Lookup, Query, joined};

use super::sources::SourcePath;
use super::{Input, listed_by};
use crate::kustomize;
use crate::naming::glance::Glance;

/// The objects that deploy something, by the beginning of their `apiVersion` and their kinds.
const DECLARATIONS: [(&str, &[&str]); 3] = [
    ("kustomize.toolkit.fluxcd.io/v", &["Kustomization"]),
    ("helm.toolkit.fluxcd.io/v", &["HelmRelease"]),
    ("argoproj.io/v1alpha1", &["Application", "ApplicationSet"]),
];

/// The kinds that a declaration may name, and take settings from.
const NAMED_KINDS: &[&str] = &[
    "ArtifactGenerator",
    "ConfigMap",
    "Secret",
    "ExternalSecret",
    "GitRepository",
    "OCIRepository",
    "HelmRepository",
    "HelmChart",
];

/// A larger file is most likely a dump of a cluster, and is read only if a deployment takes it.
const MAX_SEARCHED_BYTES: u64 = 8 << 20;

/// It has no spans, so most edits leave it equal, and then nothing that rests on it is worked out again.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct FileSummary {
    /// If it is a kustomization, the files and folders that it names.
    pub listed: Option<Vec<Input>>,
    /// If it is a kustomization, the paths in the entries that are commented out.
    pub commented_out: Vec<FileId>,
    /// It has a Flux Kustomization, a HelmRelease, an Application or an ApplicationSet.
    pub has_declaration: bool,
    pub is_helmfile: bool,
    /// It is a kustomization with `helmCharts`.
    pub has_helm_charts: bool,
    /// It names the API of a declaration, perhaps in a template, or is too large to tell.
    pub mentions_declaration: bool,
    /// The paths that its declarations name, as they are written.
    pub source_paths: Vec<SourcePath>,
    /// The path that it has the Flux Operator sync.
    pub synced_path: Option<SourcePath>,
    /// Those of the [`NAMED_KINDS`] that it has.
    pub kinds: Vec<&'static str>,
    /// It has a patch that may give a Flux Kustomization variables.
    pub patches_variables: bool,
    /// It sets up a webhook or a policy that may give any Flux Kustomization variables as it is admitted.
    pub injects_variables: bool,
    /// It has Argo CD's setting `applicationsetcontroller.enable.new.git.file.globbing: true`.
    pub turns_on_new_globbing: bool,
    /// It has an object or the chart of VictoriaMetrics's operator.
    pub has_victoria_metrics: bool,
    /// Whether it can have references, or their targets.
    pub glance: Glance,
}

pub fn summary(file: FileId, lookup: &Lookup<'_>) -> Arc<FileSummary> {
    lookup.get(&SummaryOf(file))
}

pub fn is_declaration(object: &Value) -> bool {
    let (version, kind) =
        (object.text_at("apiVersion").unwrap_or_default(), object.text_at("kind").unwrap_or_default());
    DECLARATIONS.iter().any(|(api, kinds)| version.starts_with(api) && kinds.contains(&kind))
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct SummaryOf(pub FileId);

impl Query for SummaryOf {
    type Value = FileSummary;
    const STAYS_IN_MEMORY: bool = true;

    fn compute(&self, lookup: &Lookup<'_>) -> FileSummary {
        static APIS: LazyLock<[Finder<'_>; 3]> = LazyLock::new(|| DECLARATIONS.map(|(api, _)| Finder::new(api)));
        if lookup.is_larger_than(&self.0, MAX_SEARCHED_BYTES) {
            return FileSummary { mentions_declaration: true, ..FileSummary::default() };
        }
        let (file, text) = (self.0, lookup.read(&self.0).unwrap_or_default());
        let mut summary = FileSummary {
            mentions_declaration: APIS.iter().any(|api| api.find(text.as_bytes()).is_some()),
            kinds: named_kinds(&text),
            glance: Glance::of(&text),
            injects_variables: injects_variables(&text),
            turns_on_new_globbing: turns_on_new_globbing(&text),
            has_victoria_metrics: has_victoria_metrics(&text),
            is_helmfile: crate::helmfile::is_in(&text),
            ..FileSummary::default()
        };
        let is_named_kustomization = KUSTOMIZATION_NAMES.iter().any(|name| file.ends_with(name));
        // Most files are not parsed at all.
        if !is_named_kustomization && !summary.mentions_declaration && !text.contains("/postBuild") && !may_sync(&text)
        {
            return summary;
        }
        let documents = kustomize::documents(file, lookup);
        for document in documents.values.iter() {
            let items = document.items_at("items").iter();
            for declaration in items.chain([document]).filter(|object| is_declaration(object)) {
                summary.has_declaration = true;
                summary.source_paths.extend(SourcePath::all_in(declaration));
            }
            summary.patches_variables |= patches_variables(document);
        }
        summary.synced_path = documents.values.iter().find_map(|document| SourcePath::synced_by(document));
        // Flux has an object of the same kind, which people keep in a file of the same name.
        if is_named_kustomization && !summary.has_declaration {
            let folder = FileId::new(file.parent().unwrap_or(&file));
            let mut listed: Vec<Input> = documents.values.iter().take(1).flat_map(|it| listed_by(it, folder)).collect();
            listed.retain(|input| input.file != folder || input.role != Role::Resource);
            summary.listed = Some(listed);
            summary.commented_out =
                text.lines().filter_map(commented_entry).map(|it| FileId::new(&joined(&folder, it))).collect();
            summary.has_helm_charts = text.contains("helmCharts");
        }
        summary
    }

    fn is_unchanged(old: &FileSummary, new: &FileSummary) -> bool {
        old == new
    }
}

/// The path in `# - ../shop`, or in `# - path: patch.yaml`.
fn commented_entry(line: &str) -> Option<&str> {
    let item = line.trim_start().strip_prefix('#')?.trim_start_matches(['#', ' ']).strip_prefix("- ")?;
    let path = item.trim_start_matches("path: ").split(" #").next()?.trim().trim_matches(['"', '\'']);
    let is_path = !path.contains([' ', ':']) && path.contains(char::is_alphanumeric);
    is_path.then_some(path)
}

fn may_sync(text: &str) -> bool {
    static SYNC: LazyLock<Finder<'_>> = LazyLock::new(|| Finder::new(" sync:"));
    SYNC.find(text.as_bytes()).is_some() && (text.contains("FluxInstance") || text.contains("instance:"))
}

fn turns_on_new_globbing(text: &str) -> bool {
    static SETTING: LazyLock<Finder<'_>> = LazyLock::new(|| Finder::new("enable.new.git.file.globbing"));
    SETTING.find_iter(text.as_bytes()).any(|start| {
        let rest = text[start + SETTING.needle().len()..].trim_start_matches([':', '=', ' ', '"', '\'']);
        rest.starts_with("true") && !text[..start].rsplit('\n').next().is_some_and(|line| line.contains('#'))
    })
}

fn has_victoria_metrics(text: &str) -> bool {
    static SIGNS: LazyLock<[Finder<'_>; 2]> =
        LazyLock::new(|| ["apiVersion: operator.victoriametrics.com/", "victoria-metrics-k8s-stack"].map(Finder::new));
    SIGNS.iter().any(|sign| sign.find(text.as_bytes()).is_some())
}

fn injects_variables(text: &str) -> bool {
    static WORDS: LazyLock<[Finder<'_>; 2]> = LazyLock::new(|| ["mutat", "Mutat"].map(Finder::new));
    if WORDS.iter().all(|word| word.find(text.as_bytes()).is_none()) {
        return false;
    }
    let has = |word: &str| text.contains(word);
    let is_policy = (has("kyverno.io/") || has("kind: MutatingAdmissionPolicy")) && has("postBuild");
    let is_webhook = has("\nkind: MutatingWebhookConfiguration") && has("kustomize.toolkit.fluxcd.io");
    is_policy || is_webhook || has("kustomize-mutating-webhook")
}

fn named_kinds(text: &str) -> Vec<&'static str> {
    static KIND: LazyLock<Finder<'_>> = LazyLock::new(|| Finder::new("kind:"));
    let mut kinds = Vec::new();
    for start in KIND.find_iter(text.as_bytes()) {
        if start == 0 || text.as_bytes()[start - 1] == b'\n' {
            let rest = text[start + "kind:".len()..].trim_start_matches([' ', '"', '\'']);
            let word = rest.split(|c: char| !c.is_ascii_alphanumeric()).next();
            kinds.extend(NAMED_KINDS.iter().find(|kind| Some(**kind) == word));
        }
    }
    kinds.sort_unstable();
    kinds.dedup();
    kinds
}

/// Whether a document has a patch in a string that mentions `postBuild`, or is such a patch.
fn patches_variables(document: &Value) -> bool {
    let is_partial = document.at("spec/postBuild").is_some() && document.at("spec/sourceRef").is_none();
    is_partial || (document.text_at("kind") != Some(DEFINITION_KIND) && mentions_variables(document))
}

fn mentions_variables(value: &Value) -> bool {
    match &value.content {
        Content::Text(text) => ["postBuild:", "/postBuild", ".postBuild"].iter().any(|word| text.contains(word)),
        Content::List(items) => items.iter().any(|item| mentions_variables(item)),
        Content::Map(entries) => entries.values().any(|entry| mentions_variables(entry)),
        _ => false,
    }
}
