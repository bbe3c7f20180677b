//! Tells whether a script adds fields to a manifest on its way to the cluster.

use std::path::PathBuf;

use yamlens_model::file::File;
use yamlens_model::scripts::has_name;
use yamlens_workspace::{Lookup, Query};

/// By a script's ending, the commands that can add a field. `sed` and `envsubst` only fill in what is there.
const EDITORS: [(&str, &[&str]); 2] =
    [("sh", &["jq ", "yq ", "kubectl set ", "kubectl patch "]), ("py", &["yaml.safe_load", "yaml.load"])];

/// Whether a script beside the file names it, and runs one of those commands.
pub(super) fn is_completed_by_script(file: File<'_>) -> bool {
    let Some(folder) = file.folder() else { return false };
    file.lookup.get(&EditingScripts(folder.into())).iter().any(|script| has_name(script, file.name()))
}

/// The text of each script in a folder that runs one of the [`EDITORS`].
#[derive(Clone, PartialEq, Eq, Hash)]
struct EditingScripts(PathBuf);

impl Query for EditingScripts {
    type Value = Vec<String>;

    fn compute(&self, lookup: &Lookup<'_>) -> Vec<String> {
        let text_if_editing = |path: &PathBuf| {
            let (_, commands) = EDITORS.iter().find(|(ending, _)| path.extension().is_some_and(|it| it == *ending))?;
            lookup.read(path).ok().filter(|text| commands.iter().any(|command| text.contains(command)))
        };
        lookup.list(&self.0, false).iter().filter_map(text_if_editing).collect()
    }
}
