//! Reports once a document in which line after line does not parse. Real documents have one or two syntax errors, or
//! else many that all follow from the first, which is also the one that a parser stops at.

use rustc_hash::FxHashSet;
use yamlens_model::Finding;
use yamlens_model::finding::Advice;
use yamlens_syntax::Source;

use crate::rules::syntax::syntax_error;

/// Up to this many in one document are taken for mistakes of their own.
const MAX_SEPARATE_ERRORS: usize = 3;

pub(crate) fn report_once(findings: &mut Vec<Finding>, source: &Source) {
    // One that has a fix is understood, and `--fix` needs them all.
    let is_unexplained = |it: &Finding| syntax_error::is_fatal(it) && it.fixes.is_empty();
    if findings.iter().filter(|finding| is_unexplained(finding)).count() <= MAX_SEPARATE_ERRORS {
        return;
    }
    // What only one parser refuses leaves the tree whole, so nothing follows from it.
    let faults: FxHashSet<usize> = source.harmful_faults().map(|fault| fault.span.start).collect();
    let mut errors: Vec<Finding> =
        findings.extract_if(.., |it| is_unexplained(it) && faults.contains(&it.span.start)).collect();
    errors.sort_by_key(|error| error.span.start);
    let mut rest = &errors[..];
    while let Some(first) = rest.first() {
        let end = end_of_document(first.span.start, source);
        let (of_document, later) = rest.split_at(rest.partition_point(|error| error.span.start < end).max(1));
        if of_document.len() > MAX_SEPARATE_ERRORS {
            let others = of_document.len() - 1;
            let sentence = format!("{others} further syntax errors below may follow from this one");
            findings.push(first.clone().with_advice(Advice::Sentence(sentence)));
        } else {
            findings.extend_from_slice(of_document);
        }
        rest = later;
    }
}

fn end_of_document(offset: usize, source: &Source) -> usize {
    source.segment_at(offset).map_or(offset, |index| source.segment(source.document_around(index).end - 1).span().end)
}
