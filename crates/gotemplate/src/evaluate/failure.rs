//! Notes where a template refers to something that is not there, or that is of the wrong type.
//! The evaluation goes on with an unknown.

use std::path::Path;
use std::sync::Arc;

use super::Evaluator;
use super::scope::Scope;
use crate::Span;
use crate::functions::{self, Signature, WrongArgument};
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
    /// The input whose text has the action, if `tpl` was running that.
    pub text: Option<ValueId>,
    /// It happens with the values as they are, and not only if they were different.
    pub is_sure: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FailureKind {
    /// The template's own body asks for an input that does not exist. Go takes it for nil, and goes on.
    MissingInput(ValueId),
    /// A field is taken of something that is missing, or that is no mapping. `given` says what it is.
    NoFields {
        input: Option<ValueId>,
        field: Box<str>,
        given: &'static str,
    },
    /// No template has this name.
    MissingTemplate(Box<str>),
    /// A field of `$` is taken of a dot that is something else, as inside a `range`.
    NotTheTop(Box<str>),
    /// The text `false` is tested as a switch. Go takes it for true, and goes on.
    FalseAsText(ValueId),
    /// A function, or `range`, is given an argument of a type that it does not take.
    WrongArgument {
        input: Option<ValueId>,
        function: Box<str>,
        wanted: &'static str,
        given: &'static str,
    },
    WrongArgumentCount {
        function: Box<str>,
        given: usize,
    },
    /// An argument has the right type, but the function cannot use it. `reason` follows "it".
    BadArgument {
        input: Option<ValueId>,
        reason: &'static str,
    },
    /// The template gives up, with `fail` or `required`.
    Refused {
        input: Option<ValueId>,
        message: Box<str>,
    },
    /// The text that is given to `tpl` is no template.
    BrokenText {
        input: Option<ValueId>,
    },
}

impl FailureKind {
    pub fn stops_go(&self) -> bool {
        !matches!(self, Self::MissingInput(_) | Self::FalseAsText(_))
    }

    /// The input that causes it, which may be one that is missing.
    pub fn input(&self) -> Option<ValueId> {
        match self {
            Self::MissingInput(input) | Self::FalseAsText(input) => Some(*input),
            Self::NoFields { input, .. }
            | Self::WrongArgument { input, .. }
            | Self::BadArgument { input, .. }
            | Self::Refused { input, .. }
            | Self::BrokenText { input } => *input,
            Self::MissingTemplate(_) | Self::NotTheTop(_) | Self::WrongArgumentCount { .. } => None,
        }
    }
}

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
            let (function, given) = (function.into(), argument.described());
            self.note_failure(FailureKind::WrongArgument { input, function, wanted, given });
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
        let is_missing = value.is_nil() && self.inner_action.is_none() && !self.runtime.has_entry(holder, name);
        if let Some(input) = value.origin.filter(|_| is_missing) {
            self.note_failure(FailureKind::MissingInput(input));
        }
        value
    }
}
