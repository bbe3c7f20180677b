//! Evaluates a Terraform or OpenTofu module as far as is needed to tell which YAML it makes and reads.
//!
//! What only Terraform itself can know, such as a resource's attribute, is unknown, and nothing is concluded from it.
//! A module is a folder, and these are the ways in:
//!
//! - [`modules`] and [`inputs`]: which there are, and the files that each reads, for the graph of deployments;
//! - [`render`]: the Kubernetes objects that it makes;
//! - [`values_given_to`]: the defaults of a chart that its releases replace;
//! - [`PrintedTexts`]: the YAML texts in which one file has a part, for the rules and for hovers;
//! - [`Trace`]: whether a fix to one file changes anything else that the module does.

mod code;
mod destination;
mod evaluate;
mod evaluation;
mod indentation;
mod inputs;
mod objects;
mod printed;
mod releases;
mod text;
mod value;

pub use code::MAX_BYTES;
pub use destination::{Destination, TextUse};
pub use evaluate::MAX_REFERENCES;
pub use evaluation::{Evaluation, Trace};
pub use indentation::UnindentedValue;
pub use inputs::{inputs, modules};
pub use objects::{needs_field_checks, render};
pub use printed::{PrintedText, PrintedTexts, modules_of};
pub use releases::values_given_to;
pub use text::{Encoding, Form, Interpolation};
pub use value::{Kind, Value};
