//! Follows aliases within limits, and reports what is found behind one at the alias.

use rustc_hash::FxHashSet;
use yamlens_consumers::{Scalar, Walker};
use yamlens_model::place::Place;
use yamlens_model::{Edit, Finding, Fix, FixKind, LeadIn, RelatedKind, Severity};
use yamlens_syntax::{Node, NodeId};

use crate::rules::scalar::first_finding;
use crate::rules::through_alias;

/// How deep a chain of aliases is followed.
const MAX_NESTED_ALIASES: usize = 32;

/// The aliases that the walk is inside.
#[derive(Default)]
pub(super) struct AliasTrail<'a> {
    open: Vec<Node<'a>>,
    /// What the outermost alias has led to. Going to each node and place once keeps an alias bomb small.
    followed: FxHashSet<(NodeId, Place)>,
}

impl<'a> AliasTrail<'a> {
    /// The alias that is written in the segment being checked.
    pub(super) fn outermost(&self) -> Option<Node<'a>> {
        self.open.first().copied()
    }

    /// Tells whether to follow an alias. If so, [`Self::leave`] has to come afterwards.
    pub(super) fn enter(&mut self, alias: Node<'a>, target: Node<'a>, place: &Place) -> bool {
        if self.open.is_empty() {
            self.followed.clear();
        }
        let is_followed = self.open.len() < MAX_NESTED_ALIASES && self.followed.insert((target.id(), place.clone()));
        if is_followed {
            self.open.push(alias);
        }
        is_followed
    }

    /// Moves a finding about what the walk is looking at to the outermost alias, if it is inside one.
    pub(super) fn relocated(&self, finding: Finding) -> Finding {
        match self.outermost() {
            Some(alias) => through_alias(finding, alias),
            None => finding,
        }
    }

    pub(super) fn leave(&mut self) {
        self.open.pop();
    }
}

/// Moves a finding to the alias that brings the value here, unless the value is reported just as well at home.
pub(super) fn moved_to_alias(
    mut finding: Finding,
    value: Node<'_>,
    alias: Node<'_>,
    walker: &Walker<'_>,
) -> Option<Finding> {
    let mut home = Walker::new(walker.file, walker.context);
    let place = home.go_to(value);
    let at_home = Scalar::of_value(value, &place, &home);
    let is_reported_at_home =
        at_home.as_ref().and_then(first_finding).is_some_and(|own| own.severity() > Severity::Hint);
    if finding.severity() == Severity::Hint || (is_reported_at_home && finding.severity() < Severity::Error) {
        return None;
    }
    if is_reported_at_home {
        finding.fixes.clear();
    } else if alias.resolved() == Some(value) {
        // The value may be right where it is defined, so the alias gives way to a copy.
        let copy = |fix: &Fix| Some(Edit { span: alias.span(), text: fix.edits.last()?.text.clone() });
        finding.fixes.iter_mut().for_each(|fix| fix.edits = copy(fix).into_iter().collect());
    } else {
        // Only ever adding quotes there means that two uses cannot undo each other's fix.
        let own_field = at_home.and_then(|scalar| scalar.expectation);
        let may_be_quoted = own_field.is_none_or(|field| field.accepts.string && !field.is_numeric());
        finding.fixes.retain(|fix| may_be_quoted && fix.kind == FixKind::Quote);
    }
    finding.lead_ins.push(LeadIn::Alias(alias.written().into()));
    finding.span = alias.span();
    Some(finding.related_to(None, value.span(), RelatedKind::ValueSource))
}
