//! "Show Rendered": the deployments to pick from, the text of a preview, and the way back to its sources.

use std::path::Path;
use std::sync::Arc;

use yamlens_analysis::preview::{Choice, Preview, choices};
use yamlens_analysis::{Location, Project};
use yamlens_workspace::{FileId, Lookup};

use crate::common::{Fixture, ROOT};
use crate::{files, shown, with_line_ends};

const OVERLAYS: &str = "
    --- base/kustomization.yaml
    resources: [settings.yaml, service.yaml]
    --- base/settings.yaml
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data:
      level: debug
      script: |
        start
        wait
        start
    --- base/service.yaml
    apiVersion: v1
    kind: Service
    metadata: {name: shop}
    --- prod/kustomization.yaml
    namespace: shop
    resources: [../base, account.yaml]
    patches: [{path: level.yaml}]
    --- prod/account.yaml
    apiVersion: v1
    kind: ServiceAccount
    metadata: {name: shop}
    --- prod/level.yaml
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {level: warning}
    --- test/kustomization.yaml
    resources: [../base]
";

const CHART: &str = "
    --- shop/Chart.yaml
    apiVersion: v2
    name: shop
    version: 1.0.0
    --- shop/values.yaml
    tier: web
    --- shop/templates/_helpers.tpl
    {{- define \"team\" }}sales{{ end }}
    --- shop/templates/settings.yaml
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data:
      tier: {{ .Values.tier }}
      token: {{ randAlphaNum 8 | quote }}
    --- shop/templates/service.yaml
    apiVersion: v1
    kind: Service
    metadata:
      name: {{ include \"team\" . }}
";

const FLUX: &str = "
    --- cluster/apps.yaml
    apiVersion: kustomize.toolkit.fluxcd.io/v1
    kind: Kustomization
    metadata: {name: apps, namespace: flux-system}
    spec:
      interval: 1h
      path: ./apps
      prune: true
      sourceRef: {kind: GitRepository, name: flux-system}
      decryption: {provider: sops}
      postBuild: {substitute: {TIER: gold}}
    --- apps/settings.yaml
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data:
      tier: ${TIER}
    --- apps/secret.yaml
    apiVersion: v1
    kind: Secret
    metadata: {name: key}
    stringData:
      key: ENC[AES256_GCM,data:c2VjcmV0,type:str]
    sops:
      mac: ENC[AES256_GCM,data:bWFj,type:str]
";

fn with_lookup<T>(fixture: &Fixture, name: &str, work: impl FnOnce(FileId, &Lookup<'_>) -> T) -> T {
    let project = Project::new(Arc::new(fixture.clone()));
    work(FileId::new(&Path::new(ROOT).join(name)), &Lookup::new(&project, &project.snapshot()))
}

fn choices_of(parts: &[&str], name: &str) -> Vec<Choice> {
    with_lookup(&files(parts), name, choices)
}

/// In the file's first deployment.
fn preview(file: FileId, lookup: &Lookup<'_>) -> Preview {
    Preview::of(file, &choices(file, lookup)[0].id, lookup)
}

fn text(parts: &[&str], name: &str) -> String {
    with_lookup(&files(parts), name, preview).text
}

fn kinds(parts: &[&str], name: &str) -> Vec<String> {
    text(parts, name).lines().filter_map(|line| line.strip_prefix("kind: ")).map(String::from).collect()
}

/// Where the `‸` of a piece of the preview leads, as `file:line text`. That is the same with either line end.
fn source(parts: &[&str], name: &str, piece: &str) -> String {
    let [found, with_crlf] = ["\n", "\r\n"].map(|line_end| {
        let fixture = with_line_ends(files(parts), line_end);
        let found = with_lookup(&fixture, name, |file, lookup| {
            let preview = preview(file, lookup);
            let start = preview.text.find(&piece.replace('‸', "")).unwrap_or_else(|| panic!("{}", preview.text));
            preview.source_at(start + piece.find('‸').unwrap(), lookup).expect("the place has a source")
        });
        shown(vec![Location { path: Some(found.file.to_path_buf()), span: found.span }], &fixture).remove(0)
    });
    assert_eq!(found, with_crlf);
    found
}

#[test]
fn each_deployment_that_reads_the_file_is_a_choice() {
    let labels = |parts: &[&str], name| {
        choices_of(parts, name).iter().map(|it| format!("{} | {}", it.label, it.detail)).collect::<Vec<_>>()
    };
    assert_eq!(labels(&[OVERLAYS], "base/settings.yaml"), ["kustomization prod | ", "kustomization test | "]);
    assert_eq!(labels(&[FLUX], "apps/settings.yaml"), ["Flux Kustomization flux-system/apps | from cluster/apps.yaml"]);
    assert_eq!(labels(&[CHART], "shop/values.yaml"), ["chart shop | "]);
    assert_eq!(labels(&[OVERLAYS, "--- other.yaml\na: 1"], "other.yaml"), [""; 0]);
}

#[test]
fn a_file_is_shown_as_the_chosen_deployment_makes_it() {
    assert_eq!(
        text(&[OVERLAYS], "base/settings.yaml"),
        "# Rendered by the kustomization prod\n# base/settings.yaml has a part in 1 of its 3 objects.\n---\napiVersion: v1\n\
         data:\n  level: warning\n  script: |\n    start\n    wait\n    start\nkind: ConfigMap\nmetadata:\n  name: settings\n  \
         namespace: shop\n"
    );
    let in_test = |file, lookup: &Lookup<'_>| Preview::of(file, &choices(file, lookup)[1].id, lookup).text;
    assert!(with_lookup(&files(&[OVERLAYS]), "base/settings.yaml", in_test).contains("level: debug"));
    assert!(text(&[FLUX], "apps/settings.yaml").contains("tier: gold\n"));
}

#[test]
fn only_the_objects_that_the_file_has_a_part_in_are_shown() {
    assert_eq!(kinds(&[OVERLAYS], "prod/level.yaml"), ["ConfigMap"]);
    assert_eq!(kinds(&[OVERLAYS], "base/kustomization.yaml"), ["ConfigMap", "Service"]);
    assert_eq!(kinds(&[OVERLAYS], "prod/kustomization.yaml"), ["ServiceAccount", "ConfigMap", "Service"]);
    assert_eq!(kinds(&[CHART], "shop/templates/settings.yaml"), ["ConfigMap"]);
    assert_eq!(kinds(&[CHART], "shop/templates/_helpers.tpl"), ["Service"]);
    assert_eq!(kinds(&[CHART], "shop/values.yaml"), ["ConfigMap", "Service"]);
    assert_eq!(kinds(&[FLUX], "cluster/apps.yaml").len(), 2);

    let off = "--- shop/templates/off.yaml\n{{ if .Values.off }}\nkind: Pod\n{{ end }}";
    let text = text(&[CHART, off], "shop/templates/off.yaml");
    assert_eq!(text, "# Rendered by the chart shop\n# No object comes from shop/templates/off.yaml.\n");
}

#[test]
fn each_line_leads_to_its_source() {
    let source = |piece| source(&[OVERLAYS], "base/settings.yaml", piece);
    assert_eq!(source("level: war‸ning"), "prod/level.yaml:4 warning");
    assert_eq!(source("‸  level: warning"), "prod/level.yaml:4 level");
    assert_eq!(source("namespace: shop‸"), "prod/kustomization.yaml:1 shop");
    assert_eq!(source("wait\n ‸   start"), "base/settings.yaml:9 start");
    assert_eq!(source("‸# Rendered"), "prod/kustomization.yaml:1");

    for (parts, name) in
        [(OVERLAYS, "prod/kustomization.yaml"), (CHART, "shop/values.yaml"), (FLUX, "cluster/apps.yaml")]
    {
        with_lookup(&files(&[parts]), name, |file, lookup| {
            let preview = preview(file, lookup);
            for offset in 0..preview.text.len() {
                let source = preview.source_at(offset, lookup).expect("every place has a source");
                assert!(lookup.read(&source.file).unwrap().get(source.span).is_some());
            }
        });
    }
}

#[test]
fn a_key_leads_to_its_template_and_a_value_to_the_values() {
    let source = |piece| source(&[CHART], "shop/values.yaml", piece);
    assert_eq!(source("ti‸er: web"), "shop/templates/settings.yaml:5 tier");
    assert_eq!(source("tier: w‸eb"), "shop/values.yaml:1 web");
}

#[test]
fn what_is_not_known_is_said() {
    assert!(text(&[CHART], "shop/values.yaml").contains("token: *unknown # It is only known when it is deployed.\n"));

    let remote = "--- app/kustomization.yaml\nresources:\n  - https://example.test/base";
    assert_eq!(
        text(&[remote], "app/kustomization.yaml"),
        "# Rendered by the kustomization app\n# No object that is known comes from app/kustomization.yaml.\n\
         # This is not known, so objects may be missing:\n#   app/kustomization.yaml:2: the resource \
         `https://example.test/base` is not at hand, and would have to be downloaded\n"
    );
}

#[test]
fn an_encrypted_value_is_not_shown() {
    let text = text(&[FLUX], "apps/secret.yaml");
    assert!(text.contains("key: *unknown # It is encrypted.\n") && !text.contains("ENC["), "{text}");
}

#[test]
fn a_failing_build_says_why_and_leads_there() {
    let broken = "--- a/kustomization.yaml\nresources:\n  - ../base\n  - gone.yaml";
    let text = text(&[OVERLAYS, broken], "base/service.yaml");
    assert!(
        text.contains("the build fails:\n#   a/kustomization.yaml:3: warning[missing-file]: `gone.yaml`"),
        "{text}"
    );
    assert!(text.contains("without the steps that fail.\n---\napiVersion: v1\nkind: Service\n"), "{text}");
    assert_eq!(source(&[OVERLAYS, broken], "base/service.yaml", "‸warning["), "a/kustomization.yaml:3 gone.yaml");
}

#[test]
fn a_name_cannot_break_out_of_a_comment() {
    let flux = FLUX.replace("name: apps,", "name: \"a\\nkind: Pod\",");
    assert_eq!(kinds(&[&flux], "apps/settings.yaml"), ["ConfigMap"]);
}

#[test]
fn a_deployment_that_is_gone_is_said_to_be() {
    let id = choices_of(&[FLUX], "apps/settings.yaml").remove(0).id;
    let renamed = files(&[&FLUX.replace("name: apps,", "name: shop,")]);
    let preview = with_lookup(&renamed, "apps/settings.yaml", |file, lookup| Preview::of(file, &id, lookup));
    assert!(preview.text.starts_with("# This deployment is not there now."), "{}", preview.text);
}
