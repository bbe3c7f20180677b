use yamlens_consumers::DEFINITION_KIND;
use yamlens_consumers::purpose::{Purpose, purpose_of};
use yamlens_model::fill_in::is_fill_in;
use yamlens_model::wording::code;
use yamlens_model::{Finding, Severity};
use yamlens_schema::{BuiltInKind, Child as Answer, Field, KubernetesRelease, VersionName};
use yamlens_syntax::{Kind, Node};

use super::invalid_value::rewrite;
use super::judgement::{Authority, Judgement};
use super::layout::mark_of;
use super::overview::Overview;
use super::selection::{Datum, Found, Selected, Selector};
use super::spelling::nearest;
use super::{custom_kind, custom_version, missing_field, unknown_field};
use crate::rules::{Check, Visit};
use crate::{Rule, Trait};

pub(crate) const RULE: Rule = Rule {
    name: "unknown-kind",
    summary: "Kubernetes has no such `kind` in this `apiVersion`, or CloudFormation no such `Type`.",
    why: "One of the two is misspelt, they do not go together, or the version was removed. A removal is a warning, since\n\
          the cluster may be older. With `kubernetes-version` in `yamlens.toml`, a version that this release lacks is\n\
          an error, and one that it has is not reported. A version that your own CRD does not serve is an error, and one\n\
          that it has deprecated a warning. A CloudFormation type that is no near miss may be new, and is a hint.",
    example: ["app.yaml", "apiVersion: v1\nkind: Deployment\n", "apiVersion: apps/v1\nkind: Deployment\n"],
    traits: &[Trait::JudgesFields, Trait::Structure],
    checks: &[Check::Value(check), Check::Value(super::resource_type::check)],
};

/// A fault in one of an object's two names.
pub(super) struct WrongName<'a> {
    pub at: Node<'a>,
    pub severity: Severity,
    pub message: String,
    /// What to write there instead.
    pub cure: Option<String>,
}

fn check(visit: &Visit<'_>, findings: &mut Vec<Finding>) {
    let structure = visit.walker.context.profile().structure;
    if structure.has_kinds() && visit.node.kind() == Kind::Mapping && structure.is_object(visit.walker.path()) {
        findings.extend(check_object(visit));
    }
}

fn check_object(visit: &Visit<'_>) -> Option<Finding> {
    visit.read_whole(visit.node);
    let (selector, object) = (Selector::new(visit), Found::at(visit.node));
    let authority = Authority::all(visit.place).next()?;
    let judge = || Judgement::of(visit, &visit.walker.steps, visit.node, authority);
    let (version, kind) = match (selector.get(object, "apiVersion"), selector.get(object, "kind")) {
        (Selected::Present(version), Selected::Present(kind)) => (version.node, kind.node),
        (Selected::Absent { .. }, Selected::Present(_)) => return report_lack(visit, "apiVersion", &judge()?),
        (Selected::Present(_), Selected::Absent { .. }) => return report_lack(visit, "kind", &judge()?),
        _ => return None,
    };
    if let Some((name, _)) =
        [("apiVersion", version), ("kind", kind)].iter().find(|(_, value)| selector.is_empty(*value))
    {
        return report_lack(visit, name, &judge()?);
    }
    let (Datum::Text(version_name), Datum::Text(kind_name)) = (selector.datum(version), selector.datum(kind)) else {
        return None;
    };
    let wrong = match BuiltInKind::get(&version_name, &kind_name) {
        Some(known) => unserved(known, version, visit)?,
        None if is_fill_in(&version_name) || is_fill_in(&kind_name) => return None,
        None if let Some(wrong) = custom_version::wrong_version(version, &kind_name, authority.field, visit) => wrong,
        None if *authority.field != yamlens_schema::kubernetes_object() => return None,
        None => mismatch(version, kind).or_else(|| custom_kind::wrong_name(version, kind))?,
    };
    let judgement = judge().filter(|judgement| !judgement.is_version_open)?;
    let is_renamed = !visit.walker.context.profile().structure.keeps_identity(visit.walker.file);
    let severity = if is_renamed { wrong.severity.min(Severity::Hint) } else { wrong.severity };
    let fix = match wrong.cure {
        Some(cure) if wrong.at.parent() == Some(judgement.object) => rewrite(wrong.at, &cure),
        _ => None,
    };
    Some(Finding::new(RULE.name, severity, mark_of(wrong.at), wrong.message).with_fixes(fix))
}

/// Reports an object that has only one of `apiVersion` and `kind`.
fn report_lack(visit: &Visit<'_>, name: &'static str, judgement: &Judgement<'_>) -> Option<Finding> {
    let object = visit.node;
    // The items of a `PodList` need not say what they are.
    if !visit.walker.steps.is_empty() || judgement.is_in_template {
        return None;
    }
    // The Operator SDK used to write this for its scorecard, and reads keys in either case.
    if object.get_text("apiversion").is_some_and(|version| version.starts_with("scorecard.operatorframework.io/")) {
        return None;
    }
    let mut keys = object.children().take(32).filter_map(|entry| entry.key);
    if let Some(key) = keys.find(|key| nearest(&key.text(), [name]).is_some()) {
        let message = format!("the document has no field {}", code(&key.text()));
        let finding =
            Finding::new(unknown_field::RULE.name, Severity::Error, key.span(), message).suggesting(Some(name));
        return Some(finding.with_fixes([unknown_field::rename(key, name)]));
    }
    let overview = Overview::of(visit, judgement);
    // A key that is indented too far has its own finding, but an object with no `kind` has no known fields.
    let is_reported = name == "apiVersion" && overview.explains(object, [name].into_iter());
    let is_own_slip = overview.is_whole && !is_reported;
    let message = format!("the object lacks `{name}`");
    is_own_slip.then(|| {
        Finding::new(missing_field::RULE.name, Severity::Error, mark_of(object), message).rejected_by("kubectl")
    })
}

/// A built-in version that the user's release lacks, or that the newest one does.
fn unserved<'a>(known: BuiltInKind, version: Node<'a>, visit: &Visit<'_>) -> Option<WrongName<'a>> {
    let pinned = visit.walker.file.settings.kubernetes_version;
    let release = pinned.unwrap_or(KubernetesRelease::NEWEST);
    if known.is_in(release) {
        return None;
    }
    let severity = match pinned {
        // A chart often keeps an old version for old clusters, behind a condition.
        _ if visit.walker.context.templated => Severity::Hint,
        _ if purpose_of(visit.walker.file) > Purpose::Use => Severity::Hint,
        Some(_) => Severity::Error,
        None => Severity::Warning,
    };
    let name = format!("`{}` {}", known.api_version, known.kind);
    let successor = known
        .successor
        .filter(|successor| BuiltInKind::get(successor, known.kind).is_some_and(|next| next.is_in(release)));
    let (message, cure) = match (known.removed.filter(|removed| *removed <= release), successor) {
        (Some(removed), Some(successor)) => {
            let takes_it = yamlens_schema::kubernetes(successor, known.kind)
                .is_some_and(|field| is_taken(visit.node, &field))
                && !(known.kind == DEFINITION_KIND && lacks_schema(visit.node));
            let advice = if takes_it { "" } else { ", with the fields that it takes" };
            (
                format!("{name} was removed in Kubernetes {removed}; use `{successor}`{advice}"),
                takes_it.then_some(successor),
            )
        }
        (Some(removed), None) => (format!("{name} was removed in Kubernetes {removed}"), None),
        (None, _) => {
            (format!("{name} came with Kubernetes {}, but the settings name {release}", known.introduced?), None)
        }
    };
    Some(WrongName { at: version, severity, message, cure: cure.map(String::from) })
}

/// Whether a field has every key that is written under a node, and requires no other.
pub(super) fn is_taken(node: Node<'_>, field: &Field) -> bool {
    let has_required = node.kind() != Kind::Mapping || field.required().iter().all(|name| node.get(name).is_some());
    let is_child_taken = |child: yamlens_syntax::Child<'_>| match child
        .key
        .map_or_else(|| field.child_at(child.index), |key| field.child(&key.text()))
    {
        Answer::Known(inner) => is_taken(child.value, &inner),
        answer => answer == Answer::Open,
    };
    has_required && node.children().all(is_child_taken)
}

/// `v1` demands a schema in each version of a CRD, though its types do not say so.
fn lacks_schema(definition: Node<'_>) -> bool {
    let versions = definition.get("spec").and_then(|spec| spec.get("versions"));
    versions.is_none_or(|versions| versions.children().any(|version| version.value.get("schema").is_none()))
}

fn group_of(api_version: &str) -> &str {
    api_version.rsplit_once('/').map_or("", |(group, _)| group)
}

/// Whether several keys of an object's `metadata` and `spec` are like none that the built-in kind of its name has.
fn is_for_another_tool(kind: Node<'_>) -> bool {
    let Some((object, built_in)) = kind.parent().zip(yamlens_schema::kubernetes_kind(&kind.text())) else {
        return false;
    };
    let count_foreign_keys = |name: &str| {
        let (part, field) = (object.get(name)?, built_in.child(name).known()?);
        let is_foreign = |entry: &yamlens_syntax::Child<'_>| {
            entry.key.is_some_and(|key| unknown_field::is_stray(key, &field))
                && unknown_field::meant_name(*entry, &field).is_none()
        };
        Some(part.children().filter(is_foreign).count())
    };
    ["metadata", "spec"].into_iter().filter_map(count_foreign_keys).sum::<usize>() > 1
}

/// What is wrong with two names that no built-in kind has together. `None` if they may be another tool's.
fn mismatch<'a>(version: Node<'a>, kind: Node<'a>) -> Option<WrongName<'a>> {
    let (version_name, kind_name) = (version.text(), kind.text());
    let group = group_of(&version_name);
    let is_other_domain = group.contains('.') && !group.ends_with("k8s.io");
    if is_other_domain && yamlens_schema::kubernetes_kind(&kind_name).is_none() {
        return None;
    }
    let all: Vec<BuiltInKind> = BuiltInKind::all().collect();
    let siblings: Vec<&str> =
        all.iter().filter(|known| known.api_version == version_name).map(|known| known.kind).collect();
    let versions = || all.iter().filter(|known| known.kind == kind_name);
    let preference = |known: &&BuiltInKind| {
        let is_stable = VersionName::parse(known.api_version).is_some_and(VersionName::is_stable);
        (is_stable, group_of(known.api_version) == group, known.api_version)
    };
    let current = versions().filter(|known| known.removed.is_none()).max_by_key(preference);
    let lacks = format!("Kubernetes has no kind {} in {}", code(&kind_name), code(&version_name));

    if let Some(right) = current.or(versions().next_back()) {
        let is_near = nearest(&version_name, versions().map(|known| known.api_version)).is_some();
        let is_built_in_group = all.iter().any(|known| group_of(known.api_version) == group);
        // A custom resource's group has a dot in it.
        if !is_near && !is_built_in_group && group.contains('.') {
            return None;
        }
        let names = VersionName::parse(&version_name).zip(VersionName::parse(right.api_version));
        let may_be_newer =
            group == group_of(right.api_version) && names.is_some_and(|(written, known)| written.may_follow(known));
        if is_for_another_tool(kind) {
            let message = format!("{lacks}, and its fields are not those of `{}`", right.api_version);
            return Some(WrongName { at: version, severity: Severity::Hint, message, cure: None });
        }
        let severity = if may_be_newer { Severity::Warning } else { Severity::Error };
        let message = format!("{lacks}; it is in `{}`", right.api_version);
        return Some(WrongName { at: version, severity, message, cure: Some(right.api_version.into()) });
    }
    if let Some(meant) = nearest(&kind_name, siblings.iter().copied()) {
        let message = format!("{lacks}; did you mean `{meant}`?");
        return Some(WrongName { at: kind, severity: Severity::Error, message, cure: Some(meant.into()) });
    }
    if !siblings.is_empty() && kind_name.contains(' ') {
        return Some(WrongName { at: kind, severity: Severity::Error, message: lacks, cure: None });
    }
    // Many tools call the first version of their own files `v1`.
    let is_built_in_group = !siblings.is_empty() && !group.is_empty();
    let message = format!("{lacks}, up to {}", KubernetesRelease::NEWEST);
    is_built_in_group.then_some(WrongName { at: kind, severity: Severity::Warning, message, cure: None })
}
