//! The object, key or port that is named at a cursor, where it is declared, and who uses it.
//!
//! All of it comes from the table of references in `yamlens_deploy`. Start with [`at`], and go on with [`uses_of`].
//! `selectors` adds the places where a kustomization names an object, and `spelling` finds a name in its file.

pub(crate) mod hover;
pub(crate) mod selectors;
pub(crate) mod spelling;

use std::sync::Arc;

use rustc_hash::FxHashSet;
use yamlens_deploy::graph;
use yamlens_deploy::references::{self, Cluster, Contents, Form, MemberKind, MemberUse, Reference, Resolution};
use yamlens_deploy::references::{Resolved, Source, Target, Wanted, Written};
use yamlens_deploy::rendered::Object;
use yamlens_model::Span;
use yamlens_model::file::File;
use yamlens_model::usage::Role;
use yamlens_model::value::FileRange;
use yamlens_workspace::{FileId, Lookup};

use self::spelling::{history, is_same_place};

/// The name of an object, or one of its keys or ports, as one deployment has it.
#[derive(Clone)]
pub(crate) struct Declaration {
    pub name: Written,
    /// `None` for the object's own name.
    pub member: Option<MemberKind>,
    pub object: Object,
    /// `None` for an object of a kind that no reference can name.
    pub target: Option<Arc<Target>>,
}

/// The part of a reference that names an object, a key or a port, as one cluster has it.
pub(crate) struct Use {
    /// `None` for a selector of labels.
    pub name: Option<Written>,
    pub reference: Arc<Reference>,
    pub cluster: Arc<Cluster>,
    pub declarations: Vec<Declaration>,
    /// No part of either name is unknown.
    pub is_certain: bool,
}

/// What is at a cursor.
pub(crate) struct Named {
    pub span: Span,
    /// `None` for a selector of labels.
    pub name: Option<Written>,
    pub is_declaration: bool,
    /// One for each time that it is deployed. There are none for a reference that leads nowhere.
    pub declarations: Vec<Declaration>,
}

impl Declaration {
    fn of_target(target: &Arc<Target>, name: &Written, member: Option<MemberKind>) -> Self {
        Self { name: name.clone(), member, object: target.object.clone(), target: Some(target.clone()) }
    }

    fn of_object(object: &Object) -> Option<Self> {
        let name = spelling::whole(object.value.at("metadata/name")?);
        Some(Self { name, member: None, object: object.clone(), target: None })
    }

    /// The kind that references take it for: an ExternalSecret declares a Secret.
    pub(crate) fn kind(&self) -> &str {
        self.target.as_ref().map_or(self.object.kind(), |target| target.kind.name)
    }

    /// The name of the object that it is, or is a key or port of.
    pub(crate) fn owner(&self) -> &Written {
        self.target.as_ref().map_or(&self.name, |target| &target.name)
    }
}

impl Use {
    fn new(resolved: &Resolved, member: Option<&MemberUse>) -> Self {
        let declaration = |target: &Arc<Target>| match member {
            Some(used) => {
                let found = target.members.find(used.kind, &used.name.name)?;
                Some(Declaration::of_target(target, &found.name, Some(found.kind)))
            }
            None => Some(Declaration::of_target(target, &target.name, None)),
        };
        let name = member.map(|used| &used.name).or(resolved.reference.name());
        let is_possible = matches!(resolved.resolution, Resolution::Possible(_));
        Self {
            name: name.cloned(),
            reference: resolved.reference.clone(),
            cluster: resolved.cluster.clone(),
            declarations: resolved.resolution.targets().iter().filter_map(declaration).collect(),
            is_certain: !is_possible && name.is_none_or(|name| name.name.known().is_some()),
        }
    }

    pub(crate) fn at(&self) -> FileRange {
        self.name.as_ref().map_or_else(|| self.reference.at(), Written::at)
    }
}

pub(crate) fn at(file: File<'_>, offset: usize) -> Option<Named> {
    if file.nesting > 0 {
        return None;
    }
    let (id, lookup) = (FileId::new(file.path?), file.lookup);
    let holds =
        |at: &FileRange| at.file == id && !at.span.is_empty() && (at.span.start..=at.span.end).contains(&offset);
    let span_of = |name: &Written| match name.form {
        Form::Part(_) => spelling::of(name, lookup).map_or(0..0, |spelling| spelling.at.span),
        _ => name.at().span,
    };
    let is_here = |name: &Written| {
        name.form != Form::Implied && holds(&name.at()) && holds(&FileRange { file: id, span: span_of(name) })
    };
    let named = |name: &Written, is_declaration: bool, declarations: Vec<Declaration>| {
        let name = history(name).into_iter().find(is_here)?;
        Some(Named { span: span_of(&name), name: Some(name), is_declaration, declarations })
    };

    let declarations = declarations_where(id, &is_here, lookup);
    if let Some(first) = declarations.first() {
        return named(&first.name.clone(), true, declarations);
    }
    let uses = uses_where(id, &is_here, lookup);
    if let Some(name) = uses.iter().find_map(|it| it.name.clone()) {
        return named(&name, false, uses.into_iter().flat_map(|it| it.declarations).collect());
    }
    if let Some((name, objects)) = selectors::selected_where(id, &is_here, lookup) {
        let names = objects.iter().filter_map(Declaration::of_object);
        let declarations = names.flat_map(|it| declarations_at(&it.name, lookup));
        return named(&name, false, declarations.collect());
    }
    let selects_here = |reference: &Reference| match &reference.wanted {
        Wanted::Labels { at, pairs } => {
            holds(at) || pairs.iter().any(|(_, value)| holds(&value.at()) || holds(&value.value.origin.key_range()))
        }
        _ => false,
    };
    let selectors = resolved_where(id, &selects_here, lookup);
    let declarations: Vec<_> = selectors.iter().flat_map(|resolved| Use::new(resolved, None).declarations).collect();
    declarations.first()?;
    Some(Named { span: file.source.leaf_at(offset)?.span(), name: None, is_declaration: false, declarations })
}

pub(crate) fn clusters_of(file: FileId, lookup: &Lookup<'_>) -> Vec<Arc<Cluster>> {
    references::clusters_of(file, lookup).into_iter().map(|id| references::cluster(id, lookup)).collect()
}

/// What each deployment that reads a file makes, and what the file itself holds if none deploys that.
pub(crate) fn contents_of(file: FileId, lookup: &Lookup<'_>) -> Vec<Arc<Contents>> {
    let users = graph::users_of(file, lookup);
    let mut sources: Vec<Source> = users.iter().map(|user| Source::Deployment(user.deployment.clone())).collect();
    // Flux may take variables from a file that is applied by hand.
    if users.iter().all(|user| user.roles == [Role::Declaration] && user.deployment.parent().is_some()) {
        sources.push(Source::Loose(file));
    }
    sources.iter().map(|source| references::contents(source, lookup)).collect()
}

/// Each time that what is written in one place is deployed.
pub(crate) fn declarations_at(place: &Written, lookup: &Lookup<'_>) -> Vec<Declaration> {
    declarations_where(place.at().file, &|name| is_same_place(name, place), lookup)
}

fn declarations_where(file: FileId, is_wanted: &dyn Fn(&Written) -> bool, lookup: &Lookup<'_>) -> Vec<Declaration> {
    let was_wanted = |name: &Written| history(name).iter().any(is_wanted);
    let mut found = Vec::new();
    for contents in contents_of(file, lookup) {
        let count = found.len();
        for target in &contents.targets {
            if was_wanted(&target.name) {
                found.push(Declaration::of_target(target, &target.name, None));
            }
            let members = target.members.all.iter().filter(|member| was_wanted(&member.name));
            found.extend(members.map(|member| Declaration::of_target(target, &member.name, Some(member.kind))));
        }
        if found[count..].iter().all(|it: &Declaration| it.name.form == Form::Implied) {
            let objects = contents.rendered.objects.iter().filter_map(Declaration::of_object);
            found.extend(objects.filter(|object| was_wanted(&object.name)));
        }
    }
    found
}

/// Each time that the reference which is written in one place is deployed.
pub(crate) fn uses_at(place: &Written, lookup: &Lookup<'_>) -> Vec<Use> {
    uses_where(place.at().file, &|name| is_same_place(name, place), lookup)
}

fn uses_where(file: FileId, is_wanted: &dyn Fn(&Written) -> bool, lookup: &Lookup<'_>) -> Vec<Use> {
    let was_wanted = |name: &Written| history(name).iter().any(is_wanted);
    let has_it = |reference: &Reference| names_in(reference).any(was_wanted);
    let mut uses = Vec::new();
    for resolved in resolved_where(file, &has_it, lookup) {
        if resolved.reference.name().is_some_and(was_wanted) {
            uses.push(Use::new(&resolved, None));
        }
        let members = resolved.reference.members.iter().filter(|member| was_wanted(&member.name));
        uses.extend(members.map(|member| Use::new(&resolved, Some(member))));
    }
    uses
}

/// The name of its target, and those of the keys or ports.
pub(crate) fn names_in(reference: &Reference) -> impl Iterator<Item = &Written> {
    reference.name().into_iter().chain(reference.members.iter().map(|member| &member.name))
}

/// Only the wanted ones are resolved, since that may take a build of the whole workspace.
pub(crate) fn resolved_where(
    file: FileId,
    is_wanted: &dyn Fn(&Reference) -> bool,
    lookup: &Lookup<'_>,
) -> Vec<Resolved> {
    let mut found = Vec::new();
    if !contents_of(file, lookup).iter().flat_map(|contents| &contents.references).any(|it| is_wanted(it)) {
        return found;
    }
    for cluster in clusters_of(file, lookup) {
        for reference in cluster.references().filter(|reference| is_wanted(reference)) {
            let resolution = cluster.resolve(reference, lookup);
            found.push(Resolved { cluster: cluster.clone(), reference: reference.clone(), resolution });
        }
    }
    found
}

/// The references to the objects of some declarations, and those within a container of the same files.
pub(crate) fn users_of(declarations: &[Declaration], lookup: &Lookup<'_>) -> Vec<Resolved> {
    let (mut found, mut targets, mut files) = (Vec::new(), FxHashSet::default(), FxHashSet::default());
    for declaration in declarations {
        let Some(target) = &declaration.target else { continue };
        if targets.insert((target.kind.name, target.name.at())) {
            found.extend(references::users_of(target, lookup));
        }
        let file = declaration.name.at().file;
        if declaration.member.is_some() && files.insert(file) {
            found.extend(resolved_where(file, &|reference| matches!(reference.wanted, Wanted::Own(_)), lookup));
        }
    }
    found
}

/// The parts of references that lead, or may lead, to one of some declarations.
pub(crate) fn uses_of(declarations: &[Declaration], lookup: &Lookup<'_>) -> Vec<Use> {
    let is_one = |found: &Declaration| {
        declarations.iter().any(|it| it.member == found.member && is_same_place(&it.name, &found.name))
    };
    let mut uses = Vec::new();
    for resolved in users_of(declarations, lookup) {
        let parts = [None].into_iter().chain(resolved.reference.members.iter().map(Some));
        uses.extend(parts.map(|member| Use::new(&resolved, member)).filter(|it| it.declarations.iter().any(is_one)));
    }
    uses
}
