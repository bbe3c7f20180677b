//! Finds the mistake in a custom resource's `apiVersion` and `kind`, by what the catalogue has.
//!
//! The user's cluster may be older or newer than the catalogue, so only what no release would be called is a warning.

use yamlens_model::Severity;
use yamlens_model::wording::{code, listed};
use yamlens_schema::{VersionName, catalogue};
use yamlens_syntax::Node;

use super::spelling::{is_same_word, nearest};
use super::unknown_kind::WrongName;

/// For two names that no definition has together.
pub(super) fn wrong_name<'a>(version: Node<'a>, kind: Node<'a>) -> Option<WrongName<'a>> {
    let (api_version, kind_name) = (version.text(), kind.text());
    let (group, version_name) = api_version.split_once('/').unwrap_or((&api_version, ""));
    let report = |at: Node<'a>, severity: Severity, advice: String, cure: Option<String>| {
        let fact = format!("the bundled catalogue has no kind {} in {}", code(&kind_name), code(&api_version));
        Some(WrongName { at, severity, message: format!("{fact}; {advice}"), cure })
    };
    let meant =
        |at: Node<'a>, name: String| report(at, Severity::Warning, format!("did you mean `{name}`?"), Some(name));
    let in_group = |group: &str| likeliest_version(group, version_name, &kind_name);

    let kinds = catalogue::kinds(group);
    if kinds.is_empty() {
        // The slash may be lost, or in the wrong place.
        let joined = api_version.replace('/', "");
        let with_slash = |known: &str| {
            let meant = likeliest_version(known, joined.strip_prefix(known)?, &kind_name)?;
            if meant.replace('/', "") == joined { Some(meant) } else { None }
        };
        if let Some(name) = catalogue::groups().into_iter().find_map(with_slash) {
            return meant(version, name);
        }
        let mut near_groups = catalogue::groups().into_iter().filter(|known| is_misspelt_group(group, known));
        return meant(version, near_groups.find_map(in_group)?);
    }
    if let Some(likeliest) = in_group(group) {
        if VersionName::parse(version_name).is_none() {
            return meant(version, likeliest);
        }
        let same_kind = kinds.iter().filter(|known| known.kind == kind_name);
        let versions: Vec<String> = same_kind.map(|known| format!("`{}`", known.version)).collect();
        let advice = format!("it has it in {}, and your cluster may be older or newer", listed(&versions, "and"));
        return report(version, Severity::Hint, advice, None);
    }
    if kind_name.ends_with("List") {
        return None;
    }
    let names = kinds.iter().map(|known| known.kind).filter(|known| !is_other_acronym(&kind_name, known));
    if let Some(name) = nearest(&kind_name, names) {
        return meant(kind, name.into());
    }
    let siblings = catalogue::groups().into_iter().filter(|known| is_of_same_project(group, known));
    match siblings.filter_map(in_group).collect::<Vec<_>>().as_slice() {
        [home] => report(version, Severity::Warning, format!("it is in `{home}`"), Some(home.clone())),
        _ => report(kind, Severity::Hint, "is it newer than the catalogue?".into(), None),
    }
}

/// The `apiVersion` in which a group has a kind: the one that is most like `version`, or else the most mature.
fn likeliest_version(group: &str, version: &str, kind: &str) -> Option<String> {
    let kinds = catalogue::kinds(group);
    let versions = || kinds.iter().filter(|known| known.kind == kind).map(|known| known.version);
    let priority = |name: &&str| VersionName::parse(name).map(VersionName::priority);
    let chosen = versions().find(|name| *name == version).or_else(|| nearest(version, versions()));
    Some(format!("{group}/{}", chosen.or_else(|| versions().max_by_key(priority))?))
}

/// Real groups differ by little too, as `ecs.` and `eks.` or `k8s.io` and `x-k8s.io` do. So only a mistake in the dots,
/// or in one long part of the name, counts.
pub(super) fn is_misspelt_group(given: &str, known: &str) -> bool {
    let is_slip = |(given, known): (&str, &str)| {
        is_same_word(given, known) || (known.len() > 5 && nearest(given, [known]).is_some())
    };
    if given.bytes().filter(|byte| *byte != b'.').eq(known.bytes().filter(|byte| *byte != b'.')) {
        return true;
    }
    let has_as_many_parts = given.matches('.').count() == known.matches('.').count();
    let mut differing = given.split('.').zip(known.split('.')).filter(|(given, known)| given != known);
    has_as_many_parts && differing.next().is_some_and(|only| differing.next().is_none() && is_slip(only))
}

/// Whether two kinds differ only in their capitals, as `VMAgent` and `VLAgent` do. Both are likely real.
fn is_other_acronym(given: &str, known: &str) -> bool {
    let is_alike = |(one, other): (u8, u8)| one == other || (one.is_ascii_uppercase() && other.is_ascii_uppercase());
    given.len() == known.len() && given.bytes().zip(known.bytes()).all(is_alike)
}

/// As `source.toolkit.fluxcd.io` and `helm.toolkit.fluxcd.io` are. Kubernetes' own domains hold many projects.
fn is_of_same_project(group: &str, other: &str) -> bool {
    let Some((_, domain)) = group.split_once('.') else { return false };
    domain.contains('.') && !domain.contains("k8s") && other.split_once('.').is_some_and(|(_, other)| other == domain)
}
