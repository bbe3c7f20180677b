//! Trees, faults and placeholders, seen through the public interface.

use yamlens_syntax::{FaultKind, Kind, MAX_DEPTH, Node, Options, Refusal, Source, Tolerated, Unportable};

/// The documents in flow style, with `?` for what is opaque.
fn outline(source: &Source) -> String {
    source.roots().map(node).collect::<Vec<_>>().join(" --- ")
}

fn node(of: Node<'_>) -> String {
    let children = || {
        let key = |key| format!("{}: ", node(key));
        of.children()
            .map(|child| child.key.map(key).unwrap_or_default() + &node(child.value))
            .collect::<Vec<_>>()
            .join(", ")
    };
    match of.kind() {
        Kind::Mapping => format!("{{{}}}", children()),
        Kind::Sequence => format!("[{}]", children()),
        _ if of.is_opaque() => "?".into(),
        _ => of.text().into(),
    }
}

/// Each fault with its line, counted from 1.
fn problems(source: &Source) -> Vec<(usize, FaultKind)> {
    let faults = source.segments().flat_map(|segment| segment.faults());
    faults.map(|fault| (source.rope().byte_to_line(fault.span.start) + 1, fault.problem)).collect()
}

fn parse(text: &str) -> Source {
    Source::new(text, Options::default())
}

#[track_caller]
fn check(text: &str, tree: &str, faults: &[(usize, FaultKind)]) {
    for line_end in ["\n", "\r\n"] {
        let source = parse(&text.replace('\n', line_end));
        assert_eq!((outline(&source).as_str(), problems(&source).as_slice()), (tree, faults));
    }
}

#[test]
fn scalars_of_every_style_are_decoded() {
    check("a: x\n  y\nb: 'it''s'\nc: \"\\x41\\u00e9 \\\n  z\"\n", "{a: x y, b: it's, c: Aé z}", &[]);
    check("a: |\n  x\n   y\n\nb: >-\n  p\n  q\n\n  r\nc: |2\n    z\n", "{a: x\n y\n, b: p q\nr, c:   z\n}", &[]);
}

#[test]
fn collections_documents_and_properties() {
    check("- [a, {b: c}, d: e]\n- ? k\n  : v\n- - x\n", "[[a, {b: c}, {d: e}], {k: v}, [x]]", &[]);
    check(
        "%YAML 1.2\n---\na: &x !!str 1\n...\n---\n- *x\n",
        "{a: 1} --- [*x]",
        &[(1, FaultKind::Unportable(Unportable::Directive))],
    );
    check("\u{feff}a: 1", "{a: 1}", &[]);
}

#[test]
fn an_alias_finds_the_nearest_anchor_of_its_document() {
    let source = parse("- &a 1\n- &a 2\n- *a\n---\n- *a\n");
    let target = |root: usize| source.roots().nth(root).unwrap().children().last().unwrap().value.resolved();
    assert_eq!(target(0).unwrap().written(), "2");
    assert_eq!(target(1), None);
}

#[test]
fn a_broken_line_is_one_fault_and_the_rest_keeps_its_place() {
    check("a:\n  b: 1\n  valu\n  c: 2\n", "{a: {b: 1, ?: ?, c: 2}}", &[(3, FaultKind::MissingColon)]);
    check("spe\n  b: 1\n", "{?: {b: 1}}", &[(1, FaultKind::MissingColon)]);
    check("a:\n  b: 1\n\tc: 2\n  d: 3\n", "{a: {b: 1, c: 2, d: 3}}", &[(3, FaultKind::TabIndent)]);
    check("a:\n  b: 1\n   c: 2\n  d: 3\n", "{a: {b: 1, c: 2, d: 3}}", &[(3, FaultKind::BadIndent)]);
    check("a: \"x\nb: \"y\"\n", "{a: ?, b: y}", &[(1, FaultKind::UnclosedQuote)]);
    check("a: [x\nb: 2\n", "{a: ?, b: 2}", &[(1, FaultKind::UnclosedBracket)]);
    check("a: b: c\nd: 1\n", "{a: ?, d: 1}", &[(1, FaultKind::ColonInValue)]);
    check("a: 1\nb:2\nc: 3\n", "{a: 1, ?: ?, c: 3}", &[(2, FaultKind::MissingSpace)]);
    check(
        "a: 1 # \u{1b}\nb: |\n  \u{7}\n",
        "{a: 1, b: \u{7}\n}",
        &[1, 3].map(|line| (line, FaultKind::ControlCharacter)),
    );
    check(
        "a: 1 # \u{7f}\nb: '\u{99}'\n# \u{ffff}\nc: é\n",
        "{a: 1, b: \u{99}, c: é}",
        &[1, 2, 3].map(|line| (line, FaultKind::ControlCharacter)),
    );
    check("a: x\n\t y\nb: 1\n", "{a: x, b: 1}", &[(2, FaultKind::TabIndent)]);
    check("a: |\n  \n x\n", "{a:  \nx\n}", &[(3, FaultKind::WideBlankLine)]);
    check("a: 1\nb:\u{a0}2\n", "{a: 1, ?: ?}", &[(2, FaultKind::NoBreakSpace)]);
    check("{\n \"a\": 1,\n \"b\" 2,\n \"c\": 3\n}\n", "{a: 1, c: 3}", &[(3, FaultKind::Invalid)]);
}

#[test]
fn the_lines_below_tell_what_a_broken_line_meant() {
    check("a:\n  - b: 1\n\tc: 2\n    d: 3\ne: 4\n", "{a: [{b: 1, c: 2, d: 3}], e: 4}", &[(3, FaultKind::TabIndent)]);
    check("a:\n  por\n  - b: 1\n    c: 2\n", "{a: [?, {b: 1, c: 2}]}", &[(2, FaultKind::StrayText)]);
    check("a:\n  acc\n    - x\n  b: 1\n", "{a: {?: [x], b: 1}}", &[(2, FaultKind::MissingColon)]);
    check("a:\n  text\n  - more\nb: 1\n", "{a: text - more, b: 1}", &[]);
    check("- a: 1\n   b:\n  - x\n  c: 2\n", "[{a: 1, b: [x], c: 2}]", &[(2, FaultKind::BadIndent)]);
    check(
        "a:\n  b:\n    c: 1\n@ d: 2\n    e: 3\n  f: 4\n",
        "{a: {b: {c: 1}}, ?: 2, e: 3, f: 4}",
        &[(4, FaultKind::ReservedStart)],
    );
    check("a:\n- echo $(date)\n b: 1\n", "{a: [?]}", &[(3, FaultKind::BadIndent)]);
}

#[test]
fn the_usual_mistakes_in_a_value_are_named() {
    for value in ["@x", "`x`", "%x", ",x", "*", "*/5 * * * *", "- x", "-", ">=1.2", "|x", "[*]", "[a, @b]"] {
        check(&format!("a: {value}\nb: 1\n"), "{a: ?, b: 1}", &[(1, FaultKind::ReservedStart)]);
    }
    for value in [r#""\d+""#, r#""C:\Users""#, r#"["\\", "\."]"#] {
        check(&format!("a: {value}\nb: 1\n"), "{a: ?, b: 1}", &[(1, FaultKind::BadEscape)]);
    }
}

#[test]
fn what_real_parsers_tolerate_is_read_as_they_read_it() {
    let tolerated = |line, tolerated| (line, FaultKind::Tolerated(tolerated));
    check(
        "a: [\n  1\n]\nb: \"x\ny\"\n",
        "{a: [1], b: x y}",
        &[3, 5].map(|line| tolerated(line, Tolerated::UnderIndented)),
    );
    check(
        "a: [cat, -]\nb: {c: -}\n",
        "{a: [cat, -], b: {c: -}}",
        &[1, 2].map(|line| tolerated(line, Tolerated::LoneDash)),
    );
    let comments = [1, 2, 4].map(|line| tolerated(line, Tolerated::GluedComment));
    check("a: \"x\"#c\nb: [x#y,#c\n z]\nc: |#c\n  x\n", "{a: x, b: [x#y, z], c: x\n}", &comments);
    check("a: &x k\n*x: 1\n", "{a: k, *x: 1}", &[tolerated(2, Tolerated::GluedColon)]);
    check("a: \"it\\'s \\\\'\"\n", "{a: it's \\'}", &[tolerated(1, Tolerated::EscapedApostrophe)]);
    check("a: 1\n---\n\u{feff}b: 2\nc: 3\n", "{a: 1} --- {b: 2, c: 3}", &[tolerated(3, Tolerated::LateByteOrderMark)]);
}

#[test]
fn unportable_syntax_is_noted_only_where_go_yaml_stops() {
    let unportable = |line, unportable| (line, FaultKind::Unportable(unportable));
    check("a: x\n\t\nb:\n-\ty\n", "{a: x, b: [y]}", &[2, 4].map(|line| unportable(line, Unportable::Tab)));
    check("a: |\n  x\n\t\n  y\n", "{a: x\n\t\ny\n}", &[unportable(3, Unportable::Tab)]);
    check("a: \"x\"\n\t# c\n", "{a: x}", &[unportable(2, Unportable::TabBeforeComment)]);
    check("a: |\n  \tx\n", "{a: \tx\n}", &[unportable(2, Unportable::TabOpensBlock)]);
    check(
        "a: [x?y, :z]\n",
        "{a: [x?y, :z]}",
        &[Unportable::QuestionMarkInFlow, Unportable::ColonOpensFlowScalar].map(|one| unportable(1, one)),
    );
    check("a: \"\\/\"\n", "{a: /}", &[unportable(1, Unportable::EscapedSlash)]);
    check("a:\n  : x\n", "{a: {: x}}", &[unportable(2, Unportable::EmptyKey)]);
    check(
        "a:\tx\n \t\nb: |\n  x\n  \ty\nc: {\"d\":e,\n \tf: g}\n? h\n: i\n",
        "{a: x, b: x\n\ty\n, c: {d: e, f: g}, h: i}",
        &[],
    );
}

#[test]
fn placeholders_are_opaque_and_the_yaml_around_them_is_read() {
    check("a: {{ .x }}\nb: \"{{ f \"}}\" }}\"\nc: [${X}, 1]\nd: $X\n", "{a: ?, b: ?, c: [?, 1], d: ?}", &[]);
    check("a:\n{{- if .x }}\n  b: 1\n{{- else }}\n  {}\n{{- end }}\nc: 2\n", "{a: {b: 1}, c: 2}", &[]);
    check("{{/* a\nb: */}}\n{{ define \"x\" }}\n]\n{{ end }}\n{{ .k }}: 1\n", "{?: 1}", &[]);
    check("a: |\n  x\n{{ f . | indent 2 }}\n{{ .k }}: 1\n", "{a: x\n{{ f . | indent 2 }}\n, ?: 1}", &[]);
    check("a: $[[ inputs.x ]]\nb: [<< parameters.y >>]\n<< : 1\n", "{a: ?, b: [?], <<: 1}", &[]);
    check("a: \"${m[\\\"${i}\\\"]}\n  z\"\nb: 1\n", "{a: ?, b: 1}", &[]);
    check("<% if x %>\na: <%= y %>\n<% end %>\n{% if z %}\nb: 1\n", "{a: ?, b: 1}", &[]);
}

#[test]
fn long_files_keep_every_path() {
    let text: String = (0..35_000).map(|n| format!("  k{n}:\r\n  - v{n}\r\n")).collect();
    let source = parse(&format!("top:\r\n{text}last: |\r\n{}", "  x\r\n".repeat(70_000)));
    let root = source.roots().next().unwrap();
    assert_eq!(problems(&source), []);
    assert_eq!(root.get("top").unwrap().children().count(), 35_000);
    assert_eq!(root.get("last").unwrap().text().len(), 140_000);
    let item = root.get("top").unwrap().get("k34999").unwrap().children().next().unwrap().value;
    assert_eq!(item.parent().unwrap().parent().unwrap().parent(), Some(root));
}

#[test]
fn deep_nesting_and_nul_are_refused() {
    let stairs = |depth: usize| (0..depth).map(|n| format!("{}a:\n", " ".repeat(n))).collect::<String>();
    for text in ["- ".repeat(5000), "? ".repeat(300), "[".repeat(5000), stairs(300)] {
        assert_eq!(parse(&text).refusal().unwrap().0, Refusal::TooDeep);
    }
    let deepest = parse(&stairs(MAX_DEPTH));
    assert_eq!((deepest.refusal(), problems(&deepest)), (None, vec![]));
    assert_eq!(parse("a: 1\nb: \0\n").refusal(), Some((Refusal::Nul, 8)));
}

#[test]
fn a_key_may_begin_with_a_dash_after_a_list_in_its_column() {
    check("a:\n- b\n-1: c\nd:\n-\n--flag: e\n", "{a: [b], -1: c, d: [], --flag: e}", &[]);
}

#[test]
fn a_block_scalar_may_begin_in_the_column_of_its_key() {
    let tolerated = |line| [(line, FaultKind::Tolerated(Tolerated::UnderIndented))];
    check("a:\n  b:\n  |\n    x\n  c: d\n", "{a: {b: x\n, c: d}}", &tolerated(3));
    check("a:\n-\n>-\n x\n", "{a: [x]}", &tolerated(3));
    check("a: b\n|\n", "{a: b, ?: ?}", &[(2, FaultKind::MissingColon)]);
}

#[test]
fn json_objects_in_a_row_are_documents_if_the_text_begins_with_one() {
    let row = "{\"a\": 1}\n\n{\n  \"b\": 2\n}{\"c\": 3}";
    check(row, "{a: 1} --- {b: 2} --- {c: 3}", &[]);
    let follows: Vec<bool> = parse(row).segments().map(|segment| segment.continues_json_stream()).collect();
    assert_eq!(follows, [false, true, true]);
    let long = format!("{{\n{}  \"z\": 1\n}}", "  \"k\": 1,\n".repeat(200));
    let source = parse(&format!("{long}{long}\n{long}\n"));
    assert_eq!((source.roots().count(), problems(&source)), (3, vec![]));
    check("---\n{\"a\": 1}\n{\"b\": 2}\n", "{a: 1}", &[(3, FaultKind::StrayText)]);
    check("{a: 1}\n{b: 2}\n", "{a: 1}", &[(2, FaultKind::StrayText)]);
}

#[test]
fn a_tag_with_brackets_or_commas_is_read_as_libyaml_reads_it() {
    for tag in ["!]x", "!a[0]", "!a,b", "!!a!b"] {
        let text = format!("a: {tag} y\n");
        check(&text, "{a: y}", &[(1, FaultKind::Invalid)]);
        assert_eq!(parse(&text).roots().next().unwrap().get("a").unwrap().tag().unwrap(), tag);
    }
    check("a: [!b[0] y, z]\n", "{a: [y, z]}", &[(1, FaultKind::Invalid)]);
}

#[test]
fn a_placeholder_does_not_hide_broken_quoting() {
    let certain = |value: &str| {
        let source = parse(&format!("a: {value}\nb: 1\n"));
        assert_eq!(source.roots().next().unwrap().get_text("b").unwrap(), "1");
        let faults = source.segments().flat_map(|segment| segment.faults());
        let problems: Vec<FaultKind> =
            faults.filter(|fault| !fault.near_placeholder).map(|fault| fault.problem).collect();
        assert!(problems.is_empty() || !source.segments().any(|segment| segment.is_templated()), "{value}");
        problems
    };
    for (value, problem) in [
        (r#""test "$(cat ready)" = yes""#, FaultKind::StrayText),
        (r#""{{ .hook }}"""#, FaultKind::StrayText),
        (r#""{{ dir }}"/bin"#, FaultKind::StrayText),
        ("'${{ a }}' == 'b'", FaultKind::StrayText),
        (r#"["echo "$X" now", b]"#, FaultKind::StrayText),
        (r#""${X} y"#, FaultKind::UnclosedQuote),
        (r#"[a, "${X}]"#, FaultKind::UnclosedQuote),
        (r#""\d ${X}""#, FaultKind::BadEscape),
    ] {
        assert_eq!(certain(value), [problem], "{value}");
    }
    for value in [
        r#""x"{{ .more }}"#,
        r#""x"{{ else }}"y"{{ end }}"#,
        r#""${f("${x}")}""#,
        r#""{{ f "\d" }} \${X} \x${Y}""#,
        r#"["x"{{ if .y }}, "y"{{ end }}]"#,
        r#"[{{ if .y }}"x" "y"{{ end }}]"#,
    ] {
        assert_eq!(certain(value), [], "{value}");
    }
}

#[test]
fn a_template_may_print_the_space_after_a_colon_or_more_of_a_scalar() {
    check("a:{% if x %} &a{% endif %}\n  b: 1\n", "{a: {b: 1}}", &[]);
    check("a: 30\n  {{- .unit }}\nb: 1\n", "{a: ?, b: 1}", &[]);
    check("a: 30\n  ${UNIT}\nb: 1\n", "{a: ?, b: 1}", &[]);
    check("a: 30\n  {{- toYaml . | nindent 0 }}\nb: 1\n{{ .entry }}\n", "{a: 30, b: 1}", &[]);
}

#[test]
fn a_heredoc_or_a_string_that_goes_on_at_the_margin_is_one_fault() {
    let outside = |line| [(line, FaultKind::OutsideBlock)];
    check(
        "- a: |\n    cat <<'END'\n# b\nc: 1\n  d: 2\ne, f\nEND\n    g\n- h\n",
        "[{a: cat <<'END'\n# b\nc: 1\nd: 2\ne, f\nEND\ng\n}, h]",
        &outside(4),
    );
    check("a: |\n  cat <<-END\nb\n- c\n  END\nd: 1\n", "{a: cat <<-END\nb\n- c\nEND\n, d: 1}", &outside(3));
    check("a: |\n  say \"b\n\nc\nd: e\" f\ng: 1\n", "{a: say \"b\n\nc\nd: e\" f\n, g: 1}", &outside(4));
}

#[test]
fn a_block_may_leave_a_heredoc_or_a_string_open() {
    check("a: |\n  b<<END\nc: |\n  END\n", "{a: b<<END\n, c: END\n}", &[]);
    check("a: |\n  2\"\nb: |\n  3\"\n", "{a: 2\"\n, b: 3\"\n}", &[]);
    check("a: |\n  b<<END\nc: |\n  d<<END\nEND\n", "{a: b<<END\n, c: d<<END\nEND\n}", &[(5, FaultKind::OutsideBlock)]);
    check("a: |\n  b\nspe\n  c: 1\n", "{a: b\n, ?: {c: 1}}", &[(3, FaultKind::MissingColon)]);
}
