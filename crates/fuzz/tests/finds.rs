//! Inputs on which a property once failed.

use yamlens_fuzz::TARGETS;

const FINDS: &[&str] = &[
    "a: |\n  x\u{1a}y\n",
    "%\u{c}",
    "- a:\n    - \n  b:\n    c:\n    - d\n    e:\n    - f\n",
    "%",
    "|\n\u{7f}",
    "s:\n-\n-n:",
    "a:\n- 1\nb:\n- 2\n? g\n:\n\n  - 0x1F\n\n-nf.yaml: |\n    \"a\": 3",
    "a:\n  b: 1\n\n?\n\n---\n\n\n\nc:\n  d: \u{fffd}\u{fffd}\u{fffd}\u{fffd}\n\n\n\n  e: 1\n",
    "! - :",
    "s: [}",
    ": |\n\n  v\n ,",
    "!r\u{e9}\t[",
    ": |\r\n  \n 3",
    ": |\r\n  ]\n k",
    ": |\n\n  \n x",
    "|\n \n\t",
    "? a\n\n ? \n: c:\n\n\n\n  - 0o17\n",
    ": x\n\t i",
    "{\"a\": 1}\n{\n  \"b\": 2\n\u{e6}{\"c\": 0}\n",
    "a: {{ .Values.a }}\u{1}\u{1}\"\": [1]\n",
    "apiVersion: v0\nkind: Pod\nspec:\n  hostPID: 'no'\n",
    "{{ include \"a\rb\u{1}{{ include \"a\\\nb\" }}\u{1}",
    concat!(
        "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: web\n  labels: &a\n",
        "    a: on\n    on:\n  <<: *a\n  b: 22:22\n  app.yaml  tasks:\n    - file:\n",
        "   \u{fffd}    mode: =\n\u{1}\"~\"{{ d: :a\ndata:\n  <<: *a\n  b: 22:22\n",
        "  app.yaml  tasks:\n    - file:\n   \u{fffd}    mode: =\n\u{1}\"~\"{{ define \"d\" }}\u{1};+\""
    ),
];

#[test]
fn every_property_holds_on_every_find() {
    for (find, target) in FINDS.iter().flat_map(|find| TARGETS.iter().map(move |target| (find, target))) {
        assert!(std::panic::catch_unwind(|| (target.check)(find)).is_ok(), "{}: {find:?}", target.name);
    }
}

#[test]
fn a_comma_may_be_missing_before_a_line_of_template_in_a_long_collection() {
    let find = format!("{{\n{}  a: b\n  {{{{- if .x }}}}\n  c: d\n}}\n", "  k: v,\n".repeat(300));
    for target in TARGETS {
        assert!(std::panic::catch_unwind(|| (target.check)(&find)).is_ok(), "{}", target.name);
    }
}
