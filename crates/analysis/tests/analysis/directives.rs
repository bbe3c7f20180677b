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
        a: yes
           ^^^ warning ambiguous-boolean
        ---
        # yamlens: consumer=ansible
        a: yes
           ^^^ hint ambiguous-boolean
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
        ("app.yaml", "a: 1\nhalf\nb: 2\n"),
        ("app.yaml", "a.yaml: |\n  b: NO\n"),
        ("app.yaml", "# yamlens: readers=nobody\na: 1\n"),
        ("app.yaml", "apiVersion: v1\nkind: Pod\nspec:\n  priority: |\n    1\n"),
        ("flink-conf.yaml", "a: b#c\n"),
    ] {
        let mut document = Fixture::of_file(name, text).open(0, Mode::Editor);
        let finding = document.findings()[0].clone();
        let ignored = apply(text, &[document.ignore_edit(&finding)]);
        assert_eq!(Fixture::of_file(name, &ignored).findings(0), [], "{ignored}");
    }
}
