//! Compares the verdicts on PromQL, durations, alert templates and regular expressions with those of real promtool.
//!
//! The texts come from the rules and relabellings in real repositories. Each is judged as it is, and with seeded slips.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use serde_json::json;
use yamlens_languages::Language;
use yamlens_syntax::Node;

use crate::tools;

const LANGUAGES: [&str; 4] = ["promql", "prometheus-duration", "alert-template", "regex"];
const INSERTED: [&str; 20] =
    ["(", ")", "[", "]", "{", "}", "\"", ",", " ", ".", "=", "*", "\\", "-", "$", "|", "5", "m", "s", "d"];
const FILES_IN_ONE_RUN: usize = 1000;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Repositories with Prometheus rules or relabellings
    #[arg(required = true)]
    folders: Vec<PathBuf>,
    /// How many slips to make in each language
    #[arg(long, default_value_t = 2000)]
    slips: usize,
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

/// Texts, each with the name of its language.
type Samples = BTreeSet<(&'static str, String)>;

pub(crate) fn run(args: &Args) -> Result<()> {
    let promtool = install()?;
    let samples = samples_in(&args.folders);
    let mut random = fastrand::Rng::with_seed(args.seed);
    let mut false_findings = 0;
    println!("| Language | Texts | Rejected: marked | Accepted: quiet |\n| --- | --- | --- | --- |");
    for name in LANGUAGES {
        let real: Vec<String> = samples.iter().filter(|it| it.0 == name).map(|it| it.1.clone()).collect();
        ensure!(!real.is_empty(), "these folders have no text in {name}");
        // A query for Loki is refused with or without a slip.
        let verdicts = real.iter().zip(objections(&promtool, name, &real)?);
        let sound: Vec<&String> = verdicts.filter(|(_, objection)| objection.is_none()).map(|(text, _)| text).collect();
        ensure!(!sound.is_empty(), "promtool accepts no text in {name}");
        let slips: BTreeSet<String> =
            (0..args.slips).map(|_| slip(sound[random.usize(..sound.len())], &mut random)).collect();
        let slips: Vec<String> = slips.into_iter().filter(|text| reaches_prometheus(text)).collect();
        false_findings += compare(&promtool, name, "real", &real)? + compare(&promtool, name, "slips", &slips)?;
    }
    ensure!(false_findings == 0, "{false_findings} texts that promtool accepts are marked");
    Ok(())
}

/// Unpacks Debian's package, since installing it would start a server. conda-forge's has no promtool.
fn install() -> Result<PathBuf> {
    let prefix = tools::install_once("promtool", &["prometheus"], |prefix| {
        let scratch = tempfile::tempdir()?;
        tools::run(Command::new("apt-get").args(["-qq", "download", "prometheus"]).current_dir(scratch.path()))?;
        for package in fs::read_dir(scratch.path())? {
            tools::run(Command::new("dpkg-deb").arg("-x").arg(package?.path()).arg(prefix))?;
        }
        Ok(())
    })?;
    Ok(prefix.join("usr/bin/promtool"))
}

fn samples_in(folders: &[PathBuf]) -> Samples {
    let mut samples = Samples::new();
    for entry in folders.iter().flat_map(ignore::Walk::new).flatten() {
        let is_yaml = entry.path().extension().is_some_and(|ending| ending == "yaml" || ending == "yml");
        let is_template = entry.path().iter().any(|part| part == "templates");
        if is_yaml
            && !is_template
            && let Ok(text) = fs::read_to_string(entry.path())
            && (text.contains("expr:") || text.contains("regex:"))
        {
            yamlens_consumers::parse(&text, true).roots().for_each(|root| add_samples(root, &mut samples));
        }
    }
    samples.retain(|(_, text)| reaches_prometheus(text));
    samples
}

/// An empty text is one that is not set, and Flux replaces `${` and `$$` first.
fn reaches_prometheus(text: &str) -> bool {
    !text.is_empty() && !text.contains("${") && !text.contains("$$")
}

fn add_samples(node: Node<'_>, samples: &mut Samples) {
    let sample = |language, key: &str| Some((language, node.get(key)?.text().into_owned()));
    if node.get("alert").or(node.get("record")).is_some() {
        samples.extend(sample("promql", "expr").into_iter().chain(sample("prometheus-duration", "for")));
        let annotations = node.get("annotations").into_iter().flat_map(Node::children).map(|entry| entry.value.text());
        samples
            .extend(annotations.filter(|text| text.contains("{{")).map(|text| ("alert-template", text.into_owned())));
    }
    if ["action", "sourceLabels", "source_labels"].iter().any(|key| node.get(key).is_some()) {
        samples.extend(sample("regex", "regex"));
    }
    node.children().for_each(|child| add_samples(child.value, samples));
}

/// Loses, swaps or adds a character, or loses a word.
fn slip(text: &str, random: &mut fastrand::Rng) -> String {
    let mut characters: Vec<char> = text.chars().collect();
    let at = random.usize(..characters.len());
    match random.u8(..4) {
        0 => _ = characters.remove(at),
        1 if at > 0 => characters.swap(at - 1, at),
        2 => {
            let start = characters[..at].iter().rposition(|c| !c.is_alphanumeric()).map_or(0, |before| before + 1);
            let length = characters[start..].iter().take_while(|c| c.is_alphanumeric()).count();
            characters.drain(start..start + length);
        }
        _ => _ = characters.splice(at..at, INSERTED[random.usize(..INSERTED.len())].chars()),
    }
    characters.into_iter().collect()
}

/// Prints a row of the table and each disagreement, and counts the texts that are marked although promtool takes them.
fn compare(promtool: &Path, name: &str, label: &str, texts: &[String]) -> Result<usize> {
    let language = Language::named(name).expect("the registry has it");
    let (mut rejected, mut marked, mut accepted, mut quiet) = (0, 0, 0, 0);
    for batch in texts.chunks(FILES_IN_ONE_RUN) {
        for (text, objection) in batch.iter().zip(objections(promtool, name, batch)?) {
            match (&objection, language.check(text)) {
                (Some(_), Err(_)) => marked += 1,
                (None, Ok(())) => quiet += 1,
                (Some(objection), Ok(())) => eprintln!("missed {name} ({label}): {text:?}: {objection}"),
                (None, Err(mistake)) => eprintln!("false {name} ({label}): {text:?}: {:?}", mistake.reason),
            }
            *(if objection.is_some() { &mut rejected } else { &mut accepted }) += 1;
        }
    }
    println!("| `{name}` | {label} | {marked} of {rejected} | {quiet} of {accepted} |");
    Ok(accepted - quiet)
}

/// What promtool says against each text, which it gets in a file of its own.
fn objections(promtool: &Path, language: &str, texts: &[String]) -> Result<Vec<Option<String>>> {
    let scratch = tempfile::tempdir()?;
    let names: Vec<String> = (0..texts.len()).map(|index| format!("sample-{index}.yaml")).collect();
    for (name, text) in names.iter().zip(texts) {
        let rule_file = |rule| json!({"groups": [{"name": "a", "rules": [rule]}]});
        let content = match language {
            "promql" => rule_file(json!({"alert": "A", "expr": text})),
            "prometheus-duration" => rule_file(json!({"alert": "A", "expr": "up", "for": text})),
            "alert-template" => rule_file(json!({"alert": "A", "expr": "up", "annotations": {"a": text}})),
            _ => json!({"scrape_configs": [{"job_name": "a", "relabel_configs": [{"action": "drop", "regex": text}]}]}),
        };
        fs::write(scratch.path().join(name), content.to_string())?;
    }
    let subject = if language == "regex" { "config" } else { "rules" };
    let output = Command::new(promtool).args(["check", subject]).args(&names).current_dir(scratch.path()).output()?;
    let (report, errors) = (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
    let objection = |name: &String| errors.lines().find(|line| line.contains(name)).map(String::from);
    let objections: Vec<Option<String>> = names.iter().map(objection).collect();
    let accepted = objections.iter().filter(|objection| objection.is_none()).count();
    ensure!(accepted == report.matches("SUCCESS").count(), "promtool's verdicts do not add up:\n{errors}");
    Ok(objections)
}
