use std::sync::Arc;

use yamlens_deploy::helm::DEFAULT_RELEASE_NAME;
use yamlens_deploy::references::kinds::{APP_PROJECT, GIT_REPOSITORY, OCI_REPOSITORY};
use yamlens_deploy::references::{Name, Provenance, Reference, Source, Target, Wanted, Written, targets_in_workspace};
use yamlens_model::fill_in::is_marked_for_filling;
use yamlens_model::finding::{Advice, RelatedKind};
use yamlens_model::value::{Step, Value};
use yamlens_model::wording::code;
use yamlens_model::{Finding, Severity};
use yamlens_workspace::FileId;

use super::signs::Sign;
use super::wording::{in_namespace, linked, quoted, replacing, warning};
use super::{Case, Cause, Judge, unmatched_selector};
use crate::Rule;
use crate::rules::repeats::Placed;

pub(crate) const RULE: Rule = Rule {
    name: "unresolved-reference",
    summary: "An object names another that is not there.",
    why: "The API server accepts it, and then a pod does not start, a route answers 503, or Flux waits for ever. Operators,\n\
          charts, scripts and people make objects too, so it takes [evidence](references.md#when-it-is-a-warning) that\n\
          yamlens would have seen the target: a near miss, say, or an object beside it that nothing uses.",
    example: [
        "app.yaml",
        "apiVersion: v1\nkind: ServiceAccount\nmetadata:\n  name: till\n---\napiVersion: v1\nkind: Pod\nmetadata:\n  name: till\nspec:\n  serviceAccountName: tills\n  containers:\n    - {name: till, image: till}\n",
        "apiVersion: v1\nkind: ServiceAccount\nmetadata:\n  name: till\n---\napiVersion: v1\nkind: Pod\nmetadata:\n  name: till\nspec:\n  serviceAccountName: till\n  containers:\n    - {name: till, image: till}\n",
    ],
    traits: &[],
    checks: &[],
};

/// For a name that resolves to nothing. `None` if that is no evidence of a mistake.
pub(super) fn check(judge: &Judge<'_>, case: &Case<'_>, written: &Written) -> Option<(Cause, Placed)> {
    let (reference, name, file) = (case.reference, written.name.known()?, written.at().file);
    // What a chart's defaults name is for whoever installs it to bring.
    let is_default = judge.cluster.id.is_chart() && written.value.origin.printing().is_some();
    if is_default || judge.unseen().may_hide(name) {
        return None;
    }
    let (mut finding, lack) = (missing(reference, written), Cause::lack(reference, written));
    if is_marked_for_filling(name) {
        finding.harm = Severity::Hint;
    }
    let (cause, finding) = match judge.sign(case, written) {
        Some((Sign::Unused | Sign::UnusedKey | Sign::OtherNamespace | Sign::OtherKind, _))
            if reference.kind.family == "data" && judge.occurrences(name).is_created_by_command =>
        {
            return None;
        }
        Some((sign, meant)) => {
            let finding = explained(finding, &sign, &meant, judge, case, written);
            let cause = if matches!(sign, Sign::Renamed) { Cause::Renaming(meant.name.at().file) } else { lack };
            (cause, linked(finding, file, meant.name.at(), RelatedKind::LikelyTarget))
        }
        None if is_expected_here(judge, case, name) => (lack, finding),
        None if judge.is_stray(case, name) => {
            (lack, finding.with_advice(Advice::Clause("the name stands nowhere else in the repository".into())))
        }
        None => return None,
    };
    Some((cause, at_caller(file, finding, written)))
}

/// A named template prints what its callers give it, so the mistake is that of the one which has asked for this name.
fn at_caller(file: FileId, finding: Finding, written: &Written) -> Placed {
    let call =
        written.value.origin.steps().find_map(|step| if let Step::Included(at) = step { Some(at) } else { None });
    let is_in_template = file.ancestors().any(|folder| folder.ends_with("templates"));
    match call.filter(|call| is_in_template && call.file.parent() != file.parent()) {
        Some(call) => {
            let moved = finding.copied_to(call.span.clone());
            (call.file, linked(moved, call.file, written.at(), RelatedKind::Printed))
        }
        None => (file, finding),
    }
}

pub(super) fn missing(reference: &Reference, name: &Written) -> Finding {
    let statement = format!("there is no {} {}{}", reference.kind.name, quoted(&name.name), in_namespace(reference));
    warning(&RULE, name, statement)
}

/// For a reference that is reported only because the settings ask for all.
pub(super) fn on_request(reference: &Reference) -> Placed {
    let finding = match &reference.wanted {
        Wanted::Name(name) => missing(reference, name),
        _ => unmatched_selector::selects_nothing(reference, reference.at()),
    };
    let advice = "if it is made elsewhere, list it under `made-elsewhere`".into();
    (reference.at().file, finding.with_advice(Advice::Clause(advice)))
}

/// Whether objects of its kind come from manifests, and this repository is where those are kept.
fn is_expected_here(judge: &Judge<'_>, case: &Case<'_>, name: &str) -> bool {
    let (reference, cluster) = (case.reference, judge.cluster);
    let may_be_made = match reference.kind.provenance {
        // The chart `flux-instance` makes the cluster's first source, with the name in its values.
        Provenance::Manifests => {
            let unseen = judge.unseen();
            [GIT_REPOSITORY, OCI_REPOSITORY].contains(&reference.kind)
                && unseen.is_named_after_maker("flux-instance", &reference.namespace)
                && unseen.mentions(name, &reference.namespace)
        }
        Provenance::ManifestsOrValues => {
            let unseen = judge.unseen();
            unseen.mentions(name, &Name::any())
                || unseen.is_named_after_maker(name, &reference.namespace)
                || judge.occurrences(name).is_given_to_maker
        }
        Provenance::Anywhere => true,
    };
    if may_be_made || cluster.id.is_chart() || judge.is_left_aside() || judge.census().is_mostly_missing(reference.kind)
    {
        return false;
    }
    let is_blank = |value: &Arc<Value>| value.text().or(value.spelling.as_deref()).is_some_and(is_marked_for_filling);
    let is_sample = matches!(case.contents.source, Source::Loose(_))
        && reference.object().is_some_and(|holder| holder.value.descendants().any(is_blank));
    if is_sample {
        return false;
    }
    let is_whole = cluster.is_whole(judge.lookup);
    let is_other = |target: &Arc<Target>| {
        let is_holder = reference.object().is_some_and(|holder| Arc::ptr_eq(&holder.value, &target.object.value));
        !is_holder && (is_whole || target.namespace.fits(&reference.namespace))
    };
    let is_in_workspace = || {
        let workspace = targets_in_workspace(cluster.id, reference.kind, judge.lookup);
        let others = workspace.all().iter().filter(|other| other.cluster != cluster.id);
        let fitting = others.filter(|other| is_whole || other.address.namespace.fits(&reference.namespace));
        fitting.filter_map(|other| other.load(judge.lookup)).any(|target| is_other(&target))
    };
    // A collection of Applications leaves their projects to whoever installs them.
    let is_loose = matches!(case.contents.source, Source::Loose(_)) || reference.kind == APP_PROJECT;
    // A cluster whose only Git source is `flux-system` still keeps its sources here.
    let has_like_sources = is_whole
        && reference.kind.family == "source"
        && reference.kind.siblings().any(|it| !cluster.of_kind(it).is_empty());
    has_like_sources || cluster.of_kind(reference.kind).iter().any(is_other) || (!is_loose && is_in_workspace())
}

fn explained(
    finding: Finding,
    sign: &Sign,
    meant: &Arc<Target>,
    judge: &Judge<'_>,
    case: &Case<'_>,
    written: &Written,
) -> Finding {
    let (reference, lookup) = (case.reference, judge.lookup);
    // Kustomize carries a prefix or a hash over to the references in the same build.
    let is_beside = judge.beside(case).any(|target| Arc::ptr_eq(target, meant));
    let name = if is_beside { meant.name.original() } else { meant.name.name.clone() };
    let is_in_same_file = |other: &&Written| other.at().file == written.at().file;
    let (clause, fix) = match sign {
        Sign::NearMiss => return finding.suggesting(name.known()).with_fixes(replacing(written, &name, lookup)),
        Sign::Renamed => {
            let reason = if is_beside { "does not know that this field names it" } else { "builds this apart from it" };
            (format!("Kustomize renames it to {}, and {reason}", quoted(&meant.name.name)), None)
        }
        Sign::OtherKind => {
            let kind = reference.written_kind.as_ref().filter(is_in_same_file);
            let kind = kind.filter(|_| reference.allowed_kinds.contains(&meant.kind));
            let fix = kind.and_then(|kind| replacing(kind, &Name::parse(meant.kind.name), lookup));
            (format!("{} is {}", quoted(&written.name), with_article(meant.kind.name)), fix)
        }
        Sign::OtherNamespace => {
            let namespace = reference.written_namespace.as_ref().filter(is_in_same_file);
            let fix = namespace.and_then(|namespace| replacing(namespace, &meant.namespace, lookup));
            (format!("there is one in {}", quoted(&meant.namespace)), fix)
        }
        Sign::UnusedKey => (
            format!("{} has this key, and nothing uses that", code(&name.to_string())),
            replacing(written, &name, lookup),
        ),
        Sign::Unused => {
            let place = match &case.contents.source {
                Source::Deployment(deployment) if deployment.transforms() => deployment.label(),
                _ => "file",
            };
            let clause = format!("{} is in this {place} and nothing uses it", code(&name.to_string()));
            let is_stand_in = name.known().is_some_and(|it| it.contains(DEFAULT_RELEASE_NAME));
            (clause, replacing(written, &name, lookup).filter(|_| !is_stand_in))
        }
    };
    finding.with_advice(Advice::Clause(clause)).with_fixes(fix)
}

fn with_article(kind: &str) -> String {
    format!("{} {kind}", if kind.starts_with(['A', 'E', 'I', 'O']) { "an" } else { "a" })
}
