use crate::common::{Fixture, check, check_unsafe_fix};

#[test]
fn what_only_the_specification_forbids_is_a_hint_and_is_still_checked() {
    check(
        r##"
        apiVersion: v1
        kind: Pod
        spec:
          hostname: "it\'s"
                       ^^ hint syntax-error
          containers:
            - args: [-f, -, 80]
                         ^ hint syntax-error
                            ^^ error type-mismatch
              stdin: "true"#why
                     ^^^^^^ error type-mismatch
                           ^^^^ hint syntax-error
        "##,
    );
}

#[test]
fn what_only_a_parser_rejects_is_an_error_for_its_consumers() {
    check(
        "
        apiVersion: v1
        kind: Pod
        spec:
          hostname: [::1]
                     ^ error syntax-error: kubectl rejects a bare value that begins with `:`
          containers:
            - args: [curl, http://shop/?ready]
                                       ^ error syntax-error: kubectl rejects a `?`
        --- compose.yaml
        services:
          shop:
            command: [curl, http://shop/?ready]
        --- other.yaml
        args: [curl, http://shop/?ready]
        ",
    );
    let count = |name, text: &str| Fixture::of_file(name, text).findings(0).len();
    let manifest = "apiVersion: v1\nkind: Pod\n";
    assert_eq!(count("a.yaml", &format!("{manifest}\t\nspec: {{}}\n")), 1);
    assert_eq!(count("a.yaml", &format!("%YAML 1.1\n---\n{manifest}")), 1);
    assert_eq!(count("compose.yaml", "services:\n\t\n  shop:\n    image: shop\n"), 1);
    assert_eq!(count("a.yaml", "%YAML 1.1\n---\na: b\n\t\nc: d\n"), 0);
}

#[test]
fn text_that_needs_quotes_is_told_so() {
    let before = r#"
        schedule: */5 * * * * # often
                  ^^^^^^^^^^^ error syntax-error: cannot begin with `*`
        verbs: [get, *]
                     ^ error syntax-error
        version: >=1.2
                 ^^^^^ error syntax-error
    "#;
    check(before);
    check_unsafe_fix(before, "schedule: \"*/5 * * * *\" # often\nverbs: [get, \"*\"]\nversion: \">=1.2\"");
    check(
        r#"
        pattern: "\\ \d+"
                     ^^ error syntax-error: `\d` begins no escape
        "#,
    );
}

#[test]
fn a_redefined_tag_is_the_applications() {
    check("%TAG !! tag:example.com,2000:\n---\nrange: !!int 1 - 3");
}

#[test]
fn an_alias_as_a_key_needs_its_anchor() {
    check(
        "
        *name : shop
        ^^^^^ error syntax-error: no anchor of that name
        ",
    );
}

#[test]
fn only_mappings_are_merged_and_anchors_have_simple_names() {
    check(
        "
        apiVersion: v1
        kind: Pod
        metadata:
          name: &name shop
          labels: &shop.labels {}
                  ^^^^^^^^^^^^ error syntax-error: kubectl rejects an anchor's name
          annotations: &shop_notes-2 {}
        spec:
          <<: defaults
              ^^^^^^^^ error syntax-error: kubectl rejects a `<<`
          nodeSelector:
            <<: [*shop_notes-2, *name]
                                ^^^^^ error syntax-error
          overhead:
            <<: &shop_notes-2
            ^^ error syntax-error
          affinity:
            <<: ${AFFINITY}
        --- other.yaml
        labels: &shop.labels
          <<: defaults
        ",
    );
}

#[test]
fn an_invisible_character_is_named() {
    let messages = |text: &str| {
        let findings =
            Fixture::of_file("a.yaml", &format!("apiVersion: shop.test/v1\nkind: Cart\n{text}\n")).findings(0);
        findings.iter().map(|finding| finding.message()).collect::<Vec<_>>()
    };
    for (text, cause) in [
        ("a: b\u{feff}", "U+FEFF"),
        ("\u{feff}a: b", "U+FEFF"),
        ("a: b\u{2028}c", "line separator"),
        ("a:\u{2028}\n  b: c", "line separator"),
        ("a: \"b\"\u{2028}", "line separator"),
        ("# b\u{85}c", "line separator"),
        ("# it\u{e2}\u{80}\u{99}s", "`\\u0080`"),
    ] {
        assert!(matches!(&messages(text)[..], [only] if only.contains(cause)), "{text:?}: {:?}", messages(text));
    }
    assert_eq!(messages("a: \"b\u{2028}c\u{feff}\"\nd: e\u{2028}"), [""; 0]);
}

#[test]
fn what_real_parsers_accept_is_no_error() {
    use yamlens_analysis::Severity::{Error, Hint, Warning};
    let severities = |text: &str| {
        let findings = Fixture::of_file("a.yaml", text).findings(0);
        let syntax_errors = findings.iter().filter(|finding| finding.rule == "syntax-error");
        syntax_errors.map(|finding| finding.severity()).collect::<Vec<_>>()
    };
    for (text, expected) in [
        ("a:\n|\n  b", &[Hint][..]),
        ("a: !]x c", &[Hint]),
        ("a: !a{b} c", &[Error]),
        ("a: b\u{2028}c: d", &[Warning]),
        ("# a\u{2028}c: d", &[Warning]),
        ("# a\u{2028}# b", &[]),
        ("# a\u{2028}b", &[Error]),
    ] {
        assert_eq!(severities(&format!("apiVersion: v1\nkind: Pod\n{text}\n")), expected, "{text:?}");
    }
    assert_eq!(severities(&"{\"apiVersion\": \"v1\", \"kind\": \"Pod\"}\n".repeat(2)), []);
    assert_eq!(severities(&"{\"a\": 1}\n".repeat(2)), [Error]);
}

#[test]
fn a_web_page_is_one_error() {
    check(
        r#"

        <!DOCTYPE html>
        ^^^^^^^^^ error syntax-error: HTML
        <body>
          <p style="color: red">Not here</p>
        </body>
          <p style="margin: 0; top: 0">Sorry</p>
        "#,
    );
}

#[test]
fn many_errors_in_one_document_are_told_as_one() {
    let broken =
        |count: usize| (0..count).map(|number| format!("job{number}:\n  when: a\n  list\n")).collect::<String>();
    let messages = |text: &str| -> Vec<String> {
        Fixture::of_file("a.yaml", text).findings(0).iter().map(|finding| finding.message()).collect()
    };
    let lone = "steps:\n  name: a\n  list\n  more: b\n";
    assert_eq!(messages(&[lone; 5].join("---\n")).len(), 5);
    let many = messages(&format!("{}---\n{lone}", broken(6)));
    assert_eq!(many.len(), 2);
    assert!(many[0].ends_with("5 further syntax errors below may follow from this one"), "{many:?}");
    assert_eq!(messages(&broken(3)).len(), 3);
}
