//! Runs the rules on what Flux makes of a manifest, and leads their findings back to the scalars that it fills in.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use yamlens_deploy::derived::Derived;
use yamlens_deploy::variables::declarations::Kustomization;
use yamlens_deploy::variables::filling::{Filling, Outcome, filling, substituted_scalars};
use yamlens_deploy::variables::variables::{Variables, variables_for, variables_for_own_patches};
use yamlens_model::file::File;
use yamlens_model::{Finding, Severity, Span};
use yamlens_syntax::{Node, Source};

use crate::rules::kustomize::changed_by_flux::report_filling;

/// A component may serve a great many Kustomizations. Only this many different results are judged.
const MAX_RESULTS: usize = 32;

/// The findings in the offsets of `source`, which is the file's own text or what one of its patches puts in. `holder`
/// is the Flux Kustomization that has the patch, if one has.
pub(super) fn findings(source: &Source, holder: Option<&Arc<Kustomization>>, file: File<'_>) -> Vec<Finding> {
    let scalars = substituted_scalars(source);
    if scalars.is_empty() {
        return Vec::new();
    }
    let (mut findings, mut judged) = (Vec::new(), FxHashSet::default());
    let all_variables = match holder {
        Some(holder) => Arc::new(Vec::from_iter(variables_for_own_patches(holder, file))),
        None => variables_for(file),
    };
    for variables in all_variables.iter() {
        let filled: Vec<_> = scalars.iter().filter_map(|it| Some((*it, filling(*it, variables)?))).collect();
        let texts: Vec<_> = filled.iter().map(|(scalar, filling)| (scalar.span(), filling.text.clone())).collect();
        if !filled.is_empty() && judged.len() < MAX_RESULTS && judged.insert(texts) {
            findings.extend(judge(source, &filled, variables, file));
        }
    }
    findings.sort_by_key(|finding| (finding.span.start, std::cmp::Reverse(finding.severity())));
    findings.dedup_by_key(|finding| finding.span.start);
    findings
}

fn judge(source: &Source, filled: &[(Node<'_>, Filling)], variables: &Variables, file: File<'_>) -> Vec<Finding> {
    let (written, mut text, mut copied) = (source.rope().to_string(), String::new(), 0);
    let mut places: Vec<Span> = Vec::new();
    for (scalar, filling) in filled {
        text += &written[copied..scalar.span_with_tag().start];
        let spelling = if let Outcome::Value(spelling) = &filling.outcome { spelling } else { "null" };
        places.push(text.len()..text.len() + spelling.len());
        text += spelling;
        copied = scalar.span().end;
    }
    text += &written[copied..];

    let all = super::findings(Derived::new(&text, "kubernetes", file).read_by("it").file(file));
    let report = |((scalar, filling), place): (&(Node<'_>, Filling), &Span)| {
        // What is wrong inside a text of several lines is told where it is written.
        let is_about_it = |it: &&Finding| place.contains(&it.span.start) && !filling.text.contains('\n');
        let judged = all.iter().filter(is_about_it).find(|finding| finding.severity() > Severity::Hint);
        report_filling(*scalar, filling, judged, variables)
    };
    filled.iter().zip(&places).filter_map(report).collect()
}
