//! How the API server judges an object's structure, and which files hold whole objects.

use std::sync::LazyLock;

use yamlens_schema::{BuiltInKind, Field, KubernetesRelease, Source};
use yamlens_syntax::Node;

use super::kubernetes::{is_object, object_around};
use super::kustomization;
use crate::consumers::{Grade, Strictness, Structure, schemas};
use crate::model::extent::segments_of;
use crate::model::file::File;
use crate::model::path::Path;
use crate::model::validation::{Validation, Validations};

static VALIDATIONS: LazyLock<Validations> =
    LazyLock::new(|| Validations::parse(include_str!("kubernetes_validation.txt")));

const JUDGE: &str = "the API server";

/// In the name of a file or of its folder, these say that it holds parts of objects.
const WORDS_FOR_PARTS: [&str; 8] =
    ["patch", "overlay", "override", "snippet", "fragment", "partial", "excerpt", "mixin"];

/// How many folders, from a file's own upwards, are searched for a kustomization that may take it in.
const KUSTOMIZED_WITHIN: usize = 3;

/// The keys by which a strategic merge patch says how it is to be merged.
const PATCH_DIRECTIVES: [&str; 4] = ["$patch", "$retainKeys", "$setElementOrder/", "$deleteFromPrimitiveList/"];

pub(super) struct ApiServer;

impl Structure for ApiServer {
    fn strictness(&self, field: &Field, path: Path<'_>, file: File<'_>) -> Strictness {
        let strict = Strictness { has_excerpts: true, ..Strictness::all(JUDGE, Grade::REJECTED) };
        let is_untyped = *field == yamlens_schema::kubernetes_object();
        if is_untyped || object_around(path).is_some_and(|object| !has_types(object, file)) {
            // Many tools that are not Kubernetes have an `apiVersion`, a `kind` and a `metadata` of their own.
            let shapes = Grade::GUESSED;
            return Strictness { shapes, unknown_fields: Grade::GUESSED, ..Strictness::all(JUDGE, Grade::OFF) };
        }
        let is_pinned = file.extra.kubernetes_version.is_some_and(|release| release <= KubernetesRelease::NEWEST);
        match field.source() {
            Source::Kubernetes if is_pinned => strict,
            source if source.is_snapshot() => {
                Strictness { shapes: Grade::REJECTED, has_excerpts: true, ..Strictness::all(JUDGE, Grade::SNAPSHOT) }
            }
            _ => Strictness { unknown_fields: Grade::REJECTED_UNLESS_NEWER, ..strict },
        }
    }

    fn allows_key(&self, path: Path<'_>, _value: Node<'_>) -> bool {
        PATCH_DIRECTIVES.iter().any(|directive| path.last_key().starts_with(directive))
    }

    fn is_object(&self, path: Path<'_>) -> bool {
        is_object(path)
    }

    fn is_whole(&self, object: Node<'_>, file: File<'_>) -> bool {
        file.nesting == 0 && !is_named_as_part(file) && !is_near_kustomization(file) && !says_it_is_part(object, file)
    }

    fn validation(&self, collection: Node<'_>, path: Path<'_>) -> Option<&'static Validation> {
        if !is_object(path) {
            return None;
        }
        let (version, kind) = (collection.get_text("apiVersion")?, collection.get_text("kind")?);
        let is_custom = || version.contains('.') && BuiltInKind::get(&version, &kind).is_none();
        VALIDATIONS.get(&format!("{version} {kind}")).or_else(|| VALIDATIONS.get("Object").filter(|_| is_custom()))
    }

    fn has_kinds(&self) -> bool {
        true
    }
}

/// Whether the object is of a built-in kind, or of one whose definition is at hand.
fn has_types(object: Node<'_>, file: File<'_>) -> bool {
    match (object.get_text("apiVersion"), object.get_text("kind")) {
        (Some(version), Some(kind)) => {
            yamlens_schema::kubernetes(&version, &kind).is_some()
                || schemas::custom_resource(&version, &kind, file).is_some()
        }
        (None, Some(kind)) => yamlens_schema::kubernetes_kind(&kind).is_some(),
        (_, None) => false,
    }
}

fn is_named_as_part(file: File<'_>) -> bool {
    let folders = file.folder().into_iter().flat_map(|folder| folder.iter().rev().take(2));
    let mut names = folders.filter_map(|name| name.to_str()).chain([file.name()]).map(str::to_ascii_lowercase);
    // A dispatcher is no patch.
    names.any(|name| WORDS_FOR_PARTS.iter().any(|word| name.replace("dispatch", "").contains(word)))
}

fn is_near_kustomization(file: File<'_>) -> bool {
    let mut folders = file.folder().into_iter().flat_map(|folder| folder.ancestors().take(KUSTOMIZED_WITHIN));
    folders.any(|folder| kustomization::FILE_NAMES.iter().any(|name| file.lookup.exists(&folder.join(name))))
}

/// Whether it has a patch's directive, a ytt annotation, or dots that stand for lines that were left out.
fn says_it_is_part(object: Node<'_>, file: File<'_>) -> bool {
    let stands_for_more = |line: &str| {
        let remark = line.trim().trim_start_matches(['#', ' ', '[', '(', '<']);
        remark.starts_with("...") || remark.starts_with('…')
    };
    let is_sign = |line: &str| {
        let is_document_end = line.trim_end() == "...";
        line.contains("#@") || line.contains("$patch") || (stands_for_more(line) && !is_document_end)
    };
    segments_of(object, file.source).any(|index| file.source.segment(index).text().lines().any(is_sign))
}
