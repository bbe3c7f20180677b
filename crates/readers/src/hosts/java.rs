//! Java's number parsers, as SnakeYAML and SnakeYAML Engine call them.

use crate::Value;
use crate::grammar::numeral::{Decimal, Signed, hex_float};

/// `new BigInteger(text, radix)`, after the minus of an `outer` sign has been put in front.
pub(crate) fn int(outer: Signed, text: &str, radix: u32) -> Option<Value> {
    let inner = Signed::new(text);
    if outer.negative { outer.int(text, radix) } else { inner.int(inner.body, radix) }
}

/// `Double.parseDouble`, which takes the suffixes and hexadecimal floats of Java source.
pub(crate) fn double(text: &str) -> Option<f64> {
    let sign = Signed::new(text.trim());
    let literal = sign.body.strip_suffix(['f', 'F', 'd', 'D']).unwrap_or(sign.body);
    let size = match (sign.body, sign.prefixed(&["0x", "0X"])) {
        ("Infinity", _) => f64::INFINITY,
        ("NaN", _) => f64::NAN,
        (_, Some(_)) if literal.contains(['p', 'P']) => hex_float(&literal[2..])?,
        _ => Decimal::parse(literal, "").filter(|decimal| !decimal.has_sign)?.float()?.as_f64()?,
    };
    Some(sign.apply(size))
}
