//! Results that rest on a document's own text as well as on files: [`Lookup::get_in`] and [`Lookup::update`].
//!
//! Only the caller can work such a result out, so what it has read counts as read by the caller.

use std::sync::Arc;

use super::basis::Reads;
use super::{Content, lock};
use crate::{Basis, Cancelled, Key, Lookup, Store};

/// A result that goes with the next edit.
struct Cached<V>(Option<(Arc<V>, Arc<Basis>)>);

/// A result that is brought up to date after an edit.
struct Updated<V>(Option<(V, Arc<Basis>)>);

impl<V> Default for Cached<V> {
    fn default() -> Self {
        Self(None)
    }
}

impl<V> Default for Updated<V> {
    fn default() -> Self {
        Self(None)
    }
}

impl<V: Send + Sync + 'static> Content for Cached<V> {}

impl<V: Send + 'static> Content for Updated<V> {
    const OUTLASTS_EDITS: bool = true;
}

impl Lookup<'_> {
    /// Like [`Self::get`], for a result that also rests on the text that owns `store`.
    pub fn get_in<K: Key, V: Send + Sync + 'static>(
        &self,
        store: &Store,
        key: &K,
        compute: impl FnOnce(&Lookup<'_>) -> V,
    ) -> Arc<V> {
        let slot = store.slot::<K, Cached<V>>(key);
        let frame = slot.enter(self).unwrap_or_else(|cycle| panic!("{cycle}"));
        let inner = self.within(&frame);
        let stored = lock(&slot.content).0.clone();
        let (value, basis) = match stored {
            Some((value, basis)) if basis.holds(&inner) => (value, basis),
            _ => {
                self.stop_if_cancelled();
                let computed = (Arc::new(compute(&inner)), inner.into_basis());
                lock(&slot.content).0 = Some(computed.clone());
                computed
            }
        };
        self.reads.borrow_mut().add_all(&basis);
        value
    }

    /// Hands `work` a result that is brought up to date piece by piece, and so outlasts edits to the text that owns
    /// `store`. It starts from its default again when any file or answer that was read for it has changed.
    ///
    /// If `work` is cancelled, the result is kept as it stands, so `work` must never leave it half-changed.
    pub fn update<K: Key, V: Default + Send + 'static, T>(
        &self,
        store: &Store,
        key: &K,
        work: impl FnOnce(&Lookup<'_>, &mut V) -> T,
    ) -> T {
        let slot = store.slot::<K, Updated<V>>(key);
        slot.note_use(self.snapshot);
        let frame = slot.enter(self).unwrap_or_else(|cycle| panic!("{cycle}"));
        let inner = self.within(&frame);

        // The value stays in its slot during validation, which may be cancelled.
        let basis = lock(&slot.content).0.as_ref().map(|(_, basis)| basis.clone());
        let valid = basis.filter(|basis| basis.holds(&inner));
        let stored = lock(&slot.content).0.take();
        let (mut value, earlier) = match (stored, valid) {
            (Some((value, basis)), Some(valid)) if Arc::ptr_eq(&basis, &valid) => (value, Some(basis)),
            _ => (V::default(), None),
        };

        let answer = Cancelled::catch(|| work(&inner, &mut value));
        let basis = match earlier {
            None => inner.into_basis(),
            Some(earlier) if inner.reads.borrow().is_empty() => earlier,
            Some(earlier) => {
                let mut reads = Reads::default();
                reads.add_all(&earlier);
                reads.add_all(&inner.into_basis());
                Basis::new(reads, self)
            }
        };
        self.reads.borrow_mut().add_all(&basis);
        lock(&slot.content).0 = Some((value, basis));
        answer.unwrap_or_else(|cancelled| cancelled.resume())
    }
}
