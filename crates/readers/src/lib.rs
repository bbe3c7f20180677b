//! Models of how YAML specifications, parsers and serialisers treat a scalar.
//!
//! ```
//! use yamlens_readers::{Emitter, Reader, Value};
//!
//! assert_eq!(Reader::Kubectl.read("NO"), Value::Bool(false));
//! assert_eq!(Reader::Yaml12.read("NO"), Value::Str);
//! // Psych writes the string "1e3" bare, and kubectl then finds a number.
//! assert!(!Emitter::Psych.quotes("1e3"));
//! assert_eq!(Reader::Kubectl.read("1e3"), Value::Number(1000.0));
//! ```

mod dialect;
mod emitters;
mod grammar;
mod hosts;
mod integer;
mod ordinary;
mod readers;
mod value;

pub use dialect::{Construct, JsonStream, MergeOrder};
pub use emitters::Emitter;
pub use hosts::go::{go_float, go_timestamp_text};
pub use integer::Integer;
pub use ordinary::is_ordinary;
pub use readers::Reader;
pub use readers::kubectl::kubectl_key;
pub use value::Value;
