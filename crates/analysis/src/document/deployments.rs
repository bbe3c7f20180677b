//! What a document learns from the deployments that read its file.
//!
//! A document works that out by itself, which may mean building them again. An editor cannot wait for that at each
//! keystroke. It works out [`DeploymentFacts`] on another thread, and meanwhile gives the document the earlier ones.

use std::path::Path;
use std::sync::{Arc, PoisonError};

use yamlens_check::engine::deployed::Deployed;
use yamlens_deploy::graph;
use yamlens_model::usage::Usage;
use yamlens_model::{Settings, Span};
use yamlens_workspace::{FileId, Lookup};

use super::Document;

/// How deployments read a file, and what their objects say about it.
#[derive(Clone)]
pub struct DeploymentFacts {
    usage: Arc<Usage>,
    /// `None` for a file that is in no cluster.
    pub(super) deployed: Option<Arc<Deployed>>,
}

impl DeploymentFacts {
    /// For the text that the file has in the lookup's snapshot.
    pub fn of(path: &Path, settings: &Settings, lookup: &Lookup<'_>) -> Self {
        let file = FileId::new(path);
        let usage = graph::usage(file, lookup);
        let deployed = usage.is_in_cluster().then(|| Deployed::of_path(file, settings, lookup));
        Self { usage, deployed }
    }

    /// Moves the findings with an edit that puts `length` bytes in place of a span, and drops those that it touches.
    pub fn note_edit(&mut self, replaced: Span, length: usize) {
        if let Some(deployed) = &mut self.deployed {
            Arc::make_mut(deployed).note_edit(replaced, length);
        }
    }

    /// A quick test, by which facts that were worked out twice may differ although they are equal.
    pub fn is_same_as(&self, other: &Self) -> bool {
        self.has_usage_of(other) && self.deployed.as_ref().map(Arc::as_ptr) == other.deployed.as_ref().map(Arc::as_ptr)
    }

    pub fn has_usage_of(&self, other: &Self) -> bool {
        self.usage == other.usage
    }
}

impl Document {
    /// Has these facts used until the next edit, whether or not they are up to date. [`Self::basis`] then leaves out the
    /// files that they rest on.
    pub fn set_deployment_facts(&mut self, facts: &DeploymentFacts) {
        if !self.deployment_facts.as_ref().is_some_and(|known| known.is_same_as(facts)) {
            self.store.text_changed();
            self.deployment_facts = Some(facts.clone());
        }
    }

    /// Brings the facts that were given to it up to date. The project must have the document's text.
    pub fn refresh_deployment_facts(&mut self) {
        if let (Some(path), Some(_)) = (&self.path, &self.deployment_facts) {
            let snapshot = self.snapshot.clone().unwrap_or_else(|| self.project.snapshot());
            let facts = DeploymentFacts::of(path, &self.settings, &Lookup::new(&self.project, &snapshot));
            self.set_deployment_facts(&facts);
        }
    }

    /// It decides how the file is read, so nothing that was worked out under another usage is kept.
    pub(super) fn usage(&self, lookup: &Lookup<'_>) -> Arc<Usage> {
        let usage = match (&self.deployment_facts, &self.path) {
            (Some(facts), _) => facts.usage.clone(),
            (None, Some(path)) => graph::usage(FileId::new(path), lookup),
            (None, None) => Arc::default(),
        };
        if std::mem::replace(&mut *self.usage.lock().unwrap_or_else(PoisonError::into_inner), usage.clone()) != usage {
            self.store.clear();
        }
        usage
    }
}
