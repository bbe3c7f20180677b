use yamlens_readers::Value;

use super::ambiguity;
use crate::Rule;
use crate::rules::Check;

pub(crate) const RULE: Rule = Rule {
    name: "ambiguous-boolean",
    summary: "A word is a boolean for some readers and a string for others.",
    why: "YAML 1.1 reads `yes`, `no`, `on`, `off`, `y` and `n` as booleans; YAML 1.2 only `true` and `false`. Quote the word if\n\
          it is text, and write `true` or `false` if it is not. Where the spelling is the custom, as in Ansible or in a\n\
          Kubernetes field that takes a boolean, this is only a hint.",
    example: ["app.yaml", "country: NO\n", "country: \"NO\"\n"],
    checks: &[Check::Scalar(|scalar| ambiguity::report_if(&RULE, scalar, |value| matches!(value, Value::Bool(_))))],
};
