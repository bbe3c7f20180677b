//! Where no field type is known, only evidence that text was meant makes a warning.

use yamlens_analysis::{Mode, Severity};

use crate::common::{EVERYTHING, Fixture, check, check_unsafe_fix, fix_titles};

/// The severity of the one finding in a text.
#[track_caller]
fn severity(text: &str) -> Severity {
    let findings = Fixture::new(text).findings(0);
    assert_eq!(findings.len(), 1, "{text}: {findings:?}");
    assert!(findings[0].fixes.iter().any(|fix| fix.title.starts_with("Quote this")), "{text}");
    findings[0].severity()
}

#[track_caller]
fn assert_each(wanted: Severity, texts: &[&str]) {
    for text in texts {
        assert_eq!(severity(text), wanted, "{text}");
    }
}

#[test]
fn switches_dates_and_numbers_are_hints() {
    let switches = ["enabled: off", "cache: Yes", "show_name: yes", "permit_empty_password: no", "initial_state: on"];
    assert_each(Severity::Hint, &switches);
    assert_each(Severity::Hint, &["BITCODE_ALLOWED: NO", "enableCache: ON", "debug: OFF", "commit: yes", "mode: off"]);
    assert_each(Severity::Hint, &["code: N", "axes: [x, y, z]", "operator: =", "operators: [lt, =, gt]"]);
    assert_each(Severity::Hint, &["from: 2024-01-01", "created: 2024-01-01T10:00:00Z", "Version: 2012-10-17"]);
    assert_each(Severity::Hint, &["rate: 5e-06", "noise_level: 1e-3", "max_tokens: 1_000", "steps: 25e6", "a: 0o17"]);
    assert_each(Severity::Hint, &["month: 01", "hour: 08", "umask: 022", "permissions: 0711", "script: 0755"]);
    assert_each(
        Severity::Hint,
        &["version: 1.0", "minVersion: 2.0", "spare: 000", "bus_id: 0b01000000", "optimiser: [adam, 1e-5]"],
    );
}

#[test]
fn a_key_that_names_text_is_evidence() {
    assert_each(Severity::Warning, &["level: off", "logLevel: OFF", "to: off", "state: on", "updateMode: Off"]);
    assert_each(Severity::Warning, &["name: yes", "language: no", "DEFAULT_COUNTRY_CODE: NO", "languages: [no]"]);
    assert_each(Severity::Warning, &["api_version: 2024-06-01", "commit: 1e3", "password: 1_000", "zip: 0644"]);
    assert_each(Severity::Warning, &["id: 01", "section_id: 1.10", "python: 3.10", "phone: +4712345678", "tag: 3.0"]);
}

#[test]
fn an_odd_spelling_is_evidence() {
    assert_each(Severity::Warning, &["a: NO", "a: ON", "a: 01234", "a: 089", "a: 007", "a: 9:30"]);
    assert_each(Severity::Warning, &["a: 52e1770", "a: 1234e56", "a: 2024_01_31"]);
}

#[test]
fn text_in_the_same_list_is_evidence() {
    assert_each(Severity::Warning, &["a: [da, no, sv]", "- off\n- 'on'", "a: [latest, 2024-01-01]", "a: [x, z, 1e3]"]);
    assert_each(Severity::Hint, &["a: [true, no]", "a: [1, 2, x, no]", "a: [no, {b: c}]", "a: [no, $B]"]);
    check(
        "
        a: [yes, maybe]
            ^^^ warning ambiguous-boolean: the other items of this list are text
        b: [on, off]
            ^^ hint ambiguous-boolean
                ^^^ hint ambiguous-boolean
        ",
    );
}

#[test]
fn keys_need_evidence_too() {
    assert_each(Severity::Hint, &["on: push", "y: 20", "01: first", "1.0: full", "0.50: half", "name: {on: a}"]);
    assert_each(Severity::Warning, &["NO: Norway", "languages: {no: Norsk}", "1.10: old", "01234: Dresden"]);
    check(
        "
        yes: a
        ^^^ warning key-changes: collides with `on`
        on: b
        ^^ warning key-changes: collides with `yes`
        keys:
          n: next
          ^ hint key-changes
          N: back
          ^ hint key-changes
        ",
    );
}

#[test]
fn the_preferred_fix_is_the_likeliest_meaning() {
    assert_eq!(fix_titles("show: ‸yes"), ["Write `true`", "Quote this value"]);
    Fixture::new("show: yes\nrate: 1e-3\nsize: 1_000\naxis: y\nday: 2024-01-01\nmonth: 08")
        .check_fix(EVERYTHING, "show: true\nrate: 0.001\nsize: 1000\naxis: \"y\"\nday: \"2024-01-01\"\nmonth: \"08\"");
    check_unsafe_fix("level: off\nshow: yes", "level: \"off\"\nshow: yes");
}

#[test]
fn untyped_places_of_a_known_consumer_need_evidence_and_a_real_change() {
    check(
        "
        apiVersion: shop.test/v1
        kind: Widget
        spec:
          enabled: yes
                   ^^^ hint ambiguous-boolean: kubectl reads `yes` as the boolean true, though not every parser would
          level: off
                 ^^^ warning ambiguous-boolean: kubectl reads `off` as the boolean false, but `level` names text
          axes: [x, y]
                    ^ warning ambiguous-boolean
          opens: 9:30
                 ^^^^ hint ambiguous-number: kubectl reads `9:30` as a string
          version: 2024-06-01
                   ^^^^^^^^^^ hint ambiguous-timestamp
        ",
    );
}

#[test]
fn a_parser_that_does_not_read_the_file_is_not_named() {
    let values = "a: NO\nb: =\nc: 9:30\nd: 1e3\ne: 2024-01-01\nf: 010\ng: yes\non: 1.10\nversion: 1.10\n";
    for head in ["consumer=kubernetes", "consumer=ansible", "consumer=rails", "readers=js-yaml-4"] {
        let findings = Fixture::new(&format!("# yamlens: {head}\n{values}")).findings(0);
        assert!(findings.len() >= 8, "{head}: {findings:?}");
        for finding in findings {
            assert!(!finding.message().contains("YAML 1."), "{head}: {}", finding.message());
        }
    }
}

#[test]
fn kubectl_is_not_named_for_files_that_it_never_sees() {
    check(
        "
        --- Chart.yaml
        name: shop
        --- values.yaml
        level: off
               ^^^ warning ambiguous-boolean: Helm reads `off`
        on: duty
        ^^ warning key-changes: Helm reads the key `on`
        --- base/kustomization.yaml
        namePrefix: 1
                    ^ error type-mismatch: Kustomize reads `1`
        ",
    );
}

#[test]
fn an_edit_far_up_a_list_changes_the_evidence_for_its_last_item() {
    let text = format!("- first\n{}- no\n", "- ~\n".repeat(500));
    let mut document = Fixture::of_file("app.yaml", &text).open(0, Mode::Editor);
    let mut severities_after = |end: usize, first: &str| {
        document.edit(2..end, first);
        document.findings().iter().map(|finding| finding.severity()).collect::<Vec<_>>()
    };
    assert_eq!(severities_after(7, "first"), [Severity::Warning]);
    assert_eq!(severities_after(7, "12345"), [Severity::Hint]);
    assert_eq!(severities_after(7, "again"), [Severity::Warning]);
}

#[test]
fn text_that_is_to_be_filled_in_is_a_hint_in_a_typed_field() {
    check(
        "
        apiVersion: v1
        kind: Secret
        data:
          a: <put base64 here>
             ^^^^^^^^^^^^^^^^^ hint type-mismatch: still to be filled in: `data.a` takes base64 text
          b: <path:secret/data/app#user>
             ^^^^^^^^^^^^^^^^^^^^^^^^^^^ hint type-mismatch
          c: hunter2
             ^^^^^^^ error type-mismatch
        immutable: IS_FROZEN
                   ^^^^^^^^^ hint type-mismatch
        ",
    );
}

#[test]
fn a_name_that_a_build_fills_in_is_no_syntax_error() {
    check(
        "
        a: @project.version@
           ^^^^^^^^^^^^^^^^^ hint not-checked: until a build has filled it in
        b: @name@-web
           ^^^^^^^^^^ hint not-checked
        c: %%PORT%%
           ^^^^^^^^ hint not-checked
        d: @shop/cart@1.2
           ^^^^^^^^^^^^^^ error syntax-error
        e: %Y-%m-%d
           ^^^^^^^^ error syntax-error
        ",
    );
}
