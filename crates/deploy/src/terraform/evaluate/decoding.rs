//! What `yamldecode` makes of a text.

use yamlens_model::value::{self as loaded, Content, FileRange, KeyNames, Loader};
use yamlens_readers::Reader;
use yamlens_workspace::{FileId, Lookup, Query};

use super::Evaluator;
use super::expressions::number;
use super::files::DataFile;
use crate::terraform::destination::{Destination, uses_of};
use crate::terraform::text::{Form, Text, TextOrigin};
use crate::terraform::value::{Kind, Value};

/// A decoded value, with how many values it is made of.
type Decoded = Option<(Value, usize)>;

impl Evaluator<'_> {
    pub(super) fn decode(&mut self, argument: &Value, call: &FileRange) -> Value {
        self.found.texts.extend(uses_of(argument, &Destination::Decoded));
        let mut values = Vec::new();
        for alternative in argument.alternatives() {
            let decoded = alternative.printed().and_then(|text| self.decode_text(&text, call));
            if decoded.is_none() {
                self.trace(&alternative);
            }
            values.push(decoded.unwrap_or_default().resting_on_default(alternative.is_default));
        }
        self.either(values)
    }

    fn decode_text(&mut self, text: &Text, call: &FileRange) -> Option<Value> {
        if let Some(file) = text.file() {
            let must_decode = !self.is_optional;
            let input = self.input(file);
            input.is_decoded = true;
            input.must_decode |= must_decode;
        }
        let (value, size) = match text.origin.as_ref().map(|origin| &origin.form) {
            Some(&Form::File { file, .. }) if self.edited_text(file).is_none() && self.is_all_of(file, text) => {
                Option::clone(&self.lookup.get(&DecodedFile(file)))?
            }
            _ => decode(text, call)?,
        };
        if !self.spend(size, || call.clone()) {
            return None;
        }
        Some(value)
    }

    fn is_all_of(&self, file: FileId, text: &Text) -> bool {
        self.lookup.get(&DataFile(file)).as_deref() == Some(&text.content)
    }
}

fn decode(text: &Text, call: &FileRange) -> Decoded {
    let source = yamlens_consumers::parse(&text.content, false);
    let is_broken = source.harmful_faults().next().is_some();
    let mut roots = source.roots();
    let root = roots.next()?;
    if is_broken || source.refusal().is_some() || roots.next().is_some() {
        return None;
    }
    // Like kubectl, Terraform reads a key as it would a value, and prints it again.
    let loaded = Loader::new(call.file, Reader::Terraform, KeyNames::AsKubectl).load(root);
    let mut size = 0;
    Some((converted(&loaded, text, &mut size), size))
}

fn converted(loaded: &loaded::Value, text: &Text, size: &mut usize) -> Value {
    *size += 1;
    let value = match &loaded.content {
        // The spelling is kept for the trace, which must see it change.
        Content::Unknown(_) => {
            Text { content: loaded.spelling.as_deref().unwrap_or_default().into(), ..Text::unknown() }.into()
        }
        Content::Null => Kind::Null.into(),
        Content::Bool(truth) => Kind::Bool(*truth).into(),
        Content::Number(exact) => number(&exact.to_string()),
        Content::Text(content) => {
            Text { has_unknown: text.has_unknown && content.contains("${"), ..Text::made(content) }.into()
        }
        Content::List(items) => Value::list(items.iter().map(|item| converted(item, text, size))),
        Content::Map(entries) => {
            Value::object(entries.iter().map(|(key, it)| (key.to_string(), converted(it, text, size))).collect())
        }
    };
    let value = match &value.kind {
        Kind::Text(inner) if inner.has_unknown && !inner.content.contains("${") => Value::default(),
        _ => value.open_if(text.has_unknown || text.guesses > 0),
    };
    Value { written_at: text.original_range(&loaded.origin.span), ..value }
}

/// Many items of a module may decode one file, and do so again for each fix that is tried.
#[derive(Clone, PartialEq, Eq, Hash)]
struct DecodedFile(FileId);

impl Query for DecodedFile {
    type Value = Decoded;

    fn compute(&self, lookup: &Lookup<'_>) -> Decoded {
        let (file, content) = (self.0, Option::clone(&lookup.get(&DataFile(self.0)))?);
        let range = FileRange { file, span: 0..0 };
        let origin = TextOrigin { range: range.clone(), form: Form::File { file, start: 0 } };
        decode(&Text { origin: Some(origin), ..Text::made(&content) }, &range)
    }
}
