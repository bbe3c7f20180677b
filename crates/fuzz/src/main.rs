//! The libFuzzer program that `cargo xtask fuzz` builds. `YAMLENS_FUZZ_TARGET` names the property.

#![no_main]

use std::sync::LazyLock;

use yamlens_fuzz::Target;

static TARGET: LazyLock<&Target> = LazyLock::new(|| {
    let name = std::env::var("YAMLENS_FUZZ_TARGET").unwrap_or_default();
    Target::named(&name).expect("YAMLENS_FUZZ_TARGET names a target")
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| (TARGET.check)(&String::from_utf8_lossy(bytes)));
