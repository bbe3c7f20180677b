//! Selectors that match no pod.

use crate::cluster_fixtures::{SERVICE, overlay, unsettled};
use crate::common::{Fixture, check};

#[test]
fn a_selector_is_marked_if_its_pods_stand_beside_it() {
    let service = |selector: &str| SERVICE.replace("selector: {app: till}", selector);
    check(&overlay("", &service("selector: {app: shop}\n                          ^^^^ warning unmatched-selector")));
    check(&overlay("", &service("selector: {tier: till}\n                     ^^^^ warning unmatched-selector")));
    // An operator may give a running pod its role.
    check(&overlay("", &service("selector: {app: till, role: primary}")));
}

#[test]
fn a_selectors_expressions_count() {
    let budget = |selector: &str| {
        let head = "
        apiVersion: policy/v1
        kind: PodDisruptionBudget
        metadata: {name: till}
        spec:
          minAvailable: 1
          selector:";
        Fixture::new(&overlay("", &format!("{head}\n            matchExpressions:{selector}")))
    };
    budget(
        "
              - {key: app, operator: In, values: [shop, bank]}
                                                  ^^^^ warning unmatched-selector: has `app: till`",
    )
    .check();
    for (expression, count) in [
        ("operator: In, values: [shop, till]", 0),
        ("operator: NotIn, values: [shop]", 0),
        ("operator: Exists", 0),
        ("operator: NotIn, values: [till]", 1),
        ("operator: DoesNotExist", 1),
    ] {
        let fixture = budget(&format!("\n              - {{key: app, {expression}}}"));
        fixture.check();
        assert_eq!(unsettled(&fixture), count, "{expression}");
    }
}

#[test]
fn a_selector_with_nothing_in_common_may_be_for_an_operators_pods() {
    let others = "
        apiVersion: policy/v1
        kind: PodDisruptionBudget
        metadata: {name: cache}
        spec: {minAvailable: 1, selector: {matchLabels: {app: cache}}}
        ---
        apiVersion: example.com/v1
        kind: Store
        metadata: {name: sessions}";
    check(&overlay("", others));
}
