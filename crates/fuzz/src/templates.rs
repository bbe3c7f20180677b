//! No chart, however malformed or recursive, makes the analysis panic or hang, and a safe fix adds no error.

use fastrand::Rng;
use yamlens_analysis::{Document, FixPolicy, Mode, Severity};

use crate::documents::{open, shown};
use crate::samples::{damaged, filled, pick};
use crate::{SEPARATOR, Target};

/// An input is a template, a file of named templates, and the values.
pub(crate) const TARGET: Target = Target { name: "templates", check, sample };

#[rustfmt::skip]
const ACTIONS: &[&str] = &[
    "{{ .Values.a }}", "{{ $.Values.m.b | quote }}", "\"{{ .Chart.AppVersion }}\"", "{{ .Values.a | default 1 | int64 }}",
    "{{ printf \"%s:%v}}\" .Values.a (index .Values.l 0) }}", "{{ include \"one\" . }}", "{{ template \"loop\" $ }}",
    "{{- toYaml .Values.m | nindent 4 }}", "{{ if .Values.a }}NO{{ else if not .x }}1{{ else }}{{ .Values.a }}{{ end }}",
    "{{ with .Values.m }}{{ .b | toString }}{{ end }}", "{{ range $k, $v := .Values.m }}{{ $v | squote }}{{ end }}",
    "{{- $x := required `a` .Values.a -}} {{ $x | b64enc }}", "{{/* c */}}{{ toJson .Values.l }}",
    "{{ $_ := set .Values.m \"m\" .Values }}{{ merge (deepCopy .Values) .Values.m | toYaml | fromYaml | toJson }}",
    "{{ keys .Values | sortAlpha | uniq | first }}{{ regexReplaceAll \"[a-z]+\" (toString .Values.a) \"$0\" }}",
];

const HELPERS: &str = "{{- define \"one\" -}}\n{{ .Values.a }}\n{{- end }}\n\
                       {{ define \"loop\" }}{{ include \"loop\" . }}{{ include \"loop\" . }}{{ end }}\n";

fn sample(rng: &mut Rng) -> String {
    let mut action = || pick(rng, ACTIONS);
    let template = format!(
        "apiVersion: v1\nkind: Pod\nmetadata:\n  name: {}\n  annotations: {}\n{{{{- if .Values.a }}}}\n  labels:\n    a: {}\n\
         {{{{- end }}}}\nspec:\n  priority: {}\n",
        action(),
        action(),
        action(),
        action()
    );
    let values = filled("a: @\nm:\n  b: @\nl: [@, @]\n", rng);
    damaged([&template, HELPERS, &values].join(&SEPARATOR.to_string()), 3, rng)
}

/// The path and the text of each file of an input's chart.
pub(crate) fn chart(input: &str) -> [(&str, &str); 4] {
    let mut parts = input.split(SEPARATOR);
    let mut part = || parts.next().unwrap_or_default();
    [
        ("/chart/templates/pod.yaml", part()),
        ("/chart/templates/_helpers.tpl", part()),
        ("/chart/values.yaml", part()),
        ("/chart/Chart.yaml", "apiVersion: v2\nname: chart\nversion: 1.0.0\nappVersion: 1.10\n"),
    ]
}

fn check(input: &str) {
    let files = chart(input);
    for index in [0, 2, 3] {
        let (text, mut document) = (files[index].1, open(&files, index, Mode::Editor));
        shown(&mut document, (0..8).map(|eighth| text.len() * eighth / 8));
        document.fixed(FixPolicy { min_severity: Severity::Hint, allow_unsafe: true });
        let before = errors_in(&mut document);
        let safe = FixPolicy { min_severity: Severity::Hint, allow_unsafe: false };
        if let Some((mut fixed, _)) = document.fixed(safe) {
            assert!(errors_in(&mut fixed) <= before, "safe fixes add an error: {:?}", fixed.rope());
        }
    }
}

fn errors_in(document: &mut Document) -> usize {
    document.findings().iter().filter(|finding| finding.severity() == Severity::Error).count()
}
