use std::collections::BTreeMap;

use yamlens_deploy::flux::envsubst::references;
use yamlens_deploy::rendered::Unset;
use yamlens_model::finding::{Advice, Caveat, LeadIn, RelatedKind};
use yamlens_model::value::{Content, FileRange, Origin, Substitution, Value, VariableSource};
use yamlens_model::wording::{code, whole_code};
use yamlens_model::{Finding, Fix, Severity, Span};
use yamlens_syntax::Style;
use yamlens_workspace::{FileId, Lookup};

use crate::Rule;
use crate::rules::repeats::{Placed, lower_all_but_first};

pub(super) const RULE: Rule = Rule {
    name: "changed-by-flux",
    summary: "Flux's `postBuild` substitution makes something else of a value than was meant.",
    why: "Kustomize writes `\"${PORT}\"` without its quotes, and Flux fills it in and parses it again, so a field for text\n\
          gets a number. A tag or a block scalar does not help. Let Flux put the quotes in:\n\
          `${quote:=\"}${PORT}${quote:=\"}`. Flux also removes a variable that is not set, such as a script's `${1}`, and\n\
          fails on one that it cannot parse, such as `${a.b}`. From Flux 2.9 on, an unset variable fails the build too.\n\
          One in a comment or in the description of a CRD is a hint. So are the further places of one variable, and all\n\
          but the first where a deployment lacks four or more, or several in one text.\n\
          Write `$${1}`, or annotate the object with\n\
          `kustomize.toolkit.fluxcd.io/substitute: disabled`.",
    example: [
        "app.yaml",
        "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: apps}\nspec:\n  interval: 1h\n  prune: true\n  sourceRef: {kind: GitRepository, name: flux-system}\n  postBuild: {substitute: {ZONE: north}}\n---\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: scripts}\ndata:\n  greet.sh: echo ${1} from ${ZONE}\n",
        "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: apps}\nspec:\n  interval: 1h\n  prune: true\n  sourceRef: {kind: GitRepository, name: flux-system}\n  postBuild: {substitute: {ZONE: north}}\n---\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: scripts}\ndata:\n  greet.sh: echo $${1} from ${ZONE}\n",
    ],
    traits: &[],
    checks: &[],
};

/// So many names that are not set have one cause: a source of variables is lacking, or a text is not for Flux.
const MIN_NAMES_OF_ONE_CAUSE: usize = 4;

/// For one deployment. The first place of each mistake has the warning, and the others get hints.
pub(super) fn all_unset(all: &[Unset], lookup: &Lookup<'_>) -> Vec<Placed> {
    let mut findings = Vec::new();
    let mut by_name: BTreeMap<&str, Vec<Placed>> = BTreeMap::new();
    for variable in all {
        let places = if variable.is_in_prose { &mut findings } else { by_name.entry(&variable.written).or_default() };
        places.push((variable.at.file, unset(variable, lookup)));
    }
    let other_names = by_name.len().saturating_sub(1);
    let mut mistakes: Vec<Vec<Placed>> = by_name.into_values().collect();
    let is_one_text = other_names > 0 && all.iter().all(|variable| variable.at == all[0].at);
    let has_one_cause = is_one_text || mistakes.len() >= MIN_NAMES_OF_ONE_CAUSE;
    if has_one_cause {
        mistakes = vec![mistakes.concat()];
    }
    for mut places in mistakes {
        lower_all_but_first(&mut places);
        let sentence = match places.len() - 1 {
            _ if has_one_cause && other_names == 1 => Some("So it is with one more variable".to_owned()),
            _ if has_one_cause => Some(format!("So it is with {other_names} more variables")),
            0 => None,
            1 => Some("One more place has it".to_owned()),
            others => Some(format!("{others} more places have it")),
        };
        places[0].1.advice.extend(sentence.map(Advice::Sentence));
        findings.extend(places);
    }
    findings
}

fn unset(Unset { at, by, written, occurrence, is_in_prose }: &Unset, lookup: &Lookup<'_>) -> Finding {
    let (by, reference) = (code(by), code(written));
    let statement =
        format!("the Flux Kustomization {by} takes {reference} for a variable that is not set, and replaces it");
    let severity = if *is_in_prose { Severity::Hint } else { Severity::Warning };
    at_reference(Finding::new(RULE.name, severity, at.span.clone(), statement), written, *occurrence, at, lookup)
}

pub(super) fn unparsed(by: &str, written: &str, at: &FileRange, severity: Severity, lookup: &Lookup<'_>) -> Finding {
    let statement =
        format!("the Flux Kustomization {} cannot parse {} as a variable, and fails", code(by), code(written));
    at_reference(Finding::new(RULE.name, severity, at.span.clone(), statement), written, 0, at, lookup)
}

/// Narrows a finding from a scalar to a reference in it, and offers to escape that.
fn at_reference(finding: Finding, reference: &str, occurrence: usize, at: &FileRange, lookup: &Lookup<'_>) -> Finding {
    let text = lookup.read(&at.file).unwrap_or_default();
    // A generator takes a whole file, which has no span of its own.
    let scalar = if at.span == (0..0) { &text } else { text.get(at.span.clone()).unwrap_or_default() };
    let mut alike = references(scalar).into_iter().filter(|found| scalar[found.span.clone()] == *reference);
    let Some(found) = alike.nth(occurrence) else { return finding };
    let span = at.span.start + found.span.start..at.span.start + found.span.end;
    let fix = Fix::replace(format!("Write {}", code(&format!("${reference}"))), span.start..span.start, "$");
    Finding { span, ..finding }.with_fixes([fix])
}

pub(super) fn not_yaml(substitution: &Substitution, at: &FileRange, lookup: &Lookup<'_>) -> Finding {
    let statement = "that is not YAML where it stands, so Flux fails".into();
    let finding =
        after_filling(Finding::new(RULE.name, Severity::Error, at.span.clone(), statement), substitution, at.file);
    with_quotes(finding, substitution, &lookup.read(&at.file).unwrap_or_default())
}

/// The finding for a value that a `#` in one of its variables cuts short.
pub(crate) fn cut(substitution: &Substitution, value: &Value, lookup: &Lookup<'_>) -> Option<Finding> {
    let Substitution { after, is_bare, .. } = substitution;
    let is_cut = *is_bare && (after.starts_with('#') || after.contains(" #")) && !after.starts_with(['"', '\'']);
    if !is_cut || matches!(value.content, Content::Unknown(_)) {
        return None;
    }
    let finding =
        Finding::new(RULE.name, Severity::Warning, value.origin.span.clone(), "its `#` starts a comment".into());
    let text = lookup.read(&value.origin.file).unwrap_or_default();
    Some(with_quotes(after_filling(finding, substitution, value.origin.file), substitution, &text))
}

/// Makes a finding of this rule out of what another rule says of a value that Flux has filled in. `None` if a variable
/// that is not set is the cause, since that has its own finding.
pub(crate) fn refused(
    mut finding: Finding,
    quotes_cure_it: bool,
    substitution: &Substitution,
    origin: &Origin,
    file_text: &str,
) -> Option<Finding> {
    if substitution.variables.iter().any(|variable| variable.source == VariableSource::Unset) {
        return None;
    }
    finding.rule = RULE.name;
    finding.fixes.clear();
    let finding = after_filling(finding, substitution, origin.file);
    Some(if quotes_cure_it && origin.inside.is_none_or(|style| style == Style::Literal) {
        with_quotes(finding, substitution, file_text)
    } else {
        finding
    })
}

fn after_filling(finding: Finding, substitution: &Substitution, file: FileId) -> Finding {
    let (by, result) = (code(&substitution.by), code(&substitution.after));
    let how = if substitution.is_bare { ", with no quotes" } else { "" };
    let mut finding =
        finding.with_lead_in(LeadIn::Step(format!("the Flux Kustomization {by} fills this in as {result}{how}")));
    if !substitution.is_certain {
        finding.add_caveat(Caveat::UnseenInput);
    }
    for at in substitution.variables.iter().filter_map(|variable| variable.at.as_ref()) {
        let path = if at.file == file { None } else { Some(at.file.to_path_buf()) };
        finding = finding.related_to(path, at.span.clone(), RelatedKind::Variable);
    }
    finding
}

/// Adds the cure in which Flux itself puts quotes around the value.
fn with_quotes(finding: Finding, substitution: &Substitution, file_text: &str) -> Finding {
    if !substitution.is_bare || substitution.after.contains(['"', '\\']) {
        return finding;
    }
    let quoted = format!("${{quote:=\"}}{}${{quote:=\"}}", substitution.before);
    let finding = finding.with_advice(Advice::Sentence(format!("Write {}", whole_code(&quoted))));
    let span = finding.span.clone();
    if file_text.get(span.clone()).map(|written| written.trim_matches(['"', '\''])) != Some(&substitution.before) {
        return finding;
    }
    let spelling = if is_in_brackets(&span, file_text) { format!("'{}'", quoted.replace('\'', "''")) } else { quoted };
    finding.with_fixes([Fix::replace("Have Flux put quotes around it", span, spelling)])
}

/// Between brackets, a text with braces cannot stand bare. Kustomize drops the quotes again.
fn is_in_brackets(span: &Span, file_text: &str) -> bool {
    let before = file_text[..span.start].rsplit('\n').next().unwrap_or_default();
    before.contains(['[', '{']) || file_text[span.end..].trim_start().starts_with([',', ']', '}'])
}
