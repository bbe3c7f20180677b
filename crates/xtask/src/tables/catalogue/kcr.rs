//! The `kcr_*` crates of crates.io, one for each API group. They keep names, types, enums and required fields.
//!
//! Their code is generated and has one declaration on a line, so it is read by lines.

use std::collections::HashMap;
use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, bail};
use serde_json::{Map, Value, json};

use super::package::{Package, Resource, open_object};
use crate::tables::{items, read_json};
use crate::tools;

/// Each crate and its version.
const CRATES: &str = include_str!("kcr.txt");

/// A much earlier version of the crates of widely used projects. The catalogue still takes what it took.
const EARLIER: &str = include_str!("kcr_earlier.txt");

/// Kinds whose file is empty, because they have no `spec` with properties. They are known, with any content.
const KINDS_WITHOUT_SPEC: [(&str, &str); 13] = [
    ("apmservers", "ApmServer"),
    ("ciliumendpoints", "CiliumEndpoint"),
    ("ciliumidentities", "CiliumIdentity"),
    ("elasticsearches", "Elasticsearch"),
    ("environmentconfigs", "EnvironmentConfig"),
    ("istiooperators", "IstioOperator"),
    ("kibanas", "Kibana"),
    ("operatorconfigurations", "OperatorConfiguration"),
    ("settings", "Setting"),
    ("vlogs", "VLogs"),
    ("volumegroupsnapshotclasses", "VolumeGroupSnapshotClass"),
    ("volumesnapshotclasses", "VolumeSnapshotClass"),
    ("workloadpriorityclasses", "WorkloadPriorityClass"),
];

pub(super) fn read() -> Result<Vec<Package>> {
    read_crates("tables-kcr", CRATES)
}

pub(super) fn read_earlier() -> Result<Vec<Package>> {
    read_crates("tables-kcr-earlier", EARLIER)
}

fn read_crates(folder_name: &str, crates: &str) -> Result<Vec<Package>> {
    let folder = tools::install_once(folder_name, &[crates], |folder| download(crates, folder))?;
    let metadata = read_json(&folder.join("metadata.json"))?;
    let mut packages = Vec::new();
    for (name, release) in crates.lines().filter_map(|line| line.split_once(' ')) {
        let found = items(&metadata["packages"]).iter().find(|package| package["name"] == name);
        let manifest = found.and_then(|package| package["manifest_path"].as_str()).context("a crate is absent")?;
        let mut resources = Vec::new();
        let sources = ignore::WalkBuilder::new(Path::new(manifest).with_file_name("src"))
            .standard_filters(false)
            .sort_by_file_path(Path::cmp)
            .build();
        for file in sources.map(|entry| Ok(entry?.into_path())).collect::<Result<Vec<_>>>()? {
            if file.is_file() {
                let text = fs::read_to_string(&file)?;
                resources.extend(resource(&text).with_context(|| format!("reading {}", file.display()))?);
            }
        }
        packages.push(Package { name: name.to_owned(), release: release.to_owned(), keeps_patterns: false, resources });
    }
    Ok(packages)
}

/// Has Cargo download the crates, as the dependencies of an empty one, and say where they are. Nothing is built.
fn download(crates: &str, folder: &Path) -> Result<()> {
    let mut manifest = "[package]\nname = \"sources\"\nedition = \"2024\"\n[workspace]\n[dependencies]\n".to_owned();
    for (name, release) in crates.lines().filter_map(|line| line.split_once(' ')) {
        manifest += &format!("{name} = \"={release}\"\n");
    }
    fs::create_dir_all(folder.join("src"))?;
    fs::write(folder.join("src/lib.rs"), "")?;
    fs::write(folder.join("Cargo.toml"), manifest)?;
    let metadata =
        tools::output(Command::new(env!("CARGO")).args(["metadata", "-q", "--format-version=1"]).current_dir(folder))?;
    Ok(fs::write(folder.join("metadata.json"), metadata)?)
}

enum Declaration<'a> {
    /// The key and the Rust type of each field.
    Struct(Vec<(&'a str, &'a str)>),
    Enum(Vec<&'a str>),
}

/// The resource that a file declares, if it declares one.
fn resource(text: &str) -> Result<Option<Resource>> {
    let Some((_, marked)) = text.split_once("\n#[kube(group") else { return Ok(resource_without_spec(text)) };
    let line = marked.lines().next().unwrap_or_default();
    let attribute = |start: &str| quoted_after(line, start).map(str::to_owned).context("an attribute is absent");
    let spec = marked.split_once("\npub struct ").and_then(|(_, rest)| rest.split(' ').next()).context("no struct")?;
    let spec = schema(spec, &declarations(text), &mut Vec::new())?;
    Ok(Some(Resource {
        group: attribute(" = \"")?,
        version: attribute("version = \"")?,
        kind: attribute("kind = \"")?,
        schema: json!({"type": "object", "properties": {"spec": spec}}),
    }))
}

/// The header of each file names the CRD that it was made from, as `…/GROUP/VERSION/PLURAL.yaml`.
fn resource_without_spec(text: &str) -> Option<Resource> {
    let mut steps = text.split_once("--filename ")?.1.split_once(".yaml")?.0.rsplit('/');
    let (plural, version, group) = (steps.next()?, steps.next()?, steps.next()?);
    let (_, kind) = KINDS_WITHOUT_SPEC.iter().find(|(known, _)| *known == plural)?;
    Some(Resource {
        group: group.to_owned(),
        version: version.to_owned(),
        kind: (*kind).to_owned(),
        schema: open_object(),
    })
}

fn quoted_after<'a>(text: &'a str, start: &str) -> Option<&'a str> {
    text.split_once(start)?.1.split('"').next()
}

/// Every declaration of each name. The generator can give two types one name.
fn declarations(text: &str) -> HashMap<&str, Vec<Declaration<'_>>> {
    let mut found: HashMap<&str, Vec<Declaration<'_>>> = HashMap::new();
    let mut open = None;
    let mut renamed = None;
    for line in text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with("//")) {
        let declared = |keyword: &str| line.strip_prefix(keyword)?.strip_suffix(" {");
        if let Some(name) = declared("pub struct ") {
            open = Some((name, Declaration::Struct(Vec::new())));
        } else if let Some(name) = declared("pub enum ") {
            open = Some((name, Declaration::Enum(Vec::new())));
        } else if line.starts_with("#[") {
            renamed = quoted_after(line, "rename = \"").or(renamed);
        } else if line == "}" {
            if let Some((name, declaration)) = open.take() {
                found.entry(name).or_default().push(declaration);
            }
        } else if let Some((_, declaration)) = &mut open {
            let member = line.trim_start_matches("pub ").trim_start_matches("r#").trim_end_matches(',');
            let (name, rust_type) = member.split_once(": ").unwrap_or((member, ""));
            match declaration {
                Declaration::Struct(fields) => fields.push((renamed.take().unwrap_or(name), rust_type)),
                Declaration::Enum(values) => values.push(renamed.take().unwrap_or(name)),
            }
        }
    }
    found
}

/// `within` has the types that are being read, so that one that holds itself ends as any value.
fn schema<'a>(
    rust_type: &'a str,
    declarations: &HashMap<&str, Vec<Declaration<'a>>>,
    within: &mut Vec<&'a str>,
) -> Result<Value> {
    let argument = |start: &str| rust_type.strip_prefix(start)?.strip_suffix('>');
    if let Some(inner) = argument("Option<") {
        return schema(inner, declarations, within);
    }
    if let Some(item) = argument("Vec<") {
        return Ok(json!({"type": "array", "items": schema(item, declarations, within)?}));
    }
    Ok(match (argument("BTreeMap<String, "), declarations.get(rust_type).map(Vec::as_slice)) {
        // The generator writes this for a value of any type, as well as for any object.
        (Some("serde_json::Value"), _) => json!({}),
        (Some(value), _) => json!({"type": "object", "additionalProperties": schema(value, declarations, within)?}),
        (_, Some([Declaration::Struct(fields)])) if fields.is_empty() => open_object(),
        (_, Some([Declaration::Struct(fields)])) if !within.contains(&rust_type) => {
            within.push(rust_type);
            let mut properties = Map::new();
            for (key, field_type) in fields {
                properties.insert((*key).to_owned(), schema(field_type, declarations, within)?);
            }
            within.pop();
            let required =
                fields.iter().filter(|(_, field_type)| !field_type.starts_with("Option<")).map(|(key, _)| key);
            json!({"type": "object", "properties": properties, "required": Vec::from_iter(required)})
        }
        (_, Some([Declaration::Enum(values)])) => enumeration(values),
        (_, Some(_)) => json!({}),
        (_, None) => basic_type(rust_type)?,
    })
}

/// Every variant is named by a string, whatever the type of the value was.
fn enumeration(values: &[&str]) -> Value {
    let may_be_no_string = |value: &&str| value.parse::<i64>().is_ok() || ["true", "false"].contains(value);
    if values.iter().all(may_be_no_string) { json!({}) } else { json!({"type": "string", "enum": values}) }
}

fn basic_type(rust_type: &str) -> Result<Value> {
    Ok(match rust_type {
        "String" | "DateTime<Utc>" | "NaiveDate" => json!({"type": "string"}),
        "bool" => json!({"type": "boolean"}),
        "i32" => json!({"type": "integer", "format": "int32"}),
        "i8" | "i16" | "i64" | "i128" | "u8" | "u16" | "u32" | "u64" | "u128" => json!({"type": "integer"}),
        "f32" | "f64" => json!({"type": "number"}),
        "IntOrString" => json!({"x-kubernetes-int-or-string": true}),
        "serde_json::Value" => json!({}),
        // The generator takes these for Kubernetes' own by a few of their fields, so they may have others.
        "Condition" | "ObjectReference" => open_object(),
        _ => bail!("cannot read the type {rust_type}"),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_read_back_into_a_schema() {
        let text = r#"
#[kube(group = "example.com", version = "v1", kind = "Widget", plural = "widgets")]
pub struct WidgetSpec {
    /// Not a field: pub other: String,
    pub r#type: WidgetType,
    #[serde(default, rename = "httpPorts")]
    pub http_ports: Option<Vec<IntOrString>>,
}
pub enum WidgetType {
    #[serde(rename = "")]
    Empty,
    Round,
}
"#;
        let found = resource(text).unwrap().unwrap();
        assert_eq!((found.api_version(), found.kind.as_str()), ("example.com/v1".to_owned(), "Widget"));
        let expected = json!({"type": "object", "required": ["type"], "properties": {
            "type": {"type": "string", "enum": ["", "Round"]},
            "httpPorts": {"type": "array", "items": {"x-kubernetes-int-or-string": true}},
        }});
        assert_eq!(found.schema["properties"]["spec"], expected);
    }
}
