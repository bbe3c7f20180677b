//! Lets one thread at a time work on a result, without ever hanging.
//!
//! A thread that needs a result that another has claimed waits for it. If the other is in turn waiting for this one, it
//! does the work itself. Two snapshots may ask the same queries in opposite orders, so that is no fault. A real cycle
//! then shows in the one thread's own chain of [`Frame`]s.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::Duration;
use std::{fmt, iter, ptr};

use super::lock;
use crate::Lookup;

/// How often a thread that waits looks whether its work has been cancelled.
const CANCELLATION_INTERVAL: Duration = Duration::from_millis(5);

/// Says whether a result is being worked on. Its address stands for that result.
#[derive(Default)]
pub(crate) struct Gate {
    is_claimed: AtomicBool,
    is_awaited: AtomicBool,
}

impl Gate {
    fn try_claim(&self) -> bool {
        !self.is_claimed.swap(true, SeqCst)
    }

    fn address(&self) -> usize {
        ptr::from_ref(self).addr()
    }
}

/// The work on one result. Dropping it lets others at the result, also when the work unwinds.
pub(crate) struct Frame<'a> {
    gate: &'a Gate,
    /// The type of the result's key.
    name: &'static str,
    /// The work that has asked for it, perhaps on another thread.
    caller: Option<&'a Frame<'a>>,
    has_claim: bool,
    waiters: &'a Waiters,
}

/// A result that is needed to work itself out, with the names of the results on the way.
pub(crate) struct Cycle(Vec<&'static str>);

/// The threads that wait for a result.
#[derive(Default)]
pub(crate) struct Waiters {
    list: Mutex<Vec<Waiter>>,
    released: Condvar,
}

/// Both fields hold the addresses of gates.
#[derive(Clone, PartialEq)]
struct Waiter {
    works_on: Vec<usize>,
    waits_for: usize,
}

impl<'a> Frame<'a> {
    pub(crate) fn enter(gate: &'a Gate, name: &'static str, lookup: &Lookup<'a>) -> Result<Self, Cycle> {
        let (caller, waiters) = (lookup.frame, &lookup.project.waiters);
        if gate.try_claim() {
            return Ok(Self { gate, name, caller, has_claim: true, waiters });
        }
        let callers = || iter::successors(caller, |frame| frame.caller);
        if let Some(depth) = callers().position(|frame| ptr::eq(frame.gate, gate)) {
            let mut names: Vec<_> = iter::once(name).chain(callers().take(depth + 1).map(|frame| frame.name)).collect();
            names.reverse();
            return Err(Cycle(names));
        }
        let works_on = callers().map(|frame| frame.gate.address()).collect();
        let has_claim = waiters.wait_and_claim(gate, works_on, lookup);
        let frame = Self { gate, name, caller, has_claim, waiters };
        lookup.stop_if_cancelled();
        Ok(frame)
    }
}

impl Drop for Frame<'_> {
    fn drop(&mut self) {
        if !self.has_claim {
            return;
        }
        self.gate.is_claimed.store(false, SeqCst);
        if self.gate.is_awaited.swap(false, SeqCst) {
            let _list = lock(&self.waiters.list);
            self.waiters.released.notify_all();
        }
    }
}

impl Waiters {
    /// Gives up if the wait would never end, or when the work is cancelled.
    fn wait_and_claim(&self, gate: &Gate, works_on: Vec<usize>, lookup: &Lookup<'_>) -> bool {
        let waiter = Waiter { works_on, waits_for: gate.address() };
        let mut list = lock(&self.list);
        if would_deadlock(&waiter, &list) {
            return false;
        }
        list.push(waiter.clone());
        let has_claim = loop {
            gate.is_awaited.store(true, SeqCst);
            if gate.try_claim() {
                break true;
            }
            if lookup.snapshot.cancellation.is_cancelled() {
                break false;
            }
            list = self.released.wait_timeout(list, CANCELLATION_INTERVAL).unwrap_or_else(PoisonError::into_inner).0;
        };
        if let Some(index) = list.iter().position(|listed| *listed == waiter) {
            list.swap_remove(index);
        }
        has_claim
    }
}

/// Whether what a thread is about to wait for is itself waiting, through any others, for that thread.
fn would_deadlock(new: &Waiter, others: &[Waiter]) -> bool {
    let mut needed = vec![new.waits_for];
    let mut next = 0;
    while let Some(&gate) = needed.get(next) {
        if new.works_on.contains(&gate) {
            return true;
        }
        for other in others {
            if other.works_on.contains(&gate) && !needed.contains(&other.waits_for) {
                needed.push(other.waits_for);
            }
        }
        next += 1;
    }
    false
}

impl fmt::Display for Cycle {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "a query asks for its own answer: {}", self.0.join(" -> "))
    }
}
