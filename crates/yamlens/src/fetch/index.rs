//! Reads the `index.yaml` of a Helm repository.

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use super::yaml;

/// One version of a chart.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Entry {
    pub version: String,
    /// It may be empty.
    pub digest: String,
    pub urls: Vec<String>,
}

/// The versions of a chart. There are none if the index does not have it.
pub(super) fn entries(index: &str, name: &str) -> Result<Vec<Entry>> {
    if let Ok(mut json @ serde_json::Value::Object(_)) = serde_json::from_str(index) {
        let listed = json["entries"].get_mut(name).map(serde_json::Value::take);
        return listed
            .map_or(Ok(Vec::new()), serde_json::from_value)
            .context("its index.yaml is not as Helm writes it");
    }
    let file = yaml::parse(&narrowed(index, name)).context("its index.yaml cannot be read")?;
    ensure!(file.get("entries").is_some(), "its index.yaml has no `entries`, so it is no Helm repository");
    let listed = file.get("entries").and_then(|entries| entries.get(name));
    let entries = listed.into_iter().flat_map(|versions| versions.items()).map(|item| Entry {
        version: yaml::text(item, "version"),
        digest: yaml::text(item, "digest"),
        urls: item.items_at("urls").iter().filter_map(|url| url.text()).map(String::from).collect(),
    });
    Ok(entries.collect())
}

/// The index without the other charts, which may be tens of megabytes to parse.
fn narrowed(index: &str, name: &str) -> String {
    let (mut kept, mut is_in_entries, mut is_other_chart) = (String::new(), false, false);
    let mut chart_indent = None;
    for line in index.split_inclusive('\n') {
        let content = line.trim();
        let indent = line.len() - line.trim_start_matches(' ').len();
        let begins_key = !content.is_empty() && !content.starts_with(['#', '-']);
        if begins_key && indent == 0 {
            (is_in_entries, is_other_chart) = (content == "entries:", false);
        } else if begins_key && is_in_entries && *chart_indent.get_or_insert(indent) == indent {
            let key = content.split_once(':').map(|(key, _)| key.trim_matches(['"', '\'']));
            is_other_chart = key.is_some_and(|key| key != name);
        }
        if !is_other_chart {
            kept += line;
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chart_is_found_in_any_style_of_index() {
        let block = "apiVersion: v1\nentries:\n  app:\n  - version: 9.0.0\n    description: |\n      db:\n\n  db:\n  \
                     - version: 1.0.0\n    urls:\n    - db.tgz\n  web: []\ngenerated: now\n";
        let indented =
            "entries:\n    \"db\":\n        - {version: 1.0.0, urls: [db.tgz]}\n    web:\n        - version: 2.0.0";
        let json = r#"{"entries": {"db": [{"version": "1.0.0", "urls": ["db.tgz"]}]}}"#;
        for index in [block, &block.replace('\n', "\r\n"), indented, json] {
            let found: Vec<_> = entries(index, "db").unwrap().into_iter().map(|it| (it.version, it.urls)).collect();
            assert_eq!(found, [("1.0.0".into(), vec!["db.tgz".into()])], "{index}");
            assert!(entries(index, "other").unwrap().is_empty());
        }
        assert!(entries("<html></html>", "db").is_err());
    }
}
