//! Loads documents as a parser does, with aliases and merge keys resolved.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use yamlens_readers::{Reader, Value as Reading, is_ordinary, kubectl_key};
use yamlens_syntax::{Kind, MAX_DEPTH, Node, Style};
use yamlens_workspace::FileId;

use super::{Content, Entries, Origin, Reason, Value};
use crate::file::parse_once;
use crate::scalar_text::ScalarText;
use crate::{Span, merge};

/// Aliases may add this many values to a file, which stops an alias bomb.
const MAX_ALIASED_VALUES: usize = 50_000;

/// How a key becomes the name of an entry.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum KeyNames {
    AsWritten,
    /// It is read like a value and printed again, so `on` becomes `true`.
    AsKubectl,
}

impl KeyNames {
    /// `None` for a key that is rejected, or an alias that stands for nothing.
    pub fn of(self, key: Node<'_>) -> Option<Arc<str>> {
        let key = key.resolved()?;
        // The parser is not shown the quotes of a key that has a placeholder in it, such as `"$ref"`.
        if key.is_opaque() && key.written().starts_with(['"', '\'']) {
            return Some(parse_once(key.written()).roots().next()?.text().into());
        }
        if self == Self::AsKubectl && key.kind() == Kind::Scalar(Style::Plain) && !is_ordinary(key.written()) {
            return kubectl_key(&key.text()).map(Arc::from);
        }
        Some(key.text().into())
    }
}

/// Loads the documents of one text.
pub struct Loader<'a> {
    file: FileId,
    reader: Reader,
    key_names: KeyNames,
    /// How many more values aliases may add. Those past that are unknown.
    alias_budget: usize,
    /// The scalar whose content the text is, and where it starts in the file.
    holder: Option<(&'a ScalarText, usize)>,
    /// The names so far. Most come again and again, and are then shared.
    names: FxHashSet<Arc<str>>,
}

impl<'a> Loader<'a> {
    pub fn new(file: FileId, reader: Reader, key_names: KeyNames) -> Self {
        Self { file, reader, key_names, alias_budget: MAX_ALIASED_VALUES, holder: None, names: FxHashSet::default() }
    }

    pub fn with_alias_budget(self, alias_budget: usize) -> Self {
        Self { alias_budget, ..self }
    }

    /// For the text in a scalar that starts at `start`. The origins lead through it to the file.
    pub fn inside(self, holder: &'a ScalarText, start: usize) -> Self {
        Self { holder: Some((holder, start)), ..self }
    }

    pub fn load(&mut self, node: Node<'_>) -> Arc<Value> {
        self.value(node, None, 0, false)
    }

    fn value(&mut self, written: Node<'_>, key: Option<Node<'_>>, depth: usize, is_aliased: bool) -> Arc<Value> {
        let is_aliased = is_aliased || written.kind() == Kind::Alias;
        self.alias_budget = self.alias_budget.saturating_sub(usize::from(is_aliased));
        let is_too_large = (is_aliased && self.alias_budget == 0) || depth >= MAX_DEPTH;
        let node = if is_too_large { written } else { written.resolved().unwrap_or(written) };
        let content = match node.kind() {
            _ if is_too_large => Content::Unknown(Reason::TooLarge),
            Kind::Alias => Content::Unknown(Reason::Broken),
            Kind::Scalar(style) => Content::of_scalar(node, style, self.reader),
            Kind::Sequence => {
                Content::List(node.children().map(|item| self.value(item.value, None, depth + 1, is_aliased)).collect())
            }
            Kind::Mapping => Content::Map(self.entries(node, depth + 1, is_aliased)),
        };
        let is_spelt = match content {
            Content::Bool(_) | Content::Number(_) => node.tag_span().is_none(),
            Content::Unknown(_) => matches!(node.kind(), Kind::Scalar(_)),
            _ => false,
        };
        let mut origin = Origin::new(self.file, self.in_file(node.span()));
        origin.key = key.map(|key| self.in_file(key.span()));
        origin.inside = self.holder.map(|(holder, _)| holder.style);
        let is_quoted = matches!(node.kind(), Kind::Scalar(style) if style != Style::Plain);
        Arc::new(Value { content, origin, spelling: is_spelt.then(|| node.text().into()), is_quoted })
    }

    fn in_file(&self, span: Span) -> Span {
        match self.holder {
            Some((holder, start)) => {
                start + holder.map.to_original(span.start)..start + holder.map.to_original(span.end)
            }
            None => span,
        }
    }

    fn entries(&mut self, mapping: Node<'_>, depth: usize, is_aliased: bool) -> Entries {
        let merged = if self.alias_budget == 0 {
            // Gathering the keys of merged mappings is work too, and must end with the budget.
            merge::own_entries(mapping)
        } else {
            merge::entries(mapping, self.reader.merge_order())
        };
        // Of entries with one name, `collect` keeps the last, so the weakest go first.
        let weakest_first = merged.into_iter().rev();
        let loaded = weakest_first.filter_map(|entry| {
            let name = self.name(entry.key)?;
            Some((name, self.value(entry.value, Some(entry.key), depth, is_aliased || entry.is_aliased)))
        });
        loaded.collect()
    }

    fn name(&mut self, key: Node<'_>) -> Option<Arc<str>> {
        let Some(word) = key.word().filter(|word| is_ordinary(word)) else { return self.key_names.of(key) };
        if let Some(known) = self.names.get(word) {
            return Some(known.clone());
        }
        let name = Arc::<str>::from(word);
        self.names.insert(name.clone());
        Some(name)
    }
}

impl Content {
    pub fn of_scalar(node: Node<'_>, style: Style, reader: Reader) -> Self {
        let text = node.loaded_text();
        if style == Style::Plain && node.is_opaque() {
            return Self::Unknown(Reason::Placeholder);
        }
        // SOPS leaves `ENC[…]` in place of a value of any type.
        if text.starts_with("ENC[") {
            return Self::Unknown(Reason::Encrypted);
        }
        let reading = match (node.tag(), style) {
            (Some(tag), _) if tag == "!!binary" => return Self::Unknown(Reason::NotModelled("a `!!binary` value")),
            (Some(tag), _) => reader.read_tagged(&tag, &text),
            (None, Style::Plain) => reader.read(&text),
            (None, _) => Reading::Str,
        };
        match reading {
            Reading::Str => Self::Text(text.into()),
            Reading::Null => Self::Null,
            Reading::Bool(truth) => Self::Bool(truth),
            Reading::Timestamp => Self::Unknown(Reason::NotModelled("a timestamp")),
            reading => reading.as_f64().map_or(Self::Unknown(Reason::Broken), Self::Number),
        }
    }
}
