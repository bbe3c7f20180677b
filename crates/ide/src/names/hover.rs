//! The paragraph of a hover that tells what a reference leads to, and which keys or ports that has.

use yamlens_deploy::references::{Form, MemberKind, Target};
use yamlens_model::file::File;
use yamlens_model::wording::{code, listed};
use yamlens_workspace::Lookup;

use crate::lines::line_in;
use crate::markdown;

const MAX_TARGETS: usize = 5;
const MAX_MEMBERS: usize = 20;

/// It is empty if no reference is there. It never shows a key's value, which may be a secret.
pub(crate) fn paragraphs(file: File<'_>, offset: usize) -> String {
    let Some(named) = super::at(file, offset).filter(|named| !named.is_declaration) else { return String::new() };
    let mut sentences = Vec::new();
    for declaration in &named.declarations {
        let Some(target) = &declaration.target else { continue };
        let verb = match declaration.member {
            Some(member) => format!("is a {} of", member.noun()),
            None if named.name.is_none() => "selects".into(),
            None => "names".into(),
        };
        let sentence = format!("\n\nIt {verb} {}.{}", described(target, file.lookup), members(target));
        if !sentences.contains(&sentence) {
            sentences.push(sentence);
        }
    }
    if sentences.len() > MAX_TARGETS {
        let more = sentences.split_off(MAX_TARGETS).len();
        sentences.push(format!("\n\nIt leads to {more} more."));
    }
    sentences.concat()
}

fn described(target: &Target, lookup: &Lookup<'_>) -> String {
    let at = target.name.at();
    let name = markdown::link(&code(&target.name.name.to_string()), &at.file, line_in(&at.file, at.span.start, lookup));
    let namespace = target.namespace.known().map(|it| format!(" in the namespace {}", code(it))).unwrap_or_default();
    let maker = code(target.object.kind());
    match target.kind.name {
        "Pod" if target.name.form == Form::Implied => format!("the pods of the {maker} {name}{namespace}"),
        kind if target.is_made() => format!("the {kind} {name}{namespace}, from this {maker}"),
        kind => format!("the {kind} {name}{namespace}"),
    }
}

fn members(target: &Target) -> String {
    let mut text = String::new();
    for kind in [MemberKind::Key, MemberKind::Listener, MemberKind::Port] {
        let mut names: Vec<String> = target.members.of_kind(kind).map(|it| code(&it.name.name.to_string())).collect();
        let verb = if names.len() == 1 { " is" } else { "s are" };
        if names.len() > MAX_MEMBERS {
            let more = names.split_off(MAX_MEMBERS).len();
            names.push(format!("{more} more"));
        }
        if !names.is_empty() {
            let known = if target.members.is_complete { "" } else { "known " };
            text += &format!(" Its {known}{}{verb} {}.", kind.noun(), listed(&names, "and"));
        }
    }
    text
}
