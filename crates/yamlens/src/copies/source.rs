//! Where a chart comes from, and where its copy is kept.

use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::xxh3_64;
use yamlens_model::mirrors::{Mirror, Mirrors, without_login};
use yamlens_workspace::RemoteChart;

/// The version of the stored format. Each has a folder of its own, so that two releases of yamlens can share a cache.
const FORMAT: u64 = 1;

/// How many characters of a chart's name and version go into the name of its copy.
const MAX_NAME_LENGTH: usize = 80;

pub(crate) enum Source {
    Remote(RemoteChart),
    /// The place that the chart's address is mapped to. For a Helm repository, that ends in the chart's name.
    Folder(PathBuf),
}

impl Source {
    pub(super) fn of(chart: &RemoteChart, mirrors: &Mirrors) -> Self {
        let (address, version, digest) = match chart {
            RemoteChart::Repository { url, name, version } => (format!("{url}/{name}"), version, None),
            RemoteChart::Oci { url, version, digest } => (url.clone(), version, digest.clone()),
            RemoteChart::Git { .. } => return Self::Remote(chart.clone()),
        };
        match mirrors.of(&address) {
            None => Self::Remote(chart.clone()),
            Some(Mirror::Folder(folder)) => Self::Folder(folder),
            Some(Mirror::Address(url)) if url.starts_with("oci://") => {
                Self::Remote(RemoteChart::Oci { url, version: version.clone(), digest })
            }
            Some(Mirror::Address(address)) => {
                let (url, name) = address.rsplit_once('/').unwrap_or((&address, ""));
                // Only a registry has the manifest that a digest stands for. With the digest in its version, the chart
                // is refused by name, and never taken unverified.
                let version = digest.map_or_else(|| version.clone(), |digest| format!("{version}@{digest}"));
                Self::Remote(RemoteChart::in_repository(url, name, &version))
            }
        }
    }
}

/// The file for a chart in a folder of fetched charts. It holds the archive as it was published.
///
/// `source` is the mirror's address if there is one, so one project's mirror never serves another project.
pub(crate) fn stored_path(folder: &Path, source: &RemoteChart) -> PathBuf {
    let (version, detail) = match source {
        RemoteChart::Repository { name, version, .. } => (version, name.as_str()),
        RemoteChart::Oci { version, digest, .. } => (version, digest.as_deref().unwrap_or_default()),
        RemoteChart::Git { revision, path, .. } => (revision, path.as_str()),
    };
    let hash = xxh3_64(format!("{}\n{version}\n{detail}", without_login(source.url())).as_bytes());
    let safe = |c: char| if c.is_ascii_alphanumeric() || matches!(c, '-' | '.') { c.to_ascii_lowercase() } else { '_' };
    let name: String = format!("{}-{version}", source.name()).chars().take(MAX_NAME_LENGTH).map(safe).collect();
    folder.join(format!("v{FORMAT}")).join(format!("{}-{hash:016x}.tgz", name.trim_matches(['.', '-'])))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_chart_has_a_file_of_its_own_inside_the_folder() {
        let charts = [
            RemoteChart::in_repository("https://a.test", "db", ">=1"),
            RemoteChart::in_repository("https://a.test", "db", "<=1"),
            RemoteChart::in_repository("https://b.test", "db", ">=1"),
            RemoteChart::in_repository("https://a.test", "../../db", &"é".repeat(300)),
            RemoteChart::in_registry("oci://a.test/db", "1.0.0"),
            RemoteChart::in_registry("oci://a.test/db", "1.0.0@sha256:ab"),
        ];
        let mut paths: Vec<_> = charts.iter().map(|chart| stored_path(Path::new("cache"), chart)).collect();
        assert!(paths.iter().all(|path| path.parent() == Some(Path::new("cache/v1")) && path.as_os_str().len() < 120));
        paths.sort();
        paths.dedup();
        assert_eq!(paths.len(), charts.len());
    }

    /// Committed copies are found by these names.
    #[test]
    fn the_names_of_version_1_stay() {
        let chart = RemoteChart::in_repository("https://me:hush@a.test/charts/", "db", "1.2.x");
        assert_eq!(stored_path(Path::new(""), &chart), Path::new("v1/db-1.2.x-39526ac81cd09fd7.tgz"));
    }
}
