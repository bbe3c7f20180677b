use yamlens_readers::Value;

use super::ambiguity;
use crate::rules::Check;
use crate::{Rule, Trait};

pub(crate) const RULE: Rule = Rule {
    name: "ambiguous-timestamp",
    summary: "A date is a timestamp for some readers and a string for others.",
    why: "YAML 1.1 has a timestamp type, and so do PyYAML, Psych and js-yaml up to 4. A tool that loads the file with one of\n\
          them passes on a date object, or the date in another format. This is a warning where the field, the key\n\
          (`version`) or the list shows that text was meant, and otherwise a hint.",
    example: ["app.yaml", "api_version: 2024-06-01\n", "api_version: \"2024-06-01\"\n"],
    traits: &[Trait::JudgesFields],
    checks: &[Check::Scalar(|scalar| ambiguity::report_if(&RULE, scalar, |value| *value == Value::Timestamp))],
};
