//! One file for each consumer. A new one is a file here and a line in [`CONSUMERS`].

mod ansible;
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
mod plain;

use super::Consumer;
pub(super) use kubernetes::Kubernetes;
pub(super) use plain::Plain;

/// In the order in which they are asked.
pub(super) const CONSUMERS: &[&dyn Consumer] = &[
    &helm_helpers::HelmHelpers,
    &helm::Helm,
    &helm_values::HelmValues,
    &helm_chart::HelmChart,
    &flink::Flink,
    &kustomization::Kustomization,
    &kustomized::Kustomized,
    &kubernetes::Kubernetes,
    &cloudformation::CloudFormation,
    &github_actions::GitHubActions,
    &gitlab_ci::GitLabCi,
    &openapi::OpenApi,
    &compose::Compose,
    &flink_standard::FlinkStandard,
    &ansible::Ansible,
    &plain::Plain,
];
