//! The targets and references of one deployment, or of one file that no deployment reads.

use std::sync::Arc;

use yamlens_model::usage::Role;
use yamlens_workspace::{FileId, Lookup, Query};

use crate::graph::{self, Deployment};
use crate::naming::in_text;
use crate::naming::reference::Reference;
use crate::naming::target::Target;
use crate::rendered::Rendered;
use crate::{index, manifest};

/// What puts objects into a cluster.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Source {
    Deployment(Deployment),
    Loose(FileId),
}

#[derive(PartialEq)]
pub struct Contents {
    pub source: Source,
    pub rendered: Arc<Rendered>,
    pub targets: Vec<Arc<Target>>,
    pub references: Vec<Arc<Reference>>,
}

pub fn contents(source: &Source, lookup: &Lookup<'_>) -> Arc<Contents> {
    lookup.get(source)
}

impl Query for Source {
    type Value = Contents;

    fn compute(&self, lookup: &Lookup<'_>) -> Contents {
        let (rendered, mut files) = match self {
            Self::Loose(file) => (Arc::new(manifest::objects_in(*file, lookup)), vec![*file]),
            Self::Deployment(deployment) => (graph::rendered(deployment, lookup), files_of(deployment, lookup)),
        };
        let targets = rendered.objects.iter().flat_map(Target::all_of).map(Arc::new).collect();
        let mut references: Vec<Reference> = rendered.objects.iter().flat_map(Reference::all_in).collect();
        files.dedup();
        for file in files.into_iter().filter(|file| index::summary(*file, lookup).glance.has_marker) {
            references.extend(in_text::markers(file, &lookup.read(&file).unwrap_or_default()));
        }
        Contents { source: self.clone(), rendered, targets, references: references.into_iter().map(Arc::new).collect() }
    }

    fn is_unchanged(old: &Contents, new: &Contents) -> bool {
        old == new
    }
}

/// The files in which a deployment's markers may stand. A declaration's own file belongs to its parent.
fn files_of(deployment: &Deployment, lookup: &Lookup<'_>) -> Vec<FileId> {
    let is_root = deployment.parent().is_none();
    let inputs = graph::inputs(deployment, lookup);
    let own = inputs.iter().filter(|input| input.role != Role::Chart && (is_root || input.role != Role::Declaration));
    own.map(|input| input.file).filter(|file| yamlens_model::endings::is_yaml_file(file)).collect()
}
