//! Notes where a template refers to something that is not there, or that is of the wrong type.
//! The evaluation goes on with an unknown.

use std::path::Path;
use std::sync::Arc;

use super::Evaluator;
use super::scope::Scope;
use crate::Span;
use crate::functions;
use crate::id::ValueId;
use crate::parse::{Branch, Keyword};
use crate::value::{Data, Value};

/// A loop can fail in the same way for every item.
const MAX_FAILURES: usize = 256;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    pub kind: FailureKind,
    /// The action in the template's own body.
    pub action: Span,
    /// The action in a named template that it has led to.
    pub inner: Option<(Arc<Path>, Span)>,
    /// It happens with the values as they are, and not only if they were different.
    pub is_sure: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FailureKind {
    /// The template's own body asks for an input that does not exist. Go takes it for nil, and goes on.
    MissingInput(ValueId),
    /// A field is taken of an input that is missing, or that is no mapping. Go stops.
    NoFields { input: ValueId, field: Box<str> },
    /// No template has this name. Go stops.
    MissingTemplate(Box<str>),
    /// A field of `$` is taken of a dot that is something else, as inside a `range`. Go stops.
    NotTheTop(Box<str>),
    /// The text `false` is tested as a switch. Go takes it for true, and goes on.
    FalseAsText(ValueId),
    /// A function, or `range`, is given an input of a type that it does not take. Go stops.
    WrongArgument { input: ValueId, function: Box<str>, wanted: &'static str },
}

impl<'a> Evaluator<'a> {
    pub(super) fn note_failure(&mut self, kind: FailureKind) {
        if self.may_be_skipped || self.failures.len() == MAX_FAILURES {
            return;
        }
        let is_noted = |earlier: &Failure| earlier.action == self.own_action && earlier.kind == kind;
        if !self.failures.iter().any(is_noted) {
            let inner = self.inner_action.map(|(file, action)| (file.path.clone(), action.span.clone()));
            self.failures.push(Failure { kind, action: self.own_action.clone(), inner, is_sure: self.is_sure });
        }
    }

    /// In a branch that the values do not choose, a value may well be of a type that is meant for another.
    pub(super) fn check_arguments(&mut self, function: &str, arguments: &[Value<'a>]) {
        if matches!(function, "if" | "and" | "or" | "not") {
            let says_false =
                |it: &&Value<'a>| !it.is_derived && it.as_str().is_some_and(|it| it.eq_ignore_ascii_case("false"));
            for input in arguments.iter().filter(says_false).filter_map(|argument| argument.origin) {
                self.note_failure(FailureKind::FalseAsText(input));
            }
        } else if self.is_sure
            && let Some(refusal) = functions::refusal(function, arguments)
            && let Some(input) = refusal.argument.origin.filter(|_| !refusal.argument.is_derived)
        {
            self.note_failure(FailureKind::WrongArgument { input, function: function.into(), wanted: refusal.wanted });
        }
    }

    pub(super) fn check_condition(&mut self, branch: &'a Branch, condition: &Value<'a>, scope: &Scope<'a>) {
        let function = match branch.keyword {
            Keyword::Range => "range",
            Keyword::If => "if",
            Keyword::With | Keyword::Else => return,
        };
        let inner = scope.is_included.then_some((scope.template, &branch.head));
        let caller = std::mem::replace(&mut self.inner_action, inner);
        self.check_arguments(function, std::slice::from_ref(condition));
        self.inner_action = caller;
    }

    /// Whether a chain such as `.Values.image` is meant for `$`, and stops at this dot.
    pub(super) fn lacks_top(&self, dot: &Value<'a>, fields: &[Box<str>]) -> bool {
        let [name, _, ..] = fields else { return false };
        // What is unknown may have been given that field by a `set` or a `merge` that could not be followed.
        let is_unchanged_input = dot.origin.is_some() && !dot.is_derived && self.runtime.overwritten.is_empty();
        let has_no_such_field = match dot.data {
            Data::Nil | Data::Built(_) => false,
            Data::Unknown | Data::Input(..) => is_unchanged_input && !self.runtime.has_entry(dot, name),
            _ => true,
        };
        has_no_such_field && self.runtime.has_entry(&self.top, name)
    }

    /// `.name` of a value. Go forgives a nil that begins a chain, as in `(.Values.image).tag`.
    pub(super) fn checked_field(&mut self, holder: &Value<'a>, name: &str, begins_chain: bool) -> Value<'a> {
        let has_no_fields = match holder.data {
            Data::Nil => !begins_chain,
            Data::Unknown => false,
            _ => !holder.is_map(),
        };
        if let Some(input) = holder.origin.filter(|_| has_no_fields && !holder.is_derived) {
            self.note_failure(FailureKind::NoFields { input, field: name.into() });
        }
        let value = self.runtime.field(holder, name);
        let is_missing = value.is_nil() && self.inner_action.is_none() && !self.runtime.has_entry(holder, name);
        if let Some(input) = value.origin.filter(|_| is_missing) {
            self.note_failure(FailureKind::MissingInput(input));
        }
        value
    }
}
