//! The examples in the rules' manuals.

use yamlens_analysis::RULES;

use crate::common::{EVERYTHING, Fixture};

/// An example's file, with the other files that its rule needs.
fn example(rule: &str, name: &str, text: &str) -> Fixture {
    let mut fixture = Fixture::of_file(name, text);
    if ["broken-action", "unread-key"].contains(&rule) {
        let chart =
            "--- Chart.yaml\n--- values.yaml\nautoMount: true\n--- templates/a.yaml\na: {{ .Values.autoMount }}";
        fixture = fixture.and(chart);
    }
    if rule == "unmatched-image" {
        let pod = "--- till.yaml\n{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a, image: shop/till}]}}";
        fixture = fixture.and(pod);
    }
    if rule == "duplicate-object" {
        let flux = |name: &str| {
            let spec = format!("{{path: ./{name}, sourceRef: {{kind: GitRepository, name: flux-system}}}}");
            format!(
                "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {{name: {name}}}\nspec: {spec}\n"
            )
        };
        let other = "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings, namespace: shop}}";
        let files = format!("--- sync.yaml\n{}---\n{}--- shop/settings.yaml\n{other}", flux("shop"), flux("tools"));
        fixture = fixture.and(&files);
    }
    fixture
}

#[test]
fn every_example_breaks_its_rule_alone_and_its_cure_is_clean() {
    for rule in RULES {
        let [name, wrong, right] = rule.example;
        let rules =
            |text| example(rule.name, name, text).findings(0).iter().map(|found| found.rule).collect::<Vec<_>>();
        assert_eq!(rules(wrong), [rule.name]);
        assert_eq!(rules(right), [""; 0], "{}", rule.name);
    }
}

/// The rules whose example only its author can mend.
const WITHOUT_FIX: &[&str] = &[
    "broken-action",
    "build-failure",
    "dependency-cycle",
    "duplicate-object",
    "flink-comment",
    "flink-nested-key",
    "invalid-directive",
    "helm-versions",
    "invalid-json",
    "missing-file",
    "not-checked",
    "quotes-lost",
    "schema-error",
    "schema-not-fetched",
    "syntax-error",
    "unmatched-patch",
];

#[test]
fn where_an_example_has_a_fix_it_gives_the_cure() {
    for rule in RULES {
        let [name, wrong, right] = rule.example;
        let fixed = &example(rule.name, name, wrong).fixed(EVERYTHING).files[0].text;
        assert_eq!(fixed, if WITHOUT_FIX.contains(&rule.name) { wrong } else { right }, "{}", rule.name);
    }
}
