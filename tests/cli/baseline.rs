//! Baselines.

use serde_json::json;

use crate::project::{BROKEN, PROGRAM, Project, Ran, mended};

const NAMED: &str = "baseline = \"known.json\"\n";

fn pod(name: &str, variables: &[&str]) -> String {
    let variables: String = variables.iter().map(|name| format!("    - name: {name}\n      value: 24\n")).collect();
    format!(
        "apiVersion: v1\nkind: Pod\nmetadata:\n  name: {name}\nspec:\n  containers:\n  - name: app\n    image: app\n    env:\n{variables}"
    )
}

/// A project whose findings are all in the baseline that its settings name.
fn accepted(files: &[(&str, &str)]) -> Project {
    let project = Project::with(files);
    project.write("yamlens.toml", NAMED);
    let ran = project.run("check --write-baseline known.json");
    assert_eq!(ran.status, Some(0), "{ran:?}");
    project
}

/// How many findings are hidden, and how many entries are stale.
fn counts(project: &Project, arguments: &str) -> (u64, u64) {
    let summary = &project.run(&format!("check --format json {arguments}")).json()["summary"];
    (summary["baselined"].as_u64().unwrap(), summary["stale"].as_u64().unwrap())
}

/// Files like this one are committed, so it must go on hiding this finding.
#[test]
fn version_1_has_a_line_for_each_finding() {
    let version_1 = r#"{
  "format": "yamlens-baseline",
  "version": 1,
  "findings": [
    {"path": "a.yaml", "place": "ConfigMap/shop data.country", "rule": "type-mismatch", "hash": "6d58afd4"},
    {"path": "b/c.yaml", "place": "Pod/web spec.containers[app].env[A].value", "rule": "type-mismatch", "hash": "e8930bc2"}
  ]
}
"#;
    let project = Project::with(&[("a.yaml", BROKEN), ("b/c.yaml", &pod("web", &["A"]))]);
    let ran = project.run("check --write-baseline known.json");
    assert_eq!((ran.status, &*ran.err), (Some(0), "The baseline is in known.json.\n"));
    assert_eq!(project.read("known.json"), version_1);

    let ran = project.run("check --baseline known.json");
    assert_eq!((ran.status, &*ran.out), (Some(0), "Checked 2 files: no new findings; 2 in the baseline.\n"));
    assert_eq!(project.run("check").status, Some(1));
}

#[test]
fn an_accepted_unknown_field_does_not_hide_a_new_one_beside_it() {
    let old = format!("{}    flavour: mint\n    colour: green\n", pod("web", &[]));
    let project = accepted(&[("a.yaml", &old)]);
    assert_eq!(counts(&project, "."), (2, 0));
    project.write("a.yaml", format!("{old}    texture: smooth\n"));
    let ran = project.run("check --format concise");
    assert!(ran.out.contains("`texture`") && !ran.out.contains("`colour`"), "{ran:?}");
}

#[test]
fn entries_survive_moves_and_other_ways_of_saving() {
    let (web, job) = (pod("web", &["A", "B"]), pod("job", &["A"]));
    let project = accepted(&[("a.yaml", &format!("{web}---\n{job}"))]);
    let written = project.read("known.json");
    let moved = format!("# New.\n\n{}---\n{job}---\n{}", mended(), pod("web", &["B", "A"]));
    let indented = moved.replace("\n  ", "\n      ").replace("24", "  24 # hours");
    for text in [moved.clone(), moved.replace('\n', "\r\n"), format!("\u{feff}{}", moved.trim_end()), indented] {
        project.write("a.yaml", &text);
        assert_eq!((project.findings("."), counts(&project, ".")), (vec![], (3, 0)), "{text}");
        project.run("check --write-baseline again.json");
        assert_eq!(project.read("again.json"), written);
    }
    project.write("known.json", format!("\u{feff}{}", written.replace('\n', "\r\n")));
    assert_eq!(counts(&project, "."), (3, 0));
}

#[test]
fn entries_survive_another_message_and_another_level() {
    let project = accepted(&[("a.yaml", "home: NO\n")]);
    let message = || project.run("check --no-baseline --format json").json()["findings"][0]["message"].clone();
    let before = message();
    let settings = "[rules]\nambiguous-boolean = \"error\"\n[[files]]\nmatch = [\"*\"]\nconsumer = \"ansible\"\n";
    project.write("yamlens.toml", format!("{NAMED}{settings}"));
    assert_ne!(message(), before);
    assert_eq!((project.findings("."), counts(&project, ".")), (vec![], (1, 0)));
}

#[test]
fn one_entry_hides_one_finding_and_no_other() {
    let project = accepted(&[("a.yaml", "home: [se, dk, fi, NO]\n"), ("b.yaml", &pod("web", &["A"]))]);
    project.write("a.yaml", "home: [se, dk, fi, NO, NO]\n");
    assert_eq!(project.findings("a.yaml"), ["a.yaml:1:24 warning ambiguous-boolean"]);
    for other in [pod("web", &["B"]), pod("job", &["A"]), pod("web", &["A"]).replace("24", "25")] {
        project.write("b.yaml", other);
        assert_eq!(project.findings("b.yaml"), ["b.yaml:11:14 error type-mismatch"]);
        assert_eq!(counts(&project, "b.yaml"), (0, 1));
    }
}

#[test]
fn the_keys_of_an_embedded_file_tell_its_findings_apart() {
    let with = |lines: &str| BROKEN.replace("country: NO\n", &format!("app.yaml: |\n{lines}"));
    let project = accepted(&[("a.yaml", &with("    country: NO\n"))]);
    project.write("a.yaml", with("    home: NO\n    country: NO\n"));
    assert_eq!(project.findings("."), ["a.yaml:7:11 warning ambiguous-boolean"]);
}

#[test]
fn the_working_directory_does_not_matter() {
    let project = Project::with(&[("top/deploy/a.yaml", BROKEN)]);
    let status_in = |folder: &str, arguments: &str| {
        Ran::of(project.command(PROGRAM).current_dir(project.path(folder)).args(arguments.split(' ')), BROKEN).status
    };
    assert_eq!(status_in("top/deploy", "check --write-baseline ../ci/known.json"), Some(0));
    assert!(project.read("top/ci/known.json").contains("\"../deploy/a.yaml\""));
    std::fs::rename(project.path("top"), project.path("clone")).unwrap();
    assert_eq!(status_in("", "check --baseline clone/ci/known.json"), Some(0));
    assert_eq!(status_in("clone/ci", "check .. --baseline known.json"), Some(0));
    assert_eq!(status_in("clone", "check - --stdin-filename deploy/a.yaml --baseline ci/known.json"), Some(0));
    assert_eq!(status_in("clone", "check - --stdin-filename deploy/b.yaml --baseline ci/known.json"), Some(1));
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("clone", project.path("link")).unwrap();
        assert_eq!(status_in("", "check clone --baseline link/ci/known.json"), Some(0));
    }
}

#[test]
fn only_the_entries_of_checked_or_gone_files_are_stale_or_rewritten() {
    let project = accepted(&[("a.yaml", BROKEN), ("b.yaml", BROKEN), ("c.yaml", BROKEN), ("d.yaml", BROKEN)]);
    project.write("a.yaml", mended());
    project.write("b.yaml", mended());
    assert_eq!((counts(&project, "c.yaml"), counts(&project, "a.yaml")), ((1, 0), (0, 1)));
    assert_eq!(counts(&project, "--exclude b.yaml"), (2, 1));
    std::fs::remove_file(project.path("d.yaml")).unwrap();
    let ran = project.run("check");
    let summary = "Checked 3 files: no new findings; 1 in the baseline; 3 stale baseline entries.\n";
    assert_eq!((ran.status, &*ran.out), (Some(0), summary));

    project.run("check a.yaml --write-baseline known.json");
    assert_eq!(counts(&project, "."), (1, 1));
    // What could not be read has not been mended.
    project.write("c.yaml", b"\xff");
    project.run("check --write-baseline known.json").assert_fails(&["c.yaml"]);
    project.write("c.yaml", BROKEN);
    assert_eq!(counts(&project, "."), (1, 0));
}

#[test]
fn hints_are_recorded_on_request_and_are_not_stale_when_they_are_not_shown() {
    let project = accepted(&[("a.yaml", "enabled: off\n")]);
    assert_eq!(project.findings("--min-severity hint").len(), 1);
    project.run("check --min-severity hint --write-baseline known.json");
    assert_eq!((counts(&project, "--min-severity hint"), counts(&project, ".")), ((1, 0), (0, 0)));
}

#[test]
fn a_fault_of_a_chart_is_hidden_at_both_of_its_ends() {
    let project = accepted(&[
        ("Chart.yaml", "name: shop\nversion: 1.0.0\n"),
        ("values.yaml", "weeks: \"6\"\n"),
        (
            "templates/a.yaml",
            "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata:\n  weeks: {{ .Values.weeks }}\n",
        ),
    ]);
    for path in [".", "values.yaml", "templates"] {
        assert_eq!((project.findings(path), counts(&project, path)), (vec![], (1, 0)), "{path}");
    }
}

#[test]
fn what_is_hidden_is_not_fixed() {
    let project = accepted(&[("a.yaml", BROKEN)]);
    project.write("a.yaml", format!("{BROKEN}  home: NO\n"));
    assert_eq!(project.run("check --fix").status, Some(0));
    assert_eq!(project.read("a.yaml"), format!("{BROKEN}  home: \"NO\"\n"));
    project.run("check --fix --no-baseline");
    assert_eq!(project.read("a.yaml"), format!("{}  home: \"NO\"\n", mended()));
}

#[test]
fn the_flag_wins_over_the_settings_and_each_project_has_its_own() {
    let project = Project::with(&[("a/a.yaml", BROKEN), ("b/b.yaml", BROKEN), ("a/yamlens.toml", NAMED)]);
    project.run("check a --write-baseline a/known.json");
    project.run("check b --write-baseline other.json");
    assert_eq!(project.findings("."), ["b/b.yaml:6:12 error type-mismatch"]);
    assert_eq!(project.findings("--baseline other.json"), ["a/a.yaml:6:12 error type-mismatch"]);
    std::fs::remove_file(project.path("a/a.yaml")).unwrap();
    assert_eq!(counts(&project, "a"), (0, 1));
}

#[test]
fn a_baseline_that_does_not_load_is_an_error_that_says_why() {
    let project = accepted(&[("a.yaml", BROKEN)]);
    let sound = project.read("known.json");
    for (text, words) in [
        (String::new(), "known.json: the baseline is damaged (it is empty)"),
        (sound[..sound.len() - 6].into(), "the baseline is damaged"),
        (sound.replace("    {", "<<<<<<< HEAD\n    {"), "known.json:5:1: the baseline is damaged (it has a merge"),
        (sound.replace("\"rule\"", "\"rul\""), "known.json:5:1: the baseline is damaged"),
        (sound.replace("\"version\": 1,", ""), "missing field `version`"),
        (json!({ "format": "yamlens-baseline", "version": 2 }).to_string(), "has version 2"),
        ("[]".into(), "not a yamlens baseline"),
    ] {
        project.write("known.json", text);
        project.run("check --fix").assert_fails(&[words]);
        project.run("check --fix --baseline known.json").assert_fails(&[words]);
        assert_eq!(project.read("a.yaml"), BROKEN);
        assert_eq!(project.run("check --no-baseline").status, Some(1));
    }
    std::fs::remove_file(project.path("known.json")).unwrap();
    project.run("check").assert_fails(&["known.json: cannot read the baseline: there is no such file"]);
    project.write("yamlens.toml", "baseline = \"\"");
    project.run("check").assert_fails(&["yamlens.toml:1:12: expected the name of a file"]);
}

#[test]
fn writing_mends_a_damaged_baseline_and_replaces_nothing_else() {
    let project = accepted(&[("a.yaml", BROKEN)]);
    let sound = project.read("known.json");
    project.write("known.json", sound.replace("    {", "<<<<<<< HEAD\n    {"));
    project.run("check --write-baseline known.json");
    assert_eq!((project.read("known.json"), project.findings(".")), (sound.clone(), vec![]));

    project.run("check --write-baseline a.yaml").assert_fails(&["a.yaml is left as it is", "not a yamlens baseline"]);
    assert_eq!(project.read("a.yaml"), BROKEN);
    project.write("known.json", sound.replace("\"version\": 1", "\"version\": 2"));
    project.run("check --write-baseline known.json").assert_fails(&["version 2"]);
    project.run("check absent.yaml --write-baseline new.json").assert_fails(&["absent.yaml"]);
    assert!(!project.path("new.json").exists());
}

#[cfg(unix)]
#[test]
fn a_write_that_fails_leaves_the_old_baseline_whole() {
    let project = accepted(&[("a.yaml", BROKEN)]);
    let before = project.read("known.json");
    project.write("b.yaml", BROKEN);
    let ran = project.shell("trap '' XFSZ; ulimit -f 0; \"$0\" check --write-baseline known.json");
    ran.assert_fails(&["known.json: cannot write the baseline"]);
    assert_eq!(project.read("known.json"), before);
    let listing = project.shell("umask 022; \"$0\" check --write-baseline new.json >/dev/null; ls -lA").out;
    assert!(listing.lines().any(|line| line.starts_with("-rw-r--r--") && line.ends_with("new.json")), "{listing}");
    assert!(!listing.contains(".tmp"), "{listing}");
}

#[test]
fn a_damaged_baseline_is_replaced_only_by_a_run_over_all_that_it_covers() {
    let project = Project::with(&[("a.yaml", BROKEN), ("b.yaml", BROKEN)]);
    project.run("check --write-baseline known.json");
    let sound = project.read("known.json");
    let merged = sound.replacen("[\n", "[\n<<<<<<< ours\n=======\n>>>>>>> theirs\n", 1);
    let cut_off = &sound[..sound.find("b.yaml").unwrap()];
    for (damaged, enough) in [(merged.as_str(), "a.yaml b.yaml"), (&merged, "."), (cut_off, ".")] {
        project.write("known.json", damaged);
        for too_few in ["a.yaml", "--exclude b.yaml"] {
            project.run(&format!("check --write-baseline known.json {too_few}")).assert_fails(&["left as it is"]);
            assert_eq!(project.read("known.json"), damaged);
        }
        assert_eq!(project.run(&format!("check --write-baseline known.json {enough}")).status, Some(0));
        assert_eq!(project.read("known.json"), sound);
    }
}

/// The first release marked these values whole, and wrote this baseline for them.
#[test]
fn a_finding_inside_a_value_is_known_by_the_whole_value() {
    let job = "apiVersion: batch/v1\nkind: CronJob\nmetadata: {name: a}\nspec:\n  schedule: '15 30 * * *'\n  \
               jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [\
               {name: a, image: a, resources: {limits: {memory: 256MB}}}]}}}}\n";
    let known = r#"{
  "format": "yamlens-baseline",
  "version": 1,
  "findings": [
    {"path": "a.yaml", "place": "CronJob/a spec.jobTemplate.spec.template.spec.containers[a].resources.limits.memory", "rule": "type-mismatch", "hash": "c8d96e35"},
    {"path": "a.yaml", "place": "CronJob/a spec.schedule", "rule": "invalid-value", "hash": "5c04b04e"}
  ]
}
"#;
    let project = Project::with(&[("a.yaml", job), ("known.json", known)]);
    assert_eq!(counts(&project, "--baseline known.json"), (2, 0));
}
