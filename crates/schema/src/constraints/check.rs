//! Judges one scalar by a field's constraints.

use std::fmt;

use serde_json::Value;
use yamlens_languages::formats;

use super::merge::extend_without_repeats;
use super::{Bound, Constraints};
use crate::accepts::Accepts;
use crate::source::Source;

/// Beyond this, neighbouring whole numbers are the same `f64`.
const MAX_EXACT_NUMBER: f64 = 9_007_199_254_740_991.0;

/// How many allowed values a message lists.
const MAX_LISTED: usize = 12;

/// A value as its consumer has read it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scalar<'a> {
    String(&'a str),
    Number(f64),
    Boolean(bool),
}

/// What a field's constraints make of a scalar.
#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    /// It satisfies every constraint, whichever alternative is in force.
    Holds,
    /// It is refused, whichever alternative is in force.
    Breaks(Violation),
    /// Neither is certain. That is also the answer for a scalar of a type that the field does not accept.
    Unknown,
}

/// The constraint that a scalar breaks. It prints as the end of a sentence, such as "must be at least 1".
#[derive(Clone, Debug, PartialEq)]
pub enum Violation {
    /// It is none of these values.
    NotOneOf(Vec<Value>),
    Pattern(String),
    Format(String),
    TooShort(usize),
    TooLong(usize),
    TooSmall(Bound),
    TooLarge(Bound),
    NotMultipleOf(f64),
    /// What each alternative has against it.
    EveryAlternative(Vec<Violation>),
}

impl Scalar<'_> {
    pub(crate) fn fits(self, accepts: Accepts) -> bool {
        match self {
            Self::String(_) => accepts.string,
            Self::Number(number) => accepts.fraction || (accepts.integer && number.fract() == 0.0),
            Self::Boolean(_) => accepts.boolean,
        }
    }

    fn equals(self, value: &Value) -> bool {
        match self {
            Self::String(text) => value == text,
            Self::Number(number) => value.as_f64() == Some(number),
            Self::Boolean(flag) => value == flag,
        }
    }
}

impl Verdict {
    /// The verdict of two constraints that both apply.
    pub(crate) fn and(self, other: Self) -> Self {
        match (self, other) {
            (broken @ Self::Breaks(_), _) | (_, broken @ Self::Breaks(_)) => broken,
            (Self::Holds, Self::Holds) => Self::Holds,
            _ => Self::Unknown,
        }
    }

    /// The verdict of two alternatives, of which it is not known which is in force.
    pub(crate) fn or(self, other: Self) -> Self {
        match (self, other) {
            (Self::Breaks(left), Self::Breaks(right)) => Self::Breaks(left.or(right)),
            (Self::Holds, Self::Holds) => Self::Holds,
            _ => Self::Unknown,
        }
    }

    fn of(holds: Option<bool>, violation: impl FnOnce() -> Violation) -> Self {
        match holds {
            Some(true) => Self::Holds,
            Some(false) => Self::Breaks(violation()),
            None => Self::Unknown,
        }
    }
}

impl Constraints {
    pub(crate) fn check(&self, scalar: Scalar<'_>, source: &Source) -> Verdict {
        let listed = self.values.as_ref().map_or(Verdict::Holds, |values| {
            Verdict::of(Some(values.iter().any(|value| scalar.equals(value))), || Violation::NotOneOf(values.clone()))
        });
        let by_type = match scalar {
            Scalar::String(text) => self.check_string(text, source),
            Scalar::Number(number) => self.check_number(number),
            Scalar::Boolean(_) => Verdict::Holds,
        };
        let may_have_lost_one =
            source.has_lost_patterns() && self.values.is_none() && !matches!(scalar, Scalar::Boolean(_));
        let unseen = if self.is_incomplete || may_have_lost_one { Verdict::Unknown } else { Verdict::Holds };
        listed.and(by_type).and(unseen)
    }

    fn check_string(&self, text: &str, source: &Source) -> Verdict {
        let mut verdict = Verdict::Holds;
        if self.length.min > 0 || self.length.max.is_some() {
            let length = text.chars().count();
            verdict = Verdict::of(Some(self.length.contains(length)), || match self.length.max {
                Some(max) if length > max => Violation::TooLong(max),
                _ => Violation::TooShort(self.length.min),
            });
        }
        if let Some(format) = &self.format {
            let holds = formats::matches(format, text).filter(|holds| *holds || source.enforces_formats());
            verdict = verdict.and(Verdict::of(holds, || Violation::Format(format.clone())));
        }
        for pattern in &self.patterns {
            verdict = verdict.and(Verdict::of(pattern.matches(text), || Violation::Pattern(pattern.as_str().into())));
        }
        verdict
    }

    fn check_number(&self, number: f64) -> Verdict {
        let is_exact = number.abs() <= MAX_EXACT_NUMBER;
        let within = |bound: Bound, is_inside: bool| {
            if number == bound.limit { is_exact.then_some(!bound.exclusive) } else { Some(is_inside) }
        };
        let mut verdict = Verdict::Holds;
        if let Some(bound) = self.minimum {
            verdict = Verdict::of(within(bound, number > bound.limit), || Violation::TooSmall(bound));
        }
        if let Some(bound) = self.maximum {
            verdict = verdict.and(Verdict::of(within(bound, number < bound.limit), || Violation::TooLarge(bound)));
        }
        if let Some(factor) = self.multiple_of {
            // Decimal fractions are not exact in binary: 0.3 / 0.1 is 2.9999999999999996.
            let quotient = number / factor;
            let is_whole = (quotient - quotient.round()).abs() <= 1e-9 * quotient.abs().max(1.0);
            let holds = (is_exact && quotient.is_finite()).then_some(is_whole);
            verdict = verdict.and(Verdict::of(holds, || Violation::NotMultipleOf(factor)));
        }
        verdict
    }
}

impl Violation {
    /// Whether it names the values that are allowed, or some of them.
    pub fn lists_choices(&self) -> bool {
        match self {
            Self::NotOneOf(_) => true,
            Self::EveryAlternative(alternatives) => alternatives.iter().any(Self::lists_choices),
            _ => false,
        }
    }

    fn or(self, other: Self) -> Self {
        let mut violations = self.alternatives();
        for violation in other.alternatives() {
            let listed = violations.iter_mut().find(|known| matches!(known, Self::NotOneOf(_)));
            match (listed, violation) {
                (Some(Self::NotOneOf(values)), Self::NotOneOf(more)) => extend_without_repeats(values, more),
                (_, violation) => extend_without_repeats(&mut violations, vec![violation]),
            }
        }
        if violations.len() == 1 { violations.remove(0) } else { Self::EveryAlternative(violations) }
    }

    fn alternatives(self) -> Vec<Self> {
        match self {
            Self::EveryAlternative(violations) => violations,
            single => vec![single],
        }
    }

    /// The words that follow "must".
    fn demand(&self) -> String {
        let characters = |count: usize| if count == 1 { "character" } else { "characters" };
        match self {
            Self::NotOneOf(values) => format!("be {}", list(values)),
            Self::Pattern(pattern) => format!("match `{pattern}`"),
            Self::Format(name) => format!("be {}", formats::language(name).map_or(&**name, |it| it.description)),
            Self::TooShort(min) => format!("have at least {min} {}", characters(*min)),
            Self::TooLong(max) => format!("have at most {max} {}", characters(*max)),
            Self::TooSmall(Bound { limit, exclusive: false }) => format!("be at least {limit}"),
            Self::TooSmall(Bound { limit, exclusive: true }) => format!("be more than {limit}"),
            Self::TooLarge(Bound { limit, exclusive: false }) => format!("be at most {limit}"),
            Self::TooLarge(Bound { limit, exclusive: true }) => format!("be less than {limit}"),
            Self::NotMultipleOf(factor) => format!("be a multiple of {factor}"),
            Self::EveryAlternative(violations) => Vec::from_iter(violations.iter().map(Self::demand)).join(", or "),
        }
    }
}

/// Lists values for a message. The empty string and null mostly stand for a field that is not set, and are left out.
fn list(values: &[Value]) -> String {
    let spell = |value: &Value| value.as_str().map_or_else(|| format!("`{value}`"), |text| format!("`{text}`"));
    let names: Vec<String> = values.iter().filter(|value| *value != "" && !value.is_null()).map(spell).collect();
    match names.as_slice() {
        [] => "empty".to_owned(),
        [only] => only.clone(),
        many if many.len() > MAX_LISTED => {
            format!("{} or one of {} more", many[..MAX_LISTED - 2].join(", "), many.len() + 2 - MAX_LISTED)
        }
        [first @ .., last] => format!("{} or {last}", first.join(", ")),
    }
}

impl fmt::Display for Violation {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "must {}", self.demand())
    }
}
