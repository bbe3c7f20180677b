//! Sorts ambiguous scalars by what people mean when they write them.

use yamlens_readers::{Reader, Value};

/// A commit's short hash has at least this many digits, and a number with an exponent seldom has.
const SHORTEST_HASH: usize = 7;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::rules::scalar) enum Spelling {
    /// `yes`, `Off`, `YES`.
    Switch,
    /// `NO` and `ON`, which are more often Norway and Ontario.
    Code,
    /// `y` or `N`. Of the common parsers only go-yaml v2 makes a boolean of it.
    Letter,
    Date,
    /// A number as programmers write it: `1e-5`, `1_000`, `0o17`, `2.50`.
    Number,
    /// `01` to `09`, as months and hours are written.
    TwoDigits,
    /// A longer run of digits with a leading zero: a postcode, or a file mode.
    Padded,
    /// Only by chance a number: `9:30`, `52e1770`, `2024_01_31`, `8080,8443`.
    Odd,
    /// `=`, a Ruby symbol, and the like.
    Other,
}

impl Spelling {
    pub(in crate::rules::scalar) fn of(text: &str) -> Self {
        let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
        match (text, Reader::Yaml11.read(text)) {
            ("NO" | "ON", _) => Self::Code,
            ("y" | "Y" | "n" | "N", _) => Self::Letter,
            (_, Value::Bool(_)) => Self::Switch,
            (_, Value::Timestamp) => Self::Date,
            _ if text.strip_prefix(':').is_some_and(is_digits) => Self::Odd,
            _ if !unsigned.starts_with(|c: char| c.is_ascii_digit() || c == '.') => Self::Other,
            _ if is_date_like(text) => Self::Date,
            _ if is_digits(text) && text.starts_with('0') && text.len() == 2 => Self::TwoDigits,
            _ if is_digits(unsigned) && unsigned.starts_with('0') && unsigned.len() > 2 => Self::Padded,
            _ if text.contains(':') || is_hash(text) || is_oddly_grouped(unsigned) => Self::Odd,
            _ => Self::Number,
        }
    }
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Some parsers also take `2024-1-5` for a date.
fn is_date_like(text: &str) -> bool {
    text.split_once('-').is_some_and(|(year, rest)| year.len() == 4 && is_digits(year) && rest.contains('-'))
}

/// Hexadecimal digits that happen to have the shape of a number.
fn is_hash(text: &str) -> bool {
    let Some((mantissa, exponent)) = text.split_once(['e', 'E']) else { return false };
    let is_padded = |digits: &str| digits.len() > 1 && digits.starts_with('0');
    let is_huge = text.parse::<f64>().is_ok_and(f64::is_infinite);
    is_digits(mantissa) && is_digits(exponent) && (text.len() >= SHORTEST_HASH || is_padded(mantissa) || is_huge)
}

/// People group the digits of a number in threes, or with underscores also in fours.
fn is_oddly_grouped(text: &str) -> bool {
    let groups: Vec<&str> = text.split(['_', ',']).collect();
    let [first, rest @ ..] = &groups[..] else { return false };
    let is_grouped_in = |size: usize| first.len() <= size && rest.iter().all(|group| group.len() == size);
    let is_usual = is_grouped_in(3) || (is_grouped_in(4) && first.len() < 4 && !text.contains(','));
    !rest.is_empty() && groups.iter().all(|group| is_digits(group)) && !is_usual
}

/// A number as a program prints it, which is no version or id whatever its key: `0.4823100`, `-2.50`, `1.5e-05`.
pub(in crate::rules::scalar) fn is_measured(text: &str) -> bool {
    const MIN_DECIMALS: usize = 6;
    /// A float that is printed in full has this many digits. A time in microseconds, which may be an id, has one fewer.
    const FLOAT_DIGITS: usize = 17;

    let has_long_fraction = text.split_once('.').is_some_and(|(whole, decimals)| {
        decimals.len() >= MIN_DECIMALS && (whole.len() < 4 || whole.len() + decimals.len() == FLOAT_DIGITS)
    });
    let has_sign = (text.starts_with('-') && text.contains('.')) || text.contains("e-") || text.contains("e+");
    (has_long_fraction || has_sign) && text.parse::<f64>().is_ok()
}

/// Binary that is too long for a hash that happens to have no other digits.
pub(super) fn is_bit_pattern(text: &str) -> bool {
    text.starts_with("0b") && text.len() > SHORTEST_HASH + 1
}

/// The modes that are known on sight, whatever their key.
pub(super) fn is_usual_file_mode(text: &str) -> bool {
    matches!(text, "0400" | "0440" | "0444" | "0555" | "0600" | "0640" | "0644" | "0660" | "0664" | "0666")
        || matches!(text, "0700" | "0750" | "0755" | "0770" | "0775" | "0777")
}
