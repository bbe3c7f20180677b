//! Reads and applies `yamlens.toml`.

mod format;
mod nearest;

use std::path::{Path, PathBuf};

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use toml::Spanned;
use yamlens_analysis::{Overrides, Settings, Severity, Span, printable};
use yamlens_readers::{Emitter, Reader};

use crate::disk::Disk;
use crate::disk::paths::absolute;
use crate::disk::text_file::TextFile;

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
    sections: Vec<(Gitignore, Overrides)>,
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
        let mut sections = Vec::new();
        for section in file.files {
            let overrides = Overrides {
                consumer: section.consumer.map(|name| name.0),
                readers: section
                    .readers
                    .map(|names| names.iter().filter_map(|name| Reader::from_name(&name.0)).collect()),
                rewritten_by: section.rewritten_by.and_then(|name| Emitter::from_name(&name.0)),
                schema: section
                    .schema
                    .map(|name| if name.contains("://") { name } else { local(&name).display().to_string() }),
            };
            sections.push((patterns(folder, &section.patterns)?, overrides));
        }
        Ok(Self { path: path.into(), exclude: patterns(folder, &file.exclude)?, settings, sections })
    }

    pub(crate) fn settings_for(&self, path: &Path) -> Settings {
        let mut settings = self.settings.clone();
        for (_, overrides) in self.sections.iter().filter(|(patterns, _)| matches(patterns, path, false)) {
            settings.overrides.merge(overrides);
        }
        settings
    }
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
