//! Checks the YAML in a Go template's `define` blocks, which is no part of the document around them.

use yamlens_consumers::Context;
use yamlens_deploy::template_parts::TemplatePart;
use yamlens_model::file::File;
use yamlens_model::{Finding, Severity};
use yamlens_syntax::{Kind, definitions};

use super::branches;
use super::visitor::Visitor;
use crate::Trait;

pub(super) fn findings(template: File<'_>, template_context: &Context) -> Vec<Finding> {
    if !template.source.noteworthy().any(|segment| segment.is_templated() && segment.text().contains("define")) {
        return Vec::new();
    }
    let text = template.source.rope().to_string();
    let context = Context { templated: true, schema: None, ..template_context.clone() };
    let mut findings = Vec::new();
    for span in definitions(&text) {
        let body = TemplatePart::only(&text, span);
        let found = check_body(body.file(template), &context);
        findings.extend(found.into_iter().map(|finding| finding.moved(|offset| body.map.to_original(offset))));
    }
    findings
}

fn check_body(body: File<'_>, context: &Context) -> Vec<Finding> {
    // A body may be any text at all. Only one that reads as a collection is taken for YAML.
    let root = body.source.roots().next().filter(|root| matches!(root.kind(), Kind::Mapping | Kind::Sequence));
    let Some(root) = root else { return Vec::new() };
    if body.source.refusal().is_some() {
        return Vec::new();
    }
    let mut visitor = Visitor::new(body, context);
    let mut findings: Vec<Finding> =
        body.source.segments().flat_map(|segment| visitor.check(segment).findings).collect();
    // Where a fragment will stand is not known here, so nothing is certain to be rejected.
    let is_object = ["apiVersion", "kind", "metadata"].iter().all(|key| root.get(key).is_some());
    findings
        .retain(|finding| !Trait::Parsing.holds_for(finding) && (is_object || finding.severity() < Severity::Error));
    branches::drop_misplaced(&mut findings, body);
    findings
}
