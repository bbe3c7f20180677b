//! Proves the fixes of all files against their deployments at once.
//!
//! One file at a time, a deployment of a thousand files would be built again a thousand times.

use std::path::PathBuf;

use anyhow::Result;
use yamlens_analysis::{Document, Finding};

use super::{Checked, Run};
use crate::disk::text_file::TextFile;

/// The findings of a file whose fixes have only been tried within that file.
pub(super) struct Unproved {
    pub document: Document,
    pub file: TextFile,
    pub findings: Vec<Finding>,
}

impl Run<'_> {
    /// Gives the files that have waited for it their reports.
    pub(super) fn prove_together(&self, files: &[PathBuf], results: &mut [Result<Checked>]) {
        let unproved = results.iter_mut().flatten().filter_map(|checked| checked.unproved.as_mut());
        let mut documents: Vec<_> = unproved.map(|it| (&it.document, it.findings.as_mut_slice())).collect();
        Document::prove_together(&mut documents);
        for (path, result) in files.iter().zip(results) {
            if let Ok(checked) = result
                && let Some(Unproved { document, file, findings }) = checked.unproved.take()
            {
                checked.reports = self.reports(findings, &document, &file, path);
            }
        }
    }
}
