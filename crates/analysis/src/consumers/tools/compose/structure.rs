//! How strictly Compose takes the structure of a file, which it may merge with others first.

use std::sync::LazyLock;

use yamlens_schema::Field;
use yamlens_syntax::{Kind, Node};

use super::{JUDGE, has_compose_name, is_merged, is_merged_loosely};
use crate::consumers::{Grade, Strictness, Structure};
use crate::model::file::File;
use crate::model::path::Path;
use crate::model::validation::{Validation, Validations};

static VALIDATIONS: LazyLock<Validations> = LazyLock::new(|| Validations::parse(include_str!("validation.txt")));

/// The lists in which Compose lets an item stand twice. It drops the repeats before it validates.
const LISTS_WITH_REPEATS: [&str; 21] = [
    "aliases",
    "annotations",
    "args",
    "cap_add",
    "cap_drop",
    "configs",
    "devices",
    "dns",
    "dns_opt",
    "dns_search",
    "env_file",
    "environment",
    "expose",
    "labels",
    "link_local_ips",
    "links",
    "ports",
    "profiles",
    "sysctls",
    "tmpfs",
    "volumes",
];

pub(super) struct Loader;

impl Structure for Loader {
    fn strictness(&self, _field: &Field, path: Path<'_>, file: File<'_>) -> Strictness {
        // Other tools have `services` with an `image` too.
        let mut strictness = match has_compose_name(file) {
            true => Strictness::all(JUDGE, Grade::REJECTED_UNLESS_NEWER),
            false => Strictness::all(JUDGE, Grade::GUESSED),
        };
        let is_list = path.value().is_some_and(|value| value.kind() == Kind::Sequence);
        if is_list && (LISTS_WITH_REPEATS.contains(&path.last_key()) || is_merged(path, file)) {
            strictness.values = Grade::OFF;
        }
        if is_merged_loosely(path, file) {
            strictness.shapes = Grade::SNAPSHOT;
        }
        if is_merged(path, file) {
            strictness.missing_fields = Grade::OFF;
        } else if path.matches("*/*") {
            // Compose asks for an image or a source only when it has merged all the files that it is given.
            strictness.missing_fields = if may_be_completed(path, file) { Grade::OFF } else { Grade::SNAPSHOT };
        }
        strictness
    }

    fn is_object(&self, path: Path<'_>) -> bool {
        matches!(path.0.len(), 0 | 2)
    }

    fn is_whole(&self, _object: Node<'_>, file: File<'_>) -> bool {
        file.nesting == 0
    }

    fn validation(&self, _collection: Node<'_>, path: Path<'_>) -> Option<&'static Validation> {
        VALIDATIONS.get("File").filter(|_| path.0.is_empty())
    }
}

/// Whether another Compose file lies beside this one, or the service is so bare that it can only amend another's.
fn may_be_completed(path: Path<'_>, file: File<'_>) -> bool {
    let only_amends =
        path.matches("services/*") && path.value().is_some_and(|service| service.children().nth(1).is_none());
    let neighbours = file.folder().map(|folder| file.lookup.list(folder, false)).unwrap_or_default();
    let is_compose_file = |name: &str| name != file.name() && name.contains("compose") && name.contains(".y");
    only_amends || neighbours.iter().filter_map(|path| path.file_name()?.to_str()).any(is_compose_file)
}
