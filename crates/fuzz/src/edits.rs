//! Any series of edits gives what a fresh parse gives.

use fastrand::Rng;
use yamlens_analysis::Mode;
use yamlens_syntax::{Options, Source};

use crate::documents::{open, shown};
use crate::segments::everything;
use crate::{SEPARATOR, Target, samples, steering};

/// An input is a text and its edits. An edit begins with two characters for its place and one for its length.
pub(crate) const TARGET: Target = Target { name: "edits", check, sample };

fn sample(rng: &mut Rng) -> String {
    if rng.u8(..3) == 0 { steering_edits(rng) } else { careless_edits(rng) }
}

fn steering_edits(rng: &mut Rng) -> String {
    let (mut input, edits) = steering::sample(rng);
    let mut length = input.len();
    for (span, replacement) in edits {
        // The place is read modulo the length, and this keeps its character clear of the separator.
        let place = span.start + length + 1;
        let numbers =
            [0, place, span.len() + 32].map(|number| char::from_u32(number as u32).expect("samples are short"));
        input.push(SEPARATOR);
        input.extend(numbers);
        input.push_str(replacement);
        length = length + replacement.len() - span.len();
    }
    input
}

fn careless_edits(rng: &mut Rng) -> String {
    let edit = |rng: &mut Rng| {
        let length = samples::pick(rng, &[" ", " ", " ", "!", "\"", ">"]);
        format!("{SEPARATOR}{}{}{length}{}", rng.char(' '..='~'), rng.char(' '..='~'), samples::fragment(rng))
    };
    (0..8).fold(samples::sound(rng), |input, _| input + &edit(rng))
}

fn check(input: &str) {
    let mut parts = input.split(SEPARATOR);
    let mut text = parts.next().unwrap_or_default().to_owned();
    // Compose's `extends` counts only in a file of this name.
    let path = if text.starts_with("services:") { "/project/compose.yaml" } else { "/project/app.yaml" };
    let mut source = Source::new(&text, Options::default());
    let mut document = open(&[(path, &text)], 0, Mode::Editor);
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
        let mut fresh = open(&[(path, &text)], 0, Mode::Editor);
        assert_eq!(shown(&mut document, [start]), shown(&mut fresh, [start]), "in {text:?}");
    }
}
