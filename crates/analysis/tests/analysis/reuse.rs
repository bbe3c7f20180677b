//! What is kept from one edit to the next is used again, and never shows in the results.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use yamlens_analysis::{Document, Field, Files, InlayLevel, Mode, Project, Proof, Settings};
use yamlens_workspace::{Cancellation, Cancelled};

use crate::common::Fixture;

/// Counts how often a custom resource's type is asked for, which is once or twice each time that its object is entered.
#[derive(Default)]
struct Counting {
    asked: AtomicUsize,
    /// It is cancelled at the hundredth question.
    cancellation: Cancellation,
}

impl Files for Counting {
    fn read(&self, _path: &Path) -> Result<String, String> {
        Err("there is no such file".into())
    }

    fn exists(&self, _path: &Path) -> bool {
        false
    }

    fn list(&self, _folder: &Path, _deep: bool) -> Vec<PathBuf> {
        Vec::new()
    }

    fn custom_resource(&self, _api_version: &str, _kind: &str) -> Option<Field> {
        if self.asked.fetch_add(1, Ordering::Relaxed) == 100 {
            self.cancellation.cancel();
        }
        None
    }
}

fn widgets(count: usize) -> String {
    let widget =
        |n| format!("---\napiVersion: shop.test/v1\nkind: Widget\nmetadata:\n  name: w{n}\n  namespace: {n}\n");
    (0..count).map(widget).collect()
}

fn open(text: &str) -> (Document, Arc<Project>, Arc<Counting>) {
    let files = Arc::new(Counting::default());
    let project = Arc::new(Project::new(files.clone()));
    let document = Document::new(text, Some("/project/app.yaml".into()), Arc::default(), project.clone(), Mode::Editor);
    (document, project, files)
}

fn type_before(document: &mut Document, found: &str, typed: &str) {
    let at = document.rope().to_string().find(found).unwrap();
    document.edit(at..at, typed);
}

#[track_caller]
fn assert_as_if_fresh(document: &mut Document) {
    let mut fresh = open(&document.rope().to_string()).0;
    assert_eq!(document.findings(), fresh.findings());
    let whole = 0..document.rope().len_bytes();
    assert_eq!(document.inlay_hints(whole.clone(), InlayLevel::All), fresh.inlay_hints(whole, InlayLevel::All));
}

/// The findings as an editor asks for them after each keystroke.
fn count_findings(document: &mut Document) -> usize {
    document.findings_with(Proof::None, |_| true).len()
}

#[test]
fn an_edit_checks_only_what_it_touches_in_an_embedded_file_too() {
    let embedded: String = widgets(300).lines().map(|line| format!("    {line}\n")).collect();
    for text in [widgets(300), format!("data:\n  app.yaml: |\n{embedded}")] {
        let (mut document, _, files) = open(&text);
        assert_eq!(count_findings(&mut document), 300);
        assert!(files.asked.swap(0, Ordering::Relaxed) >= 300);
        type_before(&mut document, "w150", "x");
        assert_eq!(count_findings(&mut document), 300);
        let asked = files.asked.load(Ordering::Relaxed);
        assert!((1..=6).contains(&asked), "{asked}");
        assert_as_if_fresh(&mut document);
    }
}

#[test]
fn an_edit_in_a_long_list_checks_only_the_objects_around_it() {
    // Each object has a finding that rests on all of it.
    let item = |n| {
        format!(
            "- apiVersion: shop.test/v1\n  kind: Widget\n  metadata:\n    name: w{n}\n    labels: {{}}\n    lables: {{}}\n"
        )
    };
    let items: String = (0..1000).map(item).collect();
    let (mut document, _, files) = open(&format!("apiVersion: v1\nkind: List\nitems:\n{items}"));
    assert_eq!(document.findings().len(), 1000);
    let at_first = files.asked.swap(0, Ordering::Relaxed);
    type_before(&mut document, "w500", "x");
    assert_eq!(document.findings().len(), 1000);
    let again = files.asked.load(Ordering::Relaxed);
    assert!(again < at_first / 10, "{again} of {at_first}");
    assert_as_if_fresh(&mut document);
}

#[test]
fn cancelled_work_is_taken_up_where_it_stopped() {
    let (mut document, project, files) = open(&widgets(300));
    document.set_snapshot(Some(project.snapshot().cancelled_by(files.cancellation.clone())));
    assert_eq!(Cancelled::catch(|| count_findings(&mut document)), Err(Cancelled));
    assert!(files.asked.load(Ordering::Relaxed) < 110);

    document.set_snapshot(None);
    type_before(&mut document, "---", "# A line that moves all others.\n");
    count_findings(&mut document);
    let (mut fresh, _, fresh_files) = open(&widgets(300));
    count_findings(&mut fresh);
    assert!(files.asked.load(Ordering::Relaxed) < fresh_files.asked.load(Ordering::Relaxed) + 10);
    assert_as_if_fresh(&mut document);
}

#[test]
fn a_change_to_another_file_shows_without_invalidating() {
    let fixture = Fixture::new("# yaml-language-server: $schema=app.json\nport: 80\n--- app.json\n{}");
    let project = Arc::new(Project::new(Arc::new(fixture.clone())));
    let file = &fixture.files[0];
    let mut document =
        Document::new(&file.text, Some(file.path.clone()), Arc::default(), project.clone(), Mode::Editor);
    assert_eq!(document.findings(), []);
    project.set_buffer(&fixture.files[1].path, r#"{"properties": {"port": {"type": "string"}}}"#.into());
    assert!(!project.is_current(&document.basis().unwrap()));
    assert_eq!(document.findings()[0].rule, "type-mismatch");
}

#[test]
fn a_schema_means_what_the_settings_of_the_file_say_whichever_file_came_first() {
    let fixture = Fixture::new(
        r#"
        # yaml-language-server: $schema=app.json
        port: 80
        --- app.json
        {"properties": {"port": {"$ref": "https://shop.test/port.json"}}}
        --- text.json
        {"type": "string"}
        --- number.json
        {"type": "integer"}
        "#,
    );
    let project = Arc::new(Project::new(Arc::new(fixture.clone())));
    for (mapped, wanted) in [(2, 1), (3, 0), (2, 1)] {
        let schema_urls = vec![("https://shop.test/port.json".into(), fixture.files[mapped].path.clone())];
        let (file, settings) = (&fixture.files[0], Arc::new(Settings { schema_urls, ..Settings::default() }));
        let mut document = Document::new(&file.text, Some(file.path.clone()), settings, project.clone(), Mode::Batch);
        assert_eq!(document.findings().len(), wanted);
    }
}

#[test]
fn a_long_text_that_is_opened_is_seen_as_one_that_is_typed_in() {
    let sound = "---\napiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: shop\ndata:\n  size: \"1\"\n".repeat(600);
    let text = format!("{sound}{}{sound}", widgets(3));
    let (mut opened, mut typed) = (open(&text).0, open("").0);
    typed.edit(0..0, &text);
    for document in [&mut opened, &mut typed] {
        assert_eq!(count_findings(document), 3);
        type_before(document, "size", "country: NO\n  ");
        assert_eq!(count_findings(document), 4);
    }
    assert_eq!(opened.findings(), typed.findings());
    let whole = 0..text.len();
    assert_eq!(opened.inlay_hints(whole.clone(), InlayLevel::All), typed.inlay_hints(whole, InlayLevel::All));
}
