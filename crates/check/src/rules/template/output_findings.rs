//! Tells what is wrong with a template's output as a whole: at the action, or at the value.

use yamlens_consumers::chart::layout::VALUES_FILE;
use yamlens_deploy::helm::{
    BadReference, Followed, OpenTemplate, OutputFinding, OutputFindingKind, Surroundings, TracedTemplate,
};
use yamlens_model::value::{Content, Value};
use yamlens_model::wording::code;
use yamlens_model::{Consequence, Finding, Fix, LeadIn, RelatedKind, Severity, Span};
use yamlens_syntax::{Kind, Node, Source};

use super::at_action::fixes_of_literal;
use super::judging::retold;
use super::{broken_reference, misprinted};
use crate::rules::scalar::type_mismatch;

pub(crate) fn at_action(output_finding: &OutputFinding, open: &OpenTemplate, followed: &Followed) -> Option<Finding> {
    let span = output_finding.site.span.clone();
    let is_sure = output_finding.is_sure && open.is_enabled;
    let mut finding = match &output_finding.kind {
        OutputFindingKind::Misplaced { key, key_column, column } => {
            misprinted::misplaced(key, *key_column, *column, span)
        }
        OutputFindingKind::InnerQuotes { scalar } => misprinted::inner_quotes(scalar, span, &open.template),
        OutputFindingKind::JoinedToSeparator => misprinted::joined_to_separator(span, is_sure),
        OutputFindingKind::Found(_) if output_finding.blames_value => return None,
        OutputFindingKind::Found(found) if output_finding.site.is_literal => {
            retold(found, is_sure, span.clone(), None).with_fixes(fixes_of_literal(found, &span))
        }
        OutputFindingKind::Found(found) => retold(found, is_sure, span, Some(LeadIn::Output)),
    };
    if let Some(value) = output_finding.input.and_then(|id| followed.value(id)) {
        finding = finding.related_to(
            Some(value.origin.file.to_path_buf()),
            value.origin.span.clone(),
            RelatedKind::ValueSource,
        );
    }
    Some(match &output_finding.site.inner {
        Some((path, span)) => finding.related_to(Some(path.to_path_buf()), span.clone(), RelatedKind::Printed),
        None => finding,
    })
}

/// `source` is the file that holds `value`.
pub(crate) fn at_value(
    output_finding: &OutputFinding,
    value: &Value,
    traced: &TracedTemplate<'_>,
    source: &Source,
) -> Option<Finding> {
    let OutputFindingKind::Found(found) = &output_finding.kind else { return None };
    let node = node_of(value, source)?;
    let is_one_line = !node.span().is_empty() && !node.written().trim_end().contains('\n');
    let marks_key =
        output_finding.is_about_key || !is_one_line || (!node.written().starts_with(['[', '{']) && has_children(node));
    let span = if marks_key { key_span(node) } else { node.span() };
    let verb = if output_finding.blames_value { "hands this on as it is" } else { "prints this" };
    let lead_in = LeadIn::Step(format!("{} {verb}", code(&traced.name())));
    let fix = fix_of_value(found, output_finding, node, &span).filter(|_| output_finding.blames_value);
    let finding = retold(found, output_finding.is_sure && traced.is_enabled(), span, Some(lead_in)).with_fixes(fix);
    Some(finding.related_to(
        Some(traced.template().path.to_path_buf()),
        output_finding.site.span.clone(),
        RelatedKind::Printed,
    ))
}

/// The rule's own respelling, or the other kind of empty collection.
fn fix_of_value(found: &Finding, output_finding: &OutputFinding, node: Node<'_>, marked: &Span) -> Option<Fix> {
    if type_mismatch::RULE.reported(found) {
        let expected = found.expected?;
        let other = match node.written() {
            "{}" if expected.sequence => "[]",
            "[]" if expected.mapping => "{}",
            _ => return None,
        };
        return Some(Fix::replace(format!("Write {}", code(other)), node.span(), other));
    }
    let fix = found.fixes.first()?;
    let [edit] = fix.edits.as_slice() else { return None };
    let is_respelling = edit.span == found.span && (output_finding.is_about_key || *marked == node.span());
    is_respelling.then(|| Fix::replace(fix.title.clone(), marked.clone(), edit.text.clone()))
}

/// Marks the value that stops a template, or the key that it has likely asked for, if `is_here` holds for that.
pub(crate) fn reference_at_value(
    reference: &BadReference<'_>,
    traced: &TracedTemplate<'_>,
    chart: &Surroundings<'_>,
    is_here: impl Fn(&Value) -> bool,
    source: &Source,
) -> Option<Finding> {
    let meant = broken_reference::meant_entry(reference, chart).map(|(_, value)| value);
    if reference.value.or(meant).is_none() && reference.field.is_none() {
        return None;
    }
    let value = reference.value.or(meant).or(Some(reference.holder)).filter(|value| is_here(value))?;
    let at_action = broken_reference::bad_value(reference, traced.template(), traced.is_enabled(), chart);
    let at_action = at_action.or_else(|| unset_by_null(reference, traced))?;
    let finding =
        at_action.copied_to(key_span(node_of(value, source)?)).with_lead_in(LeadIn::ChartTemplate(traced.name()));
    Some(finding.related_to(Some(traced.template().path.to_path_buf()), at_action.span, RelatedKind::Asked))
}

/// A switch that is the text `false`. Under other keys, a chart may test for a text in order to print it.
pub(crate) fn false_as_text(
    reference: &BadReference<'_>,
    traced: &TracedTemplate<'_>,
    source: &Source,
) -> Option<Finding> {
    let is_switch = ["enabled", "enable", "create"].contains(&reference.name) || reference.name.ends_with("Enabled");
    let node = node_of(reference.value.filter(|_| is_switch)?, source)?;
    let message = format!("this is text, so {} takes it for true", code(&traced.name()));
    let finding = Finding::new(type_mismatch::RULE.name, Severity::Warning, node.span(), message);
    let template = Some(traced.template().path.to_path_buf());
    let finding = finding.related_to(template, reference.failure.action.clone(), RelatedKind::Tested);
    Some(finding.with_fixes([Fix::replace("Write `false`".to_owned(), node.span(), "false")]))
}

/// A null in a file of overrides takes a mapping of the defaults away.
fn unset_by_null(reference: &BadReference<'_>, traced: &TracedTemplate<'_>) -> Option<Finding> {
    let value = reference.value?;
    let lack = match (reference.field, reference.refusal) {
        (Some(field), _) => format!("so it has no {}", code(field)),
        (None, Some((function, wanted))) => format!("but {} needs {wanted}", code(function)),
        (None, None) => return None,
    };
    let is_override = value.origin.file.parent() != Some(traced.chart()) || !value.origin.file.ends_with(VALUES_FILE);
    let is_certain = is_override && reference.failure.is_sure && traced.is_enabled();
    let message = format!("{} is null, {lack}", code(&reference.path));
    (is_certain && matches!(value.content, Content::Null)).then(|| {
        Finding::new(broken_reference::RULE.name, Severity::Warning, reference.failure.action.clone(), message)
            .with_consequence(Consequence::HelmStops)
    })
}

fn has_children(node: Node<'_>) -> bool {
    node.children().next().is_some()
}

/// Where a loaded value is written.
fn node_of<'a>(value: &Value, source: &'a Source) -> Option<Node<'a>> {
    let is_it = |node: &Node<'_>| {
        let has_same_kind = match value.content {
            Content::Map(_) => node.kind() == Kind::Mapping,
            Content::List(_) => node.kind() == Kind::Sequence,
            _ => matches!(node.kind(), Kind::Scalar(_)),
        };
        has_same_kind && node.span().start == value.origin.span.start
    };
    // A block list begins with a dash, before its first leaf. An empty collection is the value of the leaf before it.
    let leaves =
        [value.origin.span.start, value.origin.span.end.saturating_sub(1)].map(|offset| source.leaf_before(offset));
    leaves.into_iter().flatten().find_map(|leaf| {
        let beside = leaf.as_child().map(|entry| entry.value);
        leaf.ancestors().chain(beside).find(is_it)
    })
}

/// The key of a value, or its beginning if it has none.
fn key_span(node: Node<'_>) -> Span {
    let first_key = || node.children().next()?.key;
    match node.as_child().and_then(|entry| entry.key).or_else(first_key) {
        Some(key) => key.span(),
        None => node.span().start..node.span().start + node.written().lines().next().unwrap_or_default().len(),
    }
}
