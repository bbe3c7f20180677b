//! What a reference can name: an object, with its labels and its keys or ports.

use std::sync::Arc;

use yamlens_model::value::Value;
use yamlens_workspace::FileId;

use super::kinds::{self, CONFIG_MAP, GATEWAY, Kind, POD, SECRET, SERVICE};
use super::makers;
use super::name::{Name, Written};
use super::path::{CONTAINERS, is_hidden, is_in_group, pod_template, values_at};
use crate::rendered::Object;

#[derive(Clone, Debug, PartialEq)]
pub struct Target {
    pub kind: &'static Kind,
    /// Any, if it is left to whoever applies the object, or if the kind has none.
    pub namespace: Name,
    /// Pods go by the name of their workload.
    pub name: Written,
    /// The object itself, or its maker: the ExternalSecret of a Secret, or the Deployment of a pod.
    pub object: Object,
    /// Each is a mapping's key and value. `None` if they are not known.
    pub labels: Option<Vec<(Arc<str>, Written)>>,
    pub members: Members,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MemberKind {
    Key,
    /// A port by its number, or, in a reference, by its number or its name.
    Port,
    PortName,
    Listener,
    Variable,
    /// A source of an Application, by its `ref`.
    Source,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Member {
    pub kind: MemberKind,
    pub name: Written,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Members {
    pub all: Vec<Member>,
    /// The target has no others.
    pub is_complete: bool,
}

impl MemberKind {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Key => "key",
            Self::Port | Self::PortName => "port",
            Self::Listener => "listener",
            Self::Variable => "variable",
            Self::Source => "source with the `ref`",
        }
    }
}

impl Members {
    pub(crate) fn complete() -> Self {
        Self { all: Vec::new(), is_complete: true }
    }

    /// Those that a reference to a member of this kind can name.
    pub fn of_kind(&self, kind: MemberKind) -> impl Iterator<Item = &Member> {
        let takes_names = kind == MemberKind::Port;
        self.all.iter().filter(move |it| it.kind == kind || (takes_names && it.kind == MemberKind::PortName))
    }

    pub fn find(&self, kind: MemberKind, name: &Name) -> Option<&Member> {
        self.of_kind(kind).find(|member| member.name.name.fits(name))
    }

    pub(crate) fn add_keys(&mut self, start: &Arc<Value>, path: &str) {
        self.is_complete &= !is_hidden(start, path);
        for map in values_at(start, path) {
            self.is_complete &= map.entries().is_some();
            let keys = map.entries().into_iter().flatten().map(|(key, value)| Written::key(key, value));
            self.all.extend(keys.map(|name| Member { kind: MemberKind::Key, name }));
        }
    }

    pub(crate) fn add_values(&mut self, kind: MemberKind, start: &Arc<Value>, path: &str) {
        self.is_complete &= !is_hidden(start, path);
        self.all.extend(values_at(start, path).into_iter().map(|value| Member { kind, name: Written::whole(value) }));
    }

    pub(crate) fn add_container_ports(&mut self, container: &Arc<Value>) {
        self.add_values(MemberKind::PortName, container, "ports[]/name");
        self.add_values(MemberKind::Port, container, "ports[]/containerPort");
    }
}

impl Target {
    /// Neither its labels nor its members are known.
    pub(crate) fn new(kind: &'static Kind, name: Written, object: &Object) -> Self {
        let namespace = if kind.is_namespaced { namespace_of(object) } else { Name::any() };
        Self { kind, namespace, name, object: object.clone(), labels: None, members: Members::default() }
    }

    /// The object itself, its pods, and what it has a controller make.
    pub(crate) fn all_of(object: &Object) -> Vec<Self> {
        let mut targets = makers::made_by(object);
        if let Some(name) = object.value.at("metadata/name").or(object.value.at("metadata/generateName")) {
            let kind = Kind::named(object.kind()).filter(|kind| *kind != POD && is_in_group(object, kind.group));
            targets.extend(kind.map(|kind| Self::itself(kind, name, object)));
            let template = pod_template(object).filter(|_| !is_helm_test(object));
            targets.extend(template.map(|template| Self::pods(template, name, object)));
        }
        for target in &mut targets {
            makers::follow_annotations(target, object);
            if object.doubt.is_some() {
                (target.labels, target.members.is_complete) = (None, false);
            }
        }
        targets
    }

    fn itself(kind: &'static Kind, name: &Arc<Value>, object: &Object) -> Self {
        let (value, mut members) = (&object.value, Members::complete());
        if kind == CONFIG_MAP || kind == SECRET {
            members.add_keys(value, "data|stringData|binaryData");
            // An empty one is there to be filled.
            members.is_complete &= !members.all.is_empty();
        } else if kind == SERVICE {
            members.add_values(MemberKind::PortName, value, "spec/ports[]/name");
            members.add_values(MemberKind::Port, value, "spec/ports[]/port");
            members.is_complete &= value.text_at("spec/type") != Some("ExternalName");
            // Only a headless one may have no port. Any other has a finding of its own for that.
            members.is_complete &= !members.all.is_empty() || value.text_at("spec/clusterIP") == Some("None");
        } else if kind == GATEWAY {
            members.add_values(MemberKind::Listener, value, "spec/listeners[]/name");
            members.add_values(MemberKind::Port, value, "spec/listeners[]/port");
        }
        let labels = if kind == SERVICE { labels_of(value) } else { None };
        Self { labels, members, ..Self::new(kind, Written::whole(name), object) }
    }

    fn pods(template: &Arc<Value>, name: &Arc<Value>, object: &Object) -> Self {
        let (mut members, containers) = (Members::complete(), format!("spec/{CONTAINERS}"));
        values_at(template, &containers).into_iter().for_each(|container| members.add_container_ports(container));
        members.is_complete &= !is_hidden(template, &containers);
        let name = Written::implied(&Name::of(name).to_string(), name);
        Self { labels: labels_of(template), members, ..Self::new(kinds::POD, name, object) }
    }

    /// Whether a controller makes it from another object.
    pub fn is_made(&self) -> bool {
        self.object.kind() != self.kind.name || !is_in_group(&self.object, self.kind.group)
    }

    pub fn label(&self, key: &str) -> Option<&Written> {
        self.labels.iter().flatten().find(|(own, _)| &**own == key).map(|(_, value)| value)
    }

    pub(crate) fn is_written_in(&self, file: FileId) -> bool {
        let members = self.members.all.iter().map(|member| &member.name);
        members.chain([&self.name]).any(|written| written.at().file == file)
    }
}

/// Such a pod has its chart's labels, but no selector is meant for it.
fn is_helm_test(object: &Object) -> bool {
    let hooks = object.value.at("metadata/annotations").and_then(|it| it.get("helm.sh/hook")?.text());
    hooks.is_some_and(|hooks| hooks.starts_with("test"))
}

pub(crate) fn namespace_of(object: &Object) -> Name {
    object.value.at("metadata/namespace").filter(|it| it.text() != Some("")).map_or_else(Name::any, |it| Name::of(it))
}

fn labels_of(holder: &Arc<Value>) -> Option<Vec<(Arc<str>, Written)>> {
    if is_hidden(holder, "metadata/labels") {
        return None;
    }
    holder.at("metadata/labels").map_or(Some(Vec::new()), |labels| pairs_of(labels))
}

/// `None` if it is no mapping, or one of its keys is not known.
pub(crate) fn pairs_of(labels: &Value) -> Option<Vec<(Arc<str>, Written)>> {
    let pair =
        |(key, value): (&Arc<str>, &Arc<Value>)| Name::parse(key).known().map(|_| (key.clone(), Written::whole(value)));
    labels.entries()?.iter().map(pair).collect()
}
