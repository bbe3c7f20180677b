//! Values that Flux, Argo, helmfile and Kustomize give to a chart.

use std::path::Path;
use std::sync::Arc;

use yamlens_analysis::{Mode, Settings};

use crate::check;
use crate::common::{Fixture, ROOT, SAFE};

const CHART: &str = "
    --- charts/shop/Chart.yaml
    name: shop
    version: 1.0.0
    --- charts/shop/values.yaml
    notes: {}
    limit: 10
    account: {autoMount: true, owner: web}
    extras: {size: a}
    --- charts/shop/templates/pod.yaml
    apiVersion: v1
    kind: Pod
    metadata:
      name: {{ .Values.account.owner | quote }}
      annotations: {{- toYaml .Values.notes | nindent 4 }}
      labels: {{- toYaml .Values.extras | nindent 4 }}
    spec:
      automountServiceAccountToken: {{ .Values.account.autoMount }}
      containers:
        - name: web
          image: 'web:{{ .Values.limit }}'
";

fn with_chart(fixture: &str) -> Fixture {
    let mut all = Fixture::new(fixture);
    all.files.extend(Fixture::new(CHART).files);
    all
}

/// The findings are the marked ones, and `--fix` leaves the files alone.
#[track_caller]
fn check_with_chart(fixture: &str) {
    let fixture = with_chart(fixture);
    fixture.check();
    assert_eq!(fixture.fixed(SAFE).files[0].text, fixture.files[0].text);
}

#[test]
fn flux_values_are_followed_into_a_chart_in_the_repository() {
    check_with_chart(
        "
        --- clusters/shop.yaml
        apiVersion: helm.toolkit.fluxcd.io/v2
        kind: HelmRelease
        metadata: {name: shop}
        spec:
          interval: 1h
          chart:
            spec:
              chart: ./charts/shop
              sourceRef: {kind: GitRepository, name: home}
              valuesFiles: [envs/values-prod.yaml]
          values:
            limit: 4000000
                   ^^^^^^^ warning changed-by-helm: `4e+06`
            notes:
              shelves: 4
                       ^ warning type-mismatch
              word: yes
                    ^^^ hint ambiguous-boolean
            nodeSelector: {unused: 1}
        --- envs/values-prod.yaml
        notes: {open: true}
                      ^^^^ warning type-mismatch
        ",
    );
}

#[test]
fn argo_gives_files_blocks_and_parameters() {
    check_with_chart(
        r#"
        --- apps/shop.yaml
        apiVersion: argoproj.io/v1alpha1
        kind: Application
        metadata: {name: shop}
        spec:
          project: default
          destination: {name: home}
          source:
            repoURL: https://git.example/shop.git
            path: charts/shop
            helm:
              valueFiles: [../../envs/prod/values.yaml]
              values: |
                notes:
                  shelves: 4
                           ^ warning type-mismatch
              parameters:
                - {name: notes.a\.b, value: "12"}
                                            ^^^^ warning type-mismatch: forceString
                - {name: notes.forced, value: "12", forceString: true}
                - {name: notes.fraction, value: "1.5"}
                - {name: notes.padded, value: "012"}
                - {name: limit, value: "4000000"}
        --- envs/prod/values.yaml
        limit: 4000000
               ^^^^^^^ warning changed-by-helm
        "#,
    );
}

#[test]
fn helmfile_and_kustomize_name_files_of_any_name() {
    check_with_chart(
        "
        --- prod.yaml
        notes: {shelves: 4}
                         ^ warning type-mismatch
        --- helmfile.yaml
        releases:
          - name: shop
            chart: ./charts/shop
            values:
              - prod.yaml
              - notes: {tills: 2}
                               ^ warning type-mismatch
        --- kustomization.yaml
        helmCharts:
          - name: shop
            valuesFile: test.yaml
            valuesInline:
              notes: {tills: 2}
                             ^ warning type-mismatch
        --- test.yaml
        notes: {shelves: 4}
                         ^ warning type-mismatch
        --- unnamed.yaml
        notes: {shelves: 4}
        ",
    );
}

#[test]
fn the_schema_judges_inline_values_and_parameters() {
    check_with_chart(
        r#"
        --- helmfile.yaml
        releases:
          - chart: charts/shop
            values: [{till: 7}]
                            ^ warning type-mismatch: schema
            set: [{name: branch, value: "5120"}]
                                        ^^^^^^ warning type-mismatch: `--set`
          - chart: charts/shop
            setString: [{name: branch, value: "5120"}]
        --- charts/shop/values.schema.json
        {"properties": {"till": {"type": "string"}, "branch": {"type": "string"}}}
        "#,
    );
}

#[test]
fn a_setting_links_any_file() {
    let mut document = with_chart("--- prod.yaml\nlimit: 4000000").open(0, Mode::Batch);
    assert_eq!(document.findings().len(), 0);
    let chart = Some(Path::new(ROOT).join("charts/shop"));
    document.set_settings(Arc::new(Settings { chart, ..Settings::default() }));
    assert_eq!(document.findings().iter().map(|finding| finding.rule).collect::<Vec<_>>(), ["changed-by-helm"]);
}

#[test]
fn a_key_that_nearly_matches_one_that_is_read() {
    check_with_chart(
        "
        --- charts/shop/values-prod.yaml
        owner: shop
        ^^^^^ warning unread-key: `account.owner`
        account:
          automount: false
          ^^^^^^^^^ warning unread-key: `autoMount`
          limit: 5
          ^^^^^ warning unread-key: did you mean `limit` at the top level
          account: shop
          unrelated: 1
        extras: {sizes: b}
        ",
    );
}

#[test]
fn without_a_chart_conventions_decide() {
    check(
        "
        apiVersion: helm.toolkit.fluxcd.io/v2
        kind: HelmRelease
        metadata: {name: shop}
        spec:
          interval: 1h
          chartRef: {kind: OCIRepository, name: shop}
          values:
            replicas: 4000000
            image: {tag: 20240115}
                         ^^^^^^^^ warning text-by-convention: `2.0240115e+07`
            sidecarImage: {tag: 17}
            nodeSelector: {till: true}
                                 ^^^^ warning text-by-convention
            env: [{name: SHELVES, value: 4}]
                                         ^ hint text-by-convention
            labels: {enabled: true, team: web, gone: null}
        ",
    );
}

#[test]
fn conventions_hold_under_a_dependency_that_is_not_at_hand() {
    check(
        "
        --- values.yaml
        podLabels: {shelves: 4}
        db:
          podLabels: {shelves: 4}
                               ^ warning text-by-convention
        --- Chart.yaml
        name: shop
        version: 1.0.0
        dependencies: [{name: db, version: 1.0.0}]
        ",
    );
}

#[test]
fn imported_values_lie_under_the_parents_own() {
    check(
        "
        --- templates/a.yaml
        apiVersion: v1
        kind: ConfigMap
        data:
          b: {{ .Values.from.port }}
             ^^^^^^^^^^^^^^^^^^^^^^^ error type-mismatch
          c: {{ .Values.from.size }}
             ^^^^^^^^^^^^^^^^^^^^^^^ hint unquoted-action
          d: {{ .Values.shelves }}
             ^^^^^^^^^^^^^^^^^^^^^ error type-mismatch
        --- Chart.yaml
        name: shop
        version: 1.0.0
        dependencies: [{name: db, version: 1.0.0, import-values: [data, {child: service, parent: from}]}]
        --- values.yaml
        from: {size: large}
        --- charts/db/Chart.yaml
        name: db
        version: 1.0.0
        --- charts/db/values.yaml
        service: {port: 5432, size: 3}
        exports: {data: {shelves: 4}}
        ",
    );
}

#[test]
fn what_a_release_makes_a_chart_print_is_judged_as_a_whole() {
    check_with_chart(
        "
        --- clusters/shop.yaml
        apiVersion: helm.toolkit.fluxcd.io/v2
        kind: HelmRelease
        metadata: {name: shop}
        spec:
          interval: 1h
          chart:
            spec:
              chart: ./charts/shop
              sourceRef: {kind: GitRepository, name: home}
          values:
            notes: [a]
                   ^^^ warning type-mismatch: takes a mapping
            account:
              owner: Not_A_Name
                     ^^^^^^^^^^ warning invalid-value
              autoMount: ${MOUNT}
        ",
    );
    check_with_chart(
        "
        --- apps/shop.yaml
        apiVersion: argoproj.io/v1alpha1
        kind: Application
        metadata: {name: shop}
        spec:
          project: default
          destination: {name: here}
          source:
            repoURL: https://example.com/home.git
            path: charts/shop
            helm:
              valuesObject:
                account: web
                ^^^^^^^ warning broken-reference: is no mapping
        ",
    );
}
