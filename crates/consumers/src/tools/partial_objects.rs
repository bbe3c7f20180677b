//! Tells whether a manifest holds only parts of objects. No deployment reads it, so names and neighbours are all the
//! evidence there is.

use yamlens_model::endings::KUSTOMIZATION_NAMES;
use yamlens_model::extent::segments_of;
use yamlens_model::file::File;
use yamlens_syntax::Node;

use crate::scripts::is_completed_by_script;

/// As a word in a file's name, or as the name of a folder just above it, these say that it holds parts of objects.
const WORDS_FOR_PARTS: [&str; 12] = [
    "patch",
    "overlay",
    "override",
    "snippet",
    "fragment",
    "partial",
    "excerpt",
    "mixin",
    "assert",
    "_template",
    "scaffold",
    "skeleton",
];

/// How many of a file's folders are looked at for those words.
const NAMED_WITHIN: usize = 5;

/// How many of an object's segments are searched for signs that it is a part.
const SIGNS_WITHIN: usize = 64;

/// How many folders, from a file's own upwards, are searched for a kustomization that may take it in.
const KUSTOMIZED_WITHIN: usize = 3;

pub(super) fn may_be_part(object: Node<'_>, file: File<'_>) -> bool {
    file.nesting > 0
        || is_named_as_part(file)
        || is_near_kustomization(file)
        // Its kustomization is written by something else, such as Terraform.
        || file.folder().is_some_and(|folder| folder.ends_with("kustomize"))
        || says_it_is_part(object, file)
        || file.usage().is_among_picked_files
        || is_completed_by_script(file)
}

pub(super) fn looks_like_patch(file: File<'_>) -> bool {
    is_named_as_part(file) && is_near_kustomization(file)
}

fn is_named_as_part(file: File<'_>) -> bool {
    let is_word_for_parts = |word: &str| {
        let mut endings = WORDS_FOR_PARTS.iter().filter_map(|known| word.strip_prefix(known));
        endings.any(|ending| matches!(ending, "" | "s" | "es"))
    };
    let folders = file.folder().into_iter().flat_map(|folder| folder.iter().rev().take(NAMED_WITHIN));
    let name = file.name().to_ascii_lowercase();
    let words = name.split(|c: char| !c.is_ascii_alphabetic());
    // Spark and Airflow complete a pod template themselves.
    let is_pod_template = name.replace(['-', '_'], "").contains("podtemplate");
    is_pod_template || words.chain(folders.filter_map(|folder| folder.to_str())).any(is_word_for_parts)
}

fn is_near_kustomization(file: File<'_>) -> bool {
    let mut folders = file.folder().into_iter().flat_map(|folder| folder.ancestors().take(KUSTOMIZED_WITHIN));
    folders.any(|folder| KUSTOMIZATION_NAMES.iter().any(|name| file.lookup.exists(&folder.join(name))))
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
    segments_of(object, file.source)
        .take(SIGNS_WITHIN)
        .any(|index| file.source.segment(index).text().lines().any(is_sign))
}
