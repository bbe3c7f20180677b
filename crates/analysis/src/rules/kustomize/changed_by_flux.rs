use yamlens_readers::{Reader, Value};
use yamlens_syntax::{Kind, Node};

use crate::consumers::kustomize::{Role, role};
use crate::consumers::{Context, Walker};
use crate::flow::flux::substitution::{filled, parts, references};
use crate::flow::flux::{SWITCH, Variables, variables_for};
use crate::flow::kustomize::patches::MOST_SEARCHED_BYTES;
use crate::model::file::File;
use crate::model::quoting::can_stand_bare;
use crate::model::wording::{code, described, whole_code};
use crate::rules::Check;
use crate::{Finding, Fix, Rule, Severity, Span};

pub(super) const RULE: Rule = Rule {
    name: "changed-by-flux",
    summary: "Flux's `postBuild` substitution makes something else of a value than was meant.",
    why: "Kustomize writes `\"${PORT}\"` without its quotes, and Flux fills it in and parses it again, so a field for text\n\
          gets a number. A tag or a block scalar does not help. Let Flux put the quotes in:\n\
          `${quote:=\"}${PORT}${quote:=\"}`. Flux also takes the `${1}` of a script or a regular expression for a variable,\n\
          and removes it. Write `$${1}`, or annotate the object with `kustomize.toolkit.fluxcd.io/substitute: disabled`.",
    example: [
        "app.yaml",
        "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nspec:\n  path: ./\n  postBuild: {substitute: {ZONE: north}}\n---\napiVersion: v1\nkind: ConfigMap\ndata:\n  greet.sh: echo ${1} from ${ZONE}\n",
        "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nspec:\n  path: ./\n  postBuild: {substitute: {ZONE: north}}\n---\napiVersion: v1\nkind: ConfigMap\ndata:\n  greet.sh: echo $${1} from ${ZONE}\n",
    ],
    checks: &[Check::File(check)],
};

fn check(file: File<'_>, context: &Context) -> Vec<Finding> {
    let is_searched = file.source.rope().len_bytes() <= MOST_SEARCHED_BYTES;
    if !is_searched || !matches!(role(file, context), Role::Manifest) {
        return Vec::new();
    }
    let segments = file.source.segments().filter(|segment| segment.text().contains("${"));
    let leaves = segments.flat_map(|segment| segment.leaves());
    let is_scalar = |leaf: &Node<'_>| matches!(leaf.kind(), Kind::Scalar(_));
    let scalars: Vec<Node<'_>> = leaves.filter(|leaf| is_scalar(leaf) && leaf.written().contains("${")).collect();
    let builds = if scalars.is_empty() { Vec::new() } else { variables_for(file) };
    let Some(first_build) = builds.first() else { return Vec::new() };
    let mut findings = Vec::new();
    for scalar in scalars.into_iter().filter(|scalar| is_substituted(*scalar)) {
        findings.extend(removed_arguments(scalar, first_build));
        findings.extend(builds.iter().find_map(|variables| changed_type(scalar, variables, file)));
    }
    findings
}

/// Whether the scalar's object leaves substitution on.
fn is_substituted(scalar: Node<'_>) -> bool {
    let object = std::iter::successors(Some(scalar), |node| node.parent()).last();
    let Some(object) = object.filter(|object| object.is_root()) else { return false };
    let has_switch = |map: &str| object.get("metadata")?.get(map)?.resolved()?.get(SWITCH);
    ["annotations", "labels"].iter().all(|map| has_switch(map).is_none_or(|value| value.text() != "disabled"))
}

/// No variable's name can be a number, so `${1}` is always meant for someone else.
fn removed_arguments(scalar: Node<'_>, variables: &Variables) -> Vec<Finding> {
    let (written, start) = (scalar.written(), scalar.span().start);
    let is_argument = |reference: &str| parts(reference).0.parse::<u32>().is_ok();
    let arguments = references(written).into_iter().filter(|span| is_argument(&written[span.clone()]));
    let report = |span: Span| {
        let (reference, builder) = (&written[span.clone()], code(&variables.kustomization));
        let message = format!(
            "the Flux Kustomization {builder} takes {} for a variable that is not set, and replaces it",
            code(reference)
        );
        let (span, escaped) = (start + span.start..start + span.end, format!("${reference}"));
        let fix = Fix::replace(format!("Write {}", code(&escaped)), span.clone(), escaped);
        Finding::new(RULE.name, Severity::Warning, span, message).with_fixes([fix])
    };
    arguments.map(report).collect()
}

fn changed_type(scalar: Node<'_>, variables: &Variables, file: File<'_>) -> Option<Finding> {
    let text = scalar.text();
    // Kustomize keeps the quotes around a text that could not stand without them.
    let is_written_bare = can_stand_bare(&text, false);
    let is_value = scalar.as_child()?.value == scalar;
    let result = filled(&text, variables).filter(|_| is_written_bare && is_value)?;
    let value = Reader::Kubectl.read(&result);
    if !matches!(value, Value::Bool(_)) && value.as_f64().is_none() {
        return None;
    }
    let context = Context::around(file, file.source.segment_at(scalar.span().start)?);
    let mut walker = Walker::new(file, &context);
    let place = walker.go_to(scalar);
    walker.expectation(&place).filter(|field| field.is_string_only() && !field.admits(&value, &result))?;
    let message = format!(
        "this loses any quotes before the Flux Kustomization {} fills it in, and becomes {}, but {} takes a string. Write {}",
        code(&variables.kustomization),
        described(&value),
        walker.path().shown(),
        whole_code(&format!("${{quote:=\"}}{text}${{quote:=\"}}")),
    );
    Some(Finding::new(RULE.name, Severity::Warning, scalar.span(), message))
}
