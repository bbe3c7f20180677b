//! What Flux makes of a HelmRelease.

use std::sync::Arc;

use base64::Engine;
use sha2::{Digest, Sha256};
use yamlens_model::value::{Content, Reason, Step, Value};
use yamlens_workspace::{FileId, joined};

use super::chart_source::{self, ChartSource};
use super::post_build::add_metadata;
use crate::edit;
use crate::helm::set::Typing;
use crate::index::Input;
use crate::kustomize::{self};
use crate::nested_text::with_placeholders_unknown;
use crate::release::{Installer, Release, Setting, known_text};
use crate::rendered::{Cause, Failure, Object, ReleaseFailure, Rendered};
use crate::tool::{Declared, Tool};

/// Helm takes no longer name.
const MAX_NAME_BYTES: usize = 53;

pub struct HelmRelease;

impl Tool for HelmRelease {
    fn label(&self) -> &'static str {
        "HelmRelease"
    }

    fn declares(&self, object: &Object) -> bool {
        object.kind() == "HelmRelease" && object.group() == "helm.toolkit.fluxcd.io"
    }

    fn inputs(&self, _: &Declared<'_>) -> Vec<Input> {
        Vec::new()
    }

    fn releases(&self, declared: &Declared<'_>) -> Vec<Release> {
        vec![release(declared)]
    }

    /// It always has one, to label each object with its release.
    fn has_post_renderer(&self) -> bool {
        true
    }

    /// Its source and its ConfigMaps may come from the deployments beside it, which only the last step sees.
    fn build(&self, _: &Declared<'_>) -> Arc<Rendered> {
        Arc::default()
    }

    fn finish(&self, _: Arc<Rendered>, declared: &Declared<'_>) -> Arc<Rendered> {
        let object = &declared.object.value;
        let mut rendered = release(declared).render(declared.lookup);
        for post_renderer in object.items_at("spec/postRenderers") {
            let Some(kustomization) = post_renderer.at("kustomize") else { continue };
            rendered = kustomize::transform(
                &rendered,
                &with_old_patches_unknown(kustomization),
                object.origin.file,
                declared.lookup,
            );
        }
        if let Some(metadata) = object.at("spec/commonMetadata") {
            rendered.objects.iter_mut().for_each(|object| add_metadata(object, metadata));
        }
        if let Some(namespace) = object.at("spec/targetNamespace").or(object.at("metadata/namespace")) {
            rendered.set_default_namespace(namespace);
        }
        Arc::new(rendered)
    }
}

/// The beta versions of Flux take patches as objects under these keys, where Kustomize takes paths and texts.
fn with_old_patches_unknown(kustomization: &Arc<Value>) -> Arc<Value> {
    let Some(mut entries) = kustomization.entries().cloned() else { return kustomization.clone() };
    for key in ["patchesStrategicMerge", "patchesJson6902"] {
        if let Some(old) = entries.remove(key) {
            let reason = Reason::NotModelled("a patch in the form of Flux's beta versions");
            entries.insert("patches".into(), old.with_content(Content::Unknown(reason)));
        }
    }
    kustomization.with_content(Content::Map(entries))
}

fn release(declared: &Declared<'_>) -> Release {
    let object = &declared.object.value;
    let spec = object.at("spec").unwrap_or(object);
    let source = chart_source::find(declared);
    let mut release = Release::new(Installer::Flux, source.chart.clone(), source.named_at.clone());
    release.has_other_revision = source.has_other_revision;
    release.name = release_name(object);
    release.set_namespace(spec.at("targetNamespace").or(object.at("metadata/namespace")));
    release.includes_crds = spec.text_at("install/crds") != Some("Skip") && !spec.is_true_at("install/skipCRDs");
    release.includes_tests = spec.is_true_at("test/enable");
    release.skips_schema =
        spec.is_true_at("install/disableSchemaValidation") || spec.is_true_at("upgrade/disableSchemaValidation");
    if let Some((entry, path)) = &source.missing {
        release.note_missing(entry, *path);
    }
    add_files(&mut release, &source, declared);

    release.add_if_unknown(spec.at("valuesFrom"));
    let mut targeted = Vec::new();
    for reference in spec.items_at("valuesFrom") {
        let Some(text) = referenced_text(reference, &mut release, declared) else { continue };
        let text =
            if reference.text_at("kind") == Some("Secret") { edit::with_step(text, Step::FromSecret) } else { text };
        match (reference.at("targetPath"), edit::reason(&text)) {
            (Some(path), _) => targeted.push((path, text, reference.is_true_at("literal"))),
            (None, Some(reason)) if text.spelling.is_none() || reason == Reason::Encrypted => {
                let subject = format!("the {}", reference.text_at("kind").unwrap_or("object"));
                release.add_unknown(reference.at("name").unwrap_or(reference), &subject, reason);
            }
            (None, _) => release.add_text(&text, declared.lookup),
        }
    }
    match spec.at("values") {
        Some(values) if declared.cluster.has_known_parent() => release.add_mapping(values),
        Some(values) => release.add_mapping(&through_unseen_kustomization(values)),
        None => {}
    }
    for (path, text, is_literal) in targeted {
        add_at_path(&mut release, path, &text, is_literal);
    }
    if let Some(reason) = declared.object.doubt {
        release.add_unknown(&edit::mapping(&spec.origin), "a patch to the HelmRelease", reason);
    }
    release
}

/// Flux applies a manifest through Kustomize, which keeps a bare `yes` as text, and may fill in its variables.
fn through_unseen_kustomization(values: &Arc<Value>) -> Arc<Value> {
    let mut keep_word = |scalar: &Arc<Value>| {
        let word = scalar.text().filter(|_| matches!(scalar.content, Content::Bool(_)))?;
        Some(edit::bare(word, &scalar.origin))
    };
    let values = edit::map_scalars(values, &mut keep_word).unwrap_or_else(|| values.clone());
    with_placeholders_unknown(&values, &["${"], Reason::Placeholder)
}

fn release_name(object: &Value) -> Option<String> {
    let name = match (object.at("spec/releaseName"), object.at("spec/targetNamespace")) {
        (Some(name), _) => known_text(name)?.to_owned(),
        (None, Some(namespace)) => format!("{}-{}", known_text(namespace)?, known_text(object.at("metadata/name")?)?),
        (None, None) => known_text(object.at("metadata/name")?)?.to_owned(),
    };
    if name.len() <= MAX_NAME_BYTES {
        return Some(name);
    }
    let hash: String = Sha256::digest(&name).iter().take(6).map(|byte| format!("{byte:02x}")).collect();
    Some(format!("{}-{hash}", name.get(..MAX_NAME_BYTES - hash.len() - 1)?))
}

/// `valuesFiles` are merged into the chart, in the place of its own `values.yaml`.
fn add_files(release: &mut Release, source: &ChartSource, declared: &Declared<'_>) {
    let Some(settings) = &source.settings else { return };
    for entry in settings.items_at("valuesFiles") {
        let path = known_text(entry).ok_or(Reason::Placeholder);
        let file = path.and_then(|path| Ok(joined(&source.top.ok_or(Reason::Remote)?, path.trim_start_matches('/'))));
        match file.map(|file| FileId::new(&file)) {
            Ok(file) if declared.lookup.exists(&file) => release.add_file(file, declared.lookup),
            Ok(_) if settings.is_true_at("ignoreMissingValuesFiles") => {}
            Ok(file) => release.add_missing_file(entry, file),
            Err(reason) => release.add_unknown(entry, "the values file", reason),
        }
    }
    release.replaces_defaults = !release.layers.is_empty();
}

/// The text under the key that an item of `valuesFrom` names. `None` if Flux passes over the item.
fn referenced_text(reference: &Value, release: &mut Release, declared: &Declared<'_>) -> Option<Arc<Value>> {
    let unknown = |reason: Reason| Some(edit::unknown(reason, &reference.origin));
    let Some((kind, name)) = reference.text_at("kind").zip(reference.text_at("name")) else {
        return unknown(Reason::Placeholder);
    };
    let holder = match declared.cluster.find(kind, declared.object.namespace(), name) {
        Some(found) if !found.is_guess && found.object.doubt.is_none() => found.object.value,
        _ => return unknown(Reason::Missing),
    };
    let Some(key) = reference.at("valuesKey").map_or(Some("values.yaml"), |key| known_text(key)) else {
        return unknown(Reason::Placeholder);
    };
    let under = |mapping: &str| holder.at(mapping)?.get(key);
    match (under("stringData"), under("data")) {
        (None, Some(encoded)) if kind == "Secret" => return Some(decoded(encoded)),
        (Some(text), _) | (None, Some(text)) => return Some(text.clone()),
        (None, None) => {}
    }
    let mappings = ["data", "stringData"].into_iter().filter_map(|mapping| holder.at(mapping));
    let known: Vec<String> = mappings.filter_map(|it| it.entries()).flatten().map(|(key, _)| key.to_string()).collect();
    // An empty one is there for a controller to fill.
    if known.is_empty() || known.iter().any(|key| key.contains("${")) {
        return unknown(Reason::Runtime);
    }
    if reference.is_true_at("optional") {
        return None;
    }
    let at = reference.at("valuesKey").or(reference.at("name"))?.origin.range();
    let failure = ReleaseFailure::MissingKey { kind: kind.into(), name: name.into(), key: key.into(), known };
    release.notes.failures.push(Failure { at, cause: Cause::Release(failure) });
    unknown(Reason::Missing)
}

fn decoded(encoded: &Value) -> Arc<Value> {
    let Some(text) = encoded.text() else {
        return edit::unknown(edit::reason(encoded).unwrap_or(Reason::Broken), &encoded.origin);
    };
    let bytes = base64::engine::general_purpose::STANDARD.decode(text.replace('\n', "")).ok();
    match bytes.and_then(|bytes| String::from_utf8(bytes).ok()) {
        Some(text) => encoded.with_content(Content::Text(text.into())),
        None => edit::unknown(Reason::Broken, &encoded.origin),
    }
}

/// Flux types the text as `--set` does, unless it has quotes of its own.
fn add_at_path(release: &mut Release, path: &Value, value: &Arc<Value>, is_literal: bool) {
    let text = value.text().unwrap_or_default();
    let is_quoted = ['\'', '"'].iter().any(|quote| text.starts_with(*quote) && text.ends_with(*quote));
    if is_quoted && !is_literal {
        let inner = edit::text(text.trim_matches(['\'', '"']), &value.origin);
        return release.add_setting(path.text(), &inner, Setting::Raw(Typing::Text));
    }
    release.add_setting(path.text(), value, if is_literal { Setting::Literal } else { Setting::Raw(Typing::Guessed) });
}
