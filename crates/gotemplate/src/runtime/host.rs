//! What the evaluator asks of the program that runs the templates.

use super::Runtime;
use crate::id::ValueId;
use crate::parse::Template;
use crate::text::Text;
use crate::value::Value;

/// Supplies the data, the named templates and the functions that Go and Sprig do not have.
pub trait Host {
    /// What `$` stands for in an [`Evaluator`](crate::Evaluator). Inputs come in through [`Runtime::root`].
    fn top<'a>(&'a self, _: &mut Runtime<'a>) -> Value<'a> {
        Value::UNKNOWN
    }

    /// The file that `include` runs as a whole under this name.
    fn file_named(&self, _name: &str) -> Option<&Template> {
        None
    }

    /// Parses and keeps a text that is given to `tpl`. Without this, `tpl` is one of the host's functions.
    fn parse_text(&self, _text: &str) -> Option<&Template> {
        None
    }

    /// The file whose `define` of this name counts.
    fn defining_template(&self, _name: &str) -> Option<&Template> {
        None
    }

    /// A function of the host's whose result is used as it is, with the origin that the function gave it.
    fn value_function<'a>(&self, _name: &str, _arguments: &[Value<'a>], _: &mut Runtime<'a>) -> Option<Value<'a>> {
        None
    }

    /// A function of the host's that makes a string out of its arguments.
    fn text_function<'a>(&self, _name: &str, _arguments: &[Value<'a>], _: &mut Runtime<'a>) -> Option<Text<'a>> {
        None
    }

    /// A method that is called with arguments, as in `.Files.Get "a"`.
    fn method<'a>(
        &self,
        _receiver: &Value<'a>,
        _name: &str,
        _arguments: &[Value<'a>],
        _: &mut Runtime<'a>,
    ) -> Option<Value<'a>> {
        None
    }

    /// Whether an input is the same wherever the templates are used, so that a branch which it rules out is dead.
    fn is_constant(&self, _input: ValueId) -> bool {
        false
    }

    /// Whether the unknown result of a call is likely to be true, if the host has an opinion.
    fn guess(&self, _name: &str, _arguments: &[Value<'_>]) -> Option<bool> {
        None
    }

    /// Whether a call would go the same way with other words for arguments. See [`Read::is_inspected`].
    ///
    /// [`Read::is_inspected`]: crate::Read::is_inspected
    fn ignores_spelling(&self, _name: &str, _arguments: &[Value<'_>]) -> bool {
        false
    }

    /// The value of a field that a mapping has no entry for, if it is anything but nil. It may be a method.
    fn missing_field<'a>(&self, _map: &Value<'a>, _name: &str, _: &mut Runtime<'a>) -> Option<Value<'a>> {
        None
    }

    /// Hears of a `.name` that its mapping has no entry for, which is what `missingkey=error` stops at. A function such
    /// as `hasKey` or `index` may ask for any key.
    fn note_missing_key(&self, _name: &str) {}

    /// Whether `range` and its like skip the entries of an input mapping that are null.
    fn drops_null_entries(&self) -> bool {
        false
    }

    /// Whether a function runs its first argument as a template, on its second. An [`Audit`](super::Audit) notes those.
    fn runs_template(&self, _name: &str) -> bool {
        false
    }

    /// Whether a name, which may have holes, is that of a whole file. The host then audits that file on its own.
    fn names_file(&self, _name: &str) -> bool {
        false
    }

    /// Called for each pass and every few thousand steps. It stops the evaluation by unwinding.
    fn stop_if_cancelled(&self) {}
}
