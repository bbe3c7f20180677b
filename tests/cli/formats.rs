//! The output formats.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::project::{BROKEN, PROGRAM, Project, Ran};

#[test]
fn text_shows_the_line_and_the_fix() {
    let expected = "\
error[type-mismatch]: kubectl reads `NO` as the boolean false, but `data.country` takes a string: the API server rejects this
 --> a.yaml:6:12
  |
6 |   country: NO
  |            ^^
  |
  = help: Quote this value

Checked 1 file: 1 error; 1 fixable with --fix.
";
    assert_eq!(Project::with(&[("a.yaml", BROKEN)]).run("check").out, expected);
}

#[test]
fn colour_follows_the_environment() {
    let project = Project::with(&[("a.yaml", BROKEN)]);
    let is_coloured = |names: &[&str]| {
        let mut command = project.command(PROGRAM);
        Ran::of(command.arg("check").envs(names.iter().map(|name| (name, "1"))), "").out.contains('\u{1b}')
    };
    assert!(!is_coloured(&[]) && is_coloured(&["CLICOLOR_FORCE"]) && !is_coloured(&["CLICOLOR_FORCE", "NO_COLOR"]));
}

#[test]
fn json_has_the_promised_fields() {
    let json = Project::with(&[("a.yaml", BROKEN)]).run("check --format json").json();
    let finding = &json["findings"][0];
    assert_eq!((&finding["end_line"], &finding["end_column"]), (&json!(6), &json!(14)));
    assert!(finding["message"].as_str().unwrap().starts_with("kubectl reads `NO`"));
    let edit = json!({ "line": 6, "column": 12, "end_line": 6, "end_column": 14, "text": "\"NO\"" });
    assert_eq!(finding["fixes"], json!([{ "title": "Quote this value", "safe": true, "edits": [edit] }]));
    assert_eq!((&json["summary"]["files"], &json["failures"]), (&json!(1), &json!([])));
}

#[test]
fn sarif_places_each_result_and_knows_its_rule() {
    let log = Project::with(&[("a é.yaml", BROKEN)]).run("check --format sarif").json();
    let (run, result) = (&log["runs"][0], &log["runs"][0]["results"][0]);
    let region = json!({ "startLine": 6, "startColumn": 12, "endLine": 6, "endColumn": 14 });
    let place = json!({ "artifactLocation": { "uri": "a%20%C3%A9.yaml" }, "region": region });
    assert_eq!((&result["locations"][0]["physicalLocation"], &result["level"]), (&place, &json!("error")));
    assert!(run["tool"]["driver"]["rules"].as_array().unwrap().iter().any(|rule| rule["id"] == result["ruleId"]));
}

#[cfg(unix)]
#[test]
fn users_text_stays_text() {
    let text = BROKEN.replace("country: NO", "\"%0A\\n::stop-commands::x\\e[2J\": NO # \u{1b}[2J\u{9b}2J");
    let project = Project::with(&[("a,b:\n::error::\u{1b}[2J.yaml", &text)]);
    let annotations = project.run("check --format github").out;
    // The key, the control characters in the comment, and the summary.
    assert_eq!(annotations.lines().count(), 3, "{annotations}");
    assert!(annotations.starts_with("::error file=a%2Cb%3A%0A%3A%3Aerror%3A%3A") && annotations.contains("%250A"));
    for out in [annotations, project.run("check").out] {
        assert!(out.contains("type-mismatch") && !out.contains(['\u{1b}', '\u{9b}']), "{out}");
        assert!(out.lines().all(|line| !line.starts_with("::") || line.starts_with("::error file=a%2Cb")), "{out}");
    }
}

#[test]
fn concise_has_nothing_but_a_line_for_each_finding() {
    let ran = Project::with(&[("a.yaml", BROKEN)]).run("check --format concise");
    let line = "a.yaml:6:12: error[type-mismatch]: kubectl reads `NO` as the boolean false, but `data.country` takes a \
                string: the API server rejects this\n";
    assert_eq!((&*ran.out, &*ran.err), (line, "Checked 1 file: 1 error; 1 fixable with --fix.\n"));
    #[cfg(unix)]
    {
        let ran = Project::with(&[("::error::\n\u{1b}.yaml", BROKEN)]).run("check --format concise");
        assert_eq!(ran.out, line.replace("a.yaml", "./::error::\\n\\u{1b}.yaml"));
    }
}

#[test]
fn gitlab_gets_paths_from_the_top_of_the_repository() {
    let project = Project::with(&[("deploy/a.yaml", BROKEN)]);
    let report = project.run("check --format gitlab").json();
    let issue = &report[0];
    assert_eq!((&issue["check_name"], &issue["severity"]), (&json!("type-mismatch"), &json!("major")));
    assert_eq!(issue["location"], json!({ "path": "deploy/a.yaml", "lines": { "begin": 6, "end": 6 } }));
    assert!(issue["description"].as_str().unwrap().starts_with("kubectl reads `NO`"));
    let mut job = project.command(PROGRAM);
    job.current_dir(project.path("deploy")).env("CI_PROJECT_DIR", project.path(""));
    assert_eq!(Ran::of(job.args(["check", "--format=gitlab"]), "").json(), report);
    assert_eq!(Project::with(&[]).run("check --format gitlab").json(), json!([]));
}

#[test]
fn fingerprints_differ_between_equal_findings_and_survive_moved_lines() {
    let fingerprints = |above: &str| {
        let text = format!("{above}home: [se, dk, fi, NO, NO]\n");
        let project = Project::with(&[("a.yaml", &text), ("b.yaml", &text)]);
        let (gitlab, sarif) = (project.run("check --format gitlab").json(), project.run("check --format sarif").json());
        let each = |list: &Value, key: &str| -> BTreeSet<String> {
            list.as_array().unwrap().iter().map(|item| item[key].to_string()).collect()
        };
        [each(&gitlab, "fingerprint"), each(&sarif["runs"][0]["results"], "partialFingerprints")]
    };
    assert_eq!(fingerprints("").map(|distinct| distinct.len()), [4, 4]);
    assert_eq!(fingerprints(""), fingerprints("# New.\nname: shop\n"));
}

/// The values are those of the code in GitHub's `upload-sarif` action.
#[test]
fn sarif_hashes_lines_as_github_does() {
    let text = format!("# blå 😀\n{}", "---\nhome:\tNO\n".repeat(12));
    for text in [text.replace('\n', "\r\n"), text] {
        let log = Project::with(&[("a.yaml", &text)]).run("check --format sarif").json();
        let hash = |index: usize| &log["runs"][0]["results"][index]["partialFingerprints"]["primaryLocationLineHash"];
        assert_eq!([hash(0), hash(1), hash(11)], ["24f874d6dd75585d:1", "24f874d6dd75585d:2", "d864fd08a0c0787d:1"]);
    }
}

#[test]
fn sarif_describes_each_rule_in_the_room_that_github_gives() {
    let log = Project::with(&[]).run("check --format sarif").json();
    let rules = log["runs"][0]["tool"]["driver"]["rules"].as_array().unwrap();
    assert!(!rules.is_empty());
    for rule in rules {
        let [short, full] = ["shortDescription", "fullDescription"].map(|key| rule[key]["text"].as_str().unwrap());
        assert!(full.starts_with(short) && full.len() > short.len() && full.chars().count() <= 1000, "{full}");
    }
}

#[test]
fn sarif_keeps_the_most_severe_results_and_says_what_it_left_out() {
    let project = Project::with(&[("a.yaml", &"---\nenabled: off\n".repeat(5002)), ("z.yaml", BROKEN)]);
    let ran = project.run("check --format sarif --min-severity hint");
    let run = &ran.json()["runs"][0];
    let results = run["results"].as_array().unwrap();
    assert_eq!((results.len(), &results[4999]["level"], ran.status), (5000, &json!("error"), Some(1)));
    let told = run["invocations"][0]["toolExecutionNotifications"][0]["message"]["text"].as_str().unwrap();
    assert!(told.starts_with("Left out 3 of 5003 findings (3 hints)") && ran.err.trim() == told, "{told}");
}

#[test]
fn sarif_stays_under_ten_megabytes() {
    let folders = ["é".repeat(100), "ö".repeat(100), "å".repeat(100)].join("/");
    let project = Project::with(&[(&format!("{folders}/a.yaml"), &"---\nhome: NO\n".repeat(2500))]);
    let ran = project.run("check --format sarif");
    assert!((8_000_000..10_000_000).contains(&ran.json().to_string().len()) && ran.err.contains("of 2500 findings"));
}
