//! No Terraform module makes the analysis panic or hang, and nothing is said of code that holds no YAML.

use fastrand::Rng;
use yamlens_analysis::Severity;

use crate::samples::{SCALARS, damaged, pick};
use crate::{SEPARATOR, Target, neighbours};

/// An input is the files in `PATHS`.
pub(crate) const TARGET: Target = Target { name: "modules", check, sample };

const PATHS: [&str; 3] = ["/project/main.tf", "/project/locals.tofu", "/project/app.yaml.tftpl"];

const EXPRESSIONS: &[&str] = &[
    "\"8080\"",
    "\"é\\nb: [\"",
    "local.b",
    "var.size > 1 ? \"NO\" : 1.10",
    "indent(4, trimspace(local.a))",
    "yamlencode({ a = [1, null], \"b.c\" = { d = local.a } })",
    "join(\"\\n\", [for key, value in { a = 1 } : \"${key}: ${value}\" if value != null])",
    "try(merge(local.a, { b = 1 }).b, format(\"%s\", other.thing.id))",
];

const LINES: &[&str] = &[
    "a: ${@}",
    "b: \"${@}\"",
    "c: |\n      ${@}",
    "%{ if @ == \"\" ~}\n    d: NO\n    %{~ else }\n    d: $${e}\n    %{ endif }",
    "%{ for item in [1, 2] }\n    f${item}: é${~ @ ~}\n    %{ endfor }",
    "flink-conf.yaml: |\n      ${@}",
];

const USES: &[&str] =
    &["yaml_body = @", "values = [@]", "data = { \"flink-conf.yaml\" = @ }", "content = yamldecode(@)"];

fn config_map(hole: &str, rng: &mut Rng) -> String {
    let [first, second] = [(); 2].map(|()| pick(rng, LINES).replace('@', hole));
    format!("  apiVersion: v1\n  kind: ConfigMap\n  data:\n    {first}\n    {second}\n    z: {}\n", pick(rng, SCALARS))
}

fn sample(rng: &mut Rng) -> String {
    let heredoc = format!("<<-YAML\n{}  YAML\n", config_map("local.a", rng));
    let text = pick(rng, &[&heredoc, "templatefile(\"${path.module}/app.yaml.tftpl\", { a = local.a })", "local.b"]);
    let code = format!("resource \"kubectl_manifest\" \"web\" {{\n  {}\n}}\n", pick(rng, USES).replace('@', text));
    let [a, b] = [(); 2].map(|()| pick(rng, EXPRESSIONS));
    let locals = format!("variable \"size\" {{\n  default = 2\n}}\nlocals {{\n  a = {a}\n  b = {b}\n}}\n");
    damaged([code, locals, config_map("a", rng)].join(&SEPARATOR.to_string()), 2, rng)
}

fn check(input: &str) {
    let findings = neighbours::check(input, &PATHS, &[]);
    // A text is YAML only by where it goes, or by how it begins.
    let may_hold_yaml = ["<<", "yaml", "yml", "values", "file", "\\"].iter().any(|sign| input.contains(sign));
    assert!(may_hold_yaml || findings[..2].iter().flatten().all(|finding| finding.severity() == Severity::Hint));
}
