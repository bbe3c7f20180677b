//! Versions and ranges of them, as the library that Helm uses has them. It accepts more than SemVer does: `v1.2`.

use std::cmp::Ordering;
use std::fmt;

#[derive(Clone, Debug)]
pub struct Version {
    pub major: u64,
    pub minor: u64,
    pub patch: u64,
    pub prerelease: String,
    pub metadata: String,
}

/// A range such as `>=1.2 <2 || ^3`.
pub struct Constraint {
    /// A version has to meet all the bounds of any one of these.
    alternatives: Vec<Vec<Bound>>,
}

struct Bound {
    operator: &'static str,
    version: Version,
    /// How many of the three numbers are given, and are no wildcard.
    given_count: usize,
}

/// The longer ones come first.
const OPERATORS: [&str; 11] = [">=", "=>", "<=", "=<", "!=", "~>", ">", "<", "=", "~", "^"];

impl Version {
    pub fn parse(text: &str) -> Option<Self> {
        Self::parse_with(text, &[]).map(|(version, _)| version)
    }

    /// Also gives the count of the numbers before the first wildcard.
    fn parse_with(text: &str, wildcards: &[&str]) -> Option<(Self, usize)> {
        let (text, metadata) = split_suffix(text.strip_prefix('v').unwrap_or(text), '+')?;
        let (text, prerelease) = split_suffix(text, '-')?;
        let parts: Vec<&str> = text.split('.').collect();
        let is_number = |part: &&str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
        if parts.len() > 3 || !parts.iter().all(|part| is_number(part) || wildcards.contains(part)) {
            return None;
        }
        let numbers: Vec<u64> =
            parts.into_iter().take_while(is_number).map(|it| it.parse().ok()).collect::<Option<_>>()?;
        let [major, minor, patch] = [0, 1, 2].map(|index| numbers.get(index).copied().unwrap_or(0));
        Some((Self { major, minor, patch, prerelease: prerelease.into(), metadata: metadata.into() }, numbers.len()))
    }

    fn numbers(&self) -> [u64; 3] {
        [self.major, self.minor, self.patch]
    }

    /// The metadata plays no part.
    pub fn compare(&self, other: &Self) -> Ordering {
        // A number comes before any word.
        let identifiers = |version: &Self| -> Vec<Result<u64, String>> {
            version.prerelease.split('.').map(|part| part.parse().map_err(|_| part.to_owned())).collect()
        };
        (self.numbers(), self.prerelease.is_empty())
            .cmp(&(other.numbers(), other.prerelease.is_empty()))
            .then_with(|| identifiers(self).cmp(&identifiers(other)))
    }
}

fn split_suffix(text: &str, separator: char) -> Option<(&str, &str)> {
    let Some((before, suffix)) = text.split_once(separator) else { return Some((text, "")) };
    let is_identifier = |part: &str| !part.is_empty() && part.chars().all(|c| c.is_ascii_alphanumeric() || c == '-');
    suffix.split('.').all(is_identifier).then_some((before, suffix))
}

impl fmt::Display for Version {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}.{}.{}", self.major, self.minor, self.patch)?;
        for (separator, suffix) in [('-', &self.prerelease), ('+', &self.metadata)] {
            if !suffix.is_empty() {
                write!(formatter, "{separator}{suffix}")?;
            }
        }
        Ok(())
    }
}

impl Constraint {
    pub fn parse(text: &str) -> Option<Self> {
        Some(Self { alternatives: text.split("||").map(bounds).collect::<Option<_>>()? })
    }

    /// A prerelease is only allowed by bounds of which one names a prerelease, as `>=1.19-0` does.
    pub fn allows(&self, version: &Version) -> bool {
        self.alternatives.iter().any(|bounds| {
            let allows_prereleases = bounds.iter().any(|bound| !bound.version.prerelease.is_empty());
            (allows_prereleases || version.prerelease.is_empty()) && bounds.iter().all(|bound| bound.allows(version))
        })
    }
}

fn bounds(text: &str) -> Option<Vec<Bound>> {
    let mut bounds: Vec<Bound> = Vec::new();
    let mut rest = text.trim();
    while !rest.is_empty() {
        let mut operator = OPERATORS.into_iter().find(|operator| rest.starts_with(operator)).unwrap_or_default();
        rest = &rest[operator.len()..];
        // `1.2 - 1.4` has both of its ends in it.
        if let Some(upper) = rest.strip_prefix("- ") {
            bounds.last_mut()?.operator = ">=";
            (operator, rest) = ("<=", upper);
        }
        let (written, after) = rest.trim_start().split_once([' ', ',']).unwrap_or((rest.trim_start(), ""));
        let (version, given_count) = Version::parse_with(written, &["x", "X", "*"])?;
        bounds.push(Bound { operator, version, given_count });
        rest = after.trim_start_matches([' ', ',']);
    }
    (!bounds.is_empty()).then_some(bounds)
}

impl Bound {
    fn allows(&self, version: &Version) -> bool {
        let exact = version.compare(&self.version);
        let in_first = |count: usize| version.numbers()[..count].cmp(&self.version.numbers()[..count]);
        // `1.2` stands for every `1.2.x`.
        let loose = if self.given_count == 3 { exact } else { in_first(self.given_count) };
        match self.operator {
            ">=" | "=>" => exact.is_ge(),
            "<" => exact.is_lt(),
            ">" => loose.is_gt(),
            "<=" | "=<" => loose.is_le(),
            "!=" => loose.is_ne(),
            "~" | "~>" => exact.is_ge() && in_first(self.given_count.min(2)).is_eq(),
            "^" => {
                let zero_count = self.version.numbers().iter().take_while(|number| **number == 0).count();
                exact.is_ge() && in_first(self.given_count.min(zero_count + 1)).is_eq()
            }
            _ => exact.is_ge() && loose.is_eq(),
        }
    }
}
