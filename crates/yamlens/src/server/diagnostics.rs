//! Findings as the protocol's diagnostics.

use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;

use ropey::Rope;
use tower_lsp::lsp_types::*;
use yamlens_analysis::{Files, Finding, Severity};

use super::positions::Encoding;
use super::session::Session;
use crate::config::ConfigError;

fn bare(range: Range, severity: Severity, message: String) -> Diagnostic {
    let severity = match severity {
        Severity::Hint => DiagnosticSeverity::HINT,
        Severity::Warning => DiagnosticSeverity::WARNING,
        Severity::Error => DiagnosticSeverity::ERROR,
    };
    Diagnostic { range, severity: Some(severity), source: Some("yamlens".into()), message, ..Default::default() }
}

pub(super) fn of_config(error: &ConfigError, encoding: Encoding) -> Diagnostic {
    bare(encoding.range(&error.span, &Rope::from_str(&error.text)), Severity::Error, error.message.clone())
}

/// The findings of an open document that the user wants to see.
pub(super) fn shown(session: &mut Session, uri: &Url) -> Vec<Finding> {
    let Some(open) = session.documents.get_mut(uri).filter(|open| !open.excluded) else { return Vec::new() };
    let findings =
        open.document.findings().iter().filter(|finding| finding.severity >= session.preferences.min_severity);
    let findings = findings.cloned().collect();
    if !session.pending.index_files.is_empty() {
        session.wake_indexer.notify_one();
    }
    findings
}

pub(super) fn of_document(session: &mut Session, uri: &Url) -> Vec<Diagnostic> {
    let Some(open) = session.documents.get(uri).filter(|open| !open.excluded) else { return Vec::new() };
    let rope = open.document.rope().clone();
    let unchecked = |offset: usize, why: String| {
        let range = session.abilities.encoding.range(&(offset..offset), &rope);
        let message = format!("this file is not checked: {why}");
        vec![Diagnostic {
            code: Some(NumberOrString::String("not-checked".into())),
            ..bare(range, Severity::Warning, message)
        }]
    };
    if let Some((refusal, offset)) = open.document.refusal() {
        return unchecked(offset, refusal.to_string());
    }
    let crashed = unchecked(0, "yamlens failed on it, which is a bug in yamlens".into());
    let converted = catch_unwind(AssertUnwindSafe(|| {
        let findings = shown(session, uri);
        let mut converter = Converter::new(session, uri, &rope);
        findings.into_iter().map(|finding| converter.diagnostic(finding)).collect()
    }));
    converted.unwrap_or(crashed)
}

pub(super) struct Converter<'a> {
    session: &'a Session,
    uri: &'a Url,
    rope: &'a Rope,
    others: HashMap<PathBuf, Rope>,
}

impl<'a> Converter<'a> {
    pub(super) fn new(session: &'a Session, uri: &'a Url, rope: &'a Rope) -> Self {
        Self { session, uri, rope, others: HashMap::new() }
    }

    pub(super) fn diagnostic(&mut self, finding: Finding) -> Diagnostic {
        let encoding = self.session.abilities.encoding;
        let related = finding.related.into_iter().filter_map(|related| {
            let (uri, rope) = match related.path {
                Some(path) => {
                    let read = |path: &PathBuf| self.session.workspace.read(path).unwrap_or_default().into();
                    (Url::from_file_path(&path).ok()?, &*self.others.entry(path).or_insert_with_key(read))
                }
                None => (self.uri.clone(), self.rope),
            };
            Some(DiagnosticRelatedInformation {
                location: Location::new(uri, encoding.range(&related.span, rope)),
                message: related.message,
            })
        });
        let related: Vec<_> = related.collect();
        let link = self
            .session
            .preferences
            .rule_link
            .as_ref()
            .and_then(|prefix| Url::parse(&format!("{prefix}{}.md", finding.rule)).ok());
        Diagnostic {
            code: Some(NumberOrString::String(finding.rule.into())),
            code_description: link.map(|href| CodeDescription { href }),
            related_information: (!related.is_empty()).then_some(related),
            ..bare(encoding.range(&finding.span, self.rope), finding.severity, finding.message)
        }
    }
}
