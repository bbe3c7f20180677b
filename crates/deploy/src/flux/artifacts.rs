//! Finds the folder of the workspace that an ArtifactGenerator copies into an artifact.

use std::path::{Path, PathBuf};

use yamlens_model::value::Value;
use yamlens_workspace::{FileId, Lookup, joined};

use crate::index::{self, Location, SourcePath};

/// Where a path within the ExternalArtifact of this name leads. `file` is where the path is written.
pub(super) fn locate(artifact: &str, path: &str, file: FileId, lookup: &Lookup<'_>) -> Location {
    let Some(workspace) = file.parent().and_then(|folder| index::workspace_of(folder, lookup)) else {
        return Location::Elsewhere;
    };
    let mut locations = Vec::new();
    for generator in index::objects_of_kind(workspace, "ArtifactGenerator", lookup).iter() {
        for made in generator.value.items_at("spec/artifacts").iter().filter(|it| it.text_at("name") == Some(artifact))
        {
            let within_source = path_in_source(made, path, &generator.value);
            locations.push(within_source.map_or(Location::Elsewhere, |named| named.locate(file, lookup)));
        }
    }
    // Each cluster has a generator of its own, which may not copy this path at all.
    locations.retain(|location| *location != Location::Elsewhere);
    locations.dedup();
    if let [only] = locations[..] { only } else { Location::Elsewhere }
}

/// `None` unless the artifact holds the path, and is a folder of one source, or parts of it in their own places.
fn path_in_source(artifact: &Value, path: &str, generator: &Value) -> Option<SourcePath> {
    let path = joined(Path::new(""), path.trim_start_matches("./"));
    let (mut origins, mut is_copied) = (Vec::<(&str, PathBuf)>::new(), false);
    for copy in artifact.items_at("copy") {
        let (alias, from) = copy.text_at("from")?.strip_prefix('@')?.strip_suffix("**")?.split_once('/')?;
        let to = copy.text_at("to")?.strip_prefix("@artifact/")?;
        if copy.at("exclude").is_some() || copy.at("strategy").is_some() {
            return None;
        }
        origins.push((alias, from.strip_suffix(to)?.into()));
        is_copied |= path.starts_with(to);
    }
    origins.dedup();
    let [(alias, top)] = origins.as_slice() else { return None };
    let source = generator.items_at("spec/sources").iter().find(|source| source.text_at("alias") == Some(alias))?;
    if !is_copied {
        return None;
    }
    SourcePath::in_flux_source(source, top.join(path).to_str()?)
}
