//! The consumers. A new one is a file here and a line in [`MODELLED`], or only a row in a table of [`well_known`].

mod ansible;
mod ansible_modules;
mod built_in_types;
mod cloudformation;
mod compose;
mod flink;
mod flink_standard;
mod github_actions;
mod gitlab_ci;
mod helm;
mod helm_chart;
mod helm_helpers;
mod helm_values;
mod kubernetes;
mod kubernetes_structure;
mod kustomization;
mod kustomized;
mod openapi;
mod openapi_parts;
mod partial_objects;
mod plain;
mod terraform;
mod well_known;

use std::sync::LazyLock;

use super::Consumer;

pub(super) use kubernetes::Kubernetes;
pub(super) use plain::Plain;

/// In the order in which they are asked.
pub(super) static CONSUMERS: LazyLock<Vec<&dyn Consumer>> = LazyLock::new(|| {
    // Ansible claims any file in its projects, so it comes after those that go by a file's name.
    MODELLED.iter().copied().chain(well_known::all()).chain([&ansible::Ansible as &dyn Consumer, &Plain]).collect()
});

const MODELLED: &[&dyn Consumer] = &[
    &terraform::TerraformCode,
    &helm_helpers::HelmHelpers,
    &helm::Helm,
    &helm_values::HelmValues,
    &helm_chart::HelmChart,
    &flink::Flink,
    &kustomization::Kustomization,
    &kustomized::Kustomized,
    &terraform::Decoded,
    &kubernetes::Kubernetes,
    &cloudformation::CloudFormation,
    &github_actions::GitHubActions,
    &gitlab_ci::GitLabCi,
    &openapi::OpenApi,
    &compose::Compose,
    &flink_standard::FlinkStandard,
];
