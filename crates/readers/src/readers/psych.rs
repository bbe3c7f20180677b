//! Ruby's Psych: YAML 1.1 with its words in any case but no `y` or `n`, commas in numbers, and `:name`
//! as a symbol. Base 60 has two or three places and always starts at hours, so `22:22` is 80520. An
//! impossible date is a string. Most tags are ignored.

use super::Model;
use crate::grammar::numeral::{Base60, Decimal, Signed, hex_float, separated_float};
use crate::grammar::timestamp::{Offset, Timestamp, number};
use crate::grammar::words;
use crate::{Integer, Value};

pub(super) const MODEL: Model = Model { name: "psych", label: "Psych", plain, tagged };

fn plain(text: &str) -> Option<Value> {
    if text.len() > 1 && text.starts_with(':') && !text.contains('\n') {
        return Some(Value::Symbol);
    }
    words::null(text)
        .or_else(|| words::in_any_case(text))
        .or_else(|| {
            words::infinity_or_nan(&Some(text).filter(|text| text.len() <= "+.inf".len())?.to_ascii_lowercase())
        })
        .or_else(|| int(text))
        .or_else(|| float(text))
        .or_else(|| base60(text))
        .or_else(|| timestamp(text))
}

fn tagged(tag: &str, text: &str) -> Option<Value> {
    match tag {
        "!!binary" | "!binary" | "!str" | "!ruby/string" => Some(Value::Str),
        "!ruby/sym" | "!ruby/symbol" => Some(Value::Symbol),
        "!!float" | "!float" => Some(Value::Float(match plain(text) {
            None => ruby_float(text)?,
            Some(Value::Timestamp) => unix_seconds(text)?,
            Some(value) => value.as_f64()?,
        })),
        _ => plain(text).or(Some(Value::Str)),
    }
}

fn int(text: &str) -> Option<Value> {
    let sign = Signed::new(text);
    let (radix, digits) = sign.radix_1_1();
    // In decimal a separator stands between two digits; and `0_` is no octal.
    let well_separated = match radix {
        10 => !digits.split(['_', ',']).any(str::is_empty),
        8 => digits == "0" || digits[1..].contains(|c: char| c.is_ascii_digit()),
        _ => true,
    };
    if well_separated { sign.separated_int(digits, radix, "_,") } else { None }
}

fn float(text: &str) -> Option<Value> {
    let decimal = Decimal::parse(text, "_,").filter(Decimal::is_1_1_float)?;
    if decimal.fraction?.contains(['_', ',']) || decimal.is_bare_point() && decimal.exponent.is_none() {
        return None;
    }
    decimal.float().or(Some(Value::Error))
}

/// The sign belongs to the first place only: `-1:30` is -3600 + 1800.
fn base60(text: &str) -> Option<Value> {
    let number = Base60::parse(text).filter(|number| number.places().count() <= 2)?;
    // Ruby's `to_i` and `to_f` stop at a doubled underscore.
    let leading = |place: &str| place.split("__").next().unwrap_or(place).to_owned();
    if number.has_point {
        let place = |place: &str| separated_float(&leading(place.split_once("._").map_or(place, |(whole, _)| whole)));
        let terms = text.split(':').filter_map(place).zip([3600.0, 60.0, 1.0]);
        return Some(Value::Float(terms.map(|(place, weight)| place * weight).sum()));
    }
    let hours = leading(number.head);
    let seconds: u32 = number.places().zip([60, 1]).map(|(place, weight)| place * weight).sum();
    let places = |seconds: u32| [seconds / 60, seconds % 60].into_iter();
    let fewer_hours = if number.sign.negative { one_less(&hours) } else { None };
    Some(Value::Int(match fewer_hours {
        Some(fewer) => Integer::from_base60(true, &fewer, places(3600 - seconds)),
        None => Integer::from_base60(false, &hours, places(seconds)),
    }))
}

/// Subtracts one from a decimal text, unless it is zero.
fn one_less(digits: &str) -> Option<String> {
    let at = digits.rfind(|c| matches!(c, '1'..='9'))?;
    Some(format!("{}{}{}", &digits[..at], digits.as_bytes()[at] - b'1', digits[at + 1..].replace('0', "9")))
}

fn timestamp(text: &str) -> Option<Value> {
    let stamp = Timestamp::parse(text.strip_prefix('-').unwrap_or(text))?;
    let Some(time) = &stamp.time else {
        return (!text.starts_with('-') && stamp.is_real_date()).then_some(Value::Timestamp);
    };
    let offset = if time.is_utc() { 0 } else { offset_minutes(time.offset()?)? };
    if !time.has_1_1_clock() {
        return None;
    }
    // The pattern allows tabs before the time, but the code behind it does not.
    if !time.separator.contains([' ', 'T', 't']) {
        return Some(Value::Error);
    }
    // `Time` rolls 30 February over into March.
    let is_day = matches!((number(stamp.month), number(stamp.day)), (1..=12, 1..=31));
    let clock = (number(time.hour), number(time.minute), number(time.second));
    (is_day && matches!(clock, (0..24, 0..60, 0..=60) | (24, 0, 0)) && offset < 24 * 60).then_some(Value::Timestamp)
}

/// `Time#to_f`. A date alone has no such conversion.
fn unix_seconds(text: &str) -> Option<f64> {
    let stamp = Timestamp::parse(text.strip_prefix('-').unwrap_or(text))?;
    let time = stamp.time.as_ref()?;
    let field = |digits| i64::from(number(digits));
    // Counting from March puts the leap day last.
    let months = field(stamp.year) * if text.starts_with('-') { -12 } else { 12 } + field(stamp.month) - 3;
    let (year, month) = (months.div_euclid(12), months.rem_euclid(12));
    let leap_days = year.div_euclid(4) - year.div_euclid(100) + year.div_euclid(400);
    let days = year * 365 + leap_days + (153 * month + 2) / 5 + field(stamp.day) - 719_469;
    let is_west = time.zone.contains('-') && !time.zone.contains("-00") && !time.zone.contains("-0:");
    let east = i64::from(time.offset().and_then(offset_minutes).unwrap_or(0)) * if is_west { -1 } else { 1 };
    let seconds = ((days * 24 + field(time.hour)) * 60 + field(time.minute) - east) * 60 + field(time.second);
    Some(seconds as f64 + time.fraction.parse().unwrap_or(0.0))
}

/// The colon is optional, and the hours take two digits if they can: `+530` is 53 hours.
fn offset_minutes(offset: Offset) -> Option<u32> {
    match (offset.hours.len(), offset.minutes.map(str::len)) {
        (1 | 2, None | Some(0 | 2)) => Some(offset.in_minutes()),
        (3 | 4, None) => Some(number(&offset.hours[..2]) * 60 + number(&offset.hours[2..])),
        _ => None,
    }
}

/// Ruby's `Float()`.
fn ruby_float(text: &str) -> Option<f64> {
    let sign = Signed::new(text.trim());
    let hex = sign.prefixed(&["0x", "0X"]);
    let (radix, digits) = hex.unwrap_or((10, sign.body));
    let is_digit = |c: char| c.is_digit(radix);
    let joins_digits = |(at, _)| digits[..at].ends_with(is_digit) && digits[at + 1..].starts_with(is_digit);
    let bare = digits.match_indices('_').all(joins_digits).then(|| digits.replace('_', ""))?;
    let size = match hex {
        Some(_) => hex_float(&bare)?,
        None => Decimal::parse(&bare, "").filter(|decimal| !decimal.has_sign)?.float()?.as_f64()?,
    };
    Some(sign.apply(size))
}
