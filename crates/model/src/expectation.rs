//! `Expectation`: the types that a field takes, and the consequence of another type.

use base64::Engine;
use base64::engine::{GeneralPurpose, general_purpose};
use yamlens_readers::Value;
use yamlens_schema::{Accepts, Format};

use crate::value_form::ValueForm;
use crate::wording::listed;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Expectation {
    pub accepts: Accepts,
    pub otherwise: Otherwise,
    pub meaning: Meaning,
    /// What a string must spell, where the consumer parses it.
    pub form: Option<ValueForm>,
    /// It comes from the JSON Schema that is named for the file, and not from the consumer.
    pub is_from_schema: bool,
}

/// What becomes of a value of another type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Otherwise {
    /// Names who rejects it: "the API server".
    RejectedBy(&'static str),
    /// Numbers and booleans are turned into text, so only a changed text matters.
    Converted,
    /// The text is taken as it stands, whatever it would be read as.
    KeptAsWritten,
    /// The file contradicts itself or its documentation, and tools differ on whether they mind.
    Doubtful,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    Plain,
    /// Permission bits, which people think of in octal.
    FileMode,
    /// A number, or text that must not look like one: a port's name, a percentage.
    NumberOrName,
}

impl Expectation {
    /// A string, into which the consumer turns whatever it gets.
    pub const TEXT: Self = Self::new(Accepts::STRING, Otherwise::Converted);

    pub const fn new(accepts: Accepts, otherwise: Otherwise) -> Self {
        Self { accepts, otherwise, meaning: Meaning::Plain, form: None, is_from_schema: false }
    }

    pub const fn of_schema(accepts: Accepts) -> Self {
        Self { is_from_schema: true, ..Self::new(accepts, Otherwise::RejectedBy("the schema")) }
    }

    pub const fn meaning(self, meaning: Meaning) -> Self {
        Self { meaning, ..self }
    }

    pub const fn form(self, form: Option<ValueForm>) -> Self {
        Self { form, ..self }
    }

    pub fn is_string_only(&self) -> bool {
        self.accepts.string && !self.accepts.integer && !self.accepts.boolean
    }

    /// Whether a number is what the field is for, even if it also takes some strings.
    pub fn is_numeric(&self) -> bool {
        self.accepts.integer
            && (!self.accepts.string || matches!(self.accepts.format, Format::IntOrString | Format::Quantity))
    }

    pub fn is_boolean(&self) -> bool {
        self.accepts.boolean && !self.accepts.integer
    }

    /// Whether it takes a scalar with this text that was read as this value.
    pub fn admits(&self, value: &Value, text: &str) -> bool {
        let accepts = self.accepts;
        match (value, value.as_f64()) {
            (Value::Null, _) => accepts.null,
            (Value::Bool(_), _) => accepts.boolean,
            (_, Some(number)) => accepts.fraction || (accepts.integer && number.fract() == 0.0 && self.in_range(value)),
            (Value::Error, _) => false,
            // Timestamps and symbols reach JSON as strings.
            // A block scalar is known to be a string even if a placeholder hides its text.
            _ => {
                let fits = has_format(text, accepts.format) && self.form.is_none_or(|form| form.holds(text));
                accepts.string && (fits || yamlens_syntax::has_placeholder(text))
            }
        }
    }

    /// Whether it has a use for this value, and none for the string that has the same text.
    pub fn wants_instead(&self, value: &Value, text: &str) -> bool {
        let takes_string = self.admits(&Value::Str, text) && self.meaning != Meaning::NumberOrName;
        !takes_string && (value.as_f64().is_some() || matches!(value, Value::Bool(_))) && self.admits(value, text)
    }

    pub fn in_range(&self, value: &Value) -> bool {
        let number = value.as_f64().unwrap_or(0.0);
        match (self.accepts.format, value) {
            (Format::Int32 | Format::IntOrString, _) => (f64::from(i32::MIN)..=f64::from(i32::MAX)).contains(&number),
            (Format::Int64, Value::Int(integer)) => integer.to_i64().is_some(),
            (Format::Int64, _) => number.abs() < i64::MAX as f64,
            _ => true,
        }
    }

    /// "a string or an integer".
    pub fn described(&self) -> String {
        let accepts = self.accepts;
        if let Some(form) = self.form {
            return form.described().into();
        }
        match accepts.format {
            Format::Quantity => return "a quantity such as 500m or 1Gi".into(),
            Format::Bytes => return "base64 text".into(),
            Format::Time => return "a date and time such as 2030-01-31T12:00:00Z".into(),
            _ => {}
        }
        let kinds = [
            (accepts.string, "a string"),
            (accepts.fraction, "a number"),
            (accepts.integer && !accepts.fraction, "an integer"),
            (accepts.boolean, "a boolean"),
            (accepts.sequence, "a list"),
            (accepts.mapping, "a mapping"),
        ];
        let kinds: Vec<&str> = kinds.into_iter().filter_map(|(accepted, name)| accepted.then_some(name)).collect();
        match kinds.as_slice() {
            [] if accepts.null => "only null".into(),
            [] => "no value".into(),
            _ => listed(&kinds, "or"),
        }
    }
}

/// Whether the API server can decode a string into a field of this format.
fn has_format(text: &str, format: Format) -> bool {
    match format {
        Format::Quantity => is_quantity(text.trim()),
        Format::Bytes => is_base64(text),
        Format::Time => is_rfc3339(text),
        _ => true,
    }
}

fn is_quantity(text: &str) -> bool {
    let digits = |text| str::trim_start_matches(text, |c: char| c.is_ascii_digit());
    let unsigned = |text| str::strip_prefix(text, ['+', '-']).unwrap_or(text);
    let rest = digits(unsigned(text));
    let suffix = rest.strip_prefix('.').map_or(rest, digits);
    let is_exponent = suffix
        .strip_prefix(['e', 'E'])
        .map(unsigned)
        .is_some_and(|power| !power.is_empty() && digits(power).is_empty());
    let units = ["", "n", "u", "m", "k", "M", "G", "T", "P", "E", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"];
    !text.is_empty() && (is_exponent || units.contains(&suffix))
}

/// Go passes over line breaks, and does not mind stray bits in the last character.
fn is_base64(text: &str) -> bool {
    const GO: GeneralPurpose =
        GeneralPurpose::new(&base64::alphabet::STANDARD, general_purpose::PAD.with_decode_allow_trailing_bits(true));
    GO.decode(text.replace(['\n', '\r'], "")).is_ok()
}

fn is_rfc3339(text: &str) -> bool {
    let shape: String = text.chars().map(|c| if c.is_ascii_digit() { '0' } else { c }).collect();
    let Some(rest) = shape.strip_prefix("0000-00-00T00:00:00").or(shape.strip_prefix("0000-00-00T0:00:00")) else {
        return false;
    };
    let zone = rest.strip_prefix(".0").or(rest.strip_prefix(",0")).map_or(rest, |rest| rest.trim_start_matches('0'));
    matches!(zone, "Z" | "+00:00" | "-00:00")
}
