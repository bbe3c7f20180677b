use yamlens_readers::Value;

use super::{ambiguity, evidence};
use crate::rules::Check;
use crate::{Rule, Trait};

pub(crate) const RULE: Rule = Rule {
    name: "ambiguous-boolean",
    summary: "A word is a boolean for some readers and a string for others.",
    why: "YAML 1.1 reads `yes`, `no`, `on`, `off`, `y` and `n` as booleans; YAML 1.2 only `true` and `false`. Quote the word if\n\
          it is text, and write `true` or `false` if it is not. This is a warning where the field, the key (`level: off`),\n\
          the other items of the list or the spelling (`NO`) show that text was meant. A switch is only a hint.",
    example: ["app.yaml", "country: NO\n", "country: \"NO\"\n"],
    traits: &[Trait::JudgesFields],
    checks: &[
        Check::Scalar(|scalar| ambiguity::report_if(&RULE, scalar, |value| matches!(value, Value::Bool(_)))),
        // One watch serves all the rules that look at an item's neighbours.
        Check::Entry(evidence::watch_neighbours),
    ],
};
