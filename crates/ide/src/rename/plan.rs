//! Gathers the places that a rename has to edit.
//!
//! A reference in a base may lead to another object in each overlay, and each of those has its own users. So the search
//! goes to and fro between declarations and uses until it finds no more.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use yamlens_deploy::graph;
use yamlens_deploy::references::{self, Form, MemberKind, Need, Source, Written};
use yamlens_model::usage::Role;
use yamlens_model::value::{FileRange, Origin, Step, Value};
use yamlens_model::wording::code;
use yamlens_model::{Edit, Span};
use yamlens_workspace::{FileId, Lookup};

use super::shown;
use crate::edits::FileEdits;
use crate::names::spelling::{self, Stage, history, is_same_place, stages};
use crate::names::{self, Declaration, Named, Use, selectors};
use crate::variables;

const DATA_FIELDS: [&str; 3] = ["data", "stringData", "binaryData"];

#[derive(Default)]
pub(super) struct Plan {
    /// The name as its declaration writes it, without prefixes.
    pub old: String,
    /// `None` for the name of an object.
    pub member: Option<MemberKind>,
    /// Where the rename is asked for.
    pub file: Option<FileId>,
    pub at_cursor: Span,
    pub declarations: Vec<Declaration>,
    pub uses: Vec<Use>,
    /// The old name at each place. An empty one is before a generator's file, which gets the new name as its key.
    pub places: FxHashSet<FileRange>,
    /// The values that are this name, or hold it.
    pub origins: Vec<Origin>,
    /// Why each of the other places that have the name cannot be edited.
    pub unedited: Vec<String>,
    stages: Vec<Stage>,
}

impl Plan {
    pub(super) fn new(named: &Named, lookup: &Lookup<'_>) -> Result<Self, String> {
        let name = named.name.as_ref().ok_or("a label cannot be renamed")?;
        let first = named.declarations.first().ok_or("what this names is not declared in the workspace")?;
        match first.member {
            Some(MemberKind::Port) => return Err("this is a port's number, and only its name can be renamed".into()),
            Some(MemberKind::Variable) => return Err("the container's program may read this variable".into()),
            _ => {}
        }
        let old = match first.name.original().known() {
            Some(old) if first.name.form != Form::Implied && !old.is_empty() => old.to_owned(),
            _ => return Err(unspelt(&first.name, lookup)),
        };
        let mut plan = Self { old, member: first.member, file: Some(name.at().file), ..Self::default() };
        plan.gather(&first.name, lookup)?;
        for other in &named.declarations {
            // The cursor's place may also be that of an alias, which is another name.
            if !named.is_declaration && other.kind() == first.kind() {
                plan.gather(&other.name, lookup)?;
            }
        }
        let renamed = plan.declarations.iter().filter(|it| it.name.original().known() == Some(&plan.old));
        plan.stages = renamed.flat_map(|it| stages(&it.name)).collect();
        plan.at_cursor = plan.place_of(name, lookup).ok_or_else(|| unspelt(name, lookup))?.span;

        let declared = plan.declarations.iter().map(|it| &it.name).filter(|name| name.form != Form::Implied);
        let used = plan.uses.iter().filter_map(|it| it.name.as_ref());
        for name in declared.chain(used).flat_map(history).collect::<Vec<_>>() {
            if !plan.add(&name, lookup) {
                plan.unedited.push(unspelt(&name, lookup));
            }
        }
        plan.add_selectors(lookup);
        plan.add_replaced_references(lookup);
        if plan.member == Some(MemberKind::Key) {
            let keys: FxHashSet<FileRange> = plan.declarations.iter().map(|it| it.name.at()).collect();
            plan.places.extend(keys.iter().filter_map(|key| variables::uses_of(key, lookup)).flatten());
        }
        Ok(plan)
    }

    fn gather(&mut self, start: &Written, lookup: &Lookup<'_>) -> Result<(), String> {
        let mut pending = vec![start.clone()];
        while let Some(name) = pending.pop() {
            if self.declarations.iter().any(|known| is_same_place(&known.name, &name)) {
                continue;
            }
            let mut found: Vec<Declaration> =
                history(&name).iter().flat_map(|it| names::declarations_at(it, lookup)).collect();
            found.retain(|it| it.member == self.member);
            for used in names::uses_of(&found, lookup) {
                let Some(name) = &used.name else { continue };
                if !used.is_certain {
                    let at = shown(&used.at(), lookup);
                    return Err(format!("{at} may name it, through a variable or a template whose value is not known"));
                }
                if self.uses.iter().filter_map(|it| it.name.as_ref()).any(|known| is_same_place(known, name)) {
                    continue;
                }
                for namesake in history(name).iter().flat_map(|it| names::uses_at(it, lookup)) {
                    if namesake.declarations.is_empty() && namesake.reference.need != Need::Optional {
                        let (at, cluster) = (shown(&namesake.at(), lookup), namesake.cluster.id.path());
                        let cluster = code(&cluster.file_name().unwrap_or_default().to_string_lossy());
                        return Err(format!(
                            "in {cluster}, {at} names something that is not declared in the workspace"
                        ));
                    }
                    pending.extend(namesake.declarations.iter().map(|it| it.name.clone()));
                    self.uses.push(namesake);
                }
            }
            self.declarations.extend(found);
        }
        Ok(())
    }

    /// The old name where it is written, perhaps between a prefix and a suffix.
    fn place_of(&self, name: &Written, lookup: &Lookup<'_>) -> Option<FileRange> {
        let written = spelling::of(name, lookup)?;
        let start = written.at.span.start + self.stages.iter().find(|stage| stage.text == written.text)?.offset;
        Some(FileRange { file: written.at.file, span: start..start + self.old.len() })
    }

    /// Returns whether it can be edited.
    fn add(&mut self, name: &Written, lookup: &Lookup<'_>) -> bool {
        self.origins.push(name.value.origin.clone());
        let place = self.place_of(name, lookup);
        self.places.extend(place.clone());
        place.is_some()
    }

    fn add_selectors(&mut self, lookup: &Lookup<'_>) {
        for selector in selectors::of(&self.declarations, lookup) {
            // A maker may have the same name as what it makes.
            let is_own_name = |it: &Declaration| it.object.value.at("metadata/name") == Some(&it.name.value);
            if self.member.is_none() && self.declarations.iter().any(is_own_name) {
                self.add(&selector.name, lookup);
            } else if self.member == Some(MemberKind::Key) {
                selector.bodies.iter().for_each(|body| self.add_keys_in(body, lookup));
            }
        }
    }

    /// The key in a merge patch, in the path of a JSON patch or a replacement, and in a generator's `files`.
    fn add_keys_in(&mut self, body: &Arc<Value>, lookup: &Lookup<'_>) {
        let old = self.old.clone();
        for value in DATA_FIELDS.iter().filter_map(|field| body.get(field)?.get(&old)) {
            self.add(&Written { form: Form::Key, ..spelling::whole(value) }, lookup);
        }
        let entries = body.items().iter().chain([body]);
        let fields = ["path", "from", "fieldPath", "fieldPaths", "fieldref/fieldpath", "fieldref/fieldPath"];
        let holders = entries.flat_map(|entry| fields.iter().filter_map(|field| entry.at(field)));
        for path in holders.flat_map(|holder| holder.items().iter().chain([holder])) {
            let Some(written) = spelling::unquoted(path.origin.range(), lookup) else { continue };
            let forms =
                |field: &&str| [format!("/{field}/{old}"), format!("{field}.{old}"), format!("{field}.[{old}]")];
            if DATA_FIELDS.iter().flat_map(forms).any(|form| form == written.text) {
                let end = written.at.span.end - usize::from(written.text.ends_with(']'));
                self.places.insert(FileRange { span: end - old.len()..end, ..written.at });
                self.origins.push(path.origin.clone());
            }
        }
        for file in body.items_at("files") {
            let Some(written) = spelling::unquoted(file.origin.range(), lookup) else { continue };
            let length = match written.text.split_once('=') {
                Some((key, _)) if key == old => old.len(),
                None if written.text.rsplit('/').next() == Some(&old) => 0,
                _ => continue,
            };
            let start = written.at.span.start;
            self.places.insert(FileRange { span: start..start + length, ..written.at });
        }
    }

    /// A patch may replace a whole list, so that the references in a base's list reach no final object.
    fn add_replaced_references(&mut self, lookup: &Lookup<'_>) {
        let Some(kind) = self.declarations.iter().find_map(|it| it.target.as_ref()).map(|it| it.kind) else { return };
        let owners: Vec<Written> = self.declarations.iter().map(|it| it.owner().clone()).collect();
        let is_owner_name = |name: &Written| owners.iter().any(|owner| owner.original() == name.original());
        let files: FxHashSet<FileId> = owners.iter().map(|owner| owner.at().file).collect();
        for contents in files.into_iter().flat_map(|file| names::contents_of(file, lookup)) {
            let Source::Deployment(deployment) = &contents.source else { continue };
            let mut namesakes = contents.targets.iter().filter(|it| it.kind == kind && is_owner_name(&it.name));
            if namesakes.any(|target| !owners.iter().any(|owner| is_same_place(owner, &target.name))) {
                continue;
            }
            for input in
                graph::inputs(deployment, lookup).iter().filter(|it| matches!(it.role, Role::Resource | Role::Patch))
            {
                if !lookup.read(&input.file).is_ok_and(|text| text.contains(&self.old)) {
                    continue;
                }
                let deployed = names::contents_of(input.file, lookup);
                let final_names = deployed.iter().flat_map(|it| &it.references).flat_map(|it| names::names_in(it));
                let reaching: FxHashSet<FileRange> = final_names.flat_map(history).map(|name| name.at()).collect();
                for reference in &references::contents(&Source::Loose(input.file), lookup).references {
                    if reference.kind != kind || !reference.name().is_some_and(is_owner_name) {
                        continue;
                    }
                    let names: Vec<&Written> = match self.member {
                        Some(_) => reference.members.iter().map(|member| &member.name).collect(),
                        None => reference.name().into_iter().collect(),
                    };
                    for name in names.into_iter().filter(|name| !reaching.contains(&name.at())) {
                        self.add(name, lookup);
                    }
                }
            }
        }
    }

    pub(super) fn files(&self) -> Vec<FileId> {
        let mut files: Vec<FileId> = self.places.iter().map(|place| place.file).collect();
        files.sort();
        files.dedup();
        files
    }

    pub(super) fn edits(&self, new_name: &str) -> Vec<FileEdits> {
        let mut by_file = BTreeMap::<FileId, Vec<Edit>>::new();
        for FileRange { file, span } in &self.places {
            let text = if span.is_empty() { format!("{new_name}=") } else { new_name.into() };
            by_file.entry(*file).or_default().push(Edit { span: span.clone(), text });
        }
        by_file.into_iter().map(|(file, edits)| FileEdits::new(file, edits)).collect()
    }
}

/// Why a name that is not written as such cannot be edited.
fn unspelt(name: &Written, lookup: &Lookup<'_>) -> String {
    let written = spelling::unquoted(name.at(), lookup).map(|it| it.text).unwrap_or_default();
    let is_printed = name.value.origin.steps().any(|step| matches!(step, Step::MadeFrom(_) | Step::Printed(_)));
    let why = if is_printed || written.contains("{{") {
        "is made by a template"
    } else if written.contains('$') {
        "comes from a variable"
    } else {
        "is not written out"
    };
    format!("the name at {} {why}, so it cannot be edited", shown(&name.at(), lookup))
}
