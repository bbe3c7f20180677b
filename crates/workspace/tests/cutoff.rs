//! Early cutoff, cycles and parallel queries, on a small language: a file's words are numbers or names of other files.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Barrier, Mutex};
use std::thread;

use fastrand::Rng;
use yamlens_schema::Field;
use yamlens_workspace::{Basis, Cancellation, Cancelled, FileId, Files, Lookup, Project, Query, Snapshot, Store};

#[derive(Default)]
struct Disk {
    texts: Mutex<BTreeMap<PathBuf, String>>,
    reads: AtomicUsize,
    /// Is switched when `reads` reaches the number.
    cancel_at: Mutex<Option<(usize, Cancellation)>>,
}

impl Files for Disk {
    fn read(&self, path: &Path) -> Result<String, String> {
        let reads = self.reads.fetch_add(1, Ordering::Relaxed);
        if let Some((_, switch)) = self.cancel_at.lock().unwrap().take_if(|(at, _)| *at <= reads) {
            switch.cancel();
        }
        self.texts.lock().unwrap().get(path).cloned().ok_or_else(String::new)
    }

    fn exists(&self, path: &Path) -> bool {
        self.texts.lock().unwrap().contains_key(path)
    }

    fn list(&self, _folder: &Path, _deep: bool) -> Vec<PathBuf> {
        self.texts.lock().unwrap().keys().cloned().collect()
    }

    fn custom_resource(&self, _api_version: &str, _kind: &str) -> Option<Field> {
        None
    }
}

fn path(name: &str) -> PathBuf {
    Path::new("/w").join(name)
}

fn project_of(files: &[(&str, &str)]) -> (Project, Arc<Disk>) {
    let texts = files.iter().map(|(name, text)| (path(name), text.to_string())).collect();
    let disk = Arc::new(Disk { texts: Mutex::new(texts), ..Disk::default() });
    (Project::new(disk.clone()), disk)
}

fn get<Q: Query>(project: &Project, query: &Q) -> Arc<Q::Value> {
    Lookup::new(project, &project.snapshot()).get(query)
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Words(PathBuf);

impl Query for Words {
    type Value = Vec<String>;

    fn compute(&self, lookup: &Lookup<'_>) -> Vec<String> {
        lookup.read(&self.0).unwrap_or_default().split_whitespace().map(String::from).collect()
    }

    fn is_unchanged(old: &Vec<String>, new: &Vec<String>) -> bool {
        old == new
    }
}

/// A name counts as its file's sum, or as 1 if there is no such file.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Sum(PathBuf);

impl Query for Sum {
    type Value = u64;

    fn compute(&self, lookup: &Lookup<'_>) -> u64 {
        let of_file = |path: PathBuf| if lookup.exists(&path) { *lookup.get(&Sum(path)) } else { 1 };
        let words = lookup.get(&Words(self.0.clone()));
        words.iter().map(|word| word.parse().unwrap_or_else(|_| of_file(path(word)))).sum()
    }

    fn is_unchanged(old: &u64, new: &u64) -> bool {
        old == new
    }
}

/// It has no cutoff of its own, so it gets a new address whenever it is computed.
#[derive(Clone, PartialEq, Eq, Hash)]
struct AllSums;

impl Query for AllSums {
    type Value = Vec<u64>;

    fn compute(&self, lookup: &Lookup<'_>) -> Vec<u64> {
        let sums: Vec<Sum> = lookup.workspace_files(Path::new("/w")).into_iter().map(Sum).collect();
        lookup.get_all(&sums).into_iter().map(|sum| *sum).collect()
    }
}

#[test]
fn an_answer_that_comes_out_the_same_leaves_its_dependents_alone() {
    let (project, disk) = project_of(&[("a", "1 b"), ("b", "2 3")]);
    let (first, words) = (get(&project, &AllSums), get(&project, &Words(path("b"))));
    assert_eq!(*first, [6, 5]);

    project.set_buffer(&path("b"), "2   3".into());
    assert!(Arc::ptr_eq(&words, &get(&project, &Words(path("b")))));
    project.set_buffer(&path("b"), "4 1".into());
    project.forget(&path("a"));
    assert!(Arc::ptr_eq(&first, &get(&project, &AllSums)));
    assert_eq!(disk.reads.load(Ordering::Relaxed), 3);

    project.set_buffer(&path("b"), "4".into());
    assert_eq!(*get(&project, &AllSums), [5, 4]);
}

#[test]
fn validation_computes_nothing_that_is_no_longer_asked_for() {
    let (project, disk) = project_of(&[("a", "b"), ("b", "2")]);
    get(&project, &Sum(path("a")));
    project.set_buffer(&path("a"), "7".into());
    project.forget_text(&path("b"));
    assert_eq!(*get(&project, &Sum(path("a"))), 7);
    assert_eq!(disk.reads.load(Ordering::Relaxed), 2);
}

#[test]
fn a_documents_own_results_are_cut_off_too() {
    let (project, _) = project_of(&[("a", "1 b"), ("b", "2 3")]);
    let store = Store::default();
    let count = |snapshot: Snapshot| {
        let lookup = Lookup::new(&project, &snapshot);
        let cached = lookup.get_in(&store, &"cached", |lookup| *lookup.get(&Sum(path("a"))));
        lookup.update(&store, &"updated", |lookup, calls: &mut u32| {
            lookup.get(&AllSums);
            *calls += 1;
            (*calls, cached)
        })
    };
    let (_, first) = count(project.snapshot());
    project.set_buffer(&path("b"), "5".into());
    let (calls, second) = count(project.snapshot());
    assert!(calls == 2 && Arc::ptr_eq(&first, &second));

    // A validation that is cancelled loses nothing.
    project.set_buffer(&path("b"), "1 4".into());
    let switch = Cancellation::default();
    switch.cancel();
    let cancelled = project.snapshot().cancelled_by(switch);
    let update = || Lookup::new(&project, &cancelled).update(&store, &"updated", |_, _: &mut u32| ());
    assert_eq!(Cancelled::catch(update), Err(Cancelled));
    assert_eq!(count(project.snapshot()).0, 3);

    project.set_buffer(&path("b"), "6".into());
    assert_eq!(count(project.snapshot()), (1, Arc::new(7)));
}

#[test]
fn trimming_frees_values_and_keeps_what_rests_on_them_valid() {
    let (project, disk) = project_of(&[("a", "1 b"), ("b", "2 3")]);
    let snapshot = project.snapshot().in_background();
    let lookup = Lookup::new(&project, &snapshot);
    lookup.get(&AllSums);
    let words = Arc::downgrade(&Lookup::new(&project, &snapshot).get(&Words(path("a"))));
    let in_foreground = Arc::downgrade(&get(&project, &Words(path("b"))));
    let basis = lookup.into_basis();
    project.trim();
    assert!(words.upgrade().is_some());
    project.trim();
    assert!(words.upgrade().is_none() && in_foreground.upgrade().is_some());
    project.forget_text(&path("other"));
    assert!(project.is_current(&basis));
    assert_eq!(disk.reads.load(Ordering::Relaxed), 2);

    // The value is computed again after the file has changed, but before the project has heard of that.
    disk.texts.lock().unwrap().insert(path("a"), "9".into());
    get(&project, &Words(path("a")));
    assert!(project.is_current(&basis));
    project.forget_text(&path("a"));
    assert!(!project.is_current(&basis));
}

#[test]
fn background_work_frees_what_it_takes_an_extract_of_unless_the_foreground_uses_it() {
    let (project, _) = project_of(&[("a", "1"), ("b", "2")]);
    let in_foreground = Arc::downgrade(&get(&project, &Words(path("b"))));
    let snapshot = project.snapshot().in_background();
    let in_background = Arc::downgrade(&Lookup::new(&project, &snapshot).get(&Words(path("a"))));
    let lookup = Lookup::new(&project, &snapshot);
    assert_eq!(["a", "b"].map(|name| lookup.extract(&Words(path(name)), |words| words.len())), [1, 1]);
    assert!(in_background.upgrade().is_none() && in_foreground.upgrade().is_some());
    let basis = lookup.into_basis();
    assert!(project.is_current(&basis));
    project.forget_text(&path("a"));
    assert!(!project.is_current(&basis));
}

#[test]
fn a_trial_computes_only_what_its_texts_reach_and_leaves_no_trace() {
    let (project, disk) = project_of(&[("a", "1 b"), ("b", "2 3"), ("c", "d")]);
    let real = get(&project, &AllSums);
    let snapshot = project.snapshot();
    let lookup = Lookup::new(&project, &snapshot);
    let texts = |name: &str, text: &str| [(FileId::new(&path(name)), text.into())];
    let sums = |lookup: &Lookup<'_>| lookup.get(&AllSums);
    assert!(Arc::ptr_eq(&real, &lookup.with_texts(&texts("b", "5"), sums)));
    assert_eq!(*lookup.with_texts(&texts("b", "7"), sums), [8, 7, 1]);
    assert_eq!(disk.reads.load(Ordering::Relaxed), 3);
    let nested = lookup.with_texts(&texts("b", "7"), |lookup| lookup.with_texts(&texts("d", "b 2"), sums));
    assert_eq!(*nested, [8, 7, 9, 9]);
    assert!(Arc::ptr_eq(&real, &get(&project, &AllSums)));

    let basis = lookup.into_basis();
    project.forget_text(&path("c"));
    assert!(!project.is_current(&basis));
}

fn panic_message<T>(work: impl FnOnce() -> T) -> String {
    *catch_unwind(AssertUnwindSafe(work)).err().expect("it panics").downcast::<String>().unwrap()
}

#[test]
fn a_cycle_fails_with_the_names_of_its_queries_until_it_is_broken() {
    let (project, _) = project_of(&[("a", "b"), ("b", "1")]);
    get(&project, &AllSums);
    project.set_buffer(&path("b"), "a".into());
    let message = panic_message(|| get(&project, &AllSums));
    assert!(message.starts_with("a query asks for its own answer: cutoff::Sum -> cutoff::Sum"), "{message}");
    project.set_buffer(&path("b"), "2".into());
    assert_eq!(*get(&project, &AllSums), [2, 2]);
}

/// Asks for the file that its own names, but only once two threads have each claimed a query.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Meeting(PathBuf);

thread_local!(static MEET_AT: Mutex<Option<Arc<Barrier>>> = Mutex::default());

impl Query for Meeting {
    type Value = u64;

    fn compute(&self, lookup: &Lookup<'_>) -> u64 {
        if let Some(barrier) = MEET_AT.with(|barrier| barrier.lock().unwrap().take()) {
            barrier.wait();
        }
        let text = lookup.read(&self.0).unwrap();
        text.parse().unwrap_or_else(|_| *lookup.get(&Meeting(path(&text))))
    }
}

fn meet(project: &Project, askers: [(&str, Snapshot); 2]) -> [Option<u64>; 2] {
    let barrier = Arc::new(Barrier::new(2));
    thread::scope(|scope| {
        let threads = askers.map(|(name, snapshot)| {
            let barrier = barrier.clone();
            scope.spawn(move || {
                MEET_AT.with(|place| *place.lock().unwrap() = Some(barrier));
                *Lookup::new(project, &snapshot).get(&Meeting(path(name)))
            })
        });
        threads.map(|thread| thread.join().ok())
    })
}

#[test]
fn a_cycle_across_threads_fails_in_both() {
    let (project, _) = project_of(&[("a", "b"), ("b", "a")]);
    assert_eq!(meet(&project, [("a", project.snapshot()), ("b", project.snapshot())]), [None, None]);
}

#[test]
fn snapshots_that_ask_in_opposite_orders_are_no_cycle() {
    let (project, _) = project_of(&[("a", "b"), ("b", "1")]);
    let old = project.snapshot();
    project.set_buffer(&path("a"), "2".into());
    project.set_buffer(&path("b"), "a".into());
    assert_eq!(meet(&project, [("a", old), ("b", project.snapshot())]), [Some(1), Some(2)]);
}

/// Each but the root is slow enough to have more threads started. The last asks for the root if that `loops`.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Fan {
    index: usize,
    loops: bool,
}

impl Query for Fan {
    type Value = Vec<usize>;

    fn compute(&self, lookup: &Lookup<'_>) -> Vec<usize> {
        thread::sleep(std::time::Duration::from_millis(2));
        match self.index {
            0 => {
                let leaves: Vec<Fan> = (1..=12).map(|index| Fan { index, ..*self }).collect();
                lookup.get_all(&leaves).iter().map(|leaf| leaf[0]).collect()
            }
            12 if self.loops => lookup.get(&Fan { index: 0, ..*self }).to_vec(),
            index => vec![index],
        }
    }
}

#[test]
fn queries_on_other_cores_keep_their_order_and_cannot_hang() {
    let (project, _) = project_of(&[]);
    assert_eq!(*get(&project, &Fan { index: 0, loops: false }), Vec::from_iter(1..=12));
    let message = panic_message(|| get(&project, &Fan { index: 0, loops: true }));
    assert!(message.ends_with("cutoff::Fan -> cutoff::Fan -> cutoff::Fan"), "{message}");
}

const FILES: usize = 8;

/// A file names only later ones, so there is no cycle.
fn random_text(index: usize, rng: &mut Rng) -> String {
    let word = |rng: &mut Rng| match rng.bool() {
        true => rng.u8(0..3).to_string(),
        false => format!("f{}", rng.usize(index + 1..=FILES)),
    };
    (0..rng.usize(0..3)).map(|_| word(rng) + &" ".repeat(rng.usize(1..3))).collect()
}

#[test]
fn any_series_of_changes_gives_the_results_of_a_fresh_store() {
    for seed in 0..40 {
        let mut rng = Rng::with_seed(seed);
        let (project, disk) = project_of(&[]);
        let store = Store::default();
        let mut buffers = BTreeMap::new();
        // The disk has no snapshots, so these go when it changes.
        let mut snapshots: Vec<(Snapshot, Vec<u64>)> = Vec::new();
        let mut bases: Vec<(Arc<Basis>, Vec<u64>)> = Vec::new();
        for step in 0..60 {
            let index = rng.usize(0..FILES);
            let (file, text) = (path(&format!("f{index}")), random_text(index, &mut rng));
            match rng.u8(0..20) {
                0..8 => {
                    project.set_buffer(&file, text.as_str().into());
                    buffers.insert(file, text);
                }
                8..11 => {
                    project.remove_buffer(&file);
                    buffers.remove(&file);
                }
                11..16 => {
                    let mut texts = disk.texts.lock().unwrap();
                    if rng.u8(0..3) == 0 {
                        texts.remove(&file);
                        project.forget(&file);
                    } else if texts.insert(file.clone(), text).is_some() {
                        project.forget_text(&file);
                    } else {
                        project.forget(&file);
                    }
                    snapshots.clear();
                }
                16..19 => (0..2).for_each(|_| project.trim()),
                _ => project.forget_all(),
            }
            let fresh = Project::new(disk.clone());
            buffers.iter().for_each(|(file, text)| fresh.set_buffer(file, text.as_str().into()));
            let expected = get(&fresh, &AllSums).to_vec();
            for (basis, sums) in &bases {
                assert!(rng.u8(0..8) > 0 || !project.is_current(basis) || *sums == expected, "{seed}, {step}");
            }
            snapshots.push((project.snapshot().in_background(), expected));

            if rng.u8(0..3) == 0 {
                let (file, text) = (path(&format!("f{index}")), random_text(index, &mut rng));
                fresh.set_buffer(&file, text.as_str().into());
                let sums = |lookup: &Lookup<'_>| lookup.get_in(&store, &(), |lookup| lookup.get(&AllSums).to_vec());
                let texts = [(FileId::new(&file), text.into())];
                let tried = Lookup::new(&project, &project.snapshot()).with_texts(&texts, sums);
                assert_eq!(tried, get(&fresh, &AllSums), "{seed}, {step}");
            }

            let switch = Cancellation::default();
            *disk.cancel_at.lock().unwrap() = Some((disk.reads.load(Ordering::Relaxed) + index, switch.clone()));
            let ask = |snapshot: Snapshot, expected: &[u64]| {
                let lookup = Lookup::new(&project, &snapshot);
                let sums = |lookup: &Lookup<'_>| lookup.get_in(&store, &(), |lookup| lookup.get(&AllSums).to_vec());
                let found = lookup.update(&store, &(), |lookup, kept: &mut Option<Arc<Vec<u64>>>| {
                    kept.get_or_insert_with(|| sums(lookup)).to_vec()
                });
                assert_eq!(found, expected, "{seed}, {step}");
                assert_eq!(*lookup.get(&AllSums), expected, "{seed}, {step}");
                (lookup.into_basis(), found)
            };
            let picks: Vec<_> = (0..rng.usize(0..4)).map(|_| rng.choice(&snapshots).unwrap()).collect();
            thread::scope(|scope| {
                let threads = picks.into_iter().enumerate().map(|(number, (snapshot, expected))| {
                    let switch = if number == 0 { switch.clone() } else { Cancellation::default() };
                    scope.spawn(move || Cancelled::catch(|| ask(snapshot.clone().cancelled_by(switch), expected)))
                });
                bases.extend(threads.collect::<Vec<_>>().into_iter().flat_map(|thread| thread.join().unwrap()));
            });
        }
    }
}

/// The lengths of these files, which it reads on all cores.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Lengths(Vec<PathBuf>);

impl Query for Lengths {
    type Value = Vec<usize>;

    fn compute(&self, lookup: &Lookup<'_>) -> Vec<usize> {
        lookup.map_all(&self.0, |file, lookup| lookup.read(file).unwrap().len() + *lookup.get(&Sum(path("c"))) as usize)
    }
}

#[test]
fn a_result_rests_on_what_its_shared_work_has_read() {
    let (project, _) = project_of(&[("a", "1"), ("b", "22"), ("c", "0")]);
    let lengths = || get(&project, &Lengths(vec![path("a"), path("b")])).to_vec();
    assert_eq!(lengths(), [1, 2]);
    project.set_buffer(&path("b"), "4444".into());
    assert_eq!(lengths(), [1, 4]);
    project.set_buffer(&path("c"), "10".into());
    assert_eq!(lengths(), [11, 14]);
}
