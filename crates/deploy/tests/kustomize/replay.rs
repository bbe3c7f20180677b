//! Replays the cases in `cases/`. In a `.cases` file, `=== NAME` starts each case, and the files before the first one
//! are part of all. A case that Kustomize refuses has `#! VARIANT` on the line where the failure must be.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use serde_json::Value as Json;
use yamlens_deploy::rendered::Cause;
use yamlens_model::file::parse_once;
use yamlens_model::value::{KeyNames, Loader};
use yamlens_readers::Reader;
use yamlens_workspace::FileId;

use crate::case::{Case, TOP};

const REFUSED: &str = "refused\n";

#[test]
fn patches() {
    replay("patches");
}

#[test]
fn generators() {
    replay("generators");
}

#[test]
fn transformers() {
    replay("transformers");
}

#[test]
fn replacements() {
    replay("replacements");
}

#[test]
fn resources() {
    replay("resources");
}

/// These are no recorded cases, since the replay's own reader would get the blocks in the output wrong.
#[test]
fn blocks_keep_their_indentation_and_their_line_breaks() {
    let data = "  alert: |-\n    {{ if .A }}\n      a\n    {{ end }}\n  kept: |+\n    b\n\n  last: |\n    c";
    let case = Case::parse(&format!("resources: [a.yaml]\n## a.yaml\nkind: A\nmetadata: {{name: a}}\ndata:\n{data}"));
    let expected = serde_json::json!({"alert": "{{ if .A }}\n  a\n{{ end }}", "kept": "b\n\n", "last": "c"});
    assert_eq!(case.build().objects[0].value.at("data").unwrap().to_json(), expected);
}

fn sections(text: &str) -> (&str, Vec<(&str, &str)>) {
    let mut parts = text.split("=== ");
    (parts.next().unwrap(), parts.map(|part| part.split_once('\n').unwrap()).collect())
}

fn replay(topic: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/kustomize/cases").join(topic);
    let text = fs::read_to_string(path.with_extension("cases")).unwrap();
    let (shared, cases) = sections(&text);
    let with_shared =
        |text| Case { files: Case::parse(shared).files.into_iter().chain(Case::parse(text).files).collect() };
    let cases: Vec<(&str, Case)> = cases.into_iter().map(|(name, text)| (name, with_shared(text))).collect();
    if let Some(program) = env::var_os("YAMLENS_RECORD_KUSTOMIZE") {
        let outputs =
            cases.iter().map(|(name, case)| format!("=== {name}\n{}", real_output(program.as_ref(), topic, case)));
        fs::write(path.with_extension("recorded"), outputs.collect::<String>()).unwrap();
    }
    let recorded = fs::read_to_string(path.with_extension("recorded")).unwrap();
    let (_, recorded) = sections(&recorded);
    assert!(cases.iter().map(|it| it.0).eq(recorded.iter().map(|it| it.0)), "run `cargo xtask kustomize`");
    let differences = cases.iter().zip(recorded).filter_map(|((name, case), (_, output))| {
        difference(case, output).map(|difference| format!("{name}: {difference}\n"))
    });
    let differences: String = differences.collect();
    assert!(differences.is_empty(), "{differences}");
}

fn real_output(program: &Path, topic: &str, case: &Case) -> String {
    let top = Path::new(env!("CARGO_TARGET_TMPDIR")).join("kustomize").join(topic).join("case");
    for (path, text) in &case.files {
        let path = top.join(path.strip_prefix(TOP).unwrap());
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    let done =
        Command::new(program).args(["build", "--load-restrictor", "LoadRestrictionsNone"]).arg(&top).output().unwrap();
    fs::remove_dir_all(top).unwrap();
    if done.status.success() { String::from_utf8(done.stdout).unwrap() } else { REFUSED.into() }
}

fn difference(case: &Case, output: &str) -> Option<String> {
    let rendered = case.build();
    let failures = rendered.failures.iter().map(|failure| (case.line_at(&failure.at), &failure.cause));
    let failures: Vec<(&str, &Cause)> = failures.collect();
    if output == REFUSED {
        let is_marked = |(line, cause): &(&str, &Cause)| {
            line.split_once("#! ")
                .is_some_and(|(_, variant)| format!("{cause:?}").starts_with(&format!("Kustomize({variant}")))
        };
        let is_right = failures.len() == 1 && is_marked(&failures[0]);
        return if is_right { None } else { Some(format!("Kustomize refuses it, and the failures are {failures:?}")) };
    }
    if !failures.is_empty() || !rendered.gaps.is_empty() {
        return Some(format!("Kustomize builds it, but there are {failures:?} and {:?}", rendered.gaps));
    }
    let mut loader = Loader::new(FileId::new(Path::new(TOP)), Reader::Kubectl, KeyNames::AsKubectl);
    let real: Vec<Json> = parse_once(output).roots().map(|root| loader.load(root).to_json()).collect();
    let ours: Vec<Json> = rendered.objects.iter().map(|object| object.value.to_json()).collect();
    let index = (0..real.len().max(ours.len())).find(|index| real.get(*index) != ours.get(*index))?;
    Some(format!(
        "\n real {}\n ours {}",
        real.get(index).unwrap_or(&Json::Null),
        ours.get(index).unwrap_or(&Json::Null)
    ))
}
