use yamlens_readers::Value;

use super::ambiguity;
use crate::rules::Check;
use crate::{Rule, Trait};

pub(crate) const RULE: Rule = Rule {
    name: "ambiguous-number",
    summary: "Readers disagree on whether this is a number, or on which.",
    why: "A leading zero means octal in YAML 1.1 (`010` is 8) and nothing in 1.2. `1e3` and `0o17` are numbers only in 1.2;\n\
          `22:22` (base 60), `1_000` and `0b11` only in 1.1. Commit hashes, postcodes, times and port pairs fall into these\n\
          patterns by chance. A file mode in octal is only a hint, and so is a number as programmers write it, such as\n\
          `1e-5` or `1_000`, unless its field, its key or its list shows that text was meant.",
    example: ["app.yaml", "postcode: 01234\n", "postcode: \"01234\"\n"],
    traits: &[Trait::JudgesFields],
    checks: &[Check::Scalar(|scalar| ambiguity::report_if(&RULE, scalar, |value: &Value| value.as_f64().is_some()))],
};
