//! Tells from a file's place in its workspace whether it is meant to work, or is kept for another reason.

use std::path::Path;

use yamlens_model::endings::KUSTOMIZATION_NAMES;
use yamlens_model::file::File;
use yamlens_schema::VersionName;
use yamlens_workspace::{Lookup, joined};

use crate::chart::layout::CHART_FILE;
use crate::chart::values;

/// What a file is there for. The later ones have the less reason to be right.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Purpose {
    Use,
    /// It belongs to an earlier release, and is written for the tools of its day.
    Record,
    /// Its folder says that it is no longer kept up.
    Archived,
    /// A test uses it. A script may complete it first, or only compare something with it.
    Test,
    /// A test reads it as data, so it may well be wrong on purpose.
    TestData,
    /// A package manager has put it there, and would undo any change.
    Installed,
}

/// Folders that hold nothing but test data, wherever they are.
const DATA_FOLDERS: [&str; 8] =
    ["testdata", "test-data", "test_data", "testfiles", "test_files", "__fixtures__", "__snapshots__", ".kyverno-test"];

/// Folders that hold tests, wherever they are.
const TEST_FOLDERS: [&str; 8] =
    ["tests", "__tests__", "unittests", "terratest", "test-charts", "testing-manifests", ".chainsaw-test", "kuttl"];

/// These folders hold tests too, unless they are one environment among others.
const TEST_OR_ENVIRONMENT: [&str; 3] = ["test", "testing", "e2e"];
const OTHER_ENVIRONMENTS: [&str; 8] = ["base", "dev", "development", "live", "prod", "production", "stage", "staging"];
const HOLDERS_OF_ENVIRONMENTS: [&str; 7] =
    ["clusters", "env", "environments", "envs", "namespaces", "overlays", "stages"];

/// Among tests, these words in the name of a file or a folder mark data.
const WORDS_FOR_DATA: &str = "bad broken compare corrupt duplicate duplicated err error errors expected fail failing \
                              fixture fixtures golden illegal incorrect invalid malformed negative snapshots wrong";

/// Folders with these names keep what is no longer used.
const RECORD_FOLDERS: [&str; 2] = ["archive", "legacy"];

/// These words in a folder's name, or its words run together, may say that its files are out of use.
const WORDS_FOR_DISUSE: &str = "archive archived archives attic decommissioned deprecated disabled graveyard inactive \
                                legacy notinuse notused obsolete old parked removed retired superseded trash unused";

/// Folders of other people's packages.
const PACKAGE_FOLDERS: [&str; 3] = ["node_modules", "bower_components", "site-packages"];

/// What Go, Composer and Bundler leave in `vendor`. Without one, that folder may hold manifests that are deployed.
const SIGNS_OF_PACKAGES: [&str; 3] = ["modules.txt", "autoload.php", "bundle"];

/// What a deployment in use reads is meant to work, wherever it lies.
pub fn purpose_of(file: File<'_>) -> Purpose {
    match file.host.map_or(Purpose::Use, |path| purpose_at(path, file.lookup)) {
        Purpose::Use | Purpose::Record if file.usage.is_shelved => Purpose::Archived,
        purpose if file.usage.is_live && purpose != Purpose::Installed => Purpose::Use,
        purpose => purpose,
    }
}

/// What a path says by itself. Only the names within its workspace count, since that may lie anywhere.
pub fn purpose_at(path: &Path, lookup: &Lookup<'_>) -> Purpose {
    let top = path.parent().and_then(|folder| lookup.workspace_of(folder));
    let Some((top, inside)) = top.as_deref().and_then(|top| Some((top, path.strip_prefix(top).ok()?))) else {
        return Purpose::Use;
    };
    let (mut purpose, mut parent) = (Purpose::Use, top.to_owned());
    for name in inside.iter().filter_map(|name| name.to_str()) {
        let names_data = || words_of(name).any(|word| WORDS_FOR_DATA.split(' ').any(|known| known == word));
        // Gatekeeper's `gator` holds a policy against the samples that its suite lists.
        let is_for_suite = || name == "samples" && lookup.exists(&parent.join("suite.yaml"));
        if DATA_FOLDERS.contains(&name)
            || is_for_suite()
            || (purpose == Purpose::Test && (name == "data" || names_data()))
        {
            return Purpose::TestData;
        } else if holds_packages(name, &parent, lookup) {
            return Purpose::Installed;
        } else if holds_tests(name, &parent, lookup) {
            purpose = Purpose::Test;
        } else if is_archive(name) || (parent == top && is_collection_of_archives(name, top, lookup)) {
            purpose = purpose.max(Purpose::Archived);
        } else if RECORD_FOLDERS.contains(&name) || is_unstable_api_version(name) || Release::named(name).is_some() {
            purpose = purpose.max(Purpose::Record);
        }
        parent.push(name);
    }
    purpose
}

/// `v1beta1`, `v2alpha1`.
fn is_unstable_api_version(name: &str) -> bool {
    VersionName::parse(name).is_some_and(|version| !version.is_stable())
}

/// A plain `archive` may also be the name of an application.
fn is_archive(name: &str) -> bool {
    let is_set_apart = name.strip_prefix(['_', '.']).is_some_and(is_word_for_disuse);
    is_set_apart || matches!(name, "archived" | "deprecated" | "obsolete") || name.starts_with("archived-")
}

/// At the top of a workspace it is no application, unless it is itself a chart or a kustomization.
fn is_collection_of_archives(name: &str, top: &Path, lookup: &Lookup<'_>) -> bool {
    let has = |file: &str| lookup.exists(&top.join(name).join(file));
    matches!(name, "archive" | "archives") && !has(CHART_FILE) && !KUSTOMIZATION_NAMES.into_iter().any(has)
}

/// Whether a folder, given from the top of its workspace, is named as if it were out of use. An application may have
/// such a name too, so this counts only where the deployments agree.
pub fn suggests_disuse(folder: &Path) -> bool {
    let mut names = folder.iter().filter_map(|name| name.to_str());
    names.any(|name| words_of(name).any(is_word_for_disuse) || is_word_for_disuse(&words_of(name).collect::<String>()))
}

fn is_word_for_disuse(word: &str) -> bool {
    WORDS_FOR_DISUSE.split(' ').any(|known| known.eq_ignore_ascii_case(word))
}

fn holds_packages(name: &str, parent: &Path, lookup: &Lookup<'_>) -> bool {
    let has = |sign: &&str| lookup.exists(&parent.join(name).join(sign));
    PACKAGE_FOLDERS.contains(&name) || (name == "vendor" && SIGNS_OF_PACKAGES.iter().any(has))
}

fn holds_tests(name: &str, parent: &Path, lookup: &Lookup<'_>) -> bool {
    let is_environment = || {
        HOLDERS_OF_ENVIRONMENTS.iter().any(|holder| parent.ends_with(holder))
            || OTHER_ENVIRONMENTS.iter().any(|other| lookup.exists(&parent.join(other)))
    };
    let is_named_so = TEST_FOLDERS.contains(&name)
        || name.starts_with("test_")
        || ["-tests", "_tests"].iter().any(|ending| name.ends_with(ending))
        || (TEST_OR_ENVIRONMENT.contains(&name) && !is_environment());
    // Helm installs what is in a chart's `templates/tests`.
    is_named_so && !parent.ends_with("templates")
}

fn words_of(name: &str) -> impl Iterator<Item = &str> {
    name.split(|c: char| !c.is_ascii_alphabetic())
}

/// Whether the Chainsaw test beside a file compares objects with it. Such a file has a syntax of its own.
pub fn is_assertion(path: &Path, lookup: &Lookup<'_>) -> bool {
    let Some(folder) = path.parent() else { return false };
    let test = values::in_file(folder.join("chainsaw-test.yaml"), lookup);
    let operations = test.items_at("spec/steps").iter().flat_map(|step| step.items_at("try"));
    let mut compared = operations.filter_map(|it| it.text_at("assert/file").or(it.text_at("error/file")));
    compared.any(|written| joined(folder, written) == path)
}

/// Whether no deployment in use reads a file, and a later release stands beside it or beside a folder above it.
pub fn is_superseded(file: File<'_>) -> bool {
    let Some(path) = file.host.filter(|_| !file.usage.is_live) else { return false };
    let Some(top) = path.parent().and_then(|folder| file.lookup.workspace_of(folder)) else { return false };
    let first_release = |path: &Path| Release::named(path.iter().next()?.to_str()?);
    path.ancestors().skip(1).take_while(|folder| folder.starts_with(&top)).any(|folder| {
        let release_in_folder = |inner: &Path| first_release(inner.strip_prefix(folder).ok()?);
        let Some(own) = release_in_folder(path) else { return false };
        let others = file.lookup.list(folder, true);
        others.iter().filter_map(|it| release_in_folder(it)).any(|it| it.rest == own.rest && it.number > own.number)
    })
}

/// What a name such as `1.5.0` or `install_v2_0_1.yaml` is made of.
struct Release {
    number: [u8; 3],
    /// The other words of the name.
    rest: String,
}

impl Release {
    fn named(name: &str) -> Option<Self> {
        let parts: Vec<&str> = name.split(['.', '_', '-']).collect();
        let number_in = |part: &str| part.trim_start_matches('v').parse::<u8>().ok();
        parts.windows(3).enumerate().find_map(|(start, three)| {
            let number = [number_in(three[0])?, number_in(three[1])?, number_in(three[2])?];
            Some(Self { number, rest: [&parts[..start], &parts[start + 3..]].concat().join("-") })
        })
    }
}
