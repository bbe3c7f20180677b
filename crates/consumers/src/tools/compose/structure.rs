//! How strictly Compose takes the structure of a file, which it may merge with others first.

use std::sync::LazyLock;

use yamlens_model::Severity;
use yamlens_model::file::File;
use yamlens_model::path::Path;
use yamlens_model::validation::{Validation, Validations};
use yamlens_schema::Field;
use yamlens_syntax::{Kind, Node};

use super::{BASE_FILES, JUDGE, has_compose_name, is_merged, is_merged_loosely};
use crate::{Grade, Reference, Strictness, Structure};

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

/// How many folders above a file's own are searched for one that includes it.
const INCLUDED_WITHIN: usize = 3;

pub(super) struct Loader;

impl Structure for Loader {
    fn strictness(&self, _field: &Field, path: Path<'_>, file: File<'_>) -> Strictness {
        // Other tools have `services` with an `image` too.
        let mut strictness = if has_compose_name(file) {
            Strictness::all(JUDGE, Grade::REJECTED_UNLESS_NEWER)
        } else {
            Strictness::all(JUDGE, Grade::GUESSED)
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
            strictness.missing_fields = if may_be_completed(path, file) {
                Grade::OFF
            } else if path.value().is_some_and(has_profiles) {
                Grade::NOTED
            } else {
                Grade::SNAPSHOT
            };
        }
        strictness
    }

    fn is_object(&self, path: Path<'_>) -> bool {
        matches!(path.0.len(), 0 | 2)
    }

    fn is_whole(&self, _object: Node<'_>, file: File<'_>) -> bool {
        file.nesting == 0
    }

    fn reference(&self, path: Path<'_>, is_key: bool, file: File<'_>) -> Option<Reference> {
        let [services, _, list, item] = path.0 else { return None };
        let (section, name_in): (_, fn(&str) -> Option<&str>) = match list.key.as_deref()? {
            _ if !services.is("services") || is_key != item.key.is_some() => return None,
            "depends_on" => ("services", |name| Some(name)),
            "networks" => ("networks", |name| (name != "default").then_some(name)),
            "secrets" if !is_key => ("secrets", |name| Some(name)),
            "configs" if !is_key => ("configs", |name| Some(name)),
            "volumes" if !is_key => ("volumes", named_volume),
            _ => return None,
        };
        // Any file can be given to Compose together with another, so the name may yet be defined.
        let is_optional = is_key && path.value().is_some_and(|dependency| dependency.get("required").is_some());
        let name = if is_key { item.key.clone() } else { path.value().map(Node::text) };
        let has_own_folder = || section == "services" && name.is_some_and(|name| has_folder_beside(&name, file));
        let may_be_elsewhere = is_merged(path, file) || file.nesting > 0 || has_neighbour(file) || has_own_folder();
        let grade = if may_be_elsewhere {
            Grade::OFF
        } else if has_profiles(list.collection) {
            Grade::NOTED
        } else {
            Grade::LIKELY
        };
        (!is_optional && grade != Grade::OFF).then_some(Reference { section, name_in, grade })
    }

    fn unsupported_variable(
        &self,
        field: &Field,
        _path: Path<'_>,
        value: Node<'_>,
        file: File<'_>,
    ) -> Option<(Severity, &'static str)> {
        let accepts = field.accepts();
        let takes_scalar = accepts.string || accepts.integer || accepts.boolean;
        // A tool such as `envsubst` may fill it in before Compose reads the file.
        let is_refused = !takes_scalar && value.is_opaque() && value.tag_span().is_none() && has_compose_name(file);
        is_refused
            .then_some((Severity::Warning, "takes a list or a mapping, but Compose makes only text of a variable"))
    }

    fn validation(&self, _collection: Node<'_>, path: Path<'_>) -> Option<&'static Validation> {
        if path.0.is_empty() { VALIDATIONS.get("File") } else { None }
    }
}

/// Compose leaves such a service out before it looks for an image or a name, unless one of its profiles is asked for.
fn has_profiles(service: Node<'_>) -> bool {
    service.get("profiles").is_some_and(|profiles| profiles.children().next().is_some())
}

/// Whether another Compose file lies beside this one, or the service is so bare that it can only amend another's.
fn may_be_completed(path: Path<'_>, file: File<'_>) -> bool {
    let only_amends =
        path.matches("services/*") && path.value().is_some_and(|service| service.children().nth(1).is_none());
    only_amends || has_neighbour(file)
}

fn has_neighbour(file: File<'_>) -> bool {
    #[derive(Clone, PartialEq, Eq, Hash)]
    struct HasNeighbour;

    *file.cached(&HasNeighbour, |file| {
        let neighbours = file.folder().map(|folder| file.lookup.list(folder, false)).unwrap_or_default();
        let is_compose_file = |name: &str| name != file.name() && name.contains("compose") && name.contains(".y");
        // A dev container's settings lay its file over the project's own.
        let is_overlay = file.folder().into_iter().flatten().any(|name| name == ".devcontainer");
        is_overlay
            || neighbours.iter().filter_map(|path| path.file_name()?.to_str()).any(is_compose_file)
            || is_taken_in(file)
    })
}

/// Whether a service has its own Compose file in a folder beside this file's, so that the two are likely to be joined.
fn has_folder_beside(service: &str, file: File<'_>) -> bool {
    let is_name = service.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c));
    let Some(own) = file.folder().filter(|own| is_name && !own.ends_with(service)) else { return false };
    BASE_FILES.iter().any(|name| file.lookup.exists(&own.with_file_name(service).join(name)))
}

/// Whether a Compose file in a folder above names this one, as `include` and `extends` do.
fn is_taken_in(file: File<'_>) -> bool {
    let Some(path) = file.path else { return false };
    file.folder().into_iter().flat_map(|folder| folder.ancestors().skip(1).take(INCLUDED_WITHIN)).any(|folder| {
        let steps = path.strip_prefix(folder).into_iter().flatten().filter_map(|step| step.to_str());
        let relative = steps.collect::<Vec<_>>().join("/");
        BASE_FILES.iter().any(|name| file.lookup.read(&folder.join(name)).is_ok_and(|text| text.contains(&relative)))
    })
}

/// The volume in `rows:/var/lib/rows`. Anything else before the colon is a path, or a Windows drive.
fn named_volume(mount: &str) -> Option<&str> {
    let (source, _) = mount.split_once(':')?;
    let is_name = source.chars().all(|c| c.is_ascii_alphanumeric() || "_-.".contains(c));
    (is_name && source.len() > 1 && !source.starts_with('.')).then_some(source)
}
