//! Has real Kustomize build a HelmRelease as Flux does, real Helm render it, and a real API server judge the objects.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use super::hosts::Hosts;
use super::repository::Release;
use crate::cluster::Cluster;
use crate::tools;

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
    kustomize: PathBuf,
}

impl<'a> Judge<'a> {
    pub(super) fn start(hosts: &'a Hosts, scratch: &Path) -> Result<Self> {
        let kustomize = tools::kustomize()?;
        Ok(Self { hosts, cluster: Cluster::start(&[Cluster::ANY_CLASS])?, scratch: scratch.into(), kustomize })
    }

    /// The verdict on the text of a HelmRelease, and its objects. Those among `earlier` are not judged again.
    pub(super) fn judge(
        &mut self,
        text: &str,
        release: &Release,
        archive: &Path,
        earlier: &[Json],
    ) -> Result<(Verdict, Vec<Json>)> {
        let Some(built) = self.built(text, &release.patches)? else { return Ok((Verdict::Undecided, Vec::new())) };
        let values = self.scratch.join("values.json");
        fs::write(&values, built["spec"]["values"].to_string())?;
        let mut helm = self.hosts.helm();
        helm.args(["template", &release.name]).arg(archive).arg("--values").arg(values);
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
            let Some(answer) = self.cluster.try_creating(object)? else {
                verdict = if earlier.is_empty() { verdict } else { Verdict::Undecided };
                continue;
            };
            if answer["kind"] == "Status" && answer["reason"] != "AlreadyExists" {
                return Ok((Verdict::RejectedByServer(answer["message"].as_str().unwrap_or_default().into()), objects));
            }
        }
        Ok((verdict, objects))
    }

    /// The HelmRelease as it reaches the cluster. A patch also takes every key out of it that has no value.
    fn built(&self, text: &str, patches: &[Json]) -> Result<Option<Json>> {
        let folder = self.scratch.join("overlay");
        fs::create_dir_all(&folder)?;
        fs::write(folder.join("release.yaml"), text)?;
        let kustomization = json!({ "resources": ["release.yaml"], "patches": patches });
        fs::write(folder.join("kustomization.yaml"), kustomization.to_string())?;
        let done = Command::new(&self.kustomize).arg("build").arg(folder).output()?;
        if !done.status.success() {
            return Ok(None);
        }
        Ok(self.as_kubectl_reads(&done.stdout)?.and_then(|objects| objects.into_iter().next()))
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
}
