use yamlens_readers::Value;

use super::ambiguity;
use crate::consumers::Context;
use crate::consumers::Scalar;
use crate::model::expectation::Otherwise;
use crate::model::wording::code;
use crate::rules::Check;
use crate::{Finding, Rule, Severity};

pub(crate) const RULE: Rule = Rule {
    name: "lost-text",
    summary: "Text is read as a number or a boolean, and does not come back the same.",
    why: "`3.10` is the number 3.1, and `007` is 7. CloudFormation, GitHub Actions and others accept a number where they want\n\
          a string and print it again, so only a changed text matters there. Where nothing is known of the field, a lost\n\
          trailing zero is reported only under a key that names a version or a tag: `price: 2.50` is fine.",
    example: ["app.yaml", "python-version: 3.10\n", "python-version: \"3.10\"\n"],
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
    let mut spaced = String::new();
    for (c, before) in key.chars().zip(" ".chars().chain(key.chars())) {
        if c.is_uppercase() && before.is_lowercase() {
            spaced.push(' ');
        }
        spaced.extend(c.to_lowercase());
    }
    let is_version =
        |word: &str| matches!(word, "ver" | "tag" | "tags") || word.ends_with("version") || word == "versions";
    spaced
        .split(|c: char| !c.is_alphabetic())
        .any(|word| is_version(word) && word != "conversion" && word != "inversion")
}

fn check(scalar: &Scalar<'_>) -> Option<Finding> {
    if scalar.is_key || !scalar.is_guessed() {
        return None;
    }
    let (reader, value) = scalar.reading();
    let result = printed(&value, &scalar.text, scalar.context);
    if result == scalar.text || value == Value::Null || scalar.context.consumer.idiom(scalar).is_some() {
        return None;
    }
    let (reading, result) = (scalar.as_read_by(reader), (code(&result), result.eq_ignore_ascii_case(&scalar.text)));
    if scalar.wants_string() && scalar.expectation?.otherwise == Otherwise::Converted {
        let severity = if result.1 && matches!(value, Value::Bool(_)) { Severity::Hint } else { Severity::Warning };
        let message = format!("{reading}, so {} gets the text {}", scalar.path.shown(), result.0);
        return Some(scalar.report(&RULE, severity, message).with_fixes(scalar.quote(true)));
    }
    let may_be_text = scalar.expectation.is_none_or(|expectation| {
        expectation.accepts.string && !expectation.is_numeric() && expectation.otherwise != Otherwise::KeptAsWritten
    });
    let is_padded = scalar.text.starts_with('0') && scalar.text.bytes().all(|byte| byte.is_ascii_digit());
    let is_version = names_version(scalar.path.last_key()) || scalar.path.keys().nth_back(1) == Some("versions");
    let matters = value.as_f64().is_some() && (is_padded || is_version);
    // Where readers disagree, that is the more useful thing to say.
    if !may_be_text || !matters || ambiguity::disagreement(scalar).is_some() {
        return None;
    }
    let message = format!("{reading}, so the text is lost: it comes back as {}", result.0);
    Some(scalar.report(&RULE, Severity::Warning, message).with_fixes(scalar.quote(false)))
}
