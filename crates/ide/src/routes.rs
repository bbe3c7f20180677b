//! The paragraphs of a hover that tell where deployments take a scalar, and what it is in the end.

use std::sync::Arc;

use yamlens_deploy::graph::{self, Deployment, users_of};
use yamlens_deploy::rendered::Object;
use yamlens_model::file::File;
use yamlens_model::usage::Role;
use yamlens_model::value::{Content, Origin, Step, Substitution, Value, VariableSource, VariableUse};
use yamlens_model::wording::code;
use yamlens_workspace::FileId;

use super::Hover;

/// A longer list of routes is cut short.
const MAX_ROUTES: usize = 5;

pub(super) fn add_to(hover: &mut Hover, file: File<'_>, offset: usize) {
    let Some(path) = file.path.filter(|_| !file.usage().roles.is_empty()) else { return };
    if file.source.leaf_at(offset).is_none_or(|leaf| leaf.is_key()) {
        return;
    }
    let cursor = Cursor { file: FileId::new(path), offset, is_patch: file.usage().has(Role::Patch) };
    let mut routes: Vec<String> = Vec::new();
    for user in users_of(cursor.file, file.lookup).iter().filter(|user| user.deployment.transforms()) {
        let rendered = graph::rendered(&user.deployment, file.lookup);
        let fragments = rendered.fragments.iter().cloned().map(Object::new);
        for object in rendered.objects.iter().cloned().chain(fragments) {
            for route in object.value.descendants().filter_map(|value| cursor.route(value, &object, &user.deployment)) {
                if !routes.contains(&route) {
                    routes.push(route);
                }
            }
        }
    }
    for route in routes.iter().take(MAX_ROUTES) {
        hover.markdown += &format!("\n\nRoute: {route}");
    }
    if routes.len() > MAX_ROUTES {
        hover.markdown += &format!("\n\nIt has {} more routes.", routes.len() - MAX_ROUTES);
    }
}

struct Cursor {
    file: FileId,
    offset: usize,
    is_patch: bool,
}

impl Cursor {
    fn is_at(&self, value: &Value) -> bool {
        let Origin { file, span, .. } = &value.origin;
        let is_scalar = !matches!(value.content, Content::List(_) | Content::Map(_));
        is_scalar && *file == self.file && (span.start..=span.end).contains(&self.offset)
    }

    fn is_replaced_by(&self, value: &Value) -> bool {
        value
            .origin
            .steps()
            .any(|step| matches!(step, Step::Replaced(old) if self.is_at(old) || self.is_replaced_by(old)))
    }

    /// `None` if the value has nothing to do with the cursor, or simply is what is written there.
    fn route(&self, value: &Arc<Value>, object: &Object, deployment: &Deployment) -> Option<String> {
        if !self.is_at(value) {
            let route = || {
                format!("this file → {}, where a patch replaces it with {}.", deployment.described(), described(value))
            };
            return self.is_replaced_by(value).then(route);
        }
        let (deployment, end) = (deployment.described(), described(value));
        let name = object.name().map(|name| format!(" {}", code(name))).unwrap_or_default();
        let object = format!("the {}{name}", code(object.kind()));
        let mut why = "";
        for step in value.origin.steps() {
            match step {
                Step::Substituted(substitution) => return through_flux(substitution, value),
                Step::Copied(_) => return Some(format!("this file → {deployment}, which copies it into {object}.")),
                Step::Respelt(_) => return Some(format!("this file → {deployment}, which prints it as {end}.")),
                Step::InheritedQuotes => why = ", with the quotes of the value that it replaces",
                Step::MayInheritQuotes => why = ", or a string if the value that it replaces is quoted",
                _ => {}
            }
        }
        let is_patch = self.is_patch || value.origin.inside.is_some();
        is_patch.then(|| format!("this patch → {deployment} → {object}. It ends as {end}{why}."))
    }
}

/// "the number 8080", or "the string `web`".
fn described(value: &Value) -> String {
    match &value.content {
        Content::Unknown(_) => "a value that is not known".into(),
        Content::Null => "null".into(),
        Content::Bool(truth) => format!("the boolean {truth}"),
        Content::Number(_) => format!("the number {}", value.to_json()),
        Content::Text(text) => format!("the string {}", code(text)),
        Content::List(_) => "a list".into(),
        Content::Map(_) => "a mapping".into(),
    }
}

fn through_flux(substitution: &Substitution, value: &Value) -> Option<String> {
    let source = |VariableUse { name, source, .. }: &VariableUse| match source {
        VariableSource::Substitute => format!("{} from `substitute`", code(name)),
        VariableSource::ConfigMap(holder) => format!("{} from the ConfigMap {}", code(name), code(holder)),
        VariableSource::Secret(holder) => format!("{} from the Secret {}", code(name), code(holder)),
        VariableSource::Unseen => format!("{} from a source that is not at hand", code(name)),
        VariableSource::Default | VariableSource::Unset => format!("no {}", code(name)),
    };
    if substitution.variables.is_empty() || substitution.before.contains('\n') {
        return None;
    }
    let mut sources: Vec<String> = substitution.variables.iter().map(source).collect();
    sources.dedup();
    let (by, sources, end) = (code(&substitution.by), sources.join(", "), described(value));
    Some(format!("this file → Kustomize → the Flux Kustomization {by}, with {sources}. It ends as {end}."))
}
