//! `buildMetadata`: the labels and annotations in which Kustomize tells about the build.

use std::path::Path;
use std::sync::Arc;

use yamlens_model::value::{Reason, Value};
use yamlens_workspace::relative_text;

use super::resources::Source;
use crate::edit::{self, written};

/// Adds what one item of `buildMetadata` asks for. `top` is the folder that is built.
pub(super) fn add(object: &mut Arc<Value>, option: &Value, source: Source, top: &Path) {
    let unknown = |what| edit::unknown(Reason::NotModelled(what), &option.origin);
    let (field, key, value) = match written(option) {
        "managedByLabel" => ("labels", "app.kubernetes.io/managed-by", unknown("the version of Kustomize")),
        "transformerAnnotations" => {
            ("annotations", "alpha.config.kubernetes.io/transformations", unknown("Kustomize's log of its steps"))
        }
        "originAnnotations" => {
            let text = match source {
                Source::File(file) => Some(format!("path: {}\n", relative_text(top, &file))),
                Source::Generator(generator, file) => {
                    let (file, kind) = (relative_text(top, &file), generator.kind());
                    Some(format!(
                        "configuredIn: {file}\nconfiguredBy:\n  apiVersion: builtin\n  kind: {kind}Generator\n"
                    ))
                }
                Source::Plugin | Source::Chart => None,
            };
            let value =
                text.map_or_else(|| unknown("Kustomize's name for a generator"), |it| edit::text(&it, &option.origin));
            ("annotations", "config.kubernetes.io/origin", value)
        }
        _ => return,
    };
    edit::set(object, &["metadata", field, key], value);
}
