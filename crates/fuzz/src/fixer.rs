//! The command line finds what the editor finds. Its fixes converge, break nothing, and change no other value.

use yamlens_analysis::{Document, FixPolicy, Mode, Severity};
use yamlens_syntax::{Options, Source, Span};

use crate::documents::open;
use crate::{Target, samples};

pub(crate) const TARGET: Target =
    Target { name: "fixer", check, sample: |rng| samples::damaged(samples::sound(rng), 1, rng) };

fn check(text: &str) {
    for path in ["/project/app.yaml", "/project/flink-conf.yaml"] {
        let mut document = open(&[(path, text)], 0, Mode::Batch);
        assert_eq!(document.findings(), open(&[(path, text)], 0, Mode::Editor).findings(), "the modes differ");
        for allow_unsafe in [false, true] {
            let policy = FixPolicy { min_severity: Severity::Hint, allow_unsafe };
            let Some((mut fixed, _)) = document.fixed(policy) else { continue };
            let new = fixed.rope().to_string();
            assert!(fixed.fixed(policy).is_none(), "fixing twice differs from fixing once: {new:?}");
            if path.ends_with("app.yaml") && is_sound(&mut document) {
                assert!(is_sound(&mut fixed), "the fixes break the file: {new:?}");
                let findings = document.findings().iter().filter_map(|finding| policy.choose(finding));
                let edited: Vec<Span> = findings.flat_map(|fix| &fix.edits).map(|edit| edit.span.clone()).collect();
                // A kind or a field that is respelt gets a type, and a later round then fixes the values under it.
                let mut respelt = document.findings().iter().filter(|finding| finding.rule.starts_with("unknown-"));
                if !respelt.any(|finding| policy.choose(finding).is_some()) {
                    assert_others_stay(text, &new, &edited);
                }
            }
        }
    }
}

fn is_sound(document: &mut Document) -> bool {
    document.findings().iter().all(|finding| !matches!(finding.rule, "syntax-error" | "not-checked"))
}

fn assert_others_stay(old: &str, new: &str, edited: &[Span]) {
    let leaves = |text| {
        let source = Source::new(text, Options::default());
        let leaves = source.segments().flat_map(|segment| segment.leaves());
        leaves.map(|leaf| (leaf.span_with_tag(), leaf.written().to_owned())).collect::<Vec<_>>()
    };
    let (before, after) = (leaves(old), leaves(new));
    assert_eq!(before.len(), after.len(), "the fixes restructure the file: {new:?}");
    for ((span, before), (_, after)) in before.iter().zip(&after) {
        let is_edited = edited.iter().any(|edit| edit.start <= span.end && span.start <= edit.end);
        // An alias follows its anchor, which may be fixed.
        assert!(is_edited || before == after || before.starts_with('*'), "{before:?} becomes {after:?} in {new:?}");
    }
}
