//! Files that the clusters of a repository do not deploy, or no longer do.

use crate::gitops_fixtures::{NONE, beside_cluster, findings, flux};

const WRONG: &str = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: till}\ndata: {port: 80}";

#[test]
fn a_folder_is_an_archive_if_its_name_and_the_clusters_agree() {
    for path in ["apps/archive/till/a.yaml", "apps-disabled/a.yaml", "apps/Old/a.yaml"] {
        assert_eq!(beside_cluster((path, WRONG), "apps/shop"), ["hint type-mismatch"], "{path}");
        assert_eq!(findings(&[(path, WRONG)]), ["error type-mismatch"], "{path}");
    }
    assert_eq!(beside_cluster(("apps/archive/a.yaml", WRONG), "apps/archive"), ["error type-mismatch"]);
    assert_eq!(beside_cluster(("apps/golden/a.yaml", WRONG), "apps/shop"), ["warning type-mismatch"]);
    assert_eq!(findings(&[(".archive/a.yaml", WRONG)]), ["hint type-mismatch"]);
}

#[test]
fn an_empty_kustomization_matters_only_if_it_may_be_built() {
    let empty = ("apps/till/kustomization.yaml", "kind: Kustomization\nresources:\n# - till.yaml");
    assert_eq!(beside_cluster(empty, "apps/shop"), ["hint build-failure"]);
    assert_eq!(findings(&[empty]), ["error build-failure"]);
}

#[test]
fn a_definition_that_is_no_longer_deployed_judges_nothing() {
    let definition = "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\n\
                      metadata: {name: tills.shop.example}\nspec:\n  group: shop.example\n  scope: Namespaced\n  \
                      names: {kind: Till, plural: tills}\n  versions:\n    - name: v1\n      served: true\n      \
                      storage: true\n      schema:\n        openAPIV3Schema:\n          type: object\n          \
                      properties: {spec: {type: object, properties: {float: {type: integer}}}}";
    let listing = |entry: &str| {
        findings(&[
            ("apps/till.yaml", "apiVersion: shop.example/v1\nkind: Till\nmetadata: {name: a}\nspec: {drawers: 2}"),
            ("apps/kustomization.yaml", &format!("resources:\n- till.yaml\n{entry}")),
            ("operator/kustomization.yaml", "resources: [definition.yaml]"),
            ("operator/definition.yaml", definition),
        ])
    };
    assert_eq!(listing("- ../operator"), ["warning unknown-field"]);
    assert_eq!(listing("# - ../operator"), NONE);
}

#[test]
fn an_operator_that_is_commented_out_syncs_nothing() {
    let instance = "instance:\n  sync: {url: 'https://git.example/a', path: flux/next}";
    let label = "apiVersion: v1\nkind: Namespace\nmetadata:\n  name: shop\n  labels: {open: true}";
    let listing = |entry: &str| {
        findings(&[
            ("flux/next/shop.yaml", label),
            ("system/kustomization.yaml", &format!("resources:\n- other.yaml\n{entry}")),
            ("system/instance/app/values.yaml", instance),
        ])
    };
    // Flux drops such labels, where kubectl is refused.
    assert_eq!(listing("- instance/ks.yaml"), ["warning type-mismatch"]);
    assert_eq!(listing("# - instance/ks.yaml"), ["error type-mismatch"]);
}

#[test]
fn a_retired_deployment_has_no_say_in_a_file_that_is_still_in_use() {
    let with = |folder: &str| {
        let settings = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: web}\ndata:\n  host: web.${DOMAIN}";
        let current = flux("web", "./apps/web", "  postBuild: {substitute: {DOMAIN: example}}");
        let earlier = flux("web", "./apps/web", "  postBuild: {substitute: {ZONE: north}}");
        let path = format!("{folder}/web.yaml");
        findings(&[("apps/web/a.yaml", settings), ("north/web.yaml", &current), (&path, &earlier)])
    };
    assert_eq!(with("south"), ["warning changed-by-flux"]);
    assert_eq!(with(".archive"), NONE);
}

#[test]
fn a_cluster_that_another_has_commented_out_is_retired() {
    let with = |entry: &str| {
        findings(&[
            ("private/till/a.yaml", WRONG),
            ("private/apps/till.yaml", &flux("till", "./private/till", "")),
            ("fleet/private.yaml", &flux("private", "./private/apps", "")),
            ("fleet/shop.yaml", &flux("shop", "./shop", "")),
            ("fleet/kustomization.yaml", &format!("resources:\n- shop.yaml\n{entry}")),
            ("shop/a.yaml", "apiVersion: v1\nkind: Namespace\nmetadata: {name: shop}"),
            ("cluster/root.yaml", &flux("root", "./fleet", "")),
        ])
    };
    assert_eq!(with("- private.yaml"), ["error type-mismatch"]);
    assert_eq!(with("# - private.yaml"), ["hint type-mismatch"]);
}

#[test]
fn what_no_cluster_deploys_is_judged_more_mildly() {
    let broken = "resources: [gone.yaml]";
    assert_eq!(beside_cluster(("apps/till/kustomization.yaml", broken), "apps/shop"), ["hint missing-file"]);
    assert_eq!(beside_cluster(("apps/till/kustomization.yaml", broken), "apps/till"), ["warning missing-file"]);
    assert_eq!(beside_cluster(("bootstrap/kustomization.yaml", broken), "apps/shop"), ["warning missing-file"]);
    assert_eq!(beside_cluster(("apps/till/a.yaml", WRONG), "apps/shop"), ["warning type-mismatch"]);
    assert_eq!(beside_cluster(("docs/till/a.yaml", WRONG), "apps/shop"), ["warning type-mismatch"]);
    let excerpt = "apiVersion: v1\nkind: Pod\nmetadata: {name: till}\nspec: {containers: [{image: till}]}";
    assert_eq!(beside_cluster(("apps/till/a.yaml", excerpt), "apps/shop"), ["warning missing-field"]);
    assert_eq!(beside_cluster(("docs/till/a.yaml", excerpt), "apps/shop"), ["hint missing-field"]);
    assert_eq!(findings(&[("docs/till/a.yaml", WRONG)]), ["error type-mismatch"]);
}

#[test]
fn a_cluster_that_is_only_an_example_says_nothing_of_the_other_files() {
    let found = findings(&[
        ("config/samples/a.yaml", WRONG),
        ("examples/flux/root.yaml", &flux("root", "./examples/fleet", "")),
        ("examples/fleet/shop.yaml", &flux("shop", "./examples/fleet", "")),
    ]);
    assert_eq!(found, ["error type-mismatch"]);
}

#[test]
fn what_a_command_applies_is_in_use() {
    let with = |command: &str| {
        findings(&[
            ("tools/till/a.yaml", WRONG),
            ("cluster/root.yaml", &flux("root", "./fleet", "")),
            ("fleet/shop.yaml", &flux("shop", "./fleet", "")),
            ("deploy.sh", command),
        ])
    };
    assert_eq!(with("kubectl apply -f ./tools/till/"), ["error type-mismatch"]);
    assert_eq!(with("kubectl apply -f \"${TOOLS}/till/a.yaml\""), ["error type-mismatch"]);
    assert_eq!(with("kubectl apply -f tools/bank"), ["warning type-mismatch"]);
}

#[test]
fn a_cluster_that_reaches_few_declarations_says_nothing_of_the_others() {
    let others = ["a", "b", "c"].map(|name| flux(name, "./shop", "")).join("\n---\n");
    let found = findings(&[
        ("tools/a.yaml", WRONG),
        ("cluster/root.yaml", &flux("root", "./fleet", "")),
        ("fleet/shop.yaml", &flux("shop", "./shop", "")),
        ("others/all.yaml", &others),
        ("shop/a.yaml", "apiVersion: v1\nkind: Namespace\nmetadata: {name: shop}"),
    ]);
    assert_eq!(found, ["error type-mismatch"]);
}

#[test]
fn what_only_a_retired_deployment_reads_is_a_leftover() {
    let with = |folder: &str| {
        findings(&[
            ("apps/till/kustomization.yaml", "resources: [../till]"),
            (&format!("{folder}/till.yaml"), &flux("till", "./apps/till", "")),
            ("cluster/root.yaml", &flux("root", "./fleet", "")),
            ("fleet/shop.yaml", &flux("shop", "./shop", "")),
            ("shop/a.yaml", "apiVersion: v1\nkind: Namespace\nmetadata: {name: shop}"),
        ])
    };
    assert_eq!(with("fleet"), ["error build-failure"]);
    assert_eq!(with("disabled"), ["warning build-failure"]);
}

#[test]
fn a_removed_version_is_a_sign_of_disuse_in_a_leftover() {
    let old = "apiVersion: rbac.authorization.k8s.io/v1beta1\nkind: Role\nmetadata: {name: till}\nrules: []";
    assert_eq!(beside_cluster(("apps/till/a.yaml", old), "apps/till"), ["warning unknown-kind"]);
    assert_eq!(beside_cluster(("apps/till/a.yaml", old), "apps/shop"), ["hint unknown-kind"]);
}

#[test]
fn documentation_is_only_shown_where_much_else_is_deployed() {
    let with = |count: usize| {
        let declared: Vec<String> = (0..count).map(|number| flux(&format!("shop-{number}"), "./shop", "")).collect();
        findings(&[("docs/a.yaml", WRONG), ("fleet/all.yaml", &declared.join("\n---\n"))])
    };
    assert_eq!(with(1), ["error type-mismatch"]);
    assert_eq!(with(5), ["warning type-mismatch"]);
}

#[test]
fn a_retired_cluster_alone_makes_no_leftovers() {
    let found = findings(&[
        ("shop/a.yaml", WRONG),
        (".archive/root.yaml", &flux("root", "./fleet", "")),
        ("fleet/shop.yaml", &flux("shop", "./shop", "")),
    ]);
    assert_eq!(found, ["error type-mismatch"]);
}
