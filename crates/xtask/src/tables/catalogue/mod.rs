//! The catalogue of custom resources, from packages that were generated from their CRDs or Go types.
//!
//! Each package is read back into the schemas of CRDs. Those are compiled as a user's CRD is, and written out.

mod cloudcoil;
mod compare;
mod corrections;
mod earlier;
mod fields;
mod kcr;
mod package;
mod typescript;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::graph::Graph;
use super::render::render;
use corrections::Corrections;
use package::{Package, Resource};

/// The name and text of each file: one for each group of each package, and the index.
pub(super) fn files() -> Result<Vec<(String, String)>> {
    let packages = read_packages()?;
    let mut entries: BTreeMap<&str, Vec<(&Package, Vec<&Resource>)>> = BTreeMap::new();
    for package in &packages {
        let groups = BTreeSet::from_iter(package.resources.iter().map(|resource| resource.group.as_str()));
        for group in groups {
            let resources = package.resources.iter().filter(|resource| resource.group == group).collect();
            entries.entry(group).or_default().push((package, resources));
        }
    }
    let mut files = Vec::new();
    let mut index = String::new();
    for (group, parts) in entries {
        for (position, (package, resources)) in parts.into_iter().enumerate() {
            let name = if position == 0 { group.to_owned() } else { format!("{group}+{position}") };
            let kinds = BTreeSet::from_iter(resources.iter().map(|resource| resource.name()));
            let detail = if package.keeps_patterns { "patterns" } else { "types" };
            let kinds = Vec::from_iter(kinds).join("\t");
            index += &format!("{name}\t{}\t{}\t{detail}\t{kinds}\n", package.name, package.release);
            files.push((format!("catalogue/{name}"), table(&resources)?));
        }
    }
    files.push(("catalogue".to_owned(), index));
    Ok(files)
}

/// Fails if the catalogue refuses anything that the CRDs in `folder` allow.
pub(super) fn compare_with(folder: &Path) -> Result<()> {
    compare::run(&read_packages()?, folder)
}

/// Every package, with its corrections. A version of a kind comes from the first package that has it.
fn read_packages() -> Result<Vec<Package>> {
    let mut packages: Vec<Package> =
        [cloudcoil::read()?, kcr::read()?, typescript::read()?].into_iter().flatten().collect();
    for old in [cloudcoil::read_earlier()?, kcr::read_earlier()?].iter().flatten() {
        let package = packages.iter_mut().find(|package| package.name == old.name);
        earlier::merge(package.with_context(|| format!("{} has no current release", old.name))?, old);
    }
    let mut corrections = Corrections::read()?;
    let mut seen = BTreeSet::new();
    for package in &mut packages {
        package.resources.retain(|resource| seen.insert((resource.group.clone(), resource.name())));
        ensure!(!package.resources.is_empty(), "{} adds no kind", package.name);
        package.resources.iter_mut().for_each(|resource| corrections.apply(resource));
    }
    corrections.ensure_all_were_used()?;
    Ok(packages)
}

fn table(resources: &[&Resource]) -> Result<String> {
    let mut graph = Graph::default();
    for resource in resources {
        let id = fields::add(&mut graph, &resource.compile()?, &resource.kind);
        graph.add_root(&resource.name(), id);
    }
    render(graph)
}
