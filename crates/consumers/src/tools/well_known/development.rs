//! Linters, and the tools that build a project's releases and its manual.

use yamlens_readers::Reader::{GoYamlV3, JsYaml4, JsYaml5, Psych, PyYaml};

use super::signs::Sign::{self, Both, Has, Named};
use super::types::Coercion::{Converts, Decodes, Refuses};
use super::types::Types;
use super::{WellKnown, departures, tool};

pub(super) static TOOLS: &[&WellKnown] = &[
    &tool("pre-commit", "pre-commit", PyYaml, &[Named(&[".pre-commit-config"])]).typed(&PRE_COMMIT_TYPES),
    &tool("pre-commit-hooks", "pre-commit", PyYaml, &[Named(&[".pre-commit-hooks"])]).typed(&HOOKS_TYPES),
    &tool("yamllint", "yamllint", PyYaml, &[Named(&[".yamllint"])]).typed(&Types::new("yamllint", Refuses)),
    &tool("golangci-lint", "golangci-lint", GoYamlV3, &[Named(&[".golangci*"])]).typed(&GOLANGCI_TYPES),
    &tool("rubocop", "RuboCop", Psych, &[Named(&[".rubocop*"])]).but(departures::ruby),
    &tool("eslint", "ESLint", JsYaml4, &[Named(&[".eslintrc"])]),
    &tool("redocly", "Redocly", JsYaml5, &[Named(&["redocly", ".redocly"])]),
    &tool("pnpm", "pnpm", JsYaml4, &[Named(&["pnpm-lock", "pnpm-workspace"])]),
    &tool("goreleaser", "GoReleaser", GoYamlV3, GORELEASER).typed(&Types::new("goreleaser", Decodes)).filling_braces(),
    &tool("mkdocs", "MkDocs", PyYaml, MKDOCS).typed(&Types::new("mkdocs", Refuses)),
    &tool("docusaurus-category", "Docusaurus", JsYaml4, &[Named(&["_category_"])]).typed(&CATEGORY_TYPES),
];

const PRE_COMMIT_TYPES: Types = Types::new("pre-commit", Refuses);
const HOOKS_TYPES: Types = Types::new("pre-commit-hooks", Refuses);

/// It loads the file into maps first, and then makes of each value what its field needs.
const GOLANGCI_TYPES: Types = Types::new("golangci-lint", Converts);

const GORELEASER: &[Sign] =
    &[Both(&Named(&[".goreleaser*", "goreleaser*"]), &Has(&["builds", "archives", "release", "project_name"]))];

const MKDOCS: &[Sign] = &[Both(&Named(&["mkdocs*"]), &Has(&["site_name", "INHERIT"]))];

const CATEGORY_TYPES: Types = Types::new("docusaurus-category", Converts);
