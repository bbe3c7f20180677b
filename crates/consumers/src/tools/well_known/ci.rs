//! CI services, and the files of a repository's host.

use yamlens_model::merge::is_merge_key;
use yamlens_readers::Reader::{GoYamlV2, GoYamlV3, Psych, PyYaml, SnakeYaml, Yaml12};
use yamlens_syntax::{Kind, Node};

use super::signs::Sign::{self, Both, Has, HasItemWith, Holds, In, Lacks, NameHas, Named, Under};
use super::types::Coercion::{Converts, ConvertsNumbers, Decodes, Refuses};
use super::types::Types;
use super::{WellKnown, departures, tool, with_profile};
use crate::Profile;
use crate::candidate::{Candidate, sample};

pub(super) static TOOLS: &[&WellKnown] = &[
    &with_profile(CIRCLECI_PROFILE, CIRCLECI).typed(&CIRCLECI_TYPES),
    &tool("buildkite", "Buildkite", GoYamlV3, BUILDKITE).typed(&BUILDKITE_TYPES).with_text_at(BUILDKITE_TEXTS),
    &tool("bitbucket-pipelines", "Bitbucket Pipelines", SnakeYaml, BITBUCKET).typed(&BITBUCKET_TYPES),
    // gcloud and the service's triggers have different parsers.
    &with_profile(Profile::new("cloud-build", "Cloud Build", None), CLOUD_BUILD).typed(&CLOUD_BUILD_TYPES),
    &with_profile(Profile::new("codebuild", "CodeBuild", None), CODEBUILD).typed(&Types::new("codebuild", Converts)),
    &tool("drone", "Drone", GoYamlV2, DRONE).typed(&DRONE_TYPES),
    &tool("woodpecker", "Woodpecker", GoYamlV3, WOODPECKER)
        .typed(&WOODPECKER_TYPES)
        .with_text_at(&["**/environment/*"]),
    &tool("azure-pipelines", "Azure Pipelines", Yaml12, AZURE)
        .typed(&AZURE_TYPES)
        .with_text_at(AZURE_TEXTS)
        .but(departures::azure),
    &tool("travis", "Travis CI", Psych, &[Named(&[".travis"])]).typed(&TRAVIS_TYPES).but(departures::travis),
    &tool("codecov", "Codecov", PyYaml, CODECOV).typed(&CODECOV_TYPES),
    &tool("mergify", "Mergify", PyYaml, MERGIFY).typed(&Types::new("mergify", Converts)),
    &tool("read-the-docs", "Read the Docs", PyYaml, READ_THE_DOCS).typed(&READ_THE_DOCS_TYPES),
    &tool("dependabot", "Dependabot", Psych, DEPENDABOT).typed(&DEPENDABOT_TYPES),
    &tool("github-issue-chooser", "GitHub", Psych, ISSUE_CHOOSER).typed(&Types::new("github-issue-chooser", Converts)),
    &tool("github-issue-form", "GitHub", Psych, ISSUE_FORM).typed(&ISSUE_FORM_TYPES),
    &tool("github-discussion-form", "GitHub", Psych, DISCUSSION_FORM).typed(&DISCUSSION_FORM_TYPES),
    &tool("github-funding", "GitHub", Psych, &[Named(&["FUNDING"])]).typed(&FUNDING_TYPES),
    &with_profile(Profile::new("github-release", "GitHub", None), RELEASE_NOTES).typed(&RELEASE_NOTES_TYPES),
    // Several actions read files of these two names, each with a parser of its own.
    &with_profile(Profile::new("github-labeler", "a labeler action", None), LABELER).typed(&LABELER_TYPES),
    &with_profile(Profile::new("github-labels", "a list of labels", None), LABELS)
        .typed(&LABELS_TYPES)
        .but(departures::labels),
];

const CIRCLECI_PROFILE: Profile =
    Profile { prints_point_zero: true, has_angle_tags: true, ..Profile::new("circleci", "CircleCI", Some(SnakeYaml)) };
const CIRCLECI: &[Sign] = &[Both(&In(".circleci"), &Has(&["jobs", "workflows", "orbs"]))];
/// The schema is for version 2.1. Any step may be a command of an orb, with parameters of its own.
const CIRCLECI_TYPES: Types = Types { checks_choices: false, ..Types::new("circleci", Converts) };

const BUILDKITE: &[Sign] =
    &[Both(&Under(".buildkite"), &Has(&["steps"])), Both(&Named(&["buildkite"]), &Has(&["steps"]))];
/// The service has also taken a step's `env` as a list.
const BUILDKITE_TYPES: Types = Types { untyped: &["**/steps/*/env"], ..Types::new("buildkite", Converts) };
const BUILDKITE_TEXTS: &[&str] = &["**/env/*", "**/matrix/*", "**/matrix/setup/*/*"];

const BITBUCKET: &[Sign] = &[Named(&["bitbucket-pipelines"])];
const BITBUCKET_TYPES: Types = Types::new("bitbucket-pipelines", Converts);

const CLOUD_BUILD: &[Sign] = &[
    Both(&NameHas(&["cloudbuild"]), &HasItemWith("steps", &["name"])),
    Both(&In("cloudbuild"), &HasItemWith("steps", &["name"])),
];
/// As in any API of Google's, `wait_for` is `waitFor`.
const CLOUD_BUILD_TYPES: Types = Types { takes_key: |key| key.contains('_'), ..Types::new("cloud-build", Refuses) };

const CODEBUILD: &[Sign] = &[Both(&NameHas(&["buildspec", "codebuild"]), &Has(&["phases", "batch"]))];

/// Files for Drone before 1.0 have no `kind`, and other keys.
const DRONE: &[Sign] = &[Both(&Named(&[".drone"]), &Has(&["kind"]))];
/// A condition is one word, a list, or a mapping with `include` and `exclude`.
const DRONE_TYPES: Types = Types { untyped: &["trigger/*", "**/when/*"], ..Types::new("drone", Decodes) };

const WOODPECKER: &[Sign] = &[Named(&[".woodpecker"]), Both(&In(".woodpecker"), &Has(&["steps"]))];
/// The schema lacks the keys of releases before 3.0, which also took `environment` as a list.
const WOODPECKER_TYPES: Types = Types {
    takes_key: |key| ["branches", "group", "pipeline", "platform", "secrets"].contains(&key),
    untyped: &["**/environment"],
    computes: is_merge_of_list,
    ..Types::new("woodpecker", Decodes)
};

const AZURE_KEYS: Sign = Has(&["steps", "jobs", "stages", "extends", "variables"]);
const AZURE: &[Sign] = &[
    Both(&NameHas(&["azure-pipeline", "vsts-ci"]), &AZURE_KEYS),
    Both(&Under(".azure-pipelines"), &AZURE_KEYS),
    Both(&Under(".azuredevops"), &AZURE_KEYS),
    Holds(has_azure_steps, "it has the steps, jobs or stages of Azure Pipelines"),
];
/// It takes its words in any case. A template's `parameters` hold anything, and old ones are a mapping of defaults.
const AZURE_TYPES: Types =
    Types { checks_choices: false, untyped: &["**/parameters"], ..Types::new("azure-pipelines", Converts) };

const AZURE_TEXTS: &[&str] = &["**/env/*", "**/variables/*", "**/matrix/*/*"];

/// Travis makes a list of a scalar, and a mapping of either, wherever it wants one.
const TRAVIS_TYPES: Types = Types { checks_choices: false, untyped: &["*/*"], ..Types::new("travis", Converts) };

const CODECOV: &[Sign] =
    &[Named(&[".codecov"]), Both(&Named(&["codecov"]), &Has(&["coverage", "codecov", "comment", "ignore", "flags"]))];
/// A range is `70..100`, or a list of the two.
const CODECOV_TYPES: Types =
    Types { checks_choices: false, untyped: &["coverage/range"], ..Types::new("codecov", Converts) };

const MERGIFY: &[Sign] = &[Named(&[".mergify"]), Both(&Named(&["mergify"]), &In(".github"))];

const READ_THE_DOCS: &[Sign] =
    &[Named(&[".readthedocs"]), Both(&Named(&["readthedocs"]), &Has(&["build", "sphinx", "mkdocs"]))];
/// Its choices are releases of Python, Node.js and Ubuntu, to which it keeps adding.
const READ_THE_DOCS_TYPES: Types = Types { checks_choices: false, ..Types::new("read-the-docs", Converts) };

const DEPENDABOT: &[Sign] = &[Both(&Named(&["dependabot"]), &Has(&["updates"]))];
const DEPENDABOT_TYPES: Types = Types::new("dependabot", Refuses);

const ISSUE_FOLDER: Sign = In(".github/ISSUE_TEMPLATE");
const ISSUE_CHOOSER: &[Sign] = &[Both(&Both(&ISSUE_FOLDER, &Named(&["config"])), &Lacks(&["body"]))];
const ISSUE_FORM: &[Sign] = &[Both(&ISSUE_FOLDER, &Has(&["body"]))];
const ISSUE_FORM_TYPES: Types = Types::new("github-issue-form", ConvertsNumbers);
const DISCUSSION_FORM: &[Sign] = &[Both(&In(".github/DISCUSSION_TEMPLATE"), &Has(&["body"]))];
const DISCUSSION_FORM_TYPES: Types = Types::new("github-discussion-form", ConvertsNumbers);
const FUNDING_TYPES: Types = Types { untyped: &["*"], ..Types::new("github-funding", Converts) };

const RELEASE_NOTES: &[Sign] = &[Both(&Both(&Named(&["release"]), &In(".github")), &Has(&["changelog"]))];
const RELEASE_NOTES_TYPES: Types = Types::new("github-release", Converts);
const LABELER: &[Sign] = &[Both(&Named(&["labeler"]), &In(".github"))];
const LABELER_TYPES: Types = Types::new("github-labeler", Converts);
const LABELS: &[Sign] = &[Both(&Named(&["labels"]), &Holds(has_labels, "it lists names with a `color`"))];
const LABELS_TYPES: Types = Types::new("github-labels", Converts);

/// `- <<: *steps`, which stands for all the items of that list.
fn is_merge_of_list(item: Node<'_>) -> bool {
    let mut entries = item.children();
    let is_merge = entries.next().and_then(|entry| entry.key).is_some_and(is_merge_key);
    is_merge && entries.next().is_none() && item.as_child().is_some_and(|child| child.key.is_none())
}

fn has_labels(candidate: &Candidate<'_>) -> bool {
    sample(candidate.root, Kind::Sequence).any(|label| label.get("name").is_some() && label.get("color").is_some())
}

/// A pipeline or a template may have any name. No other tool has `- task: Name@2`, or `- job:` with `steps`.
fn has_azure_steps(candidate: &Candidate<'_>) -> bool {
    let items = |key: &str| sample(candidate.get(key), Kind::Sequence);
    let has = |item: Node<'_>, key: &str| item.get_within(16, key).is_some();
    let is_step = |step: Node<'_>| {
        has(step, "displayName") && ["script", "bash", "pwsh", "powershell"].iter().any(|key| has(step, key))
            || step.get_text("task").is_some_and(|task| task.contains('@'))
    };
    items("steps").any(is_step)
        || items("jobs").any(|job| has(job, "job") && has(job, "steps"))
        || items("stages").any(|stage| has(stage, "stage") && has(stage, "jobs"))
}
