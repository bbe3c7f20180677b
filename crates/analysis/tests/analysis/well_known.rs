//! Files whose parser is known from their name and place.

use crate::common::{check, hover};

#[test]
fn only_what_the_known_parser_changes_is_a_warning() {
    check(
        "
        --- .rubocop.yml
        TargetRubyVersion: 3.0
        --- config/locales/no.yml
        no:
        ^^ warning key-changes: Psych reads the key `no` as the boolean false
          order: [:day, :month]
          compass: [N, E]
                    ^ hint ambiguous-boolean: Psych reads `N` as a string
        --- .github/dependabot.yml
        updates: [{schedule: {time: 10:30}}]
                                    ^^^^^ warning type-mismatch: Psych reads `10:30` as the number 37800
        --- .eslintrc.yml
        quotes: [off, single]
                 ^^^ hint ambiguous-boolean
        --- .yamllint.yaml
        rev: 22.10
             ^^^^^ warning lost-text
        args: [=]
               ^ error type-mismatch: PyYAML cannot read `=`
        =: fine
        ^ hint ambiguous-value: takes `=` as it is written
        ",
    );
}

#[test]
fn a_tool_may_depart_from_its_parser() {
    check(
        "
        --- application.yml
        spring: {version: 2024-06-01}
                          ^^^^^^^^^^ hint ambiguous-timestamp: Spring Boot takes `2024-06-01` as it is written
        logging: {level: {org.shop: OFF}}
                                    ^^^ hint ambiguous-boolean
        password: 04617
                  ^^^^^ warning ambiguous-number: SnakeYAML reads `04617` as the number 2447
        --- .travis.yml
        go: [1.20]
        on: {tags: true}
        ^^ hint ambiguous-boolean: Travis CI takes `on` as it is written
        --- conda_build_config.yaml
        python: [3.10]
        --- prometheus.yml
        scrape_configs: [{job_name: NO}]
                                    ^^ hint ambiguous-boolean
        --- configuration.yaml
        automation: [{trigger: {to: off}}]
                                    ^^^ warning lost-text
        scene: [{entities: {light.porch: {state: on}}}]
                                                 ^^ hint ambiguous-boolean
        ",
    );
    let markdown = hover("--- .travis.yml\n‸on: a");
    assert!(markdown.contains("Travis CI still takes it as it is written."), "{markdown}");
}

#[test]
fn text_that_is_kept_satisfies_a_schema() {
    check(
        r#"
        --- conda_build_config.yaml
        # yaml-language-server: $schema=schema.json
        python: 3.10
        --- schema.json
        {"properties": {"python": {"type": "string"}}}
        "#,
    );
}
