//! Runs the CEL rules of a custom resource's schema on the value that is being visited.

use yamlens_model::Finding;
use yamlens_model::fill_in::is_marked_for_filling;
use yamlens_model::path::Path;
use yamlens_model::wording::{code, printable};
use yamlens_schema::{CelFailure, CelRule, Content, Data, Evaluation};

use super::invalid_value::RULE;
use super::judgement::{Authority, Judgement};
use super::layout::{is_collection, mark_of};
use super::missing_field::is_excerpt;
use super::overview::Overview;
use super::selection::{Datum, Found, Selected, Selector, relocated};
use crate::rules::Visit;
use crate::rules::syntax::not_checked;

pub(super) fn check(visit: &Visit<'_>, findings: &mut Vec<Finding>) {
    let context = visit.walker.context;
    if context.templated || !context.profile().structure.has_kinds() {
        return;
    }
    // A CRD and a JSON Schema that was made from it have the same rules.
    let has_rules = |it: &Authority<'_>| it.field.may_have_constraints() && !it.field.cel_rules().is_empty();
    let Some(authority) = Authority::all(visit.place).find(has_rules) else { return };
    visit.read_whole(visit.node);
    let value = Written { found: Found::at(visit.node), selector: Selector::new(visit) };
    for rule in authority.field.cel_rules() {
        findings.extend(match rule.evaluate(&value, authority.field) {
            Evaluation::Holds | Evaluation::Skipped => None,
            Evaluation::Breaks { message, names } => report(visit, authority, rule, &message, &names),
            Evaluation::Failed(failure) => report_failure(visit, authority, &failure),
        });
    }
}

#[derive(Clone, Copy)]
struct Written<'a> {
    found: Found<'a>,
    selector: Selector<'a>,
}

impl Data for Written<'_> {
    fn content(&self) -> Content<Self> {
        let inner = |found| Self { found, ..*self };
        match self.selector.datum(self.found.node) {
            Datum::Unknown => Content::Unknown,
            Datum::Null => Content::Null,
            Datum::Boolean(flag) => Content::Boolean(flag),
            Datum::Number(number) => Content::Number(number),
            Datum::Text(text) if is_marked_for_filling(&text) => Content::Unknown,
            Datum::Text(text) => Content::Text(text.into_owned()),
            Datum::List => match self.selector.children(self.found) {
                Some(items) => Content::List(items.into_iter().map(inner).collect()),
                None => Content::Unknown,
            },
            Datum::Mapping => match self.selector.children(self.found) {
                Some(entries) => {
                    let named = entries.into_iter().filter_map(|it| Some((it.key?.text().into_owned(), inner(it))));
                    Content::Mapping(named.collect())
                }
                None => Content::Unknown,
            },
        }
    }
}

fn report<'a>(
    visit: &Visit<'a>,
    authority: Authority<'a>,
    rule: &'a CelRule,
    message: &str,
    names: &[String],
) -> Option<Finding> {
    let judgement = Judgement::of(visit, &visit.walker.steps, visit.node, authority)?;
    let severity = judgement.severity(judgement.strictness.values.evident)?;
    // Nothing is merged into a scalar, but a patch may complete a collection.
    if is_collection(visit.node) {
        let overview = Overview::of(visit, &judgement);
        let is_explained =
            overview.has_repeated_keys || overview.explains(visit.node, names.iter().map(String::as_str));
        if !overview.is_whole || is_explained || is_excerpt(&judgement, &overview) {
            return None;
        }
    }
    let (selector, mut blamed, mut steps) = (Selector::new(visit), Found::at(visit.node), visit.walker.steps.clone());
    for key in rule.blamed_keys() {
        let Selected::Present(found) = selector.get(blamed, key) else { break };
        steps.push(yamlens_model::path::Step { collection: blamed.node, key: Some(key.into()), index: 0 });
        blamed = found;
    }
    let statement =
        format!("{} breaks a rule of {} (\"{}\")", Path(&steps).shown(), authority.field.source(), printable(message));
    Some(relocated(judgement.finding(RULE.name, severity, mark_of(blamed.node), statement), blamed))
}

fn report_failure<'a>(visit: &Visit<'a>, authority: Authority<'a>, failure: &CelFailure) -> Option<Finding> {
    let judgement = Judgement::of(visit, &visit.walker.steps, visit.node, authority)?;
    let why = match failure {
        CelFailure::Unreadable => "has syntax that yamlens cannot read".to_owned(),
        CelFailure::UnknownName(name) => format!("uses {}, which yamlens lacks", code(name)),
        CelFailure::AbsentField(_) if !Overview::of(visit, &judgement).is_whole => return None,
        CelFailure::AbsentField(name) => format!("reads {}, which is not there", code(name)),
        CelFailure::TooCostly => "takes too many steps for this value".to_owned(),
        CelFailure::Other => "cannot be evaluated for this value".to_owned(),
    };
    Some(not_checked::report(mark_of(visit.node), &format!("a CEL rule of {} {why}", authority.field.source())))
}
