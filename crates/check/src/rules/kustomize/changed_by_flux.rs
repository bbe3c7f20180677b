use std::cell::LazyCell;

use yamlens_consumers::Context;
use yamlens_consumers::kustomize::{MAX_SEARCHED_BYTES, Role, role};
use yamlens_deploy::patching::patches::Patches;
use yamlens_deploy::patching::tree::{Leaf, Tree};
use yamlens_deploy::variables::filling::{Filling, Outcome, substituted_scalars};
use yamlens_deploy::variables::mentions_switch;
use yamlens_deploy::variables::substitution::{Operator, Reference, references};
use yamlens_deploy::variables::variables::{Variables, may_have_hidden_variables, variables_for};
use yamlens_model::file::File;
use yamlens_model::wording::{code, whole_code};
use yamlens_model::{Finding, Fix, FixKind, RelatedKind, Severity};
use yamlens_syntax::Node;
use yamlens_workspace::joined;

use crate::Rule;
use crate::rules::Check;

pub(super) const RULE: Rule = Rule {
    name: "changed-by-flux",
    summary: "Flux's `postBuild` substitution makes something else of a value than was meant.",
    why: "Kustomize writes `\"${PORT}\"` without its quotes, and Flux fills it in and parses it again, so a field for text\n\
          gets a number. A tag or a block scalar does not help. Let Flux put the quotes in:\n\
          `${quote:=\"}${PORT}${quote:=\"}`. Flux also removes a variable that is not set, such as a script's `${1}`, and\n\
          fails on one that it cannot parse, such as `${a.b}`. Write `$${1}`, or annotate the object with\n\
          `kustomize.toolkit.fluxcd.io/substitute: disabled`.",
    example: [
        "app.yaml",
        "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nspec:\n  path: ./\n  postBuild: {substitute: {ZONE: north}}\n---\napiVersion: v1\nkind: ConfigMap\ndata:\n  greet.sh: echo ${1} from ${ZONE}\n",
        "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nspec:\n  path: ./\n  postBuild: {substitute: {ZONE: north}}\n---\napiVersion: v1\nkind: ConfigMap\ndata:\n  greet.sh: echo $${1} from ${ZONE}\n",
    ],
    // The engine calls `report_filling` for what comes of the variables that are known.
    traits: &[],
    checks: &[Check::File(check)],
};

fn check(file: File<'_>, context: &Context) -> Vec<Finding> {
    let patches = Patches::of(file, context);
    let is_searched = file.folder().is_some() && file.source.rope().len_bytes() <= MAX_SEARCHED_BYTES;
    if !is_searched || matches!(role(file, context), Role::Other) || !patches.leave_substitution_on() {
        return Vec::new();
    }
    let judge = Judge { file, has_hidden_variables: LazyCell::new(Box::new(|| may_have_hidden_variables(file))) };
    let mut scalars = substituted_scalars(file.source);
    let mut findings = Vec::new();
    if let Some(kustomization) = &patches.kustomization {
        scalars.retain(|scalar| is_in_content(*scalar) && !mentions_switch(kustomization));
        findings.extend(judge.generated_files(kustomization));
    }
    findings.extend(scalars.into_iter().flat_map(|scalar| judge.scalar(scalar)));
    findings
}

/// Whether a scalar of a kustomization is a patch or a ConfigMap's value. A Secret's are in base64 when Flux gets them.
fn is_in_content(scalar: Node<'_>) -> bool {
    let upwards = std::iter::successors(Some(scalar), |node| node.parent());
    let keys: Vec<_> = upwards.filter_map(|node| Some(node.as_child()?.key?.text())).collect();
    matches!(keys.as_slice(), [inner, outer] if inner == "patch" || (inner == "literals" && outer == "configMapGenerator"))
}

struct Judge<'a> {
    file: File<'a>,
    has_hidden_variables: LazyCell<bool, Box<dyn FnOnce() -> bool + 'a>>,
}

impl Judge<'_> {
    fn scalar(&self, scalar: Node<'_>) -> Vec<Finding> {
        let (written, start) = (scalar.written(), scalar.span().start);
        let report = |reference: Reference<'_>| {
            let (severity, message) = self.objection(&reference, written)?;
            let span = start + reference.span.start..start + reference.span.end;
            let title = format!("Write {}", code(&format!("${}", &written[reference.span])));
            let fix = Fix::replace(title, span.start..span.start, "$");
            Some(Finding::new(RULE.name, severity, span, message).with_fixes([fix]))
        };
        references(written).into_iter().filter_map(report).collect()
    }

    /// Each file of a `configMapGenerator` has at most one finding, at its entry.
    fn generated_files(&self, kustomization: &Tree) -> Vec<Finding> {
        let is_on = |generator: &Tree| {
            !mentions_switch(generator) && !kustomization.get("generatorOptions").is_some_and(mentions_switch)
        };
        let generators = kustomization.items_of("configMapGenerator").iter().filter(|generator| is_on(generator));
        let entries = generators.flat_map(|generator| generator.items_of("files")).filter_map(|entry| entry.leaf());
        let report = |entry: &Leaf| {
            let name = entry.text.split_once('=').map_or(&*entry.text, |(_, path)| path);
            let path = joined(self.file.folder()?, name);
            let text = self.file.lookup.read(&path).ok()?;
            let objections =
                references(&text).into_iter().filter_map(|it| Some((self.objection(&it, &text)?, it.span)));
            let ((severity, message), span) =
                objections.min_by_key(|((severity, _), _)| std::cmp::Reverse(*severity))?;
            let finding =
                Finding::new(RULE.name, severity, entry.span.clone(), format!("in {}, {message}", code(name)));
            Some(finding.related_to(Some(path), span, RelatedKind::Occurrence))
        };
        entries.filter_map(report).collect()
    }

    /// What is wrong with a reference in `text`, for the first Kustomization for which something is.
    fn objection(&self, reference: &Reference<'_>, text: &str) -> Option<(Severity, String)> {
        variables_for(self.file).iter().find_map(|variables| {
            let (builder, written) = (code(&variables.kustomization), code(&text[reference.span.clone()]));
            if reference.operator == Operator::Invalid {
                // With no variable at all, Flux does not look.
                let is_sure = !variables.values.is_empty() && !variables.is_patched;
                let message =
                    format!("the Flux Kustomization {builder} cannot parse {written} as a variable, and fails");
                return Some((if is_sure { Severity::Error } else { Severity::Warning }, message));
            }
            let is_unset = !variables.values.contains_key(reference.name);
            let has_default = matches!(reference.operator, Operator::Default(_));
            let is_blanked = || !has_default && !variables.has_unseen && !*self.has_hidden_variables;
            (is_unset && (is_for_another(reference.name, text) || is_blanked())).then(|| {
                let message = format!(
                    "the Flux Kustomization {builder} takes {written} for a variable that is not set, and replaces it"
                );
                (Severity::Warning, message)
            })
        })
    }
}

/// Whether a name is surely not meant for Flux: a script's argument, one of Grafana's own, or one that the script sets.
fn is_for_another(name: &str, text: &str) -> bool {
    let sets_it = |line: &str| {
        let line = line.trim_start();
        let statement = ["export ", "local ", "readonly "].iter().find_map(|it| line.strip_prefix(it)).unwrap_or(line);
        let value = statement.strip_prefix(name).and_then(|rest| rest.strip_prefix('='));
        let is_loop =
            line.strip_prefix("for ").and_then(|it| it.strip_prefix(name)).is_some_and(|it| it.starts_with(" in "));
        is_loop || value.is_some_and(|value| !value.contains(&format!("${{{name}")))
    };
    name.starts_with(|c: char| c.is_ascii_digit()) || name.starts_with("__") || text.lines().any(sets_it)
}

/// The finding for a scalar that is filled in. `judged` is what the usual rules say of the result.
pub(crate) fn report_filling(
    scalar: Node<'_>,
    filling: &Filling,
    judged: Option<&Finding>,
    variables: &Variables,
) -> Option<Finding> {
    let (mut severity, what, quotes_cure_it) = match (&filling.outcome, judged) {
        (Outcome::NotYaml, _) => (Severity::Error, "that is not YAML where it stands, so Flux fails".into(), true),
        (Outcome::Cut, _) => (Severity::Warning, "its `#` starts a comment".into(), true),
        (Outcome::Value(_), Some(found)) => {
            let quotes_cure_it = found.fixes.iter().any(|fix| fix.kind == FixKind::Quote);
            (found.severity(), found.message(), quotes_cure_it)
        }
        (Outcome::Value(_), None) => return None,
    };
    let text = scalar.text();
    let used: Vec<_> = references(&text).iter().map(|reference| variables.values.get(reference.name)).collect();
    // The cluster's ConfigMap may differ from the repository's, and Flux handles an object's own metadata itself.
    let is_written_out = used.iter().all(|variable| variable.is_some_and(|it| it.config_map.is_none()));
    let metadata = scalar.parent().and_then(Node::parent).filter(|it| it.parent().is_some_and(Node::is_root));
    let is_metadata = metadata.and_then(|it| it.as_child()?.key).is_some_and(|key| key.text() == "metadata");
    if !is_written_out || variables.is_patched || is_metadata {
        severity = severity.min(Severity::Warning);
    }

    let (builder, result) = (code(&variables.kustomization), code(&filling.text));
    let how = if filling.is_bare { ", with no quotes" } else { "" };
    let mut message = format!("the Flux Kustomization {builder} fills this in as {result}{how}, and {what}");
    let mut fix = None;
    if quotes_cure_it && filling.is_bare && !filling.text.contains(['"', '\\']) {
        let quoted = format!("${{quote:=\"}}{text}${{quote:=\"}}");
        message += &format!(". Write {}", whole_code(&quoted));
        let spelling = if scalar.in_flow() { format!("'{}'", quoted.replace('\'', "''")) } else { quoted };
        let is_one_line = !scalar.written().contains('\n') && scalar.tag_span().is_none();
        fix = is_one_line.then(|| Fix::replace("Have Flux put quotes around it", scalar.span(), spelling));
    }
    let mut finding = Finding::new(RULE.name, severity, scalar.span(), message).with_fixes(fix);
    for variable in used.into_iter().flatten() {
        if let Some(span) = &variable.span {
            finding = finding.related_to(Some(variable.file.clone()), span.clone(), RelatedKind::Variable);
        }
    }
    Some(finding)
}
