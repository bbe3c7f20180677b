//! `yamlens schemas list`.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use serde::Serialize;
use serde_json::json;
use yamlens_analysis::{NamedSchema, printable, without_url_credentials};

use super::Survey;
use crate::cli::TextOrJson;
use crate::cli::selection::shown;

#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize)]
struct KindRow<'a> {
    api_version: Option<&'a str>,
    /// For a document that is no Kubernetes object, its consumer.
    kind: &'a str,
    source: Option<&'a str>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize)]
struct SchemaRow {
    location: String,
    /// `local`, `fetched`, `not-fetched` or `broken`.
    state: &'static str,
    problem: Option<String>,
    missing_urls: Vec<String>,
}

#[derive(Serialize)]
struct Counted<Row> {
    #[serde(flatten)]
    row: Row,
    documents: usize,
}

pub(super) fn run(survey: &Survey, format: TextOrJson) -> Result<()> {
    let (mut kinds, mut schemas) = (BTreeMap::new(), BTreeMap::new());
    let (mut documents, mut typed) = (0, 0);
    for (typing, count) in &survey.typings {
        documents += count;
        typed += if typing.is_typed { *count } else { 0 };
        let identity = typing.identity.as_ref().map(|(api_version, kind)| (api_version.as_str(), kind.as_str()));
        let (api_version, kind) = identity.unzip();
        let source = typing.source.as_deref().or(typing.is_typed.then_some("the schema that it names"));
        *kinds.entry(KindRow { api_version, kind: kind.unwrap_or(typing.consumer), source }).or_default() += count;
        if let Some(schema) = &typing.schema {
            *schemas.entry(SchemaRow::of(schema, survey)).or_default() += count;
        }
    }
    let (kinds, schemas) = (counted(kinds), counted(schemas));
    let text = match format {
        TextOrJson::Json => {
            format!("{}\n", json!({ "documents": documents, "typed": typed, "kinds": kinds, "schemas": schemas }))
        }
        TextOrJson::Text => {
            let kinds = table(["Kind", "Types"], kinds.iter().map(|kind| (kind.documents, kind.row.cells())));
            let schemas = table(["Schema", "State"], schemas.iter().map(|one| (one.documents, one.row.cells())));
            format!("{kinds}{schemas}Documents with types: {typed} of {documents}.\n")
        }
    };
    crate::cli::print(without_url_credentials(&text).as_bytes())
}

fn counted<Row>(counts: BTreeMap<Row, usize>) -> Vec<Counted<Row>> {
    counts.into_iter().map(|(row, documents)| Counted { row, documents }).collect()
}

impl KindRow<'_> {
    fn cells(&self) -> [String; 2] {
        let name = self.api_version.map_or_else(|| self.kind.into(), |version| format!("{version} {}", self.kind));
        [name, self.source.unwrap_or("none").into()]
    }
}

impl SchemaRow {
    fn of(schema: &NamedSchema, survey: &Survey) -> Self {
        let found = schema.state(&survey.project);
        let state = match schema.url() {
            _ if found.problem.is_some() => "broken",
            Some(url) if found.missing_urls.iter().any(|missing| missing == url) => "not-fetched",
            Some(_) => "fetched",
            None => "local",
        };
        let location = match schema.url() {
            Some(_) => schema.location().into(),
            None => shown(&survey.cwd, Path::new(schema.location())),
        };
        Self { location, state, problem: found.problem, missing_urls: found.missing_urls }
    }

    fn cells(&self) -> [String; 2] {
        let state = match (&self.problem, self.state) {
            (Some(problem), _) => format!("broken: {problem}"),
            (None, "not-fetched") => "not fetched".into(),
            (None, state) if self.missing_urls.is_empty() => state.into(),
            (None, state) => format!("{state}, but lacks {}", self.missing_urls.join(", ")),
        };
        [self.location.clone(), state]
    }
}

/// Rows of a count and two texts, with an empty line after them. Nothing if there are none.
fn table([first, second]: [&str; 2], rows: impl Iterator<Item = (usize, [String; 2])>) -> String {
    let rows: Vec<_> = rows.map(|(count, cells)| (count, cells.map(|cell| printable(&cell).into_owned()))).collect();
    let Some(widest) = rows.iter().map(|(_, [name, _])| name.chars().count()).max() else { return String::new() };
    // One long URL is not to push all the other rows off the screen.
    let width = widest.clamp(first.len(), 100);
    let lines = rows.iter().map(|(count, [name, state])| format!("{count:9}  {name:width$}  {state}\n"));
    format!("Documents  {first:width$}  {second}\n{}\n", lines.collect::<String>())
}
