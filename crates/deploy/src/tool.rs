//! What the graph asks of a tool whose deployments are declared by objects, as those of Flux and Argo CD are.

use std::sync::Arc;

use yamlens_workspace::Lookup;

use crate::index::Input;
use crate::release::Release;
use crate::rendered::{Object, Rendered};

pub trait Tool: Sync {
    /// What a message calls one of its deployments: "Flux Kustomization".
    fn label(&self) -> &'static str;

    fn declares(&self, object: &Object) -> bool;

    /// The files that it reads, but for those that hold the declaration itself.
    fn inputs(&self, declared: &Declared<'_>) -> Vec<Input>;

    /// Whether its output may declare deployments even though none of its inputs mentions one.
    fn generates_declarations(&self) -> bool {
        false
    }

    /// Whether one cluster often gets its deployments from several roots, each applied by hand.
    fn may_have_several_roots(&self) -> bool {
        false
    }

    /// The Helm releases that it installs. Their files need not be among its [inputs](Self::inputs).
    fn releases(&self, _declared: &Declared<'_>) -> Vec<Release> {
        Vec::new()
    }

    /// Whether it loses all the labels of an object where they are no mapping of texts, instead of being refused.
    fn drops_bad_labels(&self) -> bool {
        false
    }

    /// Whether it leaves out the fields that an object's kind lacks, instead of being refused for them.
    fn drops_unknown_fields(&self, _object: &Object, _declaration: &Object) -> bool {
        false
    }

    /// Whether it reads what Helm prints with Kustomize, which is stricter than Helm.
    fn has_post_renderer(&self) -> bool {
        false
    }

    /// The first step. Here the cluster has only what the deployments above this one make.
    fn build(&self, declared: &Declared<'_>) -> Arc<Rendered>;

    /// The last step. Here the cluster also has what the first step of the deployments beside those has made.
    fn finish(&self, built: Arc<Rendered>, _declared: &Declared<'_>) -> Arc<Rendered> {
        built
    }
}

/// A declaration, as the output of its parent has it.
pub struct Declared<'a> {
    pub object: &'a Object,
    pub cluster: &'a dyn Cluster,
    pub lookup: &'a Lookup<'a>,
}

/// The objects that are there when a deployment is made.
pub trait Cluster {
    /// Looks in the output of the deployments above this one, and then among the workspace's files. An object or a
    /// question with no namespace matches any.
    fn find_above(&self, kind: &str, namespace: Option<&str>, name: &str) -> Option<Found>;

    /// Like [`Self::find_above`]. Except in [`Tool::build`], it also looks at the deployments beside those.
    fn find(&self, kind: &str, namespace: Option<&str>, name: &str) -> Option<Found>;

    /// Whether another declaration deploys this one. If not, something unseen may patch it before it is applied.
    fn has_known_parent(&self) -> bool;
}

#[derive(Clone, Debug, PartialEq)]
pub struct Found {
    pub object: Object,
    /// It was chosen among several of its name, and another may be meant.
    pub is_guess: bool,
}
