//! Parses Go templates, and evaluates them with Sprig's functions on values that are only partly known.
//!
//! ```text
//! text → Template::parse → Evaluator, with a Host → a Pass for each choice of branches → Text with marks
//! ```
//!
//! An [`Evaluator`] shows what one template can print in any branch. An [`Execution`] runs all the templates of a
//! release as Go does, and shows what they do print.
//!
//! No step fails. What cannot be read or worked out is unknown, and is printed as a [`HOLE`]. Each piece of the
//! output has a [`Mark`] that names the action and the input value that it came from.
//!
//! The crate does not know what the output is for. The program that runs the templates is described by a [`Host`].
//!
//! This crate is a part of the `yamlens` program and has no stable interface of its own.

mod evaluate;
mod failure;
mod functions;
mod id;
mod input;
mod parse;
mod reads;
mod runtime;
pub mod semver;
mod text;
mod value;

pub use evaluate::{Evaluator, Executed, Execution, Pass, Summary};
pub use failure::{Failure, FailureKind};
pub use functions::{Signature, function_names};
pub use id::ValueId;
pub use input::{Input, InputKind};
pub use parse::{Action, Command, LexedAction, Pipeline, Problem, Template, Token, lex_action};
pub use reads::{Read, Reads, Selector};
pub use runtime::{Audit, Host, Runtime};
pub use text::{HOLE, Mark, Output, Provenance, Text};
pub use value::{Children, Collection, Data, INT64, NOTHING, STRING_MAP, STRING_METHOD, STRINGS, Value};

/// A range of bytes.
pub type Span = std::ops::Range<usize>;
