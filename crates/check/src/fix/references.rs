//! Tells whether fixes leave a reference without its target.

use rustc_hash::FxHashMap;
use yamlens_deploy::references::{self, ClusterId, Contents, Name, Reference, Resolution, Source, Wanted};
use yamlens_workspace::{FileId, Lookup};

/// `after` has the fixes, which are in files that `source` reads.
pub(super) fn leaves_dangling(source: &Source, before: &Lookup<'_>, after: &Lookup<'_>) -> bool {
    // Nearly all fixes leave every name as it is, and then the clusters need not be looked at.
    if !changes_names(source, before, after) {
        return false;
    }
    references::clusters_that_may_refer_to(&[ClusterId::of_source(source)], before).into_iter().any(|cluster| {
        let earlier = dangling(cluster, before);
        dangling(cluster, after).iter().any(|(lack, count)| earlier.get(lack).is_none_or(|earlier| earlier < count))
    })
}

/// Whether the fixes change a name that `source` gives or refers to.
pub(super) fn changes_names(source: &Source, before: &Lookup<'_>, after: &Lookup<'_>) -> bool {
    let (old, new) = (references::contents(source, before), references::contents(source, after));
    names_given(&old) != names_given(&new) || names_wanted(&old) != names_wanted(&new)
}

/// Whether they change one of each. A reference may then keep its target only as long as all the fixes are made.
pub(super) fn changes_both_ends(source: &Source, before: &Lookup<'_>, after: &Lookup<'_>) -> bool {
    let (old, new) = (references::contents(source, before), references::contents(source, after));
    names_given(&old) != names_given(&new) && names_wanted(&old) != names_wanted(&new)
}

fn names_given(contents: &Contents) -> Vec<Name> {
    let mut names = Vec::new();
    for target in &contents.targets {
        names.extend([Name::parse(target.kind.name), target.namespace.clone(), target.name.name.clone()]);
        names.extend(target.labels.iter().flatten().flat_map(|(key, value)| [Name::parse(key), value.name.clone()]));
        names.extend(target.members.all.iter().map(|member| member.name.name.clone()));
    }
    names
}

fn names_wanted(contents: &Contents) -> Vec<Name> {
    let mut names = Vec::new();
    for reference in &contents.references {
        names.extend(names_of_target(reference));
        if let Wanted::Own(holder) = &reference.wanted {
            names.extend(holder.members.all.iter().map(|member| member.name.name.clone()));
        }
        names.extend(reference.members.iter().map(|member| member.name.name.clone()));
    }
    names
}

/// The kind, the namespace, and the name or the labels that a reference asks for.
fn names_of_target(reference: &Reference) -> Vec<Name> {
    let mut names = vec![Name::parse(reference.kind.name), reference.namespace.clone()];
    match &reference.wanted {
        Wanted::Name(name) => names.push(name.name.clone()),
        Wanted::Labels { pairs, .. } => {
            names.extend(pairs.iter().flat_map(|(key, value)| [Name::parse(key), value.name.clone()]));
        }
        Wanted::Own(_) => {}
    }
    names
}

/// What a file asks for in vain. It goes by names, so that a reference which a fix cures cannot hide one that it breaks.
#[derive(PartialEq, Eq, Hash)]
struct Lack {
    file: FileId,
    target: Vec<Name>,
    /// A key or a port, if the target itself is there.
    member: Option<Name>,
}

fn dangling(id: ClusterId, lookup: &Lookup<'_>) -> FxHashMap<Lack, usize> {
    let (cluster, mut counts) = (references::cluster(id, lookup), FxHashMap::default());
    for reference in cluster.references() {
        let mut note = |member: Option<Name>| {
            let lack = Lack { file: reference.at().file, target: names_of_target(reference), member };
            *counts.entry(lack).or_default() += 1;
        };
        match cluster.resolve(reference, lookup) {
            Resolution::Missing => note(None),
            Resolution::Found(targets) | Resolution::Elsewhere(targets) => {
                for used in &reference.members {
                    let name = &used.name.name;
                    if targets.iter().all(|it| it.members.is_complete && it.members.find(used.kind, name).is_none()) {
                        note(Some(name.clone()));
                    }
                }
            }
            Resolution::Possible(_) | Resolution::BuiltIn => {}
        }
    }
    counts
}
