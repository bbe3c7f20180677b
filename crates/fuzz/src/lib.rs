//! Properties that hold for any input. `cargo test` tries them on seeded samples, `cargo xtask fuzz` under libFuzzer.

mod archives;
mod baseline;
mod cel;
mod clusters;
mod completion;
mod documents;
mod edits;
mod exemptions;
mod fixer;
mod formatting;
mod languages;
mod modules;
mod neighbours;
mod patches;
mod readers;
mod repair;
mod samples;
mod segments;
mod steering;
mod substitution;
mod templates;
mod whole_file;

use fastrand::Rng;

pub struct Target {
    pub name: &'static str,
    /// Panics if the property does not hold for an input.
    pub check: fn(&str),
    /// A typical input, from which the fuzzer starts.
    pub sample: fn(&mut Rng) -> String,
}

pub const TARGETS: &[Target] = &[
    segments::TARGET,
    repair::TARGET,
    templates::TARGET,
    patches::TARGET,
    substitution::TARGET,
    modules::TARGET,
    clusters::TARGET,
    languages::TARGET,
    cel::TARGET,
    archives::TARGET,
    readers::TARGET,
    fixer::TARGET,
    edits::TARGET,
    baseline::TARGET,
    completion::TARGET,
    formatting::TARGET,
];

/// Separates the parts of an input that holds several texts.
const SEPARATOR: char = '\u{1}';

impl Target {
    pub fn named(name: &str) -> Option<&'static Self> {
        TARGETS.iter().find(|target| target.name == name)
    }
}
