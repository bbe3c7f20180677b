//! Users' own CRDs and JSON Schemas.

use super::indented;
use crate::common::check;

const DEFINITION: &str = "
--- crd.yaml
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: carts.shop.test}
spec:
  group: shop.test
  scope: Namespaced
  names: {kind: Cart, plural: carts}
  versions:
    - name: v1
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              required: [owner]
              properties:
                owner: {type: string, pattern: '^[a-z]+$'}
                total: {type: integer, format: int32}
                extra: {type: object, x-kubernetes-preserve-unknown-fields: true}
                lines:
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [item]
                  items: {type: object, properties: {item: {type: string}}}
";

const SCHEMA: &str = r#"
--- app.json
{"additionalProperties": false, "required": ["mode"], "properties": {
  "mode": {"enum": ["fast", "safe"]},
  "tags": {"type": "array", "uniqueItems": true, "maxItems": 3},
  "hosts": {"type": "array", "minItems": 1},
  "pair": {"prefixItems": [true, true], "items": false},
  "env": {"propertyNames": {"pattern": "^[A-Z]+$"}},
  "store": {"anyOf": [{"required": ["path"]}, {"required": ["url"]}]}}}
"#;

fn check_cart(spec: &str) {
    check(&format!(
        "apiVersion: shop.test/v1\nkind: Cart\nmetadata: {{name: mine}}\n{}{DEFINITION}",
        indented(spec, 0)
    ));
}

fn check_settings(settings: &str) {
    check(&format!("# yamlens: schema=app.json\n{}{SCHEMA}", indented(settings, 0)));
}

#[test]
fn a_custom_resource_is_held_to_its_definition() {
    check_cart(
        "
        spec:
          owner: Ann
                 ^ error invalid-value: must begin with a small letter
          total: 4000000000
          extra: {anything: goes}
          lines: [{item: pear}, {item: pear}]
                                       ^^^^ error invalid-value: two items with the same `item`
          coupon: none
          ^^^^^^ warning unknown-field: in the CRD carts.shop.test, though a newer release may have it",
    );
    check_cart(
        "
        spec:
        ^^^^ error missing-field: lacks `owner`
          total: 1",
    );
}

#[test]
fn any_file_is_held_to_the_schema_that_it_names() {
    check_settings(
        "
        mode: Fast
              ^^^^ error invalid-value: did you mean `fast`?
        tags: [a, b, a]
                     ^ error invalid-value: cannot have `a` twice
        hosts: []
               ^^ error invalid-value: at least 1 item
        pair: [a, b, c]
              ^^^^^^^^^ error invalid-value: more items than it may
        env: {path: x}
              ^^^^ error invalid-value: a key of `env` must begin with a capital letter
        store: {url: x}
        colour: teal
        ^^^^^^ error unknown-field: the schema rejects this",
    );
    check_settings(
        "
        tags: {a: b}
        ^^^^ error missing-field: the document lacks `mode`
              ^^^^^^ error type-mismatch: takes a list",
    );
}
