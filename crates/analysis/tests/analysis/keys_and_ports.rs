//! References to a key or a port of another object.

use crate::cluster_fixtures::{SERVICE, SETTINGS, overlay, pod};
use crate::common::{Fixture, SAFE, check, failures};

#[test]
fn keys_are_checked_in_env_in_items_and_in_sub_paths() {
    let container = "
              env: [{name: A, valueFrom: {configMapKeyRef: {name: till-settings, key: CURENCY}}}]
                                                                                      ^^^^^^^ warning missing-key-or-port
              volumeMounts: [{name: all, mountPath: /etc/a, subPath: till.ini}]
                                                                     ^^^^^^^^ warning missing-key-or-port
          volumes:
            - {name: all, configMap: {name: till-settings}}
            - {name: some, configMap: {name: till-settings, items: [{key: TAX, path: tax}]}}
                                                                          ^^^ warning missing-key-or-port";
    check(&overlay(container, SETTINGS));
}

#[test]
fn ports_are_checked_for_services_ingresses_monitors_and_addresses() {
    let container = "
              ports: [{name: web, containerPort: 7070}]
              env:
                - {name: OWN, value: \"http://till/v1\"}
                                     ^^^^^^^^^^^^^^^^ warning missing-key-or-port: has no port `80`, which is the default
                - {name: RIGHT, value: \"till.shop.svc:7070\"}
                - {name: OUTSIDE, value: \"https://till.com\"}";
    let others = "
        ---
        apiVersion: v1
        kind: Service
        metadata: {name: other}
        spec:
          selector: {app: till}
          ports: [{port: 80, targetPort: http}]
                                         ^^^^ warning missing-key-or-port: it has `web`
        ---
        apiVersion: networking.k8s.io/v1
        kind: Ingress
        metadata: {name: till}
        spec:
          defaultBackend: {service: {name: till, port: {number: 80}}}
                                                                ^^ warning missing-key-or-port: it has `7070`
        ---
        apiVersion: monitoring.coreos.com/v1
        kind: ServiceMonitor
        metadata: {name: till}
        spec:
          selector: {matchLabels: {app: till}}
          endpoints: [{port: metrics}]
                             ^^^^^^^ warning missing-key-or-port";
    check(&overlay(container, &format!("{SERVICE}{others}")));
}

#[test]
fn a_target_port_that_is_a_number_needs_an_idle_port_beside_it() {
    let marked =
        SERVICE.to_owned() + "\n                                     ^^^^ warning missing-key-or-port: it has `8080`";
    check(&overlay("\n              ports: [{containerPort: 8080}]", &marked));
    check(&overlay("", SERVICE));
    check(&overlay("\n              ports: [{containerPort: 8080}]\n              args: [--admin=:7070]", SERVICE));
    let passed_through = SERVICE.replace("port: 7070", "port: 7071, targetPort: 7071");
    check(&overlay("\n              ports: [{containerPort: 80}]", &passed_through));
    let marked =
        passed_through + "\n                                                       ^^^^ warning missing-key-or-port";
    check(&overlay("\n              ports: [{containerPort: 7072}]", &marked));
}

#[test]
fn a_fix_that_parts_a_key_from_its_user_is_not_safe() {
    let files = |key: &str| {
        let env = format!("[{{name: A, valueFrom: {{configMapKeyRef: {{name: flags, key: \"{key}\"}}}}}}]");
        let flags = "\n        apiVersion: v1\n        kind: ConfigMap\n        metadata: {name: flags}\n        data: {on: lit}";
        Fixture::new(&format!(
            "\n        --- flags.yaml{flags}\n        --- pod.yaml{}",
            pod(&format!("\n              env: {env}"))
        ))
    };
    // kubectl sends the key as `true`.
    assert!(files("on").fixed(SAFE).files[0].text.contains("\"on\": lit"));
    assert!(files("true").fixed(SAFE).files[0].text.contains("{on: lit}"));
}

#[test]
fn the_keys_of_a_databases_login_are_known() {
    let container = "
              env:
                - {name: A, valueFrom: {secretKeyRef: {name: ledger-app, key: dbname}}}
                - {name: B, valueFrom: {secretKeyRef: {name: ledger-app, key: database}}}
                                                                              ^^^^^^^^ warning missing-key-or-port";
    let database = "
        apiVersion: postgresql.cnpg.io/v1
        kind: Cluster
        metadata: {name: ledger}
        spec: {instances: 1}";
    check(&overlay(container, database));
}

#[test]
fn nginx_takes_a_target_port_for_a_backends_port() {
    let with = |class: &str, mark: &str| {
        let ingress = format!(
            "
        ---
        apiVersion: networking.k8s.io/v1
        kind: Ingress
        metadata: {{name: till}}
        spec:
          ingressClassName: {class}
          defaultBackend: {{service: {{name: till, port: {{number: 8080}}}}}}{mark}"
        );
        check(&overlay("", &(SERVICE.replace("7070", "80, targetPort: 8080") + &ingress)));
    };
    with("nginx", "");
    with(
        "traefik",
        "\n                                                                ^^^^ warning missing-key-or-port",
    );
}

#[test]
fn an_empty_sealed_secret_is_yet_to_get_its_keys() {
    let sealed = "
        apiVersion: bitnami.com/v1alpha1
        kind: SealedSecret
        metadata: {name: login}
        spec: {encryptedData: {}}";
    check(&overlay("\n              env: [{name: A, valueFrom: {secretKeyRef: {name: login, key: user}}}]", sealed));
}

#[test]
fn a_dashboard_names_a_key_of_a_config_map() {
    let dashboard = "
        ---
        apiVersion: grafana.integreatly.org/v1beta1
        kind: GrafanaDashboard
        metadata: {name: sales}
        spec:
          instanceSelector: {}
          configMapRef: {name: till-settings, key: sales.json}
                                                   ^^^^^^^^^^ warning missing-key-or-port";
    check(&overlay("", &format!("{SETTINGS}{dashboard}")));
}

#[test]
fn no_service_is_meant_for_the_pod_of_a_helm_test() {
    let service = SERVICE.replace("{name: http, port: 7070}", "{port: 80, targetPort: web}");
    let hook = pod("").replace("labels:", "annotations: {helm.sh/hook: test}, labels:");
    check(&format!("\n        --- all.yaml{hook}\n        ---{service}"));
}

#[test]
fn the_objects_of_operators_have_references_too() {
    let others = "
        ---
        apiVersion: v1
        kind: Secret
        metadata: {name: login}
        stringData: {user: till}
        ---
        apiVersion: grafana.integreatly.org/v1beta1
        kind: Grafana
        metadata: {name: boards}
        spec:
          deployment:
            spec:
              template:
                spec:
                  containers:
                    - name: grafana
                      env: [{name: A, valueFrom: {secretKeyRef: {name: login, key: usr}}}]
                                                                                   ^^^ warning missing-key-or-port
        ---
        apiVersion: gateway.envoyproxy.io/v1alpha1
        kind: SecurityPolicy
        metadata: {name: gate}
        spec:
          targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: front}]
          extAuth: {http: {backendRefs: [{name: till, port: 9090}]}}
                                                            ^^^^ warning missing-key-or-port";
    check(&overlay("", &format!("{SERVICE}{others}")));
}

#[test]
fn a_service_without_ports_is_one_mistake() {
    let with = |spec: &str| {
        failures(&format!(
            "apiVersion: v1\nkind: Service\nmetadata: {{name: till}}\nspec: {{{spec}}}\n---\n\
             apiVersion: networking.k8s.io/v1\nkind: Ingress\nmetadata: {{name: till}}\n\
             spec: {{defaultBackend: {{service: {{name: till, port: {{number: 80}}}}}}}}"
        ))
    };
    assert_eq!(with("type: ClusterIP"), ["error missing-field"]);
    assert_eq!(with("clusterIP: None"), ["warning missing-key-or-port"]);
}

#[test]
fn the_idle_port_of_a_sidecar_is_no_sign_against_a_target_port() {
    let with = |container: &str, mark: &str| {
        let ports = format!("[{{name: a, port: 7070}}, {{name: b, port: 80, targetPort: 8080}}]{mark}");
        check(&overlay(container, &SERVICE.replace("[{name: http, port: 7070}]", &ports)));
    };
    let sidecar = "
              ports: [{containerPort: 7070}]
            - {name: logs, image: logs, ports: [{containerPort: 9080}]}";
    with(sidecar, "");
    let mark = format!("\n{}^^^^ warning missing-key-or-port", " ".repeat(73));
    with("\n              ports: [{containerPort: 7070}, {containerPort: 9080}]", &mark);
}

#[test]
fn nothing_connects_to_an_address_that_is_only_let_in() {
    let container = "
              env:
                - {name: ALLOWED_HOSTS, value: \"till:8080\"}
                - {name: TILL, value: \"till:8080\"}
                                      ^^^^^^^^^^^ warning missing-key-or-port";
    check(&overlay(container, SERVICE));
}
