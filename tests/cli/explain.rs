//! `explain`, `rule` and `completions`.

use serde_json::{Value, json};

use crate::project::Project;

#[test]
fn explain_groups_readers_by_outcome() {
    let out = Project::with(&[]).run("explain 1e3 word").out;
    let row = |label: &str| out.lines().find(|line| line.trim_start().starts_with(label)).unwrap();
    assert!(row("number 1000").contains("kubectl") && row("string").contains("Psych"), "{out}");
    assert!(row("quotes dropped by").contains("Psych") && row("quotes kept by").contains("js-yaml"), "{out}");
    assert!(out.ends_with("word\n  string  every reader\n"), "{out}");
}

#[test]
fn explain_prints_a_json_line_for_each_scalar() {
    let project = Project::with(&[]);
    let piped = project.pipe("0644\r\n-.inf\n'NO'\n", "explain --format json -").out;
    assert_eq!(piped, project.run("explain 0644 -.inf 'NO' --format json").out);
    let lines: Vec<Value> = piped.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(lines[0]["readers"]["yaml-1.1"], json!({ "type": "int", "value": "420" }));
    assert_eq!((&lines[0]["scalar"], &lines[0]["emitters"]["psych"]), (&json!("0644"), &json!("quoted")));
    assert_eq!(lines[2]["readers"]["kubectl"], json!({ "type": "str", "value": "NO" }));
}

#[test]
fn explain_knows_what_aws_cli_writes() {
    let project = Project::with(&[]);
    let out = project.run("explain 012345678901").out;
    assert!(out.lines().any(|row| row.contains("quotes dropped by") && row.contains("aws-cli")), "{out}");
    assert!(project.run("explain --format json 0644").out.contains(r#""aws-cli":"quoted""#));
}

#[test]
fn explain_says_when_a_text_is_no_scalar() {
    let project = Project::with(&[]);
    assert_eq!(project.pipe("[1]\n*a\na: b\n'[1]'\n", "explain -").out.matches("not one bare scalar").count(), 3);
    assert!(project.run("explain --format json @x").out.contains("\"is_scalar\":false"));
}

#[test]
fn rule_lists_the_rules_and_prints_a_manual() {
    let project = Project::with(&[]);
    assert!(project.run("rule").out.lines().any(|line| line.starts_with("syntax-error  ")));
    assert!(project.run("rule not-checked").out.starts_with("## not-checked\n"));
    project.run("rule lost-txt").assert_fails(&["did you mean `lost-text`?"]);
}

#[test]
fn completions_know_the_flags() {
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        assert!(Project::with(&[]).run(&format!("completions {shell}")).out.contains("unsafe-fixes"), "{shell}");
    }
}
