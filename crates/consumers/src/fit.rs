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
    if value == Value::Str && scalar.text.parse::<u16>().is_ok() && place.field.is_some() {
        match port_name_fit(scalar) {
            Fit::Holds => {}
            worse => return worse,
        }
    }
    let fields = place.field.iter().chain(&place.schema);
    fields.map(|field| fit_in_field(&value, &scalar.text, field)).min().unwrap_or(Fit::Holds)
}

/// How the digits of a port's number suit a field for text. Custom resources take a port's name in such a field, and
/// no schema says so.
fn port_name_fit(scalar: &Scalar<'_>) -> Fit {
    const PORT_NAMES: [&str; 4] =
        ["spec/endpoints/*/port", "spec/podMetricsEndpoints/*/port", "**/portName", "**/port/name"];
    const FREE_MAPPINGS: [&str; 8] =
        ["data", "stringData", "labels", "annotations", "metadata", "matchLabels", "selector", "substitute"];

    let path = scalar.path;
    let is_in_object = path.0.first().is_some_and(|step| step.is("spec"));
    let is_free = path.keys().nth_back(1).is_some_and(|key| FREE_MAPPINGS.contains(&key));
    if !is_in_object || is_free || !scalar.expectation.is_some_and(|field| field.is_string_only()) {
        return Fit::Holds;
    }
    if PORT_NAMES.iter().any(|pattern| path.matches(pattern)) {
        return Fit::Breaks;
    }
    let key = path.last_key();
    let may_be_name =
        key == "port" || key.ends_with("Port") || key.ends_with("PortName") || path.matches("**/ports/*/name");
    if may_be_name { Fit::Unknown } else { Fit::Holds }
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
