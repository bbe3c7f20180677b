//! Whether a scalar is certain to suit its field: the type, and the values, pattern, format and range.

use yamlens_model::expectation::Otherwise;
use yamlens_model::place::Place;
use yamlens_readers::Value;
use yamlens_schema::{Field, Scalar as Datum, Verdict};

use super::Scalar;

/// From the worst to the best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    Breaks,
    Unknown,
    Holds,
}

/// A field that nothing is known of has nothing to break.
pub fn fit(scalar: &Scalar<'_>, place: &Place) -> Fit {
    if scalar.is_key {
        return Fit::Holds;
    }
    let value = scalar.reading().1;
    let is_refused = scalar.expectation.is_some_and(|expectation| {
        matches!(expectation.otherwise, Otherwise::RejectedBy(_)) && !expectation.admits(&value, &scalar.text)
    });
    if is_refused {
        return Fit::Unknown;
    }
    let fields = place.field.iter().chain(&place.schema);
    fields.map(|field| fit_in_field(&value, &scalar.text, field)).min().unwrap_or(Fit::Holds)
}

fn fit_in_field(value: &Value, text: &str, field: &Field) -> Fit {
    let accepts = field.accepts();
    // The consumer may take more types than its table lists. The table has no constraints on those.
    let datum = match (value, value.as_f64()) {
        (Value::Bool(truth), _) if accepts.boolean => Datum::Boolean(*truth),
        (_, Some(number)) if accepts.integer => Datum::Number(number),
        (Value::Str, _) if accepts.string => Datum::String(text),
        _ => return Fit::Holds,
    };
    match field.check(datum) {
        Verdict::Holds => Fit::Holds,
        Verdict::Breaks(_) if !field.source().is_snapshot() => Fit::Breaks,
        _ => Fit::Unknown,
    }
}
