use crate::Rule;
use crate::rules::Check;

pub(crate) const RULE: Rule = Rule {
    name: "changed-by-helm",
    summary: "Helm changes a value before a template prints it.",
    why: "Every number in a values file becomes a float, so `3.0` is printed as `3` and `4000000` as `4e+06`, even through\n\
          `quote`, and `printf` makes `%!d(float64=80)` of `80`. This is reported where the value ends up as text. In\n\
          Chart.yaml, `4.20` becomes `4.2` in any case.",
    example: ["Chart.yaml", "name: shop\nappVersion: 4.20\n", "name: shop\nappVersion: \"4.20\"\n"],
    checks: &[Check::File(crate::helm::check)],
};
