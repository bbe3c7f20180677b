//! `yamlens render`: prints what a deployment puts into its cluster.

mod chart;
mod list;
mod output;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Result, anyhow, bail, ensure};
use yamlens_analysis::{Project, is_terraform_code, printable};
use yamlens_consumers::chart::layout::CHART_FILE;
use yamlens_deploy::graph::{self, DeclarationId, Deployment, Root};
use yamlens_deploy::{helm, index, kustomize};
use yamlens_workspace::{FileId, Lookup};

use super::TextOrJson;
use super::files::CheckedFiles;
use super::report::Failure;
use super::selection::{self, shown};
use crate::disk::paths;
use output::Output;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A kustomization's or a module's folder, a chart, or a file with a Flux Kustomization, an Application or a release
    #[arg(default_value = ".", value_hint = clap::ValueHint::AnyPath)]
    path: PathBuf,
    /// Name the deployments that are declared at or below the path, instead of printing objects
    #[arg(long)]
    list: bool,
    /// Where several clusters deploy the file, the one that starts at or below this path
    #[arg(long, value_name = "PATH", value_hint = clap::ValueHint::AnyPath)]
    cluster: Option<PathBuf>,
    /// Where the file declares several deployments, the one with this NAME or NAMESPACE/NAME
    #[arg(long, value_name = "NAME")]
    deployment: Option<String>,
    #[arg(long, value_enum, default_value_t)]
    format: TextOrJson,
    #[command(flatten)]
    selection: selection::Arguments,
    #[command(flatten)]
    chart: chart::Arguments,
}

pub(super) fn run(arguments: &Arguments) -> Result<ExitCode> {
    let cwd = super::working_directory()?;
    let path = paths::absolute(&cwd, &arguments.path);
    ensure!(path.exists(), "there is no such file or folder as `{}`", shown(&cwd, &path));
    let configs = arguments.selection.configs(&cwd, &[vec![path.clone()], arguments.chart.files(&cwd)].concat())?;
    // The settings name the Kubernetes release and the mirrors, so without them other objects may come out.
    let settings = configs.settings_for(&path.join(CHART_FILE));
    let settings = settings.map_err(|broken| anyhow!("{}", Failure::of_settings(&broken, &cwd)))?.settings;
    let kubernetes_version = settings.kubernetes_version;
    let project = Project::new(Arc::new(CheckedFiles::new(Vec::new(), None, configs)));
    let snapshot = project.snapshot();
    let lookup = Lookup::new(&project, &snapshot);
    if arguments.list {
        super::print(list::deployments(&path, arguments.format, &cwd, &lookup).as_bytes())?;
        return Ok(ExitCode::SUCCESS);
    }

    let mut output = Output::new(&cwd, &lookup);
    // A folder may have a kustomization too, which then takes its chart as an input.
    let has_kustomization =
        !arguments.chart.is_any_given() && kustomize::file_in(FileId::new(&path), &lookup).is_some();
    if let Some(chart) = chart::chart_at(&path, &lookup).filter(|_| !has_kustomization) {
        let release = helm::Release { kubernetes_version, ..arguments.chart.release(chart, &cwd, &lookup)? };
        output.add(&Deployment::Root(Root::Chart(FileId::new(chart))), &helm::render(&release, &lookup));
    } else {
        ensure!(
            !arguments.chart.is_any_given(),
            "`{}` is no chart, so the options for a chart do not apply",
            arguments.path.display()
        );
        for deployment in deployments_at(&path, arguments, &cwd, &lookup)? {
            output.add(&deployment, &graph::rendered(&deployment, &lookup));
        }
    }
    let mut stderr = std::io::stderr();
    if !output.failures.is_empty() {
        output.failures.iter().for_each(|line| _ = writeln!(stderr, "{}", printable(line)));
        return Ok(ExitCode::FAILURE);
    }
    super::print(output.printed(arguments.format).as_bytes())?;
    output.incomplete.iter().for_each(|reason| _ = writeln!(stderr, "incomplete: {}", printable(reason)));
    Ok(ExitCode::SUCCESS)
}

fn deployments_at(path: &Path, arguments: &Arguments, cwd: &Path, lookup: &Lookup<'_>) -> Result<Vec<Deployment>> {
    let (id, name) = (FileId::new(path), shown(cwd, path));
    if path.is_dir() {
        let synced = Deployment::Root(Root::Synced(id));
        if kustomize::file_in(id, lookup).is_none() && graph::graph(path, lookup).deployments.contains(&synced) {
            return Ok(vec![synced]);
        }
        if kustomize::file_in(id, lookup).is_none()
            && lookup.list(path, false).iter().any(|file| is_terraform_code(file))
        {
            return Ok(vec![Deployment::Root(Root::Module(id))]);
        }
        ensure!(
            kustomize::file_in(id, lookup).is_some(),
            "`{}` has no kustomization and no chart; `yamlens render --list` names the deployments in it",
            if name.is_empty() { "." } else { &name }
        );
        return Ok(vec![Deployment::Root(Root::Overlay(id))]);
    }
    let folder = path.parent().unwrap_or(path);
    if index::summary(id, lookup).listed.is_some() {
        return Ok(vec![Deployment::Root(Root::Overlay(FileId::new(folder)))]);
    }

    if index::summary(id, lookup).is_helmfile {
        return Ok(vec![Deployment::Root(Root::Helmfile(id))]);
    }

    let graph = graph::graph(folder, lookup);
    let mut declared: Vec<Deployment> = graph
        .deployments
        .iter()
        .filter(|it| it.parent().is_some() && graph::written_at(it, lookup).file == id)
        .cloned()
        .collect();
    if declared.is_empty() {
        // Git may ignore the file.
        declared = graph::children(&Deployment::Root(Root::Manifest(id)), lookup).to_vec();
    }
    ensure!(!declared.is_empty(), "`{name}` has no Flux Kustomization, Application or release");
    if let Some(wanted) = &arguments.deployment {
        let is_wanted = |id: &DeclarationId| *id.name == **wanted || format!("{}/{}", id.namespace, id.name) == *wanted;
        declared.retain(|deployment| matches!(deployment, Deployment::Declared(it) if is_wanted(&it.id)));
        ensure!(!declared.is_empty(), "`{name}` declares no deployment named `{wanted}`");
    }
    if let Some(cluster) = &arguments.cluster {
        let cluster = &paths::absolute(cwd, cluster);
        declared.retain(|deployment| deployment.root().path().starts_with(cluster));
        ensure!(!declared.is_empty(), "no cluster that starts in `{}` deploys `{name}`", shown(cwd, cluster));
    }
    let mut roots: Vec<String> = declared.iter().map(|deployment| shown(cwd, &deployment.root().path())).collect();
    roots.dedup();
    if roots.len() > 1 {
        bail!("several clusters deploy `{name}`; choose one with --cluster: {}", roots.join(", "));
    }
    Ok(declared)
}
