//! The names, keys and ports that a reference can have, and Flux's variables.

use std::sync::Arc;

use yamlens_deploy::references::kinds::GATEWAY;
use yamlens_deploy::references::{self, Cluster, Form, MemberKind, MemberUse, Reference, Resolved, Target, Written};
use yamlens_model::file::File;
use yamlens_model::value::VariableSource;
use yamlens_model::wording::printable;
use yamlens_readers::Reader;
use yamlens_syntax::Source;
use yamlens_workspace::FileId;

use super::line::Word;
use super::{Completion, CompletionKind, Completions, layout, probe};
use crate::{names, variables};

/// `copy` has the probe as a scalar at `offset`. The deployments are built with it, to see which reference it is in.
pub(super) fn names(file: File<'_>, copy: &Source, offset: usize, word: &Word) -> Vec<Completion> {
    let Some(id) = file.path.map(FileId::new) else { return Vec::new() };
    if !references::may_have_name(&key_before(copy, offset)) {
        return Vec::new();
    }
    let is_probe = |name: &Written| {
        let at = name.at();
        name.form == Form::Whole && at.file == id && at.span.contains(&offset)
    };
    let mut items: Vec<Completion> = Vec::new();
    file.lookup.with_texts(&[(id, copy.rope().clone())], |lookup| {
        for resolved in names::resolved_where(id, &|reference| names::names_in(reference).any(is_probe), lookup) {
            match resolved.reference.members.iter().find(|member| is_probe(&member.name)) {
                Some(member) => items.extend(members(&resolved, member, &key_before(copy, offset), word)),
                None => items.extend(objects(&resolved.reference, &resolved.cluster, word)),
            }
        }
    });
    items.retain(|item| !item.label.contains(probe::WORD));
    items.sort_by(|a, b| a.label.cmp(&b.label));
    items.dedup_by(|a, b| a.label == b.label);
    items
}

/// The key of the value at an offset, if it is on the same line. It may be in an inline patch.
fn key_before(source: &Source, offset: usize) -> String {
    let rope = source.rope();
    let before = rope.byte_slice(rope.line_to_byte(rope.byte_to_line(offset))..offset).to_string();
    let key = before.trim_end_matches([' ', ':', '"', '\'']).rsplit([' ', '{', ',', '"', '\'']).next();
    key.unwrap_or_default().into()
}

fn objects(reference: &Arc<Reference>, cluster: &Cluster, word: &Word) -> Vec<Completion> {
    let own = cluster.contents.iter().find(|it| it.references.iter().any(|other| Arc::ptr_eq(other, reference)));
    let item = |target: &Arc<Target>| {
        // Within one build, Kustomize adds the prefixes to the reference too.
        let is_built_along = own.is_some_and(|own| own.targets.iter().any(|other| Arc::ptr_eq(other, target)));
        let name = if is_built_along { target.name.original() } else { target.name.name.clone() };
        let is_holder = reference.object() == Some(&target.object) && !target.is_made();
        if is_holder {
            return None;
        }
        let name = name.known()?;
        let item = Completion::new(CompletionKind::Value, printable(name), layout::string(name, word, Reader::ALL));
        Some(Completion { detail: printable(target.object.kind()).into(), ..item })
    };
    cluster.candidates(reference).filter_map(item).collect()
}

fn members(resolved: &Resolved, used: &MemberUse, key: &str, word: &Word) -> Vec<Completion> {
    let is_in_route = resolved.reference.object().is_some_and(|object| object.group() == GATEWAY.group);
    let mut items = Vec::new();
    for target in resolved.resolution.targets() {
        for member in target.members.of_kind(used.kind) {
            let Some(name) = member.name.name.known() else { continue };
            let text = match member.kind {
                MemberKind::Port if key == "name" => continue,
                MemberKind::PortName if key == "number" || is_in_route => continue,
                MemberKind::Port => name.into(),
                _ => layout::string(name, word, Reader::ALL),
            };
            let detail = format!("{} of {}/{}", member.kind.noun(), target.object.kind(), target.name.original());
            let item = Completion::new(CompletionKind::Value, printable(name), text);
            items.push(Completion { detail: printable(&detail).into(), ..item });
        }
    }
    items
}

/// The variables that Flux has for the file, if the cursor is in the name of a `${NAME}`.
pub(super) fn variables(file: File<'_>, offset: usize) -> Option<Completions> {
    let rope = file.source.rope();
    let is_in_name = |at: &usize| rope.get_byte(*at).is_some_and(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    let start = offset - (0..offset).rev().take_while(is_in_name).count();
    let end = offset + (offset..rope.len_bytes()).take_while(is_in_name).count();
    let before = |distance: usize| start.checked_sub(distance).map(|at| rope.byte(at));
    if before(1) != Some(b'{') || before(2) != Some(b'$') || before(3) == Some(b'$') {
        return None;
    }
    let mut all = variables::in_force(FileId::new(file.path?), file.lookup);
    all.sort_by(|a, b| a.name.cmp(&b.name));
    all.dedup_by(|a, b| a.name == b.name);
    all.first()?;
    let closer = if rope.get_byte(end).is_some_and(|next| b"}:=/#%^,".contains(&next)) { "" } else { "}" };
    let items = all.iter().map(|variable| {
        let detail = match &variable.source {
            VariableSource::ConfigMap(name) => format!("from ConfigMap/{}", printable(name)),
            VariableSource::Secret(name) => format!("from Secret/{}", printable(name)),
            _ => "from substitute".into(),
        };
        let name = printable(&variable.name);
        Completion { detail, ..Completion::new(CompletionKind::Variable, name.clone(), format!("{name}{closer}")) }
    });
    Some(Completions::new(start..end, &rope.byte_slice(start..offset).to_string(), items.collect()))
}
