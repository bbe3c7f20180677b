use yamlens_consumers::{Context, Scalar};
use yamlens_model::expectation::Otherwise;
use yamlens_model::value::Origin;
use yamlens_model::wording::code;
use yamlens_model::{Finding, Fix, Severity};
use yamlens_readers::{Reader, Value};
use yamlens_syntax::Style;

use super::ambiguity;
use super::evidence::{Evidence, KeyWords, Spelling, is_measured};
use super::reporting::Reporting;
use crate::rules::Check;
use crate::{Rule, Trait};

pub(crate) const RULE: Rule = Rule {
    name: "lost-text",
    summary: "Text is read as a number or a boolean, and does not come back the same.",
    why: "`3.10` is the number 3.1, and `007` is 7. CloudFormation, GitHub Actions and others accept a number where they want\n\
          a string and print it again, so only a changed text matters there. Where nothing is known of the field, a lost\n\
          trailing zero is reported only under a key that names text, such as a version or an id: `price: 2.50` is\n\
          fine. `month: 01` is only a hint, and so is `version: 1.0` where the parser is unknown.",
    example: ["app.yaml", "python-version: 3.10\n", "python-version: \"3.10\"\n"],
    traits: &[Trait::JudgesFields, Trait::NeedsFieldType],
    checks: &[Check::Scalar(check)],
};

/// What a consumer gets when it prints a value again.
pub(crate) fn printed(value: &Value, text: &str, context: &Context) -> String {
    let printed = context.consumer.prints(value).unwrap_or_else(|| value.text(text));
    let is_whole_float =
        matches!(value, Value::Float(_)) && printed.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-');
    if is_whole_float && context.profile().prints_point_zero { printed + ".0" } else { printed }
}

pub(crate) fn names_version(key: &str) -> bool {
    KeyWords::of(key).names_version()
}

pub(crate) fn names_measure(key: &str) -> bool {
    KeyWords::of(key).names_measure()
}

/// The finding for a date that Kustomize reads, and prints as a whole timestamp.
pub(crate) fn respelt(written: &str, printed: &str, origin: &Origin) -> Option<Finding> {
    if written == printed || Reader::GoYamlV3.read(written) != Value::Timestamp {
        return None;
    }
    let statement =
        format!("Kustomize reads {} as a timestamp, and hands on the text {}", code(written), code(printed));
    let can_be_quoted = origin.inside.is_none_or(|style| style == Style::Literal) && origin.span.len() == written.len();
    let fix = can_be_quoted.then(|| Fix::quote(origin.span.clone(), written).safe_if(true));
    Some(Finding::new(RULE.name, Severity::Warning, origin.span.clone(), statement).with_fixes(fix))
}

fn check(scalar: &Scalar<'_>) -> Option<Finding> {
    if scalar.is_key || !scalar.is_guessed() {
        return None;
    }
    let (reader, value) = scalar.reading();
    let result = printed(&value, &scalar.text, scalar.context);
    if result == scalar.text || value == Value::Null || scalar.idiom().is_some() {
        return None;
    }
    if scalar.wants_string() && scalar.expectation?.otherwise == Otherwise::Converted {
        let only_case_differs = matches!(value, Value::Bool(_)) && result.eq_ignore_ascii_case(&scalar.text);
        // `chmod` takes `755` as it takes `0755`.
        let is_same_mode = scalar.text.strip_prefix('0') == Some(&result) && KeyWords::above(scalar).names_file_mode();
        let is_same_colour =
            scalar.text.starts_with("0x") && ["color", "colour"].iter().any(|it| scalar.path.last_key().ends_with(it));
        let severity =
            if only_case_differs || is_same_mode || is_same_colour { Severity::Hint } else { Severity::Warning };
        let message =
            format!("{}, so {} gets the text {}", scalar.as_read_by(reader), scalar.path.shown(), code(&result));
        return Some(scalar.report(&RULE, severity, message).with_fixes(scalar.quote(true)));
    }
    let may_be_text = scalar.expectation.is_none_or(|field| field.accepts.string && !field.is_numeric());
    if !may_be_text || value.as_f64().is_none() {
        return None;
    }
    let severity = severity_without_type(scalar, &result)?;
    // Where readers disagree, that is the more useful thing to say.
    if ambiguity::disagreement(scalar).is_some() {
        return None;
    }
    let loss = if loses_only_point_zero(scalar, &result) && !scalar.context.is_reader_known() {
        "so the text may be lost: in JavaScript and Go it"
    } else {
        "so the text is lost: it"
    };
    let message = format!("{}, {loss} comes back as {}", scalar.as_read_by(reader), code(&result));
    Some(scalar.report(&RULE, severity, message).with_fixes(scalar.quote(false)))
}

/// Python, Ruby and Java print such a number as it was written.
fn loses_only_point_zero(scalar: &Scalar<'_>, result: &str) -> bool {
    scalar.text.strip_suffix(".0") == Some(result)
}

/// How much it matters that a number comes back as `result`, where no field says that it is text.
fn severity_without_type(scalar: &Scalar<'_>, result: &str) -> Option<Severity> {
    if matches!(Spelling::of(&scalar.text), Spelling::Padded | Spelling::TwoDigits) {
        return Some(if Evidence::of(scalar).is_some() { Severity::Warning } else { Severity::Hint });
    }
    // Whoever writes `0x1F` means a number.
    if scalar.text.contains(['x', 'X']) {
        return None;
    }
    let key = KeyWords::above(scalar);
    if key.names_measure() || is_measured(&scalar.text) {
        return None;
    }
    let is_version = key.names_version() || scalar.path.keys().nth_back(1) == Some("versions");
    if !loses_only_point_zero(scalar, result) {
        return (is_version || key.implies_version() || key.names_identifier()).then_some(Severity::Warning);
    }
    // An unknown tool may well keep the zero, and version 1 is mostly version 1.0. The tag `1` is another image, though.
    let is_harmful = scalar.context.is_reader_known() || key.names_tag();
    is_version.then_some(if is_harmful { Severity::Warning } else { Severity::Hint })
}
