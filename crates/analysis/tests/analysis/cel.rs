//! The CEL rules of CRDs, and the lines that stand in for them where only the catalogue is at hand.

use crate::common::check;

/// A CRD for `Shelf` whose `spec` has these rules and properties, and then the start of a shelf.
fn shelf(rules: &[&str], properties: &str) -> String {
    let rules: Vec<String> = rules.iter().map(|rule| format!("{{{rule}}}")).collect();
    format!(
        "
        --- crd.yaml
        apiVersion: apiextensions.k8s.io/v1
        kind: CustomResourceDefinition
        metadata: {{name: shelves.example.com}}
        spec:
          group: example.com
          scope: Namespaced
          names: {{kind: Shelf, plural: shelves}}
          versions:
            - name: v1
              served: true
              storage: true
              schema:
                openAPIV3Schema:
                  type: object
                  properties:
                    spec:
                      type: object
                      x-kubernetes-validations: [{}]
                      properties: {{{properties}}}",
        rules.join(", ")
    )
}

/// A file with a shelf. `spec` goes on from that key.
fn object(file: &str, spec: &str) -> String {
    format!(
        "
        --- {file}
        apiVersion: example.com/v1
        kind: Shelf
        metadata: {{name: top}}
        spec:{spec}"
    )
}

const ORDERED: &str = r#"rule: "self.min <= self.max", message: "min may not be above max""#;
const RANGE: &str = "min: {type: integer}, max: {type: integer, default: 5}, note: {type: string}";

#[test]
fn a_broken_rule_gives_its_message_with_the_defaults_filled_in() {
    let broken = "
        ^^^^ error invalid-value: min may not be above max
          min: 9";
    let with_null = format!("{broken}\n          max:");
    let files = [object("a.yaml", broken), object("b.yaml", &with_null), object("c.yaml", " {min: 9, max: 9}")];
    check(&(shelf(&[ORDERED], RANGE) + &files.concat()));
}

#[test]
fn a_rule_may_name_its_field_and_compute_its_message() {
    let rule = r#"rule: "self.min <= self.max", fieldPath: .min, messageExpression: "'at most ' + string(self.max)""#;
    let spec = "
          min: 9
               ^ error invalid-value: at most 5";
    check(&(shelf(&[rule], RANGE) + &object("a.yaml", spec)));
}

#[test]
fn only_a_rule_that_reads_an_unknown_value_or_the_old_object_is_skipped() {
    let beside = "
        ^^^^ error invalid-value
          min: 9
          note: ${NOTE}";
    let files = object("a.yaml", beside) + &object("b.yaml", "\n          min: 9\n          max: ${MAX}");
    check(&(shelf(&[ORDERED, r#"rule: "self.min != oldSelf.min && false""#], RANGE) + &files));
}

#[test]
fn a_value_that_the_schema_refuses_has_that_finding_alone() {
    let rule = r#"rule: "has(self.note) && self.min > 0""#;
    let misspelt = "
          min: 1
          notes: a
          ^^^^^ error unknown-field";
    let mistyped = "
          note: a
          min: none
               ^^^^ error type-mismatch";
    check(&(shelf(&[rule], RANGE) + &object("a.yaml", misspelt) + &object("b.yaml", mistyped)));
}

#[test]
fn a_patch_is_not_judged_but_the_object_that_it_makes_is() {
    let overlay = |name: &str, max: &str| {
        let kustomization = format!(
            "
        --- {name}/kustomization.yaml
        resources: [../base]
        patches: [{{path: patch.yaml}}]"
        );
        kustomization + &object(&format!("{name}/patch.yaml"), max)
    };
    let base = "
        --- base/kustomization.yaml
        resources: [shelf.yaml]"
        .to_owned()
        + &object("base/shelf.yaml", " {min: 1, max: 20}");
    let too_high = "
          min: 30
          ^^^ error invalid-value: min may not be above max";
    let files = [shelf(&[ORDERED], RANGE), base, overlay("good", "\n          min: 9"), overlay("bad", too_high)];
    check(&files.concat());
}

#[test]
fn kubernetes_functions_and_types_are_there() {
    let rules = [
        r#"rule: "quantity(self.size).isLessThan(quantity('1Gi'))""#,
        r#"rule: "self.wait < duration('1h')""#,
        r#"rule: "isIP(self.address) && self.address.split('.').size() == 4""#,
        r#"rule: "self.?extra.depth.orValue(1) == 1""#,
        r#"rule: "type(self.port) == string ? self.port.matches('^[a-z]+$') : self.port > 0""#,
        r#"rule: "size(self.__namespace__) == 3 && self.a__dash__b * 2.0 == 4.0""#,
    ];
    let properties = "size: {type: string}, wait: {type: string, format: duration}, address: {type: string}, \
                      extra: {type: object, properties: {depth: {type: integer}}}, namespace: {type: string}, \
                      port: {x-kubernetes-int-or-string: true}, a-b: {type: number}";
    let sound = "size: 512Mi, wait: 30m, address: 10.0.0.1, port: web, namespace: äöü, a-b: 2";
    let mut files = object("sound.yaml", &format!(" {{{sound}}}"));
    let slips = [
        ("512Mi", "2Gi"),
        ("30m", "90m"),
        ("10.0.0.1", "ten"),
        ("port: web", "extra: {depth: 2}, port: web"),
        ("web", "0"),
        ("äöü", "äö"),
    ];
    for (index, (right, wrong)) in slips.into_iter().enumerate() {
        let entries = sound.replace(right, wrong).replace(", ", "\n          ");
        files += &object(&format!("{index}.yaml"), &format!("\n        ^^^^ error invalid-value\n          {entries}"));
    }
    check(&(shelf(&rules, properties) + &files));
}

#[test]
fn a_rule_that_cannot_be_evaluated_is_counted() {
    let cubed = "self.items.all(a, self.items.all(b, self.items.all(c, a + b + c >= 0)))";
    let doubled = format!("['ab']{}.size() == 0", ".map(x, x + x)".repeat(20));
    let items = format!("\n          items: [{}]", ["1"; 200].join(", "));
    for (rule, why) in [
        ("self.items.", "has syntax that yamlens cannot read"),
        ("self.items.isTidy()", "uses `isTidy`"),
        ("self.min > 0", "reads `min`, which is not there"),
        (cubed, "takes too many steps"),
        (&doubled, "takes too many steps"),
    ] {
        let crd = shelf(
            &[&format!("rule: \"{rule}\"")],
            "min: {type: integer}, items: {type: array, items: {type: integer}}",
        );
        check(&(crd + &object("a.yaml", &format!("\n        ^^^^ hint not-checked: {why}{items}"))));
    }
}

#[test]
fn a_json_schema_that_was_made_from_a_crd_keeps_its_rules() {
    check(
        r#"
        --- shelf.json
        {"properties": {"spec": {"x-kubernetes-validations": [{"rule": "self.min < 5", "message": "too many"}]}}}
        --- a.yaml
        # yaml-language-server: $schema=shelf.json
        apiVersion: example.com/v1
        kind: Shelf
        metadata: {name: top}
        spec:
        ^^^^ error invalid-value: too many
          min: 9"#,
    );
}

#[test]
fn the_catalogue_knows_the_commonest_rules_of_gateway_api_and_flux() {
    check(
        "
        apiVersion: gateway.networking.k8s.io/v1
        kind: HTTPRoute
        metadata: {name: shop}
        spec:
          rules:
            - matches:
              ^^^^^^^ warning invalid-value: must have at most 1 item
                - path: {value: /a}
                - path: {value: b}
                                ^ warning invalid-value
              filters:
                - type: URLRewrite
                  urlRewrite: {path: {type: ReplacePrefixMatch, replacePrefixMatch: ''}}
              backendRefs:
                - name: shop
                  ^^^^ warning missing-field: `port`
                - {name: bucket, group: example.com, kind: Bucket}
        ---
        apiVersion: helm.toolkit.fluxcd.io/v2
        kind: HelmRelease
        metadata: {name: shop}
        spec:
        ^^^^ warning missing-field: `chart` or `chartRef`
          interval: 1h",
    );
}

#[test]
fn a_crd_at_hand_replaces_those() {
    let crd = shelf(&[], "interval: {type: string}")
        .replace("example.com", "helm.toolkit.fluxcd.io")
        .replace("Shelf", "HelmRelease")
        .replace("name: v1", "name: v2");
    let release = "
        --- release.yaml
        apiVersion: helm.toolkit.fluxcd.io/v2
        kind: HelmRelease
        metadata: {name: shop}
        spec: {interval: 1h}";
    check(&(crd + release));
}
