//! The YAML in a Go template's `define` blocks, which is no part of the document around them.

use yamlens_syntax::{Kind, definitions};

use crate::branches;
use crate::check::Checker;
use crate::context::{Context, File};
use crate::json::parse_other;
use crate::rules::{not_checked, syntax_error};
use crate::{Finding, Severity};

pub(crate) fn findings(outer: File<'_>, outer_context: &Context) -> Vec<Finding> {
    if !outer.source.noteworthy().any(|segment| segment.is_templated() && segment.text().contains("define")) {
        return Vec::new();
    }
    let (text, mut findings) = (outer.source.rope().to_string(), Vec::new());
    let context = Context { templated: true, schema: None, ..outer_context.clone() };
    for body in definitions(&text) {
        let source = parse_other(&text[body.clone()]);
        let file = File { source: &source, ..outer };
        // A body may be any text at all. Only one that reads as a collection is taken for YAML.
        let Some(root) = source.roots().next().filter(|root| matches!(root.kind(), Kind::Mapping | Kind::Sequence))
        else {
            continue;
        };
        let mut checker = Checker::new(file, &context);
        let segments = source.segments().filter(|_| source.refusal().is_none());
        let mut found: Vec<Finding> = segments.flat_map(|segment| checker.check(segment).findings).collect();
        // Where a fragment will stand is not known here, so nothing is certain to be rejected.
        let is_object = root.get("apiVersion").and(root.get("kind")).and(root.get("metadata")).is_some();
        found.retain(|finding| {
            ![not_checked::RULE.name, syntax_error::RULE.name].contains(&finding.rule)
                && (is_object || finding.severity < Severity::Error)
        });
        branches::drop_misplaced(&mut found, file);
        findings.extend(found.into_iter().map(|finding| finding.moved(|offset| body.start + offset)));
    }
    findings
}
