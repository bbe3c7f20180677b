//! The values that the checked file gives to charts, whether it is a values file or declares releases.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use yamlens_model::file::File;
use yamlens_model::value::{Content, KeyNames, Loader, Origin, Reason, Value};
use yamlens_readers::{Reader, Value as Reading};
use yamlens_syntax::{Kind, Node};
use yamlens_workspace::FileId;

use super::declarations::{Declaration, Layer, declared_in};
use super::layout;
use super::parameters::Parameter;
use super::values::{self, overridden};
use crate::{ChartPart, Context};

/// A mapping of values.
pub struct Given<'a> {
    pub mapping: Node<'a>,
    /// `None` if it is not at hand.
    pub chart: Option<PathBuf>,
}

/// `context` is that of the file's first document.
pub fn given_in<'a>(file: File<'a>, context: &Context) -> Vec<Given<'a>> {
    let is_values = context.profile().chart_part == Some(ChartPart::Values);
    let is_named_so = file.nesting == 0 && file.path.is_some_and(layout::is_named_like_values);
    if is_values || (is_named_so && context.profile().reader.is_none()) {
        let chart = is_values.then(|| layout::chart_for_values(file)).flatten();
        let mappings = file.source.roots().filter(|root| root.kind() == Kind::Mapping);
        return mappings.map(|mapping| Given { mapping, chart: chart.clone() }).collect();
    }
    let mut given = Vec::new();
    for declaration in releases_in(file, context) {
        for layer in declaration.layers {
            if let Layer::Mapping(mapping) = layer {
                given.push(Given { mapping, chart: declaration.chart.clone() });
            }
        }
    }
    given
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct HasReleases;

/// The releases that the file declares. Those in a chart's templates are left out, since they are not yet whole.
pub fn releases_in<'a>(file: File<'a>, context: &Context) -> Vec<Declaration<'a>> {
    let is_manifest = file.nesting == 0 && context.profile().chart_part.is_none() && context.profile().is_yaml();
    let Some(path) = file.path.filter(|_| is_manifest) else { return Vec::new() };
    // Several rules ask after each keystroke, and most files have many documents and no release.
    if !*file.cached(&HasReleases, |file| !declared_in(file.source, path, file.lookup).is_empty()) {
        return Vec::new();
    }
    let mut declarations = declared_in(file.source, path, file.lookup);
    if let Some(chart) = &file.settings.chart {
        declarations.iter_mut().for_each(|declaration| declaration.chart = Some(chart.clone()));
    }
    declarations
}

/// The context of the document that holds a node.
pub fn context_at(node: Node<'_>, file: File<'_>) -> Option<Context> {
    Some(Context::around(file, file.source.segment_at(node.span().start)?))
}

impl<'a> Declaration<'a> {
    pub fn parameters(&self) -> impl Iterator<Item = Parameter<'a>> {
        self.layers.iter().filter_map(|layer| match layer {
            Layer::Parameter { item, is_text } => Parameter::of(*item, *is_text),
            _ => None,
        })
    }

    /// Its layers as one mapping, but for a block, which is checked as a file of its own.
    pub fn values(&self, path: &Path, reader: Reader, file: File<'_>) -> Arc<Value> {
        let mut loader = Loader::new(FileId::new(path), self.reader.unwrap_or(reader), KeyNames::AsKubectl);
        let empty = values::empty(path);
        let layers = self.layers.iter().filter_map(|layer| match layer {
            Layer::File(other) => Some(values::in_file(other.clone(), file.lookup)),
            Layer::Mapping(mapping) => Some(with_variables_as_text(&loader.load(*mapping))),
            Layer::Block(_) => None,
            Layer::Parameter { item, is_text } => nested(&Parameter::of(*item, *is_text)?, &empty),
        });
        let merged = layers.fold(empty.clone(), |earlier, later| overridden(&earlier, &later));
        empty.with_content(merged.content.clone())
    }
}

/// Flux fills in `${NAME}`, and Argo `{{name}}`, before Helm sees them.
pub fn has_variable(text: &str) -> bool {
    text.contains("${") || text.contains("{{")
}

/// A value with a variable is followed as the text that it is now, and nothing is reported about it. As an unknown,
/// it would hide all the values around it from a chart that asks for its type.
fn with_variables_as_text(value: &Arc<Value>) -> Arc<Value> {
    let content = match &value.content {
        Content::Unknown(_) => match value.spelling.as_deref().filter(|text| has_variable(text)) {
            Some(text) => {
                return Arc::new(Value { content: Content::Text(text.into()), spelling: None, ..(**value).clone() });
            }
            None => return value.clone(),
        },
        Content::List(items) => Content::List(items.iter().map(with_variables_as_text).collect()),
        Content::Map(entries) => {
            Content::Map(entries.iter().map(|(name, entry)| (name.clone(), with_variables_as_text(entry))).collect())
        }
        _ => return value.clone(),
    };
    value.with_content(content)
}

/// A parameter's value under all its keys. One that sets an item of a list makes that list unknown.
fn nested(parameter: &Parameter<'_>, empty: &Value) -> Option<Arc<Value>> {
    if parameter.keys.len() > yamlens_syntax::MAX_DEPTH {
        return None;
    }
    let content = match parameter.value {
        Some(Reading::Str) => Content::Text(parameter.node.text().into()),
        Some(Reading::Bool(truth)) => Content::Bool(truth),
        Some(Reading::Number(number)) => Content::Number(number),
        Some(Reading::Null) => Content::Null,
        _ => Content::Unknown(Reason::Placeholder),
    };
    let leaf = Value::new(content, Origin::new(empty.origin.file, parameter.node.span()));
    Some(parameter.keys.iter().rev().fold(leaf, |inner, key| match key {
        Some(key) => empty.with_content(Content::Map([(Arc::<str>::from(key.as_str()), inner)].into())),
        None => empty.with_content(Content::Unknown(Reason::NotModelled("a parameter for an item of a list"))),
    }))
}
