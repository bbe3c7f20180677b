//! A YAML file inside a literal block or a quoted string, as a ConfigMap or a chart's values hold one.

use std::path::PathBuf;

use yamlens_consumers::Walker;
use yamlens_model::file::File;
use yamlens_model::{Finding, Settings, Span};
use yamlens_syntax::{Kind, Node, Source, Style};
use yamlens_workspace::Store;

use yamlens_model::scalar_text::ScalarText;

const MAX_NESTING: usize = 4;

pub struct Embedded {
    name: PathBuf,
    source: Source,
    content: ScalarText,
    settings: Settings,
    templated: bool,
    store: Store,
}

impl Embedded {
    /// The file in the node that the walker stands at, if that is a text under a key that names a YAML file.
    ///
    /// `earlier` holds files from before an edit. One of the same name is taken out and edited in turn, so that typing
    /// in a long block costs little more than typing anywhere else.
    pub fn in_block(block: Node<'_>, walker: &Walker<'_>, earlier: &mut Vec<Self>) -> Option<Self> {
        let may_be_file =
            matches!(block.kind(), Kind::Scalar(Style::Literal | Style::SingleQuoted | Style::DoubleQuoted));
        if !may_be_file || block.tag_span().is_some() || walker.file.nesting == MAX_NESTING {
            return None;
        }
        let name = walker
            .steps
            .last()?
            .key
            .as_deref()
            .filter(|key| [".yaml", ".yml", ".rules"].iter().any(|ending| key.ends_with(ending)))?;
        let content = ScalarText::of(block);
        // Only Prometheus's rules are YAML under that ending.
        if name.ends_with(".rules") && !content.text.lines().any(|line| line.trim_end() == "groups:") {
            return None;
        }
        let is_literal = block.kind() == Kind::Scalar(Style::Literal);
        // What a template prints between quotes has escapes of its own.
        let is_printed = walker.context.templated && block.is_opaque();
        if content.text.is_empty() || (!is_literal && (is_printed || !looks_like_file(&content.text))) {
            return None;
        }
        let templated = walker.context.templated;
        let is_same = |file: &Self| file.name.as_os_str() == name && file.templated == templated;
        if let Some(index) = earlier.iter().position(is_same) {
            let mut file = earlier.remove(index);
            file.source.update(&content.text);
            file.store.text_changed();
            return Some(Self { content, ..file });
        }
        let settings = walker.file.settings.for_derived_text(None);
        let source = yamlens_consumers::parse(&content.text, false);
        Some(Self { name: name.into(), source, content, settings, templated, store: Store::default() })
    }

    pub fn file<'a>(&'a self, outer: File<'a>) -> File<'a> {
        File {
            source: &self.source,
            path: Some(&self.name),
            nesting: outer.nesting + 1,
            templated: self.templated,
            settings: &self.settings,
            store: &self.store,
            ..outer
        }
    }

    /// Moves one of its findings to the outer file.
    pub fn placed(&self, finding: Finding, block: Node<'_>) -> Finding {
        self.content.placed(finding, block.span().start)
    }

    pub fn to_outer(&self, block: Node<'_>, offset: usize) -> usize {
        block.span().start + self.content.map.to_original(offset)
    }

    /// `None` for an offset in the block's header or margin.
    pub fn to_inner(&self, block: Node<'_>, offset: usize) -> Option<usize> {
        self.content.map.to_excerpt(offset.checked_sub(block.span().start)?)
    }

    /// The whole lines of the embedded file that a span of the outer file touches.
    pub fn span_to_inner(&self, block: Node<'_>, span: &Span) -> Span {
        let in_block = |offset: usize| offset.saturating_sub(block.span().start);
        let line_at =
            |offset: usize| self.content.map.piece_from(in_block(offset)).map_or(0..0, |line| line.span.clone());
        line_at(span.start).start..line_at(span.end).end
    }
}

/// A quoted string under a file's name may also be a path, base64, or a sentence about that file.
fn looks_like_file(text: &str) -> bool {
    let is_key = |key: &str| !key.is_empty() && !key.contains(' ') && !key.starts_with(char::is_uppercase);
    let is_entry = |line: &str| {
        let line = line.trim_start_matches([' ', '-']);
        line.split_once(": ").map(|(key, _)| key).or(line.strip_suffix(':')).is_some_and(is_key)
    };
    text.lines().any(is_entry)
}
