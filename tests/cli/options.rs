//! `--fail-on`, `--statistics`, `--config`, `--exclude`, and rule levels for some files.

use serde_json::json;

use crate::project::{BROKEN, CRD, PROGRAM, Project, Ran, WIDGET};

const WARNED: &str = "home: NO\n";

fn paths(ran: &Ran) -> Vec<String> {
    ran.findings().iter().map(|finding| finding.split(':').next().unwrap().into()).collect()
}

#[test]
fn fail_on_changes_the_status_and_not_what_is_shown() {
    let project = Project::with(&[("error.yaml", BROKEN), ("warning.yaml", WARNED), ("hint.yaml", "enabled: off\n")]);
    for (arguments, status) in [
        ("warning.yaml", 1),
        ("warning.yaml --fail-on warning", 1),
        ("warning.yaml --fail-on error", 0),
        ("error.yaml --fail-on error", 1),
        ("hint.yaml --min-severity hint", 0),
    ] {
        let ran = project.run(&format!("check --format json {arguments}"));
        assert_eq!((ran.status, ran.findings().len()), (Some(status), 1), "{arguments}");
    }
    project.run("check absent.yaml --fail-on error").assert_fails(&["absent.yaml"]);
}

#[test]
fn statistics_count_each_rule_with_the_commonest_first() {
    let project = Project::with(&[("a.yaml", BROKEN), ("b.yaml", "home: NO\naway: NO\n"), ("c.yaml", WARNED)]);
    let table = "\
findings  files  fixable  severity  rule
       3      2        0  warning   ambiguous-boolean
       1      1        1  error     type-mismatch

";
    let ran = project.run("check --statistics");
    let summary =
        "Checked 3 files: 1 error, 3 warnings; 1 fixable with --fix; 3 more fixable with --fix --unsafe-fixes.";
    assert_eq!(ran.out, format!("{table}{summary}\n"));
    assert_eq!(ran.status, Some(1));
    let first = json!({ "rule": "ambiguous-boolean", "severity": "warning", "findings": 3, "files": 2, "fixable": 0 });
    assert_eq!(project.run("check --statistics --format json").json()["statistics"][0], first);
    for format in ["sarif", "gitlab"] {
        let ran = project.run(&format!("check --statistics --format {format}"));
        assert_eq!((ran.json(), &*ran.err), (project.run(&format!("check --format {format}")).json(), table));
    }
}

#[test]
fn config_stands_in_for_every_nearest_file() {
    let strict =
        "exclude = [\"/vendor\"]\n[[files]]\nmatch = [\"app/**\"]\nrules = { ambiguous-boolean = \"error\" }\n";
    let project = Project::with(&[
        ("ci/strict.toml", strict),
        ("strict.toml", strict),
        ("app/yamlens.toml", "broken"),
        ("app/a.yaml", WARNED),
        ("vendor/b.yaml", WARNED),
    ]);
    // Patterns start from its folder for the files in there, and from the working directory for others.
    assert_eq!(project.findings("--config ci/strict.toml"), ["app/a.yaml:1:7 error ambiguous-boolean"]);
    let mut command = project.command(PROGRAM);
    command.current_dir(project.path("app")).args(["check", "..", "--format=json", "--config"]);
    assert_eq!(Ran::of(command.arg("../strict.toml"), "").findings(), ["a.yaml:1:7 error ambiguous-boolean"]);

    assert_eq!(project.run("schemas list --config strict.toml").status, Some(0));
    project.run("check --config absent.toml").assert_fails(&["absent.toml: "]);
    project.run("check --config app/yamlens.toml").assert_fails(&["app/yamlens.toml:1:"]);
}

#[test]
fn exclude_adds_to_the_settings() {
    let files = ["a.yaml", "b.gen.yaml", "old/c.yaml", "sub/old/d.yaml", "vendor/e.yaml"].map(|name| (name, WARNED));
    let project = Project::with(&files);
    project.write("yamlens.toml", "exclude = [\"vendor\"]");
    let left = |arguments: &str| paths(&project.run(&format!("check --format json {arguments}")));
    assert_eq!(left("--exclude old --exclude *.gen.yaml"), ["a.yaml"]);
    assert_eq!(left("--exclude ./old/ --exclude {a,b}*"), ["sub/old/d.yaml"]);
    assert_eq!(left("a.yaml old/c.yaml --exclude old/**"), ["a.yaml"]);
    assert_eq!(left(&format!("old sub --exclude {}", project.path("sub").display())), ["old/c.yaml"]);
    assert_eq!(project.pipe(WARNED, "check - --stdin-filename old/x.yaml --exclude old").status, Some(0));
    project.run("check --exclude [a").assert_fails(&["--exclude", "[a"]);
    project.run("check --exclude=").assert_fails(&["--exclude"]);

    let elsewhere = Project::with(&[]);
    let ran = elsewhere
        .run(&format!("check --format json {} --exclude old/** --exclude /*.yaml", project.path("").display()));
    assert!(matches!(&*paths(&ran), [only] if only.ends_with("sub/old/d.yaml")), "{ran:?}");
}

#[test]
fn what_exclude_leaves_out_still_gives_types() {
    let project = Project::with(&[("yamlens.toml", ""), ("crds/widget.yaml", CRD), ("widget.yaml", WIDGET)]);
    assert!(!project.findings(".").is_empty());
    assert_eq!(project.findings("--exclude crds"), project.findings("."));
}

#[test]
fn the_last_section_that_names_a_rule_sets_its_level() {
    let settings = r#"
[rules]
ambiguous-boolean = "error"
type-mismatch = "warning"

[[files]]
match = ["old/**"]
rules = { ambiguous-boolean = "off" }

[[files]]
match = ["old/kept.yaml"]
[files.rules]
ambiguous-boolean = "warning"
"#;
    let project =
        Project::with(&[("a.yaml", WARNED), ("old/b.yaml", WARNED), ("old/c.yaml", BROKEN), ("old/kept.yaml", WARNED)]);
    project.write("yamlens.toml", settings);
    let expected = [
        "a.yaml:1:7 error ambiguous-boolean",
        "old/c.yaml:6:12 warning type-mismatch",
        "old/kept.yaml:1:7 warning ambiguous-boolean",
    ];
    assert_eq!(project.findings("."), expected);
    project.write("yamlens.toml", settings.replace("{ ambiguous-boolean", "{ ambiguous-bolean"));
    project.run("check").assert_fails(&["yamlens.toml:8:11", "did you mean `ambiguous-boolean`"]);
}
