//! The patches that a kustomization, or an object of Flux or Argo CD, holds as text.
//!
//! What a patch does is judged in the objects that it reaches. This is the part that needs only its text: its syntax,
//! the scalars on which readers disagree, and its ignore comments.

use yamlens_consumers::Context;
use yamlens_consumers::directive::{Directive, directives};
use yamlens_deploy::derived::Derived;
use yamlens_model::file::File;
use yamlens_model::scalar_text::ScalarText;
use yamlens_model::usage::Role;
use yamlens_model::{Finding, Severity};
use yamlens_syntax::{Kind, Node};

use crate::Trait;
use crate::report::ignores;

/// Whether a scalar holds a patch.
pub fn is_patch(scalar: Node<'_>) -> bool {
    let upwards = scalar.ancestors();
    let mut keys = upwards.filter_map(|node| node.as_child()?.key).map(Node::written);
    let is_in_place = match keys.next() {
        Some("patch") => matches!(keys.next(), Some("patches" | "patchesJson6902")),
        key => key == Some("patchesStrategicMerge"),
    };
    is_in_place && !scalar.is_key() && matches!(scalar.kind(), Kind::Scalar(_)) && scalar.written().contains(':')
}

/// Adds the findings of each patch's own text, and drops all those that a comment in it silences.
pub(super) fn amend(findings: &mut Vec<Finding>, file: File<'_>, context: &Context) {
    let is_kustomization = context.profile().name == "kustomization";
    let is_declaration = file.usage().has(Role::Declaration);
    if !is_kustomization && !is_declaration {
        return;
    }
    findings.sort_by_key(|finding| finding.span.start);
    let mut all = Vec::new();
    let mut outer = std::mem::take(findings).into_iter().peekable();
    for patch in file.source.segments().flat_map(|segment| segment.leaves()).filter(|leaf| is_patch(*leaf)) {
        let (content, start) = (ScalarText::of(patch), patch.span().start);
        all.extend(std::iter::from_fn(|| outer.next_if(|finding| finding.span.start <= start)));
        let mut inside: Vec<Finding> =
            std::iter::from_fn(|| outer.next_if(|it| it.span.start < patch.span().end)).collect();

        let derived = Derived::new(&content.text, "plain", file);
        let inner = derived.file(file);
        // Whether a field is there, or belongs there, shows only in the patched object.
        for finding in super::findings(inner).iter().filter(|finding| !Trait::Structure.holds_for(finding)) {
            let mut placed = content.placed(finding.clone(), start);
            if Trait::JudgesFields.holds_for(finding) {
                // Which field gets the value is not known here, so nothing shows harm.
                placed.harm = Severity::Hint;
            } else if !Trait::Parsing.holds_for(finding) {
                continue;
            }
            if inside.iter().all(|other| other.span.start != placed.span.start) {
                inside.push(placed);
            }
        }
        let comments: Vec<Directive> = directives(inner, context.profile());
        inside.retain(|finding| {
            let offset = content.map.to_excerpt(finding.span.start - start);
            !offset.is_some_and(|offset| ignores::is_ignored_at(offset, finding, &comments, inner.source))
        });
        all.append(&mut inside);
    }
    all.extend(outer);
    *findings = all;
}
