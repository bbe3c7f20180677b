//! The state of one template while it runs.

use crate::parse::Template;
use crate::text::Text;
use crate::value::Value;

pub(super) struct Scope<'a> {
    /// The file that the running text stands in.
    pub template: &'a Template,
    /// It is a named template, run by `include` or `template`.
    pub is_included: bool,
    pub dot: Value<'a>,
    /// Innermost last. `$` has an empty name.
    pub variables: Vec<(&'a str, Value<'a>)>,
    pub output: Text<'a>,
}

impl<'a> Scope<'a> {
    pub(super) fn new(template: &'a Template, dot: Value<'a>) -> Self {
        Self { template, is_included: false, variables: vec![("", dot.clone())], dot, output: Text::default() }
    }

    pub(super) fn variable(&mut self, name: &str) -> Option<&mut Value<'a>> {
        self.variables.iter_mut().rev().find_map(|(other, value)| (*other == name).then_some(value))
    }

    /// Declares a variable, or assigns to the innermost one of that name.
    pub(super) fn bind(&mut self, name: &'a str, value: Value<'a>, declares: bool) {
        if !declares && let Some(variable) = self.variable(name) {
            *variable = value;
        } else {
            self.variables.push((name, value));
        }
    }
}
