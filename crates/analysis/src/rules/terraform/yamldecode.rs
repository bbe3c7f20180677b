//! The `syntax-error` findings for sound YAML that `yamldecode` refuses.

use yamlens_readers::Reader;
use yamlens_syntax::{Kind, SegmentView};

use crate::consumers::Context;
use crate::model::file::File;
use crate::model::merge::is_merge_key;
use crate::rules::syntax::syntax_error::RULE;
use crate::{Finding, Severity};

pub(crate) fn check(file: File<'_>, context: &Context) -> Vec<Finding> {
    if context.profile().reader != Some(Reader::Terraform) || context.templated {
        return Vec::new();
    }
    let report =
        |span, what: &str| Finding::new(RULE.name, Severity::Error, span, format!("`yamldecode` rejects {what}"));
    let mut findings = Vec::new();
    if let Some(start) = second_document(file) {
        findings.push(report(start..start + "---".len(), "a second document, even an empty one"));
    }
    for segment in file.source.segments().filter(|segment| segment.text().contains("<<")) {
        let merges = segment.leaves().filter_map(|leaf| leaf.as_child().filter(|child| child.key == Some(leaf)));
        let of_lists = merges.filter(|child| child.value.kind() == Kind::Sequence).filter_map(|child| child.key);
        let keys = of_lists.filter(|key| is_merge_key(*key));
        findings.extend(keys.map(|key| report(key.span(), "a list after `<<`: give each mapping a `<<` of its own")));
    }
    findings
}

/// Where the `---` of the second document stands.
fn second_document(file: File<'_>) -> Option<usize> {
    let marker = |segment: SegmentView<'_>| {
        let mut offset = segment.span().start;
        segment.text().split_inclusive('\n').find_map(|line| {
            offset += line.len();
            line.starts_with("---").then_some(offset - line.len())
        })
    };
    let first = file.source.roots().next()?.span().start;
    let later = file.source.segments().filter(|segment| segment.starts_document() && segment.span().start > first);
    later.filter_map(marker).next()
}
