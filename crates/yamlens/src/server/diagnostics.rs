//! Findings as the protocol's diagnostics.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;

use ropey::Rope;
use tower_lsp::lsp_types::*;
use yamlens_analysis::{Finding, Proof, Severity};

use super::positions::Encoding;
use super::view::{Context, View};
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

/// The findings of a document that the user wants to see, and that are `wanted` here.
pub(super) fn shown(
    View { document, context }: &mut View<'_>,
    proof: Proof,
    wanted: impl Fn(&Finding) -> bool,
) -> Vec<Finding> {
    if context.excluded {
        return Vec::new();
    }
    document.findings_with(proof, |finding| context.preferences.shows(finding) && wanted(finding))
}

pub(super) fn of_document(view: &mut View<'_>) -> Vec<Diagnostic> {
    if view.context.excluded {
        return Vec::new();
    }
    let marks = view.document.broken_templates();
    with_marks(view, marks)
}

/// The document's findings, and the `marks` at values that break templates.
pub(super) fn with_marks(view: &mut View<'_>, marks: Vec<Finding>) -> Vec<Diagnostic> {
    let context = view.context;
    if let Some((refusal, offset)) = view.document.refusal() {
        return not_checked(context.encoding.range(&(offset..offset), &context.text), &refusal.to_string());
    }
    let mut converter = Converter::new(context);
    let mut findings = shown(view, Proof::None, |_| true);
    findings.extend(marks.into_iter().filter(|mark| context.preferences.shows(mark)));
    findings.into_iter().map(|finding| converter.diagnostic(finding)).collect()
}

pub(super) fn of_unreadable_file(why: &str) -> Vec<Diagnostic> {
    not_checked(Range::default(), why)
}

/// Nothing is known to be wrong with the file, so this is no warning.
pub(super) fn of_large_file(megabytes: u64) -> Vec<Diagnostic> {
    let mut note =
        not_checked(Range::default(), &format!("it is larger than {megabytes} MB; open it to have it checked"));
    note[0].severity = Some(DiagnosticSeverity::INFORMATION);
    note
}

pub(super) fn of_panic() -> Vec<Diagnostic> {
    not_checked(Range::default(), "yamlens failed on it, which is a bug in yamlens")
}

fn not_checked(range: Range, why: &str) -> Vec<Diagnostic> {
    let message = format!("this file is not checked: {why}");
    let code = Some(NumberOrString::String("not-checked".into()));
    vec![Diagnostic { code, ..bare(range, Severity::Warning, message) }]
}

/// Tells lists of diagnostics apart, so that none has to be kept for comparison.
pub(super) fn digest(diagnostics: &[Diagnostic]) -> u64 {
    let numbers = |Range { start, end }| [start.line, start.character, end.line, end.character];
    let mut hasher = DefaultHasher::new();
    for diagnostic in diagnostics {
        let severity =
            [DiagnosticSeverity::ERROR, DiagnosticSeverity::WARNING].map(|it| diagnostic.severity == Some(it));
        let link = diagnostic.code_description.as_ref().map(|description| &description.href);
        (numbers(diagnostic.range), severity, &diagnostic.code, link, &diagnostic.message).hash(&mut hasher);
        for related in diagnostic.related_information.iter().flatten() {
            (&related.location.uri, numbers(related.location.range), &related.message).hash(&mut hasher);
        }
    }
    hasher.finish()
}

pub(super) struct Converter<'a> {
    context: &'a Context,
    /// The texts of the other files that findings point to.
    others: HashMap<PathBuf, Rope>,
}

impl<'a> Converter<'a> {
    pub(super) fn new(context: &'a Context) -> Self {
        Self { context, others: HashMap::new() }
    }

    pub(super) fn diagnostic(&mut self, finding: Finding) -> Diagnostic {
        let context = self.context;
        let related = finding.related.iter().filter_map(|related| {
            let (uri, text) = match &related.path {
                Some(path) => {
                    let uri = Url::from_file_path(path).ok()?;
                    (uri, &*self.others.entry(path.clone()).or_insert_with_key(|path| context.other_text(path)))
                }
                None => (context.uri.clone(), &context.text),
            };
            Some(DiagnosticRelatedInformation {
                location: Location::new(uri, context.encoding.range(&related.span, text)),
                message: related.message(),
            })
        });
        let related: Vec<_> = related.collect();
        let prefix = context.preferences.rule_link.as_ref();
        let link = prefix.and_then(|prefix| Url::parse(&format!("{prefix}{}.md", finding.rule)).ok());
        Diagnostic {
            code: Some(NumberOrString::String(finding.rule.into())),
            code_description: link.map(|href| CodeDescription { href }),
            related_information: (!related.is_empty()).then_some(related),
            ..bare(context.encoding.range(&finding.span, &context.text), finding.severity(), finding.message())
        }
    }
}
