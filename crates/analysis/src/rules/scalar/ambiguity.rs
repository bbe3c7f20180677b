//! What the `ambiguous-…` rules share: finding two readers that disagree, and offering each meaning as a fix.

use yamlens_readers::{Reader, Value, is_ordinary};

use crate::consumers::Idiom;
use crate::consumers::Scalar;
use crate::model::expectation::{Meaning, Otherwise};
use crate::model::quoting::portable_spelling;
use crate::model::wording::described;
use crate::{Finding, Fix, Rule, Severity};

/// Two readers that matter for this file and disagree. The first is the consumer's own, if it has one.
pub(super) fn disagreement(scalar: &Scalar<'_>) -> Option<[(Reader, Value); 2]> {
    if !scalar.is_guessed() || is_ordinary(&scalar.text) {
        return None;
    }
    let context = scalar.context;
    let readers =
        context.profile().reader.into_iter().chain(context.declared_readers()).chain([Reader::Yaml11, Reader::Yaml12]);
    let mut readings = readers.map(|reader| (reader, scalar.read(reader)));
    let first = readings.next()?;
    // A host with only doubles rounds a long number, and everyone who writes one knows.
    let rounds = |other: &Value| first.1.as_f64().is_some() && first.1.as_f64() == other.as_f64();
    let other = readings.find(|(_, value)| !value.same_as(&first.1) && !rounds(value))?;
    Some([first, other])
}

/// Reports a disagreement if one of its two readings is of the kind that `concerns` the rule.
pub(super) fn report_if(rule: &'static Rule, scalar: &Scalar<'_>, concerns: fn(&Value) -> bool) -> Option<Finding> {
    disagreement(scalar)?.iter().any(|(_, value)| concerns(value)).then(|| report(rule, scalar))?
}

pub(super) fn report(rule: &'static Rule, scalar: &Scalar<'_>) -> Option<Finding> {
    let [(first, first_value), (other, other_value)] = disagreement(scalar)?;
    let context = scalar.context;
    let idiom = context.consumer.idiom(scalar);
    let declared_differs = context.declared_readers().any(|reader| !scalar.read(reader).same_as(&first_value));
    let is_settled = context.declares_1_2 && context.profile().reader.is_none() && context.readers.is_empty();
    let severity = match idiom {
        Some(Idiom::Required) => return None,
        Some(Idiom::Customary) if !declared_differs => Severity::Hint,
        _ if is_settled => Severity::Hint,
        _ => Severity::Warning,
    };
    let contrast = match other_value {
        Value::Error => format!("{} cannot read it", other.label()),
        _ if first_value == Value::Error => format!("{} reads it as {}", other.label(), described(&other_value)),
        _ => format!("{} as {}", other.label(), described(&other_value)),
    };
    let mut message = format!("{}, but {contrast}", scalar.as_read_by(first));
    if scalar.wants_string() {
        message += &format!(", and {} takes a string", scalar.path.shown());
    }
    let fixes = fixes(scalar, [&first_value, &other_value], idiom.is_some());
    Some(scalar.report(rule, severity, message).with_fixes(fixes))
}

fn fixes(scalar: &Scalar<'_>, values: [&Value; 2], is_idiom: bool) -> Vec<Fix> {
    let expectation = scalar.expectation;
    let is_mode = expectation.is_some_and(|expectation| expectation.meaning == Meaning::FileMode);
    let takes = |value: &Value| expectation.is_none_or(|expectation| expectation.admits(value, &scalar.text));
    let meanings: Vec<&Value> =
        values.into_iter().take(if is_mode { 1 } else { 2 }).filter(|value| takes(value) && !scalar.is_key).collect();
    let spellings: Vec<String> = meanings.iter().copied().filter_map(portable_spelling).collect();
    let is_typed = expectation.is_some_and(|expectation| expectation.is_numeric() || expectation.is_boolean());
    let is_not_text = is_typed || (is_idiom && matches!(values[0], Value::Bool(_)));
    let is_sure = is_not_text && spellings.len() == 1 && !is_mode && !scalar.text.contains(':');
    let mut fixes: Vec<Fix> = spellings.iter().filter_map(|spelling| scalar.write(spelling, is_sure)).collect();
    let must_be_number = expectation.is_some_and(|expectation| expectation.meaning == Meaning::NumberOrName);
    let is_text = scalar.wants_string()
        || is_mode
        || expectation.is_some_and(|expectation| expectation.otherwise == Otherwise::KeptAsWritten);
    if let Some(quote) = scalar.quote(is_text).filter(|_| takes(&Value::Str) && !must_be_number) {
        fixes.insert(if is_not_text { fixes.len() } else { 0 }, quote);
    }
    fixes
}
