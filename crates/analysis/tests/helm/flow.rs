//! What actions print. The expected texts are real Helm's.

use crate::chart_of;

const VALUES: &str = "six: \"6\"\nbig: 4000000\nzero: 0\nword: web\nnone: null\nlist: [a, 2]\n\
                      base: &base {x: 1, z: 1}\nmap:\n  x: 2\n  <<: *base\n  z: 2\n  gone: null\n\
                      keys: {on: 1, 1.10: 2}\n---\nlater: yes\n";

/// What the hover on the last `{{` says is printed.
fn printed(actions: &str) -> String {
    let template = format!("{{{{ define \"same\" }}}}{{{{ . }}}}{{{{ end }}}}\nkind: Thing\nit: {actions}\n");
    let hover =
        chart_of(&template, VALUES).open(0, yamlens_analysis::Mode::Editor).hover(template.rfind("{{").unwrap());
    let markdown = hover.unwrap().markdown;
    markdown
        .strip_prefix("This prints `")
        .and_then(|rest| rest.split_once("`."))
        .map_or_else(|| markdown.split("**").nth(1).unwrap().to_owned(), |(text, _)| text.to_owned())
}

#[track_caller]
fn assert_printed(cases: &[(&str, &str)]) {
    for (actions, wanted) in cases {
        assert_eq!(printed(actions), *wanted, "{actions}");
    }
}

#[test]
fn values_are_reached_by_every_route() {
    assert_printed(&[
        ("{{ $.Values.six }}", "6"),
        ("{{ index .Values.list 1 }}", "2"),
        ("{{ (.Values.base).x }}", "1"),
        ("{{ $v := .Values }}{{ $v.word }}", "web"),
        ("{{ $v := 1 }}{{ with .Values.word }}{{ $v = . }}{{ end }}{{ $v }}", "web"),
        ("{{ $v := 1 }}{{ if true }}{{ $v := 2 }}{{ end }}{{ $v }}", "1"),
        ("{{ $v := 0 }}{{ range $i, $it := .Values.list }}{{ $v = $it }}{{ break }}{{ end }}{{ $v }}", "a"),
        ("{{ include \"same\" .Values.six }}", "6"),
        ("{{ template \"same\" .Chart.AppVersion }}", "2"),
        ("{{ dig \"base\" \"y\" 7 .Values.AsMap }}", "7"),
        ("{{ .Values.missing }}", "nothing"),
    ]);
}

#[test]
fn values_are_loaded_as_helm_loads_them() {
    assert_printed(&[
        ("{{ toJson .Values.map }}", "{\"x\":1,\"z\":2}"),
        ("{{ toJson .Values.keys }}", "{\"1.1\":2,\"true\":1}"),
        ("{{ .Values.later }}", "true"),
    ]);
}

#[test]
fn functions_give_what_helms_give() {
    assert_printed(&[
        ("{{ .Values.big | quote }}", "\"4e+06\""),
        ("{{ .Values.big | int64 | squote }}", "'4000000'"),
        ("{{ toYaml .Values.big }}", "4000000"),
        ("{{ toYaml .Values.six }}", "\"6\""),
        ("{{ toYaml (dict \"a\" .Values.list) }}", "a:\\n- a\\n- 2"),
        ("{{ .Values.none | quote }}", "nothing"),
        ("{{ .Values.none | toString }}", "<nil>"),
        ("{{ .Values.zero | default 5 }}", "5"),
        ("{{ required \"a }} b\" .Values.word }}", "web"),
        ("{{ .Values.six | b64enc }}", "Ng=="),
        ("{{ printf \"%s:%d\" .Values.word .Values.zero }}", "web:%!d(float64=0)"),
        ("{{ printf `%03d%%` (int .Values.six) }}", "006%"),
        ("{{ list (int \"010\") (int \"1.0\") (int \"1.10\") | join \",\" }}", "8,1,0"),
        ("{{ merge (dict \"x\" 5) .Values.base | toJson }}", "{\"x\":5,\"z\":1}"),
        ("{{ (toYaml .Values.base | fromYaml).z }}", "1"),
        ("{{- /* }} */ -}} {{ \"a-\" | trunc 63 | trimSuffix \"-\" | upper }}", "A"),
    ]);
}

#[test]
fn what_is_not_modelled_is_unknown() {
    assert_printed(&[
        ("{{ .Values.six | bcrypt }}", "unknown"),
        ("{{ .Files.Get \"a\" }}", "unknown"),
        ("{{ include \"elsewhere\" . }}", "unknown"),
        ("{{ .Values.missing.below }}", "unknown"),
        ("{{ $_ := set .Values \"six\" now }}{{ .Values.six }}", "unknown"),
        ("{{ $v := 1 }}{{ if .Capabilities.APIVersions.Has \"a\" }}{{ else }}{{ $v = 2 }}{{ end }}{{ $v }}", "unknown"),
    ]);
}
