use yamlens_analysis::{Overrides, Settings};

use crate::common::{Fixture, ROOT, check, hover};

#[test]
fn a_scalar_is_refused_only_by_every_alternative() {
    check(
        r##"
        --- conf/app.yaml
        # yaml-language-server: $schema=../schema.yaml
        pin: 4711
             ^^^^ error type-mismatch: the schema rejects this
        country: NO
                 ^^ warning ambiguous-boolean: takes a string
        either: 1
        level: "1"
               ^^^ error type-mismatch
        x-debug: 1
                 ^ error type-mismatch
        child: {child: {pin: ~}}
                             ^ error type-mismatch
        --- schema.yaml
        properties:
          pin: {$ref: "types.json#/text"}
          either: {anyOf: [{type: string}, {type: integer}]}
          level: {enum: [1, 2]}
          child: {$ref: "#"}
        patternProperties: {"^x-": {type: boolean}}
        additionalProperties: {type: string}
        --- types.json
        {"text": {"type": "string"}}
        "##,
    );
}

#[test]
fn a_missing_or_broken_schema_is_one_finding() {
    check(
        r#"
        --- missing.yaml
        # yaml-language-server: $schema=gone.json
        ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ warning schema-error: no such file
        a: NO
           ^^ warning ambiguous-boolean
        ---
        b: 1
        --- broken.yaml
        # yamlens: schema=broken.json
        ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ warning schema-error: not JSON
        a: 1
        --- broken.json
        {"type":
        "#,
    );
}

#[test]
fn a_url_is_used_only_if_a_setting_maps_it() {
    let markdown = hover("# yaml-language-server: $schema=https://example.com/app.json\na: ‸1");
    assert!(markdown.contains("`https://example.com/app.json` is not used: `yamlens schemas fetch`"), "{markdown}");
    let settings = Settings {
        overrides: Overrides { schema: Some("https://example.com/app.json".into()), ..Overrides::default() },
        schema_urls: vec![("https://example.com/".into(), format!("{ROOT}/schemas").into())],
        ..Settings::default()
    };
    let files = r#"
        a: 1
           ^ error type-mismatch
        --- schemas/app.json
        {"properties": {"a": {"type": "string"}}}
    "#;
    Fixture::new(files).with(settings).check();
}
