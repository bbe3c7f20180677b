//! What Helm adds to Go's templates: the built-in objects, one set of named templates, and a few functions.

use yamlens_gotemplate::{Children, Data, Host, Runtime, Template, Text, Value, ValueId};
use yamlens_syntax::Kind;
use yamlens_workspace::Lookup;

use super::capabilities;
use super::functions::{self, Notation};
use super::inputs::{CHART, Inputs, VALUES};
use super::templates::Library;

/// The name that `helm template` gives a release.
pub(super) const RELEASE_NAME: &str = "release-name";

pub(super) struct Helm<'a> {
    pub inputs: &'a Inputs,
    pub library: &'a Library,
    pub lookup: &'a Lookup<'a>,
}

fn named<'a, const N: usize>(entries: [(&str, Value<'a>); N]) -> Children<'a> {
    entries.into_iter().map(|(name, value)| (name.into(), value)).collect()
}

impl Host for Helm<'_> {
    fn top<'a>(&'a self, runtime: &mut Runtime<'a>) -> Value<'a> {
        // This is the release that `helm template` assumes.
        let release = named([
            ("Name", Text::new(RELEASE_NAME).into()),
            ("Namespace", Text::new("default").into()),
            ("Service", Text::new("Helm").into()),
            ("Revision", Data::Int(1).into()),
            ("IsInstall", Data::Bool(true).into()),
            ("IsUpgrade", Data::Bool(false).into()),
        ]);
        let objects = named([
            (VALUES, runtime.root(VALUES, &*self.inputs.values)),
            (CHART, runtime.root(CHART, &*self.inputs.chart)),
            ("Release", runtime.new_map(release)),
            ("Capabilities", capabilities::capabilities(runtime)),
            ("Files", Value::UNKNOWN),
            ("Subcharts", Value::UNKNOWN),
            ("Template", Value::UNKNOWN),
        ]);
        runtime.new_map(objects)
    }

    fn defining_template(&self, name: &str) -> Option<&Template> {
        self.library.get(name).map(|template| &**template)
    }

    fn value_function<'a>(&self, name: &str, arguments: &[Value<'a>], runtime: &mut Runtime<'a>) -> Option<Value<'a>> {
        match (name, arguments) {
            // Whoever installs the chart has to give a value, and we cannot know which.
            ("required", [_, given]) if given.is_nil() || given.as_str() == Some("") => Some(given.made_unknown()),
            ("required", [_, given]) => Some(given.clone()),
            ("semverCompare", [constraint, version]) => {
                Some(Data::Bool(capabilities::compare_version(constraint.as_str()?, version)?).into())
            }
            ("fromYaml", [text]) => functions::from_yaml(text.as_text()?, Kind::Mapping, runtime),
            ("fromYamlArray", [text]) => functions::from_yaml(text.as_text()?, Kind::Sequence, runtime),
            _ => None,
        }
    }

    fn text_function<'a>(&self, name: &str, arguments: &[Value<'a>], runtime: &mut Runtime<'a>) -> Option<Text<'a>> {
        match (name, arguments) {
            ("toYaml" | "mustToYaml", [subject]) => functions::serialise(subject, Notation::Yaml, runtime),
            ("toYamlPretty", [subject]) => functions::serialise(subject, Notation::PrettyYaml, runtime),
            ("toJson" | "mustToJson" | "toRawJson" | "mustToRawJson", [subject]) => {
                functions::serialise(subject, Notation::Json, runtime)
            }
            ("tpl", [subject, _]) => {
                // The actions in it stay as they are, and so become holes.
                let text = subject.as_string_argument()?;
                Some(Text { is_vague: text.is_vague || text.string.contains("{{"), ..text })
            }
            _ => None,
        }
    }

    fn method<'a>(&self, fields: &[Box<str>], arguments: &[Value<'a>]) -> Option<Value<'a>> {
        let ([.., holder, method], [name]) = (fields, arguments) else { return None };
        let is_has = **holder == *"APIVersions" && **method == *"Has";
        Some(Data::Bool(capabilities::has_api(name.as_str().filter(|_| is_has)?)?).into())
    }

    fn ignores_spelling(&self, name: &str, arguments: &[Value<'_>]) -> bool {
        match (name, arguments) {
            ("required" | "toYaml" | "toJson" | "tpl", _) => true,
            // Nearly every chart asks whether the release's name holds its own. No plain word is a part of that name.
            ("contains", [_, whole]) => whole.origin.is_none() && whole.as_str() == Some(RELEASE_NAME),
            _ => false,
        }
    }

    fn missing_field<'a>(&self, map: &Value<'a>, name: &str) -> Option<Value<'a>> {
        let is_root = |root: &str| map.collection_id() == Some(ValueId::root(root));
        if name == "AsMap" && is_root(VALUES) {
            return Some(map.clone());
        }
        // `.Chart` has more fields than are modelled.
        is_root(CHART).then_some(Value::UNKNOWN)
    }

    fn runs_template(&self, name: &str) -> bool {
        name == "tpl"
    }

    fn names_file(&self, name: &str) -> bool {
        name.contains('/') && [".yaml", ".yml", ".tpl", ".txt"].iter().any(|ending| name.ends_with(ending))
    }

    fn drops_null_entries(&self) -> bool {
        true
    }

    fn stop_if_cancelled(&self) {
        self.lookup.stop_if_cancelled();
    }
}
