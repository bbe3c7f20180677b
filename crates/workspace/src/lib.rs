//! The files around a document, and the results that were worked out from them.
//!
//! A [`Project`] counts changes to files. Work runs on a [`Snapshot`] of it, through a [`Lookup`] that notes each
//! file that is read. Results are kept in a [`Store`] with that [`Basis`], and are used again for as long as none of
//! those files has changed. Nobody has to invalidate a result: reporting the change to the project is enough.

mod archive;
mod basis;
mod cancellation;
mod changes;
mod file_id;
mod files;
mod lookup;
mod project;
mod store;

pub use archive::{archive_around, is_archive};
pub use basis::Basis;
pub use cancellation::{Cancellation, Cancelled};
pub use file_id::FileId;
pub use files::{DEFINITIONS, Files, joined};
pub use lookup::{Lookup, Query};
pub use project::{Project, Snapshot};
pub use store::{Key, Store};
