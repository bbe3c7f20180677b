//! The one model that tables, CRDs and JSON Schemas all become.
//!
//! A [`Schema`] is a graph of numbered nodes. A node is a [`Shape`], or a combination of other nodes. A [`Field`] is
//! one node of one schema, or a choice between the nodes of several.

mod field;
mod key_sets;
mod questions;
mod schema;
mod shape;
mod table;

pub use field::{Child, Field};
pub use key_sets::KeySet;
pub use questions::Property;
pub(crate) use schema::{Operator, Schema};
pub(crate) use shape::{Edge, NodeId, Shape};
