use yamlens_readers::Value;

use super::ambiguity;
use crate::Rule;
use crate::rules::Check;

pub(crate) const RULE: Rule = Rule {
    name: "ambiguous-timestamp",
    summary: "A date is a timestamp for some readers and a string for others.",
    why: "YAML 1.1 has a timestamp type, and so do PyYAML, Psych and js-yaml up to 4. A tool that loads the file with one of\n\
          them passes on a date object, or the date in another format.",
    example: ["app.yaml", "founded: 1999-04-01\n", "founded: \"1999-04-01\"\n"],
    checks: &[Check::Scalar(|scalar| ambiguity::report_if(&RULE, scalar, |value| *value == Value::Timestamp))],
};
