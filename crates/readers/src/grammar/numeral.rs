//! The shapes of numbers.

use super::split_run;
use crate::{Integer, Value};

/// A text split into its sign and the rest.
#[derive(Clone, Copy)]
pub(crate) struct Signed<'a> {
    pub(crate) has_sign: bool,
    pub(crate) negative: bool,
    pub(crate) body: &'a str,
}

impl<'a> Signed<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        let body = text.strip_prefix(['+', '-']).unwrap_or(text);
        Signed { has_sign: body.len() < text.len(), negative: text.starts_with('-'), body }
    }

    /// The radix and the rest, after whichever of `prefixes` (`0b`, `0o`, `0x`, in either case) comes first.
    pub(crate) fn prefixed(self, prefixes: &[&str]) -> Option<(u32, &'a str)> {
        let (prefix, rest) = self.body.split_at_checked(2).filter(|(prefix, _)| prefixes.contains(prefix))?;
        match prefix {
            "0b" | "0B" => Some((2, rest)),
            "0o" | "0O" => Some((8, rest)),
            _ => Some((16, rest)),
        }
    }

    /// As YAML 1.1 has it: `0b` is binary, `0x` hexadecimal, any other leading zero octal.
    pub(crate) fn radix_1_1(self) -> (u32, &'a str) {
        self.prefixed(&["0b", "0x"]).unwrap_or((if self.body.starts_with('0') { 8 } else { 10 }, self.body))
    }

    /// `digits` with this sign, if they are all digits of `radix`.
    pub(crate) fn int(self, digits: &str, radix: u32) -> Option<Value> {
        self.separated_int(digits, radix, "")
    }

    /// `digits` with this sign, if they are at least one digit of `radix` and otherwise `separators`.
    pub(crate) fn separated_int(self, digits: &str, radix: u32, separators: &str) -> Option<Value> {
        (is_separated(digits, radix, separators) && digits.contains(|c: char| c.is_digit(radix)))
            .then(|| Value::Int(Integer::from_digits(self.negative, digits, radix)))
    }

    pub(crate) fn apply(self, size: f64) -> f64 {
        if self.negative { -size } else { size }
    }
}

/// Whether `text` is one or more characters, each a digit of `radix` or one of `separators`.
pub(crate) fn is_separated(text: &str, radix: u32, separators: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| c.is_digit(radix) || separators.contains(c))
}

pub(crate) fn starts_with_digit(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_digit())
}

/// The double that `text` spells once underscores and commas are taken out.
pub(crate) fn separated_float(text: &str) -> Option<f64> {
    if text.contains(['_', ',']) { text.replace(['_', ','], "").parse().ok() } else { text.parse().ok() }
}

/// `[-+]? whole? (. fraction?)? exponent?`
pub(crate) struct Decimal<'a> {
    text: &'a str,
    pub(crate) has_sign: bool,
    pub(crate) whole: &'a str,
    /// What follows the point, if there is one.
    pub(crate) fraction: Option<&'a str>,
    pub(crate) exponent: Option<Signed<'a>>,
}

impl<'a> Decimal<'a> {
    /// `separators` may stand anywhere in the fraction, and after the first digit of the whole part.
    pub(crate) fn parse(text: &'a str, separators: &str) -> Option<Self> {
        let digits = |text| split_run(text, |byte| byte.is_ascii_digit() || separators.as_bytes().contains(&byte));
        let Signed { has_sign, body, .. } = Signed::new(text);
        if !starts_with_digit(body) && !body.starts_with('.') {
            return None;
        }
        let (whole, rest) = digits(body);
        let (fraction, rest) = rest.strip_prefix('.').map(digits).map_or((None, rest), |(run, rest)| (Some(run), rest));
        let exponent = match rest {
            "" => None,
            _ => Some(rest.strip_prefix(['e', 'E']).map(Signed::new).filter(|e| is_separated(e.body, 10, ""))?),
        };
        Some(Decimal { text, has_sign, whole, fraction, exponent })
    }

    /// Whether it has a point and any exponent has a sign, as YAML 1.1 demands.
    pub(crate) fn is_1_1_float(&self) -> bool {
        self.fraction.is_some() && self.exponent.is_none_or(|exponent| exponent.has_sign)
    }

    /// Whether it has neither a point nor an exponent.
    pub(crate) fn is_whole(&self) -> bool {
        self.fraction.is_none() && self.exponent.is_none()
    }

    /// Whether nothing stands on either side of the point.
    pub(crate) fn is_bare_point(&self) -> bool {
        self.whole.is_empty() && self.fraction == Some("")
    }

    /// None if there is no digit before the exponent.
    pub(crate) fn float(&self) -> Option<Value> {
        separated_float(self.text).map(Value::Float)
    }
}

/// `[-+]? [0-9][0-9_]* (:[0-5]?[0-9])+ (. [0-9_]*)?`
pub(crate) struct Base60<'a> {
    pub(crate) sign: Signed<'a>,
    pub(crate) head: &'a str,
    places: &'a str,
    pub(crate) has_point: bool,
}

impl<'a> Base60<'a> {
    pub(crate) fn parse(text: &'a str) -> Option<Self> {
        let sign = Signed::new(text);
        let (head, rest) = sign.body.split_once(':')?;
        let (places, fraction) = rest.split_once('.').map_or((rest, None), |(places, tail)| (places, Some(tail)));
        let is_place = |place: &str| matches!(place.as_bytes(), [b'0'..=b'9'] | [b'0'..=b'5', b'0'..=b'9']);
        let valid = starts_with_digit(head)
            && is_separated(head, 10, "_")
            && places.split(':').all(is_place)
            && fraction.is_none_or(|fraction| fraction.is_empty() || is_separated(fraction, 10, "_"));
        valid.then_some(Base60 { sign, head, places, has_point: fraction.is_some() })
    }

    /// As YAML 1.1 has it: an integer may not start with 0, a float may.
    pub(crate) fn parse_1_1(text: &'a str) -> Option<Self> {
        Self::parse(text).filter(|number| number.has_point || !number.head.starts_with('0'))
    }

    /// The places after the head, without any fraction.
    pub(crate) fn places(&self) -> impl Iterator<Item = u32> + Clone {
        self.places.split(':').filter_map(|place| place.parse().ok())
    }

    /// The value worked out in doubles, with the rounding that brings.
    pub(crate) fn in_doubles(&self) -> f64 {
        self.sign.apply(base60_sum(self.sign.body.split(':').filter_map(separated_float)))
    }

    pub(crate) fn value(&self) -> Value {
        if self.has_point {
            Value::Float(self.in_doubles())
        } else {
            Value::Int(Integer::from_base60(self.sign.negative, self.head, self.places()))
        }
    }
}

/// Adds up places from the last, as real parsers do: the order decides the rounding.
pub(crate) fn base60_sum(places: impl DoubleEndedIterator<Item = f64>) -> f64 {
    places.rev().fold((0.0, 1.0), |(sum, weight), place| (sum + place * weight, weight * 60.0)).0
}

/// A hexadecimal float without its sign or `0x`, such as `1.8p1`.
pub(crate) fn hex_float(text: &str) -> Option<f64> {
    let (mantissa, exponent) = text.split_once(['p', 'P']).unwrap_or((text, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let size = Signed::new("").int(&format!("{whole}{fraction}"), 16)?.as_f64()?;
    Some(size * (f64::from(exponent.parse::<i32>().ok()?) - 4.0 * fraction.len() as f64).exp2())
}
