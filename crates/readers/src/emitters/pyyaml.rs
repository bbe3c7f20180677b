//! `yaml.safe_dump` quotes what PyYAML would misread. It leaves `y`, `08`, `1e3` and `0o17` bare.
//! Text outside ASCII, which no reader mistakes, is modelled with `allow_unicode=True`.

use super::starts_with_document_marker;
use crate::{Reader, Value};

pub(super) fn quotes(text: &str) -> bool {
    starts_with_document_marker(text) || Reader::PyYaml.read(text) != Value::Str
}
