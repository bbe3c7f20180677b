//! The workspace is the same with and without Git, and nothing outside it is read or written.

use std::os::unix::fs::symlink;

use crate::project::{BROKEN, Project, mended};

const POD: &str =
    "apiVersion: v1\nkind: Pod\nmetadata: {name: till}\nspec:\n  containers: [{name: a, image: a}]\n  priority: ";
const CHART: &str = "apiVersion: v2\nname: till\nversion: 1.0.0\n";
const TEXT_SIZE: &str = r#"{"properties": {"size": {"type": "string"}}}"#;

/// Runs a test on the folder `shop`, as a repository and as a plain folder.
fn with_and_without_git(files: &[(&str, &str)], test: impl Fn(&Project)) {
    for marker in ["shop/.git/HEAD", "shop/README"] {
        let project = Project::with(files);
        project.write(marker, "");
        test(&project);
    }
}

fn link(project: &Project, name: &str, target: &str) {
    symlink(target, project.path(name)).unwrap();
}

fn findings(project: &Project) -> Vec<String> {
    project.run_in("shop", "check --format json").findings()
}

fn reading(path: &str) -> String {
    let value = format!("${{file(\"${{path.module}}/{path}\")}}");
    format!("resource \"kubectl_manifest\" \"a\" {{\n  yaml_body = <<YAML\n{POD}{value}\nYAML\n}}\n")
}

#[test]
fn terraform_reads_only_inside() {
    let files = [("word", "high"), ("shop/word", "high"), ("shop/sub/.git/config", "high")];
    with_and_without_git(&files, |project| {
        link(project, "shop/linked", "../word");
        link(project, "shop/up", "..");
        for (path, count) in [("word", 1), ("../word", 0), ("linked", 0), ("up/word", 0), ("sub/.git/config", 0)] {
            project.write("shop/main.tf", reading(path));
            assert_eq!(findings(project).len(), count, "{path}");
        }
    });
}

#[test]
fn a_chart_file_that_links_out_is_unknown() {
    let template = format!("{POD}{{{{ .Values.pod.rank }}}}\n  hostname: {{{{ include \"host\" . }}}}\n");
    let files = [
        ("other.yaml", "pod: {rank: high}\n"),
        ("other.tpl", "{{ define \"host\" }}till{{ end }}"),
        ("shop/Chart.yaml", CHART),
        ("shop/templates/pod.yaml", &template),
    ];
    with_and_without_git(&files, |project| {
        link(project, "shop/values.yaml", "../other.yaml");
        link(project, "shop/templates/_helpers.tpl", "../../other.tpl");
        assert_eq!(findings(project), [""; 0]);
        assert_eq!(project.run_in("shop", "check --format json . ../other.yaml").findings().len(), 1);
    });
}

#[test]
fn a_link_out_is_counted_and_is_fixed_only_when_it_is_named() {
    with_and_without_git(&[("other.yaml", BROKEN)], |project| {
        link(project, "shop/linked.yaml", "../other.yaml");
        let ran = project.run_in("shop", "check --fix");
        assert!(ran.err.contains("linked.yaml links to a file outside") && ran.out.contains("1 region not"), "{ran:?}");
        assert_eq!((ran.status, project.read("other.yaml")), (Some(0), BROKEN.into()));
        project.run_in("shop", "check --fix linked.yaml");
        assert_eq!(project.read("other.yaml"), mended());
    });
}

#[test]
fn a_base_outside_is_neither_read_nor_missing() {
    let overlay = "resources: [../base, ../nowhere]\npatches:\n- path: patch.yaml\n";
    let patch = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: other}\n";
    let files = [
        ("base/kustomization.yaml", "resources: [a.yaml]\n"),
        ("base/a.yaml", BROKEN),
        ("shop/kustomization.yaml", overlay),
        ("shop/patch.yaml", patch),
    ];
    with_and_without_git(&files, |project| assert_eq!(findings(project), [""; 0]));
}

#[test]
fn only_settings_may_name_a_schema_outside() {
    let files = [("top.json", r#"{"$ref": "part.json"}"#), ("part.json", TEXT_SIZE)];
    with_and_without_git(&files, |project| {
        project.write("shop/app.yaml", "# yamlens: schema=../top.json\nsize: 1\n");
        let ran = project.run_in("shop", "check --format json --min-severity hint");
        assert_eq!(ran.findings(), ["app.yaml:1:1 hint schema-error"]);
        project.write("shop/app.yaml", "size: 1\n");
        project.write("shop/yamlens.toml", "[[files]]\nmatch = [\"app.yaml\"]\nschema = \"../top.json\"\n");
        assert_eq!(findings(project), ["app.yaml:1:7 error type-mismatch"]);
    });
}

#[test]
fn settings_may_name_a_chart_outside() {
    let template = format!("{POD}{{{{ .Values.rank }}}}\n");
    let files = [
        ("till/Chart.yaml", CHART),
        ("till/values.yaml", "rank: 1\n"),
        ("till/templates/pod.yaml", &template),
        ("shop/prod.yaml", "rank: high\n"),
        ("shop/yamlens.toml", "[[files]]\nmatch = [\"prod.yaml\"]\nchart = \"../till\"\n"),
    ];
    with_and_without_git(&files, |project| assert_eq!(findings(project), ["prod.yaml:1:7 error type-mismatch"]));
}

#[test]
fn a_file_that_is_not_what_settings_take_it_for_is_never_quoted() {
    let settings = [
        "crds = [\"../login\"]",
        "baseline = \"../login\"",
        "[[files]]\nmatch = [\"*\"]\nschema = \"../login\"",
        "[[files]]\nmatch = [\"*\"]\nchart = \"login.tgz\"",
    ];
    with_and_without_git(&[("shop/a.yaml", BROKEN)], |project| {
        link(project, "shop/login.tgz", "../login");
        project.write("shop/main.tf", reading("../login"));
        project.write("shop/other.tf", reading("login.tgz"));
        for content in ["HUSH", "type: HUSH\nHUSH: HUSH\n", "{\"HUSH\": HUSH}", "HUSH = 1"] {
            project.write("login", content);
            for setting in settings {
                project.write("shop/yamlens.toml", setting);
                let ran = project.run_in("shop", "check --min-severity hint");
                assert!(!format!("{ran:?}").contains("HUSH"), "{setting}: {ran:?}");
            }
        }
        std::fs::remove_file(project.path("shop/yamlens.toml")).unwrap();
        link(project, "shop/yamlens.toml", "../login");
        project.run_in("shop", "check").assert_fails(&["leads out of the workspace"]);
    });
}

#[test]
fn results_are_the_same_with_and_without_git() {
    let kept = ["shop/testdata/a.yaml", "shop/node_modules/a/a.yaml", "shop/ignored/a.yaml"];
    let mut files = vec![("shop/app/a.yaml", BROKEN), ("shop/.gitignore", "ignored\n"), (".gitignore", "*.yaml\n")];
    files.extend(kept.map(|name| (name, BROKEN)));
    with_and_without_git(&files, |project| {
        assert_eq!(findings(project), ["app/a.yaml:6:12 error type-mismatch"]);
        project.run_in("shop", "check --fix");
        project.run_in("shop", "check --fix testdata/a.yaml");
        assert_eq!(kept.map(|name| project.read(name)), [BROKEN; 3]);
        assert_eq!(project.read("shop/app/a.yaml"), mended());
    });
}

#[test]
fn an_overlay_counts_when_only_its_base_is_named() {
    let base = "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: a}\nspec:\n  selector: {matchLabels: {a: a}}\n  \
                template:\n    metadata: {labels: {a: a}}\n    spec:\n      containers:\n      - {name: a, image: a}\n  \
                replicas: many\n";
    let patch = "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: a}\nspec: {replicas: 2}\n";
    let files = [
        ("shop/base/kustomization.yaml", "resources: [a.yaml]\n"),
        ("shop/base/a.yaml", base),
        ("shop/prod/kustomization.yaml", "resources: [../base]\npatches:\n- path: patch.yaml\n"),
        ("shop/prod/patch.yaml", patch),
    ];
    with_and_without_git(&files, |project| {
        let whole = findings(project);
        assert_eq!(project.run_in("shop", "check --format json base").findings(), whole);
        assert!(whole.iter().all(|finding| !finding.contains("error")), "{whole:?}");
    });
}

#[test]
fn paths_for_ci_start_from_the_repository() {
    let project = Project::with(&[("shop/.git/HEAD", ""), ("shop/deploy/a.yaml", BROKEN)]);
    let expected = [("github", "file=deploy/a.yaml,"), ("sarif", "\"deploy/a.yaml\""), ("gitlab", "\"deploy/a.yaml\"")];
    for (format, path) in expected {
        assert!(project.run_in("shop/deploy", &format!("check --format {format}")).out.contains(path), "{format}");
        assert!(project.run(&format!("check --format {format} shop")).out.contains(path), "{format}");
    }
    std::fs::remove_dir_all(project.path("shop/.git")).unwrap();
    let ran = project.shell("export GITHUB_WORKSPACE=$PWD/shop; cd shop/deploy; \"$0\" check --format github");
    assert!(ran.out.contains("file=deploy/a.yaml,"), "{ran:?}");
}
