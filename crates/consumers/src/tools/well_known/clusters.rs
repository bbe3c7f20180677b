//! Tools that set up, fill or test clusters and machines. Some of their files look like Kubernetes objects.

use yamlens_readers::Reader::{GoYamlV3, Kubectl};

use super::signs::Sign::{self, Both, Has, Holds, Named, Object};
use super::types::Coercion::{Decodes, Refuses};
use super::types::Types;
use super::{WellKnown, talos, tool, with_profile};
use crate::Profile;
use crate::candidate::Candidate;
use crate::helmfile::is_helmfile;

pub(super) static TOOLS: &[&WellKnown] = &[
    &tool("kind", "kind", GoYamlV3, &[Object(KIND)]).typed(&Types::new("kind", Decodes)),
    &tool("skaffold", "Skaffold", GoYamlV3, &[Object(SKAFFOLD)]).typed(&Types::new("skaffold", Decodes)),
    &tool("chainsaw", "Chainsaw", Kubectl, &[Object(CHAINSAW)]).typed(&Types::new("chainsaw", Refuses)),
    // Its releases differ in their parser.
    &with_profile(Profile::new("helmfile", "helmfile", None), HELMFILE).typed(&Types::new("helmfile", Decodes)),
    &tool("sops", "SOPS", GoYamlV3, SOPS).typed(&Types::new("sops", Decodes)),
    &tool("butane", "Butane", GoYamlV3, BUTANE).typed(&BUTANE_TYPES),
    &with_profile(Profile::new("goss", "Goss", None), GOSS).typed(&Types::new("goss", Decodes)),
];

/// The start of an `apiVersion`, and a `kind`.
type Identity = (&'static str, &'static str);

const KIND: Identity = ("kind.x-k8s.io/", "Cluster");
const SKAFFOLD: Identity = ("skaffold/", "Config");
const CHAINSAW: Identity = ("chainsaw.kyverno.io/", "Test");

const HELMFILE: &[Sign] = &[
    Holds(
        |candidate| candidate.has("releases") && candidate.root.is_some_and(is_helmfile),
        "its `releases` name charts",
    ),
    Both(&Named(&["helmfile*"]), &Has(&["helmfiles", "helmDefaults", "environments", "repositories"])),
    Both(&Has(&["helmDefaults"]), &Has(&["releases", "repositories", "templates"])),
];

const SOPS: &[Sign] = &[Both(&Named(&[".sops"]), &Has(&["creation_rules", "stores"]))];

const BUTANE: &[Sign] = &[Both(&Both(&Has(&["variant"]), &Has(&["version"])), &Has(BUTANE_SECTIONS))];
const BUTANE_SECTIONS: &[&str] =
    &["passwd", "storage", "systemd", "ignition", "kernel_arguments", "boot_device", "grub"];
const BUTANE_TYPES: Types = Types { file_modes: &["storage/*/*/mode"], ..Types::new("butane", Decodes) };

const GOSS: &[Sign] =
    &[Both(&Named(&["goss*"]), &Has(&["command", "file", "http", "package", "port", "process", "service", "user"]))];

/// Whether a document with an `apiVersion` and a `kind` is for one of these tools, and not for a cluster.
pub(in crate::tools) fn is_for_a_tool(candidate: &Candidate<'_>) -> bool {
    let Some(version) = candidate.get("apiVersion").map(|version| version.text()) else { return false };
    let mut identities = [KIND, SKAFFOLD, CHAINSAW].into_iter();
    identities.any(|identity| version.starts_with(identity.0) && Object(identity).seen_in(candidate).is_some())
        || talos::is_object(candidate)
}
