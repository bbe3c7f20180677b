//! Segments give what a whole-file parse gives, and a sketch what a parse gives.

use yamlens_syntax::{Fault, Kind, Node, Options, Problem, Source, Style, has_placeholder};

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
    // The grammar takes `{{ x }}` for nested mappings.
    let is_beyond_grammar = has_placeholder(text) || faults.iter().any(|fault| is_overlooked(fault, &source));
    if let Some(whole) = parsed_outline(text).filter(|_| !is_beyond_grammar) {
        assert_eq!((segmented_outline(&source), faults), (whole, Vec::new()), "the whole-file parse differs");
    }
}

/// Whether the grammar may let this fault pass, though real parsers refuse it.
fn is_overlooked(fault: &Fault, source: &Source) -> bool {
    let before = source.rope().byte_slice(..fault.span.end).to_string();
    // It ends a tag at any character that a tag cannot hold, and starts the value there.
    let is_tag_character = |c: char| c.is_ascii_alphanumeric() || "!-#;/?:@&=+$_.~*'()".contains(c);
    let mut tags = before.split_ascii_whitespace().filter_map(|word| Some(word.split_once('!')?.1));
    // It loses a block scalar's indentation if that begins with a blank line, as which a carriage return counts.
    let starts_blank = |leaf: Node<'_>| {
        let body = leaf.written().split_once(['\n', '\r']).map_or("", |(_, body)| body);
        matches!(leaf.kind(), Kind::Scalar(Style::Literal | Style::Folded))
            && body.trim_start_matches(' ').starts_with(['\n', '\r'])
    };
    matches!(fault.problem, Problem::TabIndent | Problem::ControlCharacter | Problem::WideBlankLine)
        || tags.any(|tag| !tag.chars().all(is_tag_character))
        || source
            .segments()
            .flat_map(|segment| segment.leaves())
            .any(|leaf| leaf.span().end <= fault.span.start && starts_blank(leaf))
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
