//! `--fix`, `--unsafe-fixes` and `--diff`.

use crate::project::{BROKEN, Project, mended};

#[test]
fn an_open_meaning_is_fixed_only_on_request() {
    let project = Project::with(&[("safe.yaml", BROKEN), ("open.yaml", "home: NO # Norway\n")]);
    assert_eq!(project.run("check --fix").status, Some(1));
    assert_eq!((project.read("safe.yaml"), project.read("open.yaml")), (mended(), "home: NO # Norway\n".into()));
    assert_eq!(project.run("check --fix --unsafe-fixes").status, Some(0));
    assert_eq!(project.read("open.yaml"), "home: \"NO\" # Norway\n");
}

#[test]
fn hints_are_fixed_only_when_shown() {
    let pod = "apiVersion: v1\nkind: Pod\nspec:\n  hostPID: yes\n";
    let project = Project::with(&[("pod.yaml", pod)]);
    project.run("check --fix --unsafe-fixes");
    assert_eq!(project.read("pod.yaml"), pod);
    project.run("check --fix --min-severity hint");
    assert_eq!(project.read("pod.yaml"), pod.replace("yes", "true"));
}

#[test]
fn a_fix_in_one_file_is_followed_into_the_others() {
    let template = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata:\n  a: \"{{ .Values.tag }}\"\n  b: {{ .Values.tag }}e\n  \
                    c: {{ .Values.tag }}\n";
    let project = Project::with(&[
        ("Chart.yaml", "name: shop\nversion: 1.0.0\n"),
        ("values.yaml", "tag: 3.0\n"),
        ("templates/a.yaml", template),
    ]);
    let ran = project.run("check --fix --format json");
    assert_eq!((ran.status, &ran.json()["summary"]["fixed"]), (Some(0), &2.into()), "{ran:?}");
    assert_eq!(project.read("values.yaml"), "tag: \"3.0\"\n");
    assert_eq!(project.findings("."), [""; 0]);
}

#[test]
fn a_fix_that_would_break_another_file_is_left_alone() {
    let template = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata:\n  a: \"{{ .Values.tag }}\"\n  \
                    d: {{ .Values.tag | replace \"3\" \"\" }}\n";
    let project = Project::with(&[
        ("Chart.yaml", "name: shop\nversion: 1.0.0\n"),
        ("values.yaml", "tag: 3.0\n"),
        ("templates/a.yaml", template),
    ]);
    let summary = project.run("check --fix --format json").json()["summary"].clone();
    assert_eq!([&summary["fixed"], &summary["fixable"], &summary["fixable_if_unsafe"]], [0, 0, 1]);
    assert_eq!(project.read("values.yaml"), "tag: 3.0\n");
}

const POD: &str =
    "apiVersion: v1\nkind: Pod\nmetadata: {name: till, labels: {LABEL}}\nspec: {containers: [{name: a, image: a}]}\n";
const DEPLOYMENT: &str = "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: till}\nspec:\n  \
                          selector: {matchLabels: {LABEL}}\n  template:\n    metadata: {labels: {LABEL}}\n    \
                          spec: {containers: [{name: a, image: a}]}\n";
const SERVICE: &str =
    "apiVersion: v1\nkind: Service\nmetadata: {name: till}\nspec: {selector: {LABEL}, ports: [{port: 80}]}\n";
const POLICY: &str = "apiVersion: networking.k8s.io/v1\nkind: NetworkPolicy\nmetadata: {name: till}\nspec: {podSelector: {matchLabels: {LABEL}}}\n";

#[test]
fn a_label_and_its_selector_do_not_vouch_for_each_other() {
    for objects in [[POD, SERVICE], [POD, POLICY], [DEPLOYMENT, SERVICE], [DEPLOYMENT, ""]] {
        // kubectl sends the key as `true`, so the selector finds its pods today.
        let [first, second] = objects.map(|object| object.replace("LABEL", "on: duty"));
        for [a, b] in [[format!("{first}---\n{second}"), String::new()], [first, second]] {
            let project = Project::with(&[("a.yaml", &format!("{a}---\n{BROKEN}")), ("b.yaml", &b)]);
            assert_eq!(project.run("check --format json").json()["summary"]["fixable"], 1, "{a}{b}");
            project.run("check --fix");
            assert_eq!((project.read("a.yaml"), project.read("b.yaml")), (format!("{a}---\n{}", mended()), b));
        }
    }
}

#[test]
fn a_label_that_is_refused_is_quoted_at_both_ends() {
    let files = |label: &str| [DEPLOYMENT, SERVICE].map(|object| object.replace("LABEL", label));
    let [deployment, service] = files("version: 1.10");
    let project = Project::with(&[("a.yaml", &deployment), ("b.yaml", &service)]);
    assert_eq!(project.run("check --fix").status, Some(0));
    assert_eq!([project.read("a.yaml"), project.read("b.yaml")], files("version: \"1.10\""));
}

#[test]
fn of_two_keys_that_a_reference_needs_one_of_only_one_is_fixed() {
    let map = |namespace: &str| {
        format!(
            "apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: flags, namespace: {namespace}}}\ndata: {{on: lit}}\n"
        )
    };
    let env = "image: a, env: [{name: A, valueFrom: {configMapKeyRef: {name: flags, key: \"true\"}}}]";
    let pod = POD.replace("LABEL", "").replace("image: a", env);
    let project = Project::with(&[("maps.yaml", &["north", "south"].map(map).join("---\n")), ("pod.yaml", &pod)]);
    assert_eq!(project.run("check --format json").json()["summary"]["fixable"], 1);
    project.run("check --fix");
    assert_eq!(project.read("maps.yaml").matches("{on: lit}").count(), 1);
}

#[test]
fn a_key_stays_as_long_as_any_reference_needs_it() {
    let map = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: flags}\ndata: {on: lit}\n";
    let variable =
        |key: &&str| format!("{{name: A{key}, valueFrom: {{configMapKeyRef: {{name: flags, key: '{key}'}}}}}}");
    // The fix would cure the reference to `on`, and break that to `true`.
    let cases = [("pod.yaml", &["on"][..], 1), ("pod.yaml", &["true", "on"], 0), ("apps/pod.yaml", &["true"], 0)];
    for (path, keys, fixable) in cases {
        let variables: Vec<String> = keys.iter().map(variable).collect();
        let pod = POD.replace("LABEL", "").replace("image: a", &format!("image: a, env: [{}]", variables.join(", ")));
        let project = Project::with(&[("map.yaml", map), (path, &pod)]);
        assert_eq!(project.run("check --format json").json()["summary"]["fixable"], fixable, "{path}: {keys:?}");
        project.run("check --fix");
        assert_eq!(project.read("map.yaml") == map, fixable == 0, "{path}: {keys:?}");
    }
}

#[test]
fn a_diff_writes_nothing() {
    let project = Project::with(&[("a.yaml", BROKEN)]);
    let ran = project.run("check --diff --fix");
    let patch = "--- a/a.yaml\n+++ b/a.yaml\n@@ -3,4 +3,4 @@\n metadata:\n   name: shop\n data:\n-  country: NO\n+  country: \"NO\"\n";
    assert_eq!((&*ran.out, ran.status, &*project.read("a.yaml")), (patch, Some(1), BROKEN));
}

#[test]
fn a_diff_keeps_the_byte_order_mark() {
    let ran = Project::with(&[("a.yaml", "\u{feff}version: 1.10\n")]).run("check --diff --unsafe-fixes");
    assert!(ran.out.ends_with("-\u{feff}version: 1.10\n+\u{feff}version: \"1.10\"\n"), "{}", ran.out);
}

#[test]
fn standard_input_comes_back_fixed_or_as_it_was() {
    let project = Project::with(&[]);
    assert_eq!(project.pipe(BROKEN, "check --fix -").out, mended());
    assert_eq!(project.pipe("home: NO", "check --fix -").out, "home: NO");
    let refused = project.pipe("a: \0", "check --fix -");
    refused.assert_fails(&["NUL"]);
    assert_eq!(refused.out, "a: \0");
}

#[test]
fn lines_that_are_saved_during_a_fix_are_kept() {
    use std::io::Write;
    use std::process::Stdio;

    let project = Project::with(&[("a.yaml", &[BROKEN; 50].join("---\n"))]);
    let mut command = project.command(crate::project::PROGRAM);
    let mut run = command.args(["check", "--fix"]).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let (mut file, mut saved) = (std::fs::File::options().append(true).open(project.path("a.yaml")).unwrap(), 0);
    while run.try_wait().unwrap().is_none() {
        file.write_all(b"# saved\n").unwrap();
        saved += 1;
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    // A busy machine may let an attempt through between two saves. Those after it go to the file that it replaced.
    let (text, said) = (project.read("a.yaml"), String::from_utf8(run.wait_with_output().unwrap().stderr).unwrap());
    if text.contains("\"NO\"") {
        assert!(said.contains("a.yaml changed while it was being fixed, so it was checked again"), "{said}");
    } else {
        assert!(said.contains("so the file is unchanged: something else keeps changing it"), "{said}");
        assert_eq!(text.matches("# saved").count(), saved);
    }
}

#[test]
fn empty_input_is_no_clean_bill() {
    let project = Project::with(&[]);
    for format in ["text", "concise", "github", "gitlab", "sarif", "json"] {
        let said = format!("{:?}", project.pipe("\n", &format!("check --format {format} -")));
        assert!(said.contains("Standard input was empty") && !said.contains("no findings"), "{said}");
    }
}

#[cfg(unix)]
mod on_unix {
    use std::fs::{self, Permissions};
    use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
    use std::process::Stdio;

    use super::*;
    use crate::project::PROGRAM;

    #[test]
    fn a_link_stays_a_link_and_its_target_keeps_its_permissions() {
        let project = Project::with(&[("target.txt", BROKEN)]);
        fs::set_permissions(project.path("target.txt"), Permissions::from_mode(0o750)).unwrap();
        symlink("target.txt", project.path("link.yaml")).unwrap();
        assert_eq!(project.run("check --fix").status, Some(0));
        assert!(project.path("link.yaml").is_symlink());
        let mode = project.path("target.txt").metadata().unwrap().mode() & 0o777;
        assert_eq!((project.read("target.txt"), mode), (mended(), 0o750));
    }

    #[test]
    fn a_diff_passes_no_escape_character_on_unless_it_goes_to_a_file() {
        let project = Project::with(&[("a.yaml", &BROKEN.replace("data:", "data: # \u{1b}[2J\u{9b}"))]);
        let ran = project.run("check --diff");
        assert!(ran.out.contains("# \\u{1b}[2J\\u{9b}\n") && ran.err.contains("send it to a file"), "{ran:?}");
        project.shell("\"$0\" check --diff > fixes.patch");
        assert!(project.read("fixes.patch").contains("# \u{1b}[2J\u{9b}\n"));
    }

    #[test]
    fn a_read_only_file_stays_as_it_is() {
        let project = Project::with(&[("a.yaml", BROKEN), ("b.yaml", BROKEN)]);
        fs::set_permissions(project.path("a.yaml"), Permissions::from_mode(0o444)).unwrap();
        project.run("check --fix").assert_fails(&["a.yaml", "read-only"]);
        assert_eq!((project.read("a.yaml"), project.read("b.yaml")), (BROKEN.into(), mended()));
    }

    #[test]
    fn a_write_that_fails_half_way_leaves_the_old_file_and_no_other() {
        let old = format!("{BROKEN}# {}\n", "x".repeat(10_000));
        let project = Project::with(&[("a.yaml", &old)]);
        project.shell("trap '' XFSZ; ulimit -f 4; exec \"$0\" check --fix").assert_fails(&["a.yaml", "unchanged"]);
        assert_eq!(project.read("a.yaml"), old);
        assert_eq!(fs::read_dir(project.path("")).unwrap().count(), 1);
        // Without the trap, the same limit kills the program in the middle of the write.
        assert_eq!(project.shell("ulimit -c 0; ulimit -f 4; exec \"$0\" check --fix").status, None);
        assert_eq!(project.read("a.yaml"), old);
    }

    #[test]
    fn a_killed_run_leaves_each_file_wholly_old_or_wholly_new() {
        let padding = "# padding\n".repeat(500);
        let (old, new) = (BROKEN.to_owned() + &padding, mended() + &padding);
        let names: Vec<String> = (0..60).map(|number| format!("{number:02}.yaml")).collect();
        let project = Project::with(&[]);
        for awaited in names.iter().step_by(6) {
            names.iter().for_each(|name| project.write(name, &old));
            let mut run = project.command(PROGRAM).args(["check", "--fix"]).stdout(Stdio::null()).spawn().unwrap();
            while project.read(awaited) == old && run.try_wait().unwrap().is_none() {
                std::thread::yield_now();
            }
            run.kill().unwrap();
            run.wait().unwrap();
            assert_eq!(project.read(awaited), new);
            assert!(names.iter().all(|name| [&old, &new].contains(&&project.read(name))));
        }
    }
}
