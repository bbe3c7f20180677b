//! Finds the references in a repository by the keys above each line, without any of yamlens's own tables.

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::Result;

pub(super) const GROUPS: usize = 9;

/// The endings of the paths of keys at which a reference stands, with what it is counted as.
const ENDINGS: [(&str, &[&str]); GROUPS] = [
    ("dependsOn", &["/spec/dependsOn/name"]),
    ("source", &["/sourceRef/name", "/chartRef/name", "/imageRepositoryRef/name", "/providerRef/name"]),
    ("store, issuer or project", &["/secretStoreRef/name", "/issuerRef/name", "/spec/project"]),
    (
        "ConfigMap or Secret",
        &[
            "/configMapRef/name",
            "/envFrom/secretRef/name",
            "/configMapKeyRef/name",
            "/valueFrom/secretKeyRef/name",
            "/volumes/configMap/name",
            "/volumes/secret/secretName",
            "/valuesFrom/name",
            "/substituteFrom/name",
        ],
    ),
    ("key", &["/configMapKeyRef/key", "/valueFrom/secretKeyRef/key", "/items/key", "/valuesFrom/valuesKey"]),
    ("claim, account or role", &["/claimName", "/serviceAccountName", "/roleRef/name"]),
    ("backend or workload", &["/backend/service/name", "/backendRefs/name", "/scaleTargetRef/name"]),
    ("gateway or listener", &["/parentRefs/name", "/parentRefs/sectionName"]),
    ("port", &["/service/port/name", "/ports/targetPort", "/endpoints/port", "/httpGet/port"]),
];

/// What stands below these is for a chart, a patch or a template, and is no object's own field.
const NOT_FIELDS: [&str; 6] =
    ["/values/", "/valuesObject/", "/patches/", "/postRenderers/", "/provider/", "/versions/"];

pub(super) struct Place {
    /// From the top of the repository.
    pub file: PathBuf,
    /// From 1.
    pub line: usize,
    pub word: Range<usize>,
    pub group: &'static str,
}

pub(super) fn places(top: &Path) -> Result<Vec<Place>> {
    let mut places = Vec::new();
    for entry in ignore::WalkBuilder::new(top).sort_by_file_path(Path::cmp).build() {
        let path = entry?.into_path();
        let file = path.strip_prefix(top)?;
        let is_retired = file.iter().any(|name| name.to_string_lossy().contains("archive"));
        if path.is_file() && path.extension().is_some_and(|ending| ending == "yaml" || ending == "yml") && !is_retired {
            let text = String::from_utf8(fs::read(&path)?).unwrap_or_default();
            let is_manifest = text.lines().any(|line| line.starts_with("kind:")) && !text.contains("\nsops:");
            if is_manifest && !file.iter().any(|name| name == "templates") {
                places.extend(in_text(&text, file));
            }
        }
    }
    Ok(places)
}

fn in_text(text: &str, file: &Path) -> Vec<Place> {
    let (mut places, mut keys, mut end) = (Vec::new(), Vec::<(usize, &str)>::new(), 0);
    let lines: Vec<&str> = text.split_inclusive('\n').collect();
    for (index, line) in lines.iter().enumerate() {
        end += line.len();
        let entry = line.trim_start_matches([' ', '-']);
        let Some((key, value)) = entry.split_once(':').filter(|_| !entry.starts_with('#')) else { continue };
        let indent = line.len() - entry.len();
        keys.retain(|(above, _)| *above < indent);
        keys.push((indent, key));
        let path: String = keys.iter().map(|(_, key)| format!("/{key}")).collect();
        let Some((group, _)) = ENDINGS.iter().find(|(_, endings)| endings.iter().any(|it| path.ends_with(it))) else {
            continue;
        };
        let rest = value.trim_start_matches([' ', '"', '\'']);
        let word = rest.split([' ', '"', '\'', '\r', '\n']).next().unwrap_or_default();
        let is_word = word.starts_with(|c: char| c.is_ascii_alphabetic()) && !word.contains(['$', '{']);
        let is_optional = lines[index..lines.len().min(index + 3)].iter().any(|it| it.contains("optional: true"));
        if is_word && !is_optional && !NOT_FIELDS.iter().any(|keys| path.contains(keys)) {
            let start = end - rest.len();
            places.push(Place { file: file.into(), line: index + 1, word: start..start + word.len(), group });
        }
    }
    places
}
