//! What a fix in a values file or in Chart.yaml does to every template that can read it.

use std::collections::BTreeSet;
use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};
use yamlens_consumers::chart::{layout, values};
use yamlens_gotemplate::{Audit, Output, Summary, Template, ValueId};
use yamlens_model::Span;
use yamlens_model::file::parse_once;
use yamlens_model::trial::{Change, Objections, Trial};
use yamlens_model::value::Value;
use yamlens_readers::Value as Reading;
use yamlens_syntax::Node;

use super::Inquiry;
use super::arrival::Arrival;
use super::baseline::{Baseline, BaselineOf, Purpose, everything, lost_in};
use super::lines::{Marked, changed_lines};
use super::releases::KnownRelease;
use crate::helm::branches::host::Helm;
use crate::helm::branches::instances::Instance;
use crate::helm::branches::landing::as_manifest;
use crate::helm::branches::pass::{PassOutput, render_audited};
use crate::helm::inputs::{CHART, VALUES};
use crate::helm::templates::Library;

/// A value that a fix edits, or whose key it edits.
struct Target {
    fix: usize,
    /// The text that the author wrote.
    written: String,
    is_key: bool,
}

pub(super) fn object(inquiry: &Inquiry<'_>, objections: &mut Objections) {
    let (trial, lookup) = (inquiry.trial, inquiry.trial.before.lookup);
    let file = trial.before;
    let Some((path, chart)) = file.path.zip(layout::chart_for_values(file)) else { return };
    let chart = chart.as_path();
    let releases = if layout::is_chart_file(file) || layout::holds_defaults(file, chart) {
        KnownRelease::all_with(chart, lookup)
    } else {
        vec![KnownRelease { top: chart.into(), overrides: Some(path.into()) }]
    };
    let targets: FxHashMap<Span, Target> = trial.changes.iter().filter_map(|change| target_of(change, trial)).collect();
    let (old_values, new_values) = (values::load(file.source, path), values::load(trial.after.source, path));

    for release in releases {
        let library = Library::of(&release.top, lookup);
        let (old, new) = (release.install_with(&old_values, lookup), release.install_with(&new_values, lookup));
        let has_same_subcharts = old.iter().map(|it| it.is_enabled).eq(new.iter().map(|it| it.is_enabled));
        objections.is_unexplained |= !has_same_subcharts;
        for (old, new) in old.iter().zip(&new) {
            let reached = Reached::in_instance(&new.instance, path, &targets);
            if reached.targets.is_empty() {
                continue;
            }
            if let Some(baseline) = &*lookup.get(&BaselineOf(release.top.clone(), new.instance.route.clone())) {
                let before = Helm { inputs: &old.instance.inputs, library: &library, lookup };
                let after = Helm { inputs: &new.instance.inputs, library: &library, lookup };
                Comparison { inquiry, objections, reached, before, after }.compare_chart(baseline);
            }
        }
    }
}

/// The target of an edit, with the span of its value in the fixed copy.
fn target_of(change: &Change, trial: Trial<'_>) -> Option<(Span, Target)> {
    let old = trial.before.source.leaf_before(change.before.end.saturating_sub(1))?;
    let new = trial.after.source.leaf_before(change.after.end.saturating_sub(1))?;
    let entry = new.as_child().filter(|child| child.key == Some(new));
    let value = entry.and_then(|entry| entry.value.resolved()).unwrap_or(new);
    let written = old.resolved().unwrap_or(old).text().into_owned();
    Some((value.span(), Target { fix: change.fix, written, is_key: entry.is_some() }))
}

/// The targets that one instance's templates can read.
#[derive(Default)]
struct Reached<'a> {
    targets: FxHashMap<ValueId, &'a Target>,
    /// The fixes at each value, and anywhere below it.
    fixes_within: FxHashMap<ValueId, Vec<usize>>,
    has_key: bool,
}

impl<'a> Reached<'a> {
    fn in_instance(instance: &Instance, path: &Path, targets: &'a FxHashMap<Span, Target>) -> Self {
        let mut reached = Self::default();
        let target_at = |value: &Value| targets.get(&value.origin.span).filter(|_| *value.origin.file == *path);
        reached.add(&instance.inputs.values, &mut vec![ValueId::root(VALUES)], &target_at);
        reached.add(&instance.inputs.chart, &mut vec![ValueId::root(CHART)], &target_at);
        reached
    }

    /// `trail` leads from a root to `value`.
    fn add(&mut self, value: &Value, trail: &mut Vec<ValueId>, target_at: &dyn Fn(&Value) -> Option<&'a Target>) {
        let id = trail[trail.len() - 1];
        if let Some(target) = target_at(value) {
            self.targets.insert(id, target);
            self.has_key |= target.is_key;
            trail.iter().for_each(|above| self.fixes_within.entry(*above).or_default().push(target.fix));
        }
        let entries = value.entries().into_iter().flatten().map(|(name, entry)| (id.entry(name), entry));
        let items = value.items().iter().enumerate().map(|(index, item)| (id.item(index), item));
        for (child_id, child) in entries.chain(items) {
            trail.push(child_id);
            self.add(child, trail, target_at);
            trail.pop();
        }
    }
}

struct Comparison<'a> {
    inquiry: &'a Inquiry<'a>,
    objections: &'a mut Objections,
    reached: Reached<'a>,
    before: Helm<'a>,
    after: Helm<'a>,
}

impl Comparison<'_> {
    fn compare_chart(&mut self, baseline: &Baseline) {
        // `.Chart` is not in the index.
        let positions: BTreeSet<usize> = match layout::is_chart_file(self.inquiry.trial.before) {
            true => (0..baseline.templates.len()).collect(),
            false => [&self.before, &self.after]
                .iter()
                .flat_map(|it| baseline.readers.reached_by(&it.inputs.values))
                .collect(),
        };
        // The other templates go the same way as under the defaults.
        let is_lost = |id: &ValueId| baseline.lost.get(id).into_iter().flatten().any(|at| !positions.contains(at));
        let lost: Vec<ValueId> = self.reached.fixes_within.keys().copied().filter(is_lost).collect();
        lost.iter().chain(&baseline.unfollowed).for_each(|id| self.lose(*id));

        let mut unrun = baseline.unrun_templates.clone();
        for (template, purpose) in positions.into_iter().map(|position| &baseline.templates[position]) {
            unrun.extend(self.compare(template, *purpose));
        }
        for text in unrun {
            if !self.compare(&Template::parse(Path::new(""), text), Purpose::Unknown).is_empty() {
                everything().into_iter().for_each(|root| self.lose(root));
            }
        }
    }

    /// Objects to the fixes at or below a value that cannot be followed.
    fn lose(&mut self, id: ValueId) {
        self.objections.against.extend(self.reached.fixes_within.remove(&id).into_iter().flatten());
    }

    /// It returns the texts that the template hands to `tpl`.
    fn compare(&mut self, template: &Template, purpose: Purpose) -> FxHashSet<String> {
        let (before, after) = (self.before, self.after);
        let (new_passes, summary) = render_audited(template, &after);
        lost_in(template, &summary).into_iter().for_each(|id| self.lose(id));
        let Summary { reads, audit, .. } = summary;
        // A template that reads no target goes the same way as before. Under its old key, a target has another name.
        let read_targets: Vec<ValueId> =
            reads.all().iter().map(|read| read.id).filter(|id| self.reached.targets.contains_key(id)).collect();
        if read_targets.is_empty() && !self.reached.has_key {
            return audit.unrun_templates;
        }

        let (old_passes, Summary { audit: old_audit, .. }) = render_audited(template, &before);
        self.compare_audits(&old_audit, &audit, &read_targets);
        self.objections.is_unexplained |= old_passes.len() != new_passes.len();
        for (old, new) in old_passes.iter().zip(&new_passes).filter(|(old, new)| old.text != new.text) {
            match purpose {
                Purpose::Manifest => self.compare_pass(old, new),
                Purpose::Notes => {}
                Purpose::Unknown => self.objections.blame(read_targets.iter().map(|id| self.reached.targets[id].fix)),
            }
        }
        audit.unrun_templates
    }

    fn compare_audits(&mut self, old: &Audit, new: &Audit, read_targets: &[ValueId]) {
        old.lost.iter().for_each(|id| self.lose(*id));
        let is_decided_otherwise = |id: &&ValueId| old.outcomes.get(*id) != new.outcomes.get(*id);
        let fixes = read_targets.iter().filter(is_decided_otherwise).map(|id| self.reached.targets[id].fix);
        self.objections.against.extend(fixes);
    }

    fn compare_pass(&mut self, old: &PassOutput<'_>, new: &PassOutput<'_>) {
        let Some(lines) = changed_lines(old, new) else { return self.objections.blame([]) };
        let source = parse_once(&new.text);
        if source.refusal().is_some() || source.roots().next().is_none() {
            return self.objections.blame([]);
        }
        let Inquiry { trial, judge, settings } = self.inquiry;
        as_manifest(&source, new, settings, trial.before.lookup, |file, context| {
            for line in &lines {
                let marked: Vec<Marked> = self
                    .printed_targets(&line.span, new)
                    .map(|(span, target, _)| Marked { fix: target.fix, span })
                    .collect();
                let spans: Vec<Span> = marked.iter().map(|part| part.span.clone()).collect();
                let scalars =
                    line.replaced_by(&spans, &new.text).and_then(|_| line.scalars(&marked, &new.text, &source));
                let Some(scalars) = scalars else {
                    self.objections.blame(marked.iter().map(|part| part.fix));
                    continue;
                };
                for (leaf, old) in scalars.into_iter().filter(|(leaf, old)| leaf.written() != *old) {
                    let on_line = leaf.span().start.max(line.span.start)..leaf.span().end.min(line.span.end);
                    let arrival = Arrival::of(leaf, old, *judge, file, context);
                    let harmful = self.printed_targets(&on_line, new).filter(|(span, target, output)| {
                        let printed = PrintedTarget { text: &new.text[span.clone()], target, output: *output, leaf };
                        !arrival.as_ref().is_some_and(|arrival| printed.arrives_as_written(arrival))
                    });
                    let harmful: Vec<usize> = harmful.map(|(_, target, _)| target.fix).collect();
                    self.objections.against.extend(harmful);
                }
            }
        });
    }

    fn printed_targets(&self, span: &Span, new: &PassOutput<'_>) -> impl Iterator<Item = (Span, &Target, Output)> {
        new.map.pieces_in(span).iter().filter_map(|piece| {
            let (id, output) = piece.origin.input()?;
            Some((piece.span.clone(), *self.reached.targets.get(&id)?, output))
        })
    }
}

/// A target as it stands in a scalar of the new text.
struct PrintedTarget<'a> {
    text: &'a str,
    target: &'a Target,
    output: Output,
    leaf: Node<'a>,
}

impl PrintedTarget<'_> {
    fn arrives_as_written(&self, arrival: &Arrival) -> bool {
        let is_whole = self.text == self.leaf.written();
        let is_cured = arrival.is_sound && arrival.has_wanted_type();
        let is_in_block = self.leaf.written().contains('\n');
        match self.output {
            _ if self.target.is_key => false,
            _ if arrival.is_as_before() => true,
            _ if arrival.changes_live_object() => false,
            Output::Carried => is_whole && is_cured,
            Output::Printed if is_whole && arrival.is_file_mode() => is_cured,
            Output::Printed => {
                self.text == self.target.written && arrival.new == Reading::Str && (is_cured || is_in_block)
            }
            Output::Garbled(_) | Output::Converted | Output::Unknown => false,
        }
    }
}
