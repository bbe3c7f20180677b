//! Names that must be defined elsewhere in the document, and variables where the consumer fills none in.

use yamlens_model::Finding;
use yamlens_model::fill_in::is_marked_for_filling;
use yamlens_model::place::Place;
use yamlens_model::wording::code;
use yamlens_syntax::{Kind, Node};

use super::invalid_value::{self, rewrite};
use super::judgement::{Authority, Judgement};
use super::layout::{is_collection, mark_of};
use super::missing_field;
use super::selection::{Datum, Found, Selected, Selector};
use super::spelling::nearest;
use crate::rules::{Reach, Visit};

pub(super) fn check_value(visit: &Visit<'_>, findings: &mut Vec<Finding>) {
    let is_text = !is_collection(visit.node) && visit.place.field.as_ref().is_some_and(|field| field.accepts().string);
    findings.extend(is_text.then(|| undefined_name(visit, false)).flatten());
}

pub(super) fn check_key(visit: &Visit<'_>, _inner: &Place) -> Option<Finding> {
    undefined_name(visit, true)
}

fn undefined_name(visit: &Visit<'_>, is_key: bool) -> Option<Finding> {
    let (walker, selector) = (visit.walker, Selector::new(visit));
    let reference = walker.context.profile().structure.reference(walker.path(), is_key, walker.file)?;
    let Datum::Text(text) = selector.datum(visit.node) else { return None };
    let name = (reference.name_in)(&text).filter(|name| !walker.context.templated && !is_marked_for_filling(name))?;
    visit.reach.set(Reach::Document);
    let root = walker.steps.first()?.collection;
    let defined: Vec<Node<'_>> = match selector.get(Found::at(root), reference.section) {
        Selected::Present(section) if selector.datum(section.node) == Datum::Mapping => {
            selector.children(section)?.into_iter().filter_map(|entry| entry.key).collect()
        }
        Selected::Absent { .. } if !has_near_key(root, reference.section) => Vec::new(),
        _ => return None,
    };
    if defined.iter().any(|key| key.text().eq_ignore_ascii_case(name)) || visit.document_has_faults() {
        return None;
    }
    let value = if is_key { visit.node.as_child()?.value } else { visit.node };
    let judgement = Judgement::of(visit, &walker.steps, value, Authority::all(visit.place).next()?)?;
    let names: Vec<_> = defined.iter().map(|key| key.text()).collect();
    let meant = nearest(name, names.iter().map(|name| &**name));
    let severity = reference.grade.severity(meant.is_some())?;
    let message = format!("nothing in {} is named {}", code(reference.section), code(name));
    let fix = meant.and_then(|meant| rewrite(visit.node, &text.replacen(name, meant, 1)));
    Some(
        judgement
            .finding(missing_field::RULE.name, severity, mark_of(visit.node), message)
            .suggesting(meant)
            .with_fixes(fix),
    )
}

/// A misspelt section has a finding of its own.
fn has_near_key(root: Node<'_>, section: &str) -> bool {
    root.children().filter_map(|entry| entry.key).any(|key| nearest(&key.text(), [section]).is_some())
}

pub(super) fn check_variable(visit: &Visit<'_>, findings: &mut Vec<Finding>) {
    findings.extend(misplaced_variable(visit));
}

fn misplaced_variable(visit: &Visit<'_>) -> Option<Finding> {
    let (node, walker) = (visit.node, visit.walker);
    if !matches!(node.kind(), Kind::Scalar(_)) || !node.written().contains('$') || walker.context.templated {
        return None;
    }
    let authority = Authority::all(visit.place).find(|authority| !authority.is_schema)?;
    let structure = walker.context.profile().structure;
    let (severity, reason) = structure.unsupported_variable(authority.field, walker.path(), node, walker.file)?;
    let judgement = Judgement::of(visit, &walker.steps, node, authority)?;
    let message = format!("{} {reason}", walker.path().shown());
    Some(judgement.finding(invalid_value::RULE.name, severity, mark_of(node), message))
}
