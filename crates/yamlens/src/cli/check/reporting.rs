//! Turns what was found in each file into the results of the run.

use std::collections::HashMap;
use std::io::Write;
use std::path::{Path, PathBuf};

use yamlens_analysis::{Document, Finding, Fingerprint, Proof, printable};

use super::secrets::SecretsAround;
use super::{Checked, Run, Unproved};
use crate::cli::baselines::{self, Baselines};
use crate::cli::report::{Failure, Report, Results};
use crate::cli::selection::shown;
use crate::cli::tracking::Tracking;
use crate::cli::{missing_charts, untyped};
use crate::disk::text_file::TextFile;

impl Run<'_> {
    /// Checks the files, fills in the results, and returns the diff or the fixed text.
    pub(super) fn gather(&self, files: &[PathBuf], results: &mut Results) -> Vec<u8> {
        let (mut output, mut untyped_documents, mut new_entries) = (Vec::new(), Vec::new(), Vec::new());
        let mut deployments = HashMap::new();
        for (path, checked) in files.iter().zip(self.check_until_settled(files)) {
            let failure = |error: anyhow::Error| Failure { path: self.shown(path), message: format!("{error:#}") };
            match (checked, self.settings_for(path)) {
                (_, Err(broken)) => results.failures.push(Failure::of_settings(&broken, &self.cwd)),
                (Err(error), _) => results.failures.push(failure(error)),
                (Ok(checked), _) => {
                    results.summary.files += 1;
                    results.summary.not_checked += checked.not_checked;
                    results.summary.unsettled_references += checked.unsettled_references;
                    results.summary.documents += checked.documents;
                    results.summary.fixed += checked.fixed;
                    results.summary.baselined += checked.baselined;
                    results.summary.stale += checked.stale;
                    if checked.was_saved_meanwhile && checked.write_failure.is_none() {
                        let path = self.shown(path);
                        results
                            .notes
                            .push(format!("{path} changed while it was being fixed, so it was checked again."));
                    }
                    deployments.extend(checked.deployments);
                    results.findings.extend(checked.reports);
                    results.failures.extend(checked.write_failure.map(failure));
                    untyped_documents.extend(checked.untyped);
                    new_entries.extend(checked.new_entries.map(|entries| (path.as_path(), entries)));
                    output.extend(checked.output);
                }
            }
        }
        let has_only_failed = results.summary.files == 0 && !results.failures.is_empty();
        if let Baselines::Writing(earlier) = &self.baselines
            && !has_only_failed
        {
            let path = self.shown(earlier);
            let is_complete = results.failures.is_empty() && !self.arguments.selection.has_exclusions();
            let whole_folders = if is_complete { &self.given[..] } else { &[] };
            match baselines::write(earlier, new_entries, whole_folders) {
                Ok(()) => _ = writeln!(std::io::stderr(), "The baseline is in {}.", printable(&path)),
                Err(error) => {
                    results.summary.baselined = 0;
                    results.failures.push(Failure { path, message: format!("{error:#}") });
                }
            }
        }
        results.summary.deployments = deployments.len();
        results.summary.partial_deployments = deployments.values().filter(|is_partial| **is_partial).count();
        results.failures.sort();
        results.failures.dedup();
        results.untyped = untyped::tally(untyped_documents, &self.project);
        results.missing_charts = missing_charts::of(files, &self.project);
        results.count();
        output
    }

    pub(super) fn report(&self, mut document: Document, file: TextFile, path: &Path, checked: &mut Checked) {
        let is_writing = matches!(self.baselines, Baselines::Writing(_));
        let is_shown = |finding: &Finding| finding.severity() >= self.arguments.min_severity;
        let is_not_checked = |finding: &Finding| finding.rule == "not-checked";
        // A template that is checked in this run has the finding itself.
        let is_only_here =
            |mark: &Finding| !mark.related.iter().flat_map(|it| &it.path).any(|it| self.files.contains(it));

        let mut findings = if is_writing {
            document.findings_to_accept()
        } else {
            document.findings_with(Proof::SafetyInFile, |finding| is_shown(finding) || is_not_checked(finding))
        };
        checked.unsettled_references = document.unsettled_references();
        let marks = if path.ends_with("values.yaml") { document.broken_templates() } else { Vec::new() };
        let mut hidden = document.baselined();
        hidden.findings.extend(hidden.broken_templates.into_iter().filter(is_only_here));
        checked.not_checked = findings.iter().chain(&hidden.findings).filter(|it| is_not_checked(it)).count();
        checked.baselined = hidden.findings.iter().filter(|it| is_shown(it)).count();
        checked.stale = hidden.stale;

        findings.retain(is_shown);
        let (marks, marks_told_elsewhere): (Vec<_>, Vec<_>) =
            marks.into_iter().filter(is_shown).partition(is_only_here);
        findings.extend(marks);
        findings.sort_by_key(|finding| finding.span.start);
        if is_writing {
            checked.baselined = findings.len();
            // An editor shows those marks, and so does a run without their templates.
            findings.extend(marks_told_elsewhere);
            checked.new_entries = Some(self.baseline_entries(findings, &document));
        } else if findings.iter().any(|finding| !finding.fixes.is_empty())
            && (!checked.deployments.is_empty() || document.fixes_may_change_names(&findings))
        {
            checked.unproved = Some(Unproved { document, file, findings });
        } else {
            checked.reports = self.reports(findings, &document, &file, path);
        }
    }

    fn baseline_entries(&self, mut findings: Vec<Finding>, document: &Document) -> Vec<Fingerprint> {
        if findings.is_empty() {
            return Vec::new();
        }
        let secrets = self.secrets_around(&mut findings, document);
        fingerprints(&findings, document, &secrets)
    }

    pub(super) fn reports(
        &self,
        mut findings: Vec<Finding>,
        document: &Document,
        file: &TextFile,
        path: &Path,
    ) -> Vec<Report> {
        if findings.is_empty() {
            return Vec::new();
        }
        let secrets = self.secrets_around(&mut findings, document);
        let shown = |other: Option<&Path>| shown(&self.paths_from, other.unwrap_or(path));
        let report = |finding: &Finding| {
            Report::new(finding, &secrets.own, &secrets.of_related(finding), &secrets.redaction(finding), shown)
        };
        let mut reports: Vec<Report> = findings.iter().map(report).collect();
        if self.arguments.format.tracks_findings() {
            let lines = reports.iter().map(|report| report.region.line);
            let text = file.for_patch(&secrets.own.masked().to_string());
            let trackings =
                Tracking::of_each(fingerprints(&findings, document, &secrets).into_iter().zip(lines), &text);
            reports.iter_mut().zip(trackings).for_each(|(report, tracking)| report.tracking = Some(tracking));
        }
        reports
    }
}

fn fingerprints(findings: &[Finding], document: &Document, secrets: &SecretsAround) -> Vec<Fingerprint> {
    let pairs = findings.iter().zip(document.fingerprints(findings));
    pairs.map(|(finding, fingerprint)| secrets.redaction(finding).fingerprint(fingerprint)).collect()
}
