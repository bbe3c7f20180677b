//! Definitions and references outside charts, and renaming.

use crate::common::{Fixture, apply};
use crate::{CRD, definitions, references};

const ANCHORS: &str = "a: &x 1\nb: *x\nc: &x {d: 2}\ne: [*x]\nf:\n  <<: *x\n---\ng: &x 3\nh: *x";

#[test]
fn an_alias_leads_to_the_last_anchor_of_its_name_before_it() {
    assert_eq!(definitions(&[&ANCHORS.replace("b: *x", "b: ‸*x")]), ["app.yaml:1 x"]);
    assert_eq!(definitions(&[&ANCHORS.replace("<<: *x", "<<: *x‸")]), ["app.yaml:3 x"]);
    assert_eq!(references(&[&ANCHORS.replace("c: &x", "c: &‸x")]), ["app.yaml:4 x", "app.yaml:6 x"]);
    assert!(definitions(&["a: *‸x\nb: &x 1"]).is_empty());
}

fn renamed(fixture: &str, name: &str) -> Result<String, String> {
    let (document, cursor) = Fixture::new(fixture).at_cursor();
    Ok(apply(&document.rope().to_string(), &document.rename(cursor, name)?[0].edits))
}

#[test]
fn renaming_changes_one_anchor_and_its_aliases() {
    let wanted = "a: &x 1\nb: *x\nc: &base {d: 2}\ne: [*base]\nf:\n  <<: *base\n---\ng: &x 3\nh: *x\n";
    assert_eq!(renamed(&ANCHORS.replace("[*x]", "[*‸x]"), "base").unwrap(), wanted);
    assert_eq!(renamed("a: &‸x\n  b: 1\nc: *x", "&y").unwrap(), "a: &y\n  b: 1\nc: *y\n");
}

#[test]
fn a_rename_that_would_change_a_value_is_refused() {
    let text = "a: &‸x 1\nb: &y 2\nc: *x";
    assert!(renamed(text, "y").unwrap_err().contains("already uses"));
    assert!(["", "a b", "a]", "a.b"].iter().all(|name| renamed(text, name).unwrap_err().contains("no name")));
    assert!(renamed("‸a: 1", "b").unwrap_err().contains("only an anchor"));
    assert!(renamed("a: &‸x 1\nb: \"c\" *x\n", "z").unwrap_err().contains("line 2"));
}

const OVERLAYS: &str = "
--- base/kustomization.yaml
resources: [app.yaml, missing.yaml]
configMapGenerator:
  - files: [settings=conf/a.ini]
--- base/app.yaml
apiVersion: v1
kind: Pod
--- base/conf/a.ini
x
--- prod/kustomization.yaml
resources:
  - ../base
patches:
  - path: ../base/app.yaml
";

#[test]
fn a_kustomization_and_its_files_lead_to_each_other() {
    let at = |old: &str, new: &str| OVERLAYS.replace(old, new);
    assert_eq!(definitions(&[&at("[app", "[a‸pp")]), ["base/app.yaml:1"]);
    assert_eq!(definitions(&[&at("- ../base", "- ../‸base")]), ["base/kustomization.yaml:1"]);
    assert_eq!(definitions(&[&at("settings=", "set‸tings=")]), ["base/conf/a.ini:1"]);
    assert!(definitions(&[&at("missing", "mis‸sing")]).is_empty());
    let listings = ["base/kustomization.yaml:1 app.yaml", "prod/kustomization.yaml:4 ../base/app.yaml"];
    assert_eq!(references(&[&at("kind: Pod", "kind: P‸od")]), listings);
    assert_eq!(references(&[&at("resources: [", "resour‸ces: [")]), ["prod/kustomization.yaml:2 ../base"]);
}

#[test]
fn a_resource_and_its_definition_lead_to_each_other() {
    let widget = "apiVersion: example.com/v1\nkind: Widget\nspec:\n  parts:\n    - label: a";
    let namesake = "--- other.yaml\napiVersion: other.org/v1\nkind: Widget";
    assert_eq!(definitions(&[&widget.replace("Widget", "Wid‸get"), CRD]), ["crds/widget.yaml:6 Widget"]);
    assert_eq!(definitions(&[&widget.replace("label", "la‸bel"), CRD]), ["crds/widget.yaml:18 label"]);
    assert_eq!(references(&[&CRD.replace("kind: Widget", "kind: Wid‸get"), widget, namesake]), ["app.yaml:2 Widget"]);
}

const FLUX: &str = "
--- .git/HEAD
--- clusters/apps.yaml
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: shop}
spec:
  path: ./apps/shop
  postBuild:
    substitute: {APP: shop}
    substituteFrom: [{kind: Secret, name: settings}]
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: blog}
spec:
  path: ./apps/blog
  postBuild:
    substitute: {APP: blog}
--- settings/secret.yaml
apiVersion: v1
kind: Secret
metadata: {name: settings}
stringData: {DOMAIN: a.test}
--- settings/unrelated.yaml
apiVersion: v1
kind: ConfigMap
metadata: {name: unrelated}
data: {DOMAIN: b.test}
--- apps/shop/a.yaml
apiVersion: v1
kind: ConfigMap
data:
  host: ${APP}.${DOMAIN:=none} # ${APP}
  script: echo $${APP}
--- apps/blog/a.yaml
apiVersion: v1
kind: ConfigMap
data: {name: '${APP}'}
";

#[test]
fn a_flux_variable_and_its_uses_lead_to_each_other() {
    let at = |old: &str, new: &str| FLUX.replace(old, new);
    assert_eq!(definitions(&[&at("host: ${APP}", "host: ${A‸PP}")]), ["clusters/apps.yaml:7 APP"]);
    assert_eq!(definitions(&[&at("${DOMAIN", "${DOM‸AIN")]), ["settings/secret.yaml:4 DOMAIN"]);
    assert_eq!(references(&[&at("{APP: blog", "{A‸PP: blog")]), ["apps/blog/a.yaml:3 APP"]);
    assert_eq!(references(&[&at("{APP: shop", "{A‸PP: shop")]), ["apps/shop/a.yaml:4 APP"]);
    assert_eq!(references(&[&at("{DOMAIN: a", "{DOM‸AIN: a")]), ["apps/shop/a.yaml:4 DOMAIN"]);
    assert!(references(&[&at("{DOMAIN: b", "{DOM‸AIN: b")]).is_empty());
    assert_eq!(definitions(&[&at("{APP: shop", "{A‸PP: shop")]), ["apps/shop/a.yaml:4 APP"]);
}

#[test]
fn a_flux_path_leads_to_what_is_built() {
    let at = |new: &str| FLUX.replace("path: ./apps/shop", new);
    let kustomizations =
        "--- apps/shop/kustomization.yaml\nresources: []\n--- parts/tls/kustomization.yaml\nkind: Component";
    assert_eq!(definitions(&[&at("path: ./apps/sh‸op"), kustomizations]), ["apps/shop/kustomization.yaml:1"]);
    assert_eq!(definitions(&[&at("path: ./apps/sh‸op")]), ["apps/shop/a.yaml:1"]);
    let with_component = at("path: ./apps/shop\n  components: [../../parts/t‸ls]");
    assert_eq!(definitions(&[&with_component, kustomizations]), ["parts/tls/kustomization.yaml:1"]);
    assert!(definitions(&[&at("path: ./apps/no‸ne")]).is_empty());
}

#[test]
fn a_need_leads_to_its_job() {
    let workflow = "--- .github/workflows/a.yml\non: push\njobs:\n  build: {}\n  test:\n    needs: [bu‸ild]";
    assert_eq!(definitions(&[workflow]), [".github/workflows/a.yml:3 build"]);
}
