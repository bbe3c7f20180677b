//! What the steps on a value's way add to its findings: the cause that they explain, and the harm that they do.

use yamlens_consumers::{Context, Walker};
use yamlens_deploy::rendered::ObjectText;
use yamlens_model::file::File;
use yamlens_model::finding::{Advice, Caveat, LeadIn, RelatedKind};
use yamlens_model::value::{Content, Step, Value};
use yamlens_model::{Finding, FixKind};
use yamlens_schema::Format;
use yamlens_workspace::FileId;

use crate::rules::build::changed_by_flux;
use crate::rules::scalar::{lost_text, type_mismatch};

/// `placed` is `judged` at the origin of `value`, in a file with this text. `None` if another finding has the cause.
pub(super) fn explained(mut placed: Finding, judged: &Finding, value: &Value, file_text: &str) -> Option<Finding> {
    let quotes_cure_it = judged.fixes.iter().any(|fix| fix.kind == FixKind::Quote);
    for step in value.origin.steps() {
        match step {
            Step::Substituted(substitution) => {
                return changed_by_flux::refused(placed, quotes_cure_it, substitution, &value.origin, file_text);
            }
            Step::InheritedQuotes => {
                placed.fixes.clear();
                let cause = LeadIn::Step("Kustomize gives this value the quotes of the one that it replaces".into());
                let cure = Advice::Sentence("Remove the quotes there, or use a JSON patch".into());
                return Some(placed.with_lead_in(cause).with_advice(cure));
            }
            Step::Parameter => {
                // Its quotes are gone before Helm sees it.
                placed.fixes.clear();
                if matches!(value.content, Content::Number(_) | Content::Bool(_)) {
                    let cause = LeadIn::Step("`--set` gives this value its type, with or without quotes".into());
                    let cure = "Argo CD keeps it as text with `forceString: true`, and helmfile under `setString`";
                    placed = placed.with_lead_in(cause).with_advice(Advice::Sentence(cure.into()));
                }
            }
            Step::MayInheritQuotes if quotes_cure_it => placed.add_caveat(Caveat::MayInheritQuotes),
            Step::Copied(by) => {
                // The value may be right where it is written, so a fix there is not the cure.
                placed.fixes.clear();
                let path = Some(by.file.to_path_buf()).filter(|_| by.file != value.origin.file);
                placed = placed.related_to(path, by.span.clone(), RelatedKind::Copy);
            }
            _ => {}
        }
    }
    Some(placed)
}

/// The harm that no rule sees in the final object, since its value is a sound one. `file` is that object's text.
pub(super) fn findings(text: &ObjectText<'_>, file: File<'_>) -> Vec<(FileId, Finding)> {
    let mut findings = Vec::new();
    for piece in text.map.pieces().iter().filter(|piece| !piece.origin.is_key) {
        let (value, origin) = (piece.origin.value, &piece.origin.value.origin);
        let finding = origin.steps().find_map(|step| match (step, &value.content) {
            (Step::Substituted(substitution), _) => changed_by_flux::cut(substitution, value, file.lookup),
            (Step::Emptied, _) => Some(type_mismatch::emptied(origin)),
            (Step::Respelt(written), Content::Text(printed)) if !takes_time(piece.span.start, file) => {
                lost_text::respelt(written, printed, origin)
            }
            _ => None,
        });
        findings.extend(finding.map(|finding| (origin.file, finding)));
    }
    findings
}

/// A field for a time takes any spelling of it, and a status is not sent at all.
fn takes_time(offset: usize, file: File<'_>) -> bool {
    let Some(scalar) = file.source.leaf_at(offset) else { return false };
    let context = Context::around(file, 0);
    let mut walker = Walker::new(file, &context);
    let place = walker.go_to(scalar);
    walker.path().keys().next() == Some("status")
        || walker.expectation(&place).is_some_and(|expectation| expectation.accepts.format == Format::Time)
}
