//! Flux's substitution. The verdicts are those of `kustomize build | flux envsubst`, with Flux 2.8.8.

use crate::common::{check, consumer, hover};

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

/// A Kustomization for `./apps`, with more lines of its `spec`, and then other files.
fn apps(spec: &str, files: &str) -> String {
    let indented = |text: &str, by: usize| {
        let margin =
            text.lines().filter(|line| !line.trim().is_empty()).map(|it| it.len() - it.trim_start().len()).min();
        let lines = text.lines().filter(|line| !line.trim().is_empty());
        lines.map(|line| format!("{:by$}{}\n", "", &line[margin.unwrap()..])).collect::<String>()
    };
    let head = "--- deploy/apps.yaml\napiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: apps}\n\
        spec:\n  interval: 1h\n  prune: true\n  sourceRef: {kind: GitRepository, name: fleet}\n  path: ./apps\n";
    format!("{head}{}{}", indented(spec, 2), indented(files, 0))
}

#[test]
fn one_folder_name_deep_in_the_workspace_does_not_show_a_source_to_be_this_repository() {
    let declaration = |name: &str, path: &str| {
        format!(
            "
            ---
            apiVersion: kustomize.toolkit.fluxcd.io/v1
            kind: Kustomization
            metadata: {{name: {name}}}
            spec: {{interval: 1h, prune: true, path: {path}, sourceRef: {{kind: GitRepository, name: other}}}}"
        )
    };
    let others = "
            --- cluster/secrets/kustomization.yaml
            resources: []
            --- cluster/values.yaml
            replicas: 1";
    check(&format!(
        "\n            --- cluster/flux/all.yaml{}{}{others}",
        declaration("a", "."),
        declaration("b", "secrets")
    ));
}

#[test]
fn a_path_is_missing_only_if_its_source_is_seen_to_be_this_repository() {
    let other = |source: &str, mark: &str| {
        let files = format!(
            "
            --- deploy/more.yaml
            apiVersion: kustomize.toolkit.fluxcd.io/v1
            kind: Kustomization
            metadata: {{name: more}}
            spec:
              interval: 1h
              prune: true
              sourceRef: {{kind: GitRepository, name: {source}}}
              path: ./gone
                    {mark}
            --- apps/kustomization.yaml
            resources: []"
        );
        check(&apps("", &files));
    };
    other("fleet", "^^^^^^ warning missing-file: Flux fails");
    other("upstream", "");
    other("fleet", "^^^^^^ hint missing-file\n              suspend: true");
}

#[test]
fn a_folder_without_a_kustomization_holds_only_objects_or_what_is_ignored() {
    let files = "
        --- apps/values.yaml
        replicas: 2
        ^^^^^^^^ error build-failure: no Kubernetes object
        --- apps/samples/values.yaml
        replicas: 2
        --- apps/.sops.yaml
        creation_rules: []
        --- apps/old/values.yaml
        replicas: 2
        --- .sourceignore
        samples/
        --- deploy/source.yaml
        apiVersion: source.toolkit.fluxcd.io/v1
        kind: GitRepository
        metadata: {name: fleet}
        spec: {interval: 1h, url: https://example.com/fleet, ignore: /apps/old}";
    check(&apps("", files));
}

#[test]
fn its_settings_run_in_kustomizes_order() {
    let spec = "
        components: [../extra]
        patches:
          - target: {name: eu-web}
            ^^^^^^ warning unmatched-patch
            patch: '[{op: add, path: /immutable, value: true}]'";
    let files = "
        --- apps/kustomization.yaml
        namePrefix: eu-
        patches: [{path: more.yaml}]
        --- apps/more.yaml
        {apiVersion: v1, kind: ConfigMap, metadata: {name: web}, data: {a: b}}
        --- extra/kustomization.yaml
        apiVersion: kustomize.config.k8s.io/v1alpha1
        kind: Component
        configMapGenerator: [{name: web}]";
    check(&apps(spec, files));
}

#[test]
fn a_parents_patch_gives_its_children_their_variables() {
    let spec = "
        patches:
          - target: {kind: Kustomization}
            patch: '[{op: add, path: /spec/postBuild/substitute/COUNT, value: many}]'";
    let files = "
        --- apps/shop.yaml
        apiVersion: kustomize.toolkit.fluxcd.io/v1
        kind: Kustomization
        metadata: {name: shop}
        spec:
          interval: 1h
          prune: true
          sourceRef: {kind: GitRepository, name: fleet}
          path: ./shop
          postBuild: {substitute: {ZONE: north}, substituteFrom: [{kind: ConfigMap, name: shared}]}
        --- apps/kustomization.yaml
        resources: [shop.yaml]
        configMapGenerator: [{name: shared, literals: [TIER=front], options: {disableNameSuffixHash: true}}]
        --- shop/web.yaml
        apiVersion: v1
        kind: ConfigMap
        metadata:
          name: ${ZONE}-${TIER}
        immutable: ${COUNT}
                   ^^^^^^^^ error changed-by-flux: fills this in as `many`";
    check(&apps(spec, files));
}

#[test]
fn what_flux_cannot_parse_stops_it() {
    let spec = "
        postBuild:
          substitute: {ZONE: north, NOTE: 'a: b', cluster-name: north}
                                                  ^^^^^^^^^^^^ error build-failure";
    let files = "
        --- apps/web.yaml
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: web}
        data:
          a: x${ZONE//o}
              ^^^^^^^^^^ error changed-by-flux: cannot parse
          b: ${app.home}
             ^^^^^^^^^^^ error changed-by-flux: cannot parse
          c: ${NOTE}
             ^^^^^^^ error changed-by-flux: not YAML";
    check(&apps(spec, files));
}

#[test]
fn the_operators_give_what_flux_gives() {
    let results = [
        ("${V^^}", "NORTH.EU.NORTH"),
        ("${V^}", "North.eu.north"),
        ("${V:6}", "eu.north"),
        ("${V:1:3}", "ort"),
        ("${V/north/x}", "x.eu.north"),
        ("${V//north/x}", "x.eu.x"),
        ("${V/%north/x}", "north.eu.x"),
        ("${V/north./}", "eu.north"),
        ("${V#*.}", "eu.north"),
        ("${V##*.}", "north"),
        ("${V%.*}", "north.eu"),
        ("${V%%.*}", "north"),
        ("x${#V}", "x14"),
        ("${W:=a-${V%%.*}}", "a-north"),
        ("${V:+other}", "north.eu.north"),
        ("$$V-${V:0:1}", "$V-n"),
    ];
    for (written, result) in results {
        let files = format!(
            "--- apps/a.yaml\napiVersion: v1\nkind: ConfigMap\nmetadata: {{name: a}}\ndata:\n  a: '‸{written}'"
        );
        let shown = hover(&apps("postBuild: {substitute: {V: north.eu.north}}", &files));
        assert!(shown.contains(&format!("It ends as the string `{result}`.")), "{written}: {shown}");
    }
}

#[test]
fn a_label_that_is_not_text_costs_the_object_its_labels() {
    let files = "
        --- apps/web.yaml
        apiVersion: v1
        kind: ConfigMap
        metadata:
          name: web
          labels: {public: true}
                           ^^^^ warning type-mismatch: without any of its labels
        ---
        apiVersion: v1
        kind: ConfigMap
        metadata:
          name: till
          labels: till
                  ^^^^ warning type-mismatch: without any of its labels";
    check(&apps("", files));
}

#[test]
fn flux_drops_a_field_that_a_built_in_kind_lacks_except_in_a_role() {
    let files = "
        --- apps/web.yaml
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: web, lables: {a: b}}
                              ^^^^^^ warning unknown-field: The Flux Kustomization applies the object without it
        ---
        apiVersion: rbac.authorization.k8s.io/v1
        kind: Role
        metadata: {name: web, lables: {a: b}}
                              ^^^^^^ error unknown-field: the API server rejects this";
    check(&apps("", files));
}

#[test]
fn a_field_that_an_unset_variable_empties_is_not_missing_too() {
    let files = "
        --- apps/web.yaml
        apiVersion: v1
        kind: Pod
        metadata: {name: web}
        spec:
          containers: [{name: web, image: web}]
          volumes:
            - name: a
              nfs:
                path: /a
                server: ${HOST}
                        ^^^^^^^ warning changed-by-flux";
    check(&apps("postBuild: {substitute: {A: b}}", files));
}

#[test]
fn flux_passes_over_an_unknown_field_only_in_the_kustomization_that_it_builds() {
    let files = "
        --- apps/kustomization.yaml
        resources: [../base]
        namespaces: shop
        ^^^^^^^^^^ warning unknown-field
        --- base/kustomization.yaml
        namespaces: shop
        ^^^^^^^^^^ error unknown-field";
    check(&apps("", files));
}

#[test]
fn an_artifact_leads_to_the_folder_that_is_copied_into_it() {
    let fixture = "
        --- teams/live/web.yaml
        {apiVersion: v1, kind: ConfigMap, metadata: {name: web}}
        --- clusters/live/apps.yaml
        apiVersion: kustomize.toolkit.fluxcd.io/v1
        kind: Kustomization
        metadata: {name: apps}
        spec: {interval: 1h, prune: true, sourceRef: {kind: ExternalArtifact, name: apps}, path: ./live}
        ---
        apiVersion: source.extensions.fluxcd.io/v1beta1
        kind: ArtifactGenerator
        metadata: {name: all}
        spec:
          sources: [{alias: repo, kind: GitRepository, name: fleet}]
          artifacts: [{name: apps, copy: [{from: '@repo/teams/live/**', to: '@artifact/live/'}]}]";
    assert_eq!(consumer(fixture), "kustomize");
    assert_eq!(consumer(&fixture.replace("name: apps, copy", "name: other, copy")), "kubernetes");
}

#[test]
fn an_old_copy_of_a_crd_does_not_count_against_a_version_that_has_come_since() {
    let files = "
        --- old/crd.yaml
        apiVersion: apiextensions.k8s.io/v1
        kind: CustomResourceDefinition
        metadata: {name: kustomizations.kustomize.toolkit.fluxcd.io}
        spec:
          group: kustomize.toolkit.fluxcd.io
          names: {kind: Kustomization, plural: kustomizations}
          scope: Namespaced
          versions: [{name: v1beta2, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
        --- apps/kustomization.yaml
        resources: []";
    check(&apps("", files));
}
