//! Looks for a name in all the manifests, scripts and documents of a workspace.

use std::path::Path;
use std::sync::Arc;

use memchr::memmem::Finder;
use yamlens_deploy::index;
use yamlens_model::endings::{is_terraform_code, is_yaml_file};
use yamlens_model::scripts::is_script;
use yamlens_workspace::{FileId, Lookup, Query};

use super::Judge;

/// Beside manifests and scripts, these files may say how an object is made.
const NOTE_ENDINGS: [&str; 8] = ["md", "txt", "adoc", "rst", "tf", "hcl", "nix", "j2"];

/// What stands before the name in kubectl's commands.
const CREATING: [&str; 5] = ["secret generic", "secret tls", "secret docker-registry", "create configmap", "create cm"];

#[derive(Default, PartialEq, Eq)]
pub(super) struct Occurrences {
    /// The file of each.
    files: Vec<FileId>,
    /// One of them is in a command such as `kubectl create secret generic NAME`.
    pub is_created_by_command: bool,
    /// One of them is in Terraform's code, or is a key in a chart's values, which take objects as mappings by name.
    pub is_given_to_maker: bool,
}

impl Occurrences {
    pub(super) fn is_single(&self) -> bool {
        self.files.len() == 1
    }

    pub(super) fn are_all_in(&self, folders: &[&Path]) -> bool {
        self.files.iter().all(|file| folders.iter().any(|folder| file.starts_with(folder)))
    }
}

impl Judge<'_> {
    /// This reads the whole workspace, so it is the last thing to ask.
    pub(super) fn occurrences(&self, name: &str) -> Arc<Occurrences> {
        let workspace = index::workspace_of(&self.cluster.id.path(), self.lookup);
        workspace.map(|workspace| self.lookup.get(&OccurrencesOf { workspace, name: name.into() })).unwrap_or_default()
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct OccurrencesOf {
    workspace: FileId,
    name: Box<str>,
}

impl Query for OccurrencesOf {
    type Value = Occurrences;

    fn compute(&self, lookup: &Lookup<'_>) -> Occurrences {
        let is_in_name = |c: char| c.is_ascii_alphanumeric() || c == '-';
        let (finder, mut found) = (Finder::new(self.name.as_bytes()), Occurrences::default());
        for file in lookup.workspace_files(&self.workspace).iter().filter(|file| may_tell_of_objects(file)) {
            lookup.stop_if_cancelled();
            let text = lookup.read(file).unwrap_or_default();
            let is_values = file.file_name().is_some_and(|name| name.to_string_lossy().contains("values"));
            for start in finder.find_iter(text.as_bytes()) {
                let (before, after) = (&text[..start], &text[start + self.name.len()..]);
                if before.ends_with(is_in_name) || after.starts_with(is_in_name) {
                    continue;
                }
                let command = before.trim_end_matches([' ', '"', '\'']);
                found.is_created_by_command |= CREATING.iter().any(|words| command.ends_with(words));
                let is_key = after.starts_with(':') && before.trim_end_matches(' ').ends_with('\n');
                found.is_given_to_maker |=
                    (is_values && is_key) || (is_terraform_code(file) && is_name_attribute(before));
                found.files.push(FileId::new(file));
            }
        }
        found
    }

    fn is_unchanged(old: &Occurrences, new: &Occurrences) -> bool {
        old == new
    }
}

/// Whether a line of Terraform's begins with `name = "`.
fn is_name_attribute(before: &str) -> bool {
    let start = before.rsplit('\n').next().unwrap_or_default();
    start.split_whitespace().eq(["name", "=", "\""])
}

fn may_tell_of_objects(file: &Path) -> bool {
    is_script(file)
        || file.extension().is_some_and(|ending| NOTE_ENDINGS.iter().any(|known| ending == *known))
        || is_yaml_file(file)
}
