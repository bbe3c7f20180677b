//! Looks for a name in all the manifests, scripts and documents of a workspace.

use memchr::memmem::Finder;
use yamlens_deploy::index;
use yamlens_workspace::{FileId, Lookup, Query};

use super::Judge;

/// The files that may say how an object is made.
const NOTE_ENDINGS: [&str; 17] = [
    ".yaml", ".yml", ".md", ".txt", ".adoc", ".rst", ".sh", ".ps1", ".py", ".tf", ".hcl", ".nix", ".j2", ".just",
    ".mk", "justfile", "Makefile",
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Occurrences {
    One,
    /// One of them is in a command such as `kubectl create secret generic NAME`.
    CreatedByCommand,
    /// One of them is a key in a chart's values, which take collections of objects as mappings by name.
    KeyInValues,
    Other,
}

impl Judge<'_> {
    /// This reads the whole workspace, so it is the last thing to ask.
    pub(super) fn occurrences(&self, name: &str) -> Occurrences {
        let Some(workspace) = index::workspace_of(&self.cluster.id.path(), self.lookup) else {
            return Occurrences::Other;
        };
        *self.lookup.get(&OccurrencesOf { workspace, name: name.into() })
    }

    /// Whether a template of a chart other than this cluster's gives something the name.
    pub(super) fn is_in_other_chart(&self, name: &str) -> bool {
        let chart = self.cluster.id.path();
        let Some(workspace) = index::workspace_of(&chart, self.lookup) else { return false };
        let index = index::index(workspace, self.lookup);
        let is_naming =
            |line: &str| line.strip_prefix("  name: ").is_some_and(|it| it.trim().trim_matches('"') == name);
        let mut others = index.files.iter().map(|(file, _)| file).filter(|file| !file.starts_with(chart.path()));
        others.any(|file| {
            index.is_chart_template(file) && self.lookup.read(file).is_ok_and(|it| it.lines().any(is_naming))
        })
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
        let (finder, mut count, mut is_key) = (Finder::new(self.name.as_bytes()), 0, false);
        for file in lookup.workspace_files(&self.workspace) {
            if !NOTE_ENDINGS.iter().any(|ending| file.to_string_lossy().ends_with(ending)) {
                continue;
            }
            lookup.stop_if_cancelled();
            let text = lookup.read(&file).unwrap_or_default();
            let is_values = file.file_name().is_some_and(|name| name.to_string_lossy().contains("values"));
            for start in finder.find_iter(text.as_bytes()) {
                let (before, after) = (&text[..start], &text[start + self.name.len()..]);
                if before.ends_with(is_in_name) || after.starts_with(is_in_name) {
                    continue;
                }
                if CREATING.iter().any(|words| before.trim_end_matches([' ', '"', '\'']).ends_with(words)) {
                    return Occurrences::CreatedByCommand;
                }
                is_key |= is_values && after.starts_with(':') && before.trim_end_matches(' ').ends_with('\n');
                count += 1;
            }
        }
        match count {
            _ if is_key => Occurrences::KeyInValues,
            1 => Occurrences::One,
            _ => Occurrences::Other,
        }
    }

    fn is_unchanged(old: &Occurrences, new: &Occurrences) -> bool {
        old == new
    }
}

/// What stands before the name in kubectl's commands.
const CREATING: [&str; 5] = ["secret generic", "secret tls", "secret docker-registry", "create configmap", "create cm"];
