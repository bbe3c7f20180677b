//! What has been worked out from one text, kept until it or a file that it rests on changes.

use std::any::Any;
use std::cell::RefCell;
use std::sync::Arc;

#[derive(Default)]
pub(crate) struct Derived(RefCell<Vec<Arc<dyn Any + Send + Sync>>>);

impl Derived {
    /// The one `T` of the text.
    pub(crate) fn get<T: Any + Send + Sync>(&self, compute: impl FnOnce() -> T) -> Arc<T> {
        let known = self.0.borrow().iter().find_map(|value| value.clone().downcast().ok());
        known.unwrap_or_else(|| {
            let value = Arc::new(compute());
            self.0.borrow_mut().push(value.clone());
            value
        })
    }
}
