//! A file's findings depend neither on the order of the files nor on what else is checked.

use crate::project::{CRD, Project, WIDGET};

const NONE: [&str; 0] = [];

fn refused(name: &str) -> String {
    format!("{name}:6:9 error type-mismatch")
}

#[test]
fn two_folders_can_map_one_schema_url_to_different_files() {
    let app = "# yaml-language-server: $schema=../main.json\nsize: 12\n";
    let settings = "[schemas]\n\"https://schemas.test/size.json\" = \"size.json\"\n";
    let project = Project::with(&[
        ("main.json", r#"{"properties": {"size": {"$ref": "https://schemas.test/size.json"}}}"#),
        ("a/yamlens.toml", settings),
        ("a/size.json", r#"{"type": "string"}"#),
        ("a/app.yaml", app),
        ("b/yamlens.toml", settings),
        ("b/size.json", r#"{"type": "integer"}"#),
        ("b/app.yaml", app),
    ]);
    assert_eq!(project.findings("b"), NONE);
    for paths in ["a", "a b", "b a", "."] {
        assert_eq!(project.findings(paths), ["a/app.yaml:2:7 error type-mismatch"], "{paths}");
    }
}

#[test]
fn a_file_sees_the_definitions_of_its_own_repository_only() {
    let project = Project::with(&[("a/crds/crd.yaml", CRD), ("a/apps/w.yaml", WIDGET), ("b/w.yaml", WIDGET)]);
    ["a", "b"].iter().for_each(|folder| project.write(&format!("{folder}/.git/HEAD"), ""));
    assert_eq!(project.findings("b"), NONE);
    for paths in ["a/apps/w.yaml", "a/apps b", "b a", "."] {
        assert_eq!(project.findings(paths), [refused("a/apps/w.yaml")], "{paths}");
    }
}

#[test]
fn a_definition_in_test_data_types_nothing_else() {
    let project = Project::with(&[(".git/HEAD", ""), ("pkg/testdata/crd.yaml", CRD), ("w.yaml", WIDGET)]);
    assert_eq!(project.findings("."), NONE);
    project.write("pkg/crd.yaml", CRD);
    assert_eq!(project.findings("."), [refused("w.yaml")]);
}

#[test]
fn settings_inside_a_repository_hide_none_of_its_definitions() {
    let project = Project::with(&[(".git/HEAD", ""), ("crd.yaml", CRD), ("a/yamlens.toml", ""), ("a/w.yaml", WIDGET)]);
    for paths in ["a", "."] {
        assert_eq!(project.findings(paths), [refused("a/w.yaml")], "{paths}");
    }
}

#[test]
fn an_ignored_or_piped_file_sees_its_own_definitions_and_lends_them_to_no_other() {
    let both = format!("{WIDGET}---\n{CRD}");
    let project =
        Project::with(&[(".git/HEAD", ""), (".gitignore", "out.yaml"), ("out.yaml", &both), ("w.yaml", WIDGET)]);
    assert_eq!(project.findings("out.yaml w.yaml"), [refused("out.yaml")]);
    assert_eq!(project.pipe(&both, "check --format json -").findings(), [refused("<stdin>")]);
    assert_eq!(project.pipe(&both, "check --format json --stdin-filename w.yaml -").findings(), [refused("w.yaml")]);
}

#[test]
fn without_git_the_workspace_is_the_working_directory_or_what_is_named() {
    let project = Project::with(&[("a/crds/crd.yaml", CRD), ("a/apps/w.yaml", WIDGET), ("b/README", "")]);
    assert_eq!(project.findings("a/apps/w.yaml"), [refused("a/apps/w.yaml")]);
    let from_elsewhere = |paths: &str| project.run_in("b", &format!("check --format json {paths}")).findings();
    assert_eq!(from_elsewhere("../a/apps"), NONE);
    for paths in ["../a", "../a/apps ../a/crds", "../a/apps/w.yaml ../a/crds/crd.yaml"] {
        assert_eq!(from_elsewhere(paths), [refused("../a/apps/w.yaml")], "{paths}");
    }
    project.write("a/yamlens.toml", "");
    assert_eq!(from_elsewhere("../a/apps"), [refused("../a/apps/w.yaml")]);
}
