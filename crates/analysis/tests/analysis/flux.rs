//! Flux's substitution. The verdicts are those of `kustomize build | flux envsubst`, with Flux 2.8.8.

use crate::common::check;

#[track_caller]
fn check_app(app: &str) {
    let cluster = r#"
        --- clusters/north/apps.yaml
        apiVersion: kustomize.toolkit.fluxcd.io/v1
        kind: Kustomization
        metadata: {name: apps}
        spec:
          interval: 1h
          prune: true
          sourceRef: {kind: GitRepository, name: fleet}
          path: ./apps/north
          postBuild:
            substitute: {PORT: "8080", HOST: mill}
            substituteFrom: [{kind: ConfigMap, name: settings}]
        ---
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: settings}
        data: {DEBUG: "true", HOST: "1"}"#;
    check(&format!("{cluster}{app}"));
}

#[test]
fn a_variable_loses_its_quotes() {
    check_app(
        r#"
        --- apps/north/kustomization.yaml
        resources: [../base/web.yaml]
        --- apps/base/web.yaml
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: web}
        data:
          port: "${PORT}"
                ^^^^^^^^^ error changed-by-flux: Write `${quote:="}${PORT}${quote:="}`
          debug: ${DEBUG}
                 ^^^^^^^^ warning changed-by-flux
          workers: "${WORKERS:=4}"
                   ^^^^^^^^^^^^^^^ warning changed-by-flux
          host: "${HOST}"
          unknown: "${OTHER}"
                    ^^^^^^^^ warning changed-by-flux: a variable that is not set
          escaped: "$${PORT}"
          cured: ${quote:="}${PORT}${quote:="}
        --- apps/north/unlisted.yaml
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: unlisted}
        data: {port: "${PORT}"}
        "#,
    );
}

#[test]
fn a_scripts_argument_is_removed_unless_substitution_is_off() {
    check_app(
        "
        --- apps/north/jobs/scripts.yaml
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: first}
        data:
          run.sh: |
            echo $1 $${2} ${3}
                          ^^^^ warning changed-by-flux
        ---
        apiVersion: v1
        kind: ConfigMap
        metadata:
          name: second
          annotations: {kustomize.toolkit.fluxcd.io/substitute: disabled}
        data:
          run.sh: echo ${1}
        ",
    );
}

#[test]
fn a_flux_kustomization_fills_in_its_own_patches() {
    check(
        r#"
        --- clusters/north/apps.yaml
        apiVersion: kustomize.toolkit.fluxcd.io/v1
        kind: Kustomization
        metadata: {name: apps}
        spec:
          interval: 1h
          prune: true
          sourceRef: {kind: GitRepository, name: fleet}
          path: ./apps
          postBuild: {substitute: {PORT: "8080", HOST: mill}}
          patches:
            - patch: |
                apiVersion: v1
                kind: ConfigMap
                metadata: {name: web}
                data:
                  host: "${HOST}"
                  port: "${PORT}"
                        ^^^^^^^^^ error changed-by-flux
        --- apps/web.yaml
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: web}"#,
    );
}
