//! Finds a version of a custom resource that the user's own CRD does not serve, or has deprecated.

use yamlens_consumers::purpose::{Purpose, purpose_of};
use yamlens_consumers::schemas;
use yamlens_model::Severity;
use yamlens_model::wording::code;
use yamlens_schema::{ANY_VERSION, Field, Source, VersionName, catalogue};
use yamlens_syntax::Node;

use super::unknown_kind::{WrongName, is_taken};
use crate::rules::Visit;

/// `field` is the type that the object has been given.
pub(super) fn wrong_version<'a>(
    version: Node<'a>,
    kind: &str,
    field: &Field,
    visit: &Visit<'_>,
) -> Option<WrongName<'a>> {
    let (file, api_version) = (visit.walker.file, version.text());
    let (group, name) = api_version.split_once('/')?;
    let is_listed = matches!(field.source(), Source::Crd { .. });
    let definition = match is_listed {
        true => field.clone(),
        false => schemas::custom_resource(&format!("{group}/{ANY_VERSION}"), kind, file)?,
    };
    // Of several CRDs for one kind, it is not known which is in force.
    let facts = definition.kind_facts();
    let served = || facts.iter().flat_map(|facts| facts.served.iter());
    let is_served = served().any(|(served, _)| served == name);
    if served().any(|(served, is_deprecated)| served == name && !is_deprecated) {
        return None;
    }
    let preferred = served()
        .max_by_key(|(name, is_deprecated)| (!is_deprecated, VersionName::parse(name).map(VersionName::priority)));
    let preferred = preferred.filter(|(preferred, _)| preferred != name).map(|(name, _)| format!("{group}/{name}"));
    // A copy of a CRD may be older than the one in the cluster. It is, if the catalogue has the version.
    let may_be_newer = !is_listed
        && VersionName::parse(name).is_some_and(|own| served().all(|(known, _)| VersionName::parse(known) < Some(own)));
    if may_be_newer && catalogue::get(&api_version, kind).is_some() {
        return None;
    }

    let (source, shown) = (definition.source(), code(name));
    let (severity, fact) = match (is_served, may_be_newer) {
        (true, _) => (Severity::Warning, format!("{source} has deprecated the version {shown}")),
        (false, true) => (Severity::Warning, format!("{source} has no version {shown}, though a newer CRD may")),
        (false, false) => (Severity::Error, format!("{source} does not serve the version {shown}")),
    };
    let message = match &preferred {
        Some(preferred) => format!("{fact}; use {}", code(preferred)),
        None => fact,
    };
    // A chart often keeps an old version for old clusters, behind a condition.
    // An operator keeps samples of each version that it still serves.
    let is_sample =
        || is_served && file.host.is_some_and(|path| path.ancestors().any(|it| it.ends_with("config/samples")));
    let may_be_meant = visit.walker.context.templated || purpose_of(file) > Purpose::Use || is_sample();
    let fits =
        |version: &String| schemas::custom_resource(version, kind, file).is_some_and(|it| is_taken(visit.node, &it));
    let severity = if may_be_meant { Severity::Hint } else { severity };
    Some(WrongName { at: version, severity, message, cure: preferred.filter(fits) })
}
