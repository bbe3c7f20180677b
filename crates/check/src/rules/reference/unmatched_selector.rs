use std::sync::Arc;

use yamlens_deploy::references::kinds::POD;
use yamlens_deploy::references::{Address, Form, Name, Operator, Reference, Source, Target, Written};
use yamlens_model::finding::{Advice, RelatedKind};
use yamlens_model::value::FileRange;
use yamlens_model::wording::code;
use yamlens_model::{Finding, Severity};

use super::signs::MAX_COMPARED;
use super::wording::{in_namespace, linked, quoted, replacing, slips_between};
use super::{Case, Cause, Judge};
use crate::Rule;
use crate::rules::repeats::Placed;

pub(super) const RULE: Rule = Rule {
    name: "unmatched-selector",
    summary: "The selector of a Service, a monitor or a disruption budget matches nothing.",
    why: "The Service then has no endpoints, the monitor scrapes nothing, and the budget protects nothing. Charts and\n\
          operators make pods too, so it is reported only if what it was meant for stands beside it, or is in another\n\
          namespace.",
    example: [
        "app.yaml",
        "apiVersion: v1\nkind: Pod\nmetadata:\n  name: till\n  labels: {app: till}\nspec:\n  containers:\n    - {name: till, image: till}\n---\napiVersion: v1\nkind: Service\nmetadata:\n  name: till\nspec:\n  selector: {app: shop}\n  ports: [{port: 80}]\n",
        "apiVersion: v1\nkind: Pod\nmetadata:\n  name: till\n  labels: {app: till}\nspec:\n  containers:\n    - {name: till, image: till}\n---\napiVersion: v1\nkind: Service\nmetadata:\n  name: till\nspec:\n  selector: {app: till}\n  ports: [{port: 80}]\n",
    ],
    traits: &[],
    checks: &[],
};

/// People write these labels. Others may be put on a running pod, as `role: primary` is.
const WRITTEN_LABELS: [&str; 7] = ["app", "name", "component", "tier", "version", "release", "k8s-app"];

type Pair = (Arc<str>, Written);

/// A finding, and the place in the target that was meant which keeps the selector from it.
type Mismatch = (Placed, FileRange);

pub(super) fn selects_nothing(reference: &Reference, at: FileRange) -> Finding {
    let noun = if reference.kind == POD { "pod" } else { reference.kind.name };
    let statement = format!("this selector matches no {noun}{}", in_namespace(reference));
    Finding::new(RULE.name, Severity::Warning, at.span, statement)
}

/// For a selector that matches nothing. `None` if that is no evidence of a mistake.
pub(super) fn check(judge: &Judge<'_>, case: &Case<'_>, pairs: &[Pair]) -> Option<(Cause, Placed)> {
    if case.may_lack_objects() {
        return None;
    }
    let ((file, finding), meant) = in_other_namespace(judge, case)
        .or_else(|| with_other_labels(judge, case, pairs))
        .or_else(|| with_unlisted_value(judge, case, pairs))?;
    // This reads every word in the cluster, so it comes last.
    let unseen = judge.unseen();
    let may_be_hidden = |(_, value): &Pair| value.name.known().is_none_or(|it| unseen.may_hide(it));
    if pairs.iter().any(may_be_hidden) || unseen.may_make_selected(case.reference) {
        return None;
    }
    Some((Cause::Mislabelling(meant.clone()), (file, linked(finding, file, meant, RelatedKind::LikelyTarget))))
}

/// A target beside it that nothing else selects has all the labels, but for one whose value an `In` does not list.
fn with_unlisted_value(judge: &Judge<'_>, case: &Case<'_>, pairs: &[Pair]) -> Option<Mismatch> {
    let reference = case.reference;
    judge.beside(case).take(MAX_COMPARED).find_map(|target| {
        let unmet: Vec<_> = reference.expressions.iter().filter(|it| !it.may_hold_for(&Address::of(target))).collect();
        let [expression] = unmet[..] else { return None };
        let has_pairs =
            pairs.iter().all(|(key, value)| target.label(key).is_some_and(|own| own.name.fits(&value.name)));
        if expression.operator != Operator::In || !has_pairs || judge.uses().has(target, reference) {
            return None;
        }
        let (own, at) = (target.label(expression.key.name.known()?)?, expression.values.first()?.at());
        let clause = format!("{} has {}", described(target), code(&format!("{}: {}", expression.key.name, own.name)));
        let finding = selects_nothing(reference, at.clone()).with_advice(Advice::Clause(clause));
        Some(((at.file, finding), own.at()))
    })
}

fn in_other_namespace(judge: &Judge<'_>, case: &Case<'_>) -> Option<Mismatch> {
    let anywhere = Reference { namespace: Name::any(), ..case.reference.clone() };
    let (target, at) = (judge.cluster.find(&anywhere).into_iter().next()?, case.reference.at());
    let is_beside = case.contents.targets.iter().any(|own| Arc::ptr_eq(own, &target));
    if !is_beside && (matches!(case.contents.source, Source::Loose(_)) || judge.uses().has(&target, case.reference)) {
        return None;
    }
    let clause = format!("{} has these labels, but is in {}", described(&target), quoted(&target.namespace));
    let finding = selects_nothing(case.reference, at.clone()).with_advice(Advice::Clause(clause));
    Some(((at.file, finding), target.name.at()))
}

fn with_other_labels(judge: &Judge<'_>, case: &Case<'_>, pairs: &[Pair]) -> Option<Mismatch> {
    let (reference, holder) = (case.reference, case.reference.object()?);
    let unmet = |target: &Target| -> Vec<&Pair> {
        pairs.iter().filter(|(key, value)| target.label(key).is_none_or(|own| !own.name.fits(&value.name))).collect()
    };
    let is_plausible = |target: &&Arc<Target>| {
        let is_namesake = target.object.name() == holder.name();
        let is_near = target.object.value.origin.file.parent() == holder.value.origin.file.parent();
        let is_lasting = !matches!(target.object.kind(), "Job" | "CronJob");
        let is_unused = || is_lasting && !judge.uses().has(target, reference);
        let unmet = unmet(target);
        target.labels.is_some()
            && !unmet.iter().all(|(key, value)| may_come_later(key, value, target, unmet.len() < pairs.len()))
            && (is_namesake || (unmet.len() == 1 && (is_near || pairs.len() > 1) && is_unused()))
    };
    // Loose manifests of one application often have a file each.
    let in_folder = judge
        .cluster
        .candidates(reference)
        .filter(|target| matches!(case.contents.source, Source::Loose(_)) && target.object.name() == holder.name());
    let mut plausible: Vec<_> = judge.beside(case).take(MAX_COMPARED).chain(in_folder).filter(is_plausible).collect();
    // With its only label unmet, a selector has nothing in common with the target. It may as well be for what an
    // operator makes.
    if let [(key, value)] = pairs
        && (plausible.len() > 1 || judge.unseen().has_maker_in(&reference.namespace))
    {
        let is_slip = |own: &Written| {
            own.name.known().zip(value.name.known()).is_some_and(|(a, b)| slips_between(a, b).is_some())
        };
        let has_value = |target: &Target| target.labels.iter().flatten().any(|(_, own)| own.name == value.name);
        plausible.retain(|it| it.object.name() == holder.name() || it.label(key).is_some_and(is_slip) || has_value(it));
    }
    let target =
        plausible.into_iter().min_by_key(|target| (target.object.name() != holder.name(), unmet(target).len()))?;
    let (key, value) = *unmet(target).first()?;

    let at = Written { form: Form::Key, name: Name::parse(key), value: value.value.clone() };
    let same_value = target
        .labels
        .iter()
        .flatten()
        .find(|(own, label)| label.name == value.name && pairs.iter().all(|(selected, _)| selected != own));
    let label = |key: &str, value: &Written| code(&format!("{key}: {}", value.name));
    let (at, clause, fix) = match (target.label(key), same_value) {
        (Some(own), _) => (value.at(), format!("has {}", label(key, own)), replacing(value, &own.name, judge.lookup)),
        (None, Some((own, its_value))) => {
            (at.at(), format!("has {}", label(own, its_value)), replacing(&at, &Name::parse(own), judge.lookup))
        }
        (None, None) => (at.at(), format!("has no label {}", code(key)), None),
    };
    let subject = match target.kind == POD && target.is_made() {
        true => format!("the pod template of {}", described(target)),
        false => described(target),
    };
    let mut finding = selects_nothing(reference, at.clone()).with_advice(Advice::Clause(format!("{subject} {clause}")));
    if unmet(target).len() == 1 {
        finding = finding.with_fixes(fix);
    }
    Some(((at.file, finding), target.label(key).unwrap_or(&target.name).at()))
}

/// Whether a controller may put a label on running pods that have all the others.
fn may_come_later(key: &str, value: &Written, pods: &Target, has_others: bool) -> bool {
    let is_slip = |(own, label): &Pair| label.name == value.name && (!has_others || slips_between(key, own).is_some());
    let is_written = WRITTEN_LABELS.contains(&key) || key.starts_with("app.kubernetes.io/");
    let is_from_controller = has_others || key.contains('/') || key == "job-name";
    pods.label(key).is_none() && !is_written && is_from_controller && !pods.labels.iter().flatten().any(is_slip)
}

fn described(target: &Target) -> String {
    format!("the {} {}", target.object.kind(), quoted(&target.name.name))
}
