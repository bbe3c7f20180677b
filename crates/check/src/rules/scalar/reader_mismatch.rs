use yamlens_consumers::Scalar;
use yamlens_model::expectation::Otherwise;
use yamlens_model::{Finding, Severity};
use yamlens_readers::{Reader, Value};
use yamlens_schema::Format;

use super::reporting::Reporting;
use crate::rules::Check;
use crate::{Rule, Trait};

pub(crate) const RULE: Rule = Rule {
    name: "reader-mismatch",
    summary: "A parser that you declared turns text into something else.",
    why: "`readers` names the other parsers that load a file. kubectl takes a bare timestamp for a string, but js-yaml makes\n\
          a Date of it, and Psych reads `8080,8443` as one number and `:8080` as a symbol. This is an error where the\n\
          field takes a string, or where nothing is known of the field and the text is a string to everyone else.",
    example: [
        "app.yaml",
        "# yamlens: readers=psych\nports: 8080,8443\n",
        "# yamlens: readers=psych\nports: \"8080,8443\"\n",
    ],
    traits: &[Trait::JudgesFields, Trait::BlamesDeclaredTool],
    checks: &[Check::Scalar(check)],
};

fn check(scalar: &Scalar<'_>) -> Option<Finding> {
    if !scalar.is_guessed() || scalar.is_key {
        return None;
    }
    let reader = scalar.declared_readers().find(|reader| !matches!(scalar.read(*reader), Value::Str | Value::Null))?;
    let is_text_for = |reader: &Reader| scalar.read(*reader) == Value::Str;
    let own = scalar.context.profile().reader;
    let message = match scalar.expectation {
        // A date and time comes through a parser's own type for it unharmed.
        Some(expectation) if expectation.accepts.format == Format::Time => return None,
        Some(expectation) if expectation.is_string_only() => {
            let tolerated = matches!(expectation.otherwise, Otherwise::Converted | Otherwise::KeptAsWritten);
            if tolerated
                && scalar.read(reader).text(&scalar.text) == scalar.text
                && !is_text_for(&own.unwrap_or(Reader::Yaml12))
            {
                return None;
            }
            format!("{}, but {} takes a string", scalar.as_read_by(reader), scalar.path.shown())
        }
        _ if own.map_or([Reader::Yaml11, Reader::Yaml12].iter().all(is_text_for), |own| is_text_for(&own)) => {
            let others = own.map_or("both YAML specifications", Reader::label);
            format!("{}, though it is a string for {others}", scalar.as_read_by(reader))
        }
        _ => return None,
    };
    Some(scalar.report(&RULE, Severity::Error, message).with_fixes(scalar.quote(true)))
}
