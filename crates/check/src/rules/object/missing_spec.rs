//! Finds a deployed custom resource that has no `spec`. Many CRDs take that, though the object then does nothing.

use yamlens_model::path::Path;
use yamlens_model::wording::{code, listed};
use yamlens_model::{Finding, Severity};
use yamlens_schema::Source;
use yamlens_syntax::Kind;

use super::judgement::{Authority, Judgement};
use super::layout::mark_of;
use super::missing_field::RULE;
use super::overview::Overview;
use super::selection::{Datum, Found, Selected, Selector};
use crate::rules::Visit;

pub(super) fn check(visit: &Visit<'_>, findings: &mut Vec<Finding>) {
    let structure = visit.walker.context.profile().structure;
    if structure.has_kinds() && visit.node.kind() == Kind::Mapping && structure.is_object(visit.walker.path()) {
        findings.extend(check_object(visit));
    }
}

fn check_object(visit: &Visit<'_>) -> Option<Finding> {
    let is_custom = |it: &Authority<'_>| matches!(it.field.source(), Source::Crd { .. } | Source::Catalogue { .. });
    let authority = Authority::all(visit.place).find(is_custom)?;
    visit.read_whole(visit.node);
    let selector = Selector::new(visit);
    let is_absent = match selector.get(Found::at(visit.node), "spec") {
        Selected::Absent { .. } => true,
        Selected::Present(spec) => selector.datum(spec.node) == Datum::Null,
        Selected::Unknown => false,
    };
    // A `spec` that is required has the ordinary finding, and one that has a default is filled in.
    if !is_absent || authority.field.required().contains(&"spec") || authority.field.has_default("spec") {
        return None;
    }
    let spec = authority.field.property("spec")?;
    let needed: Vec<String> = spec.required().into_iter().map(code).collect();
    let judgement = Judgement::of(visit, &visit.walker.steps, visit.node, authority)?;
    let severity = judgement.severity(judgement.strictness.missing_fields.evident)?.min(Severity::Warning);
    if needed.is_empty() || judgement.strictness.has_excerpts {
        return None;
    }
    let overview = Overview::of(visit, &judgement);
    if !overview.is_whole || overview.explains(visit.node, ["spec"].into_iter()) {
        return None;
    }
    let statement = format!("{} lacks `spec`, with its {}", Path(&visit.walker.steps).shown(), listed(&needed, "and"));
    Some(Finding::new(RULE.name, severity, mark_of(visit.node), statement))
}
