//! Chooses among the versions of a chart, as Helm does.

use anyhow::{Context, Result, bail};
use yamlens_gotemplate::semver::{Constraint, Version};

/// The version that is spelt like `wanted`, or else the highest in that range. An empty range takes any release.
pub(crate) fn best<'a>(wanted: &str, offered: &[&'a str]) -> Result<&'a str> {
    if let Some(same) = offered.iter().find(|version| **version == wanted) {
        return Ok(same);
    }
    let range = Constraint::parse(if wanted.is_empty() { "*" } else { wanted })
        .with_context(|| format!("`{wanted}` is neither a version nor a range of versions"))?;
    let mut versions: Vec<(Version, &str)> =
        offered.iter().filter_map(|text| Some((Version::parse(text)?, *text))).collect();
    versions.sort_by(|a, b| b.0.compare(&a.0));
    match (versions.iter().find(|(version, _)| range.allows(version)), versions.first()) {
        (Some((_, text)), _) => Ok(text),
        (None, Some((_, newest))) if wanted.is_empty() => bail!("it has only prereleases; name one, such as {newest}"),
        (None, Some((_, newest))) => bail!("no version fits `{wanted}`; the newest is {newest}"),
        (None, None) => bail!("it has no versions"),
    }
}

/// Whether a text is one version with all three numbers. `1.2` is a range.
pub(super) fn is_exact(text: &str) -> bool {
    let numbers = text.split(['-', '+']).next().unwrap_or_default();
    Version::parse(text).is_some() && numbers.split('.').count() == 3
}

/// Whether a text has to be compared with the versions that there are. A tag such as `latest` does not.
pub(super) fn is_range(text: &str) -> bool {
    text.is_empty() || (!is_exact(text) && Constraint::parse(text).is_some())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_highest_release_in_the_range_is_taken() {
        let offered = ["1.2.0", "v1.10.1", "1.9.0", "2.0.0-rc.1", "nightly"];
        let cases = [("", "v1.10.1"), ("~1.9", "1.9.0"), ("1.10.1", "v1.10.1"), (">=1-0", "2.0.0-rc.1")];
        for (wanted, expected) in cases.into_iter().chain([("nightly", "nightly")]) {
            assert_eq!(best(wanted, &offered).unwrap(), expected, "{wanted}");
        }
        assert_eq!(best("^3", &offered).unwrap_err().to_string(), "no version fits `^3`; the newest is 2.0.0-rc.1");
    }
}
