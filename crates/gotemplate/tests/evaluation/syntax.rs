//! The language itself.

use yamlens_gotemplate::Problem;

use crate::{assert_first_pass, evaluate, parse};

#[test]
fn literals_comments_and_trim_markers() {
    assert_first_pass(&[
        ("a \n{{- 1 -}}\r\n b", "a1b"),
        ("a {{-1}}", "a -1"),
        ("a{{/* }} */}}b", "ab"),
        (r#"{{ "}}\t\u00e9" }}{{ `\n` }}"#, "}}\té\\n"),
        ("{{ 0x1F }} {{ 1_000 }} {{ 1e3 }} {{ true }}", "31 1000 1000 true"),
    ]);
}

#[test]
fn variables_and_blocks() {
    assert_first_pass(&[
        ("{{ $v := 1 }}{{ if true }}{{ $v := 2 }}{{ end }}{{ $v }}", "1"),
        ("{{ $v := 1 }}{{ with .In.word }}{{ $v = . }}{{ end }}{{ $v }}", "web"),
        ("{{ with .In.off }}a{{ else with .In.map }}{{ .y }}{{ $.In.word }}{{ end }}", "whyweb"),
        ("{{ range $k, $v := .In.map }}{{ $k }}={{ $v }};{{ end }}", "x=1;y=why;"),
        (
            "{{ range until 5 }}{{ if eq . 1 }}{{ continue }}{{ else if eq . 3 }}{{ break }}{{ end }}{{ . }}{{ end }}",
            "02",
        ),
        ("{{ range list }}a{{ else }}none{{ end }}", "none"),
        ("{{ range until 2 }}{{ range list }}{{ else }}{{ break }}{{ end }}{{ . }}{{ end }}", "01"),
    ]);
}

#[test]
fn named_templates_come_from_the_file_or_the_host() {
    assert_first_pass(&[
        (r#"{{ block "own" 1 }}<{{ . }}>{{ end }}{{ template "own" 2 }}"#, "<1><2>"),
        (r#"{{ include "greet" .In.word | upper }}"#, "HI WEB"),
        (r#"{{ include "missing" . }}"#, "{{…}}"),
    ]);
    assert!(evaluate(r#"{{ include "missing" . }}"#).1.included.contains("missing"));
}

#[test]
fn later_passes_take_the_other_branches_and_doubt_their_conditions() {
    let (passes, _) = evaluate("{{ if .In.off }}{{ .In.off }} {{ .In.word }}{{ else }}no{{ end }}");
    assert_eq!(passes, ["no", "{{…}} web"]);
}

#[test]
fn what_cannot_be_read_is_noted_and_the_rest_is_kept() {
    assert_eq!(parse("a{{ end }}").problems, [(1..10, Problem::ClosesNothing)]);
    assert_eq!(parse("{{ if 1 }}a").problems, [(0..10, Problem::NeverClosed)]);
    assert_eq!(parse("{{ (1 }}").problems, [(0..8, Problem::UnreadableAction)]);
    assert_first_pass(&[("{{ .In.\nkey: {{ 1 }}", "{{…}}\nkey: 1")]);
}

#[test]
fn terms_need_a_space_between_them() {
    for action in ["$a$", r#"include "a"."#, r#"printf"a""#, "not(true)", "eq (1)(1)", "$a=1"] {
        let text = format!("{{{{ {action} }}}}");
        assert_eq!(parse(&text).problems, [(0..text.len(), Problem::UnreadableAction)], "{action}");
    }
    for text in [r#"{{ template "a". }}"#, "{{ if(true) }}{{ end }}", "{{ now.Year|len }}", "{{ $a:=1 }}{{ $a =2 }}"] {
        assert_eq!(parse(text).problems, [], "{text}");
    }
}
