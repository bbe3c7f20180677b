//! What functions give.

use crate::assert_first_pass;

#[test]
fn strings() {
    assert_first_pass(&[
        (r#"{{ .In.big | quote }} {{ .In.big | int64 | squote }}"#, r#""4e+06" '4000000'"#),
        (r#"{{ "a\nb" | nindent 2 }}"#, "\n  a\n  b"),
        (r#"{{ "abcd-" | trimSuffix "-" | trunc -3 | replace "c" "cc" }}"#, "bccd"),
        (r#"{{ print 1 2 "a" 3 }} {{ join "," .In.list }} {{ b64enc "6" }}"#, "1 2a3 a,2 Ng=="),
        (r#"{{ printf "%03d %.1f %q %d" 7 1.26 "a" .In.map.x }}"#, r#"007 1.3 "a" %!d(float64=1)"#),
        (r#"{{ "\xc3\xa9" }} {{ "\303\251" }} {{ len "\xc3\xa9" }}"#, "é é 2"),
        (r#"{{ splitn "" 2 "abcd" }} {{ splitn "" 0 "abcd" }}"#, "map[_0:a _1:bcd] map[]"),
        ("{{ .In.none }}|{{ .In.none | quote }}|{{ .In.none | toString }}", "||<nil>"),
    ]);
}

#[test]
fn numbers_and_choices() {
    assert_first_pass(&[
        (r#"{{ add 1 "2" .In.map.x }} {{ div 7 2 }} {{ len .In.list }} {{ int "1.10" }}"#, "4 3 2 0"),
        (r#"{{ .In.off | default "d" }} {{ coalesce "" 0 "c" }} {{ and 1 "last" }} {{ or 0 "" 3 }}"#, "d c last 3"),
        (r#"{{ has "a" .In.list }} {{ hasKey .In.map "z" }} {{ kindOf .In.big }}"#, "true false float64"),
        ("{{ if and .In.secret .In.off }}yes{{ else }}no{{ end }}", "no"),
    ]);
}

#[test]
fn collections() {
    assert_first_pass(&[
        (r#"{{ index .In "list" 1 }} {{ dig "map" "z" 7 .In }} {{ last (append .In.list 3) }}"#, "2 7 3"),
        (r#"{{ (merge (dict "x" 5) .In.map).x }} {{ (mergeOverwrite (dict "x" 5) .In.map).x }}"#, "5 1"),
        (r#"{{ range omit .In.map "x" }}{{ . }}{{ end }} {{ range pick .In.map "x" }}{{ . }}{{ end }}"#, "why 1"),
    ]);
}

#[test]
fn lists() {
    assert_first_pass(&[
        (r#"{{ keys .In.map }} {{ values .In.map }} {{ .In.map }}"#, "[x y] [1 why] map[x:1 y:why]"),
        (r#"{{ list "b" "" "a" "b" | compact | uniq | sortAlpha }} {{ without .In.list "a" }}"#, "[a b] [2]"),
        (
            r#"{{ prepend .In.list 0 | reverse | rest }} {{ splitList "." "a.b" }} {{ (split "." "a.b")._1 }}"#,
            "[a 0] [a b] b",
        ),
    ]);
}

#[test]
fn patterns() {
    assert_first_pass(&[
        (r#"{{ regexMatch "^w" .In.word }} {{ regexFind "[0-9]+" "v12.3" }}"#, "true 12"),
        (r#"{{ regexReplaceAll "(a)b" "abab" "${1}c" }} {{ title "ab cd-ef_g" }}"#, "acac Ab Cd-Ef_g"),
    ]);
}

#[test]
fn a_mapping_is_changed_in_place_for_every_name_that_it_has() {
    assert_first_pass(&[
        (r#"{{ $m := .In.map }}{{ $_ := set $m "z" 2 }}{{ $_ := unset $m "x" }}{{ .In.map }}"#, "map[y:why z:2]"),
        (r#"{{ $_ := mergeOverwrite .In (dict "map" (dict "x" false)) }}{{ .In.map }}"#, "map[x:false y:why]"),
        (r#"{{ merge (dict "a" 0 "b" 1) (dict "a" 2 "b" 2 "c" nil) }}"#, "map[a:2 b:1]"),
        (r#"{{ $c := deepCopy .In }}{{ $_ := set $c.map "x" 5 }}{{ $c.map.x }} {{ .In.map.x }}"#, "5 1"),
        (r#"{{ $_ := set .In.map "x" 5 }}{{ $c := deepCopy . }}{{ $_ := set .In.map "x" 6 }}{{ $c.In.map.x }}"#, "5"),
        (
            r#"{{ define "w" }}{{ .In.word }}{{ end }}{{ include "w" . }}{{ $_ := set .In "word" 1 }}{{ include "w" . }}"#,
            "web1",
        ),
    ]);
}

#[test]
fn the_host_adds_functions() {
    assert_first_pass(&[("{{ .In.word | shout | upper }}", "WEB!")]);
}

#[test]
fn what_is_not_modelled_or_would_fail_is_a_hole() {
    assert_first_pass(&[
        ("{{ randAlpha 3 }}", "{{…}}"),
        ("{{ div 1 0 }}", "{{…}}"),
        ("{{ .In.secret | quote }}", "\"{{…}}\""),
        (r#"{{ $_ := set .In .In.secret 1 }}{{ .In.word }}"#, "{{…}}"),
        (r#"{{ if .In.secret }}{{ $_ := set .In "word" 1 }}{{ end }}{{ .In.word }} {{ .In.big }}"#, "{{…}} 4e+06"),
        (r#"{{ $d := dict }}{{ $_ := set $d "d" $d }}{{ $d }}"#, "{{…}}"),
    ]);
}
