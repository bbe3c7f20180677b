//! Targets that are in the repository, in a file that the kustomization beside it leaves out.

use std::path::Path;
use std::sync::Arc;

use yamlens_deploy::graph::Root;
use yamlens_deploy::references::kinds::SECRET;
use yamlens_deploy::references::{Cluster, ClusterId, Holder, Need, Target, clusters_of};
use yamlens_deploy::{index, kustomize};
use yamlens_model::endings::is_yaml_file;
use yamlens_model::fill_in::is_fill_in;
use yamlens_model::finding::{Advice, RelatedKind};
use yamlens_model::usage::Role;
use yamlens_model::wording::code;
use yamlens_model::{Finding, Severity};
use yamlens_workspace::{FileId, Lookup};

use super::unresolved_reference::{RULE, missing};
use super::wording::{linked, quoted};
use super::{Case, Cause, Judge, Shares};

/// A file with one of these in its name shows how to make the object by hand.
const SAMPLE_WORDS: [&str; 6] = ["example", "sample", "template", "tmpl", "dist", "manual"];

/// A file or a folder, and the kustomization that passes it over.
struct LeftOut {
    entry: FileId,
    kustomization: FileId,
}

/// The kustomization that would list a root, if it were deployed.
fn kustomization_around(root: ClusterId, lookup: &Lookup<'_>) -> Option<FileId> {
    let in_folder = |folder: &Path| kustomize::file_in(FileId::new(folder), lookup);
    // One that lists none of its subfolders leaves them to something else, such as an ApplicationSet.
    let above = |folder: &Path| {
        let parent = folder.parent()?;
        let kustomization = in_folder(parent)?;
        let is_below = |path: &Path| path.starts_with(parent) && (path.parent() != Some(parent) || !is_yaml_file(path));
        let summary = index::summary(kustomization, lookup);
        let mut listed = summary.listed.iter().flatten();
        listed.any(|input| input.role == Role::Resource && is_below(&input.file)).then_some(kustomization)
    };
    match root {
        ClusterId::Folder(folder) => in_folder(&folder).or_else(|| above(&folder)),
        ClusterId::Root(Root::Overlay(folder)) => above(&folder),
        ClusterId::Root(_) => None,
    }
}

/// Whether it is an application that the kustomization above it no longer lists.
pub(crate) fn is_switched_off(cluster: &Cluster, lookup: &Lookup<'_>) -> bool {
    let Some(kustomization) = kustomization_around(cluster.id, lookup) else { return false };
    let listing = clusters_of(kustomization, lookup);
    let is_deployed_by_tool = |id: &ClusterId| matches!(id, ClusterId::Folder(_)) || is_whole(*id, lookup);
    !listing.contains(&cluster.id) && !cluster.is_whole(lookup) && listing.iter().any(is_deployed_by_tool)
}

fn is_whole(id: ClusterId, lookup: &Lookup<'_>) -> bool {
    yamlens_deploy::references::cluster(id, lookup).is_whole(lookup)
}

fn left_out(target: &Target, own: ClusterId, lookup: &Lookup<'_>) -> Option<LeftOut> {
    let file = target.object.value.origin.file;
    let [root] = clusters_of(file, lookup)[..] else { return None };
    let kustomization = kustomization_around(root, lookup)?;
    let entry = match root {
        ClusterId::Folder(folder) if file.parent() == Some(&folder) => file,
        ClusterId::Root(Root::Overlay(folder)) if file.starts_with(folder.path()) => folder,
        _ => return None,
    };
    clusters_of(kustomization, lookup).contains(&own).then_some(LeftOut { entry, kustomization })
}

/// For a reference that resolves only outside its cluster. Says whether it has reported it.
pub(super) fn check(judge: &Judge<'_>, case: &Case<'_>, targets: &[Arc<Target>], shares: &mut Shares) -> bool {
    let (reference, lookup) = (case.reference, judge.lookup);
    let Some(name) = reference.name().filter(|_| reference.need == Need::Required && !case.is_in_doubt()) else {
        return false;
    };
    let mut left_out_targets = targets.iter().filter_map(|it| Some((it, left_out(it, judge.cluster.id, lookup)?)));
    let Some((target, LeftOut { entry, kustomization })) = left_out_targets.next() else { return false };
    let is_sure_elsewhere =
        |other: &Arc<Target>| other.namespace.known().is_some() && left_out(other, judge.cluster.id, lookup).is_none();
    let folder = kustomization.parent().unwrap_or(&kustomization);
    let path = entry.strip_prefix(folder).unwrap_or(&entry).to_string_lossy().replace('\\', "/");
    let is_named_there = lookup.read(&kustomization).is_ok_and(|text| text.contains(&path));
    let text = name.name.known().unwrap_or_default();
    if targets.iter().any(is_sure_elsewhere)
        // A marker without its policy only does nothing, and that is how updates are switched off.
        || (reference.holder == Holder::Comment && is_named_there)
        || is_named_by_plugin(kustomization, &path, lookup)
        // It is more likely a patch for the remote base, or a copy that the base has replaced.
        || (case.may_lack_objects() && (target.kind.family == "workload" || is_named_there))
        || SAMPLE_WORDS.iter().any(|word| path.contains(word))
        || (target.kind == SECRET && !target.is_made() && (is_named_there || is_applied_by_hand(target, lookup)))
        || (reference.kind.family != "delivery"
            && judge.unseen().is_named_after_maker(text, &reference.namespace)
            && is_named_there)
    {
        return false;
    }

    let (file, object) = (name.at().file, &target.object.value);
    let clause = format!("it is in {}, which the kustomization does not list", code(&path));
    let mut at_reference = missing(reference, name).with_advice(Advice::Clause(clause));
    // A file that was never listed has been forgotten. One that is commented out is more likely meant to be gone.
    if !is_named_there && entry.parent() == Some(folder) && entry == object.origin.file {
        at_reference.harm = Severity::Hint;
        let holder = reference.object().map(|it| format!("the {} {}", it.kind(), code(it.name().unwrap_or_default())));
        let statement = format!(
            "the kustomization does not list this file, but {} needs its {} {}",
            holder.unwrap_or_else(|| "a marker".into()),
            target.kind.name,
            quoted(&name.name)
        );
        let span = object.get("apiVersion").map_or_else(|| target.name.at(), |it| it.origin.key_range()).span;
        let cure = Advice::Clause(format!("add {} to its `resources`", code(&path)));
        let finding = Finding::new(RULE.name, Severity::Warning, span, statement).with_advice(cure);
        shares.report(entry, linked(finding, entry, name.at(), RelatedKind::Reference));
        if let Some(offer) = offer_to_list(&path, kustomization, lookup) {
            shares.report(kustomization, offer);
        }
    }
    let is_only_hint = at_reference.harm == Severity::Hint;
    let finding = linked(at_reference, file, target.name.at(), RelatedKind::LikelyTarget);
    if is_only_hint {
        shares.report(file, finding);
    } else {
        shares.report_among(Cause::lack_of(target, None), file, finding);
    }
    true
}

/// Whether the settings of a generator name a file, as those of KSOPS do.
fn is_named_by_plugin(kustomization: FileId, path: &str, lookup: &Lookup<'_>) -> bool {
    let summary = index::summary(kustomization, lookup);
    let mut settings = summary.listed.iter().flatten().filter(|input| input.role == Role::Config);
    settings.any(|input| lookup.read(&input.file).is_ok_and(|text| text.contains(path)))
}

/// A fix edits only the file of its finding, so the kustomization gets a hint to carry it.
fn offer_to_list(path: &str, kustomization: FileId, lookup: &Lookup<'_>) -> Option<Finding> {
    let documents = kustomize::documents(kustomization, lookup);
    let resources = documents.values.first()?.at("resources")?;
    let (first, text) = (resources.items().first()?.origin.span.start, lookup.read(&kustomization).ok()?);
    let dash = text.get(..first)?.rsplit('\n').next().filter(|before| before.trim() == "-")?;
    let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let entry = if yamlens_readers::is_ordinary(path) { path.to_owned() } else { format!("{path:?}") };
    let fix =
        yamlens_model::Fix::replace(format!("List {}", code(path)), first..first, format!("{entry}{line_end}{dash}"));
    let statement = format!("{} is not listed, and has an object that is needed", code(path));
    let finding = Finding::new(RULE.name, Severity::Hint, resources.origin.key_range().span, statement);
    Some(finding.with_fixes([fix.authors_choice()]))
}

/// Whether a Secret has values to be filled in, or a comment that says how to apply it.
fn is_applied_by_hand(secret: &Target, lookup: &Lookup<'_>) -> bool {
    let is_blank = |text: &str| text.is_empty() || is_fill_in(text);
    secret.members.all.iter().any(|key| key.name.value.text().is_some_and(is_blank))
        || lookup.read(&secret.object.value.origin.file).is_ok_and(|text| text.contains("kubectl"))
}
