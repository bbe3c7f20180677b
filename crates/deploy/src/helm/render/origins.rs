//! Leads each part of a template's output back to the value that it was printed from, or else into the template.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use yamlens_consumers::chart::layout::are_of_one_chart;
use yamlens_gotemplate::{
    Executed, Failure as TemplateFailure, Mark, Output, Provenance, Reads, Runtime, Selector, Template,
    Value as TemplateValue, ValueId,
};
use yamlens_model::Span;
use yamlens_model::value::{Content, FileRange, Origin, Printing, Reason, Step, Value};
use yamlens_syntax::FaultKind;
use yamlens_workspace::FileId;

use super::builtins::{assumed_helm_id, assumed_version_id};
use super::files::{File, Files};
use crate::helm::inputs::VALUES;
use crate::helm::left_open::with_edges;
use crate::helm::printed_yaml;
use crate::rendered::{Failure, HelmFailure, TemplateError};

/// `indent` moves the words of a literal text. In a longer one than this, they are not searched for.
const MAX_SEARCHED_BYTES: usize = 8192;
/// A scalar that runs over more of a template than this is placed at its beginning.
const MAX_EXTENT_BYTES: usize = 1024;
const MAX_LINKED_VALUES: usize = 8;

/// The inputs that the templates of a release read, by their names.
#[derive(Default)]
pub(super) struct Roots<'a, 'u>(FxHashMap<String, Root<'a, 'u>>);

#[derive(Clone, Copy)]
pub(super) enum Root<'a, 'u> {
    Value(&'a Arc<Value>),
    Files(&'a Files<'u>),
}

impl<'a, 'u> Roots<'a, 'u> {
    pub(super) fn add(&mut self, name: &str, root: Root<'a, 'u>, runtime: &mut Runtime<'a>) -> TemplateValue<'a> {
        self.0.insert(name.into(), root);
        match root {
            Root::Value(value) => runtime.root(name, &**value),
            Root::Files(files) => runtime.root(name, files),
        }
    }
}

/// The key of an entry in the output.
#[derive(Clone)]
pub(super) struct Key {
    pub span: Span,
    /// Its mapping was begun by something other than the action that printed it.
    pub joins_others: bool,
}

pub(super) struct Tracer<'a, 'u> {
    template: &'a Template,
    file: FileId,
    executed: &'a Executed<'a>,
    reads: &'a Reads,
    inputs: &'a Roots<'a, 'u>,
}

impl<'a, 'u> Tracer<'a, 'u> {
    pub(super) fn new(
        template: &'a Template,
        executed: &'a Executed<'a>,
        reads: &'a Reads,
        inputs: &'a Roots<'a, 'u>,
    ) -> Self {
        Self { template, file: FileId::new(&template.path), executed, reads, inputs }
    }

    pub(super) fn text(&self) -> &str {
        &self.executed.text.string
    }

    fn marks(&self, span: &Span) -> &'a [Mark<'a>] {
        if !span.is_empty() {
            return self.executed.text.marks_in(span);
        }
        // A value that prints nothing has an empty mark, which may stand after some blanks.
        let near = self.executed.text.marks_in(&with_edges(span, self.text()));
        near.iter()
            .position(|mark| mark.span.is_empty() && mark.provenance != Provenance::Skipped)
            .map_or(&[], |index| &near[index..=index])
    }

    /// Whether a branch was skipped, or an empty value printed, in a span or in the blanks around it.
    pub(super) fn has_gap_near(&self, span: &Span) -> bool {
        let start = self.text()[..span.start].trim_end_matches([' ', '\r', '\n', '-']).len();
        let end = self.text().len() - self.text()[span.end..].trim_start().len();
        let is_gap = |mark: &Mark<'_>| mark.span.is_empty() && mark.provenance != Provenance::Literal;
        self.executed.text.marks_in(&(start.saturating_sub(1)..end + 1)).iter().any(is_gap)
    }

    /// Whether an empty value was printed in a scalar, or at one of its ends.
    pub(super) fn has_empty_part(&self, span: &Span) -> bool {
        let near = self.executed.text.marks_in(&with_edges(span, self.text()));
        near.iter()
            .any(|mark| mark.span.is_empty() && !matches!(mark.provenance, Provenance::Literal | Provenance::Skipped))
    }

    /// Whether one action of the template's own body has printed the bytes at both offsets.
    pub(super) fn is_one_output(&self, one: usize, other: usize) -> bool {
        self.action_around(one).is_some_and(|action| self.action_around(other) == Some(action))
    }

    /// Where a repeated key is mended: in a named template of this chart that prints both keys, or else in the
    /// template's own body.
    pub(super) fn place_of_repeat(&self, key: &Span, earlier: &Span) -> FileRange {
        let place = self.place(key);
        match self.action_around(key.start) {
            Some(_) if self.is_one_output(key.start, earlier.start) && are_of_one_chart(&self.file, &place.file) => {
                place
            }
            Some(span) => FileRange { file: self.file, span },
            None => place,
        }
    }

    pub(super) fn scalar_content(&self, parsed: &Value, span: &Span, key: Option<&Span>) -> Content {
        let marks = self.marks(span);
        let ids = || marks.iter().filter_map(Mark::input).map(|(id, _)| id);
        let is_guess = |span: &Span| self.marks(span).iter().any(|mark| !mark.is_sure);
        if ids().any(|id| id == assumed_version_id() || id == assumed_helm_id())
            || (is_guess(span) && key.is_some_and(|key| !is_guess(key)))
        {
            return Content::Unknown(Reason::Runtime);
        }
        match printed_yaml::content(parsed) {
            unknown @ Content::Unknown(_) => {
                let mut inputs = ids().filter_map(|id| self.value(id)).map(|value| &value.content);
                inputs.find(|content| matches!(content, Content::Unknown(_))).cloned().unwrap_or(unknown)
            }
            content => content,
        }
    }

    pub(super) fn scalar_origin(&self, span: &Span, key: Option<Key>) -> Origin {
        let marks = self.marks(span);
        let inputs = marks.iter().filter_map(|mark| Some((mark, self.value(mark.input()?.0)?)));
        let inputs: Vec<_> = inputs.take(MAX_LINKED_VALUES).collect();
        if let [(mark, value)] = inputs[..] {
            let is_punctuation = |range: Span| {
                self.text().get(range).unwrap_or_default().trim_matches(|c| " \n\"'|>+-".contains(c)).is_empty()
            };
            if is_punctuation(span.start..mark.span.start) && is_punctuation(mark.span.end..span.end) {
                let is_serialised = mark.input().is_some_and(|(_, output)| output == Output::Carried);
                return self.printed(value, &mark.span, key, is_serialised);
            }
        }
        let origin = match key {
            Some(key) if span.is_empty() && marks.is_empty() => self.block_origin(key.span.end, Some(key)),
            key => self.in_template(span, key.map(|key| key.span)),
        };
        inputs.into_iter().fold(origin, |origin, (_, value)| origin.then(Step::MadeFrom(value.clone())))
    }

    /// A block collection is the value whose key `toYaml` wrote before it. Otherwise it is where its own key is.
    pub(super) fn block_origin(&self, start: usize, key: Option<Key>) -> Origin {
        let Some(key) = key else {
            // An item of a list is the value that holds its first key.
            let first_byte = start..(start + 1).min(self.text().len());
            let holder = self.keyed_input(&first_byte).and_then(|id| self.reads.all()[self.reads.position(id)?].parent);
            if let Some(value) = holder.and_then(|position| self.value(self.reads.all()[position].id)) {
                return self.printed(value, &first_byte, None, true);
            }
            let mut origin = self.in_template(&first_byte, None);
            origin.span.end = origin.span.start;
            return origin;
        };
        if let Some(value) =
            self.keyed_input(&key.span).and_then(|id| self.value(id)).filter(|_| self.is_own_key(&key.span))
        {
            return self.printed(value, &key.span, Some(key.clone()), true);
        }
        let mut origin = self.in_template(&key.span, None);
        origin.key = Some(origin.span.clone());
        origin
    }

    fn keyed_input(&self, key: &Span) -> Option<ValueId> {
        match self.marks(key).first()?.provenance {
            Provenance::Key(id) => Some(id),
            _ => None,
        }
    }

    /// Whether `toYaml` wrote this key, and the value has the same one in its file.
    fn is_own_key(&self, key: &Span) -> bool {
        let position = self.keyed_input(key).and_then(|id| self.reads.position(id));
        let written = self.text()[key.clone()].trim_matches(['"', '\'']);
        position.is_some_and(|it| matches!(&self.reads.all()[it].selector, Selector::Name(name) if **name == *written))
    }

    fn printed(&self, value: &Value, span: &Span, key: Option<Key>, is_serialised: bool) -> Origin {
        let key = key.filter(|key| key.joins_others || !self.is_own_key(&key.span)).map(|key| self.place(&key.span));
        let at = self.place(span);
        let origin = value.origin.then(Step::Printed(Arc::new(Printing { at: at.clone(), key, is_serialised })));
        self.with_include(origin, &at, span)
    }

    fn in_template(&self, span: &Span, key: Option<Span>) -> Origin {
        let at = self.place(span);
        let mut origin = Origin::new(at.file, at.span.clone());
        match key.map(|key| self.place(&key)) {
            Some(key) if key.file == at.file => origin.key = Some(key.span),
            Some(key) => origin = origin.then(Step::KeyedAt(key)),
            None => {}
        }
        self.with_include(origin, &at, span)
    }

    fn with_include(&self, origin: Origin, at: &FileRange, span: &Span) -> Origin {
        let Some(action) = self.action_around(span.start) else { return origin };
        let is_in_action = at.file == self.file && at.span.start <= action.start && action.end <= at.span.end;
        if is_in_action { origin } else { origin.then(Step::Included(FileRange { file: self.file, span: action })) }
    }

    /// The action of the template's own body that printed the byte at an offset.
    fn action_around(&self, offset: usize) -> Option<Span> {
        let actions = &self.executed.actions;
        let (output, action) = actions.get(actions.partition_point(|(output, _)| output.end <= offset))?;
        output.contains(&offset).then(|| action.clone())
    }

    /// The literal text or the innermost actions that printed a span.
    pub(super) fn place(&self, span: &Span) -> FileRange {
        let marks = self.marks(span);
        let ends = marks
            .first()
            .zip(marks.last())
            .and_then(|(first, last)| self.source(first, span).zip(self.source(last, span)));
        match ends {
            Some((first, last))
                if first.file == last.file
                    && (first.span.end..first.span.start + MAX_EXTENT_BYTES).contains(&last.span.end) =>
            {
                FileRange { file: first.file, span: first.span.start..last.span.end }
            }
            Some((first, _)) => first,
            None => FileRange { file: self.file, span: self.action_around(span.start).unwrap_or_default() },
        }
    }

    /// Where the part of a span that lies in one mark is written.
    fn source(&self, mark: &Mark<'_>, span: &Span) -> Option<FileRange> {
        let (template, site) = mark.site.as_ref()?;
        let (path, text, site) = match mark.input().and_then(|(id, _)| self.chart_file(id)) {
            Some(file) if file.text()?.len() == mark.span.len() => (&*file.path, file.text()?, 0..mark.span.len()),
            _ => (&*template.path, &*template.text, site.clone()),
        };
        let file = if std::ptr::eq(path, &*self.template.path) { self.file } else { FileId::new(path) };
        let is_copied = mark.provenance == Provenance::Literal || !std::ptr::eq(text, &*template.text);
        let part = span.start.max(mark.span.start)..span.end.min(mark.span.end);
        let start = match self.text().get(part.clone()) {
            Some(_) if is_copied && site.len() == mark.span.len() => Some(part.start - mark.span.start),
            // It is found by counting its earlier occurrences.
            Some(word) if is_copied && site.len() <= MAX_SEARCHED_BYTES => {
                let earlier = self.text()[mark.span.start..part.start].matches(word).count();
                text[site.clone()].match_indices(word).nth(earlier).map(|(start, _)| start)
            }
            _ => None,
        };
        let found = start.map(|start| site.start + start..site.start + start + part.len());
        Some(FileRange { file, span: found.filter(|found| text.get(found.clone()).is_some()).unwrap_or(site) })
    }

    /// The root of an input, and the way down from there.
    fn path(&self, id: ValueId) -> Option<(&'a str, Vec<&'a Selector>)> {
        let reads = self.reads.all();
        let upwards = std::iter::successors(self.reads.position(id), |position| reads[*position].parent);
        let mut selectors: Vec<&Selector> = upwards.map(|position| &reads[position].selector).collect();
        let Selector::Name(root) = selectors.pop()? else { return None };
        selectors.reverse();
        Some((root, selectors))
    }

    fn value(&self, id: ValueId) -> Option<&'a Arc<Value>> {
        let (root, selectors) = self.path(id)?;
        let Root::Value(root) = self.inputs.0.get(root)? else { return None };
        value_at(root, &selectors)
    }

    fn chart_file(&self, id: ValueId) -> Option<&'a File<'u>> {
        let (root, selectors) = self.path(id)?;
        match (self.inputs.0.get(root)?, &selectors[..]) {
            (Root::Files(files), [Selector::Name(name)]) => files.by_name().get(name),
            _ => None,
        }
    }

    /// `given` has the nulls with which the user has taken defaults away.
    pub(super) fn failure(&self, failure: &TemplateFailure, given: &Arc<Value>) -> Failure {
        let own_action = FileRange { file: self.file, span: failure.action.clone() };
        let inner =
            failure.inner.as_ref().map(|(path, span)| FileRange { file: FileId::new(path), span: span.clone() });
        let input = failure.kind.input().filter(|id| self.path(*id).is_some_and(|(root, _)| root == VALUES));
        let removed = |id| value_at(given, &self.path(id)?.1);
        let value = input
            .filter(|id| self.path(*id).is_some_and(|(_, path)| !path.is_empty()))
            .and_then(|id| self.value(id).or_else(|| removed(id)))
            .or_else(|| self.value(failure.text?));
        let action = inner.unwrap_or(own_action.clone());
        let at = value.filter(|it| it.origin.span != (0..0)).map_or(action.clone(), |it| it.origin.key_range());
        let error =
            TemplateError { kind: failure.kind.clone(), path: input.map(|id| self.reads.path(id)), action, own_action };
        HelmFailure::Template(Box::new(error)).at(at)
    }

    /// The output is no YAML at an offset, or with no `problem`, no mapping. A value on that line is the likely cause.
    pub(super) fn invalid_output(&self, offset: usize, problem: Option<FaultKind>) -> Failure {
        let offset = self.text().floor_char_boundary(offset.min(self.text().len().saturating_sub(1)));
        let character = offset..self.text().ceil_char_boundary(offset + 1);
        let printed_at = self.place(&character);
        let value = self
            .marks(&character)
            .first()
            .and_then(|mark| self.value(mark.input().filter(|(_, output)| *output == Output::Printed)?.0));
        let at = value.map_or(printed_at.clone(), |value| value.origin.range());
        HelmFailure::InvalidOutput { problem, printed_at }.at(at)
    }
}

fn value_at<'v>(root: &'v Arc<Value>, selectors: &[&Selector]) -> Option<&'v Arc<Value>> {
    selectors.iter().try_fold(root, |holder, selector| match selector {
        Selector::Name(name) => holder.get(name),
        Selector::Index(index) => holder.items().get(*index),
    })
}
