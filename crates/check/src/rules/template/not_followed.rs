//! Says which parts of a template the values were not followed through.

use yamlens_gotemplate::Problem;
use yamlens_model::{Finding, Span};

use crate::rules::syntax::not_checked;

pub(crate) fn finding(span: Span, problem: Problem) -> Finding {
    let why = match problem {
        Problem::UnreadableAction => "this action cannot be read",
        Problem::ClosesNothing => "this action closes nothing",
        Problem::NeverClosed => "no `end` closes this action",
        Problem::NestedTooDeeply => "blocks nest too deeply here for values to be followed further",
        Problem::TooMuchWork => "following this action takes too many steps, or never ends",
        Problem::TooManyBranches => "there are too many alternatives to follow values from here on",
    };
    not_checked::report(span, why)
}
