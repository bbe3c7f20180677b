//! A YAML file inside a literal block, as a ConfigMap or a chart's values hold one.

use std::path::PathBuf;

use yamlens_syntax::{Kind, Node, Source, Style};

use crate::cache::Cache;
use crate::context::{Context, File, Origin};
use crate::derived::Derived;
use crate::place::Path;
use crate::{Finding, Mode, Overrides, Settings, document};

const MOST_NESTING: usize = 4;

pub(crate) struct Embedded {
    name: PathBuf,
    source: Source,
    settings: Settings,
    templated: bool,
    derived: Derived,
    /// Where each line's text starts, here and in the outer file.
    lines: Vec<(usize, usize)>,
}

impl Embedded {
    /// The file in this node, if it is a literal block under a key that names a YAML file.
    pub(crate) fn in_node(node: Node<'_>, path: Path<'_>, file: File<'_>, context: &Context) -> Option<Self> {
        if node.kind() != Kind::Scalar(Style::Literal)
            || node.tag_span().is_some()
            || file.origin.nesting == MOST_NESTING
        {
            return None;
        }
        let name = path.0.last()?.key.as_deref().filter(|key| key.ends_with(".yaml") || key.ends_with(".yml"))?;
        let indent = node.block_indent();
        let (mut text, mut lines, mut outer) = (String::new(), Vec::new(), node.span().start);
        for (number, line) in node.written().split_inclusive(['\n', '\r']).enumerate() {
            if number > 0 {
                let margin = line.bytes().take(indent).take_while(|byte| *byte == b' ').count();
                lines.push((text.len(), outer + margin));
                text.push_str(&line[margin..]);
            }
            outer += line.len();
        }
        // What is said of the outer file's readers does not hold for this one.
        let settings = Settings { overrides: Overrides::default(), ..file.settings.clone() };
        let source = document::parse(&text, Mode::Editor);
        let (templated, derived) = (context.templated, Derived::default());
        (!lines.is_empty()).then(|| Self { name: name.into(), source, settings, templated, derived, lines })
    }

    pub(crate) fn file<'a>(&'a self, outer: File<'a>) -> File<'a> {
        let origin = Origin { path: Some(&self.name), nesting: outer.origin.nesting + 1, templated: self.templated };
        File { source: &self.source, origin, settings: &self.settings, lookup: outer.lookup, derived: &self.derived }
    }

    pub(crate) fn findings(&self, outer: File<'_>) -> Vec<Finding> {
        let findings = Cache::default().findings(self.file(outer));
        let refused =
            self.source.refusal().map(|(why, at)| crate::rules::not_checked::report(at..at, &why.to_string()));
        findings.into_iter().chain(refused).map(|finding| finding.moved(|offset| self.to_outer(offset))).collect()
    }

    pub(crate) fn to_outer(&self, offset: usize) -> usize {
        let (inner, outer) = self.lines[self.lines.partition_point(|(inner, _)| *inner <= offset) - 1];
        outer + offset - inner
    }

    /// `None` for an offset in the block's header or margin.
    pub(crate) fn to_inner(&self, offset: usize) -> Option<usize> {
        let line = self.lines.partition_point(|(_, outer)| *outer <= offset).checked_sub(1)?;
        let inner = self.lines[line].0 + offset - self.lines[line].1;
        self.lines.get(line + 1).is_none_or(|(next, _)| inner < *next).then_some(inner)
    }
}
