//! One text, with everything that yamlens can say about it.

mod baseline;
mod deployments;

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use ropey::Rope;
use yamlens_check::secrets::Secrets;
use yamlens_check::{Proof, engine, fix};
use yamlens_deploy::graph::{self, Deployment};
use yamlens_ide::formatting::NotFormatted;
use yamlens_ide::ranges::Fold;
use yamlens_ide::{Completions, Definitions, FileEdits, Location, Symbol, WorkspaceFiles};
use yamlens_ide::{Hover, InlayHint, InlayLevel};
use yamlens_ide::{Status, TemplateFix, Typing};
use yamlens_model::Span;
use yamlens_model::file::File;
use yamlens_model::fixes;
use yamlens_model::usage::Usage;
use yamlens_model::{Edit, Finding, Fix, FixPolicy, Settings};
use yamlens_syntax::Refusal;
use yamlens_syntax::Source;
use yamlens_workspace::FileId;
use yamlens_workspace::Snapshot;
use yamlens_workspace::{Basis, Project};
use yamlens_workspace::{Lookup, Store};

pub use baseline::Baselined;
pub use deployments::DeploymentFacts;

/// A fix can uncover another finding, as adding a space to `"a":"b"` does in a Flink file.
const MAX_FIX_PASSES: usize = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// Every segment is parsed, but a long text is opened as in a batch.
    Editor,
    /// A segment that the line scan proves well-formed is parsed only if it has findings.
    Batch,
}

pub struct Document {
    source: Source,
    /// Some of its segments may rest on the line scan alone.
    has_sketches: bool,
    path: Option<PathBuf>,
    settings: Arc<Settings>,
    baseline: Arc<[yamlens_model::Fingerprint]>,
    project: Arc<Project>,
    snapshot: Option<Snapshot>,
    store: Store,
    /// What deployments did with the file when the results in the store were worked out.
    usage: Mutex<Arc<Usage>>,
    /// `None` has the document work them out itself.
    deployment_facts: Option<DeploymentFacts>,
    /// The findings that were last asked for, and the other files that they rest on.
    findings: Arc<Vec<Finding>>,
    basis: Option<Arc<Basis>>,
}

impl Document {
    /// `path` is absolute; an unsaved buffer has none.
    pub fn new(text: &str, path: Option<PathBuf>, settings: Arc<Settings>, project: Arc<Project>, mode: Mode) -> Self {
        let source = match mode {
            Mode::Editor => yamlens_consumers::parse_buffer(text),
            Mode::Batch => yamlens_consumers::parse(text, true),
        };
        Self {
            has_sketches: mode == Mode::Batch || source.segments().any(|segment| segment.is_sketch()),
            source,
            path,
            settings,
            baseline: Arc::default(),
            project,
            snapshot: None,
            store: Store::default(),
            usage: Mutex::default(),
            deployment_facts: None,
            findings: Arc::default(),
            basis: None,
        }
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
        self.store.text_changed();
        self.deployment_facts = None;
        self.source.edit(span, text);
    }

    pub fn set_settings(&mut self, settings: Arc<Settings>) {
        self.settings = settings;
        self.invalidate();
    }

    /// Has later calls see the other files as in this snapshot, and unwind when it is cancelled. The work that was
    /// done by then is kept. With `None`, each call sees the project as it is at that moment.
    pub fn set_snapshot(&mut self, snapshot: Option<Snapshot>) {
        self.snapshot = snapshot;
    }

    /// The other files that the latest findings rest on; see [`Project::is_current`].
    pub fn basis(&self) -> Option<Arc<Basis>> {
        self.basis.clone()
    }

    /// Has everything checked again, without parsing it again.
    fn invalidate(&mut self) {
        (self.store, self.basis, self.deployment_facts) = Default::default();
    }

    /// Whether it may hold a custom resource definition.
    pub fn defines_resources(&self) -> bool {
        self.source.segments_with(yamlens_consumers::DEFINITION_KIND).next().is_some()
    }

    /// All findings, with their fixes proved. [`Self::findings_with`] is quicker where less will do.
    pub fn findings(&mut self) -> &[Finding] {
        #[derive(Clone, PartialEq, Eq, Hash)]
        struct ProvedFindings;

        let entries = self.baseline.clone();
        let prove = |file: File<'_>| baseline::new_findings(file, &entries, Proof::Safety, &|_| true);
        self.findings = self.check(|file| file.cached(&ProvedFindings, prove));
        &self.findings
    }

    /// The findings that are `wanted`, with their fixes proved as far as is asked.
    pub fn findings_with(&mut self, proof: Proof, wanted: impl Fn(&Finding) -> bool) -> Vec<Finding> {
        let entries = self.baseline.clone();
        self.check(|file| baseline::new_findings(file, &entries, proof, &wanted))
    }

    /// For a chart's values.yaml: the faults that it causes in templates, each marked at its value and linked to the
    /// action. They are not among its findings, since the templates have them.
    pub fn broken_templates(&mut self) -> Vec<Finding> {
        let entries = self.baseline.clone();
        self.consult(|file| baseline::newly_broken_templates(file, &entries))
    }

    /// The edits to templates that mend one of [`Self::broken_templates`].
    pub fn template_fixes(&self, mark: &Finding) -> Vec<TemplateFix> {
        self.run(|file| yamlens_ide::template_fixes::for_mark(mark, file)).0
    }

    /// Which parts of the text must not be printed, given the findings that are to be.
    pub fn secrets(&self, findings: &[Finding]) -> Secrets {
        self.run(|file| Secrets::of(file, findings)).0
    }

    /// Whether its fixes are proved against other files. Fix such documents one after the other, and tell the project
    /// of each change, so that the next proof sees it.
    pub fn shares_effects(&self) -> bool {
        self.run(fix::has_hop).0
    }

    /// The deployments that read the file, each with whether it is only known in part.
    pub fn deployments(&self) -> Vec<(Deployment, bool)> {
        let Some(path) = &self.path else { return Vec::new() };
        let list = |file: File<'_>| {
            let users = graph::users_of(FileId::new(path), file.lookup);
            let deployments = users.iter().map(|user| &user.deployment).filter(|deployment| deployment.transforms());
            deployments.map(|it| (it.clone(), graph::rendered(it, file.lookup).is_partial())).collect()
        };
        self.run(list).0
    }

    /// How many of its references name something that was not found, and yet are not reported.
    pub fn unsettled_references(&self) -> usize {
        self.run(|file| yamlens_check::engine::deployed::Deployed::of(file).unsettled_references).0
    }

    /// Whether these findings need [`Self::prove_together`] even if no tool transforms the file.
    pub fn fixes_may_change_names(&self, findings: &[Finding]) -> bool {
        self.run(|file| fix::may_change_names(findings, file)).0
    }

    /// Completes [`Proof::SafetyInFile`] for the findings of several documents of one project.
    pub fn prove_together(documents: &mut [(&Self, &mut [Finding])]) {
        let Some(project) = documents.first().map(|(document, _)| document.project.clone()) else { return };
        let mut proposals = Vec::new();
        for (document, findings) in documents {
            if let Some(path) = &document.path {
                let (text, settings) = (document.rope(), &*document.settings);
                proposals.push(fix::Proposal { file: FileId::new(path), text, settings, findings });
            }
        }
        fix::prove_in_deployments(&mut proposals, &Lookup::new(&project, &project.snapshot()));
    }

    /// Does work that begins with the findings, and keeps what it rests on.
    fn check<T>(&mut self, work: impl FnOnce(File<'_>) -> T) -> T {
        if self.has_sketches {
            self.parse_flagged_sketches();
        }
        let (answer, basis) = self.run(work);
        self.basis = Some(basis);
        answer
    }

    /// No finding may rest on the line scan alone.
    fn parse_flagged_sketches(&mut self) {
        #[derive(Clone, PartialEq, Eq, Hash)]
        struct FlaggedSketches;

        let find = |file: File<'_>| {
            let is_sketch = |index: &usize| file.source.segment(*index).is_sketch();
            engine::with_checked_segments(file, |segments| {
                segments.flagged(file.source).filter(is_sketch).collect::<Vec<_>>()
            })
        };
        let (sketches, _) = self.run(|file| file.cached(&FlaggedSketches, find));
        if !sketches.is_empty() {
            self.store.text_changed();
            self.source.confirm(sketches.iter().copied());
        }
    }

    pub fn hover(&mut self, offset: usize) -> Option<Hover> {
        self.consult(|file| yamlens_ide::hover::at(file, offset))
    }

    pub fn inlay_hints(&mut self, span: Span, level: InlayLevel) -> Vec<InlayHint> {
        self.consult(|file| yamlens_ide::inlay::within(file, span, level))
    }

    /// What could be written at an offset, which must lie on a character boundary.
    pub fn completions(&self, offset: usize) -> Option<Completions> {
        self.run(|file| yamlens_ide::completion::at(file, offset)).0
    }

    /// Where the name at an offset is declared. A chart's default value leads to the actions that read it.
    pub fn definitions(&self, offset: usize, workspace: WorkspaceFiles<'_>) -> Option<Definitions> {
        self.run(|file| yamlens_ide::navigation::definitions(file, offset, workspace)).0
    }

    pub fn references(&self, offset: usize, with_declarations: bool, workspace: WorkspaceFiles<'_>) -> Vec<Location> {
        self.run(|file| yamlens_ide::navigation::references(file, offset, with_declarations, workspace)).0
    }

    /// The text that a rename at an offset replaces, or why the name there cannot be renamed.
    pub fn renameable(&self, offset: usize) -> Result<Option<Span>, String> {
        self.run(|file| yamlens_ide::rename::renameable(file, offset)).0
    }

    /// The edits that rename an anchor, an object, a key or a port, or why that cannot be done. The project must have
    /// the document's text.
    pub fn rename(&self, offset: usize, new_name: &str) -> Result<Vec<FileEdits>, String> {
        self.run(|file| yamlens_ide::rename::rename(file, offset, new_name)).0
    }

    pub fn symbols(&self) -> Vec<Symbol> {
        self.run(yamlens_ide::symbols::of_file).0
    }

    /// At most `limit` ranges to fold. `None` if the text is not YAML.
    pub fn folds(&self, limit: usize) -> Option<Vec<Fold>> {
        self.run(|file| yamlens_ide::ranges::folds(file, limit)).0
    }

    /// The spans that a selection grows through from an offset. `None` if the text is not YAML.
    pub fn selections(&self, offset: usize) -> Option<Vec<Span>> {
        self.run(|file| yamlens_ide::ranges::selections(file, offset)).0
    }

    /// The edits that format it with `indent` spaces to a level, or why it has to stay as it is. The project must have
    /// the document's text.
    pub fn format(&self, indent: usize) -> Result<Vec<Edit>, NotFormatted> {
        self.run(|file| yamlens_ide::formatting::format(file, indent)).0
    }

    pub fn status(&mut self, offset: usize) -> Option<Status> {
        self.consult(|file| yamlens_ide::status::at(file, offset))
    }

    /// Where the types of each of its documents come from. Those that hold no collection are left out.
    pub fn typings(&mut self) -> Vec<Typing> {
        self.run(yamlens_ide::typing::all).0
    }

    /// The edit behind "Ignore on this line", for findings that begin on one line.
    pub fn ignore_edit(&self, findings: &[Finding]) -> Option<Edit> {
        self.run(|file| yamlens_ide::ignore::ignore_edit(findings, file)).0
    }

    /// The document with every fix that the policy allows, and their number. `None` if there is none, or if a
    /// `# yamlens:` comment or a schema is broken, since that may be what would have told the right fix.
    pub fn fixed(&mut self, policy: FixPolicy) -> Option<(Self, usize)> {
        let mut fixed: Option<(Self, usize)> = None;
        for _ in 0..MAX_FIX_PASSES {
            let (current, done) = fixed.as_mut().map_or((&mut *self, 0), |(document, done)| (document, *done));
            let proof = if policy.allow_unsafe { Proof::Cure } else { Proof::Safety };
            let findings = current.findings_with(proof, |finding| policy.may_choose(finding));
            let (edits, count) = Fix::combine(findings.iter().filter_map(|finding| policy.choose(finding)));
            if count == 0 || current.run(engine::has_broken_setup).0 {
                break;
            }
            fixed = Some((current.with_text(&fixes::apply(&current.rope().to_string(), &edits)), done + count));
        }
        // The caller gets a document that no longer stops when this piece of work is cancelled.
        fixed.map(|(document, count)| (Self { snapshot: None, ..document }, count))
    }

    fn with_text(&self, text: &str) -> Self {
        let document = Self::new(text, self.path.clone(), self.settings.clone(), self.project.clone(), Mode::Batch);
        Self { baseline: self.baseline.clone(), snapshot: self.snapshot.clone(), ..document }
    }

    /// Answers a question of the editor's. The findings come first, so that [`Self::basis`] covers the answer.
    fn consult<T>(&mut self, ask: impl FnOnce(File<'_>) -> T) -> T {
        self.check(engine::findings);
        self.run(ask).0
    }

    /// Does some work on the text, and tells which other files it has read.
    fn run<T>(&self, work: impl FnOnce(File<'_>) -> T) -> (T, Arc<Basis>) {
        let snapshot = self.snapshot.clone().unwrap_or_else(|| self.project.snapshot());
        let lookup = Lookup::new(&self.project, &snapshot);
        let path = self.path.as_deref();
        let usage = self.usage(&lookup);
        let file = File {
            source: &self.source,
            path,
            host: path,
            nesting: 0,
            templated: false,
            settings: &self.settings,
            usage: &usage,
            lookup: &lookup,
            store: &self.store,
        };
        if let Some(deployed) = self.deployment_facts.as_ref().and_then(|facts| facts.deployed.clone()) {
            deployed.stand_in_for(file);
        }
        (work(file), lookup.into_basis())
    }
}
