//! Finds the chart that a release of a helmfile names.

use yamlens_consumers::chart::layout::CHART_FILE;
use yamlens_model::value::{Reason, Value};
use yamlens_workspace::{FileId, RemoteChart, joined};

use super::Helmfile;
use crate::release::{Chart, known_text};

impl Helmfile<'_> {
    /// With the path of a chart that should be in the workspace, and is not.
    pub(super) fn chart(&self, entry: &Value) -> (Chart, Option<FileId>) {
        let Some(name) = entry.at("chart").and_then(|name| known_text(name)) else {
            return (Chart::Unknown(Reason::Placeholder), None);
        };
        if !name.contains("://") {
            let folder = FileId::new(&joined(&self.folder(), name));
            if self.lookup.exists(&folder.join(CHART_FILE)) {
                return (Chart::Local(folder), None);
            }
            if name.starts_with('.') && self.lookup.exists(&folder) {
                return (Chart::Unknown(Reason::NotModelled("a folder that helmfile turns into a chart")), None);
            }
            if name.starts_with('.') {
                return (Chart::Unknown(Reason::Missing), Some(folder));
            }
        }
        (Chart::remote(self.coordinates(name, entry), self.file, self.lookup), None)
    }

    fn coordinates(&self, name: &str, entry: &Value) -> Result<RemoteChart, Reason> {
        let version = entry.at("version").map_or(Some(""), |version| known_text(version)).ok_or(Reason::Placeholder)?;
        if name.starts_with("oci://") {
            return Ok(RemoteChart::in_registry(name, version));
        }
        // `git::https://host/repository.git@path?ref=main`
        if let Some((url, rest)) = name.strip_prefix("git::").and_then(|source| source.rsplit_once('@')) {
            let (path, revision) = rest.split_once("?ref=").unwrap_or((rest, ""));
            return Ok(RemoteChart::Git { url: url.into(), revision: revision.into(), path: path.into() });
        }
        let (alias, name) = name.split_once('/').ok_or(Reason::Missing)?;
        // Without an entry, it is a repository that Helm knows on the user's machine.
        let repository =
            self.all_items("repositories").find(|it| it.text_at("name") == Some(alias)).ok_or(Reason::Runtime)?;
        let url = repository.at("url").and_then(|url| known_text(url)).ok_or(Reason::Placeholder)?;
        let scheme = if repository.is_true_at("oci") && !url.contains("://") { "oci://" } else { "" };
        Ok(RemoteChart::in_repository(&format!("{scheme}{url}"), name, version))
    }
}
