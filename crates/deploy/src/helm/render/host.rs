//! What the templates of one release can ask of Helm.

use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use typed_arena::Arena;
use yamlens_gotemplate::{Data, Host, Runtime, Template, Text, Value};
use yamlens_workspace::Lookup;

use super::Release;
use super::builtins;
use super::files::{self, FILES_TYPE};
use crate::helm::functions;
use crate::helm::inputs::{API_VERSIONS_TYPE, VALUES_TYPE};

pub(super) struct ReleaseHost<'a> {
    release: &'a Release,
    lookup: &'a Lookup<'a>,
    /// By names such as `shop/charts/db/templates/secret.yaml`.
    files: FxHashMap<&'a str, &'a Template>,
    definitions: FxHashMap<&'a str, &'a Template>,
    /// The texts that were given to `tpl`.
    texts: Arena<Template>,
}

impl<'a> ReleaseHost<'a> {
    /// Of two definitions with one name, the one in the later template counts.
    pub(super) fn new(
        release: &'a Release,
        templates: impl Iterator<Item = (&'a str, &'a Arc<Template>)>,
        lookup: &'a Lookup<'a>,
    ) -> Self {
        let (mut files, mut definitions) = (FxHashMap::default(), FxHashMap::default());
        for (file_name, template) in templates {
            files.insert(file_name, &**template);
            for name in template.defined_names() {
                if !definitions.contains_key(name) || !template.defines_as_empty(name) {
                    definitions.insert(name, &**template);
                }
            }
        }
        Self { release, lookup, files, definitions, texts: Arena::new() }
    }
}

impl Host for ReleaseHost<'_> {
    fn file_named(&self, name: &str) -> Option<&Template> {
        self.files.get(name).copied()
    }

    fn defining_template(&self, name: &str) -> Option<&Template> {
        self.definitions.get(name).copied()
    }

    fn parse_text(&self, text: &str) -> Option<&Template> {
        Some(self.texts.alloc(Template::parse(Path::new(""), text.into())))
    }

    fn value_function<'a>(&self, name: &str, arguments: &[Value<'a>], runtime: &mut Runtime<'a>) -> Option<Value<'a>> {
        if name == "semverCompare"
            && let Some((answer, is_certain)) = builtins::compare_assumed_release(arguments)
        {
            return Some(if is_certain { Data::Bool(answer).into() } else { Value::UNKNOWN });
        }
        functions::value_function(name, arguments, runtime)
    }

    fn text_function<'a>(&self, name: &str, arguments: &[Value<'a>], runtime: &mut Runtime<'a>) -> Option<Text<'a>> {
        functions::text_function(name, arguments, runtime)
    }

    fn guess(&self, name: &str, arguments: &[Value<'_>]) -> Option<bool> {
        match name {
            // A first install finds nothing, and nor does `helm template`.
            "lookup" => Some(false),
            "semverCompare" => builtins::compare_assumed_release(arguments).map(|(answer, _)| answer),
            _ => None,
        }
    }

    fn method<'a>(
        &self,
        receiver: &Value<'a>,
        name: &str,
        arguments: &[Value<'a>],
        runtime: &mut Runtime<'a>,
    ) -> Option<Value<'a>> {
        match (receiver.go_type?, name, arguments) {
            (FILES_TYPE, ..) => files::method(receiver, name, arguments, runtime),
            (API_VERSIONS_TYPE, "Has", [api]) => Some(builtins::has_api(api.as_str()?, self.release)),
            (VALUES_TYPE, "AsMap", []) => Some(Value { go_type: None, ..receiver.clone() }),
            (VALUES_TYPE, "YAML", []) => {
                let mut text = functions::text_function("toYaml", std::slice::from_ref(receiver), runtime)?;
                text.string.push('\n');
                Some(text.into())
            }
            (VALUES_TYPE, "Table" | "PathValue", [path]) => {
                Some(path.as_str()?.split('.').fold(receiver.clone(), |map, key| runtime.field(&map, key)))
            }
            _ => None,
        }
    }

    fn missing_field<'a>(&self, map: &Value<'a>, name: &str, runtime: &mut Runtime<'a>) -> Option<Value<'a>> {
        self.method(map, name, &[], runtime)
    }

    fn stop_if_cancelled(&self) {
        self.lookup.stop_if_cancelled();
    }
}
