//! Renaming objects, keys and ports across files.

use crate::objects::{CLUSTER, SHOP};
use crate::{at, changed_lines, files};

/// The lines that change, which are the same with either line end.
#[track_caller]
fn renamed(fixture: &str, name: &str) -> Result<Vec<String>, String> {
    let [plain, crlf] = ["\n", "\r\n"].map(|line_end| {
        let fixture = crate::with_line_ends(files(&[fixture]), line_end);
        let (document, cursor) = fixture.at_cursor();
        Ok(changed_lines(&document.rename(cursor, name)?, &fixture))
    });
    assert_eq!(plain, crlf);
    plain
}

#[track_caller]
fn assert_refused(fixture: &str, name: &str, reason: &str) {
    let why = renamed(fixture, name).unwrap_err();
    assert!(why.contains(reason), "{why}");
}

#[test]
fn an_object_is_renamed_from_any_of_its_places() {
    let wanted = [
        "base/settings.yaml: metadata: {name: options}",
        "base/app.yaml: name: options",
        "prod/kustomization.yaml: - target: {kind: ConfigMap, name: options}",
        "prod/level.yaml: metadata: {name: 'options'}",
    ];
    for place in ["{name: sett‸ings}", "  name: sett‸ings\n", "'sett‸ings'", "ConfigMap, name: sett‸ings"] {
        assert_eq!(renamed(&at(SHOP, place), "options").unwrap(), wanted, "{place}");
    }
    assert_eq!(renamed(&at(SHOP, "do‸or"), "gate").unwrap(), ["base/service.yaml: metadata: {name: gate}"]);
}

#[test]
fn a_key_is_renamed_in_patches_too() {
    let wanted = [
        "base/settings.yaml: data: {DETAIL: debug, REGION: north}",
        "base/app.yaml: key: DETAIL",
        "prod/level.yaml: data: {DETAIL: warning}",
    ];
    assert_eq!(renamed(&at(SHOP, "key: LE‸VEL"), "DETAIL").unwrap(), wanted);
    let wanted = [
        "base/settings.yaml: data: {LEVEL: debug, AREA: north}",
        "prod/kustomization.yaml: - {op: replace, path: /data/AREA, value: south}",
    ];
    assert_eq!(renamed(&at(SHOP, "REG‸ION: north"), "AREA").unwrap(), wanted);
}

#[test]
fn a_port_is_renamed_in_probes_services_and_backends() {
    let wanted = [
        "base/app.yaml: ports: [{name: api, containerPort: 8080}]",
        "base/app.yaml: readinessProbe: {httpGet: {port: api}}",
        "base/service.yaml: ports: [{name: http, port: 80, targetPort: api}]",
    ];
    assert_eq!(renamed(&at(SHOP, "{port: w‸eb"), "api").unwrap(), wanted);
    let wanted = [
        "base/service.yaml: ports: [{name: plain, port: 80, targetPort: web}]",
        "base/service.yaml: service: {name: front, port: {name: plain}}",
    ];
    assert_eq!(renamed(&at(SHOP, "{name: ht‸tp, port"), "plain").unwrap(), wanted);
}

const GENERATED: &str = "
--- base/kustomization.yaml
resources: [pod.yaml]
--- base/pod.yaml
apiVersion: v1
kind: Pod
metadata: {name: shop}
spec:
  volumes:
    - name: settings
      configMap: {name: settings, items: [{key: a.ini, path: x}, {key: MODE, path: y}]}
--- live/kustomization.yaml
resources: [../base]
configMapGenerator:
  - {name: settings, files: [a.ini], literals: [MODE=fast]}
--- live/a.ini
x
--- test/kustomization.yaml
resources: [../base]
configMapGenerator:
  - {name: settings, files: [a.ini=b.ini], envs: [b.env]}
--- test/b.ini
x
--- test/b.env
MODE=slow
";

#[test]
fn a_reference_in_a_base_takes_the_generator_of_each_overlay_along() {
    let wanted = [
        "base/pod.yaml: configMap: {name: options, items: [{key: a.ini, path: x}, {key: MODE, path: y}]}",
        "live/kustomization.yaml: - {name: options, files: [a.ini], literals: [MODE=fast]}",
        "test/kustomization.yaml: - {name: options, files: [a.ini=b.ini], envs: [b.env]}",
    ];
    assert_eq!(renamed(&at(GENERATED, "{name: sett‸ings, files"), "options").unwrap(), wanted);
}

#[test]
fn the_keys_of_generators_are_renamed() {
    let lines = renamed(&at(GENERATED, "MO‸DE=fast"), "PACE").unwrap();
    assert_eq!(
        lines[1..],
        ["live/kustomization.yaml: - {name: settings, files: [a.ini], literals: [PACE=fast]}", "test/b.env: PACE=slow"]
    );
    let wanted = [
        "live/kustomization.yaml: - {name: settings, files: [c.ini=a.ini], literals: [MODE=fast]}",
        "test/kustomization.yaml: - {name: settings, files: [c.ini=b.ini], envs: [b.env]}",
    ];
    assert_eq!(renamed(&at(GENERATED, "key: a.‸ini"), "c.ini").unwrap()[1..], wanted);
}

#[test]
fn a_prefixed_name_in_an_inline_patch_keeps_its_prefix() {
    let wanted = [
        "clusters/apps.yaml: volumes: [{name: a, configMap: {name: live-options}}]",
        "apps/config/settings.yaml: metadata: {name: options}",
    ];
    let fixture = at(CLUSTER, "live-sett‸ings");
    assert_eq!(renamed(&fixture, "options").unwrap(), wanted);
    let (document, cursor) = files(&[&fixture]).at_cursor();
    assert_eq!(document.rope().byte_slice(document.renameable(cursor).unwrap().unwrap()), "settings");
}

#[test]
fn a_flux_kustomization_and_a_variable_are_renamed() {
    let wanted = ["clusters/apps.yaml: metadata: {name: values}", "clusters/apps.yaml: dependsOn: [{name: values}]"];
    assert_eq!(renamed(&at(CLUSTER, "{name: con‸fig}"), "values").unwrap(), wanted);
    let wanted = ["clusters/vars.yaml: data: {ZONE: a.test}", "apps/shop/pod.yaml: hostname: ${ZONE}"];
    assert_eq!(renamed(&at(CLUSTER, "{DOM‸AIN: a"), "ZONE").unwrap(), wanted);
}

#[test]
fn a_reference_that_a_patch_replaces_is_renamed_too() {
    let fixture = "
--- base/kustomization.yaml
resources: [all.yaml]
--- base/all.yaml
apiVersion: v1
kind: Secret
metadata: {name: lo‸gin}
---
apiVersion: v1
kind: Pod
metadata: {name: a}
spec: {containers: [{name: a, envFrom: [{secretRef: {name: login}}]}]}
--- prod/kustomization.yaml
resources: [../base]
patches:
  - target: {kind: Pod}
    patch: '[{op: remove, path: /spec/containers/0/envFrom}]'
";
    assert!(renamed(fixture, "pass").unwrap()[1].contains("secretRef: {name: pass}"));
}

const COPIED: &str = "
--- kustomization.yaml
resources: [all.yaml]
replicas:
  - {name: shop, count: 3}
vars:
  - {name: REGION, objref: {apiVersion: v1, kind: ConfigMap, name: settings}, fieldref: {fieldPath: data.AREA}}
replacements:
  - source: {kind: ConfigMap, name: settings, fieldPath: data.TAG}
    targets:
      - {select: {kind: Deployment, name: shop}, fieldPaths: [spec.template.spec.containers.0.image]}
--- all.yaml
apiVersion: v1
kind: ConfigMap
metadata: {name: settings, labels: {}}
data: {TAG: till, AREA: north}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: shop, labels: {}}
spec:
  template:
    spec:
      containers: [{name: main, image: none, args: [$(REGION)]}]
";

#[test]
fn a_rename_reaches_replacements_replicas_and_vars() {
    let changed = |place: &str, name: &str| {
        let mut lines = renamed(&at(COPIED, place), name).unwrap();
        lines.retain(|line| line.starts_with("kustomization.yaml"));
        lines.iter().map(|line| line.replace("kustomization.yaml: ", "")).collect::<Vec<_>>()
    };
    let variable =
        "- {name: REGION, objref: {apiVersion: v1, kind: ConfigMap, name: settings}, fieldref: {fieldPath: data.AREA}}";
    let source = "- source: {kind: ConfigMap, name: settings, fieldPath: data.TAG}";
    let target = "- {select: {kind: Deployment, name: till}, fieldPaths: [spec.template.spec.containers.0.image]}";
    assert_eq!(changed("sh‸op, labels", "till"), ["- {name: till, count: 3}", target]);
    assert_eq!(changed("sh‸op, count", "till"), ["- {name: till, count: 3}", target]);
    assert_eq!(changed("sett‸ings, labels", "options"), [variable, source].map(|it| it.replace("settings", "options")));
    assert_eq!(changed("T‸AG: till", "IMAGE"), [source.replace("TAG", "IMAGE")]);
    assert_eq!(changed("AR‸EA: north", "ZONE"), [variable.replace("AREA", "ZONE")]);
}

#[test]
fn a_name_that_is_invalid_or_taken_is_refused() {
    assert_refused(&at(SHOP, "{name: sett‸ings}"), "My Settings", "small letters");
    assert_refused(&at(SHOP, "{name: sett‸ings}"), "no", "not text to every YAML reader");
    assert_refused(&at(SHOP, "{name: w‸eb"), "a-very-long-port-name", "up to 15");
    assert_refused(&at(SHOP, "key: LE‸VEL"), "REGION", "has the name `REGION` already");
    assert_refused(&at(SHOP, "port: 8‸0,"), "81", "number");
    let two = SHOP.replace("networking.k8s.io/v1\nkind: Ingress", "v1\nkind: Service");
    assert_refused(&at(&two, "{name: fr‸ont}"), "door", "has the name `door` already");
}

#[test]
fn a_user_that_cannot_be_edited_stops_the_rename() {
    let settings = at(CLUSTER, "{name: sett‸ings}");
    let through_variable = settings.replace("APP: shop", "APP: live").replace("live-settings", "'${APP}-settings'");
    assert_refused(&through_variable, "options", "`clusters/apps.yaml:24` comes from a variable");
    let unseen = settings.replace("name: vars}]", "name: unseen}]").replace("live-settings", "'${STAGE}-settings'");
    assert_refused(&unseen, "options", "whose value is not known");

    let shop = at(SHOP, "{name: sett‸ings}");
    assert_refused(&format!("{shop}--- base/app.yaml.sig\nx"), "options", "`base/app.yaml:16` is in a signed file");
    assert_refused(
        &shop.replace("--- base/app.yaml\n", "--- base/app.yaml\n# Do not edit.\n"),
        "options",
        "generated file",
    );
    assert_refused(
        &shop.replace("[../base]", "[../base, https://example.invalid/a.yaml]"),
        "options",
        "known only in part",
    );
    let unknown_field = shop.replace("{name: door}", "{name: door, annotations: {a.test/configmap: settings}}");
    assert_refused(&unknown_field, "options", "`base/service.yaml:10` seems to name it");
    let without = GENERATED.replace("{name: settings, files: [a.ini=b.ini]", "{name: other, files: [a.ini=b.ini]");
    assert_refused(&at(&without, "{name: sett‸ings, files"), "options", "in `test`");
}

#[test]
fn a_key_that_a_program_reads_by_its_name_is_not_renamed() {
    let fixture =
        SHOP.replace("          env:\n", "          envFrom: [{configMapRef: {name: settings}}]\n          env:\n");
    assert_refused(&at(&fixture, "key: LE‸VEL"), "DETAIL", "takes all keys");
}

#[test]
fn a_rename_that_changes_more_than_the_name_is_refused() {
    let pattern = SHOP.replace("ConfigMap, name: settings", "ConfigMap, name: sett.*");
    assert_refused(&at(&pattern, "{name: sett‸ings}"), "options", "more than the name would change in the `ConfigMap`");
    let alias =
        SHOP.replace("{name: shop}", "{name: &app sh‸op}").replace("{labels: {app: shop}}", "{labels: {app: *app}}");
    assert_refused(&alias, "store", "see `base/app.yaml:6`");
}

#[test]
fn a_secret_is_renamed_where_its_maker_names_it() {
    let fixture = "
--- apps/secret.yaml
apiVersion: external-secrets.io/v1
kind: ExternalSecret
metadata: {name: login}
spec:
  target: {name: login}
--- apps/pod.yaml
apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  imagePullSecrets: [{name: lo‸gin}]
";
    let wanted = ["apps/secret.yaml: target: {name: pass}", "apps/pod.yaml: imagePullSecrets: [{name: pass}]"];
    assert_eq!(renamed(fixture, "pass").unwrap(), wanted);
    let sealed = fixture.replace("external-secrets.io/v1\nkind: External", "bitnami.com/v1alpha1\nkind: Sealed");
    assert_refused(&sealed, "pass", "seal it again");
}

const CHART: &str = "
--- chart/Chart.yaml
apiVersion: v2
name: shop
version: 1.0.0
--- chart/values.yaml
{}
--- chart/templates/settings.yaml
apiVersion: v1
kind: ConfigMap
metadata:
  name: shop-sett‸ings
--- chart/templates/pod.yaml
apiVersion: v1
kind: Pod
metadata:
  name: a
spec:
  volumes:
    - name: a
      configMap:
        name: shop-settings
";

#[test]
fn in_a_chart_a_name_is_renamed_unless_a_template_makes_it() {
    let wanted = ["chart/templates/settings.yaml: name: options", "chart/templates/pod.yaml: name: options"];
    assert_eq!(renamed(CHART, "options").unwrap(), wanted);
    let made = CHART.replace("name: shop-settings", "name: {{ .Chart.Name }}-settings");
    assert_refused(&made, "options", "`chart/templates/pod.yaml:9` is made by a template");
}

#[test]
fn the_values_of_an_unknown_chart_may_stop_a_rename() {
    let fixture = "
--- app/kustomization.yaml
resources: [all.yaml]
--- app/all.yaml
apiVersion: v1
kind: Secret
metadata: {name: shop-lo‸gin}
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: shop}
spec:
  values: {existingSecret: other}
";
    assert_eq!(renamed(fixture, "pass").unwrap(), ["app/all.yaml: metadata: {name: pass}"]);
    for name in ["shop-login", "'{{ .Release.Name }}-login'"] {
        assert_refused(&fixture.replace("other", name), "pass", "`app/all.yaml:9` seems to name it");
    }
}
