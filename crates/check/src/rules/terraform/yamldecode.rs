//! The `syntax-error` findings for sound YAML that `yamldecode` refuses.

use yamlens_consumers::Context;
use yamlens_model::file::File;
use yamlens_model::merge::is_merge_key;
use yamlens_model::{Finding, Severity};
use yamlens_readers::Reader;
use yamlens_syntax::{Kind, Node, SegmentView};

use crate::rules::syntax::syntax_error::RULE;

pub(crate) fn check(file: File<'_>, context: &Context) -> Vec<Finding> {
    if context.profile().reader != Some(Reader::Terraform) || context.templated {
        return Vec::new();
    }
    let report =
        |span, what: &str| Finding::new(RULE.name, Severity::Error, span, format!("`yamldecode` rejects {what}"));
    let mut findings = Vec::new();
    if file.usage().module_uses().any(|used| used.must_decode) && has_no_document(file) {
        let first_line = file.source.rope().line(0).to_string();
        let span = 0..first_line.trim_end().len();
        findings.push(report(span, "a file with no document: write `{}` for no settings"));
    }
    if let Some(start) = second_document(file) {
        findings.push(report(start..start + "---".len(), "a second document, even an empty one"));
    }
    for segment in file.source.segments().filter(|segment| segment.text().contains("<<")) {
        let merges = segment.leaves().filter_map(|leaf| leaf.as_child().filter(|child| child.key == Some(leaf)));
        let of_lists = merges.filter(|child| child.value.kind() == Kind::Sequence).filter_map(|child| child.key);
        let keys = of_lists.filter(|key| is_merge_key(*key));
        findings.extend(keys.map(|key| report(key.span(), "a list after `<<`: give each mapping a `<<` of its own")));
    }
    for segment in file.source.segments().filter(|segment| segment.text().contains('!')) {
        // A collection is reached through its first leaf, so that it is met once.
        let tagged = segment.leaves().flat_map(|leaf| std::iter::successors(Some(leaf), parent_that_begins_with));
        let unknown = tagged.filter(has_unknown_tag);
        findings.extend(unknown.filter_map(Node::tag_span).map(|span| report(span, "this tag")));
    }
    findings
}

/// Comments and blank lines make no document, but a lone `---` does.
fn has_no_document(file: File<'_>) -> bool {
    file.source.rope().lines().all(|line| line.chars().find(|c| !c.is_whitespace()).is_none_or(|first| first == '#'))
}

/// A scalar's tag with `!!` is left to `misleading-tag`.
fn has_unknown_tag(node: &Node<'_>) -> bool {
    node.tag().is_some_and(|tag| match node.kind() {
        Kind::Mapping => tag != "!!map",
        Kind::Sequence => tag != "!!seq",
        Kind::Scalar(_) | Kind::Alias => !tag.starts_with("!!"),
    })
}

fn parent_that_begins_with<'a>(node: &Node<'a>) -> Option<Node<'a>> {
    node.parent()
        .filter(|parent| parent.children().next().is_some_and(|first| first.key.unwrap_or(first.value) == *node))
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
