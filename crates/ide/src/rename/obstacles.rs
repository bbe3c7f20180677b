//! Looks for the users of a name that a rename cannot edit, and that no new build would show.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use yamlens_deploy::graph::{self, Deployment};
use yamlens_deploy::index;
use yamlens_deploy::references::{Contents, MemberKind, Name};
use yamlens_deploy::rendered::Rendered;
use yamlens_model::usage::Role;
use yamlens_model::value::{FileRange, Value};
use yamlens_model::wording::code;
use yamlens_workspace::Lookup;

use super::plan::Plan;
use super::shown;
use crate::edits;
use crate::names::spelling::{is_same_place, stages, words_in};
use crate::names::{self, Declaration};

pub(super) fn check(plan: &Plan, lookup: &Lookup<'_>) -> Result<(), String> {
    protected_files(plan, lookup)?;
    partial_deployments(plan, lookup)?;
    if plan.member == Some(MemberKind::Key) {
        readers_of_all_keys(plan, lookup)?;
    }
    for declaration in &plan.declarations {
        match (plan.member, declaration.object.kind()) {
            (None, "SealedSecret") => return Err("a SealedSecret is encrypted for its name; seal it again".into()),
            (None, "CustomResourceDefinition" | "APIService") => return Err("this name follows from the `spec`".into()),
            _ => {}
        }
        let mut clusters = names::clusters_of(declaration.owner().at().file, lookup);
        clusters.extend(plan.uses.iter().map(|used| used.cluster.clone()));
        clusters.sort_by_key(|cluster| cluster.id);
        clusters.dedup_by_key(|cluster| cluster.id);
        for contents in clusters.iter().flat_map(|cluster| &cluster.contents) {
            if let Some(at) = unknown_mention(declaration, contents, plan) {
                let at = shown(&at, lookup);
                return Err(format!("{at} seems to name it, in a field that yamlens does not know; change that first"));
            }
        }
    }
    Ok(())
}

fn protected_files(plan: &Plan, lookup: &Lookup<'_>) -> Result<(), String> {
    let workspace = plan.file.and_then(|file| index::workspace_of(file.parent()?, lookup));
    let workspace = workspace.ok_or("this file is in no workspace, so the users of the name are not known")?;
    let mut places: Vec<&FileRange> = plan.places.iter().collect();
    places.sort_by_key(|place| (place.file, place.span.start));
    for place in places {
        if let Some(why) = edits::obstacle(place, workspace, lookup) {
            return Err(format!("the name at {} {why}", shown(place, lookup)));
        }
    }
    Ok(())
}

/// What is not known of a deployment may use any name in its files, and that of the object that declares it.
fn partial_deployments(plan: &Plan, lookup: &Lookup<'_>) -> Result<(), String> {
    let is_renamed = |deployment: &Deployment| {
        let Deployment::Declared(declaration) = deployment else { return false };
        let object = graph::declaring_object(declaration, lookup);
        plan.member.is_none() && plan.declarations.iter().any(|it| Some(&it.object) == object.as_ref())
    };
    for file in plan.files() {
        for user in graph::users_of(file, lookup).iter() {
            let only_configures = user.roles.iter().all(|role| matches!(role, Role::Declaration | Role::Values { .. }));
            let rendered = graph::rendered(&user.deployment, lookup);
            if rendered.is_partial() && (!only_configures || is_renamed(&user.deployment)) {
                let (deployment, why) = (user.deployment.described(), unknown_part(&rendered, lookup));
                return Err(format!("{deployment} is known only in part, and the rest may use the name: {why}"));
            }
        }
    }
    Ok(())
}

fn unknown_part(rendered: &Rendered, lookup: &Lookup<'_>) -> String {
    match (rendered.failures.first(), rendered.gaps.first()) {
        (Some(failure), _) => format!("its build fails at {}", shown(&failure.at, lookup)),
        (None, Some(gap)) => format!("{} {}", gap.subject, gap.reason),
        (None, None) => "some of its objects cannot be worked out".into(),
    }
}

/// With `envFrom` or a whole volume, the key's name is that of a variable or a file, which only the program knows.
fn readers_of_all_keys(plan: &Plan, lookup: &Lookup<'_>) -> Result<(), String> {
    for resolved in names::users_of(&plan.declarations, lookup) {
        let (reference, Some(object)) = (&resolved.reference, resolved.reference.object()) else { continue };
        let has_key =
            resolved.resolution.targets().iter().flat_map(|target| &target.members.all).any(|member| {
                plan.declarations.iter().any(|declaration| is_same_place(&declaration.name, &member.name))
            });
        let is_followed = match object.kind() {
            "Kustomization" => true,
            "HelmRelease" => plan.old != "values.yaml",
            _ => false,
        };
        if has_key && reference.members.is_empty() && !is_followed {
            let (at, kind) = (shown(&reference.at(), lookup), code(object.kind()));
            return Err(format!("the {kind} at {at} takes all keys, so a program reads this one by its name"));
        }
    }
    Ok(())
}

/// A scalar with the name that is no known reference, though the keys around it speak of the name's kind: the
/// `existingSecret` in the values of a chart that is not at hand, or a Service's host in a configuration file.
fn unknown_mention(declaration: &Declaration, contents: &Contents, plan: &Plan) -> Option<FileRange> {
    let kind = declaration.kind().to_lowercase().replace("persistentvolumeclaim", "claim");
    let namespace = declaration.object.namespace();
    let names: Vec<String> = stages(declaration.owner()).into_iter().map(|stage| stage.text).collect();
    let referring = contents.references.iter().flat_map(|reference| names::names_in(reference));
    let mut known: FxHashSet<FileRange> = referring.map(|name| name.at()).collect();
    known.extend(contents.targets.iter().map(|target| target.name.at()));
    known.extend(plan.origins.iter().map(|origin| origin.range()));
    let is_edited = |value: &Value| {
        let span = &value.origin.span;
        plan.places.iter().any(|it| it.file == value.origin.file && (span.is_empty() || span.contains(&it.span.start)))
    };
    let is_unknown = |value: &Value| !known.contains(&value.origin.range()) && !is_edited(value);

    // A chart may fill in `{{ .Release.Name }}-secret`. In another deployment that is most likely another name.
    let is_own = contents.targets.iter().any(|target| is_same_place(&target.name, declaration.owner()));
    let may_be = |text: &str, name: &str| {
        let written = Name::parse(text);
        text == name || (is_own && !written.is_any() && written.fits(&Name::parse(name)))
    };

    for object in &contents.rendered.objects {
        let is_near = object.namespace().zip(namespace).is_none_or(|(a, b)| Name::parse(a).fits(&Name::parse(b)));
        let is_mention = |value: &Value, context: &str| {
            let text = value.text().or(value.spelling.as_deref()).unwrap_or_default();
            let context = if kind == "service" { context.replace("serviceaccount", "") } else { context.into() };
            let is_named = |name: &String| is_near && context.contains(&kind) && may_be(text, name);
            let is_host = |name: &String| kind == "service" && has_host(text, name, namespace, is_near);
            names.iter().any(|name| is_named(name) || is_host(name)) && is_unknown(value)
        };
        let Some(mention) = find(&object.value, "", "", &is_mention) else { continue };
        if plan.member.is_none() {
            return Some(mention.origin.range());
        }
        if let Some(member) = object.value.descendants().find(|it| it.text() == Some(&plan.old) && is_unknown(it)) {
            return Some(member.origin.range());
        }
    }
    None
}

fn has_host(text: &str, name: &str, namespace: Option<&str>, is_near: bool) -> bool {
    words_in(text, name).into_iter().any(|word| match text[word.end..].strip_prefix('.') {
        Some(domain) => namespace
            .is_some_and(|it| domain.starts_with(&format!("{it}.svc")) || domain.starts_with(&format!("{it}:"))),
        None => is_near && text[..word.start].ends_with("://"),
    })
}

/// The first scalar that passes a test. That also gets its key in small letters, or for a `name` the key above and the
/// `kind` or `type` beside it.
fn find<'a>(value: &'a Arc<Value>, key: &str, context: &str, test: &dyn Fn(&Value, &str) -> bool) -> Option<&'a Value> {
    let Some(entries) = value.entries() else {
        if test(value, context) {
            return Some(value);
        }
        return value.items().iter().find_map(|item| find(item, key, context, test));
    };
    let beside = value.text_at("kind").or(value.text_at("type")).unwrap_or_default();
    let mut fields = entries.iter().filter(|(key, _)| !matches!(&***key, "labels" | "matchLabels" | "selector"));
    fields.find_map(|(own, entry)| {
        let context = if &**own == "name" { format!("{key} {beside}") } else { own.to_string() };
        find(entry, own, &context.to_lowercase(), test)
    })
}
