//! Values that Flux, Argo, helmfile and Kustomize give to a chart.

use std::path::Path;
use std::sync::Arc;

use yamlens_analysis::{Mode, Settings};

use crate::common::{Fixture, ROOT, check};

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

#[track_caller]
fn check_with_chart(fixture: &str) {
    Fixture::new(fixture).and(CHART).check();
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
              valuesFiles: [charts/shop/values.yaml, envs/values-prod.yaml]
          values:
            limit: 4000000
                   ^^^^^^^ warning changed-by-helm: `4e+06`
            notes:
              shelves: 4
                       ^ error type-mismatch
              word: yes
                    ^^^ hint ambiguous-boolean
            nodeSelector: {unused: 1}
            ^^^^^^^^^^^^ warning unread-key
        --- envs/values-prod.yaml
        notes: {open: true}
                      ^^^^ error type-mismatch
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
                           ^ error type-mismatch
              parameters:
                - {name: notes.a\.b, value: "12"}
                                            ^^^^ error type-mismatch: forceString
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
                         ^ error type-mismatch
        --- helmfile.yaml
        releases:
          - name: shop
            chart: ./charts/shop
            values:
              - prod.yaml
              - notes: {tills: 2}
                               ^ error type-mismatch
        --- kustomization.yaml
        helmCharts:
          - name: shop
            valuesFile: test.yaml
            valuesInline:
              notes: {tills: 2}
                             ^ error type-mismatch
        --- test.yaml
        notes: {shelves: 4}
                         ^ error type-mismatch
        --- unnamed.yaml
        notes: {shelves: 4}
        ",
    );
}

#[test]
fn each_environment_of_a_helmfile_leads_to_its_values() {
    check_with_chart(
        "
        --- helmfile.yaml.gotmpl
        bases: [environments.yaml]
        ---
        releases:
          - name: shop
            chart: ./charts/{{ .Values.chart }}
            condition: shop.enabled
            values:
              - '{{ .Environment.Name }}/{{`{{ .Release.Name }}`}}.yaml'
        --- environments.yaml
        environments:
          live: {values: [state.yaml]}
          next: {values: [state.yaml]}
          idle: {values: [state.yaml, {shop: {enabled: false}}]}
        --- state.yaml
        chart: shop
        shop: {enabled: true}
        --- live/shop.yaml
        notes: {shelves: 4}
                         ^ error type-mismatch
        --- next/shop.yaml
        notes: {tills: 2}
                       ^ error type-mismatch
        --- idle/shop.yaml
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
          - name: a
            chart: charts/shop
            values: [{till: 7}]
                            ^ error type-mismatch: schema
            set: [{name: branch, value: "5120"}]
                                        ^^^^^^ error type-mismatch: `--set`
          - name: b
            chart: charts/shop
            setString: [{name: branch, value: "5120"}]
        --- charts/shop/values.schema.json
        {"properties": {"till": {"type": "string"}, "branch": {"type": "string"}}}
        "#,
    );
}

#[test]
fn a_default_that_is_a_template_reads_keys_too() {
    check(
        "
        --- charts/log/Chart.yaml
        name: log
        version: 1.0.0
        --- charts/log/values.yaml
        config: '{{ toYaml .Values.limits }}'
        limits: {rate: 1}
        --- charts/log/templates/settings.yaml
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: log}
        data:
          config: {{ include \"log.config\" . | quote }}
        --- charts/log/templates/_helpers.tpl
        {{ define \"log.config\" }}{{ tpl (toYaml (tpl .Values.config . | fromYaml)) . }}{{ end }}
        --- log.yaml
        apiVersion: helm.toolkit.fluxcd.io/v2
        kind: HelmRelease
        metadata: {name: log}
        spec:
          interval: 1h
          chart: {spec: {chart: ./charts/log, sourceRef: {kind: GitRepository, name: home}}}
          values: {limits: {burst: 2}}
        ",
    );
}

#[test]
fn a_release_that_the_cluster_does_not_list_gets_hints() {
    check_with_chart(
        "
        --- clusters/sync.yaml
        apiVersion: kustomize.toolkit.fluxcd.io/v1
        kind: Kustomization
        metadata: {name: apps}
        spec: {interval: 1h, prune: true, path: ./apps, sourceRef: {kind: GitRepository, name: home}}
        --- apps/kustomization.yaml
        resources: [releases/namespace.yaml, other]
        --- apps/other/kustomization.yaml
        resources: []
        --- apps/releases/namespace.yaml
        {apiVersion: v1, kind: Namespace, metadata: {name: shop}}
        --- apps/releases/shop.yaml
        apiVersion: helm.toolkit.fluxcd.io/v2
        kind: HelmRelease
        metadata: {name: shop}
        spec:
          interval: 1h
          chart: {spec: {chart: ./charts/shop, sourceRef: {kind: GitRepository, name: home}}}
          values: {account: {owner: Shop_1}}
                                    ^^^^^^ hint invalid-value
        ",
    );
}

#[test]
fn a_value_that_every_release_gives_is_not_missing() {
    let with = |values: &str, level: &str| {
        check(&format!(
            "
        --- charts/log/Chart.yaml
        name: log
        version: 1.0.0
        --- charts/log/values.yaml
        size: 1
        --- charts/log/templates/settings.yaml
        apiVersion: v1
        kind: ConfigMap
        metadata:
          name: {{{{ .Values.network.name }}}}
                ^^^^^^^^^^^^^^^^^^^^^^^^^^ {level} broken-reference
        --- log.yaml
        apiVersion: helm.toolkit.fluxcd.io/v2
        kind: HelmRelease
        metadata: {{name: log}}
        spec:
          interval: 1h
          chart: {{spec: {{chart: ./charts/log, sourceRef: {{kind: GitRepository, name: home}}}}}}
          values: {values}
        "
        ));
    };
    with("{network: {name: lan}}", "hint");
    with("{}", "error");
}

#[test]
fn a_setting_links_any_file() {
    let mut document = Fixture::new("--- prod.yaml\nlimit: 4000000").and(CHART).open(0, Mode::Batch);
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
            ^^^^^ error type-mismatch: takes a mapping
            account:
              owner: Not_A_Name
                     ^^^^^^^^^^ error invalid-value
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
                ^^^^^^^ error broken-reference: is no mapping
        ",
    );
}

#[test]
fn a_key_that_another_chart_reads_from_the_same_file_is_left_alone() {
    check_with_chart(
        "
        --- platform.yaml
        releases:
          - {name: shop, chart: ./charts/shop, values: [common.yaml]}
          - {name: db, chart: stable/db, values: [common.yaml]}
        --- common.yaml
        storage: 1Gi
        ",
    );
}

#[test]
fn a_default_that_every_release_overrides_does_no_harm() {
    check(
        r#"
        --- helmfile.yaml
        releases: [{name: shop, chart: ./shop, values: [{port: '"80"'}]}]
        --- shop/Chart.yaml
        name: shop
        version: 1.0.0
        --- shop/values.yaml
        port: 80
        --- shop/templates/a.yaml
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: a}
        data:
          port: {{ .Values.port }}
                ^^^^^^^^^^^^^^^^^^ hint type-mismatch: every release overrides
        "#,
    );
}

#[test]
fn what_a_chart_does_with_a_value_outranks_its_keys_name() {
    check(
        "
        --- helmfile.yaml
        releases: [{name: shop, chart: ./shop, values: [prod.yaml]}]
        --- prod.yaml
        country: NO
                 ^^ hint ambiguous-boolean: takes no text
        --- shop/Chart.yaml
        name: shop
        version: 1.0.0
        --- shop/values.yaml
        country: true
        --- shop/templates/a.yaml
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: a}
        immutable: {{ .Values.country }}
        ",
    );
}

#[test]
fn a_chart_from_a_tag_may_differ_from_the_one_in_the_workspace() {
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
            targetRevision: v0.9
            helm:
              valuesObject:
                sinceRemoved: true
                notes: {shelves: 4}
                                 ^ warning type-mismatch
        ",
    );
}

#[test]
fn a_key_that_another_value_reads_through_tpl_is_read() {
    check(
        "
        --- helmfile.yaml
        releases: [{name: shop, chart: ./shop, values: [prod.yaml]}]
        --- prod.yaml
        domain: example.com
        url: https://shop.{{ .Values.domain }}/
        --- shop/Chart.yaml
        name: shop
        version: 1.0.0
        --- shop/values.yaml
        url: none
        --- shop/templates/a.yaml
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: a}
        data:
          url: {{ tpl .Values.url . | quote }}
        ",
    );
}
