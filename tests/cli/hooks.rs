//! The pre-commit hooks.

use regex_lite::Regex;

use crate::project::Project;

const HOOKS: &str = include_str!("../../.pre-commit-hooks.yaml");

/// The pattern that the first hook has under a key, and that the others repeat.
fn pattern(key: &str) -> Regex {
    assert_eq!(HOOKS.matches(&format!("  {key}: *{key}\n")).count() + 1, HOOKS.matches("- id:").count());
    let (_, after) = HOOKS.split_once(&format!("  {key}: &{key} '")).unwrap();
    Regex::new(after.split_once("'\n").unwrap().0).unwrap()
}

#[test]
fn the_hooks_take_what_check_takes() {
    let names = "a.yaml b/a.YML .a.yml a.yaml.erb a.yml.gotmpl a.yaml.j2 a.yaml.tftpl a.yaml.tmpl Kustomization \
                 b/Kustomization a.tf b/a.tofu templates/_a.tpl templates/b/_a.tpl a.json a.j2 a.tfvars .a.tf _a.tpl \
                 a.bu user-data b/vendor-data network-config my-user-data templates/NOTES.txt NOTES.txt \
                 MyKustomization a.yaml.bak ._a.yaml b/.#a.yaml .terraform/a.tf";
    let (files, exclude) = (pattern("files"), pattern("exclude"));
    for name in names.split(' ') {
        let project = Project::with(&[("Chart.yaml", ""), (name, "")]);
        let is_checked = project.run("check --format json").json()["summary"]["files"] == 2;
        assert_eq!(files.is_match(name) && !exclude.is_match(name), is_checked, "{name}");
    }
}
