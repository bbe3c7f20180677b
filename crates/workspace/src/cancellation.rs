//! Stops work that nobody waits for any more.
//!
//! Cancelled work unwinds, so that no function on the way has to pass an error on.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// A switch that its clones share.
#[derive(Clone, Debug, Default)]
pub struct Cancellation(Arc<AtomicBool>);

impl Cancellation {
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    /// Unwinds to the nearest [`Cancelled::catch`] if the work has been cancelled.
    pub fn stop_if_cancelled(&self) {
        if self.is_cancelled() {
            Cancelled.resume();
        }
    }
}

/// What cancelled work ends with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cancelled;

impl Cancelled {
    /// Runs work that may be cancelled. A real panic passes through.
    pub fn catch<T>(work: impl FnOnce() -> T) -> Result<T, Self> {
        catch_unwind(AssertUnwindSafe(work)).map_err(|payload| match payload.downcast::<Self>() {
            Ok(cancelled) => *cancelled,
            Err(panic) => resume_unwind(panic),
        })
    }

    /// Unwinds further. Unlike `panic!`, this prints nothing.
    pub(crate) fn resume(self) -> ! {
        resume_unwind(Box::new(self))
    }
}
