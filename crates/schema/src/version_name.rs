//! The version in an `apiVersion`, such as `v1` or `v2beta1`.

/// They sort as they follow each other: `v1beta2`, `v1`, `v2alpha1`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct VersionName {
    major: u8,
    stage: Stage,
    minor: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Stage {
    Alpha,
    Beta,
    Stable,
}

/// The greatest is that of the version which Kubernetes prefers: the most stable, and of those the newest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct VersionPriority(Stage, VersionName);

impl VersionName {
    /// `None` for a name of another form. A group before it is passed over.
    pub fn parse(api_version: &str) -> Option<Self> {
        let rest = api_version.rsplit('/').next()?.strip_prefix('v')?;
        let (major, stage, minor) = match (rest.split_once("alpha"), rest.split_once("beta")) {
            (Some((major, minor)), _) => (major, Stage::Alpha, minor),
            (_, Some((major, minor))) => (major, Stage::Beta, minor),
            (None, None) => (rest, Stage::Stable, "0"),
        };
        Some(Self { major: major.parse().ok()?, stage, minor: minor.parse().ok()? })
    }

    pub fn is_stable(self) -> bool {
        self.stage == Stage::Stable
    }

    /// Whether a later release may bring this version of a kind that now has `current`.
    pub fn may_follow(self, current: Self) -> bool {
        self > current && self.major - current.major <= 1
    }

    pub fn priority(self) -> VersionPriority {
        VersionPriority(self.stage, self)
    }
}

#[cfg(test)]
mod tests {
    use super::VersionName;

    #[test]
    fn versions_sort_by_age_and_by_priority() {
        let mut names = ["v10", "apps/v1", "v2alpha1", "v1beta2", "v2", "v1beta10"];
        names.sort_by_key(|name| VersionName::parse(name));
        assert_eq!(names, ["v1beta2", "v1beta10", "apps/v1", "v2alpha1", "v2", "v10"]);
        names.sort_by_key(|name| VersionName::parse(name).map(VersionName::priority));
        assert_eq!(names, ["v2alpha1", "v1beta2", "v1beta10", "apps/v1", "v2", "v10"]);
    }

    #[test]
    fn only_the_next_major_version_may_follow() {
        let may_follow =
            |name, current| VersionName::parse(name).unwrap().may_follow(VersionName::parse(current).unwrap());
        assert!(may_follow("v1", "v1beta1") && may_follow("v2alpha1", "v1"));
        assert!(!may_follow("v1beta1", "v1") && !may_follow("v11", "v1"));
    }

    #[test]
    fn other_names_are_no_versions() {
        for name in ["", "v", "1", "v1beta", "vbeta1", "v1.2", "v1/apps"] {
            assert_eq!(VersionName::parse(name), None, "{name}");
        }
    }
}
