//! The paragraphs of a hover that tell where Kustomize and Flux take a scalar, and what it is in the end.

use std::path::Path;

use yamlens_consumers::Context;
use yamlens_consumers::kustomize::{Role, role};
use yamlens_deploy::patching::patched_text::{Arrival, PatchedText};
use yamlens_deploy::patching::patches::Patches;
use yamlens_deploy::patching::successors::{Effect, Overlays, Successor};
use yamlens_deploy::patching::tree::{Leaf, Quotes};
use yamlens_deploy::variables::filling::{Filling, Outcome, filling, is_substituted};
use yamlens_deploy::variables::substitution::references;
use yamlens_deploy::variables::variables::{Variables, variables_for};
use yamlens_model::Span;
use yamlens_model::file::File;
use yamlens_model::path::is_key;
use yamlens_model::wording::{code, described};
use yamlens_readers::{Reader, Value};
use yamlens_syntax::Node;

use super::Hover;

/// A longer list of routes is cut short.
const MAX_ROUTES: usize = 5;

pub(super) fn add_to(hover: &mut Hover, file: File<'_>, offset: usize) {
    let Some(scalar) = file.source.leaf_at(offset).filter(|leaf| !is_key(*leaf) && file.folder().is_some()) else {
        return;
    };
    let context = Context::around(file, 0);
    if matches!(role(file, &context), Role::Other) {
        return;
    }
    let mut routes = of_patch(file, &context, offset);
    if context.profile().name == "kustomize" {
        routes.extend(through_overlays(scalar, file));
    }
    if scalar.written().contains("${") && is_substituted(scalar) && !scalar.text().contains('\n') {
        routes.extend(variables_for(file).iter().filter_map(|variables| through_flux(scalar, variables)));
    }
    routes.dedup();
    for route in routes.iter().take(MAX_ROUTES) {
        hover.markdown += &format!("\n\nRoute: {route}");
    }
    if routes.len() > MAX_ROUTES {
        hover.markdown += &format!("\n\nIt has {} more routes.", routes.len() - MAX_ROUTES);
    }
}

/// "the number 8080", or "the string `web`".
fn final_value(text: &str, is_bare: bool, reader: Reader) -> String {
    match if is_bare { reader.read(text) } else { Value::Str } {
        Value::Str => format!("the string {}", code(text)),
        value => described(&value),
    }
}

/// A folder's last two names, which tell `overlays/prod` from `clusters/prod`.
fn kustomization(folder: Option<&Path>) -> String {
    let names: Vec<_> = folder.into_iter().flat_map(|folder| folder.iter().rev().take(2)).collect();
    let names: Vec<_> = names.into_iter().rev().map(|name| name.to_string_lossy()).collect();
    if names.is_empty() { "Kustomize".into() } else { format!("Kustomize in {}", code(&names.join("/"))) }
}

fn of_patch(file: File<'_>, context: &Context, offset: usize) -> Vec<String> {
    let (patches, mut routes) = (Patches::of(file, context), Vec::new());
    for text in patches.texts() {
        let is_here = |span: &Span| (text.to_file(span.start)..=text.to_file(span.end)).contains(&offset);
        for (patch, used) in patches.uses(text) {
            for target in &used.targets {
                for patched in PatchedText::of(patch, target, used.has_text_labels) {
                    let is_value = |end: usize| !patched.text[end..].starts_with(':');
                    let mut pieces = patched.map.pieces().iter();
                    let Some(piece) = pieces.find(|it| is_here(&it.origin.span) && is_value(it.span.end)) else {
                        continue;
                    };
                    let spelling = &patched.text[piece.span.clone()];
                    let quoted: Option<String> =
                        spelling.starts_with('"').then(|| serde_json::from_str(spelling).ok()).flatten();
                    let value = final_value(quoted.as_deref().unwrap_or(spelling), quoted.is_none(), Reader::GoYamlV3);
                    let why = match piece.origin.arrival {
                        Arrival::Quoted => ", with the quotes of the value that it replaces",
                        Arrival::MaybeQuoted => ", or a string if the value that it replaces is quoted",
                        Arrival::AsWritten | Arrival::Step | Arrival::LastStep => "",
                    };
                    let name =
                        Some(&target.names[0]).filter(|name| !name.is_empty()).map(|name| format!(" {}", code(name)));
                    let object = format!("the {}{}", code(&target.kind), name.unwrap_or_default());
                    let builder = kustomization(used.built.as_deref());
                    routes.push(format!("this patch → {builder} → {object}. It ends as {value}{why}."));
                }
            }
        }
    }
    routes
}

fn through_overlays(scalar: Node<'_>, file: File<'_>) -> Vec<String> {
    let Some(path) = file.path else { return Vec::new() };
    let keeps_quotes = Leaf::of(scalar).is_some_and(|leaf| leaf.quotes == Quotes::Quoted);
    let successors = Overlays::above(path, file.lookup).successors(scalar);
    let sure = successors.iter().filter(|successor| successor.is_sure);
    let route = |successor: &Successor| {
        let value = match &successor.effect {
            Effect::Merged(leaf) | Effect::Set(leaf)
                if leaf.quotes == Quotes::Bare && leaf.read_bare() == Value::Null =>
            {
                return None;
            }
            Effect::Merged(leaf) => {
                final_value(&leaf.text, leaf.quotes == Quotes::Bare && !keeps_quotes, Reader::GoYamlV3)
            }
            Effect::Set(leaf) => final_value(&leaf.text, leaf.quotes == Quotes::Bare, Reader::Kubectl),
            Effect::Dropped | Effect::Read => return None,
        };
        Some(format!(
            "this file → {}, where a patch replaces it with {value}.",
            kustomization(successor.built.as_deref())
        ))
    };
    sure.filter_map(route).collect()
}

fn through_flux(scalar: Node<'_>, variables: &Variables) -> Option<String> {
    let text = scalar.text();
    let source = |name: &str| match variables.values.get(name).map(|variable| &variable.config_map) {
        Some(Some(config_map)) => format!("{} from the ConfigMap {}", code(name), code(config_map)),
        Some(None) => format!("{} from `substitute`", code(name)),
        None if variables.has_unseen => format!("{} from a source that is not at hand", code(name)),
        None => format!("no {}", code(name)),
    };
    let mut sources: Vec<String> =
        references(&text).iter().filter(|it| it.name != "quote").map(|it| source(it.name)).collect();
    sources.dedup();
    let end = match filling(scalar, variables) {
        None => "What it ends as is not known.".into(),
        Some(Filling { outcome: Outcome::NotYaml, text, .. }) => {
            format!("It ends as {}, which is not YAML.", code(&text))
        }
        Some(Filling { outcome: Outcome::Cut, text, .. }) => format!("It ends as {}, cut at its `#`.", code(&text)),
        Some(Filling { outcome: Outcome::Value(spelling), .. }) if spelling.starts_with(['[', '{']) => {
            format!("It ends as the collection {}.", code(&spelling))
        }
        Some(Filling { outcome: Outcome::Value(spelling), .. }) => {
            let quoted: Option<String> = serde_json::from_str(&spelling).ok();
            format!(
                "It ends as {}.",
                final_value(quoted.as_deref().unwrap_or(&spelling), quoted.is_none(), Reader::Kubectl)
            )
        }
    };
    let builder = code(&variables.kustomization);
    (!sources.is_empty()).then(|| {
        format!("this file → Kustomize → the Flux Kustomization {builder}, with {}. {end}", sources.join(", "))
    })
}
