//! Which tool a file is taken to be for, by its name, its place and its first keys.

use crate::common::consumer;

#[test]
fn each_tool_is_recognised() {
    let home = "\n--- configuration.yaml\ndefault_config:";
    let rails = "\n--- config/application.rb";
    for (wanted, fixture) in [
        ("alertmanager", "--- config.yml\nroute: {}\nreceivers: [{name: pager}]"),
        ("alertmanager", "--- alertmanager.yml\nroute: {}"),
        ("ansible", "--- requirements.yml\nroles: []"),
        ("azure-pipelines", "--- azure-pipelines.yml\nsteps: []"),
        ("azure-pipelines", "--- eng/build.yml\nsteps: [{task: Bash@3}]"),
        ("bitbucket-pipelines", "--- bitbucket-pipelines.yml\npipelines: {}"),
        ("buildkite", "--- .buildkite/pipeline.yml\nsteps: []"),
        ("butane", "--- node.bu\nvariant: fcos\nversion: 1.5.0\nkernel_arguments: {}"),
        ("butane", "variant: fcos\nversion: 1.5.0\nstorage: {}"),
        ("chainsaw", "apiVersion: chainsaw.kyverno.io/v1alpha1\nkind: Test"),
        ("circleci", "--- .circleci/config.yml\njobs: {}"),
        ("cloud-build", "--- cloudbuild.yaml\nsteps: [{name: alpine}]"),
        ("cloud-build", "--- cloudbuild/pull.yaml\nsteps: [{name: alpine}]"),
        ("cloud-init", "--- user-data\n#cloud-config\nhostname: shop"),
        ("cloud-init", "--- user-data.yaml\n#cloud-config\npackages: [git]"),
        ("codebuild", "--- buildspec.yml\nphases: {}"),
        ("codecov", "--- .github/codecov.yml\ncoverage: {}"),
        ("conda", "--- environment.yml\nchannels: [a]"),
        ("conda-recipe", "--- recipe/meta.yaml\npackage: {}\nsource: {}"),
        ("conda-variants", "--- conda_build_config.yaml\npython: [a]"),
        ("dependabot", "--- .github/dependabot.yml\nupdates: []"),
        ("docusaurus-category", "--- docs/_category_.yml\nlabel: Guides"),
        ("drone", "--- .drone.yml\nkind: pipeline"),
        ("eslint", "--- .eslintrc.yml\nrules: {}"),
        ("esphome", &format!("--- esphome/porch.yaml\nswitch: []{home}")),
        ("github-issue-chooser", "--- .github/ISSUE_TEMPLATE/config.yml\ncontact_links: []"),
        ("github-issue-form", "--- .github/ISSUE_TEMPLATE/bug.yml\nbody: []"),
        ("github-labeler", "--- .github/labeler.yml\ndocs: []"),
        ("github-labels", "--- .github/labels.yml\n- {name: bug, color: red}"),
        ("github-release", "--- .github/release.yml\nchangelog: {}"),
        ("golangci-lint", "--- .golangci.yaml\nrun: {}"),
        ("goreleaser", "--- .goreleaser.yaml\nbuilds: []"),
        ("goss", "--- goss.yaml\nport: {}"),
        ("helmfile", "releases: [{name: shop, chart: example/shop}]"),
        ("helmfile", "helmDefaults: {wait: true}\nreleases: [{name: shop}]"),
        ("hiera", "--- data/os/Debian.yaml\na: b\n--- hiera.yaml"),
        ("home-assistant", &format!("--- packages/porch.yaml\nlight: []{home}")),
        ("jekyll", "--- _config.yml\ntitle: Shop\n--- _posts/first.md"),
        ("jekyll", "--- _data/people.yml\n[]\n--- _config.yml"),
        ("json-patch", "- {op: remove, path: /spec}"),
        ("kind", "apiVersion: kind.x-k8s.io/v1alpha4\nkind: Cluster"),
        ("kustomize-configuration", "varReference: [{path: spec/host}]"),
        ("mkdocs", "--- mkdocs.yml\nsite_name: Shop\n--- ansible.cfg"),
        ("opentelemetry-collector", "exporters: {}\nservice: {pipelines: {}}"),
        ("pnpm", "--- pnpm-lock.yaml\npackages: {}"),
        ("pre-commit", "--- .pre-commit-config.yaml\nrepos: []"),
        ("pre-commit-hooks", "--- .pre-commit-hooks.yaml\n- id: lint"),
        ("prometheus", "--- prometheus.yml\nscrape_configs: []"),
        ("prometheus-rules", "--- disks.yml\ngroups: [{rules: [{expr: up}]}]"),
        ("rails", "--- config/locales/en.yml\nen: {}"),
        ("rails", &format!("--- config/database.yml\ntest: {{}}{rails}")),
        ("rails", &format!("--- test/fixtures/users.yml\none: {{}}{rails}")),
        ("read-the-docs", "--- readthedocs.yaml\nversion: 2\nbuild: {}"),
        ("read-the-docs", "--- .readthedocs.yaml\nversion: 2"),
        ("redocly", "--- redocly.yaml\nrules: {}"),
        ("rubocop", "--- .rubocop_todo.yml\nAllCops: {}"),
        ("skaffold", "apiVersion: skaffold/v4beta1\nkind: Config"),
        ("sops", "--- .sops.yaml\ncreation_rules: []"),
        ("spring", "--- src/main/resources/config/application-dev.yml\nshop: {}"),
        ("spring", "--- bootstrap.yml\nspring: {}"),
        ("talos", "cluster: {proxy: {disabled: true}}"),
        ("talos", "apiVersion: v1alpha1\nkind: HostnameConfig"),
        ("task", "--- Taskfile.yml\ntasks: {}"),
        ("text", "--- user-data\n#!/bin/sh\necho a: b: c"),
        ("travis", "--- .travis.yml\nlanguage: go"),
        ("woodpecker", "--- .woodpecker/test.yaml\nsteps: []"),
        ("yamllint", "--- .yamllint.yml\nextends: default"),
    ] {
        assert_eq!(consumer(fixture), wanted, "{fixture}");
    }
}

#[test]
fn a_name_a_place_or_a_key_that_is_only_shared_is_not_enough() {
    let home = "\n--- configuration.yaml\ndefault_config:";
    for (wanted, fixture) in [
        ("yaml", "--- recipe.yml\nsteps: [{task: Boil the water}]"),
        ("yaml", "--- profiles.yml\nada: {}"),
        ("kubernetes", "apiVersion: cluster.x-k8s.io/v1beta1\nkind: Cluster"),
        ("kubernetes", "apiVersion: machineconfiguration.openshift.io/v1\nkind: KubeletConfig"),
        ("yaml", "cluster: {id: 1, name: shop}"),
        ("yaml", "machine: {time: {}}\ndependencies: {}"),
        ("yaml", &format!("--- .github/labels.yml\na: b{home}")),
        ("yaml", "--- packages/porch.yaml\nlight: []\n--- configuration.yaml\nport: 80"),
        ("yaml", "--- config/database.yml\ntest: {}"),
        ("yaml", "--- _config.yml\ntitle: Shop\n--- source/_posts/first.md"),
        ("yaml", "--- src/main/resources/application.yml\nmicronaut: {}"),
        ("yaml", "--- application.yml\napplicant: Ada"),
        ("yaml", "--- prometheus.yml\ndatasources: []"),
        ("yaml", "#cloud-configuration\na: b"),
        ("kubernetes", "--- .rubocop.yml\napiVersion: v1\nkind: ConfigMap"),
    ] {
        assert_eq!(consumer(fixture), wanted, "{fixture}");
    }
}

#[test]
fn a_file_that_a_playbook_names_is_ansibles() {
    let playbook = "--- site.yml\n- hosts: all\n  vars_files:\n    - vars.yml\n    - './vars/shop.yml'";
    for (name, wanted) in [("vars.yml", "ansible"), ("vars/shop.yml", "ansible"), ("vars/other.yml", "yaml")] {
        assert_eq!(consumer(&format!("--- {name}\nport: 80\n{playbook}")), wanted, "{name}");
    }
    assert_eq!(consumer("--- vars.yml\nport: 80\n--- build.yml\ninclude:\n  - vars.yml"), "yaml");
}

#[test]
fn look_alikes_are_plain_yaml() {
    for fixture in [
        "kind: cat",
        "on: duty",
        "openapi: {enabled: true}",
        "Resources: {a: {Type: book}}",
        "--- values.yaml\nservices: {web: {image: nginx}}",
        "--- compose.yaml\nservices: [a, b]",
        "--- config.yaml\nstate: {backend: s3}",
        "- name: milk\n  amount: 2",
    ] {
        assert_eq!(consumer(fixture), "yaml", "{fixture}");
    }
}
