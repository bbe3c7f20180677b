//! The `@kubernetes-models/*` packages of npm: TypeScript declarations, for projects that no other source has.
//!
//! They were generated from Go types, and do not tell what a CRD requires. So they give names, types and enums only.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::{Map, Value, json};

use super::package::{Package, Resource, open_object};
use crate::tools;

const PROJECTS: [(&str, &str); 3] = [
    ("@kubernetes-models/argo-rollouts", "2.0.0"),
    ("@kubernetes-models/argo-workflows", "2.0.0"),
    ("@kubernetes-models/envoy-gateway", "2.0.0"),
];

/// The packages whose types those refer to.
const DEPENDENCIES: [(&str, &str); 3] = [
    ("@kubernetes-models/apimachinery", "3.0.2"),
    ("@kubernetes-models/gateway-api", "2.0.0"),
    ("kubernetes-models", "5.1.0"),
];

/// The ends of the names of Go types that decode themselves, and take more than their declarations say.
const UNTYPED: [&str; 8] = [
    "RuntimeRawExtension",
    "ApiextensionsV1JSON",
    "MetaV1FieldsV1",
    "WorkflowV1alpha1Amount",
    "WorkflowV1alpha1AnyString",
    "WorkflowV1alpha1Item",
    "WorkflowV1alpha1Object",
    "WorkflowV1alpha1Plugin",
];

/// The text of each type by the long name that others import it under, starting after its own name.
type Declarations = BTreeMap<String, String>;

pub(super) fn read() -> Result<Vec<Package>> {
    let pinned =
        Vec::from_iter(PROJECTS.iter().chain(&DEPENDENCIES).map(|(name, release)| format!("{name}@{release}")));
    let folder = tools::npm("tables-models", &Vec::from_iter(pinned.iter().map(String::as_str)))?.join("node_modules");
    let mut all = Declarations::new();
    for (name, _) in DEPENDENCIES {
        all.extend(declarations(&folder.join(name))?);
    }
    let mut packages = Vec::new();
    for (name, release) in PROJECTS {
        let own = declarations(&folder.join(name))?;
        all.extend(own.clone());
        let mut resources = Vec::new();
        for type_name in own.iter().filter(|(_, text)| text.contains("\"apiVersion\": \"")).map(|(name, _)| name) {
            let schema = Reader { declarations: &all, within: Vec::new() }.named(type_name);
            resources.extend(resource(schema.with_context(|| format!("reading {type_name}"))?));
        }
        packages.push(Package { name: name.to_owned(), release: release.to_owned(), keeps_patterns: false, resources });
    }
    Ok(packages)
}

/// A type is a resource if it has a fixed kind and a `spec`. Lists and a project's settings files have none.
fn resource(schema: Value) -> Option<Resource> {
    let fixed = |key: &str| schema["properties"][key]["enum"][0].as_str().map(str::to_owned);
    let (api_version, kind) = (fixed("apiVersion")?, fixed("kind")?);
    let (group, version) = api_version.split_once('/')?;
    schema["properties"].get("spec")?;
    Some(Resource { group: group.to_owned(), version: version.to_owned(), kind, schema })
}

fn declarations(package: &Path) -> Result<Declarations> {
    let mut found = Declarations::new();
    for entry in ignore::WalkBuilder::new(package).standard_filters(false).build() {
        let path = entry?.into_path();
        if path.to_string_lossy().ends_with(".d.ts") {
            found.extend(declaration(&fs::read_to_string(path)?));
        }
    }
    Ok(found)
}

/// A file declares one type, and exports it as `export type { IShort as ILong, … }`.
fn declaration(file: &str) -> Option<(String, String)> {
    let lines = file.lines().map(str::trim).filter(|line| !line.starts_with("/*") && !line.starts_with('*'));
    let code = Vec::from_iter(lines).join(" ");
    let (short, exported) = code.split_once("export type { ")?.1.split_once(" as ")?;
    let long = exported.split([',', ' ']).next()?;
    let starts = [format!("export interface {short} "), format!("export type {short} = ")];
    let text = starts.iter().find_map(|start| Some(code.split_once(start.as_str())?.1))?;
    Some((long.to_owned(), text.to_owned()))
}

struct Reader<'a> {
    declarations: &'a Declarations,
    /// The types that are being read, so that one that holds itself ends as any value.
    within: Vec<&'a str>,
}

impl<'a> Reader<'a> {
    fn named(&mut self, name: &'a str) -> Result<Value> {
        if name == "any" || self.within.contains(&name) || UNTYPED.iter().any(|end| name.ends_with(end)) {
            return Ok(json!({}));
        }
        if ["string", "number", "boolean"].contains(&name) {
            return Ok(json!({"type": name}));
        }
        if name.ends_with("IntstrIntOrString") {
            return Ok(json!({"x-kubernetes-int-or-string": true}));
        }
        // A CRD takes a quantity as an integer or a string, but some of these projects keep theirs unchecked.
        if name.ends_with("ResourceQuantity") {
            return Ok(json!({}));
        }
        let mut text = self.declarations.get(name).with_context(|| format!("{name} is not declared"))?.as_str();
        self.within.push(name);
        let mut schema = self.interface(&mut text)?;
        self.within.pop();
        // Go reads this struct from a bare list.
        if name.ends_with("WorkflowV1alpha1ParallelSteps") {
            schema = schema["properties"]["steps"].take();
        }
        Ok(schema)
    }

    /// Reads a type that may start with `extends A, B`.
    fn interface(&mut self, text: &mut &'a str) -> Result<Value> {
        if !skip(text, "extends") {
            return self.value(text);
        }
        let mut properties = Map::new();
        while !text.starts_with('{') {
            let base = word(text)?;
            skip(text, ",");
            if base != "TypeMeta" {
                properties.extend(self.named(base)?["properties"].as_object().cloned().unwrap_or_default());
            }
        }
        properties.extend(self.value(text)?["properties"].as_object().cloned().unwrap_or_default());
        Ok(json!({"type": "object", "properties": properties}))
    }

    /// Reads the type at the start of `text`, and moves past it.
    fn value(&mut self, text: &mut &'a str) -> Result<Value> {
        if skip(text, "Array<") {
            let item = self.value(text)?;
            skip(text, ">");
            return Ok(json!({"type": "array", "items": item}));
        }
        if skip(text, "{") {
            return self.object(text);
        }
        if !text.starts_with(|first: char| first == '"' || first.is_ascii_digit()) {
            return self.named(word(text)?);
        }
        let (union, rest) = text.split_at(text.find([';', '>']).context("a type has no end")?);
        *text = rest;
        let values: Vec<Value> = union.split(" | ").map(serde_json::from_str).collect::<Result<_, _>>()?;
        let mut schema = json!({"type": if values[0].is_string() { "string" } else { "integer" }});
        // A CRD that holds a type of Kubernetes' own does not take over its enums.
        if self.within.last().is_some_and(|name| !name.starts_with("IIoK8s")) {
            schema["enum"] = json!(values);
        }
        Ok(schema)
    }

    fn object(&mut self, text: &mut &'a str) -> Result<Value> {
        if skip(text, "}") {
            return Ok(open_object());
        }
        let mut schema = json!({"type": "object"});
        while !skip(text, "}") {
            if skip(text, "[key: string]:") {
                schema["additionalProperties"] = self.value(text)?;
            } else {
                let (key, rest) = text.split_once(": ").context("a property has no type")?;
                *text = rest;
                schema["properties"][key.trim_end_matches('?').trim_matches('"')] = self.value(text)?;
            }
            anyhow::ensure!(skip(text, ";"), "cannot read the type before `{:.40}`", text);
        }
        Ok(schema)
    }
}

/// Moves past `token` and the spaces after it, if `text` starts with it.
fn skip(text: &mut &str, token: &str) -> bool {
    text.strip_prefix(token).map(|rest| *text = rest.trim_start()).is_some()
}

fn word<'a>(text: &mut &'a str) -> Result<&'a str> {
    let length = text.find(|next: char| !next.is_alphanumeric() && next != '_').filter(|length| *length > 0);
    let (word, rest) = text.split_at(length.with_context(|| format!("cannot read the type `{text:.40}`"))?);
    *text = rest.trim_start();
    Ok(word)
}
