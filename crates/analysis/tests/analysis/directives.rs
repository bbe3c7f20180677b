use yamlens_analysis::{Mode, Settings, Severity};

use crate::common::{Fixture, apply, check};

#[test]
fn ignore_comments() {
    check(
        r##"
        a: NO # yamlens: ignore
        # yamlens: ignore[ambiguous-boolean, lost-text] because of an old client
        # More about it.
        b: NO
        c: NO # yamlens: ignore[lost-text]
           ^^ warning ambiguous-boolean
        f: NO # yamlens: ignore [lost-text]
           ^^ warning ambiguous-boolean
        g: 1 # yamlens: ignore[]
                        ^^^^^^ error invalid-directive
        d: NO # Norway # yamlens: ignore
        e: [NO, "# yamlens: ignore"]
            ^^ warning ambiguous-boolean
        --- whole.yaml
        a: NO
        # yamlens: ignore-file
        "##,
    );
}

#[test]
fn mistakes_are_pointed_at_with_the_right_name() {
    check(
        "
        # yamlens: readers=psych,pyaml consumer=kubernets
                                 ^^^^^ error invalid-directive: `pyyaml`
                                                ^^^^^^^^^ error invalid-directive: `kubernetes`
        # yamlens: rewriten-by=psych
                   ^^^^^^^^^^^ error invalid-directive: did you mean `rewritten-by`?
        a: 1 # yamlens: ignore[lost-txt]
                               ^^^^^^^^ error invalid-directive: did you mean `lost-text`?
        # yamlens: consumer=compose
        ^^^^^^^^^^^^^^^^^^^^^^^^^^^ warning invalid-directive: no effect here
        b: 2
        ",
    );
}

#[test]
fn a_later_document_has_its_own_modeline() {
    check(
        "
        a: NO
           ^^ warning ambiguous-boolean
        ---
        # yamlens: consumer=eslint
        a: NO
           ^^ hint ambiguous-boolean
        ",
    );
}

#[test]
fn settings_change_a_rules_level() {
    let levels = vec![("ambiguous-boolean".into(), Some(Severity::Error)), ("lost-text".into(), None)];
    let fixture = "
        a: NO
           ^^ error ambiguous-boolean
        version: 1.10
    ";
    Fixture::new(fixture).with(Settings { levels, ..Settings::default() }).check();
}

#[test]
fn the_ignore_edit_silences_its_finding() {
    for (name, text) in [
        ("app.yaml", "a: NO"),
        ("app.yaml", "a: NO # Norway\r\n"),
        ("app.yaml", "a: [NO,\n  b]\n"),
        ("app.yaml", "on: NO\n"),
        ("app.yaml", "a: 1\nhalf\nb: 2\n"),
        ("app.yaml", "a.yaml: |\n  b: NO\n"),
        ("app.yaml", "# yamlens: readers=nobody\na: 1\n"),
        ("app.yaml", "apiVersion: v1\nkind: Pod\nspec:\n  priority: |\n    1\n"),
        ("flink-conf.yaml", "a: b#c\n"),
    ] {
        let mut document = Fixture::of_file(name, text).open(0, Mode::Editor);
        let findings = document.findings().to_vec();
        let ignored = apply(text, &[document.ignore_edit(&findings).unwrap()]);
        assert_eq!(Fixture::of_file(name, &ignored).findings(0), [], "{ignored}");
    }
}

#[test]
fn no_ignore_comment_lands_inside_a_scalar() {
    let ignored = |text| {
        let mut document = Fixture::of_file("app.yaml", text).open(0, Mode::Editor);
        let findings = document.findings().to_vec();
        document.ignore_edit(&findings).map(|edit| apply(text, &[edit]))
    };
    assert_eq!(ignored("on: a\n  b\n").unwrap(), "# yamlens: ignore[key-changes]\non: a\n  b\n");
    assert_eq!(ignored("[NO, 'a\n b']\n").unwrap(), "# yamlens: ignore[ambiguous-boolean]\n[NO, 'a\n b']\n");
    assert_eq!(ignored("['a\n b', NO, 'c\n d']\n"), None);
}
