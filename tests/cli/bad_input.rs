//! Files as people save them, and files that cannot be checked.

use std::fs;

use crate::dumps::{Dump, RESOURCE};
use crate::project::{BROKEN, Project};

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

#[test]
fn every_way_of_saving_gives_the_same_findings_and_survives_a_fix() {
    let ways: [fn(&str) -> Vec<u8>; 7] = [
        |text| text.into(),
        |text| text.trim_end().into(),
        |text| text.replace('\n', "\r\n").into(),
        |text| text.replace('\n', "\r").into(),
        |text| format!("\u{feff}{text}").into(),
        |text| utf16(&format!("\u{feff}{}", text.replace('\n', "\r\n")), u16::to_le_bytes),
        |text| utf16(&format!("\u{feff}{text}"), u16::to_be_bytes),
    ];
    let text =
        BROKEN.replace("country", "страна😀") + "  in.yaml: |\n    a: 1\n    b: 010 # yamlens: ignore\n    c: 010\n";
    for save in ways {
        let project = Project::with(&[]);
        project.write("a.yaml", save(&text));
        let found = [
            "a.yaml:6:3 error invalid-value",
            "a.yaml:6:12 error type-mismatch",
            "a.yaml:10:8 warning ambiguous-number",
        ];
        assert_eq!(project.findings("."), found);
        project.run("check --fix");
        assert_eq!(fs::read(project.path("a.yaml")).unwrap(), save(&text.replace("NO", "\"NO\"")));
    }
}

#[test]
fn a_bad_file_is_named_and_left_alone_while_the_others_are_checked() {
    let deep: String = (0..300).map(|depth| format!("{}a:\n", " ".repeat(depth))).collect();
    let cases = [
        ([BROKEN.as_bytes(), b"  caf\xe9: x\n"].concat(), "line 7 is not valid UTF-8"),
        (format!("{BROKEN}\0").into(), "NUL"),
        (utf16(BROKEN, u16::to_le_bytes), "UTF-16 without a byte order mark"),
        (format!("{BROKEN}---\n{deep}").into(), "limit of 128 levels"),
    ];
    for (bytes, cause) in cases {
        let project = Project::with(&[("other.yaml", "home: NO\n")]);
        project.write("bad.yaml", &bytes);
        let ran = project.run("check --fix --format json");
        ran.assert_fails(&["bad.yaml", cause]);
        assert_eq!(ran.findings(), ["other.yaml:1:7 warning ambiguous-boolean"]);
        assert_eq!(fs::read(project.path("bad.yaml")).unwrap(), bytes);
    }
}

#[test]
fn a_file_past_the_size_limit_is_refused() {
    let project = Project::with(&[]);
    fs::File::create(project.path("huge.yaml")).unwrap().set_len(300 << 20).unwrap();
    project.run("check").assert_fails(&["huge.yaml", "256 MiB"]);
}

#[test]
fn empty_files_are_clean() {
    let project = Project::with(&[("a.yaml", ""), ("b.yaml", "\u{feff}"), ("c.yaml", "# only\n---\n...\n")]);
    assert_eq!(project.run("check").out, "Checked 3 files: no findings.\n");
}

#[cfg(unix)]
#[test]
fn links_that_loop_or_dangle_stop_nothing() {
    use std::os::unix::fs::symlink;
    let project = Project::with(&[("a/b.yaml", BROKEN)]);
    symlink("..", project.path("a/up")).unwrap();
    symlink("round", project.path("round")).unwrap();
    assert_eq!(project.run("check").status, Some(1));
    std::fs::create_dir(project.path("submodule")).unwrap();
    symlink("../submodule/ci/shared.yaml", project.path("a/shared.yaml")).unwrap();
    assert_eq!(project.run("check").status, Some(1));
    symlink("self.yaml", project.path("self.yaml")).unwrap();
    symlink("absent", project.path("dangling.yaml")).unwrap();
    let ran = project.run("check --format json");
    ran.assert_fails(&["self.yaml", "dangling.yaml"]);
    assert_eq!(ran.findings(), ["a/b.yaml:6:12 error type-mismatch"]);
}

#[cfg(unix)]
#[test]
fn locks_pipes_and_devices_in_a_folder_are_passed_over() {
    let project =
        Project::with(&[("a.yaml", "apiVersion: a.test/v1\nkind: Shop\n"), ("._a.yaml", "\0\u{5}"), (".git/HEAD", "")]);
    let made =
        "ln -s me@host.123:456 .#a.yaml && mkfifo pipe.yaml && ln -s pipe.yaml link.yaml && ln -s /dev/zero zero.yaml";
    let ran = project.shell(&format!("{made} && exec timeout 120 \"$0\" check"));
    let expected = "\
No types for 1 Shop (a.test/v1): put their CRDs in the project, or name them under `crds` in yamlens.toml.
Checked 1 file: no findings; 1 document without types.
";
    assert_eq!((ran.status, &*ran.out), (Some(0), expected), "{ran:?}");
}

#[cfg(unix)]
#[test]
fn a_pipe_or_device_in_place_of_settings_a_schema_or_definitions_is_named() {
    for make in ["mkfifo", "ln -s /dev/zero"] {
        let check = |files: &[(&str, &str)], name: &str| {
            Project::with(files).shell(&format!("{make} {name} && exec timeout 120 \"$0\" check a.yaml"))
        };
        check(&[("a.yaml", BROKEN)], "yamlens.toml").assert_fails(&["yamlens.toml", "not a regular file"]);
        check(&[("a.yaml", BROKEN), ("yamlens.toml", "crds = [\"c.yaml\"]")], "c.yaml").assert_fails(&["`c.yaml`"]);
        let ran = check(&[("a.yaml", "# yaml-language-server: $schema=s.json\na: 1\n")], "s.json");
        // The device is outside the workspace, so that schema is merely unknown.
        let said = if make == "mkfifo" { "not a regular file" } else { "1 document without types" };
        assert!(ran.out.contains(said), "{ran:?}");
    }
}

#[test]
fn a_definition_is_found_however_its_file_is_saved() {
    for text in [Dump::List.text(0), Dump::List.text(2), Dump::Json.text(2)] {
        let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        for bytes in [utf16(&marked, u16::to_le_bytes), marked.into()] {
            let project = Project::with(&[("a.yaml", RESOURCE), ("yamlens.toml", "")]);
            project.write("dump.yaml", bytes);
            assert_eq!(project.findings("a.yaml"), ["a.yaml:4:9 error type-mismatch"]);
        }
    }
}

#[test]
fn a_file_that_git_crypt_has_locked_is_counted_and_fails_nothing() {
    let project = Project::with(&[("kustomization.yaml", "resources: [secret.yaml]\n")]);
    project.write("secret.yaml", b"\0GITCRYPT\0\xe9\x01");
    let printed = project.run("check --format json").json();
    assert_eq!((&printed["findings"], &printed["failures"]), (&serde_json::json!([]), &serde_json::json!([])));
    assert_eq!(printed["summary"]["not_checked"], 1);
}
