//! What a fix in a template does to that template's output.

use yamlens_consumers::chart::{layout, values};
use yamlens_gotemplate::{Output, Reads, Template};
use yamlens_model::Span;
use yamlens_model::file::parse_once;
use yamlens_model::source_map::Piece;
use yamlens_model::trial::{Change, Objections, Side};
use yamlens_model::value::{Content, Value};
use yamlens_readers::{Reader, Value as Reading};
use yamlens_syntax::{Node, definitions, has_placeholder};

use super::Inquiry;
use super::arrival::Arrival;
use super::lines::{Marked, changed_lines};
use super::releases::KnownRelease;
use crate::helm::OpenTemplate;
use crate::helm::branches::host::Helm;
use crate::helm::branches::landing::as_manifest;
use crate::helm::branches::pass::{PassOutput, PieceOrigin, render_audited};
use crate::helm::templates::{Library, Templates};

pub(super) fn object(inquiry: &Inquiry<'_>, objections: &mut Objections) {
    let (trial, lookup) = (inquiry.trial, inquiry.trial.before.lookup);
    let (before, after) = (OpenTemplate::of(trial.before), OpenTemplate::of(trial.after));
    // A named template may be included from anywhere, even from another chart, and into any text.
    for body in definitions(&before.template.text) {
        objections.against.extend(trial.changes_at(&body, Side::Before).iter().map(|change| change.fix));
    }
    let Some(chart) = layout::chart_of_template(trial.before) else {
        let is_at_action =
            |change: &&Change| trial.after.source.leaf_at(change.after.start).is_none_or(Node::is_opaque);
        return objections.against.extend(trial.changes.iter().filter(is_at_action).map(|change| change.fix));
    };

    if Templates::of(chart, lookup).is_included_by_name(trial.before.name()) {
        return objections.against.extend(trial.changes.iter().map(|change| change.fix));
    }
    let mut comparison = Comparison { inquiry, objections };
    for release in KnownRelease::all_with(chart, lookup) {
        let library = Library::of(&release.top, lookup);
        for installed in lookup.get(&release).iter().filter(|installed| *installed.instance.folder == *chart) {
            let helm = Helm { inputs: &installed.instance.inputs, library: &library, lookup };
            comparison.compare(&before.template, &after.template, &helm);
        }
    }
}

struct Comparison<'a> {
    inquiry: &'a Inquiry<'a>,
    objections: &'a mut Objections,
}

/// The values that a rendering has read.
struct ReadValues<'a> {
    reads: &'a Reads,
    values: Vec<Option<&'a std::sync::Arc<Value>>>,
}

impl Comparison<'_> {
    fn compare(&mut self, before: &Template, after: &Template, helm: &Helm<'_>) {
        let (old_passes, _) = render_audited(before, helm);
        let (new_passes, summary) = render_audited(after, helm);
        self.objections.is_unexplained |= old_passes.len() != new_passes.len();
        let read = ReadValues { reads: &summary.reads, values: helm.inputs.resolve(&summary.reads) };
        for (old, new) in old_passes.iter().zip(&new_passes) {
            self.compare_pass(old, new, &read);
        }
    }

    fn compare_pass(&mut self, old: &PassOutput<'_>, new: &PassOutput<'_>, read: &ReadValues<'_>) {
        let Some(lines) = changed_lines(old, new) else { return self.objections.blame([]) };
        if lines.is_empty() {
            return;
        }
        let source = parse_once(&new.text);
        if source.refusal().is_some() || source.roots().next().is_none() {
            return self.objections.blame([]);
        }
        let Inquiry { trial, judge, settings } = self.inquiry;
        as_manifest(&source, new, settings, trial.before.lookup, |file, context| {
            for line in &lines {
                let marked = self.marked_parts(&line.span, new);
                let fixes = marked.iter().map(|part| part.fix);
                let Some(scalars) = line.scalars(&marked, &new.text, &source) else {
                    self.objections.blame(fixes);
                    continue;
                };
                for (leaf, old) in scalars {
                    let pieces = new.map.pieces_in(&leaf.span());
                    let arrival = Arrival::of(leaf, old, *judge, file, context);
                    let own_fixes =
                        marked.iter().filter(|part| leaf.span().contains(&part.span.start)).map(|part| part.fix);
                    // A scalar that is written out in the template is judged there.
                    let is_written_out = matches!(pieces, [only] if only.origin.is_literal());
                    if !is_written_out
                        && !arrival
                            .is_some_and(|it| !it.changes_live_object() && arrives_as_written(&it, pieces, new, read))
                    {
                        self.objections.blame(own_fixes);
                    }
                }
            }
        });
    }

    /// The parts of a line that an edited action has printed, or that are copied from an edit.
    fn marked_parts(&self, line: &Span, new: &PassOutput<'_>) -> Vec<Marked> {
        let changes_in = |written: Span| {
            let changes = self.inquiry.trial.changes_at(&written, Side::After).iter();
            changes.filter(move |change| change.after.start < written.end && written.start < change.after.end)
        };
        let mut marked = Vec::new();
        for output in new.actions.pieces_in(line) {
            let changes = changes_in(output.origin.span.clone());
            marked.extend(changes.map(|change| Marked { fix: change.fix, span: output.span.clone() }));
        }
        let is_own_text = |piece: &&Piece<PieceOrigin<'_>>| {
            piece.origin.is_literal() && new.actions.pieces_in(&piece.span).is_empty()
        };
        for piece in new.map.pieces_in(line).iter().filter(is_own_text) {
            let to_template = |offset: usize| piece.origin.site.start + offset - piece.span.start;
            let written = to_template(piece.span.start.max(line.start))..to_template(piece.span.end.min(line.end));
            for change in changes_in(written.clone()).filter(|change| !change.after.is_empty()) {
                let start = piece.span.start + change.after.start.max(written.start) - piece.origin.site.start;
                marked.push(Marked { fix: change.fix, span: start..start + 1 });
            }
        }
        marked.sort_by_key(|part| part.span.start);
        marked
    }
}

/// Whether a scalar that has gained or lost its quotes holds what the values say.
fn arrives_as_written(
    arrival: &Arrival,
    pieces: &[Piece<PieceOrigin<'_>>],
    new: &PassOutput<'_>,
    read: &ReadValues<'_>,
) -> bool {
    let is_faithful = |piece: &Piece<PieceOrigin<'_>>| {
        let printed = &new.text[piece.span.clone()];
        let Some((id, output)) = piece.origin.input() else { return !has_placeholder(printed) };
        let value = read.reads.position(id).and_then(|position| read.values[position]);
        let spelling = value.and_then(|value| value.spelling.as_deref());
        let is_spelt = |text: &str| spelling.is_some_and(|spelling| spelling.eq_ignore_ascii_case(text));
        match output {
            // It is yet to be given, so it has no text that could be harmed.
            Output::Unknown => value.is_none_or(|value| is_unset(value)),
            Output::Garbled(_) => false,
            _ if has_placeholder(printed) => false,
            // Helm has read `0644` as 420, which is meant only where it is a mode.
            _ if arrival.new != Reading::Str => arrival.is_file_mode() || spelling.is_none_or(is_read_alike),
            Output::Carried => is_spelt(printed),
            Output::Printed if spelling.is_some() => {
                value.and_then(|it| values::printed(it)).is_some_and(|it| is_spelt(&it))
            }
            Output::Printed | Output::Converted => true,
        }
    };
    let is_cured = || arrival.is_sound && arrival.has_wanted_type() && arrival.survives_requoting();
    let has_holes = has_placeholder(&arrival.new_text);
    (arrival.is_as_before() && !has_holes) || (pieces.iter().all(is_faithful) && is_cured())
}

fn is_read_alike(spelling: &str) -> bool {
    let by_helm = Reader::Kubectl.read(spelling);
    by_helm.as_f64().is_none() || by_helm.same_as(&Reader::Yaml12.read(spelling))
}

fn is_unset(value: &Value) -> bool {
    match &value.content {
        Content::Null => true,
        Content::Text(text) => text.is_empty(),
        Content::List(items) => items.is_empty(),
        Content::Map(entries) => entries.is_empty(),
        _ => false,
    }
}
