//! The values of a helmfile's release: `values`, then `secrets`, then `set`, then `setString`.

use std::sync::Arc;

use yamlens_model::value::{Content, Reason, Value};
use yamlens_workspace::{FileId, joined};

use super::Helmfile;
use crate::edit;
use crate::helm::set::Typing;
use crate::release::{Release, Setting};

impl Helmfile<'_> {
    pub(super) fn add_values(&self, release: &mut Release, entry: &Arc<Value>) {
        for key in ["inherit", "values"] {
            release.add_if_unknown(entry.at(key));
        }
        for item in entry.items_at("valuesTemplate").iter().chain(entry.items_at("values")) {
            match item.entries() {
                Some(_) => release.add_mapping(item),
                None => self.add_files(release, item, entry),
            }
        }
        for secret in entry.items_at("secrets") {
            release.add_unknown(secret, "the secrets file", Reason::Encrypted);
        }
        for (key, typing) in [("setTemplate", Typing::Guessed), ("set", Typing::Guessed), ("setString", Typing::Text)] {
            release.add_if_unknown(entry.at(key));
            for item in entry.items_at(key) {
                add_setting(release, item, typing);
            }
        }
        if self.has_template_lines {
            let reason = Reason::NotModelled("helmfile's own templates");
            release.add_unknown(&edit::mapping(&entry.origin), "a part of the values", reason);
        }
    }

    fn add_files(&self, release: &mut Release, item: &Value, entry: &Value) {
        let Some(path) = path_of(item, entry) else {
            return release.add_unknown(item, "the values file", Reason::Placeholder);
        };
        if path.contains("://") || path.contains("::") {
            return release.add_unknown(item, "the values file", Reason::Remote);
        }
        let pattern = joined(&self.folder(), &path);
        let files = match globset::Glob::new(&pattern.to_string_lossy()) {
            Ok(glob) if path.contains('*') => {
                let (glob, folder) = (glob.compile_matcher(), pattern.parent().unwrap_or(&pattern));
                self.lookup.list(folder, false).into_iter().filter(|file| glob.is_match(file)).collect()
            }
            _ if self.lookup.exists(&pattern) => vec![pattern.clone()],
            _ => Vec::new(),
        };
        let handler = entry.at("missingFileHandler").or(self.get("missingFileHandler"));
        if files.is_empty() && handler.is_none_or(|handler| handler.text() == Some("Error")) {
            release.add_missing_file(item, FileId::new(&pattern));
        }
        for file in files {
            let is_template = file.extension().is_some_and(|ending| ending == "gotmpl");
            if is_template && self.lookup.read(&file).is_ok_and(|text| text.contains("{{")) {
                release.add_unknown(item, "the values file", Reason::NotModelled("helmfile's own templates"));
            } else {
                release.add_file(FileId::new(&file), self.lookup);
            }
        }
    }
}

/// A path may name its release, which lets releases share one template.
fn path_of(item: &Value, entry: &Value) -> Option<String> {
    let mut path = edit::written(item).replace("{{`", "").replace("`}}", "");
    for (field, key) in [("Name", "name"), ("Namespace", "namespace")] {
        let Some(text) = entry.text_at(key) else { continue };
        path = path
            .replace(&format!("{{{{ .Release.{field} }}}}"), text)
            .replace(&format!("{{{{.Release.{field}}}}}"), text);
    }
    Some(path).filter(|path| !path.is_empty() && !path.contains("{{"))
}

fn add_setting(release: &mut Release, item: &Value, typing: Typing) {
    let name = item.text_at("name");
    match (item.at("value"), item.at("values")) {
        // helmfile escapes braces too, so that they make no list.
        (Some(value), _) if value.text().is_some_and(|text| text.starts_with('{')) => {
            release.add_setting(name, value, Setting::Literal);
        }
        (Some(value), _) => release.add_setting(name, value, Setting::Escaped(typing)),
        (None, Some(list)) => {
            let texts: Option<Vec<String>> =
                list.items().iter().map(|it| Some(it.text()?.replace(',', "\\,"))).collect();
            let content = texts.map_or(Content::Unknown(Reason::Placeholder), |texts| {
                Content::Text(format!("{{{}}}", texts.join(",")).into())
            });
            release.add_setting(name, &list.with_content(content), Setting::Raw(typing));
        }
        (None, None) if item.at("file").is_some() => {
            let unknown = edit::unknown(Reason::NotModelled("a file that is given to `--set-file`"), &item.origin);
            release.add_setting(name, &unknown, Setting::Literal);
        }
        (None, None) => {}
    }
}
