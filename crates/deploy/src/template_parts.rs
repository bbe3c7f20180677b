//! Parts of a template of any engine, each parsed on its own: one choice of branches, or the body of a `define`.

use yamlens_model::Span;
use yamlens_model::file::{File, parse_once};
use yamlens_model::source_map::{Excerpt, SourceMap};
use yamlens_syntax::Source;
use yamlens_workspace::Store;

pub struct TemplatePart {
    pub source: Source,
    pub map: SourceMap<usize>,
    store: Store,
}

impl TemplatePart {
    /// One run of a template.
    pub fn only(template: &str, span: Span) -> Self {
        let mut excerpt = Excerpt::default();
        excerpt.copy(template, span);
        Self::new(excerpt)
    }

    /// A template without the whole lines of some branches.
    pub fn without(template: &str, mut branches: Vec<Span>) -> Self {
        branches.sort_by_key(|branch| branch.start);
        let (mut excerpt, mut copied, mut last_branch_end) = (Excerpt::default(), 0, 0);
        for branch in branches {
            if branch.start < last_branch_end {
                // It lies inside a branch that is left out already.
                continue;
            }
            let body = &template[branch.clone()];
            if let Some((first_break, last_break)) = body.find('\n').zip(body.rfind('\n')) {
                excerpt.copy(template, copied..branch.start + first_break + 1);
                copied = branch.start + last_break + 1;
            }
            last_branch_end = branch.end;
        }
        excerpt.copy(template, copied..template.len());
        Self::new(excerpt)
    }

    fn new(Excerpt { text, map }: Excerpt) -> Self {
        Self { source: parse_once(&text), map, store: Store::default() }
    }

    /// The part as a file with the template's own path and settings.
    pub fn file<'a>(&'a self, template: File<'a>) -> File<'a> {
        File { source: &self.source, store: &self.store, ..template }
    }
}
