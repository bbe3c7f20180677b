//! Development tasks, run as `cargo xtask <task>`.

mod api_server;
mod bench;
mod cluster;
mod consumers;
mod editors;
mod file_server;
mod flink;
mod flow;
mod flux;
mod fuzz;
mod helm;
mod install;
mod kustomize;
mod notices;
mod parsers;
mod promtool;
mod recordings;
mod references;
mod releases;
mod sops;
mod survey;
mod tables;
mod tools;
mod yaml;

use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Compare the findings on seeded slips in manifests with a real Kubernetes API server
    ApiServer(api_server::Args),
    /// Compare the model of aws-cli's template writer with the real one
    AwsCli(parsers::Args),
    /// Measure yamlens beside its peers
    Bench(bench::Args),
    /// Compare the findings on seeded slips with GitHub's workflow parser, Compose or cfn-lint
    Consumers(consumers::Args),
    /// Compare the catalogue's findings on seeded slips with an API server that has the real CRDs
    CustomResources(api_server::Args),
    /// Test the editor integrations in real Neovim and VS Code
    Editors(editors::Args),
    /// Compare the findings in flink-conf.yaml with Flink's own loader, on real `yamlencode` output too
    Flink(flink::Args),
    /// Compare the findings in generated overlays and Terraform modules with Kustomize, Flux and OpenTofu
    Flow(flow::Args),
    /// Compare `yamlens render` with `flux build` on the Flux Kustomizations of real repositories
    Flux(flux::Args),
    /// Run the properties in crates/fuzz under libFuzzer
    Fuzz(fuzz::Args),
    /// Compare the verdicts on Helm charts with what real Helm renders
    Helm(helm::Args),
    /// Test the wheel, the Action, the pre-commit hooks, `cargo install` and SARIF output
    InstallCheck(install::Args),
    /// Compare the findings on seeded slips in kustomizations with real Kustomize
    Kustomization(api_server::Args),
    /// Record real Kustomize's output for the builder's test cases
    Kustomize,
    /// Gather the licences of the crates and tables in the program, for its packages
    Notices,
    /// Compare the models of readers and emitters with the real parsers
    Parsers(parsers::Args),
    /// Compare the verdicts on PromQL, durations, alert templates and regular expressions with real promtool
    Promtool(promtool::Args),
    /// Fetch real charts for a real Flux repository, and compare the findings on slips with Helm and an API server
    Releases(releases::Args),
    /// Change references in real repositories to another word, and count how many are marked
    References(references::Args),
    /// Test that real SOPS still decrypts its files after `check --fix`
    Sops,
    /// Count the findings in real repositories, and show what differs between two builds
    Survey(survey::Args),
    /// Generate the field type tables from their sources
    Tables(tables::Args),
    /// Break each line of the Kubernetes validation table, and test that a real API server refuses all that it marks
    ValidationTable(api_server::table::Args),
    /// Package the VS Code extension for this platform, with the server inside
    Vsix,
    /// Build the wheel and the archive of the program for this platform
    Wheel,
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::ApiServer(args) => api_server::run(&args),
        Task::AwsCli(args) => parsers::aws_cli::run(&args),
        Task::Bench(args) => bench::run(&args),
        Task::Consumers(args) => consumers::run(&args),
        Task::CustomResources(args) => api_server::custom_resources::run(&args),
        Task::Editors(args) => editors::run(&args),
        Task::Flink(args) => flink::run(&args),
        Task::Flow(args) => flow::run(&args),
        Task::Flux(args) => flux::run(&args),
        Task::Fuzz(args) => fuzz::run(&args),
        Task::Helm(args) => helm::run(&args),
        Task::InstallCheck(args) => install::run(&args),
        Task::Kustomization(args) => api_server::run_kustomization(&args),
        Task::Kustomize => kustomize::run(),
        Task::Notices => notices::run(),
        Task::Parsers(args) => parsers::run(&args),
        Task::Promtool(args) => promtool::run(&args),
        Task::Releases(args) => releases::run(&args),
        Task::References(args) => references::run(&args),
        Task::Sops => sops::run(),
        Task::Survey(args) => survey::run(&args),
        Task::Tables(args) => tables::run(&args),
        Task::ValidationTable(args) => api_server::table::run(&args),
        Task::Vsix => editors::vsix::run(),
        Task::Wheel => install::wheel::run(),
    }
}
