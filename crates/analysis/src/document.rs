//! One text, with everything that yamlens can say about it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use ropey::Rope;
use yamlens_readers::Reader;
use yamlens_syntax::{Options, Source};

use crate::cache::Cache;
use crate::context::{Context, File, Origin};
use crate::derived::Derived;
use crate::json::DEFINITION_KIND;
use crate::project::{Dependencies, Lookup};
use crate::{Edit, Finding, Fix, FixPolicy, Hover, InlayHint, InlayLevel, Project, Refusal, Settings, Span};
use crate::{consumers, directives, fixes, hover, inlay};

/// A fix can uncover another finding, as adding a space to `"a":"b"` does in a Flink file.
const MOST_FIX_PASSES: usize = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// Every segment is parsed.
    Editor,
    /// A segment that the line scan proves well-formed is parsed only if it has findings.
    Batch,
}

/// Who a document is taken to be for.
#[derive(Clone, Debug)]
pub struct Status {
    pub consumer: &'static str,
    pub label: &'static str,
    pub reason: String,
    /// The readers whose result counts. None, for a file that is not read as YAML.
    pub deciding_readers: Vec<Reader>,
    pub declared_readers: Vec<Reader>,
}

pub struct Document {
    source: Source,
    path: Option<PathBuf>,
    settings: Arc<Settings>,
    project: Arc<Project>,
    cache: Cache,
    derived: Derived,
    findings: Option<Vec<Finding>>,
    dependencies: Dependencies,
}

pub(crate) fn parse(text: &str, mode: Mode) -> Source {
    Source::new(
        text,
        Options { steering_keys: consumers::STEERING_KEYS, watchword: DEFINITION_KIND, sketch: mode == Mode::Batch },
    )
}

impl Document {
    /// `path` is absolute; an unsaved buffer has none.
    pub fn new(text: &str, path: Option<PathBuf>, settings: Arc<Settings>, project: Arc<Project>, mode: Mode) -> Self {
        let (cache, derived, dependencies) = Default::default();
        Self { source: parse(text, mode), path, settings, project, cache, derived, findings: None, dependencies }
    }

    pub fn rope(&self) -> &Rope {
        self.source.rope()
    }

    /// Why the text cannot be checked, and where. Such a document has no findings.
    pub fn refusal(&self) -> Option<(Refusal, usize)> {
        self.source.refusal()
    }

    /// Replaces a span, which must lie on character boundaries.
    pub fn edit(&mut self, span: Span, text: &str) {
        self.source.edit(span, text);
        (self.derived, self.findings) = Default::default();
    }

    pub fn set_settings(&mut self, settings: Arc<Settings>) {
        self.settings = settings;
        self.invalidate();
    }

    /// Whether the findings were worked out from this other file.
    pub fn depends_on(&self, path: &Path) -> bool {
        self.dependencies.include(path)
    }

    /// Whether they were worked out from this file's text, and not only from its being there.
    pub fn depends_on_text(&self, path: &Path) -> bool {
        self.dependencies.include_text(path)
    }

    /// Has everything checked again, without parsing it again.
    pub fn invalidate(&mut self) {
        (self.cache, self.derived, self.findings, self.dependencies) = Default::default();
    }

    /// Whether it may hold a custom resource definition.
    pub fn defines_resources(&self) -> bool {
        self.source.noteworthy().any(|segment| segment.has_watchword())
    }

    pub fn findings(&mut self) -> &[Finding] {
        if self.findings.is_none() {
            let mut findings = self.check();
            let sketched: Vec<usize> =
                self.cache.flagged().filter(|index| self.source.segment(*index).is_sketch()).collect();
            if !sketched.is_empty() {
                self.source.confirm(sketched);
                self.derived = Derived::default();
                findings = self.check();
            }
            self.findings = Some(findings);
        }
        self.findings.as_deref().unwrap_or_default()
    }

    fn check(&mut self) -> Vec<Finding> {
        // Out of `self` meanwhile, so that a panic leaves an empty cache and not a half-made one.
        let mut cache = std::mem::take(&mut self.cache);
        let findings = self.consult(|file| cache.findings(file));
        self.cache = cache;
        findings
    }

    fn consult<T>(&mut self, ask: impl FnOnce(File<'_>) -> T) -> T {
        let lookup = Lookup::new(&self.project);
        let origin = Origin { path: self.path.as_deref(), nesting: 0, templated: false };
        let (source, settings, derived) = (&self.source, &*self.settings, &self.derived);
        let answer = ask(File { source, origin, settings, lookup: &lookup, derived });
        self.dependencies.extend(&lookup.into_dependencies());
        answer
    }

    fn context_at(&mut self, offset: usize) -> Option<Arc<Context>> {
        self.findings();
        self.cache.context(self.source.segment_at(offset)?)
    }

    pub fn hover(&mut self, offset: usize) -> Option<Hover> {
        let context = self.context_at(offset)?;
        self.consult(|file| hover::at(file, &context, offset))
    }

    pub fn inlay_hints(&mut self, span: Span, level: InlayLevel) -> Vec<InlayHint> {
        self.findings();
        let ends = self.source.segment_at(span.start).zip(self.source.segment_at(span.end));
        let segments = ends.into_iter().flat_map(|(first, last)| first..=last);
        let contexts: Vec<_> = segments.filter_map(|index| Some((index, self.cache.context(index)?))).collect();
        let mut hints: Vec<InlayHint> = self.consult(|file| {
            let on_scalars =
                contexts.iter().flat_map(|(index, context)| inlay::in_segment(file, context, *index, level));
            on_scalars
                .chain(contexts.iter().take(1).flat_map(|(_, context)| context.consumer.inlay_hints(file, level)))
                .collect()
        });
        hints.retain(|hint| (span.start..=span.end).contains(&hint.offset));
        hints
    }

    pub fn status(&mut self, offset: usize) -> Option<Status> {
        let context = self.context_at(offset)?;
        let profile = context.profile();
        Some(Status {
            consumer: profile.name,
            label: profile.label,
            reason: context.reason.clone(),
            deciding_readers: if profile.is_yaml { context.deciding_readers().into() } else { Vec::new() },
            declared_readers: context.declared_readers().collect(),
        })
    }

    /// The edit behind "Ignore on this line", for findings that begin on one line.
    pub fn ignore_edit(&self, findings: &[Finding]) -> Option<Edit> {
        directives::ignore_edit(findings, &self.source)
    }

    /// The document with every fix that the policy allows, and their number. `None` if there is none.
    pub fn fixed(&mut self, policy: FixPolicy) -> Option<(Self, usize)> {
        let mut fixed: Option<(Self, usize)> = None;
        for _ in 0..MOST_FIX_PASSES {
            let (current, done) = fixed.as_mut().map_or((&mut *self, 0), |(document, done)| (document, *done));
            let (edits, count) = Fix::combine(current.findings().iter().filter_map(|finding| policy.choose(finding)));
            if count == 0 {
                break;
            }
            let text = fixes::apply(&current.rope().to_string(), &edits);
            let (path, settings, project) = (current.path.clone(), current.settings.clone(), current.project.clone());
            fixed = Some((Self::new(&text, path, settings, project, Mode::Batch), done + count));
        }
        fixed
    }
}
