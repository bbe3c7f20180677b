//! Completing paths, keeping them right when files move, and GitLab's includes and jobs.

use std::path::Path;
use std::sync::Arc;

use yamlens_analysis::{Project, edits_for_moves};

use crate::common::ROOT;
use crate::objects::CLUSTER;
use crate::{assert_completes, at, changed_lines, definitions, files, labels, references};

const FILES: &str = "
--- base/kustomization.yaml
resources: [app.yaml]
configMapGenerator:
  - name: a
    files: [conf/a.ini, other=conf/a.ini]
--- base/app.yaml
--- base/extra.yaml
--- base/conf/a.ini
--- overlays/prod/patch.yaml
--- overlays/prod/kustomization.yaml
patches:
  - path: './patch.yaml'
resources:
  - ../../base/
";

#[test]
fn paths_are_completed_a_part_at_a_time() {
    assert_eq!(labels(&[&FILES.replace("[app.yaml]", "[app.yaml, ‸]")]), ["extra.yaml"]);
    assert_eq!(labels(&[&FILES.replace("../../base/", "../../‸")]), ["base", "overlays/"]);
    assert_eq!(labels(&[&FILES.replace("other=conf/a.ini", "other=‸")]), ["app.yaml", "extra.yaml", "conf/"]);
    assert_completes(&[&FILES.replace("../../base/", "../../b‸")], "base", "- ../../base‸");
    assert_completes(&[&FILES.replace("../../base/", "'../../base/e‸'")], "extra.yaml", "- '../../base/extra.yaml‸'");
    assert_eq!(labels(&[&CLUSTER.replace("./apps/shop", "./apps/‸")]), ["config", "shop/"]);
}

fn moved(fixture: &str, moves: &[(&str, &str)]) -> Vec<String> {
    let fixture = files(&[fixture]);
    let moves: Vec<_> = moves.iter().map(|(old, new)| (Path::new(ROOT).join(old), Path::new(ROOT).join(new))).collect();
    let project = Project::new(Arc::new(fixture.clone()));
    changed_lines(&edits_for_moves(&moves, &project, &project.snapshot()), &fixture)
}

#[test]
fn a_move_updates_the_paths_to_what_moves_and_from_it() {
    assert_eq!(
        moved(FILES, &[("base/app.yaml", "base/apps/shop.yaml")]),
        ["base/kustomization.yaml: resources: [apps/shop.yaml]"]
    );
    assert_eq!(moved(FILES, &[("base", "shared/shop")]), ["overlays/prod/kustomization.yaml: - ../../shared/shop/"]);
    assert_eq!(moved(FILES, &[("overlays/prod", "prod")]), ["overlays/prod/kustomization.yaml: - ../base/"]);
    let patch = [("overlays/prod/patch.yaml", "overlays/prod/size.yaml")];
    assert_eq!(moved(FILES, &patch), ["overlays/prod/kustomization.yaml: - path: './size.yaml'"]);
    assert!(moved(FILES, &[("base", "x/base"), ("overlays", "x/overlays")]).is_empty());
    assert!(moved(FILES, &[("base/extra.yaml", "base/more.yaml")]).is_empty());
}

#[test]
fn a_moved_file_keeps_its_key_and_gets_quotes_that_it_needs() {
    let wanted = ["base/kustomization.yaml: files: [a.ini=conf/b.ini, other=conf/b.ini]"];
    assert_eq!(moved(FILES, &[("base/conf/a.ini", "base/conf/b.ini")]), wanted);
    assert_eq!(
        moved(FILES, &[("base/app.yaml", "base/a, b.yaml")]),
        ["base/kustomization.yaml: resources: [\"a, b.yaml\"]"]
    );
}

#[test]
fn a_move_updates_flux_argo_and_gitlab() {
    assert_eq!(moved(CLUSTER, &[("apps/shop", "teams/shop")]), ["clusters/apps.yaml: path: ./teams/shop"]);
    let argo = "--- app.yaml\napiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {name: a}\nspec:\n  source: {repoURL: 'https://git.invalid/a', path: apps/shop}\n--- apps/shop/a.yaml";
    assert!(moved(argo, &[("apps", "teams")])[0].ends_with("path: teams/shop}"));
    assert_eq!(moved(PIPELINE, &[("ci/base.yml", "ci/shared.yml")]), [".gitlab-ci.yml: - local: /ci/shared.yml"]);
}

const PIPELINE: &str = "
--- .gitlab-ci.yml
include:
  - local: /ci/base.yml
  - ci/jobs/*.yml
test:
  extends: [.base]
  needs: [build, {job: lint}, {job: build, project: a/b}]
  script:
    - !reference [.base, before_script]
--- ci/base.yml
.base:
  before_script: [a]
--- ci/jobs/build.yml
build:
  extends: .base
lint: {script: a}
";

#[test]
fn gitlab_names_lead_through_includes() {
    assert_eq!(definitions(&[&at(PIPELINE, "/ci/ba‸se.yml")]), ["ci/base.yml:1"]);
    assert_eq!(definitions(&[&at(PIPELINE, "ci/jo‸bs/*")]), ["ci/jobs/build.yml:1"]);
    assert_eq!(definitions(&[&at(PIPELINE, "[bu‸ild,")]), ["ci/jobs/build.yml:1 build"]);
    assert_eq!(definitions(&[&at(PIPELINE, "job: li‸nt")]), ["ci/jobs/build.yml:3 lint"]);
    assert!(definitions(&[&at(PIPELINE, "job: bu‸ild")]).is_empty());
    assert_eq!(definitions(&[&at(PIPELINE, "extends: .ba‸se")]), ["ci/base.yml:1 .base"]);
    assert_eq!(definitions(&[&at(PIPELINE, "before_‸script]")]), ["ci/base.yml:2 before_script"]);
    let users = [".gitlab-ci.yml:5 .base", ".gitlab-ci.yml:8 .base", "ci/jobs/build.yml:2 .base"];
    assert_eq!(references(&[&at(PIPELINE, ".ba‸se:")]), users);
}
