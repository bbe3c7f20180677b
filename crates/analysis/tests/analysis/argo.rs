//! What stops an Application or an ApplicationSet. What they deploy is tested through `yamlens render`.

use crate::common::Fixture;

const FILES: &str = "
    --- apps/web/kustomization.yaml
    apiVersion: kustomize.config.k8s.io/v1beta1
    kind: Kustomization
    commonAnnotations: {team: shop}
    resources: [settings.yaml]
    --- apps/web/settings.yaml
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    --- charts/shop/Chart.yaml
    name: shop
    version: 1.0.0
    --- argocd/known.yaml
    apiVersion: argoproj.io/v1alpha1
    kind: Application
    metadata: {name: known}
    spec:
      project: default
      destination: {name: home}
      source: {repoURL: 'https://git.example/shop.git', path: apps/web}
";

/// `rest` goes on below the `spec` of an object of this kind.
#[track_caller]
fn check(kind: &str, start: &str, rest: &str) {
    let margin = "        ";
    let head = format!(
        "--- argocd/new.yaml\napiVersion: argoproj.io/v1alpha1\nkind: {kind}\nmetadata: {{name: new}}\nspec:\n{start}"
    );
    let head: String = head.lines().map(|line| format!("\n{margin}{line}")).collect();
    Fixture::new(&(head + rest)).and(FILES).check();
}

#[track_caller]
fn check_application(rest: &str) {
    check("Application", "  project: default\n  destination: {name: home}", rest);
}

#[test]
fn a_path_is_missing_only_in_this_repository_and_on_its_main_branch() {
    check_application(
        "
          sources:
            - {repoURL: 'git@git.example:shop', path: apps/gone}
                                                      ^^^^^^^^^ warning missing-file: Argo CD fails
            - {repoURL: 'https://git.example/shop', path: charts/shop}
            - {repoURL: 'https://git.example/shop', path: apps/gone, targetRevision: v1.0}
            - {repoURL: 'https://git.example/other', path: apps/gone}
        ",
    );
}

#[test]
fn a_values_file_has_to_be_there_unless_it_is_optional() {
    check_application(
        "
          sources:
            - {repoURL: 'https://git.example/shop', ref: values}
            - repoURL: https://charts.example
              chart: db
              targetRevision: 1.0.0
              helm: {valueFiles: [$values/apps/web/db.yaml, in-the-chart.yaml]}
                                  ^^^^^^^^^^^^^^^^^^^^^^^^ warning missing-file
            - repoURL: https://git.example/shop
              path: charts/shop
              helm: {valueFiles: [prod.yaml, 'secrets://a.yaml', 'https://example.com/a.yaml']}
                                  ^^^^^^^^^ warning missing-file
            - repoURL: https://git.example/shop
              path: charts/shop
              helm: {valueFiles: [test.yaml], ignoreMissingValueFiles: true}
        ",
    );
}

#[test]
fn a_source_has_one_type_and_its_folder_has_to_fit() {
    check_application(
        "
          sources:
            - {repoURL: 'https://git.example/shop', path: apps/web, kustomize: {namePrefix: a}, helm: {releaseName: a}}
                                                                                                ^^^^ error build-failure: one type
            - {repoURL: 'https://git.example/shop', path: apps/web, helm: {releaseName: a}}
                                                                    ^^^^ warning build-failure: no `Chart.yaml`
            - {repoURL: 'https://git.example/shop', path: apps/web, directory: {recurse: true}}
                                                                    ^^^^^^^^^ warning build-failure: as an object
            - {repoURL: 'https://git.example/shop', path: apps/web, directory: {recurse: false}, helm: {}}
            - {repoURL: 'https://git.example/shop', path: apps/web, kustomize: {commonAnnotations: {team: a}}}
                                                                                                    ^^^^ error build-failure: forceCommonAnnotations
        ",
    );
}

#[test]
fn an_unknown_field_is_lost_unless_the_apply_is_server_side() {
    check_application(
        "
          source: {repoURL: 'https://git.example/shop', path: plain}
        --- plain/settings.yaml
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: a, lables: {a: b}}
                            ^^^^^^ warning unknown-field: The Application applies the object without it
        ---
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: b, lables: {a: b}, annotations: {argocd.argoproj.io/sync-options: 'Prune=false, ServerSideApply=true'}}
                            ^^^^^^ error unknown-field: the API server rejects this
        ",
    );
    check_application(
        "
          source: {repoURL: 'https://git.example/shop', path: plain}
          syncPolicy: {syncOptions: [ServerSideApply=true]}
        --- plain/settings.yaml
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: a, lables: {a: b}}
                            ^^^^^^ error unknown-field: the API server rejects this
        ---
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: b, lables: {a: b}, annotations: {argocd.argoproj.io/sync-options: ServerSideApply=false}}
                            ^^^^^^ warning unknown-field: without it
        ",
    );
}

#[test]
fn another_branch_may_not_have_the_file_that_is_no_manifest() {
    check_application(
        "
          source: {repoURL: 'https://git.example/shop', path: plain, targetRevision: rendered}
        --- plain/values.yaml
        extra: {apiVersion: v1, kind: Namespace, metadata: {name: shop}}
        ^^^^^ warning build-failure: unless its `targetRevision` has other files
        ",
    );
}

#[test]
fn a_folder_of_manifests_may_hold_other_files_but_no_mixed_one() {
    check_application(
        "
          source: {repoURL: 'https://git.example/shop', path: plain}
        --- plain/values.yaml
        replicas: 2
        --- plain/mixed.yaml
        apiVersion: v1
        kind: Namespace
        metadata: {name: shop}
        ---
        replicas: 2
        ^^^^^^^^ error build-failure: has no `kind`
        --- plain/skipped.yaml
        # +argocd:skip-file-rendering
        objects:
          - {apiVersion: v1, kind: Namespace, metadata: {name: shop}}
        ",
    );
}

#[test]
fn what_a_patch_of_the_application_makes_is_judged() {
    check_application(
        "
          source:
            repoURL: https://git.example/shop
            path: apps/web
            kustomize:
              patches:
                - target: {kind: ConfigMap}
                  patch: |
                    - {op: add, path: /data, value: {port: 80}}
                                                           ^^ error type-mismatch
        ",
    );
}

#[test]
fn each_generated_application_is_followed() {
    check(
        "ApplicationSet",
        "",
        "
          generators: [{list: {elements: [{app: web}, {app: till}]}}]
          template:
            metadata: {name: '{{app}}'}
            spec:
              project: default
              destination: {name: home}
              source: {repoURL: 'https://git.example/shop', path: 'apps/{{app}}'}
                                                                  ^^^^^^^^^^^^^^ warning missing-file: `apps/till`
        ",
    );
}

#[test]
fn a_parameter_that_the_generator_does_not_give() {
    check(
        "ApplicationSet",
        "  goTemplate: true\n  goTemplateOptions: [missingkey=error]",
        r#"
          generators: [{list: {elements: [{cluster: home}]}}, {clusters: {}}]
          template:
            metadata: {name: 'web-{{ .cluster }}', labels: {tier: '{{ dig "tier" "a" . }}'}}
            spec:
              project: default
              destination: {name: '{{ .clustr }}'}
                                  ^^^^^^^^^^^^^^^ error build-failure: did you mean `cluster`
              source: {repoURL: 'https://git.example/shop', path: apps/web}
        "#,
    );
    check(
        "ApplicationSet",
        "",
        "
          generators: [{list: {elements: [{cluster: home}]}}]
          template:
            metadata: {name: 'web-{{ .cluster }}', annotations: {alert: '{{ $labels.pod }}'}}
                             ^^^^^^^^^^^^^^^^^^^^ warning build-failure: `goTemplate: true`
            spec:
              project: default
              destination: {name: '{{cluster}}', namespace: '{{ filled_by_a_script }}'}
              source: {repoURL: 'https://git.example/shop', path: apps/web}
        ",
    );
}

#[test]
fn a_generators_star_stays_in_its_folder_if_argo_is_set_up_so() {
    let applications = |setting: &str| {
        let fixture = Fixture::new(&format!(
            "
        --- set.yaml
        apiVersion: argoproj.io/v1alpha1
        kind: ApplicationSet
        metadata: {{name: all}}
        spec:
          generators: [{{git: {{repoURL: 'https://git.example/shop', revision: main, files: [{{path: apps/*/app.yaml}}]}}}}]
          template:
            metadata: {{name: '{{{{name}}}}'}}
            spec:
              project: default
              destination: {{name: home}}
              source: {{repoURL: 'https://git.example/shop', path: 'apps/{{{{name}}}}'}}
        --- apps/a/app.yaml
        name: a
        --- apps/a/inner/app.yaml
        name: gone
        --- argo.yaml
        applicationsetcontroller.enable.new.git.file.globbing: {setting}"
        ));
        fixture.findings(0).iter().filter(|finding| finding.rule == "missing-file").count()
    };
    assert_eq!((applications("false"), applications("true")), (1, 0));
}
