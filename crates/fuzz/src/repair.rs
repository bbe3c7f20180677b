//! Whatever is broken is reported, and does not reach into the next document.

use yamlens_syntax::{FaultKind, Options, Source, has_placeholder};

use crate::whole_file::{is_yaml, segmented_outline};
use crate::{Target, samples};

pub(crate) const TARGET: Target =
    Target { name: "repair", check, sample: |rng| samples::damaged(samples::sound(rng), 8, rng) };

fn check(broken: &str) {
    let text = format!("{broken}\n---\nlast: document\n");
    let source = Source::new(&text, Options::default());
    if source.refusal().is_some() {
        return;
    }
    let faults: Vec<_> = source.segments().flat_map(|segment| segment.faults()).collect();
    let is_reported = faults.iter().any(|fault| !matches!(fault.problem, FaultKind::Unportable(_)))
        || source.segments().any(|segment| segment.continues_json_stream());
    let leaves = source.segments().flat_map(|segment| segment.leaves()).map(|leaf| leaf.span_with_tag());
    for span in faults.iter().map(|fault| fault.span.clone()).chain(leaves) {
        assert!(text.get(span.clone()).is_some(), "{span:?} is no part of the text");
    }
    if !has_placeholder(&text) {
        let outline = segmented_outline(&source);
        assert!(outline.ends_with("{last: document}"), "the next document is lost: {outline}");
        // The grammar lacks the byte order mark that may begin any document.
        assert!(is_reported || text.contains('\u{feff}') || is_yaml(&text), "a fault goes unreported");
    }
}
