//! The paragraphs of a hover that tell where deployments take a scalar, and what it is in the end.

use std::sync::Arc;

use yamlens_deploy::graph::{self, Deployment, users_of};
use yamlens_deploy::rendered::Object;
use yamlens_model::file::File;
use yamlens_model::usage::Role;
use yamlens_model::value::{Content, Origin, Step, Substitution, Value, VariableSource, VariableUse};
use yamlens_model::wording::{code, listed};
use yamlens_workspace::FileId;

/// A longer list of routes, or of the deployments on one route, is cut short.
const MAX_LISTED: usize = 4;

/// The routes of one scalar. Those that differ only in their deployment are one.
#[derive(Default)]
pub(super) struct Routes(Vec<(Route, Vec<String>)>);

/// It reads "`start` → the deployment`rest`".
#[derive(PartialEq)]
struct Route {
    start: &'static str,
    rest: String,
    /// What the scalar is once Flux has substituted its variables, if it does and that is known.
    substituted: Option<String>,
}

impl Routes {
    pub(super) fn at(file: File<'_>, offset: usize) -> Self {
        let mut routes = Self::default();
        let Some(path) = file.path.filter(|_| !file.usage().roles.is_empty()) else { return routes };
        if file.source.leaf_at(offset).is_none_or(|leaf| leaf.is_key()) {
            return routes;
        }
        let cursor = Cursor { file: FileId::new(path), offset, is_patch: file.usage().has(Role::Patch) };
        for user in users_of(cursor.file, file.lookup).iter().filter(|user| user.deployment.transforms()) {
            let rendered = graph::rendered(&user.deployment, file.lookup);
            let fragments = rendered.fragments.iter().cloned().map(Object::new);
            for object in rendered.objects.iter().cloned().chain(fragments) {
                let found = object.value.descendants().filter_map(|it| cursor.route(it, &object, &user.deployment));
                found.for_each(|(route, deployment)| routes.add(route, deployment));
            }
        }
        routes
    }

    fn add(&mut self, route: Route, deployment: String) {
        match self.0.iter_mut().find(|(known, _)| *known == route) {
            Some((_, deployments)) if deployments.contains(&deployment) => {}
            Some((_, deployments)) => deployments.push(deployment),
            None => self.0.push((route, vec![deployment])),
        }
    }

    /// "**the number 80** or **the number 443**", if every route substitutes the scalar and its result is known.
    pub(super) fn substituted(&self) -> Option<String> {
        let mut results = Vec::new();
        for (route, _) in &self.0 {
            let result = format!("**{}**", route.substituted.as_ref()?);
            if !results.contains(&result) {
                results.push(result);
            }
        }
        (!results.is_empty()).then(|| cut_short(results))
    }

    pub(super) fn paragraphs(self) -> String {
        let more = self.0.len().saturating_sub(MAX_LISTED);
        let mut text = String::new();
        for (Route { start, rest, .. }, deployments) in self.0.into_iter().take(MAX_LISTED) {
            text += &format!("\n\nRoute: {start} → {}{rest}", cut_short(deployments));
        }
        if more > 0 {
            text += &format!("\n\nIt has {more} more {}.", if more == 1 { "route" } else { "routes" });
        }
        text
    }
}

fn cut_short(mut items: Vec<String>) -> String {
    if items.len() > MAX_LISTED {
        let more = items.split_off(MAX_LISTED - 1).len();
        items.push(format!("{more} others"));
    }
    listed(&items, "or")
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

    /// With the name of its deployment. `None` if the value has nothing to do with the cursor, or simply is what is
    /// written there.
    fn route(&self, value: &Arc<Value>, object: &Object, deployment: &Deployment) -> Option<(Route, String)> {
        let route = |start, rest| Some((Route { start, rest, substituted: None }, deployment.described()));
        if !self.is_at(value) {
            if !self.is_replaced_by(value) {
                return None;
            }
            return route("this file", format!(", where a patch replaces it with {}.", described(value)));
        }
        let end = described(value);
        let name = object.name().map(|name| format!(" {}", code(name))).unwrap_or_default();
        let object = format!("the {}{name}", code(object.kind()));
        let mut why = "";
        for step in value.origin.steps() {
            match step {
                Step::Substituted(substitution) => return through_flux(substitution, value),
                Step::Copied(_) => return route("this file", format!(", which copies it into {object}.")),
                Step::Respelt(_) => return route("this file", format!(", which prints it as {end}.")),
                Step::InheritedQuotes => why = ", with the quotes of the value that it replaces",
                Step::MayInheritQuotes => why = ", or a string if the value that it replaces is quoted",
                _ => {}
            }
        }
        if !self.is_patch && value.origin.inside.is_none() {
            return None;
        }
        route("this patch", format!(" → {object}. It ends as {end}{why}."))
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

fn through_flux(substitution: &Substitution, value: &Value) -> Option<(Route, String)> {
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
    let rest = format!(", with {}. It ends as {}.", sources.join(", "), described(value));
    let is_known = !matches!(value.content, Content::Unknown(_));
    let route = Route { start: "this file → Kustomize", rest, substituted: is_known.then(|| described(value)) };
    Some((route, format!("the Flux Kustomization {}", code(&substitution.by))))
}
