//! Holds results by typed key, and lets go of those that nobody uses.

pub(crate) mod basis;
mod changes;
mod claim;
pub(crate) mod lookup;
mod parallel;
pub(crate) mod project;
pub(crate) mod query;
mod text_results;
mod what_if;

use std::any::{Any, TypeId, type_name};
use std::borrow::Borrow;
use std::hash::{Hash, Hasher};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::{FxHashMap, FxHashSet};

use self::changes::Revision;
use self::claim::{Cycle, Frame, Gate};
use crate::{Lookup, Snapshot};

/// What work in the foreground has used is kept for this many changes, so that a keystroke finds it.
const CHANGES_TO_KEEP_FOR: Revision = 2048;

/// Names a result. Its type says which kind of result, and its fields hold all that the result depends on, apart from
/// files.
pub trait Key: Clone + Eq + Hash + Send + Sync + 'static {}

impl<T: Clone + Eq + Hash + Send + Sync + 'static> Key for T {}

/// A project has one store for results that documents share. Each text has one for results that rest on it.
#[derive(Default)]
pub struct Store {
    tables: Mutex<FxHashMap<TypeId, Box<dyn AnyTable>>>,
}

/// What is stored under a key.
pub(crate) trait Content: Default + Send + 'static {
    /// Whether it stays when the text that owns its store is edited.
    const OUTLASTS_EDITS: bool = false;

    /// Frees what is not worth its memory.
    fn trim(&mut self, _is_in_use: bool) {}
}

/// The place of one result. The content is locked only for moments: the gate says who is working on it.
pub(crate) struct Slot<K, C> {
    pub key: K,
    pub content: Mutex<C>,
    gate: Gate,
    is_used_since_trim: AtomicBool,
    kept_until: AtomicU64,
}

impl<K, C> Slot<K, C> {
    /// Begins work on the result, after waiting for any other thread that is at it.
    pub(crate) fn enter<'a>(&'a self, lookup: &Lookup<'a>) -> Result<Frame<'a>, Cycle> {
        Frame::enter(&self.gate, type_name::<K>(), lookup)
    }

    pub(crate) fn note_use(&self, snapshot: &Snapshot) {
        self.is_used_since_trim.store(true, Relaxed);
        if !snapshot.is_background {
            self.kept_until.store(snapshot.revision + CHANGES_TO_KEEP_FOR, Relaxed);
        }
    }

    fn is_in_use(&self, now: Revision) -> bool {
        self.is_used_since_trim.load(Relaxed) || self.is_kept_at(now)
    }

    /// Whether work in the foreground has used it lately.
    fn is_kept_at(&self, now: Revision) -> bool {
        now < self.kept_until.load(Relaxed)
    }
}

trait AnySlot {
    fn trim(&self, now: Revision);
}

impl<K, C: Content> AnySlot for Slot<K, C> {
    fn trim(&self, now: Revision) {
        lock(&self.content).trim(self.is_in_use(now));
        self.is_used_since_trim.store(false, Relaxed);
    }
}

/// A slot that a set finds by its key.
struct Entry<K, C>(Arc<Slot<K, C>>);

impl<K, C> Borrow<K> for Entry<K, C> {
    fn borrow(&self) -> &K {
        &self.0.key
    }
}

impl<K: Hash, C> Hash for Entry<K, C> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.key.hash(state);
    }
}

impl<K: Eq, C> PartialEq for Entry<K, C> {
    fn eq(&self, other: &Self) -> bool {
        self.0.key == other.0.key
    }
}

impl<K: Eq, C> Eq for Entry<K, C> {}

struct Table<K, C: Content>(FxHashSet<Entry<K, C>>);

trait AnyTable: Any + Send {
    fn outlasts_edits(&self) -> bool;

    /// Adds all slots to `slots`, and gives up those that are not in use and that no basis points to.
    fn hand_over(&mut self, slots: &mut Vec<Arc<dyn AnySlot>>, now: Revision);
}

impl<K: Key, C: Content> AnyTable for Table<K, C> {
    fn outlasts_edits(&self) -> bool {
        C::OUTLASTS_EDITS
    }

    fn hand_over(&mut self, slots: &mut Vec<Arc<dyn AnySlot>>, now: Revision) {
        self.0.retain(|Entry(slot)| {
            let stays = Arc::strong_count(slot) > 1 || slot.is_in_use(now);
            slots.push(slot.clone());
            stays
        });
    }
}

impl<K, C: Content> Drop for Table<K, C> {
    /// Results of different revisions may point to each other's slots, and would keep each other alive.
    fn drop(&mut self) {
        for Entry(slot) in &self.0 {
            *lock(&slot.content) = C::default();
        }
    }
}

impl Store {
    /// Drops what was worked out from the text that owns this store, but for what [`Lookup::update`] keeps.
    pub fn text_changed(&mut self) {
        lock(&self.tables).retain(|_, table| table.outlasts_edits());
    }

    pub fn clear(&self) {
        let tables = std::mem::take(&mut *lock(&self.tables));
        drop(tables);
    }

    pub(crate) fn trim(&self, now: Revision) {
        let mut slots = Vec::new();
        lock(&self.tables).values_mut().for_each(|table| table.hand_over(&mut slots, now));
        // Freeing takes a while, so it is done when others can use the store again.
        slots.into_iter().for_each(|slot| slot.trim(now));
    }

    pub(crate) fn slot<K: Key, C: Content>(&self, key: &K) -> Arc<Slot<K, C>> {
        let mut tables = lock(&self.tables);
        let new_table = || Box::new(Table::<K, C>(FxHashSet::default())) as Box<dyn AnyTable>;
        let table: &mut dyn Any = &mut **tables.entry(TypeId::of::<Table<K, C>>()).or_insert_with(new_table);
        let Table(slots) = table.downcast_mut::<Table<K, C>>().expect("tables are filed by their type");
        if let Some(Entry(slot)) = slots.get(key) {
            return slot.clone();
        }
        let (content, gate, is_used_since_trim, kept_until) = Default::default();
        let slot = Arc::new(Slot { key: key.clone(), content, gate, is_used_since_trim, kept_until });
        slots.insert(Entry(slot.clone()));
        slot
    }
}

/// Cancelled work unwinds through these locks, and leaves nothing half-changed behind them.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
