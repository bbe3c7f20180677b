//! Reads and applies `yamlens.toml`.

mod file_settings;
mod format;
mod nearest;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use toml::Spanned;
use yamlens_analysis::{ExtraSettings, KubernetesRelease, Overrides, Settings, Severity, Span, printable};
use yamlens_readers::{Reader, Rewriter};

use crate::disk::Disk;
use crate::disk::paths::absolute;
use crate::disk::text_file::TextFile;

pub(crate) use file_settings::{CACHE_VARIABLE, FileSettings};
pub(crate) use nearest::Configs;

pub(crate) const FILE_NAME: &str = "yamlens.toml";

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

pub(crate) struct Config {
    pub path: PathBuf,
    exclude: Gitignore,
    settings: Settings,
    extra: ExtraSettings,
    sections: Vec<Section>,
}

/// What one `[[files]]` section says.
struct Section {
    patterns: Gitignore,
    overrides: Overrides,
    extra: ExtraSettings,
}

impl Config {
    fn load(path: &Path, disk: &Disk) -> Result<Self, ConfigError> {
        let error = |text: String, span, message: &str| ConfigError {
            path: path.into(),
            text,
            span,
            message: printable(message).into(),
        };
        let text = TextFile::open_regular(path).map_err(|why| error(String::new(), 0..0, &why.to_string()))?.text;
        Self::parse(path, &text, disk).map_err(|(span, message)| error(text, span, &message))
    }

    fn parse(path: &Path, text: &str, disk: &Disk) -> Result<Self, (Span, String)> {
        let file: format::File =
            toml::from_str(text).map_err(|error| (error.span().unwrap_or(0..0), format::reworded(error.message())))?;
        let folder = path.parent().unwrap_or(path);
        let local = |name: &str| absolute(folder, Path::new(name));
        if let Some(missing) = file.crds.iter().find(|name| !disk.is_file(&local(name.get_ref()))) {
            return Err((missing.span(), format!("there is no such file as `{}`", missing.get_ref())));
        }
        let settings = Settings {
            levels: file.rules.into_iter().map(|(rule, level)| (rule.0, severity_named(&level.0))).collect(),
            overrides: Overrides::default(),
            crd_files: file.crds.iter().map(|name| local(name.get_ref())).collect(),
            // Reversed, so that a URL comes before any shorter one that it begins with.
            schema_urls: file.schemas.into_iter().rev().map(|(url, name)| (url, local(&name))).collect(),
        };
        let mut extra = ExtraSettings::default();
        extra.kubernetes_version = file.kubernetes_version.map(release).transpose()?;
        extra.fetched_schemas = file.fetched_schemas.map(|name| local(&name)).or_else(file_settings::cached_schemas);
        let mut sections = Vec::new();
        for section in file.files {
            let overrides = Overrides {
                consumer: section.consumer.map(|name| name.0),
                readers: section
                    .readers
                    .map(|names| names.iter().filter_map(|name| Reader::from_name(&name.0)).collect()),
                rewritten_by: None,
                schema: section
                    .schema
                    .map(|name| if name.contains("://") { name } else { local(&name).display().to_string() }),
            };
            let mut extra = ExtraSettings::default();
            extra.templated = section.templated;
            extra.chart = section.chart.map(|name| chart(local(name.get_ref()), &name, disk)).transpose()?;
            extra.rewritten_by = section.rewritten_by.and_then(|name| Rewriter::from_name(&name.0));
            extra.kubernetes_version = section.kubernetes_version.map(release).transpose()?;
            sections.push(Section { patterns: patterns(folder, &section.patterns)?, overrides, extra });
        }
        Ok(Self { path: path.into(), exclude: patterns(folder, &file.exclude)?, settings, extra, sections })
    }

    pub(crate) fn settings_for(&self, path: &Path) -> FileSettings {
        let (mut settings, mut extra) = (self.settings.clone(), self.extra.clone());
        for section in self.sections.iter().filter(|section| matches(&section.patterns, path, false)) {
            settings.overrides.merge(&section.overrides);
            extra.merge(&section.extra);
        }
        FileSettings { settings: Arc::new(settings), extra: Arc::new(extra), is_broken: false }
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

fn patterns(folder: &Path, lines: &[Spanned<String>]) -> Result<Gitignore, (Span, String)> {
    let mut builder = GitignoreBuilder::new(folder);
    builder.allow_unclosed_class(false);
    for line in lines {
        let pattern = line.get_ref().strip_prefix('.').filter(|rest| rest.starts_with('/')).unwrap_or(line.get_ref());
        builder.add_line(None, pattern).map_err(|error| (line.span(), error.to_string()))?;
    }
    builder.build().map_err(|error| (0..0, error.to_string()))
}

fn matches(patterns: &Gitignore, path: &Path, is_folder: bool) -> bool {
    patterns.matched_path_or_any_parents(path, is_folder).is_ignore()
}
