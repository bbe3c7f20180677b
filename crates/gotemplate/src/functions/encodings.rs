//! Hashes, encodings and escapes. Each makes new text of text that is known in full.

use std::fmt::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use sha2::Digest;

const BASE32_DIGITS: &[u8; 32] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZ234567";

pub(super) fn call(name: &str, text: &str) -> Option<String> {
    Some(match name {
        "sha1sum" => hexadecimal(&sha1::Sha1::digest(text)),
        "sha256sum" => hexadecimal(&sha2::Sha256::digest(text)),
        "sha512sum" => hexadecimal(&sha2::Sha512::digest(text)),
        "adler32sum" => adler2::adler32_slice(text.as_bytes()).to_string(),
        "b64dec" => String::from_utf8(BASE64_STANDARD.decode(text.replace(['\r', '\n'], "")).ok()?).ok()?,
        "b32enc" => to_base32(text.as_bytes()),
        "b32dec" => String::from_utf8(from_base32(text)?).ok()?,
        "urlquery" => percent_encoded(text, "").replace("%20", "+"),
        "html" => escaped(text, html_escape),
        "js" => escaped(text, js_escape),
        "regexQuoteMeta" => escaped(text, |c| r"\.+*?()|[]{}^$".contains(c).then(|| format!("\\{c}"))),
        _ => return None,
    })
}

pub(super) fn hexadecimal(bytes: &[u8]) -> String {
    bytes.iter().fold(String::new(), |mut all, byte| {
        _ = write!(all, "{byte:02x}");
        all
    })
}

/// Letters, digits, `-_.~` and the characters in `kept` stay as they are.
pub(super) fn percent_encoded(text: &str, kept: &str) -> String {
    let is_kept = |c: char| c.is_ascii_alphanumeric() || "-_.~".contains(c) || kept.contains(c);
    escaped(text, |c| (!is_kept(c)).then(|| c.to_string().bytes().map(|byte| format!("%{byte:02X}")).collect()))
}

fn escaped(text: &str, escape: impl Fn(char) -> Option<String>) -> String {
    text.chars().map(|c| escape(c).unwrap_or_else(|| c.into())).collect()
}

fn html_escape(c: char) -> Option<String> {
    match c {
        '"' | '\'' => Some(format!("&#{};", c as u32)),
        '&' => Some("&amp;".into()),
        '<' => Some("&lt;".into()),
        '>' => Some("&gt;".into()),
        _ => None,
    }
}

fn js_escape(c: char) -> Option<String> {
    match c {
        '\\' | '\'' | '"' => Some(format!("\\{c}")),
        '<' | '>' | '&' | '=' | '\0'..='\x1f' => Some(format!("\\u{:04X}", c as u32)),
        _ => None,
    }
}

fn to_base32(bytes: &[u8]) -> String {
    let mut text = String::new();
    for group in bytes.chunks(5) {
        let bits = (0..5).fold(0u64, |bits, index| bits << 8 | u64::from(group.get(index).copied().unwrap_or(0)));
        let digit_count = (group.len() * 8).div_ceil(5);
        let digit = |index: usize| char::from(BASE32_DIGITS[(bits >> (35 - 5 * index)) as usize & 31]);
        text.extend((0..8).map(|index| if index < digit_count { digit(index) } else { '=' }));
    }
    text
}

fn from_base32(text: &str) -> Option<Vec<u8>> {
    let (mut bytes, mut bits, mut bit_count) = (Vec::new(), 0usize, 0);
    for digit in text.trim_end_matches('=').bytes() {
        bits = (bits << 5 | BASE32_DIGITS.iter().position(|it| *it == digit)?) & 0xffff;
        bit_count += 5;
        if bit_count >= 8 {
            bit_count -= 8;
            bytes.push((bits >> bit_count) as u8);
        }
    }
    text.len().is_multiple_of(8).then_some(bytes)
}
