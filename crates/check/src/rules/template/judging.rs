//! What is wrong with a scalar that a template prints, and which end is to blame.

use yamlens_consumers::Scalar;
use yamlens_deploy::helm::{BareText, Cure, Judge, Landing, Position, ScalarFinding};
use yamlens_gotemplate::Output;
use yamlens_model::wording::code;
use yamlens_model::{Caveat, Finding, Fix, FixKind, LeadIn, Severity, Span};
use yamlens_readers::{Reader, Value};
use yamlens_syntax::{Kind, Style};

use super::{misprinted, objects};
use crate::rules::scalar::{decimal_file_mode, first_finding, type_mismatch};

/// Judges rendered text by the rules that judge any manifest.
pub const SCALAR_RULES: Judge = Judge {
    name: "scalar rules",
    bare_text: fault_of_bare_text,
    scalar: fault_of_scalar,
    objects: objects::object_findings,
};

fn is_about_file_mode(finding: &Finding) -> bool {
    decimal_file_mode::RULE.reported(finding)
}

/// What the scalar rules say, if that is more than a matter of how it is spelt in text that nobody reads.
fn fault_of_scalar(scalar: &Scalar<'_>) -> Option<ScalarFinding> {
    let finding = first_finding(scalar).filter(|it| it.severity() == Severity::Error || is_about_file_mode(it))?;
    let unquoted = Reader::Kubectl.read(&scalar.text);
    let fits_unquoted =
        unquoted != Value::Str && scalar.expectation.is_some_and(|it| it.admits(&unquoted, &scalar.text));
    let cure = match finding.fixes.first() {
        Some(Fix { kind: FixKind::Quote, .. }) => Some(Cure::Quote),
        Some(_) if scalar.style != Style::Plain && fits_unquoted => Some(Cure::Unquote),
        _ => None,
    };
    Some(ScalarFinding { finding, cure })
}

/// What YAML takes a bare string for, where that is no scalar.
enum Misreading {
    Collection(&'static str),
    Unreadable(&'static str),
}

fn misreading(bare: &BareText<'_>) -> Option<Misreading> {
    let BareText { text, node, walker, .. } = bare;
    let is_item = walker.steps.last().is_none_or(|step| step.key.is_none());
    let holds_key = text.contains(": ") || text.ends_with(':');
    match text.as_bytes() {
        _ if text.contains("{{") => None,
        [b'"' | b'\'' | b'#' | b'!' | b'&' | b'|' | b'>', ..] => None,
        [b'*', ..] if node.kind() == Kind::Alias && node.resolved().is_some() => None,
        [b'*', ..] => Some(Misreading::Unreadable("an alias")),
        [b'[', ..] => Some(Misreading::Collection("a list")),
        [b'{', ..] => Some(Misreading::Collection("a mapping")),
        [b'@' | b'`' | b'%' | b',' | b']' | b'}', ..] => Some(Misreading::Unreadable("a syntax error")),
        _ if holds_key && is_item => Some(Misreading::Collection("a mapping")),
        _ if holds_key => Some(Misreading::Unreadable("a second key on the line")),
        _ => None,
    }
}

/// The fault of a string that is printed bare, and is no scalar at all there: `*/5 * * * *`, `[a, b]`, `Note: x`.
fn fault_of_bare_text(bare: &BareText<'_>) -> Option<ScalarFinding> {
    if bare.ends_in_colon {
        return Some(ScalarFinding { finding: misprinted::unset_ending(), cure: None });
    }
    let takes_text = bare.expectation.is_none_or(|field| field.admits(&Value::Str, bare.text));
    if let Some(finding) = misprinted::lost_text(bare).filter(|_| takes_text) {
        return Some(ScalarFinding { finding, cure: Some(Cure::Quote) });
    }
    let outcome = match misreading(bare)? {
        Misreading::Unreadable(what) => format!("as {what}: Helm cannot read the manifest"),
        Misreading::Collection(what) => {
            let takes = bare.expectation.filter(|it| !it.accepts.mapping && !it.accepts.sequence)?.described();
            format!("as {what}, but {} takes {takes}: the manifest is rejected", bare.walker.path().shown())
        }
    };
    let message = format!("kubectl reads a bare {} {outcome}", code(bare.text));
    let finding = Finding::new(type_mismatch::RULE.name, Severity::Error, 0..0, message);
    Some(ScalarFinding { finding, cure: takes_text.then_some(Cure::Quote) })
}

/// Whether a fault is one for the values file: the template hands on the value just as it is meant to.
pub(super) fn blames_value(landing: &Landing, fault: &ScalarFinding) -> bool {
    match landing.output().filter(|_| landing.position == Position::Whole) {
        Some(Output::Carried) => true,
        Some(Output::Printed) => is_about_file_mode(&fault.finding),
        _ => false,
    }
}

/// A fault as it is reported at either end. Outside the branches that the values choose, it is only a warning.
pub(super) fn retold(found: &Finding, is_sure: bool, span: Span, lead_in: Option<LeadIn>) -> Finding {
    found.copied_to(span).with_lead_in(lead_in).with_caveat((!is_sure).then_some(Caveat::NotRendered))
}
