//! Runs the rules on one final object, and leads their findings back to where its values are written.

use std::sync::Arc;

use yamlens_consumers::purpose::{Purpose, purpose_at};
use yamlens_deploy::graph::{self, Deployment, Root};
use yamlens_deploy::kustomize;
use yamlens_deploy::release::Release;
use yamlens_deploy::rendered::{Layout, Object, ObjectText, Part};
use yamlens_deploy::tool::Tool;
use yamlens_model::file::File;
use yamlens_model::finding::{Caveat, LeadIn};
use yamlens_model::source_map::Piece;
use yamlens_model::usage::{Role, Usage};
use yamlens_model::value::{Content, FileRange, Step, Value, VariableSource};
use yamlens_model::{Edit, Finding, Fix, FixKind, Overrides, Settings, Severity, Span};
use yamlens_syntax::Style;
use yamlens_workspace::{FileId, Lookup, Store};

use super::{Target, chart, steps};
use crate::Trait;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Extent {
    Whole,
    /// More may be merged in, so nothing is missing from it.
    Part,
}

enum Blame {
    /// It was lacking before any patch.
    Base(FileRange),
    /// The object was sound there until it was patched. This is the nearest thing that a patch says.
    Patch(FileRange),
}

/// Judges the objects of one deployment.
pub(super) struct Judge<'a> {
    target: &'a Target,
    root: FileId,
    usage: Usage,
    /// What applies the objects, if they are not applied by hand.
    tool: Option<&'static dyn Tool>,
    /// Who is said to read the objects, instead of kubectl.
    reader_name: Option<&'static str>,
    /// It is a chart with no values but its defaults.
    is_bare_chart: bool,
    /// Its chart may get further values: from whoever installs it, or from a layer that is not known.
    awaits_values: bool,
}

impl<'a> Judge<'a> {
    pub(super) fn new(target: &'a Target, deployment: &Deployment, lookup: &Lookup<'_>) -> Self {
        let root = deployment.root().path();
        let fetched_charts = graph::fetched_charts(deployment.root(), lookup);
        let usage = Usage { is_live: purpose_at(&root, lookup) == Purpose::Use, fetched_charts, ..Usage::default() };
        let inputs = graph::inputs(deployment, lookup);
        let is_kustomized = inputs.iter().any(|input| matches!(input.role, Role::Kustomization | Role::Resource))
            || !graph::rendered(deployment, lookup).fragments.is_empty();
        let reader_name = is_kustomized.then_some("Kustomize");
        let is_bare_chart = matches!(deployment, Deployment::Root(Root::Chart(_)));
        let awaits_values = is_bare_chart || graph::releases(deployment, lookup).iter().any(Release::has_unknown_layer);
        Self { target, root, usage, tool: deployment.tool(), reader_name, is_bare_chart, awaits_values }
    }

    pub(super) fn object(&self, object: &Object, extent: Extent, lookup: &Lookup<'_>) -> Vec<(FileId, Finding)> {
        let text = ObjectText::of(&object.value, Layout::AsWritten);
        let (findings, mut placed) = self.with_file(&text, &object.value, extent, lookup, |file| {
            (crate::engine::findings(file), steps::findings(&text, file))
        });
        let is_post_rendered = self.reader_name.is_some() || self.tool.is_some_and(|tool| tool.has_post_renderer());
        placed.extend(chart::findings(&text, object, is_post_rendered, lookup));
        for finding in findings.iter().filter(|finding| Trait::JudgesFields.holds_for(finding)) {
            let Some(piece) = piece_of(&finding.span, &text) else { continue };
            if self.awaits_values && chart::is_left_to_the_installer(finding, piece.origin, object) {
                continue;
            }
            if Trait::Absence.holds_for(finding) && has_unset_variable(piece.origin.value) {
                continue;
            }
            let mut finding = finding.clone();
            if chart::is_from_later_document(piece.origin.value, lookup) {
                finding.add_caveat(Caveat::OnlyHelm4);
            }
            // The value may stand in a branch that depends on the cluster.
            if self.is_bare_chart && object.doubt.is_some() {
                finding.add_caveat(Caveat::UnseenInput);
            }
            if self.tool.is_some_and(|tool| tool.drops_bad_labels()) && is_bad_label(piece.origin, object) {
                finding.consequence = None;
                finding.add_caveat(Caveat::LabelsDropped);
            }
            let finding = &finding;
            if let Some(at_value) = chart::at_empty_value(finding, &text) {
                // Whoever installs a chart fills its empty defaults in.
                if !self.is_bare_chart && finding.severity() > Severity::Hint {
                    placed.push(at_value);
                }
                continue;
            }
            match self.blame_for_lack(finding, piece, &text, object, lookup) {
                Some(Blame::Patch(at)) => {
                    placed.push((at.file, finding.copied_to(at.span).with_lead_in(LeadIn::Patch)))
                }
                // The file's own check has the hints.
                _ if finding.severity() == Severity::Hint => {}
                Some(Blame::Base(at)) => placed.push((at.file, finding.copied_to(at.span))),
                None => placed.extend(
                    at_origin(finding, piece, &text, lookup).map(|it| chart::relocated(it, piece.origin, lookup)),
                ),
            }
        }
        placed
    }

    fn with_file<T>(
        &self,
        text: &ObjectText<'_>,
        object: &Value,
        extent: Extent,
        lookup: &Lookup<'_>,
        work: impl FnOnce(File<'_>) -> T,
    ) -> T {
        let overrides =
            Overrides { consumer: Some("kubernetes".into()), templated: Some(false), ..Overrides::default() };
        let settings = Settings {
            overrides,
            is_whole: extent == Extent::Whole,
            reader_name: self.reader_name,
            ..self.target.settings()
        };
        // What a test deploys is as strictly judged as the test.
        let host = if self.usage.is_live { object.origin.file } else { self.root };
        work(File {
            source: &yamlens_consumers::parse(&text.text, true),
            path: None,
            host: Some(&host),
            nesting: 1,
            templated: false,
            settings: &settings,
            usage: &self.usage,
            lookup,
            store: &Store::default(),
        })
    }

    /// Where a finding about what a patched object lacks belongs, if that is not where it stands.
    fn blame_for_lack(
        &self,
        finding: &Finding,
        piece: &Piece<Part<'_>>,
        text: &ObjectText<'_>,
        object: &Object,
        lookup: &Lookup<'_>,
    ) -> Option<Blame> {
        let base = &object.value.origin;
        let patches: Vec<&FileRange> =
            base.steps().filter_map(|step| if let Step::Patched(at) = step { Some(at) } else { None }).collect();
        let last_patch = patches.first()?;
        let is_patchs = |piece: &&Piece<Part<'_>>| {
            let origin = &piece.origin.value.origin;
            (origin.file != base.file || origin.inside.is_some()) && patches.iter().any(|at| at.file == origin.file)
        };
        // A patch repeats the `name` of the item that it changes, which then stands in the patch.
        let replaced = std::iter::successors(Some(piece.origin.value), |value| {
            value.origin.steps().find_map(|step| if let Step::Replaced(old) = step { Some(old) } else { None })
        });
        let in_base = range_of(Part { value: replaced.last()?, ..piece.origin });
        if !Trait::NeedsWholeObject.holds_for(finding) || in_base.file != base.file {
            return None;
        }
        let documents = kustomize::documents(base.file, lookup);
        let unpatched = documents.values.iter().find(|document| document.origin.span == base.span)?;
        let unpatched_text = ObjectText::of(unpatched, Layout::AsWritten);
        let earlier = self.with_file(&unpatched_text, unpatched, Extent::Whole, lookup, crate::engine::findings);
        let is_old = |old: &Finding| {
            let old_place = piece_of(&old.span, &unpatched_text).map(|old| range_of(old.origin));
            old.rule == finding.rule && old_place.as_ref() == Some(&in_base)
        };
        if earlier.iter().any(is_old) {
            return (in_base != range_of(piece.origin)).then_some(Blame::Base(in_base));
        }
        let nearest =
            text.map.pieces().iter().filter(is_patchs).min_by_key(|it| it.span.start.abs_diff(finding.span.start));
        Some(Blame::Patch(nearest.map_or_else(|| (*last_patch).clone(), |nearest| range_of(nearest.origin))))
    }
}

/// A finding in a text that is made of values, at the place where its key or scalar is written.
pub(super) fn at_origin(
    finding: &Finding,
    piece: &Piece<Part<'_>>,
    text: &ObjectText<'_>,
    lookup: &Lookup<'_>,
) -> Option<(FileId, Finding)> {
    let (Part { value, is_key }, at) = (piece.origin, range_of(piece.origin));
    // The file's own check has whatever is wrong inside a long text.
    let has_lines = matches!(&value.content, Content::Text(text) if !is_key && text.contains('\n'));
    if has_lines && finding.span != piece.span {
        return None;
    }
    let mut placed = finding.copied_to(at.span.clone());
    for related in &finding.related {
        let place = match &related.path {
            Some(path) => Some((path.clone(), related.span.clone())),
            None => {
                piece_of(&related.span, text).map(|it| range_of(it.origin)).map(|it| (it.file.to_path_buf(), it.span))
            }
        };
        if let Some((path, span)) = place {
            placed = placed.related_to(Some(path).filter(|path| **path != *at.file), span, related.kind.clone());
        }
    }
    let file_text = lookup.read(&at.file).unwrap_or_default();
    let written = file_text.get(at.span.clone()).unwrap_or_default();
    if written.replace('\'', "\"") == text.text[piece.span.clone()] {
        placed.fixes.extend(finding.fixes.iter().filter_map(|fix| fix_at_origin(fix, piece, &at, value)));
    }
    if !is_key {
        placed = steps::explained(placed, finding, value, &file_text)?;
    }
    Some((at.file, placed))
}

/// Whether Flux has emptied one of a mapping's values, for want of a variable. That has its own finding.
fn has_unset_variable(mapping: &Value) -> bool {
    let is_unset = |step: &Step| matches!(step, Step::Substituted(it) if it.variables.iter().any(|it| it.source == VariableSource::Unset));
    mapping.entries().into_iter().flatten().any(|(_, value)| value.origin.steps().any(is_unset))
}

fn is_bad_label(Part { value, is_key }: Part<'_>, object: &Object) -> bool {
    let Some(labels) = object.value.at("metadata/labels").filter(|_| !is_key) else { return false };
    let is_label = labels.entries().is_some_and(|labels| labels.values().any(|label| Arc::ptr_eq(label, value)));
    Arc::ptr_eq(labels, value) || (is_label && matches!(value.content, Content::Bool(_) | Content::Number(_)))
}

/// The key or scalar that a span lies in. A collection has no text of its own, so its first key or scalar stands for it.
pub(super) fn piece_of<'t, 'v>(span: &Span, text: &'t ObjectText<'v>) -> Option<&'t Piece<Part<'v>>> {
    text.map.piece_around(span).or_else(|| text.map.pieces_in(&(span.start..usize::MAX)).first())
}

pub(super) fn range_of(part: Part<'_>) -> FileRange {
    let origin = &part.value.origin;
    let is_collection = matches!(part.value.content, Content::List(_) | Content::Map(_));
    if part.is_key || (origin.span.is_empty() && !is_collection) { origin.key_range() } else { origin.range() }
}

/// Only a fix that replaces one whole key or scalar holds in a text with another layout.
fn fix_at_origin(fix: &Fix, piece: &Piece<Part<'_>>, at: &FileRange, value: &Arc<Value>) -> Option<Fix> {
    let [edit] = fix.edits.as_slice() else { return None };
    let (text, kind) = match value.origin.inside {
        _ if edit.span != piece.span => return None,
        None | Some(Style::Literal | Style::Folded) => (edit.text.clone(), fix.kind),
        // Its quotes must not be changed to the outer file's style any more.
        Some(Style::DoubleQuoted) => (edit.text.replace('\\', "\\\\").replace('"', "\\\""), FixKind::Other),
        Some(Style::SingleQuoted) => (edit.text.replace('\'', "''"), FixKind::Other),
        Some(Style::Plain) => return None,
    };
    Some(Fix { kind, edits: vec![Edit { span: at.span.clone(), text }], ..fix.clone() })
}
