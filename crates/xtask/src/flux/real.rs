//! Runs real Flux and Kustomize in one repository, on the folders that name nothing remote.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use serde_json::{Value as Json, json};

use crate::tools;

/// `flux build` adds these, as the controller does when it applies an object.
const OWNER_LABELS: [&str; 2] = ["kustomize.toolkit.fluxcd.io/name", "kustomize.toolkit.fluxcd.io/namespace"];

pub(super) struct Real {
    top: PathBuf,
    bin: PathBuf,
}

impl Real {
    pub(super) fn new(top: &Path) -> Result<Self> {
        let prefix = tools::conda("flux-build", &["flux=2.8.8", "kustomize=5.8", "kubernetes-client"])?;
        Ok(Self { top: top.into(), bin: prefix.join("bin") })
    }

    pub(super) fn kustomize_build(&self, folder: &Path) -> Option<Vec<Json>> {
        if !is_local(&self.top.join(folder), &mut HashSet::new()) {
            return None;
        }
        let options = ["build", "--load-restrictor", "LoadRestrictionsNone"];
        self.objects(&self.printed(self.tool("kustomize").args(options).arg(self.top.join(folder)))?)
    }

    /// `name` may have a namespace before it. `above` is the output of each deployment above, or nothing for one that
    /// is declared by a file of its own.
    pub(super) fn flux_build(&self, name: &str, file: &Path, above: &[Vec<Json>]) -> Option<Vec<Json>> {
        let (namespace, name) = name.split_once('/').unwrap_or(("", name));
        let declared = above.last().cloned().or_else(|| self.objects(&fs::read(self.top.join(file)).ok()?))?;
        let mut declaration = declared.into_iter().find(|object| {
            let metadata = &object["metadata"];
            object["kind"] == "Kustomization"
                && metadata["name"] == name
                && metadata["namespace"].as_str().unwrap_or("") == namespace
        })?;
        let namespace = if namespace.is_empty() { "flux-system" } else { namespace };
        declaration["metadata"]["namespace"] = namespace.into();
        let spec = &declaration["spec"];
        let path = spec["path"].as_str()?.trim_matches(['.', '/']);
        let folder = self.top.join(path);
        let components = spec["components"].as_array().into_iter().flatten().map(|it| Some(folder.join(it.as_str()?)));
        let all_local =
            components.chain([Some(folder.clone())]).all(|it| it.is_some_and(|it| is_local(&it, &mut HashSet::new())));
        if path.is_empty() || spec["sourceRef"]["kind"] == "ExternalArtifact" || !all_local {
            return None;
        }
        self.inline_variables(&mut declaration, above);

        let written = self.top.with_file_name("declaration.json");
        fs::write(&written, declaration.to_string()).ok()?;
        let mut flux = self.tool("flux");
        flux.args(["build", "kustomization", name, "--dry-run", "--namespace", namespace, "--path"]).arg(folder);
        let mut objects = self.objects(&self.printed(flux.arg("--kustomization-file").arg(written))?)?;
        for metadata in objects.iter_mut().filter_map(|object| object["metadata"].as_object_mut()) {
            let Some(labels) = metadata.get_mut("labels").and_then(Json::as_object_mut) else { continue };
            labels.retain(|key, _| !OWNER_LABELS.contains(&key.as_str()));
            if labels.is_empty() {
                metadata.remove("labels");
            }
        }
        Some(objects)
    }

    /// With no cluster, Flux passes over `substituteFrom`. So the ConfigMaps' values are written into `substitute`.
    fn inline_variables(&self, declaration: &mut Json, above: &[Vec<Json>]) {
        let Some(post_build) = declaration["spec"].get_mut("postBuild") else { return };
        let Some(sources) = post_build["substituteFrom"].as_array() else { return };
        // A Secret would have given it some variable, and with none Flux fills in nothing.
        let mut variables = json!({ "FROM_A_SECRET": "" });
        for source in sources.iter().filter(|source| source["kind"] == "ConfigMap") {
            let is_it = |object: &Json| object["kind"] == "ConfigMap" && object["metadata"]["name"] == source["name"];
            let deployed = above.iter().flatten().find(|object| is_it(object)).cloned();
            let found = deployed.or_else(|| self.written_objects(source["name"].as_str()?).into_iter().find(is_it));
            for (name, value) in found.iter().filter_map(|it| it["data"].as_object()).flatten() {
                variables[name] = value.clone();
            }
        }
        for (name, value) in post_build["substitute"].as_object().into_iter().flatten() {
            variables[name] = value.clone();
        }
        post_build["substitute"] = variables;
    }

    /// The objects of the files that may have a ConfigMap of this name.
    fn written_objects(&self, name: &str) -> Vec<Json> {
        let texts = ignore::Walk::new(&self.top).flatten().filter_map(|entry| fs::read_to_string(entry.path()).ok());
        let likely = texts.filter(|text| text.lines().any(|line| line == "kind: ConfigMap") && text.contains(name));
        likely.filter_map(|text| self.objects(text.as_bytes())).flatten().collect()
    }

    /// With no `PATH` there is no git, which Kustomize would need for a remote base.
    fn tool(&self, name: &str) -> Command {
        let mut command = Command::new(self.bin.join(name));
        command.current_dir(&self.top).env("PATH", "").env("KUBECONFIG", self.top.with_file_name("no-cluster"));
        command
    }

    fn printed(&self, command: &mut Command) -> Option<Vec<u8>> {
        command.output().ok().filter(|done| done.status.success()).map(|done| done.stdout)
    }

    /// As kubectl reads them.
    fn objects(&self, yaml: &[u8]) -> Option<Vec<Json>> {
        let file = self.top.with_file_name("objects.yaml");
        fs::write(&file, yaml).ok()?;
        let json = self.printed(
            self.tool("kubectl").args(["patch", "--local", "--type=merge", "-p={}", "-o=json", "-f"]).arg(file),
        )?;
        serde_json::Deserializer::from_slice(&json).into_iter().collect::<Result<_, _>>().ok()
    }
}

/// Whether a folder is there, and no kustomization in it, below it or reached from those has anything like an address.
pub(crate) fn is_local(folder: &Path, seen: &mut HashSet<PathBuf>) -> bool {
    let Ok(folder) = folder.canonicalize() else { return false };
    if !seen.insert(folder.clone()) {
        return true;
    }
    let names = ["kustomization.yaml", "kustomization.yml", "Kustomization"];
    let Some(text) = names.iter().find_map(|name| fs::read_to_string(folder.join(name)).ok()) else {
        let entries = fs::read_dir(&folder).into_iter().flatten().flatten().map(|entry| entry.path());
        return entries.filter(|path| path.is_dir()).all(|below| is_local(&below, seen));
    };
    let lines = text.lines().map(|line| line.split('#').next().unwrap_or_default());
    let mut words = lines.flat_map(|line| line.split([' ', '"', '\'', ',', '[', ']'])).filter(|word| !word.is_empty());
    words.all(|word| {
        let is_address = ["://", "git@", ".com/", ".org/", "?ref=", "helmChart"].iter().any(|sign| word.contains(sign));
        !is_address && (!folder.join(word).is_dir() || is_local(&folder.join(word), seen))
    })
}
