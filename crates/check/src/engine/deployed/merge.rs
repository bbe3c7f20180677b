//! Weighs a file's own findings against what its deployments make of it.
//!
//! Where both see a mistake, the file's own finding stays, since it knows the layout and has the better fix. Where only
//! the file's own check sees one, the final objects tell whether the value gets that far.

use std::cell::LazyCell;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use yamlens_model::file::File;
use yamlens_model::finding::{Caveat, Consequence, Related, RelatedKind};
use yamlens_model::usage::Role;
use yamlens_model::value::{Content, FileRange, Step, Value};
use yamlens_model::{Finding, Severity, Span};
use yamlens_syntax::{Kind, Node, Style};
use yamlens_workspace::FileId;

use super::Deployed;
use crate::Trait;
use crate::rules::reference::unresolved_reference;
use crate::rules::scalar::{ambiguous_number, type_mismatch};

/// Kustomize drops an object that has this annotation.
const LOCAL_CONFIG: &str = "config.kubernetes.io/local-config";

pub(in crate::engine) fn merge(own: &mut Vec<Finding>, file: File<'_>) {
    let Some(path) = file.path.filter(|_| file.usage().is_in_cluster()) else { return };
    let deployed = Deployed::of(file);
    let rope = file.source.rope();
    // The file may have been saved again between its own check and that of its deployments.
    let fits = |finding: &&Finding| rope.get_byte_slice(finding.span.clone()).is_some();
    let mut of_objects: Vec<Finding> = deployed.findings.iter().filter(fits).cloned().collect();

    for finding in own.iter_mut().chain(&mut of_objects) {
        if is_about_overridden_default(finding, &deployed, path) {
            finding.add_caveat(Caveat::DefaultOverridden);
        }
    }

    if file.usage().is_kustomized() {
        let arrivals = LazyCell::new(|| Arrivals::of(&deployed, FileId::new(path)));
        own.retain_mut(|finding| {
            let twin =
                overlapping(&of_objects, finding).map(|index| &of_objects[index]).find(|it| it.rule == finding.rule);
            match twin {
                // One that has a caveat knows better what becomes of the value.
                Some(twin) => twin.caveats.is_empty(),
                None => !Trait::JudgesFields.holds_for(finding) || still_holds(finding, &arrivals, &deployed, file),
            }
        });
    }

    if file.usage().has(Role::Chart) {
        own.retain(|finding| !claims_stop_in_vain(finding, &deployed) && !is_told_at_its_cause(finding, &deployed));
        own.retain(|finding| {
            overlapping(&of_objects, finding).next().is_some()
                || caveat_from_releases(finding, &deployed).is_some()
                || !is_refuted(finding, &deployed, path)
        });
    }

    for finding in own.iter_mut() {
        if let Some(dropped) = dropping_of(finding, &of_objects) {
            finding.consequence = None;
            finding.add_caveat(dropped);
        }
        let caveat = caveat_from_releases(finding, &deployed);
        // A call of a template may bring a dangling name to the same place.
        let is_about_name = |index: usize| unresolved_reference::RULE.reported(&of_objects[index]);
        if let Some(caveat) = caveat.filter(|_| overlapping(&of_objects, finding).all(is_about_name)) {
            finding.add_caveat(caveat);
        }
    }

    let mut is_said = vec![false; of_objects.len()];
    own.retain(|finding| {
        let mut is_outranked = false;
        for index in overlapping(&of_objects, finding) {
            let rival = &of_objects[index];
            // What a mapping lacks is marked at its key, and has nothing to do with that key's own faults.
            if Trait::Absence.holds_for(rival) != Trait::Absence.holds_for(finding) {
                continue;
            }
            // Only the release knows which chart gets the value.
            let knows_better = rival.rule == finding.rule && rival.caveats.contains(&Caveat::QuotedByChart);
            if finding.severity() >= rival.severity() && !knows_better {
                is_said[index] = true;
            } else {
                is_outranked |= rival.span.start == finding.span.start;
            }
        }
        !is_outranked
    });
    let mut said = is_said.into_iter();
    of_objects.retain(|_| said.next() == Some(false));
    own.append(&mut of_objects);
}

/// The caveat that the same finding has in a final object, if its deployment leaves the field out.
fn dropping_of(finding: &Finding, of_objects: &[Finding]) -> Option<Caveat> {
    let twins = overlapping(of_objects, finding).map(|index| &of_objects[index]).filter(|it| it.rule == finding.rule);
    twins.flat_map(|twin| &twin.caveats).find(|caveat| matches!(caveat, Caveat::FieldDropped(_))).cloned()
}

/// A template's own check does not see what other templates do to the values. The rendering of the whole chart does.
fn claims_stop_in_vain(finding: &Finding, deployed: &Deployed) -> bool {
    let is_of_defaults = finding.lead_ins.is_empty() && !finding.caveats.contains(&Caveat::NotRendered);
    let is_claim = finding.consequence == Some(Consequence::HelmStops) && is_of_defaults;
    let (start, end) = (deployed.original_offset(finding.span.start), deployed.original_offset(finding.span.end));
    let is_as_rendered = start.zip(end).is_some_and(|(start, end)| start + finding.span.len() == end);
    deployed.is_rendered_whole && is_claim && is_as_rendered
}

fn is_told_at_its_cause(finding: &Finding, deployed: &Deployed) -> bool {
    let start = deployed.original_offset(finding.span.start);
    start.is_some_and(|start| deployed.faulty_includes.contains(&(finding.rule, start)))
}

/// Whether an action whose output seems to have the wrong type prints a value that another template has changed.
fn is_refuted(finding: &Finding, deployed: &Deployed, template: &Path) -> bool {
    let is_claim = type_mismatch::RULE.reported(finding) && finding.severity() == Severity::Error;
    let Some(start) = deployed.original_offset(finding.span.start).filter(|_| is_claim) else { return false };
    let values = deployed.objects.iter().flat_map(|object| object.value.descendants());
    let is_printed_there = |value: &&Arc<Value>| {
        value.origin.printing().is_some_and(|it| it.at.span.start == start && *it.at.file == *template)
    };
    let mut printed = values.filter(is_printed_there).peekable();
    let is_quoted_text = |value: &Arc<Value>| value.is_quoted && value.text().is_some_and(|text| !text.is_empty());
    let wants_quotes = finding.expected.is_none_or(|expected| expected.string);
    wants_quotes && printed.peek().is_some() && printed.all(is_quoted_text)
}

/// Whether it judges what a field gets from a default that no release leaves as it is.
fn is_about_overridden_default(finding: &Finding, deployed: &Deployed, file: &Path) -> bool {
    let is_marked = |default: &FileRange| {
        *default.file == *file && deployed.original_offset(finding.span.start) == Some(default.span.start)
    };
    let is_source = |default: &FileRange| {
        let source = finding.related_place(&RelatedKind::ValueSource);
        source.is_some_and(|it| it.path.as_deref() == Some(&default.file) && it.span == default.span)
    };
    Trait::JudgesFields.holds_for(finding)
        && deployed.overridden_defaults.iter().any(|it| is_marked(it) || is_source(it))
}

/// What the releases show that a file's own check has only guessed from a chart's default, or from a key's name.
fn caveat_from_releases(finding: &Finding, deployed: &Deployed) -> Option<Caveat> {
    let is_at = |related: &Related, default: &FileRange| {
        related.path.as_deref() == Some(&default.file) && related.span == default.span
    };
    if finding.related.iter().any(|related| deployed.overridden_defaults.iter().any(|default| is_at(related, default)))
    {
        return Some(Caveat::DefaultOverridden);
    }
    // A release that lacked the value would have a finding of its own here.
    if deployed.is_released && finding.caveats.contains(&Caveat::ValueMayBeGiven) {
        return Some(Caveat::DefaultOverridden);
    }
    let is_guess = finding.severity() == Severity::Warning && Trait::JudgesFields.holds_for(finding);
    // A zero before it changes the number, whatever takes it.
    let keeps_its_number = !ambiguous_number::RULE.reported(finding) && !Trait::BlamesDeclaredTool.holds_for(finding);
    let is_typed =
        || deployed.original_offset(finding.span.start).is_some_and(|it| deployed.typed_values.contains(&it));
    (is_guess && keeps_its_number && is_typed()).then_some(Caveat::TypedByChart)
}

/// The positions of the findings at the same place, or at the anchor of an alias. `sorted` is in order.
fn overlapping<'a>(sorted: &'a [Finding], finding: &'a Finding) -> impl Iterator<Item = usize> {
    let related = finding.related.iter().filter(|related| related.path.is_none()).map(|related| &related.span);
    [&finding.span].into_iter().chain(related).flat_map(|span: &Span| {
        let end = sorted.partition_point(|other| other.span.start < span.end.max(span.start + 1));
        (0..end).rev().take_while(|index| sorted[*index].span.end.max(sorted[*index].span.start + 1) > span.start)
    })
}

/// For a finding about a field that no final object has too. It may give the finding a caveat.
fn still_holds(
    finding: &mut Finding,
    arrivals: &LazyCell<Arrivals, impl FnOnce() -> Arrivals>,
    deployed: &Deployed,
    file: File<'_>,
) -> bool {
    if Trait::Absence.holds_for(finding) {
        return false;
    }
    if finding.severity() == Severity::Hint {
        return true;
    }
    let Some(leaf) = finding.span.clone().find_map(|offset| file.source.leaf_at(offset)) else { return true };
    let document = leaf.ancestors().last().unwrap_or(leaf);
    // A finding with no judge is about how Kustomize reads the file, wherever the value goes after that.
    let is_about_arrival =
        finding.consequence.is_some() || finding.expected.is_some() || Trait::Structure.holds_for(finding);
    if is_about_arrival && is_local_config(document) {
        return false;
    }
    let Some(start) = deployed.original_offset(leaf.span().start) else { return true };
    if !is_about_arrival || leaf.kind() == Kind::Alias {
        return true;
    }
    match arrivals.0.get(&start) {
        Some(_) if Trait::NeedsWholeObject.holds_for(finding) => false,
        Some(arrived) => leaf.is_key() || arrived.iter().any(|value| is_as_written(value, leaf)),
        None => {
            // A patch that reaches no object is judged as it stands.
            let is_applied = file.usage().has(Role::Resource) || !arrivals.0.is_empty();
            let is_replaced = is_applied && !deployed.is_cut_short;
            if is_replaced && finding.severity() == Severity::Error {
                finding.add_caveat(Caveat::ReplacedInEveryOverlay);
            }
            // A base often has a stand-in that no cluster would take, and only its type is meant to be right.
            !(is_replaced && Trait::NeedsWholeObject.holds_for(finding))
        }
    }
}

fn is_local_config(object: Node<'_>) -> bool {
    let annotations = object.get("metadata").and_then(|metadata| metadata.get("annotations"));
    annotations.and_then(|annotations| annotations.get_text(LOCAL_CONFIG)).is_some_and(|value| value != "false")
}

/// Whether a scalar still has its own text and type in a final object.
fn is_as_written(value: &Value, scalar: Node<'_>) -> bool {
    let is_bare = scalar.kind() == Kind::Scalar(Style::Plain);
    let is_guessed_as_text = yamlens_readers::Reader::GoYamlV3.read(&scalar.text()) == yamlens_readers::Value::Str;
    match &value.content {
        _ if value.origin.steps().any(|step| *step == Step::InheritedQuotes) => false,
        Content::Text(text) => **text == *scalar.text() && (!is_bare || is_guessed_as_text),
        _ => true,
    }
}

/// The values in final objects that come from one file, by where they or their keys begin.
struct Arrivals(BTreeMap<usize, Vec<Arc<Value>>>);

impl Arrivals {
    fn of(deployed: &Deployed, file: FileId) -> Self {
        let mut by_start: BTreeMap<usize, Vec<Arc<Value>>> = BTreeMap::new();
        for value in deployed.objects.iter().flat_map(|object| object.value.descendants()) {
            if value.origin.file == file {
                let own = Some(&value.origin.span).filter(|span| !span.is_empty());
                for span in value.origin.key.iter().chain(own) {
                    by_start.entry(span.start).or_default().push(value.clone());
                }
            }
        }
        Self(by_start)
    }
}
