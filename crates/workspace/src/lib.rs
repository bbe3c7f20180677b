//! The files around a document, and the results that were worked out from them.
//!
//! A [`Project`] counts changes to files. Work runs on a [`Snapshot`] of it, through a [`Lookup`] that notes each
//! file that is read and each [`Query`] that is asked. Results are kept in a [`Store`] with that [`Basis`], and are used
//! again for as long as those files and answers stay the same. Nobody has to invalidate a result: reporting the change
//! to the project is enough.

mod archive;
mod basis;
mod cancellation;
mod changes;
mod claim;
mod file_id;
mod files;
mod lookup;
mod parallel;
mod project;
mod query;
mod remote_chart;
mod store;
mod text_results;
mod what_if;

pub use archive::{MAX_UNPACKED_BYTES, archive_around, description_in_archive, is_archive};
pub use basis::Basis;
pub use cancellation::{Cancellation, Cancelled};
pub use file_id::FileId;
pub use files::{DEFINITIONS, FETCHED_CHARTS, Files, joined};
pub use lookup::Lookup;
pub use project::{Project, Snapshot};
pub use query::Query;
pub use remote_chart::RemoteChart;
pub use store::{Key, Store};
