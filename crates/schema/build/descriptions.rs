//! Reads the descriptions out of the source of `k8s-openapi`, into the table that src/descriptions.rs opens.
//!
//! That source is generated. Each file has one type, and ends with the type's JSON Schema in a fixed layout.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use crate::Result;
use crate::literal::leading_string;

/// The module of `KubernetesRelease::NEWEST`.
const RELEASE: &str = "v1_37";

/// With fewer, the layout of the source has changed.
const MIN_DESCRIPTIONS: usize = 3000;

const TYPE_INDENT: usize = 12;
const FIELD_INDENT: usize = 16;

/// By type and field. The type's own entry has no field.
type Entries = BTreeMap<(String, String), Entry>;

#[derive(Clone, Default)]
struct Entry {
    /// The type of the field or of its items, or `{}` and the type of its values. It is empty for a scalar.
    child: String,
    text: String,
}

pub(crate) fn extract(crate_folder: &Path) -> Result<String> {
    let folder = crate_folder.join("src").join(RELEASE);
    let mut entries = Entries::new();
    read_folder(&folder, &mut entries).map_err(|why| format!("cannot read {}: {why}", folder.display()))?;
    let count = entries.values().filter(|entry| !entry.text.is_empty()).count();
    if count < MIN_DESCRIPTIONS {
        return Err(format!("{} has only {count} descriptions in the expected layout", folder.display()).into());
    }
    for field in ["apiVersion", "kind", "metadata"] {
        let entry = entries.get(&("core.v1.Pod".into(), field.into())).ok_or("a Pod is not described")?;
        entries.insert(("object".into(), field.into()), entry.clone());
    }
    let records = entries.iter().map(|((name, field), it)| format!("{name}\t{field}\t{}\t{}\0", it.child, it.text));
    Ok(records.collect())
}

fn read_folder(folder: &Path, entries: &mut Entries) -> Result<()> {
    let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.sort();
    for path in paths {
        if path.is_dir() {
            read_folder(&path, entries)?;
        } else {
            read_type(&fs::read_to_string(path)?, entries)?;
        }
    }
    Ok(())
}

fn read_type(source: &str, entries: &mut Entries) -> Result<()> {
    let Some(definition) = between(source, "// Generated from definition ", "\n") else { return Ok(()) };
    let Some((_, schema)) = source.rsplit_once("fn json_schema(") else { return Ok(()) };
    let name = type_name(definition.trim_end());
    add_kind(source, &name, entries);

    let (mut field, mut is_map) = ("", false);
    for line in schema.lines() {
        let code = line.trim_start();
        let indent = line.len() - code.len();
        if indent == FIELD_INDENT && code.ends_with('{') {
            (field, is_map) = (between(code, "\"", "\"").unwrap_or(field), false);
            continue;
        }
        let entry = entries.entry((name.clone(), field.into())).or_default();
        let inserted = code.strip_prefix("schema_obj.ensure_object().insert(\"description\".into(), ");
        let literal = code.strip_prefix("\"description\": ").or(inserted);
        if let Some(literal) = literal {
            if entry.text.is_empty() && (indent == TYPE_INDENT || !field.is_empty()) {
                entry.text = leading_string(literal)?;
            }
            continue;
        }
        is_map |= code.starts_with("\"additionalProperties\"");
        if let Some(path) = between(code, "subschema_for::<", ">") {
            entry.child = format!("{}{}", if is_map { "{}" } else { "" }, type_name(&path.replace("::", ".")));
        }
    }
    Ok(())
}

/// Adds `@apps/v1 Deployment`, and `@* Deployment` for the last stable version.
fn add_kind(source: &str, name: &str, entries: &mut Entries) {
    let constant = |name: &str| between(source, &format!("const {name}: &'static str = \""), "\"");
    let (Some(api_version), Some(kind)) = (constant("API_VERSION"), constant("KIND")) else { return };
    let entry = Entry { child: name.into(), text: String::new() };
    entries.insert((format!("@{api_version} {kind}"), String::new()), entry.clone());
    if !api_version.contains("alpha") && !api_version.contains("beta") {
        entries.insert((format!("@* {kind}"), String::new()), entry);
    }
}

/// `io.k8s.api.core.v1.Pod` is `core.v1.Pod`. A choice between a schema and something else counts as the schema.
fn type_name(path: &str) -> String {
    let start = path.rmatch_indices('.').nth(2).map_or(0, |(dot, _)| dot + 1);
    let end = path.find("PropsOr").map_or(path.len(), |at| at + "Props".len());
    path[start..end].into()
}

fn between<'a>(text: &'a str, before: &str, after: &str) -> Option<&'a str> {
    Some(text.split_once(before)?.1.split_once(after)?.0)
}
