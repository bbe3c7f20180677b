//! Reads and applies `yamlens.toml`.

mod baseline_file;
mod file_settings;
mod format;
mod mirrors;
mod nearest;
mod patterns;
mod references;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use toml::Spanned;
use yamlens_analysis::{KubernetesRelease, Overrides, Settings, Severity, Span, printable};
use yamlens_model::mirrors::Mirrors;
use yamlens_readers::{Emitter, Reader};

use crate::disk::Disk;
use crate::disk::paths::absolute;
use crate::disk::text_file::TextFile;
use crate::disk::workspaces::SETTINGS_FILE;

pub(crate) use baseline_file::{BaselineFile, LoadedBaseline};
pub(crate) use file_settings::{CACHE_VARIABLE, FileSettings, cache_folder, cached_charts};
pub(crate) use nearest::Configs;
use patterns::Patterns;

pub(crate) fn json_schema() -> String {
    format!("{:#}\n", schemars::schema_for!(format::File).to_value())
}

pub(crate) fn severity_named(name: &str) -> Option<Severity> {
    [Severity::Hint, Severity::Warning, Severity::Error].into_iter().find(|severity| severity.name() == name)
}

#[derive(Debug, PartialEq)]
pub(crate) struct ConfigError {
    pub path: PathBuf,
    pub text: String,
    pub span: Span,
    pub message: String,
}

impl ConfigError {
    pub(crate) fn is_of_baseline(&self) -> bool {
        !self.path.ends_with(SETTINGS_FILE)
    }

    /// A sentence without its full stop, and with none of the user's text.
    pub(crate) fn summary(&self) -> String {
        if self.is_of_baseline() {
            return "The baseline that yamlens.toml names does not load".into();
        }
        match self.text.get(..self.span.start) {
            Some(before) if !self.text.is_empty() => {
                format!("yamlens.toml has a mistake on line {}", before.split('\n').count())
            }
            _ => "yamlens.toml cannot be read".into(),
        }
    }
}

pub(crate) struct Config {
    pub path: PathBuf,
    /// A baseline that does not load leaves the other settings in force.
    pub baseline: Option<LoadedBaseline>,
    /// The folder for fetched charts, if it is not the user's cache.
    pub fetched_charts: Option<PathBuf>,
    exclude: Patterns,
    settings: Settings,
    sections: Vec<Section>,
}

/// Of several levels for one rule, the first counts.
type Levels = Vec<(String, Option<Severity>)>;

/// What one `[[files]]` section says.
struct Section {
    patterns: Patterns,
    levels: Levels,
    overrides: Overrides,
    kubernetes_version: Option<KubernetesRelease>,
    chart: Option<PathBuf>,
}

impl Config {
    /// For files outside its folder, its patterns start from `other_base`.
    fn load(path: &Path, other_base: Option<&Path>, disk: &Disk) -> Result<Self, ConfigError> {
        let error = |text: String, span, message: &str| ConfigError {
            path: path.into(),
            text,
            span,
            message: printable(message).into(),
        };
        let text = TextFile::open_regular(path).map_err(|why| error(String::new(), 0..0, &why.to_string()))?.text;
        Self::parse(path, &text, other_base, disk).map_err(|(span, message)| error(text, span, &message))
    }

    fn parse(path: &Path, text: &str, other_base: Option<&Path>, disk: &Disk) -> Result<Self, (Span, String)> {
        let file: format::File =
            toml::from_str(text).map_err(|error| (error.span().unwrap_or(0..0), format::reworded(error.message())))?;
        let folder = path.parent().unwrap_or(path);
        let bases: Vec<PathBuf> = [folder].into_iter().chain(other_base).map(Into::into).collect();
        let local = |name: &str| absolute(folder, Path::new(name));
        if let Some(missing) = file.crds.iter().find(|name| !disk.is_file(&local(name.get_ref()))) {
            return Err((missing.span(), format!("there is no such file as `{}`", missing.get_ref())));
        }
        let mirrors = mirrors::read(&file.mirrors, folder)?;
        // Reversed, so that a URL comes before any shorter one that it begins with.
        let mapped = file.schemas.into_iter().rev().map(|(url, name)| (url, local(&name)));
        let mirrored = mirrors.folders().map(|(url, folder)| (format!("{url}/"), folder.into()));
        let schema_urls = mapped.chain(mirrored).collect();
        let settings = Settings {
            levels: levels(file.rules),
            references: references::settings(&file.references)?,
            crd_files: file.crds.iter().map(|name| local(name.get_ref())).collect(),
            schema_urls,
            mirrors: Arc::new(mirrors),
            ignores_published_schemas: file.published_schemas == Some(false),
            kubernetes_version: file.kubernetes_version.map(release).transpose()?,
            fetched_schemas: file.fetched_schemas.map(|name| local(&name)).or_else(file_settings::cached_schemas),
            ..Settings::default()
        };
        let mut sections = Vec::new();
        for section in file.files {
            let overrides = Overrides {
                consumer: section.consumer.map(|name| name.0),
                readers: section
                    .readers
                    .map(|names| names.iter().filter_map(|name| Reader::from_name(&name.0)).collect()),
                rewritten_by: section.rewritten_by.and_then(|name| Emitter::from_name(&name.0)),
                templated: section.templated,
                schema: section
                    .schema
                    .map(|name| if name.contains("://") { name } else { local(&name).display().to_string() }),
            };
            let chart = section.chart.map(|name| chart(local(name.get_ref()), &name, disk)).transpose()?;
            let kubernetes_version = section.kubernetes_version.map(release).transpose()?;
            let levels = levels(section.rules.unwrap_or_default());
            sections.push(Section {
                patterns: patterns(&section.patterns, &bases)?,
                levels,
                overrides,
                kubernetes_version,
                chart,
            });
        }
        if let Some(name) = file.baseline.as_ref().filter(|name| local(name.get_ref()).is_dir()) {
            return Err((name.span(), "expected the name of a file, and this is a folder".into()));
        }
        let baseline = file.baseline.map(|name| BaselineFile::load(&local(name.get_ref()), disk));
        let (exclude, fetched_charts) = (patterns(&file.exclude, &bases)?, file.fetched_charts.map(|it| local(&it)));
        Ok(Self { path: path.into(), baseline, fetched_charts, exclude, settings, sections })
    }

    pub(crate) fn mirrors(&self) -> &Arc<Mirrors> {
        &self.settings.mirrors
    }

    fn charts(&self) -> impl Iterator<Item = &Path> {
        self.sections.iter().filter_map(|section| section.chart.as_deref())
    }

    pub(crate) fn settings_for(&self, path: &Path) -> FileSettings {
        let mut settings = self.settings.clone();
        for section in self.sections.iter().filter(|section| section.patterns.matches(path, false)) {
            settings.levels.splice(..0, section.levels.iter().cloned());
            settings.overrides.merge(&section.overrides);
            settings.kubernetes_version = section.kubernetes_version.or(settings.kubernetes_version);
            settings.chart = section.chart.clone().or(settings.chart);
        }
        let baseline = self.baseline.iter().flatten().map(|file| file.entries_for(path)).next().unwrap_or_default();
        let is_broken = matches!(self.baseline, Some(Err(_)));
        FileSettings { settings: Arc::new(settings), baseline, is_broken }
    }
}

fn chart(path: PathBuf, written: &Spanned<String>, disk: &Disk) -> Result<PathBuf, (Span, String)> {
    let is_packed = path.extension().is_some_and(|ending| ending == "tgz") && disk.is_file(&path);
    if is_packed || disk.is_file(&path.join("Chart.yaml")) {
        return Ok(path);
    }
    Err((written.span(), format!("`{}` is neither a folder with a `Chart.yaml` nor a `.tgz`", written.get_ref())))
}

fn release(text: Spanned<String>) -> Result<KubernetesRelease, (Span, String)> {
    KubernetesRelease::parse(text.get_ref())
        .ok_or((text.span(), "expected a Kubernetes release such as \"1.34\"".into()))
}

fn levels(rules: format::RuleLevels) -> Levels {
    rules.into_iter().map(|(rule, level)| (rule.0, severity_named(&level.0))).collect()
}

fn patterns(lines: &[Spanned<String>], bases: &[PathBuf]) -> Result<Patterns, (Span, String)> {
    Patterns::new(lines.iter().map(|line| line.get_ref().as_str()), bases)
        .map_err(|(index, error)| (lines.get(index).map_or(0..0, Spanned::span), error.to_string()))
}
