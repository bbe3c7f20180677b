//! The pages that the program writes itself. `YAMLENS_BLESS=1 cargo test generated_docs` brings them up to date.

use std::fs;
use std::path::Path;

use crate::project::Project;

fn assert_current(name: &str, expected: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs").join(name);
    if std::env::var_os("YAMLENS_BLESS").is_some() {
        fs::write(&path, expected).unwrap();
    }
    let is_current = fs::read_to_string(path).unwrap().lines().eq(expected.lines());
    assert!(is_current, "docs/{name} is stale: run `YAMLENS_BLESS=1 cargo test generated_docs`");
}

#[test]
fn the_rules_page_is_current() {
    let project = Project::with(&[]);
    let (mut table, mut manuals) = (String::new(), String::new());
    for line in project.run("rule").out.lines() {
        let (name, summary) = line.split_once(' ').unwrap();
        table += &format!("| [{name}](#{name}) | {} |\n", summary.trim().replace('|', "\\|"));
        manuals += &format!("\n{}", project.run(&format!("rule {name}")).out);
    }
    let head = "<!-- Generated from the rules' source files; see docs/development.md. -->\n# Rules\n\n\
                `yamlens rule NAME` prints each entry. A scalar gets one finding, the most specific. Its severity depends on \
                the consumer\n([severities](checking.md#severities)), unless [a setting](configuration.md) says otherwise.\n\n\
                | Rule | Reports |\n| --- | --- |\n";
    assert_current("rules.md", &format!("{head}{table}{manuals}"));
}

#[test]
fn the_schema_of_the_settings_is_current() {
    assert_current("yamlens.schema.json", &Project::with(&[]).run("config-schema").out);
}
