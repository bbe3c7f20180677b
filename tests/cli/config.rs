//! yamlens.toml.

use crate::project::{BROKEN, Project};

#[test]
fn the_nearest_file_applies() {
    let project = Project::with(&[
        ("yamlens.toml", "exclude = [\"vendor/**\"]\n[rules]\ntype-mismatch = \"warning\"\n"),
        ("a.yaml", BROKEN),
        ("vendor/b.yaml", BROKEN),
        ("off/yamlens.toml", "\u{feff}[rules]\r\ntype-mismatch = \"off\"\r\n"),
        ("off/c.yaml", BROKEN),
        ("plain/yamlens.toml", ""),
        ("plain/d.yaml", BROKEN),
    ]);
    assert_eq!(project.findings("."), ["a.yaml:6:12 warning type-mismatch", "plain/d.yaml:6:12 error type-mismatch"]);
    assert_eq!(project.findings("vendor/b.yaml"), [""; 0]);
}

#[test]
fn sections_say_what_reads_the_files_that_match() {
    let settings = r#"
        [[files]]
        match = ["krane/**"]
        consumer = "kubernetes"
        rewritten-by = "psych"
        [[files]]
        match = ["pulumi/**"]
        readers = ["js-yaml-3"]
        [[files]]
        match = ["app.yaml"]
        schema = "https://schemas.test/app.json"
        [schemas]
        "https://schemas.test/" = "schemas"
    "#;
    let (quoted, dated) = (BROKEN.replace("NO", "\"1e3\""), BROKEN.replace("NO", "2001-02-03"));
    let project = Project::with(&[
        ("yamlens.toml", settings),
        ("schemas/app.json", r#"{"properties": {"name": {"type": "string"}}}"#),
        ("app.yaml", "name: 1\n"),
        ("krane/a.yaml", &quoted),
        ("other/a.yaml", &quoted),
        ("pulumi/a.yaml", &dated),
    ]);
    let expected = [
        "app.yaml:1:7 error type-mismatch",
        "krane/a.yaml:6:12 error quotes-lost",
        "pulumi/a.yaml:6:12 error reader-mismatch",
    ];
    assert_eq!(project.findings("."), expected);
}

#[test]
fn a_mistake_is_placed_and_the_right_name_suggested() {
    let cases = [
        ("\nexclud = []", "yamlens.toml:2:1", "did you mean `exclude`?"),
        ("[rules]\ntype-mismach = \"off\"", "yamlens.toml:2:1", "did you mean `type-mismatch`?"),
        ("[rules]\nlost-text = \"warn\"", "yamlens.toml:2:13", "did you mean `warning`?"),
        ("[[files]]\nmatch = []\nconsumer = \"kubernets\"", "yamlens.toml:3:12", "did you mean `kubernetes`?"),
        ("[[files]]\nmatch = []\nreaders = [\"psych\", \"pyaml\"]", "yamlens.toml:3:21", "did you mean `pyyaml`?"),
        ("[[files]]\nmatch = []\nrewritten_by = \"psych\"", "yamlens.toml:3:1", "did you mean `rewritten-by`?"),
        ("exclude = [\"[a\"]", "yamlens.toml:1:12", "unclosed"),
        ("crds = [\"absent.yaml\"]", "yamlens.toml:1:9", "no such file as `absent.yaml`"),
        ("[files]\nmatch = []", "yamlens.toml:1:1", "`[[files]]`"),
    ];
    for (settings, place, advice) in cases {
        let project = Project::with(&[("yamlens.toml", settings), ("a.yaml", BROKEN), ("b.yaml", BROKEN)]);
        let ran = project.run("check --fix");
        ran.assert_fails(&[place, advice]);
        assert_eq!((ran.err.lines().count(), &*project.read("a.yaml")), (1, BROKEN));
    }
}

#[test]
fn a_later_section_or_a_comment_names_another_emitter() {
    let settings = r#"
        [[files]]
        match = ["*.yaml"]
        rewritten-by = "aws-cli"
        [[files]]
        match = ["section.yaml"]
        rewritten-by = "psych"
    "#;
    // aws-cli writes this text bare, and Psych quotes it.
    let manifest = BROKEN.replace("NO", "\"08\"");
    let project = Project::with(&[
        ("yamlens.toml", settings),
        ("packaged.yaml", &manifest),
        ("section.yaml", &manifest),
        ("comment.yaml", &format!("# yamlens: rewritten-by=psych\n{manifest}")),
    ]);
    assert_eq!(project.findings("."), ["packaged.yaml:6:12 error quotes-lost"]);
}

#[test]
fn a_section_or_a_comment_says_whether_a_file_is_a_template() {
    let settings = r#"
        [[files]]
        match = ["*.yaml"]
        templated = false
        [[files]]
        match = ["playbook.yaml"]
        templated = true
    "#;
    let project = Project::with(&[
        ("yamlens.toml", settings),
        ("plain.yaml", "port: {{ port }}\n"),
        ("playbook.yaml", "- hosts: {{ group }}\n"),
        ("comment.yaml", "# yamlens: templated=true\nport: {{ port }}\n"),
    ]);
    assert_eq!(project.findings("."), ["plain.yaml:1:7 error unquoted-braces"]);
}

#[test]
fn a_pinned_kubernetes_release_decides_whether_a_version_is_gone() {
    let budget = "apiVersion: policy/v1beta1\nkind: PodDisruptionBudget\n";
    let settings = "kubernetes-version = '1.30'\n[[files]]\nmatch = ['old.yaml']\nkubernetes-version = '1.22'\n";
    let project = Project::with(&[("new.yaml", budget), ("old.yaml", budget), ("yamlens.toml", settings)]);
    assert_eq!(project.findings("."), ["new.yaml:1:13 error unknown-kind"]);
    assert!(project.findings(". --kubernetes-version 1.24").is_empty());
    assert_eq!(project.findings("old.yaml --kubernetes-version v1.25.3"), ["old.yaml:1:13 error unknown-kind"]);
    project.run("check --kubernetes-version latest").assert_fails(&["a Kubernetes release"]);
    project.write("yamlens.toml", "kubernetes-version = 'latest'\n");
    project.run("check").assert_fails(&["a Kubernetes release"]);
}
