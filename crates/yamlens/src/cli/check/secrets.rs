//! Gathers the secrets of the files that some findings touch.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use yamlens_analysis::{Document, Finding, Mode, Redaction, Secrets};
use yamlens_workspace::Lookup;

use super::Run;
use crate::locks::lock;

/// Those of the files that related places are in. All templates of a chart point to its values.
#[derive(Default)]
pub(super) struct KnownSecrets(Mutex<HashMap<PathBuf, Arc<Secrets>>>);

/// The secrets of one checked file, and of the files that its findings point to.
pub(super) struct SecretsAround {
    pub own: Secrets,
    others: HashMap<PathBuf, Arc<Secrets>>,
}

impl SecretsAround {
    /// For each related place of a finding, those of its file.
    pub(super) fn of_related(&self, finding: &Finding) -> Vec<&Secrets> {
        finding.related.iter().map(|related| related.path.as_ref().map_or(&self.own, |it| &self.others[it])).collect()
    }

    pub(super) fn redaction<'a>(&'a self, finding: &'a Finding) -> Redaction<'a> {
        Redaction::new(finding, &self.own, &self.of_related(finding))
    }
}

impl Run<'_> {
    /// It also marks as secret the findings that point to a secret in another file.
    pub(super) fn secrets_around(&self, findings: &mut [Finding], document: &Document) -> SecretsAround {
        let mut others: HashMap<PathBuf, Arc<Secrets>> = HashMap::new();
        for finding in findings.iter_mut() {
            for related in &finding.related {
                let Some(path) = &related.path else { continue };
                let secrets = others.entry(path.clone()).or_insert_with(|| self.secrets_in(path));
                finding.is_secret |= secrets.touches(&related.span);
            }
        }
        SecretsAround { own: document.secrets(findings), others }
    }

    fn secrets_in(&self, path: &Path) -> Arc<Secrets> {
        let text = Lookup::new(&self.project, &self.project.snapshot()).read(path).unwrap_or_default();
        // A fix may have changed the file.
        if let Some(known) = lock(&self.known_secrets.0).get(path).filter(|known| *known.text() == text) {
            return known.clone();
        }
        let settings = self.settings_for(path).unwrap_or_default();
        let secrets = Arc::new(settings.open(&text, Some(path.into()), self.project.clone(), Mode::Batch).secrets(&[]));
        lock(&self.known_secrets.0).insert(path.into(), secrets.clone());
        secrets
    }
}
