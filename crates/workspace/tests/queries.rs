//! Results are used again for exactly as long as the files that they read stay the same.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Barrier};

use yamlens_schema::Field;
use yamlens_workspace::{Cancellation, Cancelled, Files, Lookup, Project, Query, Snapshot, Store};

/// Every file holds its own path, and every read is counted.
#[derive(Default)]
struct Disk(AtomicUsize);

impl Files for Disk {
    fn read(&self, path: &Path) -> Result<String, String> {
        self.0.fetch_add(1, Ordering::Relaxed);
        Ok(path.display().to_string())
    }

    fn exists(&self, _path: &Path) -> bool {
        false
    }

    fn list(&self, folder: &Path, _deep: bool) -> Vec<PathBuf> {
        vec![folder.join("a"), folder.join("b")]
    }

    fn custom_resource(&self, _api_version: &str, _kind: &str) -> Option<Field> {
        None
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Text(PathBuf);

impl Query for Text {
    type Value = String;

    fn compute(&self, lookup: &Lookup<'_>) -> String {
        lookup.read(&self.0).unwrap()
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Folder(&'static str);

impl Query for Folder {
    type Value = String;

    fn compute(&self, lookup: &Lookup<'_>) -> String {
        let files = lookup.list(Path::new(self.0), true);
        files.into_iter().map(|path| lookup.get(&Text(path)).to_string()).collect::<Vec<_>>().join(" ")
    }
}

fn project() -> (Project, impl Fn() -> usize) {
    let disk = Arc::new(Disk::default());
    (Project::new(disk.clone()), move || disk.0.swap(0, Ordering::Relaxed))
}

fn folder(project: &Project, snapshot: &Snapshot) -> Arc<String> {
    Lookup::new(project, snapshot).get(&Folder("/x/y"))
}

#[test]
fn only_what_read_a_changed_file_is_computed_again() {
    let (project, reads) = project();
    let first = folder(&project, &project.snapshot());
    assert_eq!(reads(), 2);
    project.forget(Path::new("/x/other"));
    project.forget_text(Path::new("/x/y/unread"));
    assert!(Arc::ptr_eq(&first, &folder(&project, &project.snapshot())));

    for (changed, wanted) in [("/x/y/a", 1), ("/x/y/new", 0), ("/x", 2)] {
        let before = folder(&project, &project.snapshot());
        project.forget(Path::new(changed));
        assert_eq!(Arc::ptr_eq(&before, &folder(&project, &project.snapshot())), wanted == 0, "{changed}");
        assert_eq!(reads(), wanted, "{changed}");
    }
    project.forget_all();
    folder(&project, &project.snapshot());
    assert_eq!(reads(), 2);
}

#[test]
fn a_snapshot_keeps_its_buffers_and_never_spoils_a_later_one() {
    let (project, _) = project();
    project.set_buffer(Path::new("/x/y/c"), "old".into());
    let old = project.snapshot();
    project.set_buffer(Path::new("/x/y/c"), "new".into());
    let new = project.snapshot();
    for _ in 0..2 {
        assert_eq!(*folder(&project, &old), "/x/y/a /x/y/b old");
        assert_eq!(*folder(&project, &new), "/x/y/a /x/y/b new");
    }
    project.remove_buffer(Path::new("/x/y/c"));
    assert_eq!(*folder(&project, &project.snapshot()), "/x/y/a /x/y/b");
}

#[test]
fn a_basis_tells_which_changes_matter() {
    let (project, _) = project();
    let snapshot = project.snapshot().in_background();
    let lookup = Lookup::new(&project, &snapshot);
    lookup.get(&Folder("/x/y"));
    let basis = lookup.into_basis();
    project.forget_text(Path::new("/x/z"));
    project.forget(Path::new("/x/y/not-listed"));
    // The second frees the values.
    project.trim();
    project.trim();
    assert!(project.is_current(&basis));
    project.forget_text(Path::new("/x/y/b"));
    assert!(!project.is_current(&basis));
}

#[test]
fn threads_that_ask_at_once_share_the_work() {
    let (project, reads) = project();
    let start = Barrier::new(4);
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| (start.wait(), folder(&project, &project.snapshot())));
        }
    });
    assert_eq!(reads(), 2);
}

#[test]
fn an_updated_result_outlasts_edits_and_cancellation_but_not_its_files() {
    let (project, _) = project();
    let mut store = Store::default();
    let count = |store: &Store, cancellation: Cancellation| {
        let snapshot = project.snapshot().cancelled_by(cancellation);
        Cancelled::catch(|| {
            Lookup::new(&project, &snapshot).update(store, &"count", |lookup, count: &mut u32| {
                if *count == 0 {
                    lookup.read(Path::new("/x/a")).unwrap();
                }
                *count += 1;
                lookup.stop_if_cancelled();
                *count
            })
        })
    };
    let cancelled = Cancellation::default();
    cancelled.cancel();
    assert_eq!(count(&store, cancelled), Err(Cancelled));
    store.text_changed();
    assert_eq!(count(&store, Cancellation::default()), Ok(2));
    project.forget_text(Path::new("/x/a"));
    assert_eq!(count(&store, Cancellation::default()), Ok(1));
}
