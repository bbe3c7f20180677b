//! The well-known tools that fit none of the other tables.

use yamlens_model::endings::is_cloud_init_file;
use yamlens_readers::Reader::{GoYamlV3, Psych, PyYaml, Ruamel, SnakeYaml};
use yamlens_syntax::Kind;

use super::signs::Sign::{
    self, Below, BelowFileWithKeys, Both, FirstLine, Has, HasItemWith, Holds, In, InFolderBeside, Lacks, NameHas,
    Named, Under,
};
use super::types::Coercion::{Converts, Decodes, Refuses};
use super::types::Types;
use super::{WellKnown, departures, tool, with_profile};
use crate::candidate::{Candidate, sample};
use crate::{Profile, Syntax};

pub(super) static TOOLS: &[&WellKnown] = &[
    &tool("cloud-init", "cloud-init", PyYaml, CLOUD_INIT).typed(&CLOUD_INIT_TYPES),
    &tool("cloud-init-network", "cloud-init", PyYaml, NETWORK_CONFIG).typed(&Types::new("cloud-init-network", Refuses)),
    &with_profile(Profile { syntax: Syntax::Text, ..Profile::new("text", "text that is not YAML", None) }, NOT_YAML),
    &tool("task", "Task", GoYamlV3, TASK).typed(&TASK_TYPES).with_text_at(&["**/env/*", "**/vars/*"]).filling_braces(),
    &tool("dbt", "dbt", PyYaml, DBT).typed(&Types::new("dbt", Converts)).filling_braces(),
    &with_profile(HELM_UNITTEST_PROFILE, HELM_UNITTEST).typed(&Types::new("helm-unittest", Decodes)),
    &with_profile(Profile::new("json-patch", "a JSON patch", None), JSON_PATCH)
        .typed(&Types::new("json-patch", Refuses)),
    &with_profile(Profile::new("kustomize-configuration", "Kustomize's transformers", None), TRANSFORMERS)
        .typed(&Types::new("kustomize-configuration", Converts)),
    &tool("conda", "conda", Ruamel, &[Both(&Named(&["environment*"]), &Has(&["channels"]))]),
    &tool("conda-recipe", "conda-build", PyYaml, CONDA_RECIPE).but(departures::keeps_numbers),
    &tool("conda-variants", "conda-build", PyYaml, CONDA_VARIANTS).but(departures::keeps_all),
    &tool("spring", "Spring Boot", SnakeYaml, SPRING).typed(&Types::new("spring", Converts)).but(departures::spring),
    &tool("jekyll", "Jekyll", Psych, JEKYLL).but(departures::jekyll),
    &tool("hiera", "Hiera", Psych, HIERA).but(departures::ruby),
    &tool("rails", "Rails", Psych, RAILS).but(departures::ruby),
    &tool("esphome", "ESPHome", PyYaml, ESPHOME).but(departures::esphome),
    &tool("home-assistant", "Home Assistant", PyYaml, HOME_ASSISTANT)
        .typed(&Types::new("home-assistant", Converts))
        .but(departures::home_assistant)
        .trimming_templates()
        .with_text_at(HOME_ASSISTANT_TEXTS),
];

const CLOUD_INIT: &[Sign] = &[FirstLine("#cloud-config"), FirstLine("## template: jinja")];
const CLOUD_INIT_TYPES: Types =
    Types { file_modes: &["write_files/*/permissions"], ..Types::new("cloud-init", Converts) };
const NETWORK_CONFIG: &[Sign] = &[Both(&Named(&["network-config*"]), &Has(&["version", "network"]))];
const NOT_YAML: &[Sign] = &[
    // cloud-init also takes a script or a MIME message under these names.
    Holds(is_cloud_init_text, "it has the name of a file for cloud-init, but is no cloud-config"),
    Holds(is_ini_inventory, "it is an inventory for Ansible in INI format"),
];

const TASK: &[Sign] =
    &[Both(&NameHas(&["taskfile"]), &Has(&["tasks", "includes"])), Both(&Under(".taskfiles"), &Has(&["tasks"]))];
/// A variable may be of any type. Task prints a number again.
const TASK_TYPES: Types = Types { untyped: &["**/vars/*"], ..Types::new("task", Decodes) };

const DBT_PROJECT: Sign = Below(&["dbt_project.yml"]);
const DBT: &[Sign] = &[
    Named(&["dbt_project"]),
    Both(&Named(&["profiles", "packages", "dependencies", "selectors"]), &DBT_PROJECT),
    Both(&Named(&["profiles"]), &In(".dbt")),
    Both(&Has(&["models", "sources", "seeds", "snapshots", "exposures", "macros", "semantic_models"]), &DBT_PROJECT),
];

const HELM_UNITTEST_PROFILE: Profile =
    Profile { keeps_unknown_escapes: true, ..Profile::new("helm-unittest", "helm-unittest", Some(GoYamlV3)) };
const HELM_UNITTEST: &[Sign] = &[HasItemWith("tests", &["asserts"])];

const JSON_PATCH: &[Sign] = &[Holds(is_json_patch, "it is a list of operations with `op` and `path`")];
const TRANSFORMERS: &[Sign] = &[
    HasItemWith("nameReference", &["fieldSpecs"]),
    HasItemWith("varReference", &["path"]),
    HasItemWith("namespace", &["path"]),
    HasItemWith("commonLabels", &["path"]),
];

const CONDA_RECIPE: &[Sign] = &[Both(&Named(&["meta"]), &Has(&["package"]))];
const CONDA_VARIANTS: &[Sign] = &[Named(&["conda_build_config"]), Both(&Under("migrations"), &Has(&["migrator_ts"]))];

const SPRING_NAMES: Sign = Named(&["application", "application-*", "bootstrap", "bootstrap-*"]);
/// Micronaut and Quarkus use the same names and places.
const SPRING_PLACE: Sign = Both(&SPRING_NAMES, &Lacks(&["micronaut", "quarkus"]));
const SPRING: &[Sign] = &[
    Both(&SPRING_NAMES, &Has(&["spring"])),
    Both(&Has(&["spring"]), &Under("src/main/resources")),
    Both(&SPRING_PLACE, &Under("src/main/resources")),
    Both(&SPRING_PLACE, &Under("src/test/resources")),
];

/// Hexo and Jupyter Book have a `_config.yml` too, but none of these beside it.
const JEKYLL_SITE: Sign = Below(&["_layouts", "_includes", "_posts", "Gemfile"]);
const JEKYLL: &[Sign] = &[Both(&Named(&["_config*"]), &JEKYLL_SITE), Both(&Under("_data"), &Below(&["_config.yml"]))];
const HIERA: &[Sign] = &[
    Both(&Named(&["hiera"]), &Has(&["hierarchy", ":hierarchy"])),
    Under("hieradata"),
    Both(&Under("data"), &Below(&["hiera.yaml"])),
];
const RAILS: &[Sign] =
    &[Under("config/locales"), InFolderBeside(&["config", "test/fixtures", "spec/fixtures"], "config/application.rb")];

const HOME_ASSISTANT_KEYS: &[&str] = &["homeassistant", "default_config", "input_boolean", "automation"];
const HOME_ASSISTANT_FOLDER: Sign = BelowFileWithKeys("configuration.yaml", HOME_ASSISTANT_KEYS);
const ESPHOME: &[Sign] = &[
    Both(&Has(&["esphome"]), &Has(&["esp32", "esp8266", "wifi", "logger", "packages"])),
    Both(&Under("esphome"), &HOME_ASSISTANT_FOLDER),
];
const HOME_ASSISTANT: &[Sign] = &[
    Both(&Named(&["configuration"]), &Has(HOME_ASSISTANT_KEYS)),
    Both(&Has(&["blueprint"]), &Has(&["trigger", "triggers", "sequence"])),
    HOME_ASSISTANT_FOLDER,
];

/// The choices that a user picks from, and the messages of MQTT.
const HOME_ASSISTANT_TEXTS: &[&str] = &[
    "**/select/options/*",
    "**/select/options/*/label",
    "**/select/options/*/value",
    "input_select/*/options/*",
    "input_select/*/initial",
    "**/data/option",
    "**/payload_on",
    "**/payload_off",
    "**/state_on",
    "**/state_off",
];

fn is_cloud_init_text(candidate: &Candidate<'_>) -> bool {
    candidate.file.path.is_some_and(is_cloud_init_file)
}

/// Ansible tries INI on any inventory that is not YAML, whatever its ending.
fn is_ini_inventory(candidate: &Candidate<'_>) -> bool {
    let mut names = candidate.folders().take(2).chain([candidate.stem()]);
    let is_named_so = names.any(|name| name.contains("inventor") || name.contains("hosts"));
    let Some(first) = candidate.file.source.segments().next().filter(|_| is_named_so) else { return false };
    let lines = || first.text().lines().map(str::trim_end).filter(|line| !line.is_empty() && !line.starts_with('#'));
    let is_section = |line: &str| line.starts_with('[') && line.ends_with(']') && !line.contains([' ', ',']);
    let is_yaml = |line: &str| line.split(' ').next().is_some_and(|word| word.ends_with([':', '-']));
    lines().any(is_section) && lines().nth(1).is_some() && !lines().any(is_yaml)
}

fn is_json_patch(candidate: &Candidate<'_>) -> bool {
    sample(candidate.root, Kind::Sequence).any(|item| item.get_within(4, "op").is_some() && item.get("path").is_some())
}
