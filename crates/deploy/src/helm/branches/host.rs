//! What Helm adds to Go's templates: the built-in objects, one set of named templates, and a few functions.

use yamlens_gotemplate::{Data, Host, Runtime, Template, Text, Value, ValueId};
use yamlens_workspace::Lookup;

use super::capabilities;
use crate::helm::DEFAULT_RELEASE_NAME;
use crate::helm::functions;
use crate::helm::inputs::{API_VERSIONS_TYPE, CHART, Inputs, VALUES, VALUES_TYPE};
use crate::helm::templates::Library;
use crate::helm::top_objects;

#[derive(Clone, Copy)]
pub(super) struct Helm<'a> {
    pub inputs: &'a Inputs,
    pub library: &'a Library,
    pub lookup: &'a Lookup<'a>,
}

impl Host for Helm<'_> {
    fn top<'a>(&'a self, runtime: &mut Runtime<'a>) -> Value<'a> {
        let objects = [
            (VALUES, runtime.root(VALUES, &*self.inputs.values).typed(VALUES_TYPE)),
            (CHART, runtime.root(CHART, &*self.inputs.chart)),
            // This is the release that `helm template` assumes.
            ("Release", top_objects::release(DEFAULT_RELEASE_NAME, "default", runtime)),
            ("Capabilities", capabilities::capabilities(runtime)),
            ("Files", Value::UNKNOWN),
            ("Subcharts", Value::UNKNOWN),
            ("Template", Value::UNKNOWN),
        ];
        top_objects::mapping(objects, runtime)
    }

    fn defining_template(&self, name: &str) -> Option<&Template> {
        self.library.get(name).map(|template| &**template)
    }

    fn value_function<'a>(&self, name: &str, arguments: &[Value<'a>], runtime: &mut Runtime<'a>) -> Option<Value<'a>> {
        if let ("semverCompare", [constraint, version]) = (name, arguments) {
            let truth = capabilities::compare_version(constraint.as_str()?, version)?;
            return Some(Value::derived(Data::Bool(truth), Some(capabilities::version_id())));
        }
        functions::value_function(name, arguments, runtime)
    }

    fn text_function<'a>(&self, name: &str, arguments: &[Value<'a>], runtime: &mut Runtime<'a>) -> Option<Text<'a>> {
        functions::text_function(name, arguments, runtime)
    }

    fn method<'a>(
        &self,
        receiver: &Value<'a>,
        name: &str,
        arguments: &[Value<'a>],
        _: &mut Runtime<'a>,
    ) -> Option<Value<'a>> {
        let (Some(API_VERSIONS_TYPE), "Has", [api]) = (receiver.go_type, name, arguments) else { return None };
        Some(Data::Bool(capabilities::has_api(api.as_str()?)?).into())
    }

    fn ignores_spelling(&self, name: &str, arguments: &[Value<'_>]) -> bool {
        match (name, arguments) {
            ("required" | "toYaml" | "toJson" | "tpl", _) => true,
            // Nearly every chart asks whether the release's name holds its own. No plain word is a part of that name.
            ("contains", [_, whole]) => whole.origin.is_none() && whole.as_str() == Some(DEFAULT_RELEASE_NAME),
            _ => false,
        }
    }

    fn missing_field<'a>(&self, map: &Value<'a>, name: &str, _: &mut Runtime<'a>) -> Option<Value<'a>> {
        let is_root = |root: &str| map.collection_id() == Some(ValueId::root(root));
        if name == "AsMap" && is_root(VALUES) {
            return Some(Value { go_type: None, ..map.clone() });
        }
        // `.Chart` has more fields than are modelled.
        is_root(CHART).then_some(Value::UNKNOWN)
    }

    fn is_constant(&self, input: ValueId) -> bool {
        input == capabilities::version_id()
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
