//! Which files are checked, and the exit status.

use crate::project::{BROKEN, Project, mended};

#[test]
fn the_status_tells_clean_from_faulty_from_failed() {
    let project = Project::with(&[("bad.yaml", BROKEN), ("good.yaml", &mended()), ("warned.yaml", "home: NO\n")]);
    let status = |arguments| project.run(arguments).status.unwrap();
    assert_eq!([status("check good.yaml"), status("check bad.yaml"), status("check warned.yaml")], [0, 1, 1]);
    assert_eq!(status("check warned.yaml --min-severity error"), 0);
    project.run("check absent.yaml").assert_fails(&["absent.yaml"]);
    project.run("check --format yaml").assert_fails(&["json"]);
    project.run("check - good.yaml").assert_fails(&["`-`"]);
}

#[test]
fn hints_are_hidden_by_default_and_never_fail_a_run() {
    let project = Project::with(&[("pod.yaml", "apiVersion: v1\nkind: Pod\nspec:\n  hostPID: yes\n")]);
    assert_eq!(project.findings("."), [""; 0]);
    let shown = project.run("check --format json --min-severity hint");
    assert_eq!((shown.findings(), shown.status), (vec!["pod.yaml:4:12 hint ambiguous-boolean".into()], Some(0)));
}

#[test]
fn folders_are_walked_as_git_would() {
    let names = [".github/a.yml", "b/c.yaml", "ignored/d.yaml", ".git/e.yaml", "f.txt"];
    let project = Project::with(&names.map(|name| (name, "home: NO\n")));
    project.write(".gitignore", "ignored/\n");
    let found = |name| format!("{name}:1:7 warning ambiguous-boolean");
    assert_eq!(project.findings("."), [found(".github/a.yml"), found("b/c.yaml")]);
    assert_eq!(project.findings("f.txt ignored/d.yaml b b/c.yaml"), ["b/c.yaml", "f.txt", "ignored/d.yaml"].map(found));
}

#[test]
fn paths_are_relative_to_the_working_directory() {
    let project = Project::with(&[("a/b.yaml", BROKEN)]);
    let absolute = project.path("a/../a/b.yaml").display().to_string();
    assert_eq!(project.findings(&absolute), ["a/b.yaml:6:12 error type-mismatch"]);
}

#[test]
fn standard_input_stands_for_the_file_that_is_named() {
    let project = Project::with(&[]);
    assert_eq!(project.pipe(BROKEN, "check --format json -").findings(), ["<stdin>:6:12 error type-mismatch"]);
    let flink = project.pipe("\"a.b\": 1\n", "check --format json --stdin-filename flink-conf.yaml -");
    assert_eq!(flink.findings(), ["flink-conf.yaml:1:1 error flink-quoted"]);
}

#[test]
fn comments_silence_a_line_a_rule_or_a_file() {
    let lines =
        "a: NO # yamlens: ignore\n# yamlens: ignore[ambiguous-boolean]\nb: NO\nc: NO # yamlens: ignore[lost-text]\n";
    let project = Project::with(&[("lines.yaml", lines), ("whole.yaml", "# yamlens: ignore-file\na: NO\n")]);
    assert_eq!(project.findings("."), ["lines.yaml:4:4 warning ambiguous-boolean"]);
}

#[test]
fn a_definition_elsewhere_in_the_repository_types_a_resource() {
    let definition = "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nspec:\n  group: a.test\n  \
                      names: {kind: Shop}\n  versions:\n  - name: v1\n    schema:\n      openAPIV3Schema:\n        \
                      type: object\n        properties:\n          tier: {type: string}\n";
    let project =
        Project::with(&[("apps/shop.yaml", "apiVersion: a.test/v1\nkind: Shop\ntier: 1\n"), (".git/HEAD", "")]);
    assert_eq!(project.findings("apps"), [""; 0]);
    project.write("crds/shop.yaml", definition);
    assert_eq!(project.findings("apps"), ["apps/shop.yaml:3:7 error type-mismatch"]);
}

#[test]
fn the_summary_counts_what_was_skipped() {
    let project = Project::with(&[("a.yaml", "a: [1,\n  NO\nb: 1\n")]);
    assert!(project.run("check").out.ends_with("Checked 1 file: 1 error; 1 region not checked.\n"));
}

#[cfg(unix)]
#[test]
fn a_closed_pipe_is_no_error() {
    let project = Project::with(&[("a.yaml", &"- NO\n".repeat(2000))]);
    let ran = project.shell("{ \"$0\" check; echo \"status $?\" >&2; } | head -c 7");
    assert_eq!((&*ran.out, &*ran.err), ("warning", "status 1\n"));
}

#[test]
fn values_that_are_checked_alone_answer_for_the_templates_that_they_break() {
    let project = Project::with(&[
        ("Chart.yaml", "name: shop\nversion: 1.0.0\n"),
        ("values.yaml", "weeks: \"6\"\n"),
        (
            "templates/a.yaml",
            "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata:\n  weeks: {{ .Values.weeks }}\n",
        ),
    ]);
    let paths = |arguments: &str| {
        let report = project.run(&format!("check --format json {arguments}")).json();
        report["findings"].as_array().unwrap().iter().map(|finding| finding["path"].clone()).collect::<Vec<_>>()
    };
    assert_eq!(paths("values.yaml"), ["values.yaml"]);
    assert_eq!(paths("."), ["templates/a.yaml"]);
}
