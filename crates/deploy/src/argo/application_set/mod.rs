//! The Applications that an ApplicationSet makes.
//!
//! `generators` gives one set of parameters for each Application, and `template` fills them in. A generator that needs
//! a cluster or a server gives one open set, in which any parameter may exist and is unknown. So an Application is made
//! even then, and only what rests on those parameters is unknown in it.

mod generators;
mod git;
mod go_template;
mod parameters;
mod template;

use std::sync::Arc;

use yamlens_model::usage::Role;
use yamlens_model::value::{Reason, Value};

use super::source::merge_patched;
use crate::edit;
use crate::index::Input;
use crate::nested_text;
use crate::rendered::{Gap, Object, Rendered};
use crate::tool::{Declared, Tool};
use generators::Generators;
use parameters::Parameters;
use template::Filler;

/// How many Applications one set may make.
const MAX_APPLICATIONS: usize = 2_000;

pub struct ApplicationSet;

impl Tool for ApplicationSet {
    fn label(&self) -> &'static str {
        "ApplicationSet"
    }

    fn declares(&self, object: &Object) -> bool {
        object.kind() == "ApplicationSet" && object.api_version() == super::API_VERSION
    }

    fn inputs(&self, declared: &Declared<'_>) -> Vec<Input> {
        let mut generators = Generators::new(declared);
        for generator in declared.object.value.items_at("spec/generators") {
            generators.run(generator);
        }
        generators.files.into_iter().map(|file| Input { file, role: Role::Declaration }).collect()
    }

    fn generates_declarations(&self) -> bool {
        true
    }

    fn build(&self, declared: &Declared<'_>) -> Arc<Rendered> {
        let set = &declared.object.value;
        let Some(template) = set.at("spec/template") else { return Arc::default() };
        // The API server refuses such a set, which has a finding of its own.
        if template.entries().is_some_and(|entries| !entries.contains_key("spec")) && set.at("spec/spec").is_some() {
            return Arc::default();
        }
        let mut generators = Generators::new(declared);
        let mut rendered = Rendered::default();
        let is_unknown = |value: &&Arc<Value>| edit::reason(value).is_some();
        for generator in set.items_at("spec/generators").iter().chain(set.at("spec/generators").filter(is_unknown)) {
            let own = generator.entries().into_iter().flatten().find_map(|(_, settings)| settings.at("template"));
            let template = own.map_or_else(|| template.clone(), |own| overlaid(template, own));
            for parameters in generators.run(generator) {
                declared.lookup.stop_if_cancelled();
                if rendered.objects.len() == MAX_APPLICATIONS {
                    let subject = "the number of Applications".into();
                    rendered.gaps.push(Gap { at: generator.origin.range(), subject, reason: Reason::TooLarge });
                    break;
                }
                let mut filler = Filler::new(set, &parameters);
                rendered.objects.push(application(&template, &parameters, &mut filler, declared));
                rendered.failures.append(&mut filler.failures);
            }
        }
        rendered.extend(&generators.notes);
        Arc::new(rendered)
    }
}

/// A generator's own template wins wherever it is not empty.
fn overlaid(template: &Arc<Value>, own: &Arc<Value>) -> Arc<Value> {
    let Some(entries) = own.entries().filter(|_| template.entries().is_some()) else {
        return if edit::is_empty(own) || own.text() == Some("") { template.clone() } else { own.clone() };
    };
    let mut merged = template.clone();
    for (key, value) in entries {
        edit::set(&mut merged, &[key], template.get(key).map_or_else(|| value.clone(), |old| overlaid(old, value)));
    }
    merged
}

fn application(
    template: &Arc<Value>,
    parameters: &Parameters,
    filler: &mut Filler<'_>,
    declared: &Declared<'_>,
) -> Object {
    let set = &declared.object.value;
    let mut application = Object { value: filler.fill(template), doubt: declared.object.doubt };
    filler.check_names(&application.value, template);
    if let Some(patch) = set.at("spec/templatePatch") {
        let changes = nested_text::load(&filler.fill(patch), declared.lookup);
        // Most patches only switch a sync policy, which has no bearing on what is deployed.
        if changes.unknown_part.is_none() {
            application.value = merge_patched(&application.value, &changes.value);
        } else if edit::written(patch).contains("source") || edit::written(patch).contains("destination") {
            application.doubt = parameters.open_because.or(changes.unknown_part);
        }
    }
    let value = &mut application.value;
    edit::set(value, &["apiVersion"], edit::text(super::API_VERSION, &template.origin));
    edit::set(value, &["kind"], edit::text("Application", &template.origin));
    match set.at("metadata/namespace") {
        Some(namespace) => edit::set(value, &["metadata", "namespace"], namespace.clone()),
        None => edit::remove(value, &["metadata", "namespace"]),
    }
    application
}
