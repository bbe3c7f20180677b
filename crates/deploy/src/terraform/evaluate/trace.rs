//! Makes a module's [`Trace`].
//!
//! Locals, collections and a few functions only carry a value. Whatever else looks at one, or loses sight of it, must
//! call [`Evaluator::trace`]. A fix that changes such a value is then not safe.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::Evaluator;
use crate::terraform::evaluation::Trace;
use crate::terraform::value::{Kind, Value};

/// Values share their parts, so a small module can make one that is huge or very deep when it is written out.
const MAX_STEPS: usize = 4_000_000;
const MAX_DEPTH: usize = 256;

#[derive(Default)]
pub(super) struct Tracer {
    hasher: DefaultHasher,
    steps: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum WholeTexts {
    Count,
    /// Those of heredocs and files.
    AreLeftOut,
}

impl Tracer {
    pub(super) fn finish(self) -> Trace {
        Trace((self.steps <= MAX_STEPS).then(|| self.hasher.finish()))
    }

    fn add(&mut self, value: &Value, whole_texts: WholeTexts, depth: usize) {
        self.steps += if depth > MAX_DEPTH { MAX_STEPS } else { 1 };
        if self.steps > MAX_STEPS {
            return;
        }
        std::mem::discriminant(&value.kind).hash(&mut self.hasher);
        match &value.kind {
            Kind::Unknown | Kind::Null => {}
            Kind::Bool(truth) => truth.hash(&mut self.hasher),
            Kind::Number(digits) => digits.hash(&mut self.hasher),
            Kind::Text(text) if text.origin.is_some() && whole_texts == WholeTexts::AreLeftOut => {}
            Kind::Text(text) => {
                self.steps += text.content.len() / 64;
                text.content.hash(&mut self.hasher);
            }
            Kind::List { items, .. } | Kind::Either(items) => {
                items.len().hash(&mut self.hasher);
                items.iter().for_each(|item| self.add(item, whole_texts, depth + 1));
            }
            Kind::Object { entries, .. } => {
                entries.len().hash(&mut self.hasher);
                for (key, inner) in entries.iter() {
                    key.hash(&mut self.hasher);
                    self.add(inner, whole_texts, depth + 1);
                }
            }
            Kind::Base64(inner) => self.add(inner, whole_texts, depth + 1),
        }
    }
}

impl Evaluator<'_> {
    pub(super) fn trace(&mut self, value: &Value) {
        if let Some(tracer) = &mut self.tracer {
            tracer.add(value, WholeTexts::Count, 0);
        }
    }

    /// For the collection of a `for` or a `for_each`, whose values are traced where they are used.
    pub(super) fn trace_keys(&mut self, collection: &Value) {
        if self.tracer.is_none() {
            return;
        }
        match collection.elements() {
            Some(elements) => elements.iter().for_each(|(key, _)| self.trace(key)),
            None => self.trace(collection),
        }
    }

    /// For an argument of a resource that nothing else in the module reads.
    pub(super) fn trace_delivered(&mut self, key: &str, value: &Value) {
        let (Some(tracer), Some(edited)) = (&mut self.tracer, self.edited) else { return };
        let is_in_edited_file = value.written_at.as_ref().is_some_and(|range| range.file == edited.file);
        if key == "manifest" && is_in_edited_file && edited.code.items.is_empty() {
            // The decoded object arrives as it stands, and its fields are judged in its own file.
            for key in ["name", "namespace"] {
                tracer.add(&value.get("metadata").get(key), WholeTexts::Count, 0);
            }
        } else {
            tracer.add(value, WholeTexts::AreLeftOut, 0);
        }
    }
}
