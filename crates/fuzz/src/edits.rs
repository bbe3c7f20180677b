//! Any series of edits gives what a fresh parse gives.

use fastrand::Rng;
use yamlens_analysis::Mode;
use yamlens_syntax::{Options, Source};

use crate::documents::{open, shown};
use crate::segments::everything;
use crate::{SEPARATOR, Target, samples};

/// An input is a text and its edits. An edit begins with two characters for its place and one for its length.
pub(crate) const TARGET: Target = Target { name: "edits", check, sample };

const PATH: &str = "/project/app.yaml";

fn sample(rng: &mut Rng) -> String {
    let edit = |rng: &mut Rng| {
        let length = samples::pick(rng, &[" ", " ", " ", "!", "\"", ">"]);
        format!("{SEPARATOR}{}{}{length}{}", rng.char(' '..='~'), rng.char(' '..='~'), samples::fragment(rng))
    };
    (0..8).fold(samples::sound(rng), |input, _| input + &edit(rng))
}

fn check(input: &str) {
    let mut parts = input.split(SEPARATOR);
    let mut text = parts.next().unwrap_or_default().to_owned();
    let mut source = Source::new(&text, Options::default());
    let mut document = open(&[(PATH, &text)], 0, Mode::Editor);
    document.findings();
    for edit in parts.take(16) {
        let mut characters = edit.chars();
        let mut number = || characters.next().map_or(0, |character| character as usize);
        let start = text.floor_char_boundary((number() * 95 + number()) % (text.len() + 1));
        let span = start..text.floor_char_boundary(start + number() % 32);
        text.replace_range(span.clone(), characters.as_str());
        source.edit(span.clone(), characters.as_str());
        document.edit(span, characters.as_str());
        assert_eq!(everything(&source), everything(&Source::new(&text, Options::default())), "in {text:?}");
        let mut fresh = open(&[(PATH, &text)], 0, Mode::Editor);
        assert_eq!(shown(&mut document, [start]), shown(&mut fresh, [start]), "in {text:?}");
    }
}
