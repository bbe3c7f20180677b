//! The coordinates of a chart that has to be downloaded.

use std::fmt;

/// A chart as a release or a `Chart.yaml` names it. [`Lookup::fetched_copy`](crate::Lookup::fetched_copy) finds it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum RemoteChart {
    /// In a Helm repository, whose `url` has no `/` at its end. `version` is a range. If empty, it means the latest.
    Repository { url: String, name: String, version: String },
    /// In an OCI registry. `url` is `oci://host/path/name`. `version` is a tag or a range, and a `digest` outranks it.
    Oci { url: String, version: String, digest: Option<String> },
    /// In a folder of another Git repository. An empty `revision` means its default branch.
    Git { url: String, revision: String, path: String },
}

impl RemoteChart {
    /// The chart of a name in a Helm repository, or in an OCI registry if the URL begins with `oci://`.
    pub fn in_repository(url: &str, name: &str, version: &str) -> Self {
        let url = url.trim_end_matches('/');
        if url.starts_with("oci://") {
            return Self::in_registry(&format!("{url}/{name}"), version);
        }
        Self::Repository { url: url.into(), name: name.into(), version: version.into() }
    }

    /// The chart at an `oci://` URL. As in Helm, the URL may end in `:tag`, and it or the version in `@sha256:…`.
    pub fn in_registry(url: &str, version: &str) -> Self {
        let (url, digest_in_url) = without_digest(url.trim_end_matches('/'));
        let (version, digest_in_version) = without_digest(version);
        let (url, version) = match url.rsplit_once(':') {
            Some((untagged, tag)) if !tag.contains('/') => (untagged, tag),
            _ => (url, version),
        };
        Self::Oci { url: url.into(), version: version.into(), digest: digest_in_url.or(digest_in_version) }
    }

    pub fn url(&self) -> &str {
        match self {
            Self::Repository { url, .. } | Self::Oci { url, .. } | Self::Git { url, .. } => url,
        }
    }

    /// A version, a range of them or a tag, or in Git a revision. It may be empty.
    pub fn version(&self) -> &str {
        let (Self::Repository { version, .. } | Self::Oci { version, .. } | Self::Git { revision: version, .. }) = self;
        version
    }

    /// The digest of the manifest that it is pinned to.
    pub fn digest(&self) -> Option<&str> {
        match self {
            Self::Oci { digest, .. } => digest.as_deref(),
            Self::Repository { .. } | Self::Git { .. } => None,
        }
    }

    /// The chart's name, as far as its coordinates tell.
    pub fn name(&self) -> &str {
        match self {
            Self::Repository { name, .. } => name,
            Self::Oci { url, .. } => url.rsplit('/').next().unwrap_or(url),
            // One at the top of its repository goes by that.
            Self::Git { url, path, .. } => {
                let mut names = path.rsplit('/').chain(url.trim_end_matches(".git").rsplit('/'));
                names.find(|name| !matches!(*name, "" | ".")).unwrap_or_default()
            }
        }
    }
}

fn without_digest(text: &str) -> (&str, Option<String>) {
    match text.find("sha256:") {
        Some(start) => (text[..start].trim_end_matches('@'), Some(text[start..].into())),
        None => (text, None),
    }
}

/// Its name and version: `cert-manager 1.16.x`.
impl fmt::Display for RemoteChart {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(format!("{} {}", self.name(), self.version()).trim_end())
    }
}

#[cfg(test)]
mod tests {
    use super::RemoteChart;

    #[test]
    fn a_chart_at_the_top_of_a_git_repository_is_named_after_that() {
        let at = |path: &str| RemoteChart::Git {
            url: "https://git.example/shop.git".into(),
            revision: String::new(),
            path: path.into(),
        };
        assert_eq!([at("./").name(), at("").name(), at("charts/db/").name()], ["shop", "shop", "db"]);
    }

    #[test]
    fn a_tag_and_a_digest_may_stand_in_the_url_or_in_the_version() {
        let oci = |version: &str, digest: Option<&str>| RemoteChart::Oci {
            url: "oci://registry.example:5000/charts/db".into(),
            version: version.into(),
            digest: digest.map(String::from),
        };
        let url = "oci://registry.example:5000/charts/db";
        assert_eq!(RemoteChart::in_repository("oci://registry.example:5000/charts/", "db", "1.x"), oci("1.x", None));
        assert_eq!(RemoteChart::in_registry(&format!("{url}:1.2.0"), ""), oci("1.2.0", None));
        assert_eq!(RemoteChart::in_registry(&format!("{url}:1.2.0@sha256:ab"), ""), oci("1.2.0", Some("sha256:ab")));
        assert_eq!(RemoteChart::in_registry(url, "1.2.0@sha256:ab"), oci("1.2.0", Some("sha256:ab")));
        assert_eq!(RemoteChart::in_registry(url, "sha256:ab"), oci("", Some("sha256:ab")));
    }
}
