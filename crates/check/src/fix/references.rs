//! Tells whether fixes leave a reference without its target.

use rustc_hash::FxHashMap;
use yamlens_deploy::references::{self, ClusterId, Contents, Name, Reference, Resolution, Source, Wanted};
use yamlens_workspace::{FileId, Lookup};

/// `after` has the fixes, which are in files that `source` reads.
pub(super) fn leaves_dangling(source: &Source, before: &Lookup<'_>, after: &Lookup<'_>) -> bool {
    // Nearly all fixes leave every name as it is, and then the rest of the cluster need not be looked at.
    if !changes_names(source, before, after) {
        return false;
    }
    let cluster = ClusterId::of_source(source);
    let earlier = dangling(cluster, before);
    dangling(cluster, after).iter().any(|(holder, count)| earlier.get(holder).is_none_or(|earlier| earlier < count))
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
        names.extend([Name::parse(reference.kind.name), reference.namespace.clone()]);
        match &reference.wanted {
            Wanted::Name(name) => names.push(name.name.clone()),
            Wanted::Labels { pairs, .. } => {
                names.extend(pairs.iter().flat_map(|(key, value)| [Name::parse(key), value.name.clone()]));
            }
            Wanted::Own(holder) => names.extend(holder.members.all.iter().map(|member| member.name.name.clone())),
        }
        names.extend(reference.members.iter().map(|member| member.name.name.clone()));
    }
    names
}

/// How many names, keys and ports resolve to nothing, by the file that has them and the kind that they name.
fn dangling(id: ClusterId, lookup: &Lookup<'_>) -> FxHashMap<(FileId, &'static str), usize> {
    let (cluster, mut counts) = (references::cluster(id, lookup), FxHashMap::default());
    for reference in cluster.references() {
        let count = dangling_parts(reference, &cluster.resolve(reference, lookup));
        if count > 0 {
            *counts.entry((reference.at().file, reference.kind.name)).or_default() += count;
        }
    }
    counts
}

fn dangling_parts(reference: &Reference, resolution: &Resolution) -> usize {
    let targets = resolution.targets();
    let is_lacking = |used: &&references::MemberUse| {
        targets.iter().all(|it| it.members.is_complete && it.members.find(used.kind, &used.name.name).is_none())
    };
    match resolution {
        Resolution::Missing => 1 + reference.members.len(),
        Resolution::Found(_) | Resolution::Elsewhere(_) => reference.members.iter().filter(is_lacking).count(),
        Resolution::Possible(_) | Resolution::BuiltIn => 0,
    }
}
