//! The data that a template is run on.

use std::sync::Arc;

/// A value as the host stores it. The evaluator reads it in place, and only as far as a template asks.
pub trait Input {
    fn kind(&self) -> InputKind<'_>;

    /// An entry of a mapping.
    fn entry(&self, name: &str) -> Option<&dyn Input>;

    /// A list's items, which have no names, or a mapping's entries in the order of their names.
    fn children(&self) -> Vec<(Option<&Arc<str>>, &dyn Input)>;

    /// Whether a collection has anything in it, if that is known.
    fn is_filled(&self) -> Option<bool>;
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum InputKind<'a> {
    Unknown,
    Null,
    Bool(bool),
    Number(f64),
    Int64(i64),
    Text(&'a str),
    List,
    Map,
}
