use crate::common::{check, check_fix, check_unsafe_fix, fix_titles};

#[test]
fn the_specifications_disagree() {
    check(
        "
        home: NO
              ^^ warning ambiguous-boolean: YAML 1.1 reads `NO` as the boolean false, but YAML 1.2 as a string
        postcode: 01234
                  ^^^^^ warning ambiguous-number: the number 668, but YAML 1.2 as the number 1234
        commit: 52e1770
                ^^^^^^^ warning ambiguous-number
        opens: 9:30
               ^^^^ warning ambiguous-number: the number 570
        budget: 1_000
                ^^^^^ hint ambiguous-number
        founded: 1999-04-01
                 ^^^^^^^^^^ hint ambiguous-timestamp
        operator: =
                  ^ hint ambiguous-value
        größen: [on, {æ: 0o17}]
                 ^^ hint ambiguous-boolean
                         ^^^^ hint ambiguous-number
        ",
    );
}

#[test]
fn what_every_reader_agrees_on_is_quiet() {
    check(
        r#"
        values: [8080, -1, 2.50, true, False, ~, null, 1.2.3, 10.0.0.1, 0, 0x1F, "NO", 'on', !!str 010]
        empty:
        literal: |
          NO
        folded: >-
          010
        base: &base {a: 1}
        merged:
          <<: *base
        "#,
    );
}

#[test]
fn a_lost_zero_matters_only_in_versions_and_padded_numbers() {
    check(
        "
        version: 2.10
                 ^^^^ warning lost-text: comes back as `2.1`
        imageTag: 3.0
                  ^^^ warning lost-text
        python_versions: [3.9, 3.10]
                               ^^^^ warning lost-text
        versions:
          go: 1.20
              ^^^^ warning lost-text
        agent: 007
               ^^^ warning lost-text
        price: 2.50
        conversion: 0.50
        stage: 1.0
        ",
    );
}

#[test]
fn keys_change_and_collide() {
    check(
        "
        on: duty
        ^^ warning key-changes: so it becomes `true`
        releases:
          1.1: old
          1.10: new
          ^^^^ warning key-changes: collides with `1.1`
        200: fine
        true: fine
        ",
    );
}

#[test]
fn an_applications_tag_makes_its_value_opaque() {
    check(
        "
        a: !secret NO
        b: !include {on: 010}
        c: !!python/name:no.yes
        d: !!integer 8080
           ^^^^^^^^^^^^^^ warning misleading-tag: is not a YAML tag
        e: !!int many
           ^^^^^^^^^^ warning misleading-tag: does not fit the tag
        ",
    );
}

#[test]
fn a_version_directive_settles_its_own_document() {
    check(
        "
        %YAML 1.2
        ---
        a: NO
           ^^ hint ambiguous-boolean
        ---
        a: NO
           ^^ warning ambiguous-boolean
        ",
    );
}

#[test]
fn placeholders_are_holes_in_text_that_is_still_checked() {
    check(
        "
        a: {{ .a }}
        b: ${{ b }}
        c: [${C}, $D, 0${E}]
        {{- if .f }}
        f: NO
           ^^ warning ambiguous-boolean
        {{- end }}
        ",
    );
}

#[test]
fn a_broken_line_is_reported_once_and_the_rest_is_checked() {
    check(
        "
        a: 1
        half
        ^^^^ error syntax-error
        b: NO
           ^^ warning ambiguous-boolean
        ",
    );
}

#[test]
fn where_intent_is_open_each_meaning_is_offered_and_none_is_safe() {
    assert_eq!(fix_titles("a: ‸NO"), ["Quote this value", "Write `false`"]);
    assert_eq!(
        fix_titles("a: ‸010"),
        ["Quote this value", "Write `8`, reading it as octal", "Write `10`, reading it as decimal"]
    );
    assert_eq!(fix_titles("‸on: a"), ["Quote this key"]);
    check_fix("a: NO", "a: NO");
}

#[test]
fn fixes_keep_anchors_and_comments_and_follow_the_files_quotes() {
    check_unsafe_fix("a: &x NO # why\nb: [c,no,*x]", "a: &x \"NO\" # why\nb: [c,\"no\",*x]");
    check_unsafe_fix("a: 'x'\nb: NO", "a: 'x'\nb: 'NO'");
    check_unsafe_fix("a: !!string &x 1\nb: &y !!string 2", "a:  &x \"1\"\nb: &y \"2\"");
}
