//! Definitions, references, hovers and completion for the names of objects, keys and ports.

use crate::{assert_completes, at, definitions, hover, labels, references};

pub(crate) const SHOP: &str = "
--- base/kustomization.yaml
resources: [app.yaml, settings.yaml, service.yaml]
--- base/settings.yaml
apiVersion: v1
kind: ConfigMap
metadata: {name: settings}
data: {LEVEL: debug, REGION: north}
--- base/app.yaml
apiVersion: apps/v1
kind: Deployment
metadata: {name: shop}
spec:
  template:
    metadata: {labels: {app: shop}}
    spec:
      containers:
        - name: shop
          ports: [{name: web, containerPort: 8080}]
          readinessProbe: {httpGet: {port: web}}
          image: shop
          env:
            - valueFrom:
                configMapKeyRef:
                  name: settings
                  key: LEVEL
--- base/service.yaml
apiVersion: v1
kind: Service
metadata: {name: front}
spec:
  selector: {app: shop}
  ports: [{name: http, port: 80, targetPort: web}]
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: door}
spec:
  defaultBackend:
    service: {name: front, port: {name: http}}
--- prod/kustomization.yaml
namePrefix: prod-
resources: [../base]
patches:
  - path: level.yaml
  - target: {kind: ConfigMap, name: settings}
    patch: |-
      - {op: replace, path: /data/REGION, value: south}
--- prod/level.yaml
apiVersion: v1
kind: ConfigMap
metadata: {name: 'settings'}
data: {LEVEL: warning}
";

#[test]
fn a_reference_leads_to_its_object_key_or_port() {
    assert_eq!(definitions(&[&at(SHOP, "  name: sett‸ings\n")]), ["base/settings.yaml:3 settings"]);
    assert_eq!(definitions(&[&at(SHOP, "key: LE‸VEL")]), ["prod/level.yaml:4 LEVEL", "base/settings.yaml:4 LEVEL"]);
    assert_eq!(definitions(&[&at(SHOP, "targetPort: w‸eb")]), ["base/app.yaml:10 web"]);
    assert_eq!(definitions(&[&at(SHOP, "{port: w‸eb")]), ["base/app.yaml:10 web"]);
    assert_eq!(definitions(&[&at(SHOP, "selector: {app: sh‸op")]), ["base/app.yaml:3 shop"]);
    assert!(definitions(&[&SHOP.replace("  name: settings\n", "  name: no‸ne\n")]).is_empty());
}

#[test]
fn a_patch_and_its_target_lead_to_the_object() {
    assert_eq!(definitions(&[&at(SHOP, "'sett‸ings'")]), ["base/settings.yaml:3 settings"]);
    assert_eq!(definitions(&[&at(SHOP, "ConfigMap, name: sett‸ings")]), ["base/settings.yaml:3 settings"]);
}

#[test]
fn a_declaration_lists_its_users() {
    let users = ["base/app.yaml:16 settings", "prod/kustomization.yaml:5 settings", "prod/level.yaml:3 'settings'"];
    assert_eq!(references(&[&at(SHOP, "{name: sett‸ings}")]), users);
    assert_eq!(references(&[&at(SHOP, "LE‸VEL: debug")]), ["base/app.yaml:17 LEVEL"]);
    assert_eq!(references(&[&at(SHOP, "{name: w‸eb")]), ["base/app.yaml:11 web", "base/service.yaml:6 web"]);
    assert_eq!(references(&[&at(SHOP, "{name: sh‸op}")]), ["base/service.yaml:5 selector"]);
}

#[test]
fn a_hover_has_the_keys_or_ports_and_no_values() {
    let text = hover(&[&at(SHOP, "  name: sett‸ings\n")]);
    let link = "[`prod-settings`](file:///project/base/settings.yaml#L3)";
    assert!(text.contains(&format!("It names the ConfigMap {link}. Its keys are `LEVEL` and `REGION`.")), "{text}");
    assert!(!text.contains("warning"), "{text}");
    assert!(hover(&[&at(SHOP, "{name: fr‸ont, port")]).contains("Its ports are `http` and `80`."));
}

#[test]
fn names_keys_and_ports_are_completed() {
    assert_eq!(labels(&[&SHOP.replace("  name: settings\n", "  name: ‸\n")]), ["settings"]);
    assert_eq!(labels(&[&SHOP.replace("key: LEVEL", "key: R‸")]), ["LEVEL", "REGION"]);
    assert_eq!(labels(&[&SHOP.replace("targetPort: web", "targetPort: ‸")]), ["8080", "web"]);
    assert_eq!(labels(&[&SHOP.replace("port: {name: http}", "port: {name: ‸}")]), ["http"]);
    assert_eq!(labels(&[&SHOP.replace("port: {name: http}", "port: {number: ‸}")]), ["80"]);
    let quoted = SHOP.replace("REGION: north", "'NO': north").replace("key: LEVEL", "key: ‸");
    assert_completes(&[&quoted], "NO", "key: \"NO\"‸");
}

pub(crate) const CLUSTER: &str = "
--- clusters/apps.yaml
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: config}
spec:
  path: ./apps/config
  sourceRef: {kind: GitRepository, name: flux-system}
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: shop}
spec:
  path: ./apps/shop
  sourceRef: {kind: GitRepository, name: flux-system}
  dependsOn: [{name: config}]
  postBuild:
    substitute: {APP: shop}
    substituteFrom: [{kind: ConfigMap, name: vars}]
  patches:
    - patch: |
        apiVersion: v1
        kind: Pod
        metadata: {name: shop}
        spec:
          volumes: [{name: a, configMap: {name: live-settings}}]
--- apps/config/kustomization.yaml
namePrefix: live-
resources: [settings.yaml]
--- apps/config/settings.yaml
apiVersion: v1
kind: ConfigMap
metadata: {name: settings}
data: {a: b}
--- clusters/vars.yaml
apiVersion: v1
kind: ConfigMap
metadata: {name: vars}
data: {DOMAIN: a.test}
--- apps/shop/pod.yaml
apiVersion: v1
kind: Pod
metadata: {name: shop}
spec:
  hostname: ${DOMAIN}
";

#[test]
fn an_object_of_another_deployment_is_offered_by_its_final_name() {
    assert_eq!(labels(&[&CLUSTER.replace("{name: live-settings}", "{name: ‸}")]), ["live-settings"]);
    assert_eq!(labels(&[&CLUSTER.replace("[{name: config}]", "[{name: ‸}]")]), ["config"]);
}

#[test]
fn flux_variables_are_completed() {
    let typed = |text: &str| CLUSTER.replace("${DOMAIN}", text);
    assert_eq!(labels(&[&typed("a.${‸")]), ["APP", "DOMAIN"]);
    assert_completes(&[&typed("${DO‸")], "DOMAIN", "hostname: ${DOMAIN}‸");
    assert_completes(&[&typed("${A‸:=x}")], "APP", "hostname: ${APP‸:=x}");
    assert!(labels(&[&typed("$${‸")]).is_empty());
}
