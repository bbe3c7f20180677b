//! Follows the values that a Flux, Argo, helmfile or Kustomize file gives to a chart.

use std::collections::BTreeMap;
use std::path::Path;

use rustc_hash::FxHashSet;
use yamlens_consumers::chart::declarations::{Declaration, Layer};
use yamlens_consumers::chart::given::{context_at, has_variable, releases_in};
use yamlens_consumers::chart::{layout, links};
use yamlens_consumers::{ChartPart, Context};
use yamlens_deploy::embedded::Embedded;
use yamlens_deploy::helm::{Use, Uses};
use yamlens_model::file::File;
use yamlens_model::{Caveat, Finding};
use yamlens_syntax::{Kind, Node, NodeId};
use yamlens_workspace::archive_around;

use super::helm::{Blame, arrives_unharmed, check_value, flaws_in_values};
use crate::Trait;
use crate::report::rivals;
use crate::rules::object::unknown_field;
use crate::rules::template::{SCALAR_RULES, declared_values};

/// The findings about the values in the file's declarations. `check` gives those of a whole file.
pub(super) fn findings(file: File<'_>, context: &Context, check: fn(File<'_>) -> Vec<Finding>) -> Vec<Finding> {
    let mut findings = Vec::new();
    for declaration in releases_in(file, context) {
        let Some(context) = inline_nodes(&declaration).next().and_then(|node| context_at(node, file)) else { continue };
        for layer in &declaration.layers {
            if let Layer::Block(block) = layer
                && let Some(embedded) = Embedded::of_values(*block, declaration.chart.clone(), file, &context)
            {
                let inner = check(embedded.file(file)).into_iter();
                findings.extend(inner.map(|finding| finding.moved(|offset| embedded.to_outer(*block, offset))));
            }
        }
        if let Some((path, chart)) = file.path.zip(declaration.chart.as_deref()) {
            findings.extend(follow(&declaration, path, chart, file, &context));
        }
    }
    // Several releases may share their values through an anchor.
    rivals::merge(&mut findings);
    findings.iter_mut().for_each(ease);
    findings
}

fn follow(declaration: &Declaration<'_>, path: &Path, chart: &Path, file: File<'_>, context: &Context) -> Vec<Finding> {
    let values = declaration.values(path, context.deciding_readers()[0], file);
    let mut findings = declared_values::against_schema(&values, declaration, chart, file);

    let uses = Uses::of_overrides(&values, chart, SCALAR_RULES, file);
    let mut uses_by_offset: BTreeMap<usize, Vec<Use<'_>>> = BTreeMap::new();
    for used in uses.all().filter(|used| !used.value.origin.span.is_empty()) {
        uses_by_offset.entry(used.value.origin.span.start).or_default().push(used);
    }
    uses_by_offset.retain(|_, uses| !uses.iter().all(arrives_unharmed));
    for (offset, uses) in &uses_by_offset {
        findings.extend(match declaration.parameters().find(|parameter| parameter.node.span().start == *offset) {
            Some(parameter) => declared_values::at_parameter(&parameter, uses),
            None => check_value(*offset, uses, file, context, Blame::Value),
        });
    }
    // `--set` makes integers, which templates take for another type than the numbers in a file.
    let is_in_parameter = |finding: &Finding| {
        declaration
            .parameters()
            .any(|it| it.node.parent().is_some_and(|item| item.span().contains(&finding.span.start)))
    };
    findings.extend(flaws_in_values(&uses, file, Blame::Value).into_iter().filter(|it| !is_in_parameter(it)));
    findings.retain(|finding| !is_filled_in_later(finding, file));
    findings
}

/// Whether a finding is at a value that has a variable, or at its key.
fn is_filled_in_later(finding: &Finding, file: File<'_>) -> bool {
    let entry = file.source.leaf_before(finding.span.start).and_then(Node::as_child);
    let value = entry.and_then(|entry| entry.value.resolved()).filter(|value| matches!(value.kind(), Kind::Scalar(_)));
    !unknown_field::RULE.reported(finding) && value.is_some_and(|value| has_variable(value.written()))
}

fn inline_nodes<'a>(declaration: &Declaration<'a>) -> impl Iterator<Item = Node<'a>> {
    declaration.layers.iter().filter_map(|layer| match layer {
        Layer::File(_) => None,
        Layer::Mapping(node) | Layer::Block(node) | Layer::Parameter { item: node, .. } => Some(*node),
    })
}

/// The chart that is deployed may be of another revision, and may get values that cannot be seen. So nothing that
/// rests on it is an error, and no fix to its values is safe.
pub(super) fn allow_for_the_unseen(findings: &mut [Finding], file: File<'_>, context: &Context) {
    if findings.is_empty() {
        return;
    }
    let is_linked = context.profile().chart_part == Some(ChartPart::Values)
        && file.settings.chart.is_none()
        && layout::chart_of_values(file).is_none()
        && links::link_of(file).is_some();
    let releases = releases_in(file, context);
    let inline: FxHashSet<NodeId> = releases.iter().flat_map(inline_nodes).map(Node::id).collect();
    let is_inline = |offset: usize| {
        let mut upwards = std::iter::successors(file.source.leaf_before(offset), |node| node.parent());
        upwards.any(|node| inline.contains(&node.id()))
    };
    for finding in findings {
        if is_linked {
            ease(finding);
        } else if !inline.is_empty() && is_inline(finding.span.start) {
            finding.fixes.iter_mut().for_each(|fix| fix.safe = false);
        }
        // No editor can open a file in a packed chart.
        finding.related.retain(|related| related.path.as_deref().and_then(archive_around).is_none());
    }
}

fn ease(finding: &mut Finding) {
    finding.fixes.iter_mut().for_each(|fix| fix.safe = false);
    let leads_into_chart = finding.related.iter().any(|related| related.path.is_some());
    if leads_into_chart || Trait::ComparesWithSchema.holds_for(finding) {
        finding.add_caveat(Caveat::UnseenInput);
    }
}
