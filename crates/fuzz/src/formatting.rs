//! Formatting changes only white space, keeps each word on its line and each value as it is, and is done in one go.
//! Folds and selections nest, whatever the text.

use fastrand::Rng;
use yamlens_analysis::{Document, Mode};
use yamlens_syntax::{Options, Source};

use crate::documents::open;
use crate::{Target, samples, whole_file};

pub(crate) const TARGET: Target = Target { name: "formatting", check, sample };

/// Sound YAML with untidy spaces, and now and then a careless edit.
fn sample(rng: &mut Rng) -> String {
    let mut text = String::new();
    for line in samples::sound(rng).lines() {
        text += &line.replacen(": ", samples::pick(rng, &[": ", ": ", ":   "]), 1);
        text += samples::pick(rng, &["\n", "\n", "\n", "\n", "  \n", "\n\n\n\n", "\r\n"]);
    }
    let careless_edits = usize::from(rng.u8(..3) == 0);
    samples::damaged(text, careless_edits, rng)
}

fn check(text: &str) {
    let document = |text: &str| open(&[("/project/app.yaml", text)], 0, Mode::Editor);
    let old = document(text);
    assert_ranges_nest(&old, text);
    for indent in [2, 4] {
        let Ok(edits) = old.format(indent) else { continue };
        assert!(edits.windows(2).all(|pair| pair[0].span.end <= pair[1].span.start), "the edits overlap: {edits:?}");
        let mut new = text.to_owned();
        for edit in edits.iter().rev() {
            new.replace_range(edit.span.clone(), &edit.text);
        }
        assert_eq!(words_by_line(text), words_by_line(&new), "more than white space has changed: {new:?}");
        assert_eq!(scalars(text), scalars(&new), "a value has changed: {new:?}");
        if whole_file::parse(text).is_some() {
            assert!(whole_file::is_yaml(&new), "the grammar rejects the result: {new:?}");
        }
        assert_eq!(document(&new).format(indent), Ok(Vec::new()), "formatting again changes {new:?}");
    }
}

fn words_by_line(text: &str) -> Vec<String> {
    let lines = text.lines().map(|line| line.replace([' ', '\t', '\u{feff}'], ""));
    lines.filter(|line| !line.is_empty()).collect()
}

/// Each with its depth.
fn scalars(text: &str) -> Vec<(usize, String)> {
    let source = Source::new(text, Options::default());
    let leaves = source.segments().flat_map(|segment| segment.leaves());
    leaves.map(|leaf| (leaf.ancestors().count(), leaf.loaded_text().into_owned())).collect()
}

fn assert_ranges_nest(document: &Document, text: &str) {
    let folds = document.folds(usize::MAX).unwrap_or_default();
    for (position, fold) in folds.iter().enumerate() {
        assert!(fold.first_line < fold.last_line && fold.last_line < document.rope().len_lines(), "{fold:?}");
        let mut inner = folds[position + 1..].iter().take_while(|later| later.first_line <= fold.last_line);
        assert!(inner.all(|inner| inner.last_line <= fold.last_line), "a fold reaches out of {fold:?}");
    }
    for offset in (0..=text.len()).step_by(text.len() / 8 + 1).map(|at| text.floor_char_boundary(at)) {
        let spans = document.selections(offset).unwrap_or_default();
        assert!(spans.iter().all(|span| text.get(span.clone()).is_some() && (span.start..=span.end).contains(&offset)));
        assert!(spans.windows(2).all(|it| it[1].start <= it[0].start && it[0].end <= it[1].end && it[0] != it[1]));
    }
}
