//! Has real Helm render a release, and a real API server judge the objects.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::hosts::Hosts;
use crate::cluster::Cluster;

/// These refuse a manifest for naming a class that the cluster lacks, and not for what it says.
const SERVER_FLAGS: [&str; 1] = ["--disable-admission-plugins=Priority,RuntimeClass"];

/// What charts ask a cluster for before they render a custom resource.
const API_VERSIONS: &str =
    "monitoring.coreos.com/v1,gateway.networking.k8s.io/v1,gateway.networking.k8s.io/v1/HTTPRoute";

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) enum Verdict {
    Accepted,
    RejectedByHelm(String),
    RejectedByServer(String),
    /// It is not YAML, or it changes an object of a kind that the server lacks.
    Undecided,
}

pub(super) struct Judge<'a> {
    hosts: &'a Hosts,
    cluster: Cluster,
    scratch: PathBuf,
    /// The path of each `apiVersion` and `kind` that the server has, for the namespace `default`.
    paths: BTreeMap<(String, String), String>,
    asked_versions: BTreeSet<String>,
}

impl<'a> Judge<'a> {
    pub(super) fn start(hosts: &'a Hosts, scratch: &Path) -> Result<Self> {
        let (paths, asked_versions) = Default::default();
        Ok(Self { hosts, cluster: Cluster::start(&SERVER_FLAGS)?, scratch: scratch.into(), paths, asked_versions })
    }

    /// The verdict on the text of a HelmRelease, and its objects. Those among `earlier` are not judged again.
    pub(super) fn judge(
        &mut self,
        text: &str,
        name: &str,
        archive: &Path,
        earlier: &[Json],
    ) -> Result<(Verdict, Vec<Json>)> {
        let Some(release) = self.as_kubectl_reads(text.as_bytes())?.and_then(|all| all.into_iter().next()) else {
            return Ok((Verdict::Undecided, Vec::new()));
        };
        let values = self.scratch.join("values.json");
        fs::write(&values, release["spec"]["values"].to_string())?;
        let mut helm = self.hosts.helm();
        helm.args(["template", name]).arg(archive).arg("--values").arg(values);
        let done = helm.args(["--kube-version=1.34.3", "--skip-tests", "--api-versions", API_VERSIONS]).output()?;
        if !done.status.success() {
            let error = String::from_utf8_lossy(&done.stderr);
            let reason: Vec<&str> = error.lines().skip_while(|line| !line.starts_with("Error")).take(4).collect();
            return Ok((Verdict::RejectedByHelm(reason.join(" ")), Vec::new()));
        }
        let Some(objects) = self.as_kubectl_reads(&done.stdout)? else {
            return Ok((Verdict::RejectedByServer("kubectl cannot read the objects".into()), Vec::new()));
        };
        let mut verdict = Verdict::Accepted;
        for object in objects.iter().filter(|object| !earlier.contains(object)) {
            let Some(path) = self.path_for(object) else {
                verdict = if earlier.is_empty() { verdict } else { Verdict::Undecided };
                continue;
            };
            let mut sent = object.clone();
            sent["metadata"].as_object_mut().and_then(|metadata| metadata.remove("namespace"));
            let answer = self.cluster.post(&format!("{path}?dryRun=All&fieldValidation=Strict"), &sent)?;
            if answer["kind"] == "Status" && answer["reason"] != "AlreadyExists" {
                return Ok((Verdict::RejectedByServer(answer["message"].as_str().unwrap_or_default().into()), objects));
            }
        }
        Ok((verdict, objects))
    }

    /// `None` if it cannot.
    fn as_kubectl_reads(&self, yaml: &[u8]) -> Result<Option<Vec<Json>>> {
        let file = self.scratch.join("objects.yaml");
        fs::write(&file, yaml)?;
        let mut kubectl = self.cluster.kubectl();
        let done = kubectl.args(["patch", "--local", "--type=merge", "-p={}", "-o=json", "-f"]).arg(file).output()?;
        let objects = serde_json::Deserializer::from_slice(&done.stdout).into_iter().collect::<Result<_, _>>();
        Ok(if done.status.success() { Some(objects.context("kubectl printed no JSON")?) } else { None })
    }

    fn path_for(&mut self, object: &Json) -> Option<String> {
        let (version, kind) = (object["apiVersion"].as_str()?, object["kind"].as_str()?);
        if self.asked_versions.insert(version.into()) {
            let base = if version == "v1" { "/api/v1".into() } else { format!("/apis/{version}") };
            let list = self.cluster.get(&base).unwrap_or_default();
            for resource in list["resources"].as_array().into_iter().flatten() {
                let Some(plural) = resource["name"].as_str().filter(|name| !name.contains('/')) else { continue };
                let scope = if resource["namespaced"] == true { "/namespaces/default" } else { "" };
                self.paths
                    .insert((version.into(), resource["kind"].as_str()?.into()), format!("{base}{scope}/{plural}"));
            }
        }
        self.paths.get(&(version.into(), kind.into())).cloned()
    }
}
