//! The YAML inside a literal block: an embedded file, a kustomization's patch, or the values of an Argo application.

use std::path::Path;

use yamlens_consumers::Context;
use yamlens_model::Settings;
use yamlens_model::file::{File, parse_once};
use yamlens_syntax::Node;
use yamlens_workspace::Store;

use super::line::indent_of;
use crate::chart::release::chart_of_block;

const MAX_NESTING: usize = 4;

/// Hands `inside` the block's lines as a file, with the offset in it and the indentation that they have lost.
pub(super) fn with_file<T>(
    block: Node<'_>,
    offset: usize,
    outer: File<'_>,
    context: &Context,
    inside: impl FnOnce(File<'_>, usize, usize) -> Option<T>,
) -> Option<T> {
    if outer.nesting >= MAX_NESTING {
        return None;
    }
    let key = block.as_child()?.key?.text();
    let chart = if key.starts_with("values") { chart_of_block(block, outer) } else { None };
    let consumer = match &*key {
        _ if chart.is_some() => Some("helm-values"),
        "patch" if context.profile().reader.is_some() => Some("kubernetes"),
        name if name.ends_with(".yaml") || name.ends_with(".yml") => None,
        _ => return None,
    };

    let (indent, offset_in_block) = (block.block_indent(), offset - block.span().start);
    let mut lines = block.written().split_inclusive('\n');
    let (mut text, mut inner_offset, mut start) = (String::new(), None, lines.next()?.len());
    for line in lines {
        let margin = indent_of(line).min(indent);
        if (start + margin..start + line.len()).contains(&offset_in_block) {
            inner_offset = Some(text.len() + offset_in_block - start - margin);
        }
        text += &line[margin..];
        start += line.len();
    }
    let file = File {
        source: &parse_once(&text),
        path: Some(Path::new(&*key)),
        nesting: outer.nesting + 1,
        templated: context.templated,
        settings: &Settings { chart, ..outer.settings.for_derived_text(consumer) },
        store: &Store::default(),
        ..outer
    };
    inside(file, inner_offset?, indent)
}
