//! Places a finding about an object that a chart has rendered: at a value, or at the action that printed it.
//!
//! The check of a template in all its branches chooses the same places, so that a mistake that both see is told once.

use std::path::Path;
use std::sync::Arc;

use yamlens_consumers::chart::dependencies::Dependencies;
use yamlens_consumers::chart::layout::{CHART_FILE, VALUES_FILE, are_of_one_chart, is_named_like_values};
use yamlens_consumers::chart::values;
use yamlens_deploy::helm::has_default_release_name;
use yamlens_deploy::rendered::{Object, ObjectText, Part};
use yamlens_model::Finding;
use yamlens_model::finding::{LeadIn, RelatedKind};
use yamlens_model::value::{Content, FileRange, Origin, Step, Value};
use yamlens_workspace::{FileId, Lookup};

use super::object::piece_of;
use crate::Trait;
use crate::rules::template::misprinted;
use crate::rules::text::duplicate_key;

/// Whether a finding under a chart's defaults may well be cured by the values that it is installed with.
pub(super) fn is_left_to_the_installer(finding: &Finding, Part { value, is_key }: Part<'_>, object: &Object) -> bool {
    let is_open = |value: &Value| value.origin.steps().any(|step| *step == Step::LeftOpen);
    let is_collection = matches!(value.content, Content::List(_) | Content::Map(_));
    if Trait::Absence.holds_for(finding) || (Trait::NeedsWholeObject.holds_for(finding) && (is_key || is_collection)) {
        // A mapping that has no key of its own is marked at its first one.
        let holds_it =
            |holder: &&Arc<Value>| holder.entries().is_some_and(|it| it.values().any(|it| Arc::ptr_eq(it, value)));
        let holder = object.value.descendants().find(holds_it);
        return is_open(value) || holder.is_some_and(|holder| is_open(holder));
    }
    !is_key && !is_collection && (is_open(value) || value.text().is_some_and(has_default_release_name))
}

/// Whether a template has printed it from a document of a values file that Helm 3 does not read.
pub(super) fn is_from_later_document(value: &Value, lookup: &Lookup<'_>) -> bool {
    let is_in_values_file = value.origin.printing().is_some() && is_named_like_values(&value.origin.file);
    is_in_values_file && values::is_in_later_document(value, lookup)
}

/// Moves a finding that stands at the origin of a part to where it can be mended. Others stay where they are.
pub(super) fn relocated(
    placed: (FileId, Finding),
    Part { value, is_key }: Part<'_>,
    lookup: &Lookup<'_>,
) -> (FileId, Finding) {
    let origin = &value.origin;
    let included = origin.steps().find_map(|step| if let Step::Included(at) = step { Some(at) } else { None });
    let keyed_at = origin.steps().find_map(|step| if let Step::KeyedAt(at) = step { Some(at) } else { None });
    if let Some(key) = keyed_at.filter(|key| is_key && included.is_some_and(|action| action.file == key.file)) {
        return (key.file, placed.1.copied_to(key.span.clone()));
    }
    let printing = origin.printing();
    let blamed_part = if is_key { None } else { blamed_part(value, &placed.1, lookup) };
    let Some(action) = included.or(printing.map(|printing| &printing.at)) else {
        return match blamed_part {
            Some(given) => moved(placed, given.origin.range(), printed_by(origin.file), RelatedKind::Printed),
            None => placed,
        };
    };
    // The action can mend the type of what it prints, but not the words.
    let is_about_type = Trait::JudgesType.holds_for(&placed.1);
    let is_at_value = printing.is_some_and(|printing| match is_key {
        true => printing.key.is_none(),
        false => printing.is_serialised || !is_default(origin, &printing.at, lookup) || !is_about_type,
    });
    // `toYaml $` prints all the values, and none of them is the cause of that.
    let is_all_values = origin.key.is_none() && origin.span.is_empty();
    if is_at_value && !is_all_values {
        let (file, mut finding) = placed;
        if !printing.is_some_and(|printing| printing.is_serialised) {
            // Its quotes do not reach the manifest.
            finding.fixes.clear();
        }
        let finding = finding.with_lead_in(printed_by(action.file));
        return (file, finding.related_to(Some(action.file.to_path_buf()), action.span.clone(), RelatedKind::Printed));
    }
    match printing.and_then(|printing| printing.key.as_ref()) {
        Some(key) if is_key && key.file == action.file => placed,
        _ => match blamed_part {
            Some(part) => {
                let at_part = moved(placed, part.origin.range(), printed_by(action.file), RelatedKind::Printed);
                linked_to_include(at_part, included)
            }
            None if printing.is_some() && !is_key => {
                moved(placed, action.clone(), LeadIn::Output, RelatedKind::ValueSource)
            }
            None if !is_key && !is_about_type && is_written_in_helper(value, action, lookup) => {
                linked_to_include(placed, Some(action))
            }
            None => moved(placed, action.clone(), LeadIn::Output, RelatedKind::Printed),
        },
    }
}

/// The link also keeps the template's own check from reporting the mistake again at that action.
fn linked_to_include((file, mut finding): (FileId, Finding), action: Option<&FileRange>) -> (FileId, Finding) {
    if let Some(action) = action {
        finding = finding.related_to(Some(action.file.to_path_buf()), action.span.clone(), RelatedKind::Included);
    }
    (file, finding)
}

fn parts_of(origin: &Origin) -> impl Iterator<Item = &Arc<Value>> {
    origin.steps().filter_map(|step| if let Step::MadeFrom(value) = step { Some(value) } else { None })
}

/// Of the values in a scalar of a template, the one that spoils it, or else the first that is none of the chart's own.
fn blamed_part<'a>(scalar: &'a Value, finding: &Finding, lookup: &Lookup<'_>) -> Option<&'a Arc<Value>> {
    let (origin, whole) = (&scalar.origin, scalar.text().unwrap_or_default());
    let spoils_it = |part: &&Arc<Value>| part.text().is_some_and(|text| whole.contains(text) && finding.respells(text));
    let is_given = |part: &&Arc<Value>| !is_default(&part.origin, &origin.range(), lookup);
    parts_of(origin).find(spoils_it).or_else(|| parts_of(origin).find(is_given))
}

/// Whether a scalar stands just as it is printed in a named template of the chart that has this action.
fn is_written_in_helper(scalar: &Value, action: &FileRange, lookup: &Lookup<'_>) -> bool {
    let origin = &scalar.origin;
    let is_written =
        |text: String| text.get(origin.span.clone()).map(|it| it.trim_matches(['"', '\''])) == scalar.text();
    are_of_one_chart(&origin.file, &action.file) && lookup.read(&origin.file).is_ok_and(is_written)
}

/// Whether a value is in the values.yaml or the Chart.yaml of the chart that prints it, or of one of its subcharts.
fn is_default(value: &Origin, printed_at: &FileRange, lookup: &Lookup<'_>) -> bool {
    if !value.file.ends_with(VALUES_FILE) && !value.file.ends_with(CHART_FILE) {
        return false;
    }
    let owner = value.file.parent().unwrap_or(&value.file);
    let has_it = |chart: &Path| {
        chart == owner || Dependencies::of(chart, lookup).all.iter().any(|subchart| owner.starts_with(&subchart.folder))
    };
    printed_at.file.ancestors().filter(|folder| folder.ends_with("templates")).filter_map(Path::parent).any(has_it)
}

/// A field that is lacking because a template has printed an empty value there is reported at that value.
pub(super) fn at_empty_value(finding: &Finding, text: &ObjectText<'_>) -> Option<(FileId, Finding)> {
    let origin = &piece_of(&finding.related_place(&RelatedKind::EmptyField)?.span, text)?.origin.value.origin;
    let action = &origin.printing().filter(|printing| !printing.is_serialised)?.at;
    let span = if origin.span.is_empty() { origin.key.clone()? } else { origin.span.clone() };
    let finding = finding.copied_to(span).with_lead_in(printed_by(action.file));
    Some((origin.file, finding.related_to(Some(action.file.to_path_buf()), action.span.clone(), RelatedKind::Printed)))
}

fn printed_by(template: FileId) -> LeadIn {
    LeadIn::ChartTemplate(template.file_name().unwrap_or_default().to_string_lossy().into_owned())
}

/// `kind` says what the place that it comes from is.
fn moved((file, finding): (FileId, Finding), to: FileRange, lead_in: LeadIn, kind: RelatedKind) -> (FileId, Finding) {
    let link = (file != to.file).then(|| file.to_path_buf());
    (to.file, finding.copied_to(to.span).with_lead_in(lead_in).related_to(link, finding.span, kind))
}

/// The harm that no rule sees in the final object: a key that was printed twice, or an action that was never run.
pub(super) fn findings(
    text: &ObjectText<'_>,
    object: &Object,
    is_post_rendered: bool,
    lookup: &Lookup<'_>,
) -> Vec<(FileId, Finding)> {
    // These hand their values on to another chart, which may give them to `tpl`.
    let has_own_values =
        matches!(object.kind(), "HelmRelease" | "Application" | "ApplicationSet" | "CustomResourceDefinition");
    let mut findings = Vec::new();
    for Part { value, is_key } in text.map.pieces().iter().map(|piece| piece.origin) {
        if is_key {
            findings.extend(value.origin.steps().find_map(|step| match step {
                Step::Repeated(repeat) => {
                    Some((repeat.at.file, duplicate_key::printed_twice(repeat, is_post_rendered)))
                }
                _ => None,
            }));
        } else if !has_own_values && let Some(printing) = value.origin.printing() {
            let finding = value.text().and_then(|text| misprinted::unrun_action(text, &value.origin, printing, lookup));
            findings.extend(finding.map(|finding| (value.origin.file, finding)));
        }
    }
    findings
}
