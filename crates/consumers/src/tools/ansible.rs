//! Ansible's playbooks, tasks, variables and inventories, which PyYAML reads.

use std::path::PathBuf;

use yamlens_model::endings::is_yaml_file;
use yamlens_model::expectation::{Expectation, Meaning, Otherwise};
use yamlens_model::path::Path;
use yamlens_readers::{Reader, Value};
use yamlens_schema::Accepts;
use yamlens_syntax::{Kind, Node};
use yamlens_workspace::{Lookup, Query};

use super::ansible_modules;
use crate::Scalar;
use crate::candidate::{Candidate, sample};
use crate::idioms::{is_octal_mode, is_timestamp};
use crate::{Braces, Consumer, Idiom, Profile, RepeatedKey};

const ROLE_FOLDERS: [&str; 5] = ["tasks", "handlers", "defaults", "vars", "meta"];
const ANSIBLE_FOLDERS: [&str; 4] = ["group_vars", "host_vars", "playbooks", "molecule"];
const TASK_KEYS: [&str; 22] = [
    "hosts",
    "import_playbook",
    "become",
    "register",
    "set_fact",
    "include_tasks",
    "import_tasks",
    "include_role",
    "with_items",
    "notify",
    "changed_when",
    "delegate_to",
    "ignore_errors",
    "apt",
    "yum",
    "dnf",
    "copy",
    "lineinfile",
    "get_url",
    "unarchive",
    "systemd",
    "loop",
];

/// How many files of a folder are searched for the playbook that names a file.
const MAX_PLAYBOOKS: usize = 50;

pub(super) struct Ansible;

/// Whether a folder is in a project with an `ansible.cfg` or a `galaxy.yml`.
#[derive(Clone, PartialEq, Eq, Hash)]
struct InProject(PathBuf);

impl Query for InProject {
    type Value = bool;

    fn compute(&self, lookup: &Lookup<'_>) -> bool {
        let mut folders = self.0.ancestors().take(3);
        folders.any(|folder| ["ansible.cfg", "galaxy.yml"].iter().any(|name| lookup.exists(&folder.join(name))))
    }
}

/// Whether a playbook in a file's folder, or in the one above, names that file.
#[derive(Clone, PartialEq, Eq, Hash)]
struct NamedByPlaybook(PathBuf);

impl Query for NamedByPlaybook {
    type Value = bool;

    fn compute(&self, lookup: &Lookup<'_>) -> bool {
        self.0.ancestors().skip(1).take(2).any(|folder| {
            let Ok(relative) = self.0.strip_prefix(folder) else { return false };
            let names_file = |line: &str| {
                let last_word = line.split_whitespace().next_back().unwrap_or_default();
                relative.as_os_str() == last_word.trim_matches(['"', '\'']).trim_start_matches("./")
            };
            let is_hosts = |line: &str| line.starts_with("- hosts:") || line.starts_with("  hosts:");
            let files = lookup.list(folder, false).into_iter().filter(|file| is_yaml_file(file));
            let mut texts = files.take(MAX_PLAYBOOKS).filter_map(|file| lookup.read(&file).ok());
            texts.any(|text| text.lines().any(is_hosts) && text.lines().any(names_file))
        })
    }
}

impl Consumer for Ansible {
    fn profile(&self) -> &'static Profile {
        const {
            &Profile {
                types_by_path: true,
                prints_point_zero: true,
                repeated_key: Some(RepeatedKey::LastWins("Ansible")),
                braces: Braces::JinjaAfterYaml,
                drops_lone_backslash: true,
                ..Profile::new("ansible", "Ansible", Some(Reader::PyYaml))
            }
        }
    }

    fn recognise(&self, candidate: &Candidate<'_>) -> Option<String> {
        let mut keys = sample(candidate.root, Kind::Sequence)
            .flat_map(|item| item.children().take(16))
            .filter_map(|child| child.key)
            .map(Node::written);
        if keys.any(|key| TASK_KEYS.contains(&key) || key.starts_with("ansible.") || key.starts_with("community.")) {
            return Some("it is a list of plays or tasks".into());
        }
        if candidate.get("all").is_some_and(|group| group.get("hosts").or(group.get("children")).is_some()) {
            return Some("it is an inventory".into());
        }
        if candidate.stem() == "requirements" && (candidate.has("roles") || candidate.has("collections")) {
            return Some("it lists the roles or collections to install".into());
        }
        let (file, folder) = (candidate.file, candidate.file.folder()?);
        let near: Vec<&str> = candidate.folders().take(6).collect();
        let in_role = near.iter().position(|name| ROLE_FOLDERS.contains(name)).is_some_and(|at| {
            let role = folder.ancestors().nth(at + 1).unwrap_or(folder);
            near[at..].contains(&"roles")
                || ["tasks/main.yml", "tasks/main.yaml"].iter().any(|name| file.lookup.exists(&role.join(name)))
        });
        if in_role || near.iter().take(3).any(|name| ANSIBLE_FOLDERS.contains(name)) {
            return Some("it is in one of Ansible's folders".into());
        }
        let may_be_included =
            candidate.stem().contains("vars") || near.first().is_some_and(|name| ROLE_FOLDERS.contains(name));
        if may_be_included && *file.lookup.get(&NamedByPlaybook(file.path?.into())) {
            return Some("a playbook names it".into());
        }
        let in_project = *file.lookup.get(&InProject(folder.into()));
        (in_project && !file.name().starts_with('.')).then(|| "it is in an Ansible project".into())
    }

    fn expectation(&self, path: Path<'_>, _declared: Option<Accepts>) -> Option<Expectation> {
        let key = path.0.last()?.key.as_deref().unwrap_or_default();
        if key == "mode" || ["file_mode", "dir_mode", "directory_mode"].iter().any(|name| key.ends_with(name)) {
            let accepts = Accepts { string: true, ..Accepts::INTEGER };
            return Some(Expectation::new(accepts, Otherwise::Converted).meaning(Meaning::FileMode));
        }
        if ansible_modules::takes_only_text(path) {
            return Some(Expectation::new(Accepts::STRING, Otherwise::RejectedBy("Ansible")));
        }
        let is_wanted_version = path.matches("roles/*/version") || path.matches("collections/*/version");
        (is_wanted_version || ansible_modules::takes_text(path)).then_some(Expectation::TEXT)
    }

    /// As Python's `str` does.
    fn prints(&self, value: &Value) -> Option<String> {
        match value {
            Value::Bool(true) => Some("True".into()),
            Value::Bool(false) => Some("False".into()),
            _ => None,
        }
    }

    fn idiom(&self, scalar: &Scalar<'_>) -> Option<Idiom> {
        // A date without a time is printed again as it was written.
        let is_date = is_timestamp(scalar) && !scalar.text.contains(':');
        if is_date && scalar.wants_string() {
            return Some(Idiom::Tolerated);
        }
        if scalar.is_key || scalar.wants_string() || ansible_modules::may_become_text(scalar.path) {
            return None;
        }
        let is_switch = matches!(scalar.read(Reader::PyYaml), Value::Bool(_));
        is_octal_mode(scalar).then_some(Idiom::Customary).or(is_switch.then_some(Idiom::Switch))
    }
}
