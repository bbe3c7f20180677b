//! Segments give what a whole-file parse gives, and a sketch what a parse gives.

use yamlens_syntax::{Options, Problem, Source, has_placeholder};

use crate::whole_file::{parsed_outline, segmented_outline};
use crate::{Target, samples};

pub(crate) const TARGET: Target =
    Target { name: "segments", check, sample: |rng| samples::damaged(samples::sound(rng), 2, rng) };

fn check(text: &str) {
    let source = Source::new(text, Options::default());
    assert_eq!(source.segments().map(|segment| segment.text()).collect::<String>(), text);
    if source.refusal().is_some() {
        return;
    }
    let mut sketch = Source::new(text, Options { sketch: true, ..Options::default() });
    assert_eq!(everything(&sketch), everything(&source), "the sketch differs");
    sketch.confirm(0..sketch.segments().count());
    assert_eq!(everything(&sketch), everything(&source), "the confirmed sketch differs");

    let faults = source.segments().flat_map(|segment| segment.faults());
    let faults: Vec<_> = faults.filter(|fault| !matches!(fault.problem, Problem::Snag(_))).collect();
    // The grammar takes `{{ x }}` for nested mappings, and lets some of these pass, which real parsers refuse.
    let overlooked = [Problem::TabIndent, Problem::ControlCharacter, Problem::WideBlankLine];
    let is_beyond_grammar = has_placeholder(text) || faults.iter().any(|fault| overlooked.contains(&fault.problem));
    // A carriage return after a block scalar's header makes it lenient about the indentation below.
    let rests_on_returns =
        || !faults.is_empty() && parsed_outline(&text.replace("\r\n", "\n").replace('\r', "\n")).is_none();
    if let Some(whole) = parsed_outline(text).filter(|_| !is_beyond_grammar && !rests_on_returns()) {
        assert_eq!((segmented_outline(&source), faults), (whole, Vec::new()), "the whole-file parse differs");
    }
}

/// All that the analysis can learn from a source.
pub(crate) fn everything(source: &Source) -> String {
    let mut all = segmented_outline(source);
    for segment in source.segments() {
        all += &format!("\n{:?}", (segment.span(), segment.surroundings(), segment.faults().collect::<Vec<_>>()));
        for leaf in segment.leaves() {
            let index = leaf.as_child().map(|child| child.index);
            all += &format!("\n  {:?}", (leaf, leaf.text(), leaf.is_opaque(), leaf.parent(), index));
        }
    }
    all
}
