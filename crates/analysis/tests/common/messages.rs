//! Pins the whole messages of every checked fixture, so that a change of wording shows in a diff.
//!
//! Each test module has a file in `tests/messages`, with a line for each test and message. Running tests with
//! `YAMLENS_BLESS=1` rewrites their lines. Every line stands by itself, so Git merges these files by union.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use yamlens_analysis::Finding;

/// The tests whose old lines this run has removed. The lock also keeps two tests from writing one file at once.
static BLESSED: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());

/// Each finding's message is among those that are pinned for the running test.
#[track_caller]
pub(super) fn assert_pinned(findings: &[Finding]) {
    let test = Test::running();
    let found: BTreeSet<String> = findings.iter().map(|finding| test.line_for(finding)).collect();
    if std::env::var_os("YAMLENS_BLESS").is_some() {
        test.bless(&found);
        return;
    }
    let pinned = test.pinned_in_module();
    if let Some(new) = found.difference(&pinned).next() {
        let own: Vec<&str> = pinned.iter().map(String::as_str).filter(|line| test_of(line) == test.name).collect();
        let (file, own) = (test.path("tests/messages", "txt"), own.join("\n"));
        panic!("found:\n{new}\nbut {} has:\n{own}\nIf the new one is right, run with YAMLENS_BLESS=1.", file.display());
    }
}

struct Test {
    /// From the test binary down: `analysis/structure/kinds`.
    module: String,
    name: String,
}

impl Test {
    /// The test runner names each thread after its test.
    fn running() -> Self {
        let thread = std::thread::current();
        let path = format!("{}::{}", env!("CARGO_CRATE_NAME"), thread.name().expect("this is a test's own thread"));
        let (module, name) = path.rsplit_once("::").unwrap();
        Self { module: module.replace("::", "/"), name: name.into() }
    }

    fn path(&self, folder: &str, ending: &str) -> PathBuf {
        Path::new(env!("CARGO_MANIFEST_DIR")).join(folder).join(&self.module).with_extension(ending)
    }

    fn line_for(&self, finding: &Finding) -> String {
        let links: String = finding.related.iter().map(|related| format!(" → {}", related.message())).collect();
        format!("{}: {} {}: {}{links}", self.name, finding.severity().name(), finding.rule, finding.message())
    }

    fn pinned_in_module(&self) -> BTreeSet<String> {
        let text = fs::read_to_string(self.path("tests/messages", "txt")).unwrap_or_default();
        text.lines().map(String::from).collect()
    }

    fn bless(&self, found: &BTreeSet<String>) {
        let mut blessed = BLESSED.lock().unwrap();
        let mut lines = self.pinned_in_module();
        if blessed.insert(format!("{}/{}", self.module, self.name)) {
            lines.retain(|line| test_of(line) != self.name);
            // The lines of deleted and renamed tests go too.
            if let Ok(code) = fs::read_to_string(self.path("tests", "rs")) {
                lines.retain(|line| code.contains(&format!("fn {}(", test_of(line))));
            }
        }
        lines.extend(found.iter().cloned());
        let file = self.path("tests/messages", "txt");
        if !lines.is_empty() || file.exists() {
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(file, lines.into_iter().map(|line| line + "\n").collect::<String>()).unwrap();
        }
    }
}

fn test_of(line: &str) -> &str {
    line.split_once(": ").map_or(line, |(name, _)| name)
}
