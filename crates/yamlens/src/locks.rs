//! Locks that outlast a panic.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// A panic is contained where it happens, and none leaves what these locks guard half-changed.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
