//! Fixtures: a few files in memory, with their findings marked under the lines.
//!
//! ```text
//! --- base/app.yaml
//! country: NO
//!          ^^ warning ambiguous-boolean: a part of the message, if it matters
//! --- base/other.yaml
//! port: 80‸80
//! ```
//!
//! The common indentation is dropped. Text before any `--- path` is `app.yaml`, and `‸` is the cursor. The whole
//! messages are pinned apart from the fixtures; see [`messages`].

#![allow(dead_code, reason = "each test binary uses a part")]

mod messages;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use yamlens_analysis::{
    Document, Edit, Field, Files, Finding, FixPolicy, KubernetesRelease, Mode, Project, RemoteChart, Settings,
    Severity, custom_resources, is_terraform_code, is_yaml_file,
};

pub(crate) const ROOT: &str = "/project";
const FETCHED: &str = "/project/.fetched";
pub(crate) const SAFE: FixPolicy = FixPolicy { min_severity: Severity::Warning, allow_unsafe: false };
pub(crate) const UNSAFE: FixPolicy = FixPolicy { allow_unsafe: true, ..SAFE };
pub(crate) const EVERYTHING: FixPolicy = FixPolicy { min_severity: Severity::Hint, ..UNSAFE };

#[derive(Clone, Debug, Default)]
pub(crate) struct File {
    pub path: PathBuf,
    pub text: String,
    pub cursor: Option<usize>,
    marks: Vec<Mark>,
}

/// A finding's first line. Columns count characters.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Mark {
    line: usize,
    column: usize,
    width: usize,
    /// "error type-mismatch".
    label: String,
    message: String,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Fixture {
    pub files: Vec<File>,
    pub settings: Settings,
}

impl Files for Fixture {
    fn read(&self, path: &Path) -> Result<String, String> {
        let file = self.files.iter().find(|file| file.path == path);
        file.map(|file| file.text.clone()).ok_or_else(|| "there is no such file".into())
    }

    fn exists(&self, path: &Path) -> bool {
        self.files.iter().any(|file| file.path.starts_with(path))
    }

    fn list(&self, folder: &Path, deep: bool) -> Vec<PathBuf> {
        let is_inside = |path: &PathBuf| if deep { path.starts_with(folder) } else { path.parent() == Some(folder) };
        self.files.iter().map(|file| file.path.clone()).filter(is_inside).collect()
    }

    fn workspace_of(&self, folder: &Path) -> Option<PathBuf> {
        folder.starts_with(ROOT).then(|| ROOT.into())
    }

    fn workspace_files(&self, top: &Path) -> Vec<PathBuf> {
        self.list(top, true).into_iter().filter(|path| !path.starts_with(FETCHED)).collect()
    }

    /// The copy of a remote chart is the folder `.fetched/NAME`.
    fn fetched_copy(&self, chart: &RemoteChart, _file: &Path) -> Option<PathBuf> {
        Some(Path::new(FETCHED).join(chart.name())).filter(|folder| self.exists(folder))
    }

    fn kubernetes_version(&self, _file: &Path) -> Option<KubernetesRelease> {
        self.settings.kubernetes_version
    }

    fn custom_resource(&self, api_version: &str, kind: &str) -> Option<Field> {
        let own = self.files.iter().filter(|file| !file.path.starts_with(FETCHED));
        Field::any_of(own.filter_map(|file| custom_resources(&file.text).get(api_version, kind)))
    }

    fn defined_kinds(&self) -> Vec<(String, String, PathBuf)> {
        let mut kinds = Vec::new();
        for file in &self.files {
            let defined = custom_resources(&file.text);
            kinds.extend(defined.kinds().into_iter().map(|(version, kind)| (version, kind.into(), file.path.clone())));
        }
        kinds
    }
}

impl Fixture {
    pub(crate) fn new(fixture: &str) -> Self {
        let fixture = fixture.strip_prefix('\n').unwrap_or(fixture).trim_end();
        let indent = |line: &str| line.len() - line.trim_start_matches(' ').len();
        let margin = fixture.lines().filter(|line| !line.trim().is_empty()).map(indent).min().unwrap_or(0);
        let named = |name: &str| File { path: Path::new(ROOT).join(name), ..File::default() };
        let mut files: Vec<File> = Vec::new();
        for line in fixture.lines().map(|line| line.get(margin..).unwrap_or_default()) {
            if let Some(name) = line.strip_prefix("--- ").filter(|name| !name.contains([' ', '!', '&', '#'])) {
                files.push(named(name));
                continue;
            }
            if files.is_empty() {
                files.push(named("app.yaml"));
            }
            files.last_mut().unwrap().add_line(line);
        }
        Self { files, settings: Settings::default() }
    }

    /// One file, taken as it stands.
    pub(crate) fn of_file(name: &str, text: &str) -> Self {
        let file = File { path: Path::new(ROOT).join(name), text: text.into(), ..File::default() };
        Self { files: vec![file], settings: Settings::default() }
    }

    /// With the files of another fixture after its own. Each has its own margin.
    pub(crate) fn and(mut self, fixture: &str) -> Self {
        self.files.extend(Self::new(fixture).files);
        self
    }

    /// With one more file, taken as it stands.
    pub(crate) fn and_file(mut self, name: &str, text: &str) -> Self {
        self.files.extend(Self::of_file(name, text).files);
        self
    }

    pub(crate) fn with(self, settings: Settings) -> Self {
        Self { settings, ..self }
    }

    pub(crate) fn open(&self, index: usize, mode: Mode) -> Document {
        let (file, project) = (&self.files[index], Arc::new(Project::new(Arc::new(self.clone()))));
        Document::new(&file.text, Some(file.path.clone()), Arc::new(self.settings.clone()), project, mode)
    }

    pub(crate) fn findings(&self, index: usize) -> Vec<Finding> {
        self.open(index, Mode::Editor).findings().to_vec()
    }

    /// The [`label`] of each finding in a file.
    pub(crate) fn labels(&self, index: usize) -> Vec<String> {
        self.findings(index).iter().map(label).collect()
    }

    /// The document that holds the cursor, and the cursor's offset.
    pub(crate) fn at_cursor(&self) -> (Document, usize) {
        let index = self.files.iter().position(|file| file.cursor.is_some()).expect("the fixture has a cursor");
        (self.open(index, Mode::Editor), self.files[index].cursor.unwrap())
    }

    /// The findings are exactly the marked ones, in either mode and with either line end, and each fix is sound.
    #[track_caller]
    pub(crate) fn check(&self) {
        let checked: Vec<usize> = self.yaml_files().collect();
        assert!(!checked.is_empty(), "the fixture has no file to check");
        for (index, file) in self.files.iter().enumerate() {
            assert!(file.marks.is_empty() || checked.contains(&index), "{} is not checked", file.path.display());
        }
        let mut crlf = self.clone();
        crlf.files.iter_mut().for_each(|file| file.text = file.text.replace('\n', "\r\n"));
        for index in checked {
            for (fixture, mode) in [(self, Mode::Editor), (self, Mode::Batch), (&crlf, Mode::Batch)] {
                let mut document = fixture.open(index, mode);
                fixture.files[index].assert_marks(document.findings());
                messages::assert_pinned(document.findings());
            }
            self.assert_fixes_are_sound(index);
        }
    }

    /// The files after fixing. They have no new syntax error, and fixing them again changes nothing.
    #[track_caller]
    pub(crate) fn fixed(&self, policy: FixPolicy) -> Self {
        let mut fixed = self.clone();
        for index in self.yaml_files() {
            if let Some((document, _)) = self.open(index, Mode::Batch).fixed(policy) {
                fixed.files[index].text = document.rope().to_string();
            }
        }
        for index in self.yaml_files() {
            let text = &fixed.files[index].text;
            assert!(fixed.open(index, Mode::Batch).fixed(policy).is_none(), "the fixes do not converge:\n{text}");
            assert!(fixed.count(index, "syntax-error") <= self.count(index, "syntax-error"), "a fix broke:\n{text}");
        }
        fixed
    }

    /// `after` holds the files that change.
    #[track_caller]
    pub(crate) fn check_fix(&self, policy: FixPolicy, after: &str) {
        assert!(self.yaml_files().any(|index| !self.findings(index).is_empty()), "there is nothing to fix");
        let after = Self::new(after);
        for (file, before) in self.fixed(policy).files.iter().zip(&self.files) {
            let wanted = after.files.iter().find(|wanted| wanted.path == file.path).unwrap_or(before);
            assert!(file.text == wanted.text, "after fixing, wanted:\n{}\nbut got:\n{}", wanted.text, file.text);
        }
        assert!(after.files.iter().all(|file| self.exists(&file.path)), "the result names a file that is not there");
    }

    fn yaml_files(&self) -> impl Iterator<Item = usize> {
        let is_yaml = |path: &Path| path.extension().is_none() || is_yaml_file(path) || is_terraform_code(path);
        (0..self.files.len())
            .filter(move |index| is_yaml(&self.files[*index].path) && !self.files[*index].path.starts_with(FETCHED))
    }

    fn count(&self, index: usize, rule: &str) -> usize {
        self.findings(index).iter().filter(|finding| finding.rule == rule).count()
    }

    /// Each fix on its own, preferred or not, removes its finding and leaves a file that parses.
    #[track_caller]
    fn assert_fixes_are_sound(&self, index: usize) {
        for finding in self.findings(index) {
            for fix in &finding.fixes {
                let mut fixed = self.clone();
                fixed.files[index].text = apply(&self.files[index].text, &fix.edits);
                let text = &fixed.files[index].text;
                let stays = fixed.count(index, finding.rule) >= self.count(index, finding.rule);
                assert!(!stays, "{:?} leaves its finding:\n{text}", fix.title);
                let breaks = fixed.count(index, "syntax-error") > self.count(index, "syntax-error");
                assert!(!breaks, "{:?} breaks the file:\n{text}", fix.title);
            }
        }
        self.fixed(EVERYTHING);
    }
}

impl File {
    fn add_line(&mut self, line: &str) {
        let Some((carets, rest)) = line.trim_start().split_once("^ ").filter(|(run, _)| run.bytes().all(|b| b == b'^'))
        else {
            self.cursor = line.find('‸').map(|at| self.text.len() + at).or(self.cursor);
            self.text += &(line.replace('‸', "") + "\n");
            return;
        };
        let (label, message) = rest.split_once(": ").unwrap_or((rest, ""));
        self.marks.push(Mark {
            line: self.text.lines().count() - 1,
            column: line.len() - line.trim_start().len(),
            width: carets.len() + 1,
            label: label.into(),
            message: message.into(),
        });
    }

    fn mark(&self, finding: &Finding) -> Mark {
        let before = &self.text[..finding.span.start];
        Mark {
            line: before.matches('\n').count(),
            column: before.chars().rev().take_while(|c| *c != '\n').count(),
            width: self.text[finding.span.clone()].chars().take_while(|c| !matches!(c, '\r' | '\n')).count().max(1),
            label: label(finding),
            message: finding.message(),
        }
    }

    #[track_caller]
    fn assert_marks(&self, findings: &[Finding]) {
        let (mut found, mut wanted) = (findings.iter().map(|f| self.mark(f)).collect::<Vec<_>>(), self.marks.clone());
        found.sort();
        wanted.sort();
        let fits = |(found, wanted): (&Mark, &Mark)| {
            found.message.contains(&wanted.message)
                && *found == Mark { message: found.message.clone(), ..wanted.clone() }
        };
        let same = found.len() == wanted.len() && found.iter().zip(&wanted).all(fits);
        assert!(
            same,
            "{}, wanted:\n{}\nbut found:\n{}",
            self.path.display(),
            self.marked(&wanted),
            self.marked(&found)
        );
    }

    fn marked(&self, marks: &[Mark]) -> String {
        let mut shown = String::new();
        for (number, line) in self.text.lines().enumerate() {
            shown += &format!("{line}\n");
            for Mark { column, width, label, message, .. } in marks.iter().filter(|mark| mark.line == number) {
                shown += &format!("{}{} {label}: {message}\n", " ".repeat(*column), "^".repeat(*width));
            }
        }
        shown
    }
}

/// A finding's severity and rule, as in "error type-mismatch".
fn label(finding: &Finding) -> String {
    format!("{} {}", finding.severity().name(), finding.rule)
}

/// `edits` are in order.
pub(crate) fn apply(text: &str, edits: &[Edit]) -> String {
    let mut text = text.to_owned();
    edits.iter().rev().for_each(|edit| text.replace_range(edit.span.clone(), &edit.text));
    text
}

/// See [`Fixture::check`].
#[track_caller]
pub(crate) fn check(fixture: &str) {
    Fixture::new(fixture).check();
}

/// The errors and warnings in all the files, each as its [`label`].
pub(crate) fn failures(fixture: &str) -> Vec<String> {
    let fixture = Fixture::new(fixture);
    let findings = fixture.yaml_files().flat_map(|index| fixture.findings(index));
    let shown = findings.filter(|finding| finding.severity() > Severity::Hint);
    shown.map(|finding| label(&finding)).collect()
}

/// What `--fix` makes of the files.
#[track_caller]
pub(crate) fn check_fix(before: &str, after: &str) {
    Fixture::new(before).check_fix(SAFE, after);
}

/// What `--fix --unsafe-fixes` makes of the files.
#[track_caller]
pub(crate) fn check_unsafe_fix(before: &str, after: &str) {
    Fixture::new(before).check_fix(UNSAFE, after);
}

/// The titles of the fixes that are offered at the cursor.
#[track_caller]
pub(crate) fn fix_titles(fixture: &str) -> Vec<String> {
    let (mut document, cursor) = Fixture::new(fixture).at_cursor();
    let finding = document.findings().iter().find(|finding| finding.span.contains(&cursor));
    finding.expect("the cursor is on a finding").fixes.iter().map(|fix| fix.title.clone()).collect()
}

/// The Markdown at the cursor.
#[track_caller]
pub(crate) fn hover(fixture: &str) -> String {
    let (mut document, cursor) = Fixture::new(fixture).at_cursor();
    document.hover(cursor).expect("the cursor is on something with a hover").markdown
}

/// The name of the consumer that the first file is recognised as being for.
#[track_caller]
pub(crate) fn consumer(fixture: &str) -> &'static str {
    Fixture::new(fixture).open(0, Mode::Editor).status(0).expect("the file has a document").consumer
}
