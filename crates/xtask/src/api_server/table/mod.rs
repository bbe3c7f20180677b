//! `cargo xtask validation-table`: tries each line of the Kubernetes validation table from the accepting side.
//!
//! A line is broken in every kind and at every place that it reaches. Whatever yamlens then calls an error, the API
//! server has to refuse for a cause that the object did not have before.

mod breaches;
mod draft;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::Value as Json;
use yamlens_analysis::Severity;
use yamlens_model::validation::{Demand, Validation, Validations};
use yamlens_schema::Field;

use self::breaches::Breach;
use self::draft::Draft;
use super::trials::{self, Originals};
use crate::cluster::Cluster;

const TABLE: &str = include_str!("../../../../consumers/src/tools/kubernetes_validation.txt");

/// The consumer itself applies the block `StructuralSchema`, here among other places.
const SCHEMA_PATH: &str = "spec/versions/*/schema/openAPIV3Schema/properties/*";

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Try only the lines with these numbers
    lines: Vec<usize>,
    /// Also list the objects that the server refuses for another cause alone
    #[arg(long)]
    verbose: bool,
}

/// The first document of table-samples.yaml. The others are the smallest objects of their kinds.
#[derive(Deserialize)]
struct Samples {
    /// Sound values for the fields of each name. The first whose shape fits is taken.
    fields: BTreeMap<String, Vec<Json>>,
    /// Texts at the edges of the languages.
    texts: Vec<String>,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let path = trials::folder().join("table-samples.yaml");
    let documents = crate::yaml::documents(&fs::read_to_string(&path)?);
    let (samples, objects) = documents.split_first().context("there are no samples")?;
    let samples = Samples::deserialize(samples)?;
    let table = Validations::parse(TABLE);
    let mut checker = Originals::read(&path, "app.yaml")?;
    checker.are_deployed = true;
    let cluster = Cluster::start(&[Cluster::ANY_CLASS])?;
    let mut trial = Trial { cluster, checker, causes: BTreeMap::new(), lines: BTreeMap::new() };

    for object in objects {
        let (version, kind) =
            (object["apiVersion"].as_str().unwrap_or_default(), object["kind"].as_str().unwrap_or_default());
        let causes = trial.causes_of(object)?;
        ensure!(causes.is_empty(), "the sample of {kind} is refused: {causes:?}");
        let field = yamlens_schema::kubernetes(version, kind).with_context(|| format!("there is no kind {kind}"))?;
        let mut places = Vec::new();
        add_places(
            table.get(&format!("{version} {kind}")).context("the table lacks a kind")?,
            &field,
            ".",
            &mut places,
        );
        if kind == "CustomResourceDefinition" {
            let block = table.get("StructuralSchema").context("the table lacks a block")?;
            places.extend(block.demands.iter().map(|demand| (SCHEMA_PATH.to_owned(), &**demand)));
        }
        let draft = Draft::new(object.clone(), field, &samples);
        // A line with `or-else` does not say that the server refuses anything.
        for (block, demand) in places.into_iter().filter(|(_, demand)| demand.or_else.is_none()) {
            let number = line_number(demand);
            if args.lines.is_empty() || args.lines.contains(&number) {
                let is_first_place = !trial.lines.contains_key(&number);
                trial.lines.entry(number).or_default();
                for breach in breaches::of(demand, &block, &draft, is_first_place) {
                    trial.judge(&breach, number)?;
                }
            }
        }
    }
    trial.report(args)
}

/// Adds each demand of a block and of those below it, with the path of its own block.
fn add_places<'a>(block: &'a Validation, field: &Field, path: &str, places: &mut Vec<(String, &'a Demand)>) {
    places.extend(block.demands.iter().map(|demand| (path.to_owned(), &**demand)));
    if let Some(inner) = block.child(None) {
        if let Some(child) = field.item(0).or_else(|| field.property("any")) {
            add_places(inner, &child, &format!("{path}/*"), places);
        }
        return;
    }
    for property in field.properties() {
        if let Some(inner) = block.child(Some(property.name)) {
            add_places(inner, &property.field, &format!("{path}/{}", property.name), places);
        }
    }
}

/// A demand's path is a slice of the table.
fn line_number(demand: &Demand) -> usize {
    TABLE[..demand.path.as_ptr().addr() - TABLE.as_ptr().addr()].matches('\n').count() + 1
}

/// The numbers of the lines that say what the server refuses.
fn refusing_lines() -> impl Iterator<Item = usize> {
    let is_demand = |line: &str| !line.is_empty() && !line.starts_with(['#', '[', ' ']) && !line.contains(" -> ");
    (1..).zip(TABLE.lines()).filter(move |(_, line)| is_demand(line) && !line.contains(" or-else ")).map(|it| it.0)
}

/// What has come of one line.
#[derive(Default)]
struct Outcome {
    /// yamlens and the server have both refused a breach of it.
    is_confirmed: bool,
    false_errors: Vec<String>,
    /// yamlens has an error for a breach that the server does not name, but the object is refused anyway.
    hidden: Vec<String>,
}

struct Trial {
    cluster: Cluster,
    checker: Originals,
    /// The server's answers so far, by the text of the object.
    causes: BTreeMap<String, BTreeSet<String>>,
    lines: BTreeMap<usize, Outcome>,
}

impl Trial {
    fn judge(&mut self, Breach { before, after }: &Breach, number: usize) -> Result<()> {
        let (earlier, causes) = (self.causes_of(before)?, self.causes_of(after)?);
        let is_refused = !causes.is_subset(&earlier);
        if is_refused && self.lines[&number].is_confirmed {
            return Ok(());
        }
        let Some(error) = self.errors_in(after).difference(&self.errors_in(before)).next().cloned() else {
            return Ok(());
        };
        let outcome = self.lines.entry(number).or_default();
        match causes.first() {
            _ if is_refused => outcome.is_confirmed = true,
            Some(cause) => outcome.hidden.push(format!("{error}\n    hidden by {cause}\n    {after}")),
            None => outcome.false_errors.push(format!("{error}\n    {after}")),
        }
        Ok(())
    }

    /// Why the server refuses an object. Empty if it accepts it.
    fn causes_of(&mut self, object: &Json) -> Result<BTreeSet<String>> {
        let text = object.to_string();
        if let Some(known) = self.causes.get(&text) {
            return Ok(known.clone());
        }
        let answer =
            self.cluster.try_creating(object)?.with_context(|| format!("the server lacks the kind of {text}"))?;
        let listed = answer["details"]["causes"].as_array().into_iter().flatten();
        let mut causes: BTreeSet<String> = listed.map(|it| format!("{}: {}", it["field"], it["message"])).collect();
        if causes.is_empty() && answer["kind"] == "Status" {
            causes.insert(answer["message"].to_string());
        }
        self.causes.insert(text, causes.clone());
        Ok(causes)
    }

    fn errors_in(&self, object: &Json) -> BTreeSet<String> {
        let mut document = self.checker.open(&format!("{object:#}"));
        let errors = document.findings().iter().filter(|finding| finding.severity() == Severity::Error);
        errors.map(|finding| finding.message()).collect()
    }

    fn report(&self, args: &Args) -> Result<()> {
        let numbers: Vec<usize> =
            refusing_lines().filter(|it| args.lines.is_empty() || args.lines.contains(it)).collect();
        let (mut unconfirmed, mut false_errors, mut hidden) = (0, 0, 0);
        let untried = Outcome::default();
        for number in &numbers {
            let outcome = self.lines.get(number).unwrap_or(&untried);
            let line = format!("line {number} ({})", TABLE.lines().nth(number - 1).unwrap_or_default());
            if !outcome.is_confirmed {
                println!("Not confirmed: {line}");
                unconfirmed += 1;
            }
            outcome.false_errors.iter().for_each(|example| println!("False error: {line}: {example}"));
            if args.verbose {
                outcome.hidden.iter().for_each(|example| println!("Undecided: {line}: {example}"));
            }
            false_errors += outcome.false_errors.len();
            hidden += outcome.hidden.len();
        }
        let (total, objects) = (numbers.len(), self.causes.len());
        println!("{} of {total} lines confirmed, with {objects} objects", total - unconfirmed);
        println!("False errors: {false_errors}; undecided, since the server refuses the object anyway: {hidden}");
        ensure!(false_errors == 0 && unconfirmed == 0, "the table and the server disagree");
        Ok(())
    }
}
