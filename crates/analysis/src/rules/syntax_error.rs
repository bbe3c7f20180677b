use yamlens_syntax::{Fault, Node, Problem};

use super::not_checked;
use crate::context::Context;
use crate::wording::code;
use crate::{Finding, Rule, Severity};

pub(crate) const RULE: Rule = Rule {
    name: "syntax-error",
    summary: "The text is not YAML.",
    why: "The broken line is reported once and the rest of the file is still checked. A quoted or bracketed value whose later\n\
          lines are not indented breaks the specification, but real parsers accept it, so that is only a hint.",
    example: ["app.yaml", "name: shop\nreplicas\n", "name: shop\nreplicas: 2\n"],
    check: None,
};

pub(crate) fn report(fault: &Fault, context: &Context) -> Finding {
    let span = fault.span.clone();
    let message = match fault.problem {
        Problem::Skipped => {
            return not_checked::report(span, "these lines are part of a value that is broken or too long");
        }
        Problem::UnderIndented => {
            let message = "this line should be indented more than its key; most parsers accept it as it is";
            return Finding::new(&RULE, Severity::Hint, span, message.into());
        }
        _ if context.templated || fault.near_placeholder => {
            return not_checked::report(span, "this is not YAML until its placeholders are filled in");
        }
        Problem::TabIndent => "a tab cannot indent YAML: use spaces",
        Problem::BadIndent => "this line's indentation matches none of the entries above it",
        Problem::MissingColon => "expected `key: value`, but this line has no colon",
        Problem::MissingSpace => "expected a space after the `:` or `-`",
        Problem::NoBreakSpace => "the `:` or `-` is followed by a no-break space (U+00A0): type an ordinary one",
        Problem::ColonInValue => {
            "a bare value cannot hold `: ` or end in `:`; quote it, or give the key a line of its own"
        }
        Problem::StrayText => "this text belongs to no key or item",
        Problem::UnclosedQuote => "this quote is never closed",
        Problem::UnclosedBracket => "this bracket is never closed",
        Problem::ControlCharacter => {
            "YAML allows a control character only as an escape in double quotes, such as `\\x1b`"
        }
        Problem::Invalid => "this is not valid YAML",
    };
    Finding::new(&RULE, Severity::Error, span, message.into())
}

pub(crate) fn unknown_anchor(alias: Node<'_>) -> Finding {
    let message = format!(
        "{} is an alias, but no anchor of that name comes before it; quote it if it is text",
        code(alias.written())
    );
    Finding::new(&RULE, Severity::Error, alias.span(), message)
}
