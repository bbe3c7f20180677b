use yamlens_consumers::Scalar;
use yamlens_model::wording::{code, described};
use yamlens_model::{Finding, Severity};
use yamlens_readers::Value;
use yamlens_schema::Format;

use super::reporting::Reporting;
use crate::rules::Check;
use crate::{Rule, Trait};

pub(crate) const RULE: Rule = Rule {
    name: "quotes-lost",
    summary: "A tool that rewrites the file drops quotes that the consumer needs.",
    why: "Some tools load a file and write it out again before the consumer sees it; say so with `rewritten-by`. They quote\n\
          only what their own parser would misread. Ruby's Psych takes `1e3` for a string and so writes it bare, and\n\
          Kubernetes gets the number 1000; aws-cli does the same to the account id `012345678901`.\n\
          Neither quotes nor a `!!str` tag survive this. Change the text so that no\n\
          parser takes it for something else, pass the value by another route, or use a release of the tool that keeps quotes.",
    example: [
        "app.yaml",
        "# yamlens: consumer=krane\napiVersion: v1\nkind: ConfigMap\ndata:\n  commit: \"1e3\"\n",
        "# yamlens: consumer=krane\napiVersion: v1\nkind: ConfigMap\ndata:\n  commit: git-1e3\n",
    ],
    traits: &[Trait::JudgesFields, Trait::BlamesDeclaredTool],
    checks: &[Check::Scalar(check)],
};

fn check(scalar: &Scalar<'_>) -> Option<Finding> {
    let emitter = scalar.context.emitter?;
    let text = &*scalar.text;
    if yamlens_readers::is_ordinary(text) || scalar.read(emitter.reader()) != Value::Str || emitter.quotes(text) {
        return None;
    }
    let readers = scalar.context.deciding_readers().iter().chain(&scalar.context.readers);
    let (reader, value) = readers.map(|reader| (reader, reader.read(text))).find(|(_, value)| *value != Value::Str)?;
    let meant_as_text = match scalar.expectation {
        Some(expectation) if expectation.accepts.format == Format::Quantity => false,
        Some(expectation) if expectation.is_string_only() => true,
        Some(expectation) if !expectation.accepts.string => false,
        _ => !scalar.is_guessed(),
    };
    let message = format!(
        "{} loads {} as a string and writes it back without quotes, and {} then reads it as {}. Quoting cannot prevent \
         this: change the text, with a prefix for example, or keep the value away from the tool that rewrites the file",
        emitter.label(),
        code(&scalar.written()),
        reader.label(),
        described(&value),
    );
    meant_as_text.then(|| scalar.report(&RULE, Severity::Error, message))
}
