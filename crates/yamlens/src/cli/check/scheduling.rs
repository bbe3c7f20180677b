//! Shares the files of a run among the cores.

use std::cmp::Reverse;
use std::path::PathBuf;

use rayon::ThreadPoolBuilder;
use rayon::prelude::*;

/// Many files wait for a deployment that one thread is building. These further threads keep the cores busy meanwhile.
const EXTRA_THREADS: usize = 3;

/// What `check` gives for each file, in their order. The largest go first, so that none of them is left to the end.
pub(super) fn check_each<T: Send>(files: &[PathBuf], check: impl Fn(&PathBuf) -> T + Sync) -> Vec<T> {
    if let [only] = files {
        return vec![check(only)];
    }
    let mut queue: Vec<(usize, &PathBuf)> = files.iter().enumerate().collect();
    queue.sort_by_cached_key(|(_, path)| Reverse(path.metadata().map_or(0, |metadata| metadata.len())));
    let pool = ThreadPoolBuilder::new().num_threads(rayon::current_num_threads() + EXTRA_THREADS).build();
    let check_all = || queue.into_iter().par_bridge().map(|(position, path)| (position, check(path))).collect();
    let mut checked: Vec<(usize, T)> = pool.expect("the system starts threads").install(check_all);
    checked.sort_unstable_by_key(|(position, _)| *position);
    checked.into_iter().map(|(_, result)| result).collect()
}
