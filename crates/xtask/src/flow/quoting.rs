//! Shows which ways of writing `${PORT}` get the text `8080` through Kustomize and Flux.

use anyhow::{Result, ensure};

use super::case::{Case, FLUX_FILE, Pipeline};
use super::objects::Tree;
use super::overlays::flux_kustomization;
use super::real::Judges;
use crate::recordings::Verdict;

/// A spelling, the variable's value, and whether docs/kustomize.md says that it helps.
const SPELLINGS: [(&str, &str, bool); 8] = [
    ("\"${PORT}\"", "8080", false),
    ("'${PORT}'", "8080", false),
    ("!!str ${PORT}", "8080", false),
    ("|-\n    ${PORT}", "8080", false),
    (">-\n    ${PORT}", "8080", false),
    ("'\"${PORT}\"'", "8080", false),
    ("${quote:=\"}${PORT}${quote:=\"}", "8080", true),
    ("${PORT}", "\"8080\"", true),
];

pub(super) fn compare(judges: &mut Judges) -> Result<()> {
    let cases: Vec<Case> = SPELLINGS.iter().flat_map(|(spelling, value, _)| both_ways(spelling, value)).collect();
    for ((spelling, value, helps), verdicts) in SPELLINGS.iter().zip(judges.verdicts(&cases)?.chunks(2)) {
        let agrees = |verdict: &Verdict| (*verdict == Verdict::Accepted) == *helps;
        ensure!(verdicts.iter().all(agrees), "{spelling} with PORT={value} gives {verdicts:?}");
        let outcome = if *helps { "arrives as the text 8080" } else { "does not" };
        println!("{:32} with PORT={value:6} {outcome}", spelling.replace("\n   ", ""));
    }
    Ok(())
}

/// For `flux envsubst`, which leaves the quotes as it finds them, and for `flux build`, which parses the text again.
fn both_ways(spelling: &str, value: &str) -> [Case; 2] {
    let mut config_map = Tree::head("v1", "ConfigMap", "web");
    config_map.set("data/port", spelling);
    let spec = format!("path: ./apps\npostBuild:\n  substitute:\n    PORT: '{value}'\n");
    let files = [
        ("apps/kustomization.yaml".into(), "resources: [web.yaml]\n".into()),
        ("apps/web.yaml".into(), config_map.text()),
        (FLUX_FILE.into(), flux_kustomization(&spec)),
    ];
    let variables = vec![("PORT", value.into())];
    let pipelines = [Pipeline::Envsubst { folder: "apps", variables }, Pipeline::FluxBuild { folder: "apps" }];
    pipelines.map(|pipeline| Case { files: files.clone().into(), pipeline, meant: Some("port: \"8080\"".into()) })
}
