//! What helmfile installs: the releases of one file in each of its environments, and their objects in the first.
//!
//! Its own templates are not run, but for the plain names that `environments` fills in. What else they would print is
//! unknown, and so is each release in a file whose lines they may leave out.

mod chart;
mod environments;
mod values;

use std::sync::Arc;

use yamlens_consumers::helmfile::is_helmfile;
use yamlens_model::file::parse_once;
use yamlens_model::value::{Content, FileRange, KeyNames, Loader, Reason, Value};
use yamlens_model::wording::code;
use yamlens_readers::Reader;
use yamlens_workspace::{FileId, Lookup};

use self::environments::Environment;
use crate::edit;
use crate::nested_text::{has_template_lines, with_placeholders_unknown};
use crate::release::{Installer, Release};
use crate::rendered::{Gap, Rendered};

/// With any of these, another program changes what Helm has rendered.
const POST_RENDERING_KEYS: [&str; 5] =
    ["strategicMergePatches", "jsonPatches", "transformers", "postRenderer", "dependencies"];

/// How many templates may inherit from one another.
const MAX_INHERITANCE: usize = 8;

/// Whether a file is a helmfile, whatever it is called.
pub(crate) fn is_in(text: &str) -> bool {
    let has_key = text.starts_with("releases:") || text.contains("\nreleases:");
    has_key && parse_once(text).roots().any(is_helmfile)
}

pub(crate) fn releases(file: FileId, lookup: &Lookup<'_>) -> Vec<Release> {
    let helmfile = Helmfile::load(file, lookup);
    let mut entries: Vec<Arc<Value>> = Vec::new();
    for environment in helmfile.environments() {
        let mut own = helmfile.entries(&environment);
        own.retain(|entry| !entries.contains(entry));
        entries.append(&mut own);
    }
    entries.iter().map(|entry| helmfile.release(entry)).collect()
}

pub(crate) fn build(file: FileId, lookup: &Lookup<'_>) -> Rendered {
    let helmfile = Helmfile::load(file, lookup);
    let mut rendered = Rendered::default();
    for entry in helmfile.entries(&helmfile.environments()[0]) {
        let mut built = helmfile.release(&entry).render(lookup);
        if let Some(key) = POST_RENDERING_KEYS.into_iter().find(|key| helmfile.setting(&entry, key).is_some()) {
            let (subject, reason) = (format!("the {} of a release", code(key)), Reason::Plugin);
            built.objects.iter_mut().for_each(|object| object.doubt = Some(reason));
            built.gaps.push(Gap { at: entry.origin.range(), subject, reason });
        }
        if let Some(namespace) = entry.at("namespace") {
            built.set_default_namespace(namespace);
        }
        rendered.extend(&built);
    }
    for part in helmfile.all_items("helmfiles").chain(helmfile.all_items("bases")) {
        let subject = format!("the helmfile {}", code(edit::written(part.at("path").unwrap_or(part))));
        rendered.gaps.push(Gap { at: part.origin.range(), subject, reason: Reason::NotModelled("another helmfile") });
    }
    if helmfile.has_template_lines {
        let (at, reason) = (FileRange { file, span: 0..0 }, Reason::NotModelled("helmfile's own templates"));
        rendered.gaps.push(Gap { at, subject: "the list of releases".into(), reason });
    }
    rendered
}

struct Helmfile<'a> {
    file: FileId,
    /// Each overrides those before it.
    documents: Vec<Arc<Value>>,
    has_template_lines: bool,
    lookup: &'a Lookup<'a>,
}

impl<'a> Helmfile<'a> {
    fn load(file: FileId, lookup: &'a Lookup<'a>) -> Self {
        let text = lookup.read(&file).unwrap_or_default();
        let source = parse_once(&text);
        let is_broken = source.harmful_faults().next().is_some();
        let mut loader = Loader::new(file, Reader::GoYamlV3, KeyNames::AsKubectl);
        let load = |root| with_placeholders_unknown(&loader.load(root), &["{{", "ref+"], Reason::Placeholder);
        let documents = source.roots().map(load).collect();
        Self { file, documents, has_template_lines: is_broken || has_template_lines(&text), lookup }
    }

    fn folder(&self) -> FileId {
        FileId::new(self.file.parent().unwrap_or(&self.file))
    }

    fn all_items(&self, key: &'static str) -> impl Iterator<Item = &Arc<Value>> {
        self.documents.iter().flat_map(move |document| document.items_at(key))
    }

    /// The value at the top of the last document that has it.
    fn get(&self, keys: &str) -> Option<&Arc<Value>> {
        self.documents.iter().rev().find_map(|document| document.at(keys))
    }

    /// A release's own setting, or else the file's default.
    fn setting<'e>(&'e self, entry: &'e Value, key: &str) -> Option<&'e Arc<Value>> {
        entry.at(key).or_else(|| self.get(&format!("helmDefaults/{key}")))
    }

    /// The releases that are installed, each with what it inherits.
    fn entries(&self, environment: &Environment) -> Vec<Arc<Value>> {
        let mut entries: Vec<_> = self.all_items("releases").map(|entry| self.with_inherited(entry, 0)).collect();
        entries.retain(|entry| entry.at("installed").is_none_or(|installed| installed.content != Content::Bool(false)));
        entries.retain(|entry| !environment.switches_off(entry));
        entries.iter().map(|entry| environment.applied_to(entry)).collect()
    }

    /// A template gives the settings that a release lacks. Its lists go before the release's own.
    fn with_inherited(&self, entry: &Arc<Value>, depth: usize) -> Arc<Value> {
        let mut merged = entry.clone();
        for inherit in entry.items_at("inherit").iter().rev().filter(|_| depth < MAX_INHERITANCE) {
            let name = inherit.text_at("template").unwrap_or_default();
            let Some(template) = self.get("templates").and_then(|templates| templates.get(name)) else {
                edit::set(&mut merged, &["inherit"], edit::unknown(Reason::Missing, &inherit.origin));
                continue;
            };
            for (key, value) in self.with_inherited(template, depth + 1).entries().into_iter().flatten() {
                if inherit.items_at("except").iter().any(|left_out| left_out.text() == Some(key)) {
                    continue;
                }
                let combined = match merged.at(key) {
                    None => value.clone(),
                    Some(own) if own.items().is_empty() => continue,
                    Some(own) => own.with_content(Content::List([value.items(), own.items()].concat())),
                };
                edit::set(&mut merged, &[key], combined);
            }
        }
        merged
    }

    fn release(&self, entry: &Arc<Value>) -> Release {
        let named_at = entry.at("chart").unwrap_or(entry).origin.range();
        let (chart, missing) = self.chart(entry);
        let mut release = Release::new(Installer::Helmfile, chart, named_at);
        if let Some((name, path)) = entry.at("chart").zip(missing) {
            release.note_missing(name, path);
        }
        release.set_name(entry.at("name"));
        release.set_namespace(self.get("namespace").or(entry.at("namespace")));
        release.skips_schema =
            self.setting(entry, "skipSchemaValidation").is_some_and(|value| value.content != Content::Bool(false));
        release.kubernetes_version =
            entry.at("kubeVersion").or(self.get("kubeVersion")).and_then(|it| it.text()).map(String::from);
        let api_versions = entry.items_at("apiVersions").iter().chain(self.all_items("apiVersions"));
        release.api_versions = api_versions.filter_map(|version| version.text().map(String::from)).collect();
        self.add_values(&mut release, entry);
        release
    }
}
