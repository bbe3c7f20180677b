//! What is wrong with a scalar that a template prints.

use yamlens_readers::{Reader, Value};
use yamlens_syntax::{Kind, Node, Style};

use crate::consumers::Scalar;
use crate::consumers::Walker;
use crate::model::expectation::Expectation;
use crate::model::wording::code;
use crate::rules::scalar::{self as rules, decimal_file_mode, type_mismatch};
use crate::{Finding, Fix, FixKind, Severity};

pub(super) struct Fault {
    /// As it would be reported on the output.
    pub finding: Finding,
    pub cure: Option<Cure>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Cure {
    Quote,
    Unquote,
}

/// What the usual rules say of a scalar, if that is more than a matter of how it is spelt in the output.
pub(super) fn rejection(scalar: &Scalar<'_>) -> Option<Fault> {
    let counts =
        |finding: &Finding| finding.severity == Severity::Error || finding.rule == decimal_file_mode::RULE.name;
    let finding = rules::first_finding(scalar).filter(counts)?;
    let bare = Reader::Kubectl.read(&scalar.text);
    let fits_bare = bare != Value::Str && scalar.expectation.is_some_and(|field| field.admits(&bare, &scalar.text));
    let cure = match finding.fixes.first() {
        Some(Fix { kind: FixKind::Quote, .. }) => Some(Cure::Quote),
        Some(_) if scalar.style != Style::Plain && fits_bare => Some(Cure::Unquote),
        _ => None,
    };
    Some(Fault { finding, cure })
}

/// The fault of a string that is printed bare, and is no scalar at all there: `*/5 * * * *`, `[a, b]`, `Note: x`.
pub(super) fn breaks_out(text: &str, node: Node<'_>, field: Option<Expectation>, walker: &Walker<'_>) -> Option<Fault> {
    let wants_scalar = field.filter(|field| !field.accepts.mapping && !field.accepts.sequence);
    let collection = |kind: &str| {
        let takes = wants_scalar?.described();
        Some(format!("as {kind}, but {} takes {takes}: the manifest is rejected", walker.path().shown()))
    };
    let unreadable = |kind: &str| Some(format!("as {kind}: Helm cannot read the manifest"));
    let is_item = walker.steps.last().is_none_or(|step| step.key.is_none());
    let outcome = match text.as_bytes() {
        _ if text.contains("{{") => None,
        [b'"' | b'\'' | b'#' | b'!' | b'&' | b'|' | b'>', ..] => None,
        [b'*', ..] if node.kind() == Kind::Alias && node.resolved().is_some() => None,
        [b'*', ..] => unreadable("an alias"),
        [b'[', ..] => collection("a list"),
        [b'{', ..] => collection("a mapping"),
        [b'@' | b'`' | b'%' | b',' | b']' | b'}', ..] => unreadable("a syntax error"),
        _ if !text.contains(": ") && !text.ends_with(':') => None,
        _ if is_item => collection("a mapping"),
        _ => unreadable("a second key on the line"),
    }?;
    let finding = Finding::new(
        type_mismatch::RULE.name,
        Severity::Error,
        0..0,
        format!("kubectl reads a bare {} {outcome}", code(text)),
    );
    Some(Fault { finding, cure: field.is_none_or(|field| field.admits(&Value::Str, text)).then_some(Cure::Quote) })
}
