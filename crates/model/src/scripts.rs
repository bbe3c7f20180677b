//! Scripts are never run or parsed. This tells which files are scripts, and whether a text speaks of a name.

use std::path::Path;

const ENDINGS: [&str; 7] = ["sh", "bash", "ps1", "py", "mk", "just", "justfile"];
const NAMES: [&str; 8] =
    ["Makefile", "Jenkinsfile", "Justfile", "justfile", ".justfile", "Tiltfile", "Taskfile.yml", "Taskfile.yaml"];

/// Whether a file's name says that it holds commands.
pub fn is_script(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ENDINGS.iter().any(|known| ending == *known))
        || NAMES.iter().any(|name| path.ends_with(name))
}

/// Whether a text has the name of a file or a key, and not only as a part of a longer one.
pub fn has_name(text: &str, name: &str) -> bool {
    text.split(|c: char| !c.is_alphanumeric() && !"._-".contains(c)).any(|word| word == name)
}
