//! Runs work on other threads, so that long work never keeps short work waiting.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::Semaphore;
use tokio::task::spawn_blocking;

/// Work that has run for this long gives up its place to the next, and goes on in a thread of its own. So a burst of
/// short work takes few threads, and the system shares the cores between huge documents and small ones.
const TURN: Duration = Duration::from_millis(10);

/// Each priority has places of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Priority {
    /// It follows from a change to another file or to settings.
    Background,
    /// The user is waiting for it.
    Foreground,
}

pub(super) struct Pool {
    foreground: Arc<Semaphore>,
    background: Arc<Semaphore>,
}

impl Pool {
    pub(super) fn new() -> Self {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let places = |count: usize| Arc::new(Semaphore::new(count.max(1)));
        Self { foreground: places(cores), background: places(cores - 1) }
    }

    pub(super) fn run(&self, priority: Priority, work: impl FnOnce() + Send + 'static) {
        self.run_after(None, priority, work);
    }

    pub(super) fn run_after(&self, delay: Option<Duration>, priority: Priority, work: impl FnOnce() + Send + 'static) {
        let places = match priority {
            Priority::Foreground => self.foreground.clone(),
            Priority::Background => self.background.clone(),
        };
        tokio::spawn(async move {
            if let Some(delay) = delay {
                tokio::time::sleep(delay).await;
            }
            let _place = places.acquire().await;
            _ = tokio::time::timeout(TURN, spawn_blocking(work)).await;
        });
    }
}
