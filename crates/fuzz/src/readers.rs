//! The models answer for any text, and the shortcut for ordinary words agrees with them.

use yamlens_readers::{Emitter, Reader, Value, is_ordinary, kubectl_key};

use crate::Target;
use crate::samples::{SCALARS, damaged, pick};

pub(crate) const TARGET: Target =
    Target { name: "readers", check, sample: |rng| damaged(pick(rng, SCALARS).into(), 2, rng) };

const TAGS: [&str; 8] = ["!!int", "!!float", "!!bool", "!!null", "!!str", "!!timestamp", "!!binary", "!own"];

fn check(text: &str) {
    for &reader in Reader::ALL {
        let value = reader.read(text);
        assert!(value == Value::Str || !is_ordinary(text), "{} reads an ordinary word as {value:?}", reader.name());
        assert!(value.same_as(&value), "{value:?} differs from itself");
        for value in TAGS.iter().map(|tag| reader.read_tagged(tag, text)).chain([value]) {
            std::hint::black_box((value.text(text), value.as_f64()));
        }
    }
    std::hint::black_box((kubectl_key(text), Emitter::ALL.iter().filter(|emitter| emitter.quotes(text)).count()));
}
