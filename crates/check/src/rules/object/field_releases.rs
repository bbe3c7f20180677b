//! Finds the fields of a built-in kind that the user's release of Kubernetes does not have yet, or no longer.

use yamlens_model::Finding;
use yamlens_model::path::{Path, Step};
use yamlens_model::wording::code;
use yamlens_schema::{BuiltInKind, ChangedField, ChangedType, KubernetesRelease};
use yamlens_syntax::Kind;

use super::judgement::{Authority, Judgement};
use super::selection::{Found, Selector, relocated};
use super::unknown_field::RULE;
use crate::rules::Visit;

/// How many mappings of one object are looked at, which bounds the cost of an alias bomb.
const MAX_MAPPINGS: usize = 5000;

pub(super) fn check(visit: &Visit<'_>, findings: &mut Vec<Finding>) {
    let Some(release) = visit.walker.file.settings.kubernetes_version else { return };
    let (context, object) = (visit.walker.context, visit.node);
    let structure = context.profile().structure;
    // A chart may write a field only for the releases that have it. What it renders is judged.
    if context.templated || !structure.has_kinds() || !structure.is_object(visit.walker.path()) {
        return;
    }
    let (Some(version), Some(kind)) = (object.get_text("apiVersion"), object.get_text("kind")) else { return };
    let is_served = BuiltInKind::get(&version, &kind).is_some_and(|known| known.is_in(release));
    if is_served
        && release >= KubernetesRelease::OLDEST
        && let Some(changed) = ChangedType::of_kind(&version, &kind)
        && let Some(authority) = Authority::all(visit.place).find(|authority| !authority.is_schema)
    {
        visit.read_whole(object);
        let steps = visit.walker.steps.clone();
        Search { visit, authority, release, steps, budget: MAX_MAPPINGS, findings }.within(Found::at(object), changed);
    }
}

struct Search<'s, 'a> {
    visit: &'s Visit<'a>,
    authority: Authority<'a>,
    release: KubernetesRelease,
    steps: Vec<Step<'a>>,
    budget: usize,
    findings: &'s mut Vec<Finding>,
}

impl<'a> Search<'_, 'a> {
    fn within(&mut self, holder: Found<'a>, changed: ChangedType) {
        if self.budget == 0 {
            return;
        }
        self.budget -= 1;
        let children = Selector::new(self.visit).children(holder).unwrap_or_default();
        for (index, child) in children.into_iter().enumerate() {
            let key = child.key.map(|key| key.text());
            let field = key.as_deref().and_then(|key| changed.field(key));
            self.steps.push(Step { collection: holder.node, key, index: index.min(yamlens_syntax::MAX_INDEX) });
            match field {
                Some(field) => self.entry(child, field),
                None if child.key.is_none() && child.node.kind() == Kind::Mapping => self.within(child, changed),
                None => {}
            }
            self.steps.pop();
        }
    }

    fn entry(&mut self, entry: Found<'a>, field: ChangedField) {
        let change = match (field.introduced, field.removed) {
            (Some(introduced), _) if self.release < introduced => format!("it came in {introduced}"),
            (_, Some(removed)) if self.release >= removed => format!("it was removed in {removed}"),
            _ => {
                if let Some(inner) = field.inner {
                    self.within(entry, inner);
                }
                return;
            }
        };
        let finding = self.report(entry, field.name, &change);
        self.findings.extend(finding);
    }

    fn report(&self, entry: Found<'a>, name: &str, change: &str) -> Option<Finding> {
        let judgement = Judgement::of(self.visit, &self.steps, entry.node, self.authority)?;
        let severity = judgement.severity(judgement.strictness.unknown_fields.otherwise)?;
        let holder = Path(&self.steps[..self.steps.len() - 1]).shown();
        let statement = format!("{holder} has no field {} in Kubernetes {}; {change}", code(name), self.release);
        Some(relocated(judgement.finding(RULE.name, severity, entry.key?.span(), statement), entry))
    }
}
