//! The tools of which only the parser is known, with the files that they read. A new one is a row in [`WELL_KNOWN`].
//!
//! A known parser can make an error of a finding, so a name that other tools use too needs a second sign.

mod departures;
mod signs;

use yamlens_readers::Reader::{self, GoYamlV2, GoYamlV3, JsYaml4, JsYaml5, Psych, PyYaml, Ruamel, SnakeYaml};

use crate::recognition::Candidate;
use crate::{Consumer, Idiom, Profile, Scalar};
use signs::Sign::{self, Below, BelowFileWithKeys, Both, FirstLine, Has, InFolderBeside, Lacks, Named, Under};

pub(super) struct WellKnown {
    profile: Profile,
    /// Any one of these is enough.
    signs: &'static [Sign],
    /// Where the tool departs from its parser.
    departure: fn(&Scalar<'_>) -> Option<Idiom>,
}

/// Each parser was looked up in its tool's source or list of dependencies. The first row that fits wins.
pub(super) static WELL_KNOWN: &[&WellKnown] = &[
    &tool("cloud-init", "cloud-init", PyYaml, &[FirstLine("#cloud-config")]),
    &tool("codecov", "Codecov", PyYaml, CODECOV),
    &tool("mkdocs", "MkDocs", PyYaml, &[Both(&Named(&["mkdocs*"]), &Has(&["site_name", "INHERIT"]))]),
    &tool("pre-commit", "pre-commit", PyYaml, &[Named(&[".pre-commit-config", ".pre-commit-hooks"])]),
    &tool("read-the-docs", "Read the Docs", PyYaml, &[Named(&[".readthedocs"])]),
    &tool("yamllint", "yamllint", PyYaml, &[Named(&[".yamllint"])]),
    &tool("conda", "conda", Ruamel, &[Both(&Named(&["environment*"]), &Has(&["channels"]))]),
    &tool("conda-recipe", "conda-build", PyYaml, CONDA_RECIPE).but(departures::keeps_numbers),
    &tool("conda-variants", "conda-build", PyYaml, CONDA_VARIANTS).but(departures::keeps_all),
    &tool("dependabot", "Dependabot", Psych, &[Both(&Named(&["dependabot"]), &Has(&["updates"]))]),
    &tool("rubocop", "RuboCop", Psych, &[Named(&[".rubocop*"])]).but(departures::ruby),
    &tool("travis", "Travis CI", Psych, &[Named(&[".travis"])]).but(departures::travis),
    &tool("golangci-lint", "golangci-lint", GoYamlV3, &[Named(&[".golangci*"])]),
    &tool("pnpm", "pnpm", JsYaml4, &[Named(&["pnpm-lock", "pnpm-workspace"])]),
    &tool("eslint", "ESLint", JsYaml4, &[Named(&[".eslintrc"])]),
    &tool("redocly", "Redocly", JsYaml5, &[Named(&["redocly", ".redocly"])]),
    &tool("prometheus", "Prometheus", GoYamlV2, PROMETHEUS).but(departures::keeps_all),
    &tool("spring", "Spring Boot", SnakeYaml, SPRING).but(departures::spring),
    &tool("jekyll", "Jekyll", Psych, JEKYLL).but(departures::jekyll),
    &tool("hiera", "Hiera", Psych, HIERA).but(departures::ruby),
    &tool("rails", "Rails", Psych, RAILS).but(departures::ruby),
    &tool("esphome", "ESPHome", PyYaml, ESPHOME).but(departures::esphome),
    &tool("home-assistant", "Home Assistant", PyYaml, HOME_ASSISTANT).but(departures::home_assistant),
];

const CODECOV: &[Sign] =
    &[Named(&[".codecov"]), Both(&Named(&["codecov"]), &Has(&["coverage", "codecov", "comment", "ignore", "flags"]))];
const CONDA_RECIPE: &[Sign] = &[Both(&Named(&["meta"]), &Has(&["package"]))];
const CONDA_VARIANTS: &[Sign] = &[Named(&["conda_build_config"]), Both(&Under("migrations"), &Has(&["migrator_ts"]))];
const PROMETHEUS: &[Sign] = &[
    Both(&Named(&["prometheus*"]), &Has(&["scrape_configs", "rule_files"])),
    Both(&Named(&["alertmanager*"]), &Has(&["route"])),
];

const SPRING_NAMES: Sign = Named(&["application", "application-*", "bootstrap", "bootstrap-*"]);
/// Micronaut and Quarkus use the same names and places.
const SPRING_PLACE: Sign = Both(&SPRING_NAMES, &Lacks(&["micronaut", "quarkus"]));
const SPRING: &[Sign] = &[
    Both(&SPRING_NAMES, &Has(&["spring"])),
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

const fn tool(name: &'static str, label: &'static str, reader: Reader, signs: &'static [Sign]) -> WellKnown {
    let prints_point_zero = matches!(reader, PyYaml | Ruamel | Psych | SnakeYaml);
    let profile = Profile { prints_point_zero, ..Profile::new(name, label, Some(reader)) };
    WellKnown { profile, signs, departure: |_| None }
}

impl WellKnown {
    const fn but(self, departure: fn(&Scalar<'_>) -> Option<Idiom>) -> Self {
        Self { departure, ..self }
    }
}

/// A row is only ever met in the table, which is what lets its profile be handed out for good.
impl Consumer for &'static WellKnown {
    fn profile(&self) -> &'static Profile {
        &self.profile
    }

    fn recognise(&self, candidate: &Candidate<'_>) -> Option<String> {
        self.signs.iter().find_map(|sign| sign.seen_in(candidate))
    }

    fn idiom(&self, scalar: &Scalar<'_>) -> Option<Idiom> {
        (self.departure)(scalar)
    }
}
