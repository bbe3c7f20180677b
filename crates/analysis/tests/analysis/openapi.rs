use crate::common::{check, check_fix};

#[test]
fn values_have_the_type_that_is_stated_beside_them() {
    check(
        r#"
        openapi: 3.0.3
        info: {version: 1.0}
                        ^^^ warning lost-text
        paths:
          /a: {get: {responses: {200: {}, default: {}}}}
                                 ^^^ hint key-changes: OpenAPI asks for a string here
        components:
          schemas:
            Country: {type: string, enum: [SE, NO, null]}
                                               ^^ warning ambiguous-boolean: takes a string
            Level: {type: string, enum: [1], example: 12}
                                         ^ warning type-mismatch
            Size: {type: integer, default: "10"}
                                           ^^^^ warning type-mismatch
            Release: {type: [string, "null"], examples: [1.10]}
                                                         ^^^^ warning lost-text
            Either: {type: [string, integer], enum: [1]}
            Price: {type: number, example: 2.50}
        "#,
    );
}

#[test]
fn a_bound_stays_a_number() {
    check_fix("openapi: 3.1.0\na: {minimum: 1e-3}", "openapi: 3.1.0\na: {minimum: 0.001}");
}

#[test]
fn the_stated_type_makes_a_fix_safe() {
    check_fix(
        "swagger: 2.0\nparameters: {a: {type: string, enum: [NO], required: yes}}",
        "swagger: \"2.0\"\nparameters: {a: {type: string, enum: [\"NO\"], required: true}}",
    );
}

#[test]
fn the_files_that_a_description_pulls_in_are_part_of_it() {
    check(
        r#"
        --- api/main.yaml
        openapi: 3.1.0
        paths: {/a: {$ref: "paths/a.yaml#/get"}}
        --- api/paths/a.yaml
        get:
          responses:
            default:
              $ref: ../../models/switch.yml
        --- models/switch.yml
        type: string
        default: off
                 ^^^ warning ambiguous-boolean: takes a string
        not: {$ref: ../api/paths/a.yaml}
        --- models/unused.yml
        type: string
        default: off
                 ^^^ hint ambiguous-boolean
        "#,
    );
}

#[test]
fn an_example_may_be_a_bare_date_or_have_an_exponent() {
    check(
        "
        openapi: 3.1.0
        info: {version: 2024-06-01}
                        ^^^^^^^^^^ warning ambiguous-timestamp
        a: {type: string, example: 2024-06-01}
                                   ^^^^^^^^^^ hint ambiguous-timestamp
        b: {type: number, example: 5e-06}
                                   ^^^^^ hint ambiguous-number
        c: {type: string, example: 52e1770}
                                   ^^^^^^^ warning lost-text
        ",
    );
}

#[test]
fn a_coordinate_is_only_a_hint() {
    check(
        "
        openapi: 3.1.0
        point: {required: [x, y]}
                              ^ hint ambiguous-boolean
        ",
    );
}
