//! Notes where a template refers to something that is not there, or that is of the wrong type.
//! The evaluation goes on with an unknown.

use super::Evaluator;
use super::scope::Scope;
use crate::failure::{Failure, FailureKind};
use crate::functions::{self, Signature, WrongArgument};
use crate::parse::{Branch, Keyword};
use crate::value::{Data, NOTHING, Value};

/// A loop can fail in the same way for every item.
const MAX_FAILURES: usize = 256;

impl<'a> Evaluator<'a> {
    pub(super) fn note_failure(&mut self, kind: FailureKind) {
        let is_needless = self.runtime.is_exact() && !(self.is_sure && kind.stops_go());
        if self.may_be_skipped || is_needless || self.failures.len() == MAX_FAILURES {
            return;
        }
        let is_noted = |earlier: &Failure| earlier.action == self.own_action && earlier.kind == kind;
        if self.failures.iter().any(is_noted) {
            return;
        }
        let (mut inner, mut text) = (None, None);
        if let Some((file, action)) = self.inner_action {
            match self.running_texts.iter().find(|(text, _)| std::ptr::eq(*text, file)) {
                Some((_, source)) => text = source.as_text().and_then(|source| source.input_at(action.span.start)),
                None => inner = Some((file.path.clone(), action.span.clone())),
            }
        }
        self.failures.push(Failure { kind, action: self.own_action.clone(), inner, text, is_sure: self.is_sure });
    }

    /// Whether Go may accept these arguments. `is_field` says which of them are written like `.Values.name`.
    pub(super) fn check_arguments(
        &mut self,
        function: &str,
        arguments: &[Value<'a>],
        is_field: impl Fn(usize) -> bool,
    ) -> bool {
        if matches!(function, "if" | "and" | "or" | "not") {
            let says_false =
                |it: &&Value<'a>| !it.is_derived && it.as_str().is_some_and(|it| it.eq_ignore_ascii_case("false"));
            for input in arguments.iter().filter(says_false).filter_map(|argument| argument.origin) {
                self.note_failure(FailureKind::FalseAsText(input));
            }
        }
        if Signature::of(function).is_some_and(|signature| !signature.accepts_count(arguments.len())) {
            self.note_failure(FailureKind::WrongArgumentCount { function: function.into(), given: arguments.len() });
            return false;
        }
        let Some(WrongArgument { argument, wanted }) = functions::wrong_argument(function, arguments, is_field) else {
            return true;
        };
        // In a branch that the values do not choose, a value may well be of a type that is meant for another.
        if self.is_sure {
            let input = argument.origin.filter(|_| !argument.is_derived || argument.is_nil());
            // `get` gives an empty text for a key that is not there.
            let is_unset = input.is_none() && argument.as_str() == Some("");
            let given = if is_unset { NOTHING } else { argument.described() };
            self.note_failure(FailureKind::WrongArgument { input, function: function.into(), wanted, given });
        }
        false
    }

    pub(super) fn check_condition(&mut self, branch: &'a Branch, condition: &Value<'a>, scope: &Scope<'a>) {
        let function = match branch.keyword {
            Keyword::Range => "range",
            Keyword::If => "if",
            Keyword::With | Keyword::Else => return,
        };
        let inner = scope.is_included.then_some((scope.template, &branch.head));
        let caller = std::mem::replace(&mut self.inner_action, inner);
        self.check_arguments(function, std::slice::from_ref(condition), |_| false);
        self.inner_action = caller;
    }

    /// Whether a chain such as `.Values.image` is meant for `$`, and stops at this dot.
    pub(super) fn lacks_top(&self, dot: &Value<'a>, fields: &[Box<str>]) -> bool {
        let [name, _, ..] = fields else { return false };
        // What is unknown may have been given that field by a `set` or a `merge` that could not be followed.
        let is_unchanged_input = dot.origin.is_some() && !dot.is_derived && self.runtime.overwritten.is_empty();
        let has_no_such_field = match dot.data {
            Data::Nil | Data::Built(_) => false,
            Data::Unknown if self.runtime.is_exact() => false,
            Data::Unknown | Data::Input(..) => is_unchanged_input && !self.runtime.has_entry(dot, name),
            _ => true,
        };
        has_no_such_field && self.runtime.has_entry(&self.top, name)
    }

    /// `.name` of a value.
    pub(super) fn checked_field(&mut self, holder: &Value<'a>, name: &str, forgives_nil: bool) -> Value<'a> {
        let has_no_fields = match holder.data {
            Data::Nil => !forgives_nil,
            Data::Unknown => false,
            _ => !holder.is_map(),
        };
        let input = holder.origin.filter(|_| !holder.is_derived);
        if has_no_fields && (input.is_some() || self.runtime.is_exact()) {
            self.note_failure(FailureKind::NoFields { input, field: name.into(), given: holder.described() });
        }
        let value = self.runtime.field(holder, name);
        let is_missing = value.is_nil() && !self.runtime.has_entry(holder, name);
        if is_missing && holder.is_map() {
            self.runtime.host.note_missing_key(name);
        }
        if let Some(input) = value.origin.filter(|_| is_missing && self.inner_action.is_none()) {
            self.note_failure(FailureKind::MissingInput(input));
        }
        value
    }
}
