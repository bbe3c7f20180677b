//! `yamlens fetch`, and `yamlens schemas fetch`, which is its second half.

use std::collections::{BTreeMap, BTreeSet};

use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Result, anyhow, ensure};
use yamlens_analysis::{NamedSchema, printable};
use yamlens_consumers::chart::layout::SCHEMA_FILE;
use yamlens_deploy::WantedChart;
use yamlens_workspace::{Lookup, RemoteChart};

use super::selection::shown;
use super::survey::{Selection, Survey};
use super::{complain, print, print_note};
use crate::copies::{Source, stored_path};
use crate::fetch::{Change, ChartJob, Fetcher, Schemas, Tally, catalogue_host, ensure_writable, no_cache};

/// A fetched chart may declare further releases, and so on.
const MAX_ROUNDS: usize = 20;
const MAX_CHARTS: usize = 2000;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// List the hosts that would be asked, and use no network
    #[arg(long)]
    dry_run: bool,
    /// Download only what has no copy yet
    #[arg(long)]
    missing: bool,
    /// How long one download may take
    #[arg(long, value_name = "SECONDS", default_value_t = 30, value_parser = clap::value_parser!(u64).range(1..=3600))]
    timeout: u64,
    #[command(flatten)]
    selection: Selection,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scope {
    ChartsAndSchemas,
    Schemas,
}

struct Run<'a> {
    survey: Survey,
    arguments: &'a Arguments,
    scope: Scope,
}

pub(super) fn run(arguments: &Arguments, scope: Scope) -> Result<ExitCode> {
    let run = Run { survey: Survey::of(&arguments.selection)?, arguments, scope };
    let (report, failures) = if arguments.dry_run { run.list_hosts()? } else { run.fetch()? };
    run.notes().iter().for_each(|note| print_note(note));
    failures.iter().for_each(|failure| complain(failure));
    print(if report.is_empty() { "Nothing to fetch.\n" } else { &report }.as_bytes())?;
    Ok(run.survey.exit_code(failures.is_empty()))
}

impl Run<'_> {
    fn fetch(&self) -> Result<(String, BTreeSet<String>)> {
        let fetcher = Fetcher::new(Duration::from_secs(self.arguments.timeout))?;
        let charts = self.fetch_charts(&fetcher)?;
        let schemas = self.schemas().fetch(&fetcher)?;
        let published = self.fetch_published(&fetcher)?;
        let report =
            summary("Charts", &charts) + &summary("Schemas", &schemas) + &summary("Published schemas", &published);
        Ok((report, &charts.failures | &schemas.failures))
    }

    /// No file has asked for these, and many kinds have none. So what cannot be had is noted, and is no failure.
    fn fetch_published(&self, fetcher: &Fetcher) -> Result<Tally> {
        let catalogues = self.catalogues();
        if catalogues.is_empty() {
            return Ok(Tally::default());
        }
        for catalogue in catalogues {
            if let Err(error) = fetcher.catalogue(catalogue, self.arguments.missing, &self.survey.configs) {
                print_note(&format!("{}: {error:#}", catalogue.source_of(catalogue.location())));
            }
        }
        self.survey.project.forget_all();
        let mut tally = self.published_schemas().fetch(fetcher)?;
        for failure in std::mem::take(&mut tally.failures) {
            print_note(&format!("no published schema: {failure}"));
        }
        Ok(tally)
    }

    fn catalogues(&self) -> BTreeSet<&NamedSchema> {
        if self.scope == Scope::Schemas { BTreeSet::new() } else { self.survey.catalogues() }
    }

    fn published_schemas(&self) -> Schemas<'_> {
        let Survey { project, configs, .. } = &self.survey;
        let with_publisher = |(schema, catalogue): (NamedSchema, NamedSchema)| {
            (schema, catalogue.url().map(|url| catalogue.source_of(url)))
        };
        let named = self.survey.published_schemas().into_iter().map(with_publisher).collect();
        Schemas { named, project, configs, only_missing: self.arguments.missing }
    }

    fn fetch_charts(&self, fetcher: &Fetcher) -> Result<Tally> {
        let (mut tally, mut tried) = (Tally::default(), BTreeSet::new());
        for round in 0.. {
            let mut jobs = self.jobs(&mut tally.failures);
            jobs.retain(|job, _| tried.insert(job.path.clone()));
            if jobs.is_empty() {
                break;
            }
            ensure!(
                round < MAX_ROUNDS && tried.len() <= MAX_CHARTS,
                "stopped: one run follows releases {MAX_ROUNDS} deep, and fetches {MAX_CHARTS} charts in all"
            );
            for (job, outcome) in fetcher.charts(jobs.keys().cloned().collect()) {
                tally.folders.extend(job.path.ancestors().nth(2).map(Into::into));
                match outcome {
                    Ok(change) => tally.changes.push(change),
                    Err(error) => _ = tally.failures.insert(self.failure(&jobs[&job], job.source.url(), &error)),
                }
            }
            self.survey.project.forget_all();
        }
        Ok(tally)
    }

    fn list_hosts(&self) -> Result<(String, BTreeSet<String>)> {
        let (mut counts, mut failures) = (BTreeMap::<String, [usize; 2]>::new(), BTreeSet::new());
        for (job, wanted) in self.jobs(&mut failures) {
            match job.host() {
                Ok(host) => counts.entry(host).or_default()[0] += 1,
                Err(error) => _ = failures.insert(self.failure(&wanted, job.source.url(), &error)),
            }
        }
        let mut hosts = self.schemas().hosts()?;
        if !self.catalogues().is_empty() {
            hosts.extend(self.catalogues().into_iter().filter_map(catalogue_host));
            hosts.extend(self.published_schemas().hosts()?);
        }
        for host in hosts {
            counts.entry(host).or_default()[1] += 1;
        }
        if counts.is_empty() {
            return Ok((String::new(), failures));
        }
        let row = |(host, [charts, schemas]): (&String, &[usize; 2])| {
            format!("{charts:6}  {schemas:7}  {}\n", printable(host))
        };
        let rows: String = counts.iter().map(row).collect();
        let caveat = "Nothing was fetched. These hosts may send yamlens on to others.";
        Ok((format!("Charts  Schemas  Host\n{rows}\n{caveat}\n"), failures))
    }

    fn wanted_charts(&self) -> Vec<WantedChart> {
        if self.scope == Scope::Schemas { Vec::new() } else { self.survey.wanted_charts() }
    }

    /// What there is to download, with the first release that wants each.
    fn jobs(&self, failures: &mut BTreeSet<String>) -> BTreeMap<ChartJob, WantedChart> {
        let mut jobs = BTreeMap::new();
        for wanted in self.wanted_charts() {
            match self.job(&wanted) {
                Ok(Some(job)) => _ = jobs.entry(job).or_insert(wanted),
                Ok(None) => {}
                Err(error) => _ = failures.insert(self.failure(&wanted, wanted.chart.url(), &error)),
            }
        }
        jobs
    }

    fn job(&self, wanted: &WantedChart) -> Result<Option<ChartJob>> {
        let (copies, file) = (self.survey.copies(), &wanted.named_in);
        let source = match copies.source(&wanted.chart, file) {
            Source::Remote(RemoteChart::Git { .. }) => return Ok(None),
            Source::Remote(_) if self.arguments.missing && wanted.copy.is_some() => return Ok(None),
            Source::Remote(source) => source,
            Source::Folder(_) if wanted.copy.is_some() => return Ok(None),
            Source::Folder(place) => {
                let place = shown(&self.survey.cwd, &place);
                return Err(anyhow!(
                    "`[mirrors]` leads to {place}, and neither that chart nor an archive of it is there"
                ));
            }
        };
        // Broken settings may have meant to name a mirror.
        ensure!(!copies.has_broken_settings(file), "its settings are broken");
        let path = stored_path(&copies.folder(file).ok_or_else(no_cache)?, &source);
        ensure_writable(&path, "fetched-charts", &self.survey.configs)?;
        Ok(Some(ChartJob { source, path, mirrors: copies.mirrors(file) }))
    }

    fn failure(&self, wanted: &WantedChart, address: &str, error: &anyhow::Error) -> String {
        let file = shown(&self.survey.cwd, &self.survey.copies().in_workspace(&wanted.named_in));
        let consolation = if wanted.copy.is_some() { "; the old copy is kept" } else { "" };
        format!("{file}: {} from {address}: {error:#}{consolation}", wanted.chart)
    }

    /// The schemas that the files name, and those of the charts at hand, whose `$ref`s may be URLs.
    fn schemas(&self) -> Schemas<'_> {
        let survey = &self.survey;
        let mut named: BTreeMap<NamedSchema, _> = survey.schemas().map(|schema| (schema.clone(), None)).collect();
        let snapshot = survey.project.snapshot();
        let lookup = Lookup::new(&survey.project, &snapshot);
        for wanted in self.wanted_charts() {
            let file = survey.copies().in_workspace(&wanted.named_in);
            let (Some(copy), Ok(settings)) = (wanted.copy, survey.settings_for(&file)) else { continue };
            let publisher = match survey.copies().source(&wanted.chart, &file) {
                Source::Remote(RemoteChart::Git { .. }) | Source::Folder(_) => None,
                Source::Remote(source) => Some(source.url().replacen("oci://", "https://", 1)),
            };
            let files = lookup.list(&copy, true);
            let schemas =
                files.iter().filter(|file| file.ends_with(SCHEMA_FILE)).filter_map(|it| settings.schema_in(it));
            named.extend(schemas.map(|schema| (schema, publisher.clone().filter(|url| url.contains("://")))));
        }
        Schemas { named, project: &survey.project, configs: &survey.configs, only_missing: self.arguments.missing }
    }

    fn notes(&self) -> BTreeSet<String> {
        let is_in_git = |wanted: &WantedChart| wanted.copy.is_none() && matches!(wanted.chart, RemoteChart::Git { .. });
        let note = |wanted: WantedChart| {
            let url = wanted.chart.url();
            format!("Git repositories are not fetched. For the charts in {url}, name its checkout under `[mirrors]`.")
        };
        self.wanted_charts().into_iter().filter(is_in_git).map(note).collect()
    }
}

/// One line, or none if there was nothing to do.
fn summary(subject: &str, tally: &Tally) -> String {
    if tally.folders.is_empty() {
        return String::new();
    }
    let count = |change: Change| tally.changes.iter().filter(|it| **it == change).count();
    let folders: Vec<String> = tally.folders.iter().map(|folder| folder.display().to_string()).collect();
    format!(
        "{subject} in {}: {} new, {} updated, {} unchanged, {} failed.\n",
        printable(&folders.join(" and ")),
        count(Change::New),
        count(Change::Updated),
        count(Change::Unchanged),
        tally.failures.len(),
    )
}
