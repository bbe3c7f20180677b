//! Finds the definitions of custom resources in files.

mod index;
mod mentions;
mod split;

use std::fs::File;
use std::io::Read;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

use encoding_rs_io::DecodeReaderBytesBuilder;
use ropey::Rope;
use yamlens_analysis::{CustomResources, MAX_SIZE, custom_resources};

use crate::disk::Workspaces;
use crate::locks::lock;

pub(crate) use index::Index;
pub(crate) use mentions::Mentions;

/// A text up to this size is parsed whole, so that one item of a `List` may have aliases into another. A larger one
/// is streamed, and only its definitions are parsed.
const LARGEST_WHOLE_TEXT: u64 = 1 << 20;

/// A file that cannot be read has none.
pub(crate) fn in_file(path: &Path) -> CustomResources {
    open(path).map_or_else(CustomResources::default, |(file, size)| in_stream(file, size))
}

/// The kinds that a file may define. This is much quicker than [`in_file`].
pub(crate) fn mentioned_in(path: &Path) -> Mentions {
    open(path).and_then(|(file, size)| mentions::in_stream(as_utf8(file), size).ok()).unwrap_or_default()
}

/// Whether a file is in its workspace's `testdata`. The definitions there are old or cut down, and type nothing.
pub(crate) fn is_test_data(path: &Path, workspaces: &Workspaces) -> bool {
    let Some(data_folder) = path.ancestors().find(|folder| folder.ends_with("testdata")) else { return false };
    let top = path.parent().and_then(|folder| workspaces.top_of(folder));
    top.is_some_and(|top| data_folder.starts_with(&top) && data_folder != top)
}

/// A file and its size.
fn open(path: &Path) -> Option<(File, u64)> {
    // Opening a pipe or a device might never end.
    let metadata = path.metadata().ok().filter(|metadata| metadata.is_file() && metadata.len() <= MAX_SIZE as u64)?;
    Some((File::open(path).ok()?, metadata.len()))
}

fn as_utf8(bytes: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().strip_bom(true).build(bytes)
}

pub(crate) fn in_buffer(text: &Rope) -> CustomResources {
    in_stream(text.to_string().as_bytes(), text.len_bytes() as u64)
}

fn in_stream(bytes: impl Read, size: u64) -> CustomResources {
    let mut utf8 = as_utf8(bytes);
    let mut found = CustomResources::default();
    let read = if size <= LARGEST_WHOLE_TEXT {
        let mut text = String::with_capacity(size as usize + 1);
        utf8.read_to_string(&mut text).map(|_| found = custom_resources(&text))
    } else {
        split::into_objects(utf8, |object| found.extend(&custom_resources(str::from_utf8(object).unwrap_or_default())))
    };
    read.map(|()| found).unwrap_or_default()
}

/// What `find` gives for each file, in no order, worked out on all cores.
///
/// This runs inside queries, which hold locks. A rayon thread that waited here would take up other files meanwhile,
/// and could meet those locks again. So it has threads of its own.
pub(crate) fn in_each<T: Default + Send>(files: &[PathBuf], find: impl Fn(&Path) -> T + Sync) -> Vec<(&Path, T)> {
    /// Fewer files than this are not worth a thread.
    const FILES_FOR_A_THREAD: usize = 4;

    let next = AtomicUsize::new(0);
    let results = Mutex::new(Vec::with_capacity(files.len()));
    let work = || {
        while let Some(file) = files.get(next.fetch_add(1, Ordering::Relaxed)) {
            let found = catch_unwind(AssertUnwindSafe(|| find(file))).unwrap_or_default();
            lock(&results).push((file.as_path(), found));
        }
    };
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    std::thread::scope(|scope| {
        for _ in 1..cores.min(files.len() / FILES_FOR_A_THREAD) {
            // If the system refuses a thread, this one does its share.
            _ = std::thread::Builder::new().spawn_scoped(scope, work);
        }
        work();
    });
    results.into_inner().unwrap_or_else(PoisonError::into_inner)
}
