//! No template hangs or panics.

use yamlens_analysis::{InlayLevel, Mode};

use crate::chart_of;

#[track_caller]
fn assert_cut_short(template: &str) {
    let findings = chart_of(&format!("{template}apiVersion: example.com/v1\nkind: Thing\n"), "a: 1\n").findings(0);
    assert!(!findings.is_empty() && findings.iter().all(|finding| finding.rule == "not-checked"), "{findings:?}");
}

#[test]
fn recursion_ends() {
    assert_cut_short(
        "{{ define \"a\" }}{{ include \"a\" . }}{{ include \"a\" . }}{{ end }}\nit: {{ include \"a\" . }}\n",
    );
}

#[test]
fn an_include_bomb_is_defused() {
    let level = |n: usize| {
        let call = format!("{{{{ include \"{}\" (list .) }}}}", n + 1);
        format!("{{{{ define \"{n}\" }}}}x{}{{{{ end }}}}\n", call.repeat(9))
    };
    let start = "{{ define \"20\" }}x{{ end }}it: {{ include \"0\" . }}\n";
    assert_cut_short(&((0..20).map(level).collect::<String>() + start));
}

#[test]
fn growth_is_bounded() {
    let loops = |body: &str| {
        format!("{{{{ $a := \"x\" }}}}{}{body}{}\n", "{{ range until 99 }}".repeat(5), "{{ end }}".repeat(5))
    };
    assert_cut_short(&loops(""));
    assert_cut_short(&loops("{{ $a = print $a $a }}"));
    assert_cut_short(&loops("{{ $a = list $a $a }}{{ $_ := toYaml $a }}"));
    assert_cut_short("it: {{ indent 99999999999 \"a\" }}\n");
}

#[test]
fn nesting_is_bounded() {
    assert_cut_short(&"{{ if 1 }}\n".repeat(10_000));
    assert_cut_short(&format!("it: {{{{ {} }}}}\n", "(".repeat(10_000)));
}

#[test]
fn a_chain_of_alternatives_is_followed_to_its_end_or_marked() {
    let chain = |length: usize| {
        let others = "{{ else if .Values.off }}\n  k: word\n".repeat(length);
        let last = "{{ else }}\n  k: {{ .Values.a }}\n{{ end }}\n";
        format!(
            "apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: shop}}\ndata:\n{{{{ if true }}}}\n  k: word\n{others}{last}"
        )
    };
    assert_eq!(chart_of(&chain(20), "a: 1\n").findings(0)[0].rule, "type-mismatch");
    assert_eq!(chart_of(&chain(40), "a: 1\n").findings(0)[0].rule, "not-checked");
}

#[test]
fn an_alias_bomb_in_the_values_is_defused() {
    let level = |n: usize| format!("a{n}: &a{n} [{}]\n", format!("*a{}, ", n - 1).repeat(9));
    let values = "a0: &a0 x\n".to_owned() + &(1..20).map(level).collect::<String>() + "n: 1\nport: 80\n";
    let findings =
        chart_of("apiVersion: v1\nkind: ConfigMap\nmetadata: {name: shop}\ndata:\n  a: {{ .Values.port }}\n", &values)
            .findings(0);
    assert_eq!(findings[0].rule, "type-mismatch");
}

#[test]
fn any_jumble_gives_spans_inside_the_text() {
    let pieces = [
        "{{",
        "}}",
        "{{- ",
        " -}}",
        "{{ if .Values.a }}",
        "{{ else }}",
        "{{ end }}",
        "{{ range .Values.m }}",
        "{{ . }}",
        "{{ define \"d\" }}",
        "{{ include \"d\" . | nindent 2 }}",
        "{{ .Values.a }}",
        "{{ .Values.e }}",
        "{{ .Values.s }}",
        "{{ toYaml .Values.m }}",
        "{{ .Values.s | quote }}",
        "/*",
        "*/",
        "\"",
        "'",
        "`",
        "(",
        ")",
        "|",
        "$x",
        ":=",
        "é",
        "\n",
        "\r\n",
        "\n  ",
        "\n  k: ",
        "\n  k: ",
        "\n  - ",
        " ",
        "#",
        "1",
        "[",
        "]",
        "---",
        "\\",
    ];
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..400 {
        let jumble: String = (0..rng.usize(..16)).map(|_| pieces[rng.usize(..pieces.len())]).collect();
        let template = format!("apiVersion: v1\nkind: ConfigMap\ndata:\n  k: {jumble}");
        let chart = chart_of(&template, "a: 1.0\ne: \"\"\ns: \"*é: x\"\nm: {k: 1, l: [é]}\n");
        let mut document = chart.open(0, Mode::Editor);
        for finding in document.findings() {
            let edits = finding.fixes.iter().flat_map(|fix| &fix.edits).map(|edit| &edit.span);
            assert!(edits.chain([&finding.span]).all(|span| template.get(span.clone()).is_some()), "{template:?}");
        }
        document.hover(template.floor_char_boundary(rng.usize(..=template.len())));
        document.inlay_hints(0..template.len(), InlayLevel::All);
        chart.findings(1);
    }
}
