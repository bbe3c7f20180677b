use yamlens_readers::Value;

use super::ambiguity;
use crate::rules::Check;
use crate::{Rule, Trait};

pub(crate) const RULE: Rule = Rule {
    name: "ambiguous-value",
    summary: "Readers disagree on a scalar in some other way.",
    why: "A lone `=` or `<<` is a special value in YAML 1.1, which PyYAML refuses to load, and Psych has symbols.\n\
          Most parsers take these for text, so this is a hint unless a parser that does not is known to read the file.",
    example: ["app.yaml", "operator: =\n", "operator: \"=\"\n"],
    traits: &[Trait::JudgesFields],
    checks: &[Check::Scalar(|scalar| ambiguity::report_if(&RULE, scalar, |value| !matches!(value, Value::Str)))],
};
