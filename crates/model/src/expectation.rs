//! `Expectation`: the types that a field takes, and the consequence of another type.

use yamlens_languages::{Language, encoding, formats, quantity};
use yamlens_readers::Value;
use yamlens_schema::{Accepts, Format};

use crate::wording::listed;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Expectation {
    pub accepts: Accepts,
    pub otherwise: Otherwise,
    pub meaning: Meaning,
    /// What a string must spell, where the type of the field does not tell. Ask [`Self::language`].
    pub form: Option<&'static Language>,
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

    pub const fn in_language(self, language: Option<&'static Language>) -> Self {
        Self { form: language, ..self }
    }

    /// What a string must spell for the consumer to decode it.
    pub fn language(&self) -> Option<&'static Language> {
        self.form.or(match self.accepts.format {
            Format::Quantity => Some(&quantity::QUANTITY),
            Format::Bytes => Some(&encoding::BASE64),
            Format::Time => Some(&formats::TIMESTAMP),
            _ => None,
        })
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
                let fits = self.language().is_none_or(|language| language.holds(text));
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
        if let Some(language) = self.language() {
            return language.description.into();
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
