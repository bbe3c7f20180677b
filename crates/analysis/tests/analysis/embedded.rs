use crate::common::{Fixture, check, check_unsafe_fix};

#[test]
fn a_block_is_checked_as_the_file_that_its_key_names() {
    check(
        r#"
        apiVersion: v1
        kind: Secret
        stringData:
          flink-conf.yaml: |+
            a: "b"
               ^^^ error flink-quoted

            c: *d
          app.yml: |
            country: NO
                     ^^ warning ambiguous-boolean
            half
            ^^^^ warning syntax-error: The fault is in the embedded `app.yml`
            quiet: NO # yamlens: ignore
            inner.yaml: |
              apiVersion: v1
              kind: ConfigMap
              data: {port: 80}
                           ^^ warning type-mismatch: The fault is in the embedded `inner.yaml`
          templated.yaml: |
            host: {{ .host }}
            country: NO
                     ^^ warning ambiguous-boolean
          notes.txt: |
            country: NO
          empty.yaml: |
        "#,
    );
}

#[test]
fn fixes_land_in_the_block() {
    check_unsafe_fix("a.yaml: |2\n  é: NO\n\n  b: [a, no]", "a.yaml: |2\n  é: \"NO\"\n\n  b: [a, \"no\"]");
}

#[test]
fn hovers_land_in_the_block() {
    let (mut document, cursor) =
        Fixture::new("apiVersion: v1\nkind: ConfigMap\ndata:\n  a.yaml: |\n    b: ‸NO").at_cursor();
    let hover = document.hover(cursor).unwrap();
    assert_eq!(hover.span, cursor..cursor + 2);
    assert!(hover.markdown.contains("Read as plain YAML"), "{}", hover.markdown);
}

#[test]
fn json_must_parse() {
    check(
        r#"
        block.json: |
          {
            "fast": true
            "quiet": false
            ^^^^^^^^^^^^^^ warning invalid-json: expected `,` or `}`
          }
        quoted.json: '{"fast": true,}'
                     ^^^^^^^^^^^^^^^^^ warning invalid-json: trailing comma
        settings.json: '{"fast": true,}'
        comments.json: |
          { // For tests only.
            "fast": true }
        filled.json: |
          {"port": ${PORT}}
        lines.json: |
          {"id": 1}
          {"id": 2}
        encoded.json: "e30="
        json5.json: "{\n  fast: true,\n\n\n\n\n\n\n\n\n\n  quiet: false,\n}"
        "#,
    );
}
