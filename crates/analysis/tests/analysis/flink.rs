//! `cargo xtask flink` compares the same model with Flink's own loader.

use crate::common::{check, check_fix, consumer, hover};

#[test]
fn text_that_flink_accepts_is_no_error_even_if_it_is_not_yaml() {
    check(
        "
        --- flink-conf.yaml
        metrics.scope.jm: *host.jobmanager
        a: &b: c: [
        country: NO
        version: 1.10 # a comment
          # another
        jobmanager.rpc.address: {{ .host }}
        ${EXTRA}
        ",
    );
}

#[test]
fn quotes_stay() {
    check(
        r#"
        --- flink-conf.yaml
        "a.b": "c"
        ^^^^^ error flink-quoted: the likely cause is Terraform's `yamlencode`
               ^^^ error flink-quoted
        "d": "e#f"
        ^^^ error flink-quoted
             ^^^^^ error flink-comment: only `"e`
        --- by-hand/flink-conf.yaml
        a: 'b'
           ^^^ error flink-quoted
        env.java.opts: "-Xmx1g"
                       ^^^^^^^^ hint flink-quoted
        c: "d" or "e"
        "#,
    );
    check_fix("--- flink-conf.yaml\n\"a\": \"b\\\"c\"\n'd':'e'", "--- flink-conf.yaml\na: b\"c\nd: e");
}

#[test]
fn lines_are_cut_dropped_and_never_joined() {
    check(
        r#"
        --- flink-conf.yaml
        s3.secret-key: abc#def
                       ^^^^^^^ error flink-comment: only `abc`
        parallelism.default:4
        ^^^^^^^^^^^^^^^^^^^^^ error flink-dropped-line: no space follows the colon
        rest.port = 8081
        ^^^^^^^^^^^^^^^^ error flink-dropped-line
        labels:{a: b}
        ^^^^^^^^^^^^^ error flink-dropped-line: takes `labels:{a` for the key
        empty:
        ^^^^^^ hint flink-dropped-line
        colour: #fff
        ^^^^^^^ error flink-dropped-line: no value is left
        state:
          backend:
            type: rocksdb
            ^^^^ error flink-nested-key: write `state.backend.type`
        options: -Da=1
          -Db=2
          ^^^^^ error flink-dropped-line: does not join folded lines
        block: |
          a: b
          ^^^^ error flink-dropped-line: `block` is only `|`
        jars:
        - a.jar
        ^^^^^^^ error flink-dropped-line: lists
        silenced:1 # yamlens: ignore
        "#,
    );
}

#[test]
fn config_yaml_is_yaml_1_2() {
    check(
        r#"
        --- config.yaml
        "taskmanager":
          memory.managed.fraction: 0.40
        pipeline.name: 1.10
                       ^^^^ warning lost-text: `1.1`
        country: NO
                 ^^ hint ambiguous-boolean
        "#,
    );
    assert_eq!(consumer("--- config.yaml\nparallelism: {default: 2}"), "flink-standard");
    assert_eq!(consumer("--- conf/config.yaml\na: b\n--- bin/flink"), "flink-standard");
}

#[test]
fn the_hover_shows_what_flink_keeps() {
    let markdown = hover("--- flink-conf.yaml\na: ‸'b' # c");
    assert!(markdown.starts_with("Flink sets the key `a` to the **string** `'b'`"), "{markdown}");
    assert!(hover("--- flink-conf.yaml\n‸a:b").starts_with("Flink **drops** this line"));
}
