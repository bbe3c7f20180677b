//! A YAML file inside a literal block, as a ConfigMap or a chart's values hold one.

use std::path::PathBuf;

use yamlens_syntax::{Kind, Node, Source, Style};
use yamlens_workspace::Store;

use crate::consumers::{self, Context, Walker};
use crate::model::file::File;
use crate::model::source_map::{Excerpt, SourceMap};
use crate::{ExtraSettings, Overrides, Settings, Span};

const MOST_NESTING: usize = 4;

pub(crate) struct Embedded {
    name: PathBuf,
    source: Source,
    /// Its origins count from the start of the block, so it holds wherever the block moves.
    map: SourceMap<usize>,
    settings: Settings,
    extra: ExtraSettings,
    templated: bool,
    store: Store,
}

impl Embedded {
    /// The file in the node that the walker stands at, if that is a literal block under a key that names a YAML file.
    ///
    /// `earlier` holds files from before an edit. One of the same name is taken out and edited in turn, so that typing
    /// in a long block costs little more than typing anywhere else.
    pub(crate) fn in_block(block: Node<'_>, walker: &Walker<'_>, earlier: &mut Vec<Self>) -> Option<Self> {
        let is_literal = block.kind() == Kind::Scalar(Style::Literal) && block.tag_span().is_none();
        if !is_literal || walker.file.nesting == MOST_NESTING {
            return None;
        }
        let name = walker.steps.last()?.key.as_deref().filter(|key| key.ends_with(".yaml") || key.ends_with(".yml"))?;
        let Excerpt { text, map } = without_margin(block)?;
        let templated = walker.context.templated;
        let is_same = |file: &Self| file.name.as_os_str() == name && file.templated == templated;
        if let Some(index) = earlier.iter().position(is_same) {
            let mut file = earlier.remove(index);
            file.source.update(&text);
            file.store.text_changed();
            return Some(Self { map, ..file });
        }
        // What is said of the outer file's readers does not hold for this one.
        let settings = Settings { overrides: Overrides::default(), ..walker.file.settings.clone() };
        let source = consumers::parse(&text, false);
        let extra = ExtraSettings { chart: None, is_whole: false, ..walker.file.extra.clone() };
        Some(Self { name: name.into(), source, map, settings, extra, templated, store: Store::default() })
    }

    /// The values for a chart in a literal block of `outer`.
    pub(crate) fn of_values(
        block: Node<'_>,
        chart: Option<PathBuf>,
        outer: File<'_>,
        context: &Context,
    ) -> Option<Self> {
        let Excerpt { text, map } = without_margin(block)?;
        let overrides = Overrides { consumer: Some("helm-values".into()), ..Overrides::default() };
        Some(Self {
            name: "values.yaml".into(),
            source: consumers::parse(&text, false),
            map,
            settings: Settings { overrides, ..outer.settings.clone() },
            extra: ExtraSettings { chart, ..outer.extra.clone() },
            templated: context.templated,
            store: Store::default(),
        })
    }

    pub(crate) fn file<'a>(&'a self, outer: File<'a>) -> File<'a> {
        File {
            source: &self.source,
            path: Some(&self.name),
            nesting: outer.nesting + 1,
            templated: self.templated,
            settings: &self.settings,
            extra: &self.extra,
            store: &self.store,
            ..outer
        }
    }

    pub(crate) fn to_outer(&self, block: Node<'_>, offset: usize) -> usize {
        block.span().start + self.map.to_original(offset)
    }

    /// `None` for an offset in the block's header or margin.
    pub(crate) fn to_inner(&self, block: Node<'_>, offset: usize) -> Option<usize> {
        self.map.to_excerpt(offset.checked_sub(block.span().start)?)
    }

    /// The whole lines of the embedded file that a span of the outer file touches.
    pub(crate) fn span_to_inner(&self, block: Node<'_>, span: &Span) -> Span {
        let in_block = |offset: usize| offset.saturating_sub(block.span().start);
        let line_at = |offset: usize| self.map.piece_from(in_block(offset)).map_or(0..0, |line| line.span.clone());
        line_at(span.start).start..line_at(span.end).end
    }
}

/// The lines below a block's header, without their indentation. `None` if there are none.
pub(super) fn without_margin(block: Node<'_>) -> Option<Excerpt> {
    let (written, indent) = (block.written(), block.block_indent());
    let bytes = written.as_bytes();
    let mut line_ends = memchr::memchr2_iter(b'\n', b'\r', bytes).map(|at| at + 1);
    let mut start = line_ends.next()?;
    let mut excerpt = Excerpt { text: String::with_capacity(written.len()), ..Excerpt::default() };
    for end in line_ends.chain([written.len()]) {
        let margin = bytes[start..end].iter().take(indent).take_while(|byte| **byte == b' ').count();
        excerpt.copy(written, start + margin..end);
        start = end;
    }
    Some(excerpt)
}
