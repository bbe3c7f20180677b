//! Makes an object of one parsed document of a template's output, with a real origin for each part.

use std::sync::Arc;

use yamlens_model::Span;
use yamlens_model::value::{Content, Entries, PrintedTwice, Step, Value};

use super::origins::{Key, Tracer};
use crate::helm::printed_yaml::{self, Document};

/// The document begins at `start` in the output. Also says whether all its keys are known.
pub(super) fn traced(document: &Document, start: usize, tracer: &Tracer<'_, '_>) -> (Arc<Value>, bool) {
    let kind = document.root.get("kind").and_then(|kind| kind.origin.key.as_ref());
    let joined_at = kind.map(|key| key.start).filter(|start| document.repeated_keys.contains_key(start));
    let mut builder = Builder { document, start, tracer, joined_at, has_all_keys: true };
    (builder.value(&document.root, "", 0).0, builder.has_all_keys)
}

struct Builder<'a, 't, 'u> {
    document: &'a Document,
    start: usize,
    tracer: &'a Tracer<'t, 'u>,
    /// The offset of a second `kind`. The other repeated keys only follow from that.
    joined_at: Option<usize>,
    has_all_keys: bool,
}

impl Builder<'_, '_, '_> {
    fn in_output(&self, span: &Span) -> Span {
        let length = self.tracer.text().len();
        (self.start + span.start).min(length)..(self.start + span.end).min(length)
    }

    /// Also gives the offset at which the value ends. `holder_start` is where the collection around it begins.
    fn value(&mut self, parsed: &Value, name: &str, holder_start: usize) -> (Arc<Value>, usize) {
        let tracer = self.tracer;
        let span = self.in_output(&parsed.origin.span);
        let key = parsed.origin.key.as_ref().map(|key| self.in_output(key));
        let mut end = span.end;
        let content = match &parsed.content {
            Content::List(items) => {
                Content::List(items.iter().map(|it| self.child(it, "", span.start, &mut end)).collect())
            }
            Content::Map(parsed_entries) => {
                let mut entries = Entries::new();
                for (name, entry) in parsed_entries {
                    if let Some(name) = printed_yaml::key(name) {
                        entries.insert((*name).into(), self.child(entry, &name, span.start, &mut end));
                    }
                }
                self.has_all_keys &= entries.len() == parsed_entries.len();
                Content::Map(entries)
            }
            _ => tracer.scalar_content(parsed, &span, key.as_ref()),
        };

        let is_collection = matches!(content, Content::List(_) | Content::Map(_));
        let key = key.map(|span| Key { joins_others: !tracer.is_one_output(span.start, holder_start), span });
        let mut origin = if is_collection && span.is_empty() {
            tracer.block_origin(span.start, key)
        } else {
            tracer.scalar_origin(&span, key)
        };
        let is_open = if is_collection || content == Content::Null {
            let keys = parsed.entries().into_iter().flatten().filter_map(|(_, entry)| entry.origin.key.as_ref());
            let mut edges = keys.map(|key| self.in_output(key).start).chain([span.start, end]);
            origin.printing().is_some() || edges.any(|edge| tracer.has_gap_near(&(edge..edge)))
        } else {
            tracer.has_empty_part(&span) || (origin.printing().is_some() && content == Content::Text("".into()))
        };
        if is_open {
            origin = origin.then(Step::LeftOpen);
        }
        if let Some(repeat) = self.repeat(parsed, name) {
            origin = origin.then(Step::Repeated(Arc::new(repeat)));
        }
        let spelling = parsed.spelling.clone().filter(|_| matches!(content, Content::Bool(_) | Content::Number(_)));
        (Arc::new(Value { content, origin, spelling, is_quoted: parsed.is_quoted }), end)
    }

    fn child(&mut self, parsed: &Value, name: &str, holder_start: usize, holder_end: &mut usize) -> Arc<Value> {
        let (value, end) = self.value(parsed, name, holder_start);
        *holder_end = end.max(*holder_end);
        value
    }

    fn repeat(&self, parsed: &Value, name: &str) -> Option<PrintedTwice> {
        let key = parsed.origin.key.as_ref().filter(|key| self.joined_at.is_none_or(|start| start == key.start))?;
        let earlier = self.document.repeated_keys.get(&key.start)?;
        let earlier_key = self.in_output(&earlier.span);
        Some(PrintedTwice {
            key: name.into(),
            at: self.tracer.place_of_repeat(&self.in_output(key), &earlier_key),
            earlier: self.tracer.place(&earlier_key),
            loses_nothing: earlier.loses_nothing && self.joined_at.is_none(),
            joins_documents: self.joined_at.is_some(),
        })
    }
}
