//! Finds the chart of a HelmRelease, through the source that its `chart` or its `chartRef` names.

use std::sync::Arc;

use yamlens_consumers::chart::layout::CHART_FILE;
use yamlens_gotemplate::semver::Version;
use yamlens_model::value::{FileRange, Reason, Value};
use yamlens_workspace::{FileId, RemoteChart};

use super::kustomization::is_another_repository;
use crate::edit;
use crate::index::{Location, SourcePath};
use crate::release::{Chart, MAIN_BRANCHES, known_text};
use crate::tool::Declared;

pub(super) struct ChartSource {
    pub chart: Chart,
    pub has_other_revision: bool,
    pub named_at: FileRange,
    /// The `chart.spec` of the HelmRelease, or the `spec` of the HelmChart that it names.
    pub settings: Option<Arc<Value>>,
    /// The folder that `valuesFiles` count from.
    pub top: Option<FileId>,
    /// The `chart` of a source that is this repository, and the path that is not there.
    pub missing: Option<(Arc<Value>, FileId)>,
}

pub(super) fn find(declared: &Declared<'_>) -> ChartSource {
    let object = &declared.object.value;
    let name = object.at("spec/chart/spec/chart").or(object.at("spec/chartRef/name")).or(object.at("kind"));
    let mut source = ChartSource {
        chart: Chart::Unknown(Reason::Missing),
        named_at: name.unwrap_or(object).origin.range(),
        settings: object.at("spec/chart/spec").cloned(),
        has_other_revision: false,
        top: None,
        missing: None,
    };
    if let Some(reference) = object.at("spec/chartRef") {
        match (reference.text_at("kind"), named_object(reference, declared)) {
            (_, Err(reason)) => source.chart = Chart::Unknown(reason),
            (Some("HelmChart"), Ok(chart)) => source.settings = chart.at("spec").cloned(),
            (Some("OCIRepository"), Ok(repository)) => source.set_remote(in_registry(&repository), declared),
            _ => source.chart = Chart::Unknown(Reason::Runtime),
        }
    }
    if let Some(settings) = source.settings.clone() {
        source.open(&settings, declared);
    }
    source
}

impl ChartSource {
    fn set_remote(&mut self, coordinates: Result<RemoteChart, Reason>, declared: &Declared<'_>) {
        self.chart = Chart::remote(coordinates, declared.object.value.origin.file, declared.lookup);
        self.top = self.chart.folder();
    }

    fn open(&mut self, settings: &Value, declared: &Declared<'_>) {
        let Some((reference, name)) = settings.at("sourceRef").zip(settings.at("chart")) else { return };
        let repository = named_object(reference, declared);
        if reference.text_at("kind") == Some("HelmRepository") {
            return self.set_remote(repository.and_then(|repository| in_repository(&repository, settings)), declared);
        }
        let path = match text(settings, "chart") {
            Ok(path) => path,
            Err(reason) => return self.chart = Chart::Unknown(reason),
        };
        let named = SourcePath::in_flux_source(reference, path).filter(|_| !is_another_repository(settings, declared));
        let (written_in, lookup) = (declared.object.value.origin.file, declared.lookup);
        let revision = repository.as_ref().map_or(Ok(""), |repository| revision_of(repository));
        let is_main_branch =
            revision.is_ok_and(|revision| MAIN_BRANCHES.contains(&revision.trim_start_matches("refs/heads/")));
        match named.map_or(Location::Elsewhere, |named| named.locate(written_in, lookup)) {
            Location::Here { top, path } if lookup.exists(&path.join(CHART_FILE)) => {
                (self.chart, self.top) = (Chart::Local(path), Some(top));
                self.has_other_revision = !is_main_branch;
            }
            Location::Missing { top, path } if is_main_branch => {
                (self.missing, self.top) = (Some((name.clone(), path)), Some(top))
            }
            _ if reference.text_at("kind") == Some("GitRepository") => {
                self.set_remote(repository.and_then(|repository| in_git(&repository, path)), declared);
                let depth = path.split('/').filter(|part| !matches!(*part, "" | ".")).count();
                self.top = self.top.and_then(|chart| chart.ancestors().nth(depth).map(FileId::new));
            }
            _ => self.chart = Chart::Unknown(Reason::Remote),
        }
    }
}

fn named_object(reference: &Value, declared: &Declared<'_>) -> Result<Arc<Value>, Reason> {
    let namespace = reference.text_at("namespace").or(declared.object.namespace());
    let found = declared.cluster.find(text(reference, "kind")?, namespace, text(reference, "name")?);
    found.map(|found| found.object.value).ok_or(Reason::Missing)
}

/// An absent field is empty.
fn text<'a>(holder: &'a Value, keys: &str) -> Result<&'a str, Reason> {
    let Some(value) = holder.at(keys) else { return Ok("") };
    known_text(value).ok_or_else(|| edit::reason(value).unwrap_or(Reason::Placeholder))
}

fn in_repository(repository: &Value, settings: &Value) -> Result<RemoteChart, Reason> {
    Ok(RemoteChart::in_repository(text(repository, "spec/url")?, text(settings, "chart")?, text(settings, "version")?))
}

/// A digest outranks a range, and that a tag.
fn in_registry(repository: &Value) -> Result<RemoteChart, Reason> {
    let mut version = match (text(repository, "spec/ref/semver")?, text(repository, "spec/ref/tag")?) {
        ("", "") => "latest".to_owned(),
        ("", tag) => tag.to_owned(),
        // By itself it would be taken for a tag.
        (exact, _) if Version::parse(exact).is_some() => format!("={exact}"),
        (range, _) => range.to_owned(),
    };
    let digest = text(repository, "spec/ref/digest")?;
    if !digest.is_empty() {
        version += &format!("@{digest}");
    }
    Ok(RemoteChart::in_registry(text(repository, "spec/url")?, &version))
}

fn revision_of(repository: &Value) -> Result<&str, Reason> {
    let strongest_first =
        ["commit", "name", "semver", "tag", "branch"].map(|key| text(repository, &format!("spec/ref/{key}")));
    strongest_first.into_iter().find(|text| *text != Ok("")).unwrap_or(Ok("master"))
}

fn in_git(repository: &Value, path: &str) -> Result<RemoteChart, Reason> {
    let revision = revision_of(repository)?;
    let path = path.trim_start_matches("./").trim_end_matches('/').into();
    Ok(RemoteChart::Git { url: text(repository, "spec/url")?.into(), revision: revision.into(), path })
}
