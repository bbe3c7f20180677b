//! The files around a document, and the results that were worked out from them.
//!
//! A [`Project`] counts changes to files. Work runs on a [`Snapshot`] of it, through a [`Lookup`] that notes each
//! file that is read and each [`Query`] that is asked. Results are kept in a [`Store`] with that [`Basis`], and are used
//! again for as long as those files and answers stay the same. Nobody has to invalidate a result: reporting the change
//! to the project is enough.

mod archive;
mod cancellation;
mod file_id;
mod files;
mod remote_chart;
mod store;

pub use archive::{MAX_UNPACKED_BYTES, archive_around, description_in_archive, is_archive};
pub use cancellation::{Cancellation, Cancelled};
pub use file_id::FileId;
pub use files::{DEFINITIONS, FETCHED_CHARTS, Files, GIT_CRYPT_MARK, joined, relative, relative_text};
pub use remote_chart::RemoteChart;
pub use store::basis::Basis;
pub use store::lookup::Lookup;
pub use store::project::{Project, Snapshot};
pub use store::query::Query;
pub use store::{Key, Store};
