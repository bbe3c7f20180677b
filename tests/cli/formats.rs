//! The output formats.

use serde_json::json;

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
