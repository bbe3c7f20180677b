//! GitLab CI configuration, which Ruby's Psych reads. Variables become strings.

use yamlens_readers::Reader;
use yamlens_schema::Accepts;
use yamlens_syntax::Kind;

use crate::consumers::Scalar;
use crate::consumers::idioms::is_boolean_word_in_place;
use crate::consumers::recognition::{Candidate, sample};
use crate::consumers::{Consumer, Idiom, Profile};
use crate::model::expectation::{Expectation, Otherwise};
use crate::model::path::Path;

/// Unlike variables, these are not turned into strings.
const STRING_FIELDS: [&str; 9] = [
    "*/script",
    "*/script/*",
    "*/before_script/*",
    "*/after_script/*",
    "before_script/*",
    "after_script/*",
    "*/stage",
    "stages/*",
    "*/tags/*",
];

pub(super) struct GitLabCi;

impl Consumer for GitLabCi {
    fn profile(&self) -> &'static Profile {
        const {
            let profile = Profile::new("gitlab-ci", "GitLab CI", Some(Reader::Psych));
            &Profile { types_by_path: true, prints_point_zero: true, ..profile }
        }
    }

    fn recognise(&self, candidate: &Candidate<'_>) -> Option<String> {
        if candidate.stem().ends_with("gitlab-ci") {
            return Some("it has that file name".into());
        }
        if candidate.folders().take(2).eq(["ci", ".gitlab"]) {
            return Some("it is in `.gitlab/ci`".into());
        }
        let in_folder = || candidate.folders().take(3).any(|name| name == ".gitlab" || name == ".gitlab-ci");
        let is_job =
            |job: yamlens_syntax::Node<'_>| job.get("script").is_some() && (job.get("stage").is_some() || in_folder());
        sample(candidate.root, Kind::Mapping).any(is_job).then(|| "it has jobs with a `script`".into())
    }

    fn expectation(&self, path: Path<'_>, _declared: Option<Accepts>) -> Option<Expectation> {
        let is_variable = path.matches("**/variables/*")
            || path.matches("**/variables/*/value")
            || path.matches("**/variables/*/options/*");
        if is_variable || path.keys().rev().skip(1).take(2).eq(["matrix", "parallel"]) {
            return Some(Expectation::TEXT);
        }
        if STRING_FIELDS.iter().any(|pattern| path.matches(pattern)) {
            return Some(Expectation::new(Accepts::STRING, Otherwise::RejectedBy("GitLab")));
        }
        match path.last_key() {
            "allow_failure" | "interruptible" | "untracked" | "optional" => {
                Some(Expectation::new(Accepts::BOOLEAN, Otherwise::Converted))
            }
            _ => None,
        }
    }

    fn idiom(&self, scalar: &Scalar<'_>) -> Option<Idiom> {
        is_boolean_word_in_place(scalar).then_some(Idiom::Customary)
    }
}
