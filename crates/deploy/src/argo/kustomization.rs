//! A source that Kustomize builds. Argo CD edits the folder's own kustomization, and builds that once.

use std::sync::Arc;

use yamlens_model::value::{Content, Value};
use yamlens_workspace::{FileId, joined};

use super::environment::filled;
use super::source::Source;
use crate::edit;
use crate::index::{self, Input};
use crate::kustomize::{self};
use crate::rendered::{ArgoFailure, Cause, Failure, Rendered};

/// In a part of an image, this keeps what the kustomization has.
const KEEP: &str = "*";

pub(super) fn inputs(source: &Source<'_>, folder: Option<FileId>) -> Vec<Input> {
    let Some(folder) = folder else { return Vec::new() };
    index::inputs_of(&Editor::run(source, Some(folder)).kustomization, folder, source.lookup)
}

pub(super) fn build(source: &Source<'_>, folder: Option<FileId>) -> Rendered {
    let editor = Editor::run(source, folder);
    let mut rendered = match folder {
        Some(folder) if source.settings.at("kustomize").is_none() => {
            Rendered::clone(&kustomize::build_folder(folder, source.lookup))
        }
        Some(folder) => kustomize::build(&editor.kustomization, folder, source.lookup),
        None => {
            let patched =
                kustomize::transform(&source.notes, &editor.kustomization, source.written_in(), source.lookup);
            Rendered { fragments: patched.fragments, ..Rendered::default() }
        }
    };
    rendered.failures.extend(editor.failures);
    rendered
}

struct Editor<'a> {
    source: &'a Source<'a>,
    kustomization: Arc<Value>,
    failures: Vec<Failure>,
}

impl<'a> Editor<'a> {
    fn run(source: &'a Source<'a>, folder: Option<FileId>) -> Self {
        let file = folder.and_then(|folder| kustomize::file_in(folder, source.lookup));
        let own = file.and_then(|file| kustomize::documents(file, source.lookup).values.first().cloned());
        let kustomization = own.unwrap_or_else(|| edit::mapping(&source.settings.origin));
        let mut editor = Self { source, kustomization, failures: Vec::new() };
        let Some(settings) = source.settings.at("kustomize") else { return editor };

        for key in ["namePrefix", "nameSuffix", "namespace"] {
            if let Some(value) = settings.at(key).filter(|value| value.text() != Some("")) {
                edit::set(&mut editor.kustomization, &[key], value.clone());
            }
        }
        for image in settings.items_at("images") {
            editor.set_image(&filled(image, source));
        }
        for replica in settings.items_at("replicas") {
            let mut entry = replica.clone();
            if let Some((count, text)) = replica.at("count").and_then(|count| Some((count, count.text()?))) {
                edit::set(&mut entry, &["count"], edit::bare(text, &count.origin));
            }
            editor.replace_named("replicas", entry);
        }
        editor.add_labels(settings);
        editor.add_pairs("commonAnnotations", "forceCommonAnnotations", settings);
        for patch in settings.items_at("patches") {
            editor.append("patches", patch.clone());
        }
        for component in settings.items_at("components") {
            let Some(folder) = folder else { break };
            let is_missing = component.text().is_some_and(|path| !source.lookup.exists(&joined(&folder, path)));
            let is_listed = editor.kustomization.items_at("components").iter().any(|it| it.text() == component.text());
            let is_ignored = is_missing && settings.is_true_at("ignoreMissingComponents");
            if !is_listed && !is_ignored {
                editor.append("components", component.clone());
            }
        }
        editor
    }

    fn append(&mut self, key: &str, item: Arc<Value>) {
        let origin = self.kustomization.at(key).unwrap_or(&item).origin.clone();
        let items = self.kustomization.items_at(key).iter().cloned().chain([item]).collect();
        edit::set(&mut self.kustomization, &[key], edit::list(items, &origin));
    }

    fn replace_named(&mut self, key: &str, item: Arc<Value>) {
        let mut items = self.kustomization.items_at(key).to_vec();
        items.retain(|old| old.text_at("name") != item.text_at("name"));
        edit::set(&mut self.kustomization, &[key], edit::list(items, &item.origin));
        self.append(key, item);
    }

    /// Takes `[name=]image[:tag][@digest]`, as `kustomize edit set image` does.
    fn set_image(&mut self, written: &Arc<Value>) {
        let Some(text) = written.text().or(written.spelling.as_deref()) else { return };
        let (name, image) = text.split_once('=').map_or((None, text), |(name, image)| (Some(name), image));
        let (image, digest) = image.split_once('@').map_or((image, None), |(image, digest)| (image, Some(digest)));
        let tagged = image.rsplit_once(':').filter(|(_, tag)| !tag.contains('/'));
        let (image, tag) = tagged.map_or((image, None), |(image, tag)| (image, Some(tag)));

        let old = self.kustomization.items_at("images").iter().find(|it| it.text_at("name") == name.or(Some(image)));
        let parts =
            [("name", name.or(Some(image))), ("newName", name.and(Some(image))), ("newTag", tag), ("digest", digest)];
        let mut entry = edit::mapping(&written.origin);
        for (key, part) in parts {
            let value = match part {
                None => None,
                Some(KEEP) => old.and_then(|old| old.at(key)).cloned(),
                Some(part) if edit::reason(written).is_some() && part.contains(['$', '{']) => Some(written.clone()),
                Some(part) => Some(edit::text(part, &written.origin)),
            };
            if let Some(value) = value {
                edit::set(&mut entry, &[key], value);
            }
        }
        self.replace_named("images", entry);
    }

    fn add_labels(&mut self, settings: &Value) {
        if !settings.is_true_at("labelWithoutSelector") {
            return self.add_pairs("commonLabels", "forceCommonLabels", settings);
        }
        let Some(labels) = settings.at("commonLabels") else { return };
        let pairs = edit::map_scalars(labels, &mut |value| Some(filled(value, self.source)));
        let includes_templates = Content::Bool(settings.is_true_at("labelIncludeTemplates"));
        let mut entry = edit::mapping(&labels.origin);
        edit::set(&mut entry, &["pairs"], pairs.unwrap_or_else(|| labels.clone()));
        edit::set(&mut entry, &["includeTemplates"], Value::new(includes_templates, labels.origin.clone()));
        self.append("labels", entry);
    }

    /// `switch` is the setting without which a key that the kustomization has already is refused.
    fn add_pairs(&mut self, key: &'static str, switch: &'static str, settings: &Value) {
        let has_variables = key == "commonLabels" || settings.is_true_at("commonAnnotationsEnvsubst");
        for (name, value) in settings.at(key).and_then(|pairs| pairs.entries()).into_iter().flatten() {
            if self.kustomization.at(key).is_some_and(|own| own.get(name).is_some()) && !settings.is_true_at(switch) {
                let cause = Cause::Argo(ArgoFailure::KeyInKustomization { name: name.clone(), switch });
                self.failures.push(Failure { at: value.origin.key_range(), cause });
            }
            let value = if has_variables { filled(value, self.source) } else { value.clone() };
            edit::set(&mut self.kustomization, &[key, name], value);
        }
    }
}
