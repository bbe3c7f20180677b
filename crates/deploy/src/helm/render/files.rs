//! `.Files`. A file is only read, and a chart's folder only listed, when a template asks.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use regex_lite::Regex;
use yamlens_consumers::chart::helmignore::is_ignored;
use yamlens_consumers::chart::layout::{CHART_FILE, SCHEMA_FILE, VALUES_FILE};
use yamlens_gotemplate::{Input, InputKind, Runtime, STRINGS, Text, Value};
use yamlens_workspace::Lookup;

use crate::helm::functions::{GoYaml, to_yaml};

pub(super) const FILES_TYPE: &str = "engine.files";

pub(super) struct Files<'a> {
    folder: Arc<Path>,
    lookup: &'a Lookup<'a>,
    by_name: OnceCell<BTreeMap<Arc<str>, File<'a>>>,
}

pub(super) struct File<'a> {
    pub path: PathBuf,
    lookup: &'a Lookup<'a>,
    text: OnceCell<Option<String>>,
}

impl<'a> Files<'a> {
    pub(super) fn new(folder: Arc<Path>, lookup: &'a Lookup<'a>) -> Self {
        Self { folder, lookup, by_name: OnceCell::new() }
    }

    /// By their paths from the chart's folder.
    pub(super) fn by_name(&self) -> &BTreeMap<Arc<str>, File<'a>> {
        self.by_name.get_or_init(|| {
            let files = self.lookup.list(&self.folder, true).into_iter().filter_map(|path| {
                let name = path.strip_prefix(&self.folder).ok()?.to_str()?.replace('\\', "/");
                let is_own = [CHART_FILE, VALUES_FILE, SCHEMA_FILE, "Chart.lock"].contains(&&*name)
                    || name.starts_with("templates/")
                    || name.starts_with("charts/");
                if is_own || is_ignored(&path, &self.folder, self.lookup) {
                    return None;
                }
                Some((name.into(), File { path, lookup: self.lookup, text: OnceCell::new() }))
            });
            files.collect()
        })
    }
}

impl File<'_> {
    /// `None` for one that is no text.
    pub(super) fn text(&self) -> Option<&str> {
        self.text.get_or_init(|| self.lookup.read(&self.path).ok()).as_deref()
    }
}

impl Input for Files<'_> {
    fn kind(&self) -> InputKind<'_> {
        InputKind::Map
    }

    fn entry(&self, name: &str) -> Option<&dyn Input> {
        self.by_name().get(name).map(|file| file as &dyn Input)
    }

    fn children(&self) -> Vec<(Option<&Arc<str>>, &dyn Input)> {
        self.by_name().iter().map(|(name, file)| (Some(name), file as &dyn Input)).collect()
    }

    fn is_filled(&self) -> Option<bool> {
        Some(!self.by_name().is_empty())
    }
}

impl Input for File<'_> {
    fn kind(&self) -> InputKind<'_> {
        self.text().map_or(InputKind::Unknown, InputKind::Text)
    }

    fn entry(&self, _name: &str) -> Option<&dyn Input> {
        None
    }

    fn children(&self) -> Vec<(Option<&Arc<str>>, &dyn Input)> {
        Vec::new()
    }

    fn is_filled(&self) -> Option<bool> {
        None
    }
}

pub(super) fn method<'a>(
    files: &Value<'a>,
    name: &str,
    arguments: &[Value<'a>],
    runtime: &mut Runtime<'a>,
) -> Option<Value<'a>> {
    match (name, arguments) {
        ("Get" | "GetBytes", [name]) => {
            let file = runtime.field(files, name.as_str()?);
            Some(if file.is_nil() { Text::new("").into() } else { file })
        }
        ("Lines", [_]) => {
            let file = method(files, "Get", arguments, runtime)?;
            let lines = file.as_str()?.split_terminator('\n').map(|line| Text::new(line).into());
            Some(runtime.new_list(lines).typed(STRINGS))
        }
        ("Glob", [pattern]) => {
            let pattern = glob(pattern.as_str()?)?;
            let mut names = runtime.keys(files)?;
            names.retain(|name| pattern.is_match(name));
            let entries = names.into_iter().map(|name| (name.clone(), runtime.field(files, &name))).collect();
            Some(runtime.new_map(entries).typed(FILES_TYPE))
        }
        ("AsConfig" | "AsSecrets", []) => {
            let mut entries = runtime.children(files)?;
            for (path, file) in &mut entries {
                *path = path.rsplit('/').next()?.into();
                if let Some(text) = file.as_str().filter(|_| name == "AsSecrets") {
                    *file = Text::new(BASE64_STANDARD.encode(text)).into();
                }
            }
            let by_base_name = runtime.new_map(entries);
            to_yaml(&by_base_name, GoYaml::V2, runtime).map(Value::from)
        }
        _ => None,
    }
}

/// Unlike in a shell, `**` may stand anywhere, and matches across slashes.
fn glob(pattern: &str) -> Option<Regex> {
    let (mut regex, mut chars, mut open_braces) = (String::new(), pattern.chars().peekable(), 0);
    while let Some(c) = chars.next() {
        match c {
            '*' if chars.next_if_eq(&'*').is_some() => regex += ".*",
            '*' => regex += "[^/]*",
            '?' => regex += "[^/]",
            '[' => {
                let start = if chars.next_if_eq(&'!').is_some() { "[^" } else { "[" };
                regex += &format!("{start}{}]", chars.by_ref().take_while(|c| *c != ']').collect::<String>());
            }
            '{' => (regex, open_braces) = (regex + "(", open_braces + 1),
            '}' if open_braces > 0 => (regex, open_braces) = (regex + ")", open_braces - 1),
            ',' if open_braces > 0 => regex += "|",
            '\\' => regex += &regex_lite::escape(&chars.next()?.to_string()),
            _ => regex += &regex_lite::escape(&c.to_string()),
        }
    }
    Regex::new(&format!("^{regex}$")).ok()
}
