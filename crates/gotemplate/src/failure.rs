//! What stops a template, or shows that it does not do what was meant.

use std::path::Path;
use std::sync::Arc;

use crate::Span;
use crate::id::ValueId;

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
    pub(crate) fn stops_go(&self) -> bool {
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
