//! The standard libraries that parsers hand their text to, whose habits show through.

pub(crate) mod go;
pub(crate) mod java;
pub(crate) mod python;
