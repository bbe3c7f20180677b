//! Shares work among all cores, also from inside a query.
//!
//! A rayon thread that waited inside a query would take up other work meanwhile, and that might need the very result
//! that the thread has claimed. So this has threads of its own.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, LazyLock, OnceLock};
use std::thread;
use std::time::{Duration, Instant};

use super::basis::Reads;
use crate::{Lookup, Query};

/// Work that ends sooner is not worth a thread. So it is when most answers are stored.
const TIME_ALONE: Duration = Duration::from_millis(1);

/// As much as a main thread has. Only what is used takes memory.
const STACK_SIZE: usize = 8 << 20;

/// How many more threads may be started. All calls share them, so nested ones do not multiply.
static SPARE_CORES: LazyLock<AtomicUsize> =
    LazyLock::new(|| AtomicUsize::new(thread::available_parallelism().map_or(1, usize::from) - 1));

struct SpareCore;

impl SpareCore {
    fn take() -> Option<Self> {
        SPARE_CORES.fetch_update(Relaxed, Relaxed, |spare| spare.checked_sub(1)).ok().map(|_| Self)
    }
}

impl Drop for SpareCore {
    fn drop(&mut self) {
        SPARE_CORES.fetch_add(1, Relaxed);
    }
}

impl Lookup<'_> {
    /// What [`Self::get`] gives for each query, in their order.
    pub fn get_all<Q: Query>(&self, queries: &[Q]) -> Vec<Arc<Q::Value>> {
        let (values, dependencies): (Vec<_>, Vec<_>) =
            self.map_all(queries, |query, lookup| lookup.ask(query)).into_iter().unzip();
        let mut reads = self.reads.borrow_mut();
        dependencies.into_iter().for_each(|dependency| reads.add_dependency(dependency));
        values
    }

    /// What `work` gives for each item, in their order. What it reads counts as read here, in that order too.
    pub fn map_all<I: Sync, T: Send + Sync>(&self, items: &[I], work: impl Fn(&I, &Lookup<'_>) -> T + Sync) -> Vec<T> {
        let Self { project, snapshot, frame, trial, .. } = *self;
        let results: Vec<OnceLock<(T, Reads)>> = items.iter().map(|_| OnceLock::new()).collect();
        let next = AtomicUsize::new(0);
        // Returns whether there may be more to do.
        let do_next = || {
            let index = next.fetch_add(1, Relaxed);
            let Some(item) = items.get(index) else { return false };
            let lookup = Lookup { project, snapshot, frame, trial, reads: Default::default() };
            match catch_unwind(AssertUnwindSafe(|| work(item, &lookup))) {
                Ok(result) => results[index].set((result, lookup.reads.take())).is_ok(),
                Err(payload) => {
                    next.store(items.len(), Relaxed);
                    resume_unwind(payload)
                }
            }
        };
        let started = Instant::now();
        thread::scope(|scope| {
            let mut threads = Vec::new();
            while do_next() {
                while next.load(Relaxed) + threads.len() + 1 < items.len()
                    && started.elapsed() > TIME_ALONE
                    && let Some(core) = SpareCore::take()
                {
                    let help = || {
                        let _core = core;
                        while do_next() {}
                    };
                    // If the system refuses a thread, this one does its share.
                    let Ok(thread) = thread::Builder::new().stack_size(STACK_SIZE).spawn_scoped(scope, help) else {
                        break;
                    };
                    threads.push(thread);
                }
            }
            for thread in threads {
                thread.join().unwrap_or_else(|payload| resume_unwind(payload));
            }
        });
        let mut reads = self.reads.borrow_mut();
        let noted = results.into_iter().map(|result| {
            let (result, own_reads) = result.into_inner().expect("every item has had its turn");
            reads.append(own_reads);
            result
        });
        noted.collect()
    }
}
