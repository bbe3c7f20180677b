//! Compares a deployment before and after some fixes.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use yamlens_deploy::rendered::{Cause, HelmFailure, Object, Rendered};
use yamlens_model::trial::Change;
use yamlens_model::value::{Content, FileRange, Origin, Step, Value};
use yamlens_model::{Finding, Severity, Span};
use yamlens_workspace::FileId;

use crate::engine::deployed::Judged;
use crate::rules::build::build_failure;

/// What an object that is accepted today has to keep, whatever a fix is meant to cure.
const IDENTITY: [&str; 3] = ["metadata/name", "metadata/namespace", "spec/selector"];

/// The edits of each file, in order.
pub(super) type Changes = FxHashMap<FileId, Vec<Change>>;

pub(super) struct Side {
    pub rendered: Arc<Rendered>,
    pub judged: Arc<Judged>,
}

/// What the trial of the fixes within their own files has covered, and so need not be shown again.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum EarlierTrial {
    OwnText,
    /// A Terraform module's trace has shown what becomes of each fixed value, even in an object that is in doubt.
    Trace,
    /// A chart has been followed through the branches that its defaults leave in doubt.
    AllBranches,
}

#[derive(Default)]
pub(super) struct Outcome {
    pub unsafe_fixes: FxHashSet<usize>,
    /// They leave their finding, or bring an error.
    pub useless_fixes: FxHashSet<usize>,
    /// Something has changed that cannot be put down to one fix.
    pub is_unexplained: bool,
    /// Some of the fixes may do no harm only because the others are made too.
    pub may_depend_on_each_other: bool,
    /// The tool refuses what it built before.
    pub breaks_build: bool,
}

impl Outcome {
    pub(super) fn is_clean(&self) -> bool {
        self.unsafe_fixes.is_empty()
            && self.useless_fixes.is_empty()
            && !self.is_unexplained
            && !self.may_depend_on_each_other
    }
}

/// `finding_of` gives the finding that the fix with a number is for.
pub(super) fn compare<'a>(
    before: &Side,
    after: &Side,
    earlier_trial: EarlierTrial,
    changes: &Changes,
    finding_of: &dyn Fn(usize) -> &'a Finding,
) -> Outcome {
    let mut comparison =
        Comparison { changes, earlier_trial, errors: FxHashSet::default(), outcome: Outcome::default() };
    comparison.findings(&before.judged, &after.judged, finding_of);
    let (old, new) = (&before.rendered, &after.rendered);
    // A fix may make YAML of a document that was none, whose object then has nothing to be compared with.
    let was_no_yaml = |object: &Object| {
        old.failures.iter().any(|it| matches!(it.cause, Cause::Helm(HelmFailure::InvalidOutput { .. })))
            && !old.objects.iter().any(|it| (it.kind(), it.name()) == (object.kind(), object.name()))
    };
    let new_objects: Vec<&Object> = new.objects.iter().filter(|object| !was_no_yaml(object)).collect();
    if old.objects.len() != new_objects.len() || old.fragments.len() != new.fragments.len() {
        return Outcome { is_unexplained: true, ..comparison.outcome };
    }
    old.objects.iter().zip(new_objects).for_each(|(old, new)| comparison.objects(old, new));
    old.fragments.iter().zip(&new.fragments).for_each(|(old, new)| comparison.values(old, new));
    comparison.outcome
}

struct Comparison<'a> {
    changes: &'a Changes,
    earlier_trial: EarlierTrial,
    /// Where the errors from before the fixes begin.
    errors: FxHashSet<(FileId, usize)>,
    outcome: Outcome,
}

impl Comparison<'_> {
    fn findings<'f>(&mut self, before: &Judged, after: &Judged, finding_of: &dyn Fn(usize) -> &'f Finding) {
        let mut known: FxHashMap<(FileId, usize, &str), Severity> = FxHashMap::default();
        for (file, share) in &before.by_file {
            for finding in &share.findings {
                let severity =
                    known.entry((*file, self.moved(*file, finding.span.start), finding.rule)).or_insert(Severity::Hint);
                *severity = finding.severity().max(*severity);
                if finding.severity() == Severity::Error {
                    self.errors.insert((*file, finding.span.start));
                }
            }
        }
        for (file, share) in &after.by_file {
            for finding in share.findings.iter().filter(|finding| finding.severity() > Severity::Hint) {
                let fixes = self.fixes_after(*file, &finding.span);
                let old = known.get(&(*file, finding.span.start, finding.rule));
                let is_new = old.is_none_or(|old| *old < finding.severity());
                if is_new && fixes.is_empty() {
                    self.outcome.is_unexplained = true;
                    self.outcome.breaks_build |= build_failure::RULE.reported(finding);
                }
                for fix in fixes {
                    let target = finding_of(fix);
                    let stays =
                        target.rule == finding.rule && self.moved(*file, target.span.start) == finding.span.start;
                    // A fix that mends a key or a line may well uncover the next mistake.
                    let is_same_place = target.span.start == self.unmoved(*file, finding.span.start);
                    if stays || (is_new && is_same_place && finding.severity() == Severity::Error) {
                        self.outcome.useless_fixes.insert(fix);
                    } else if is_new {
                        self.outcome.unsafe_fixes.insert(fix);
                    }
                }
            }
        }
    }

    fn objects(&mut self, old: &Object, new: &Object) {
        // What a step that is not known does with the changed value cannot be shown.
        if old.doubt.is_none() && new.doubt.is_some() {
            self.outcome.is_unexplained = true;
        } else if new.doubt.is_some() && self.earlier_trial == EarlierTrial::OwnText {
            for value in new.value.descendants() {
                self.outcome.unsafe_fixes.extend(self.fixes_after(value.origin.file, &value.origin.span));
            }
        }
        for keys in IDENTITY {
            let Some((was, is)) = old.value.at(keys).zip(new.value.at(keys)) else { continue };
            if was.to_json() != is.to_json() && !was.descendants().any(|value| self.was_error(&value.origin)) {
                let fixes: Vec<usize> = is.descendants().flat_map(|value| self.fixes_behind(&value.origin)).collect();
                self.outcome.is_unexplained |= fixes.is_empty();
                self.outcome.unsafe_fixes.extend(fixes);
            }
        }
        self.values(&old.value, &new.value);
    }

    fn values(&mut self, old: &Arc<Value>, new: &Arc<Value>) {
        match (&old.content, &new.content) {
            _ if Arc::ptr_eq(old, new) => {}
            (Content::List(was), Content::List(is)) if was.len() == is.len() => {
                was.iter().zip(is).for_each(|(old, new)| self.values(old, new));
            }
            (Content::Map(was), Content::Map(is)) => {
                let (mut come, mut kept) = (0, 0);
                for (key, value) in is {
                    if let Some(earlier) = was.get(key) {
                        kept += 1;
                        self.values(earlier, value);
                    } else {
                        let FileRange { file, span } = value.origin.key_range();
                        self.outcome.is_unexplained |= self.fixes_after(file, &span).is_empty();
                        come += 1;
                    }
                }
                self.outcome.is_unexplained |= was.len() - kept != come;
            }
            (Content::Unknown(_), Content::Unknown(_)) if self.earlier_trial == EarlierTrial::AllBranches => {}
            (Content::Unknown(_), Content::Unknown(_)) => {
                self.outcome.unsafe_fixes.extend(self.fixes_behind(&new.origin));
            }
            (was, is) if was == is => {}
            _ => self.changed_value(old, new),
        }
    }

    /// The trial of a chart's own files judges each printed line. This adds what only a whole release shows.
    fn changed_by_chart(&mut self, old: &Value, new: &Value) {
        let is_checksum = |value: &Value| {
            value.text().is_some_and(|it| it.len() == 64 && it.bytes().all(|byte| byte.is_ascii_hexdigit()))
        };
        let fixes = self.fixes_behind(&new.origin);
        self.outcome.is_unexplained |= fixes.is_empty() && !(is_checksum(old) && is_checksum(new));
        let has_quotes = |value: &Value| value.text().is_some_and(|text| text.starts_with(['"', '\'']));
        if has_quotes(new) && !has_quotes(old) {
            self.outcome.unsafe_fixes.extend(fixes);
        }
    }

    fn changed_value(&mut self, old: &Value, new: &Value) {
        let is_printed = |step: &Step| matches!(step, Step::Printed(_) | Step::MadeFrom(_) | Step::Included(_));
        let is_in_template = new.origin.file.ancestors().any(|folder| folder.ends_with("templates"));
        if new.origin.steps().any(is_printed) || (is_in_template && self.earlier_trial == EarlierTrial::AllBranches) {
            return self.changed_by_chart(old, new);
        }
        let fixes = self.fixes_after(new.origin.file, &new.origin.span);
        let is_copy = new.origin.steps().any(|step| matches!(step, Step::Copied(_) | Step::Substituted(_)));
        if fixes.is_empty() || is_copy {
            // A value that takes over a fixed one's quotes may be cured along with it.
            let is_cured_too = self.was_error(&old.origin) && old.text() == new.text();
            if !is_cured_too {
                let behind = self.fixes_behind(&new.origin);
                self.outcome.is_unexplained |= behind.is_empty();
                self.outcome.unsafe_fixes.extend(behind);
            }
            return;
        }
        // Within a file's own scalars and embedded files, the trial of that file has seen to the text already.
        let written =
            old.origin.steps().find_map(|step| if let Step::Respelt(text) = step { Some(&**text) } else { None });
        if new.origin.inside.is_some() && written.or(old.text()) != new.text() {
            self.outcome.unsafe_fixes.extend(fixes);
        }
    }

    fn was_error(&self, origin: &Origin) -> bool {
        let mut places = actions_behind(origin).cloned().chain([origin.range()]);
        places.any(|at| self.errors.contains(&(at.file, at.span.start)))
    }

    /// The fixes at a value, at those that it has replaced, and at the entries that have copied it.
    fn fixes_behind(&self, origin: &Origin) -> Vec<usize> {
        let mut fixes = self.fixes_after(origin.file, &origin.span);
        for action in actions_behind(origin) {
            // A fix may put quotes around it.
            fixes.extend(self.fixes_after(action.file, &(action.span.start.saturating_sub(1)..action.span.end + 1)));
        }
        for step in origin.steps() {
            match step {
                Step::Replaced(value) | Step::MadeFrom(value) => {
                    fixes.extend(self.fixes_after(value.origin.file, &value.origin.span))
                }
                Step::Copied(at) => fixes.extend(self.fixes_after(at.file, &at.span)),
                _ => {}
            }
        }
        fixes
    }

    /// The fixes that have written a part of a span of the fixed text.
    fn fixes_after(&self, file: FileId, span: &Span) -> Vec<usize> {
        let changes = self.changes.get(&file).map_or(&[][..], Vec::as_slice);
        let from_start = &changes[changes.partition_point(|change| change.after.end <= span.start)..];
        from_start.iter().take_while(|change| change.after.start < span.end).map(|change| change.fix).collect()
    }

    /// What an offset becomes in the fixed text. One at the start of a change stays at its start.
    fn moved(&self, file: FileId, offset: usize) -> usize {
        self.shifted(file, offset, |change| (&change.before, &change.after))
    }

    fn unmoved(&self, file: FileId, offset: usize) -> usize {
        self.shifted(file, offset, |change| (&change.after, &change.before))
    }

    fn shifted(&self, file: FileId, offset: usize, sides: fn(&Change) -> (&Span, &Span)) -> usize {
        let changes = self.changes.get(&file).map_or(&[][..], Vec::as_slice);
        match changes[..changes.partition_point(|change| sides(change).0.start < offset)].last().map(sides) {
            Some((from, to)) => to.end + offset.saturating_sub(from.end),
            None => offset,
        }
    }
}

/// The actions of a chart that have printed a value.
fn actions_behind(origin: &Origin) -> impl Iterator<Item = &FileRange> {
    origin.steps().filter_map(|step| match step {
        Step::Printed(printing) => Some(&printing.at),
        Step::Included(at) => Some(at),
        _ => None,
    })
}
