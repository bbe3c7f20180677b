//! Scripts are never run or parsed. This tells which files are scripts, and whether a text speaks of a name.

use std::path::Path;

use crate::endings::is_yaml_file;

const ENDINGS: [&str; 7] = ["sh", "bash", "ps1", "py", "mk", "just", "justfile"];
const NAMES: [&str; 8] =
    ["Makefile", "Jenkinsfile", "Justfile", "justfile", ".justfile", "Tiltfile", "Taskfile.yml", "Taskfile.yaml"];

/// The folders whose YAML files hold commands: those of Ansible, Task and GitHub Actions.
const TASK_FOLDERS: [&str; 4] = ["tasks", "playbooks", ".taskfiles", "workflows"];

/// Whether a file in the workspace that begins at `top` is YAML with commands in it.
pub fn is_task(path: &Path, top: &Path) -> bool {
    let mut folders = path.strip_prefix(top).unwrap_or(path).iter();
    is_yaml_file(path) && folders.any(|name| TASK_FOLDERS.iter().any(|known| name == *known))
}

/// Whether a file's name says that it holds commands.
pub fn is_script(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ENDINGS.iter().any(|known| ending == *known))
        || NAMES.iter().any(|name| path.ends_with(name))
}

/// Whether a text has the name of a file or a key, and not only as a part of a longer one.
pub fn has_name(text: &str, name: &str) -> bool {
    text.split(|c: char| !c.is_alphanumeric() && !"._-".contains(c)).any(|word| word == name)
}
