//! The proof that every fix passes through. Those in charts are in `helm/fixes.rs`.

use yamlens_analysis::{Finding, Mode, Proof};

use crate::common::{EVERYTHING, Fixture, SAFE, apply, check_fix, check_unsafe_fix};

const CONFIG_MAP: &str = "apiVersion: v1\nkind: ConfigMap\ndata:\n";

/// For each finding, whether its preferred fix is safe.
fn safety(findings: &[Finding]) -> Vec<Option<bool>> {
    findings.iter().map(|finding| Some(finding.fixes.first()?.safe)).collect()
}

fn safety_in(text: &str) -> Vec<Option<bool>> {
    safety(&Fixture::of_file("app.yaml", text).findings(0))
}

#[test]
fn no_fix_is_called_safe_without_the_proof() {
    let mut document = Fixture::of_file("app.yaml", &format!("{CONFIG_MAP}  a: 1\n")).open(0, Mode::Editor);
    for (proof, is_safe) in [(Proof::None, false), (Proof::Cure, false), (Proof::Safety, true)] {
        assert_eq!(safety(&document.findings_with(proof, |_| true)), [Some(is_safe)]);
    }
}

#[test]
fn a_value_that_an_alias_repeats_is_not_changed_unasked() {
    let text = "apiVersion: v1\nkind: Pod\nspec:\n  hostname: &a 5\n  priority: *a\n  subdomain: &b 6\n";
    assert_eq!(safety_in(text), [Some(false), Some(true)]);
}

#[test]
fn a_quoted_value_that_breaks_the_pattern_is_not_offered() {
    let fixture = Fixture::new(
        r#"
        # yaml-language-server: $schema=s.json
        every: 30
        pin: 30
        --- s.json
        {"properties": {"every": {"type": "string", "pattern": "s$"}, "pin": {"type": "string", "pattern": "^\\d+$"}}}
        "#,
    );
    assert_eq!(safety(&fixture.findings(0)), [None, Some(true)]);
}

#[test]
fn a_key_and_its_lookups_are_one_fix() {
    let template = "AWSTemplateFormatVersion: '2010-09-09'\nMappings:\n  Accounts:\n    012345670123: {Name: prod}\n\
                    Outputs:\n  A:\n    Value: !FindInMap [Accounts, 012345670123, Name]\n";
    let quoted = template.replace("012345670123", "'012345670123'");
    check_fix(template, template);
    check_unsafe_fix(template, &quoted);
    for finding in Fixture::new(template).findings(0) {
        assert_eq!(apply(template, &finding.fixes[0].edits), quoted);
    }
}

#[test]
fn a_parameter_goes_with_the_key_that_it_selects() {
    let template = "AWSTemplateFormatVersion: '2010-09-09'\nParameters:\n  Ha: {Type: String, Default: yes}\n\
                    Mappings:\n  Size:\n    yes: {Name: big}\n";
    check_fix(template, template);
    check_unsafe_fix(template, &template.replace("yes", "'yes'"));
}

#[test]
fn a_value_that_is_compared_with_what_it_becomes_is_not_changed_unasked() {
    let parameter = "AWSTemplateFormatVersion: '2010-09-09'\nParameters:\n  V: {Type: String, Default: 3.10}\n";
    assert_eq!(safety_in(parameter), [Some(true)]);
    assert_eq!(safety_in(&format!("{parameter}Conditions:\n  C: !Equals [!Ref V, '3.1']\n")), [Some(false)]);
}

#[test]
fn nothing_is_fixed_while_a_comment_or_a_schema_is_broken() {
    for comment in [
        "# yamlens: readers=psyc",
        "# yaml-language-server: $schema=missing.json",
        "# yamlens: schema=missing.json ignore-file[schema-error]",
    ] {
        let fixture = Fixture::of_file("app.yaml", &format!("{comment}\n{CONFIG_MAP}  a: 1\n"));
        assert_eq!(safety(&fixture.findings(0)).last(), Some(&Some(false)), "{comment}");
        assert!(fixture.open(0, Mode::Batch).fixed(EVERYTHING).is_none(), "{comment}");
    }
}

#[test]
fn a_few_unsafe_fixes_do_not_hold_back_thousands_of_safe_ones() {
    let entry =
        |number: usize| format!("  k{number}: {}{number}\n", if number.is_multiple_of(100) { "&a " } else { "" });
    let alias =
        |number: usize| if number.is_multiple_of(100) { format!("  copy{number}: *a\n") } else { String::new() };
    let entries: String = (0..3000).map(|number| entry(number) + &alias(number)).collect();
    let fixed = Fixture::of_file("app.yaml", &format!("{CONFIG_MAP}{entries}")).open(0, Mode::Batch).fixed(SAFE);
    assert_eq!(fixed.map(|(_, count)| count), Some(2970));
}

#[test]
fn an_ignore_stays_out_of_a_block_and_extends_a_list() {
    for (text, expected) in [
        ("a.yaml: |\n  b: NO\n", "a.yaml: |  # yamlens: ignore[ambiguous-boolean]\n  b: NO\n"),
        ("a: NO # yamlens: ignore[lost-text] why\n", "a: NO # yamlens: ignore[lost-text, ambiguous-boolean] why\n"),
        ("# yamlens: ignore[lost-text]\na: NO\n", "# yamlens: ignore[lost-text, ambiguous-boolean]\na: NO\n"),
    ] {
        let mut document = Fixture::of_file("app.yaml", text).open(0, Mode::Editor);
        let findings = document.findings().to_vec();
        assert_eq!(apply(text, &[document.ignore_edit(&findings).unwrap()]), expected);
        assert_eq!(Fixture::of_file("app.yaml", expected).findings(0), []);
    }
}
