//! Base64, and the JSON that a Secret may hold in it. No reason here repeats any of the text.

use base64::Engine;
use base64::engine::{GeneralPurpose, general_purpose};
use serde_json::Value;

use crate::language::{Checked, Language, Mistake};

pub const BASE64: Language = Language::tested("base64", |text| decode(text).is_some(), "base64 text");

pub(crate) const LANGUAGES: &[Language] = &[
    BASE64,
    Language::parsed("json-object", |text| check_object(text, text.as_bytes()), "a JSON object"),
    Language::parsed("base64-json-object", check_encoded_object, "a JSON object in base64"),
];

/// Go does not mind stray bits in the last character.
const GO: GeneralPurpose =
    GeneralPurpose::new(&base64::alphabet::STANDARD, general_purpose::PAD.with_decode_allow_trailing_bits(true));

/// Go passes over line breaks.
pub fn decode(text: &str) -> Option<Vec<u8>> {
    GO.decode(text.replace(['\n', '\r'], "")).ok()
}

pub fn encode(text: &str) -> String {
    GO.encode(text)
}

/// Text that is not base64 at all is a matter for [`BASE64`].
fn check_encoded_object(text: &str) -> Checked {
    decode(text).map_or(Ok(()), |bytes| check_object(text, &bytes))
}

fn check_object(text: &str, content: &[u8]) -> Checked {
    match serde_json::from_str(&String::from_utf8_lossy(content)) {
        Ok(Value::Object(_) | Value::Null) => Ok(()),
        _ => Err(Mistake::new(0..text.len(), "the content is not a JSON object")),
    }
}
