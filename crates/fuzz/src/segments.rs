//! Segments give what a whole-file parse gives, and a sketch what a parse gives.

use yamlens_syntax::{FaultKind, Options, Source};

use crate::exemptions::exemption;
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

    agrees_with_whole_file(text.to_owned());
}

/// Where the two differ, a span on which the grammar is known to be wrong is rewritten, and all is compared again.
fn agrees_with_whole_file(mut text: String) {
    while let Some(whole) = parsed_outline(&text) {
        let source = Source::new(&text, Options::default());
        let faults = source.segments().flat_map(|segment| segment.faults());
        let faults: Vec<_> = faults.filter(|fault| !matches!(fault.problem, FaultKind::Unportable(_))).collect();
        let segmented = segmented_outline(&source);
        if segmented == whole && faults.is_empty() {
            return;
        }
        let Some((span, replacement)) = exemption(&text, &faults) else {
            let shared = whole.chars().zip(segmented.chars()).take_while(|(a, b)| a == b).count();
            let excerpt = |outline: &str| outline.chars().skip(shared.saturating_sub(40)).take(80).collect::<String>();
            panic!(
                "the whole-file parse has {:?}, the segments {:?} with {faults:?}",
                excerpt(&whole),
                excerpt(&segmented)
            );
        };
        text.replace_range(span, &replacement);
    }
}

/// All that the analysis can learn from a source.
pub(crate) fn everything(source: &Source) -> String {
    let mut all = segmented_outline(source);
    for segment in source.segments() {
        all += &format!("\n{:?}", (segment.span(), segment.surroundings(), segment.faults().collect::<Vec<_>>()));
        for leaf in segment.leaves() {
            let index = leaf.as_child().map(|child| child.index);
            all += &format!("\n  {:?}", (leaf, leaf.text(), leaf.is_opaque(), leaf.in_flow(), leaf.parent(), index));
        }
    }
    all
}
