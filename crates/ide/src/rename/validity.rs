//! Whether Kubernetes takes the new name, and whether it is free.

use yamlens_deploy::references::{MemberKind, Name};
use yamlens_model::wording::code;
use yamlens_readers::{Reader, Value};
use yamlens_workspace::Lookup;

use super::plan::Plan;
use super::shown;
use crate::names::spelling::stages;
use crate::names::{self, Declaration};

const MAX_SUBDOMAIN_LENGTH: usize = 253;
const MAX_LABEL_LENGTH: usize = 63;
const MAX_CONTAINER_PORT_LENGTH: usize = 15;

pub(super) fn check(plan: &Plan, new_name: &str, lookup: &Lookup<'_>) -> Result<(), String> {
    for declaration in &plan.declarations {
        // The prefixes count towards the length.
        let mut deployed = new_name.to_owned();
        if let Some(last) = stages(&declaration.name).pop().filter(|it| it.text[it.offset..].starts_with(&plan.old)) {
            deployed = format!("{}{new_name}{}", &last.text[..last.offset], &last.text[last.offset + plan.old.len()..]);
        }
        if let Some(rule) = broken_rule(declaration, new_name).or_else(|| broken_rule(declaration, &deployed)) {
            return Err(format!("{} cannot be this name, which takes {rule}", code(new_name)));
        }
        let Some(target) = &declaration.target else { continue };
        let rival = match declaration.member {
            Some(kind) => target.members.find(kind, &Name::parse(new_name)).map(|member| member.name.at()),
            None => names::clusters_of(target.name.at().file, lookup).iter().find_map(|cluster| {
                let namesakes = cluster.named(target.kind, &Name::parse(&deployed));
                namesakes.iter().find(|it| it.namespace.fits(&target.namespace)).map(|it| it.name.at())
            }),
        };
        if let Some(rival) = rival {
            return Err(format!("{} has the name {} already", shown(&rival, lookup), code(new_name)));
        }
    }
    if Reader::ALL.iter().any(|reader| reader.read(new_name) != Value::Str) {
        return Err(format!("{} is not text to every YAML reader; choose another name", code(new_name)));
    }
    Ok(())
}

fn broken_rule(declaration: &Declaration, name: &str) -> Option<&'static str> {
    let consists_of =
        |marks: &str| !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || marks.contains(c));
    let (is_valid, rule) = match (declaration.member, declaration.kind()) {
        (Some(MemberKind::Key), _) => (
            consists_of("-_.")
                && name.len() <= MAX_SUBDOMAIN_LENGTH
                && !name.starts_with("..")
                && !matches!(name, "." | "-"),
            "letters, digits, `-`, `_` and `.`",
        ),
        (Some(MemberKind::PortName), "Pod") => (
            is_label(name)
                && name.len() <= MAX_CONTAINER_PORT_LENGTH
                && !name.contains("--")
                && name.contains(char::is_alphabetic),
            "up to 15 small letters, digits and single `-` between them",
        ),
        (Some(MemberKind::PortName), _) | (None, "Namespace") => {
            (is_label(name) && name.len() <= MAX_LABEL_LENGTH, "up to 63 small letters, digits and `-` between them")
        }
        (None, "Service") => (
            is_label(name) && name.len() <= MAX_LABEL_LENGTH && name.starts_with(char::is_alphabetic),
            "up to 63 small letters, digits and `-` between them, with a letter first",
        ),
        (None, "Role" | "ClusterRole" | "RoleBinding" | "ClusterRoleBinding") => (
            consists_of("-_.:") && name.starts_with(char::is_alphanumeric) && !name.ends_with(':'),
            "letters, digits, and `-`, `_`, `.` or `:` between them",
        ),
        _ => (
            name.split('.').all(is_label) && name.len() <= MAX_SUBDOMAIN_LENGTH,
            "up to 253 small letters, digits, and `-` or `.` between them",
        ),
    };
    if is_valid { None } else { Some(rule) }
}

fn is_label(name: &str) -> bool {
    let is_allowed = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-';
    !name.is_empty() && name.chars().all(is_allowed) && !name.starts_with('-') && !name.ends_with('-')
}
