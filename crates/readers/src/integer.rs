//! Whole numbers of any size.

use std::fmt::{self, Write};

/// Changing base takes quadratic time, so numbers with more digits keep the base they were written in.
const MAX_DIGITS_CONVERTED: usize = 5000;
const LIMB: u64 = 1_000_000_000;

/// A whole number of any size. It displays in decimal, unless it was written in another base with
/// more than 5,000 digits.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Integer(Repr);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Repr {
    Small(i64),
    /// The displayed form of a number outside `i64`.
    Large(Box<str>),
}

impl Integer {
    /// The number, if it fits.
    pub fn to_i64(&self) -> Option<i64> {
        match self.0 {
            Repr::Small(small) => Some(small),
            Repr::Large(_) => None,
        }
    }

    /// The number that the digits of `text` spell. Other characters are separators.
    pub(crate) fn from_digits(negative: bool, text: &str, radix: u32) -> Integer {
        let digits = text.chars().filter_map(|c| c.to_digit(radix)).skip_while(|&digit| digit == 0);
        if let Some(small) = small(negative, digits.clone(), radix) {
            return small;
        }
        let prefix = match radix {
            10 => "",
            _ if digits.clone().count() <= MAX_DIGITS_CONVERTED => return converted(negative, "", digits, radix),
            2 => "0b",
            8 => "0o",
            _ => "0x",
        };
        let digits: String = digits.filter_map(|digit| char::from_digit(digit, radix)).collect();
        large(negative, &format!("{prefix}{digits}"))
    }

    /// The number whose leading place is the decimal `head` and whose later places count in sixties.
    pub(crate) fn from_base60(negative: bool, head: &str, places: impl Iterator<Item = u32> + Clone) -> Integer {
        let leading = head.chars().filter_map(|c| c.to_digit(10)).map(|digit| (digit, 10));
        let all = leading.chain(places.clone().map(|place| (place, 60))).skip_while(|&(digit, _)| digit == 0);
        let sum = all.clone().try_fold(0i64, |sum, (digit, base)| sum.checked_mul(base)?.checked_add(digit.into()));
        match sum {
            Some(sum) => Integer::from(if negative { -sum } else { sum }),
            None if all.count() <= MAX_DIGITS_CONVERTED => converted(negative, head, places, 60),
            None => large(negative, &places.fold(head.to_owned(), |text, place| text + &format!(":{place:02}"))),
        }
    }

    pub(crate) fn to_f64(&self) -> f64 {
        match &self.0 {
            Repr::Small(small) => *small as f64,
            Repr::Large(text) if text.starts_with('-') => text.parse().unwrap_or(f64::NEG_INFINITY),
            Repr::Large(text) => text.parse().unwrap_or(f64::INFINITY),
        }
    }

    /// Whether it is in the range where doubles hold every whole number.
    pub(crate) fn fits_double(&self) -> bool {
        self.to_i64().is_some_and(|small| small.unsigned_abs() <= 1 << f64::MANTISSA_DIGITS)
    }
}

fn small(negative: bool, mut digits: impl Iterator<Item = u32>, radix: u32) -> Option<Integer> {
    let size = digits.try_fold(0u64, |sum, digit| sum.checked_mul(radix.into())?.checked_add(digit.into()))?;
    let signed = if negative { -i128::from(size) } else { i128::from(size) };
    i64::try_from(signed).ok().map(Integer::from)
}

fn large(negative: bool, size: &str) -> Integer {
    let text = if negative { format!("-{size}") } else { size.to_owned() };
    text.parse::<i64>().map_or_else(|_| Integer(Repr::Large(text.into())), Integer::from)
}

/// Long multiplication into decimal: `head`, followed by `places` in base `radix`.
fn converted(negative: bool, head: &str, places: impl Iterator<Item = u32>, radix: u32) -> Integer {
    let mut limbs: Vec<u64> = Vec::new();
    let leading = head.chars().filter_map(|c| c.to_digit(10)).map(|digit| (digit, 10));
    for (digit, base) in leading.chain(places.map(|place| (place, radix))) {
        let mut carry = u64::from(digit);
        for limb in &mut limbs {
            let product = *limb * u64::from(base) + carry;
            (*limb, carry) = (product % LIMB, product / LIMB);
        }
        if carry > 0 {
            limbs.push(carry);
        }
    }
    let mut text = String::new();
    for limb in limbs.iter().rev() {
        write!(text, "{limb:09}").expect("writing to a string cannot fail");
    }
    large(negative, text.trim_start_matches('0'))
}

impl From<i64> for Integer {
    fn from(small: i64) -> Integer {
        Integer(Repr::Small(small))
    }
}

impl fmt::Display for Integer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Repr::Small(small) => small.fmt(f),
            Repr::Large(text) => text.fmt(f),
        }
    }
}
