//! Results by typed key, each with its basis.

use std::any::{Any, TypeId};
use std::hash::Hash;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;

use crate::Basis;

/// Names a result. Its type says which kind of result, and its fields hold all that the result depends on, apart from
/// files.
pub trait Key: Clone + Eq + Hash + Send + Sync + 'static {}

impl<T: Clone + Eq + Hash + Send + Sync + 'static> Key for T {}

/// A project has one store for results that documents share. Each text has one for results that rest on it.
#[derive(Default)]
pub struct Store {
    tables: Mutex<FxHashMap<TypeId, Box<dyn AnyTable>>>,
}

/// What becomes of a result when the text that owns its store is edited.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum OnEdit {
    Drop,
    /// It is brought up to date when it is next used.
    Keep,
}

pub(crate) struct Stored<V> {
    pub value: V,
    pub basis: Arc<Basis>,
}

/// The place of one result. It is locked while the result is worked out, so that no two threads do the same work.
pub(crate) type Slot<V> = Arc<Mutex<Option<Stored<V>>>>;

struct Table<K, V> {
    on_edit: OnEdit,
    slots: FxHashMap<K, Slot<V>>,
}

trait AnyTable: Any + Send {
    fn on_edit(&self) -> OnEdit;
    fn retain(&mut self, keep: &dyn Fn(&Basis) -> bool);
}

impl<K: Key, V: Send + 'static> AnyTable for Table<K, V> {
    fn on_edit(&self) -> OnEdit {
        self.on_edit
    }

    fn retain(&mut self, keep: &dyn Fn(&Basis) -> bool) {
        // A slot that some thread holds is being worked on, and must not be waited for.
        let is_in_use = |slot: &Slot<V>| Arc::strong_count(slot) > 1;
        self.slots.retain(|_, slot| is_in_use(slot) || lock(slot).as_ref().is_some_and(|stored| keep(&stored.basis)));
    }
}

impl Store {
    /// Drops what was worked out from the text that owns this store, but for what [`Lookup::update`] keeps.
    ///
    /// [`Lookup::update`]: crate::Lookup::update
    pub fn text_changed(&mut self) {
        lock(&self.tables).retain(|_, table| table.on_edit() == OnEdit::Keep);
    }

    pub(crate) fn clear(&self) {
        lock(&self.tables).clear();
    }

    pub(crate) fn retain(&self, keep: &dyn Fn(&Basis) -> bool) {
        lock(&self.tables).values_mut().for_each(|table| table.retain(keep));
    }

    pub(crate) fn slot<K: Key, V: Send + 'static>(&self, key: &K, on_edit: OnEdit) -> Slot<V> {
        let mut tables = lock(&self.tables);
        let new_table = || Box::new(Table::<K, V> { on_edit, slots: FxHashMap::default() }) as Box<dyn AnyTable>;
        let table: &mut dyn Any = &mut **tables.entry(TypeId::of::<Table<K, V>>()).or_insert_with(new_table);
        let slots = &mut table.downcast_mut::<Table<K, V>>().expect("tables are filed by their type").slots;
        match slots.get(key) {
            Some(slot) => slot.clone(),
            None => slots.entry(key.clone()).or_default().clone(),
        }
    }
}

/// Cancelled work unwinds through these locks, and leaves nothing half-changed behind them.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
