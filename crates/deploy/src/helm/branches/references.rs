//! What a template refers to that is not there, with all that could explain it away.

use std::path::Path;
use std::sync::Arc;

use yamlens_consumers::chart::dependencies::{Dependencies, SubchartFolders, missing_keys, unfollowed_keys};
use yamlens_consumers::chart::installers::is_given_at_install;
use yamlens_consumers::chart::layout::{self, CHART_FILE, VALUES_FILE};
use yamlens_consumers::chart::values;
use yamlens_gotemplate::{Failure, FailureKind, Reads, Selector, ValueId};
use yamlens_model::value::Value;
use yamlens_workspace::{Lookup, Query};

use crate::helm::inputs::VALUES;
use crate::helm::templates::Templates;

const HELMFILES: [&str; 4] = ["helmfile.yaml", "helmfile.yml", "helmfile.yaml.gotmpl", "helmfile.d"];
const MAX_LEVELS_TO_HELMFILE: usize = 4;

/// A value that a template asks for in vain, or that it cannot use.
pub struct BadReference<'a> {
    pub failure: &'a Failure,
    /// `.Values.image`.
    pub path: String,
    /// Its last key. An item of a list has an empty one.
    pub name: &'a str,
    /// What stands there, if anything does.
    pub value: Option<&'a Value>,
    /// The mapping in which it was looked for.
    pub holder: &'a Value,
    /// The field that was then taken of it, which stops Helm.
    pub field: Option<&'a str>,
    /// The function that was then given it, and the type that this function takes.
    pub refusal: Option<(&'a str, &'static str)>,
}

impl BadReference<'_> {
    /// Whether it is the text `false`, which a condition takes for true.
    pub fn is_false_as_text(&self) -> bool {
        matches!(self.failure.kind, FailureKind::FalseAsText(_))
    }
}

/// The failures that concern `.Values`, unless a chart that cannot be seen may supply the value.
pub(super) fn bad_references<'a>(
    failures: impl Iterator<Item = &'a Failure>,
    reads: &'a Reads,
    value_at: impl Fn(usize) -> Option<&'a Value>,
    chart: &Path,
    lookup: &Lookup<'_>,
) -> Vec<BadReference<'a>> {
    let reference = |failure: &'a Failure, input: ValueId, field: Option<&'a str>| {
        let position = reads.position(input)?;
        let read = &reads.all()[position];
        let name = if let Selector::Name(name) = &read.selector { name } else { "" };
        let (path, value, holder) = (reads.path(input), value_at(position), value_at(read.parent?)?);
        let top_key = path.strip_prefix('.')?.strip_prefix(VALUES)?.split(['.', '[']).nth(1)?;
        let may_be_supplied = || top_key == "global" || unfollowed_keys(chart, lookup).iter().any(|key| key == top_key);
        if value.is_none() && may_be_supplied() {
            return None;
        }
        Some(BadReference { failure, path, name, value, holder, field, refusal: None })
    };
    let references = failures.filter_map(|failure| match &failure.kind {
        FailureKind::MissingInput(input) | FailureKind::FalseAsText(input) => reference(failure, *input, None),
        FailureKind::NoFields { input, field, .. } => reference(failure, (*input)?, Some(&**field)),
        FailureKind::WrongArgument { input, function, wanted, .. } => {
            Some(BadReference { refusal: Some((function, wanted)), ..reference(failure, (*input)?, None)? })
        }
        _ => None,
    });
    references.collect()
}

/// What the rest of a chart has to say about a name that one template does not find.
pub struct Surroundings<'a> {
    pub chart: &'a Path,
    pub lookup: &'a Lookup<'a>,
}

impl Surroundings<'_> {
    /// Whether every file that could define a named template has been read.
    pub fn has_all_templates(&self) -> bool {
        let outermost = layout::outermost_chart(self.chart, self.lookup);
        // A chart that takes this one in by a `file://` path lends it its own templates.
        let takes_it_in = |above: &Path| {
            self.lookup.exists(&above.join(CHART_FILE))
                && Dependencies::of(above, self.lookup).in_folder(outermost).next().is_some()
        };
        *self.lookup.get(&IsAllAtHand(outermost.into())) && !outermost.ancestors().skip(1).any(takes_it_in)
    }

    /// Whether a template's name begins with that of the chart, as those that the chart defines itself do.
    pub fn is_own_name(&self, template: &str) -> bool {
        let description = values::in_file(self.chart.join(CHART_FILE), self.lookup);
        description.get("name").and_then(|name| values::printed(name)).as_deref() == template.split('.').next()
    }

    /// Whether any template names this key.
    pub fn reads_key(&self, key: &str) -> bool {
        let is_lead = |before: &str| before.ends_with(['.', '"']);
        self.any_template(|text| places_of_word(key, text).any(|at| is_lead(&text[..at])))
    }

    /// Whether values.yaml has this key anywhere, if only in a comment.
    pub fn documents_key(&self, key: &str) -> bool {
        let text = self.lookup.read(&self.chart.join(VALUES_FILE)).unwrap_or_default();
        places_of_word(key, &text).any(|at| text[at + key.len()..].starts_with(':'))
    }

    /// Whether a value such as `.Values.image` may come from the installer, or from a template that writes to `.Values`.
    pub fn may_be_given_elsewhere(&self, path: &str) -> bool {
        let keys: Vec<&str> = path.split('.').skip(2).collect();
        !missing_keys(self.chart, self.lookup).is_empty()
            || self.expects_values()
            || is_given_at_install(&keys, self.chart, self.lookup)
            // Any values file may replace a list.
            || (path.contains('[') && !layout::override_files(self.chart, self.lookup).is_empty())
            || self.any_template(|text| written_paths(text).any(|written| path.starts_with(written)))
    }

    /// Whether a template adds a key of this name to a mapping. All templates share their values.
    pub fn sets_key(&self, key: &str) -> bool {
        let quoted = format!("\"{key}\"");
        let names_it = |arguments: &str| arguments.split_whitespace().nth(1) == Some(&quoted);
        self.any_template(|text| text.split("set ").skip(1).any(names_it))
    }

    /// Whether the chart is plainly not meant to be installed as it is: it has no defaults, or a helmfile installs it.
    pub fn expects_values(&self) -> bool {
        let defaults = values::in_file(self.chart.join(VALUES_FILE), self.lookup);
        let has_helmfile = |folder: &Path| HELMFILES.iter().any(|name| self.lookup.exists(&folder.join(name)));
        defaults.entries().is_none_or(|entries| entries.is_empty())
            || self.chart.ancestors().take(MAX_LEVELS_TO_HELMFILE).any(has_helmfile)
    }

    fn any_template(&self, test: impl Fn(&str) -> bool) -> bool {
        let templates = Templates::of(self.chart, self.lookup);
        templates.manifests.iter().chain(&templates.others).any(|template| test(&template.text))
    }
}

/// The paths of the values that a template hands to `set` or `merge` as their target.
fn written_paths(text: &str) -> impl Iterator<Item = &str> {
    let calls = ["set ", "erge ", "Overwrite "].into_iter().flat_map(|function| text.split(function).skip(1));
    let targets = calls.filter_map(|arguments| arguments.split([' ', ')']).next());
    targets.filter_map(|target| match target.find(".Values") {
        Some(start) => Some(&target[start..]),
        None => matches!(target, "." | "$").then_some(".Values"),
    })
}

fn places_of_word<'a>(word: &'a str, text: &'a str) -> impl Iterator<Item = usize> + 'a {
    let is_word_part = |c: char| c.is_alphanumeric() || c == '_';
    let starts = text.match_indices(word).map(|(at, _)| at);
    starts.filter(move |at| !text[..*at].ends_with(is_word_part) && !text[at + word.len()..].starts_with(is_word_part))
}

/// Whether all of a chart's subcharts are there to be read, and theirs too.
#[derive(Clone, PartialEq, Eq, Hash)]
struct IsAllAtHand(Arc<Path>);

impl Query for IsAllAtHand {
    type Value = bool;

    fn compute(&self, lookup: &Lookup<'_>) -> bool {
        let is_readable =
            |folder: &Arc<Path>| lookup.exists(&folder.join(CHART_FILE)) && *lookup.get(&Self(folder.clone()));
        let templates = self.0.join("templates");
        missing_keys(&self.0, lookup).is_empty()
            && !lookup.list(&templates, true).iter().any(|template| lookup.is_outside(template))
            && !Dependencies::of(&self.0, lookup).all.iter().any(|dependency| dependency.is_presumed)
            && lookup.get(&SubchartFolders(self.0.to_path_buf())).iter().all(is_readable)
    }
}
