//! Finds the references in a final object, by the rows of the table.

use std::sync::Arc;

use yamlens_model::value::{Content, FileRange, Value};
use yamlens_workspace::FileId;

use super::expression::Expression;
use super::in_text;
use super::kinds::{APPLICATION, CONTAINER, Kind};
use super::name::{Name, Written};
use super::path::{CONTAINERS, is_in_group, pod_template, values_at};
use super::table::{ROWS, Row, Shape, Start};
use super::target::{MemberKind, Members, Target, namespace_of, pairs_of};
use crate::rendered::Object;

#[derive(Clone, Debug, PartialEq)]
pub struct Reference {
    pub holder: Holder,
    /// The kind of its target.
    pub kind: &'static Kind,
    /// The `kind` that is written beside the name, and the kinds that could stand there.
    pub written_kind: Option<Written>,
    pub allowed_kinds: &'static [&'static Kind],
    /// Where the target is looked for.
    pub namespace: Name,
    /// The `namespace` that is written beside the name.
    pub written_namespace: Option<Written>,
    pub wanted: Wanted,
    /// What a selector asks of its target's labels besides [`Wanted::Labels`].
    pub expressions: Vec<Expression>,
    /// The keys or ports of the target that it names.
    pub members: Vec<MemberUse>,
    pub need: Need,
    /// Many charts bring such targets under names of their own, which often have this word.
    pub word_in_charts: Option<&'static str>,
}

/// What a reference stands in.
#[derive(Clone, Debug, PartialEq)]
pub enum Holder {
    Object(Object),
    /// The marker of an image policy. Any cluster's automation may follow it.
    Comment,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Wanted {
    Name(Written),
    /// Any object with all these labels. `at` is the key of the selector.
    Labels {
        at: FileRange,
        pairs: Vec<(Arc<str>, Written)>,
    },
    /// The container or the Application that the reference stands in.
    Own(Arc<Target>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct MemberUse {
    pub kind: MemberKind,
    pub name: Written,
}

/// How much depends on the target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Need {
    Required,
    /// Things often work without it, as they do without a pull secret or a subject of a binding.
    Tolerated,
    /// It says `optional: true`.
    Optional,
    /// It is a host's name, and so is a reference only if there is such a Service.
    IfPresent,
}

impl Reference {
    pub(crate) fn new(holder: Holder, kind: &'static Kind, namespace: Name, wanted: Wanted) -> Self {
        Self {
            holder,
            kind,
            written_kind: None,
            allowed_kinds: &[],
            namespace,
            written_namespace: None,
            wanted,
            expressions: Vec::new(),
            members: Vec::new(),
            need: Need::Required,
            word_in_charts: None,
        }
    }

    pub fn name(&self) -> Option<&Written> {
        match &self.wanted {
            Wanted::Name(name) => Some(name),
            _ => None,
        }
    }

    pub fn object(&self) -> Option<&Object> {
        match &self.holder {
            Holder::Object(object) => Some(object),
            Holder::Comment => None,
        }
    }

    /// Its name, its selector's key, or the first member that it names of its own container.
    pub fn at(&self) -> FileRange {
        match &self.wanted {
            Wanted::Name(name) => name.at(),
            Wanted::Labels { at, .. } => at.clone(),
            Wanted::Own(container) => self.members.first().map_or(&container.name, |member| &member.name).at(),
        }
    }

    pub fn is_written_in(&self, file: FileId) -> bool {
        let pairs = if let Wanted::Labels { pairs, .. } = &self.wanted { pairs.as_slice() } else { &[] };
        let mut parts = self.members.iter().map(|member| &member.name).chain(pairs.iter().map(|(_, value)| value));
        self.at().file == file || parts.any(|part| part.at().file == file)
    }

    pub(crate) fn all_in(object: &Object) -> Vec<Self> {
        let pod = pod_template(object).and_then(|template| template.at("spec"));
        let containers = pod.map(|pod| values_at(pod, CONTAINERS)).unwrap_or_default();
        let (kind, mut references) = (object.kind(), Vec::new());
        for row in ROWS {
            let starts = match row.start {
                Start::Object(group, kinds) if kinds.contains(&kind) && is_in_group(object, group) => {
                    &[&object.value][..]
                }
                Start::Object(..) => continue,
                Start::Pod => pod.as_slice(),
                Start::Container => &containers,
            };
            for start in starts {
                let place = Place { row, object, start };
                references.extend(values_at(start, row.path).into_iter().filter_map(|value| place.reference(value)));
            }
        }
        references
    }
}

/// A row, and the object, pod or container at which its path starts.
struct Place<'a> {
    row: &'static Row,
    object: &'a Object,
    start: &'a Arc<Value>,
}

impl Place<'_> {
    fn reference(&self, value: &Arc<Value>) -> Option<Reference> {
        let mut reference = match self.row.shape {
            Shape::Name(key) if value.entries().is_some() => self.in_mapping(value, key)?,
            Shape::Name(_) => self.named(value, self.row.kinds[0])?,
            Shape::Annotation(key) => self.named(value.get(key)?, self.row.kinds[0])?,
            Shape::Labels => self.selecting(value, pairs_of(value)?, Vec::new())?,
            Shape::Selector => self.by_selector(value)?,
            Shape::Address => return in_text::address(value, self.object),
            Shape::OwnPort => return self.own_port(value),
            Shape::Variables => return self.variables(value),
            Shape::SourcePath => return self.source(value),
        };
        for (kind, path) in self.row.members {
            let (path, default) = path.split_once('=').unwrap_or((path, ""));
            if let Some(name) = reference.name().filter(|_| !default.is_empty() && value.at(path).is_none()) {
                let name = Written::implied(default, &name.value);
                reference.members.push(MemberUse { kind: *kind, name });
            }
            let values = path.strip_prefix('/').map_or_else(|| values_at(value, path), |it| values_at(self.start, it));
            reference.members.extend(values.into_iter().map(|it| MemberUse { kind: *kind, name: Written::whole(it) }));
        }
        if matches!(self.row.start, Start::Pod) && reference.members.is_empty() && !self.row.members.is_empty() {
            reference.members = self.sub_paths(value);
        }
        Some(reference)
    }

    fn new_reference(&self, kind: &'static Kind, wanted: Wanted) -> Reference {
        let namespace = if kind.is_namespaced { namespace_of(self.object) } else { Name::any() };
        Reference {
            need: self.row.need,
            word_in_charts: self.row.word_in_charts,
            ..Reference::new(Holder::Object(self.object.clone()), kind, namespace, wanted)
        }
    }

    fn named(&self, name: &Arc<Value>, kind: &'static Kind) -> Option<Reference> {
        if matches!(name.content, Content::List(_) | Content::Map(_) | Content::Null) || name.text() == Some("") {
            return None;
        }
        Some(self.new_reference(kind, Wanted::Name(Written::whole(name))))
    }

    fn in_mapping(&self, mapping: &Arc<Value>, key: &str) -> Option<Reference> {
        let kind = match mapping.at("kind") {
            Some(written) => *self.row.kinds.iter().find(|kind| Some(kind.name) == written.text())?,
            None => self.row.kinds[0],
        };
        let of_version = || Some(mapping.text_at("apiVersion")?.split_once('/')?.0);
        let group = mapping.text_at("group").or(mapping.text_at("apiGroup")).or_else(of_version);
        if group.is_some_and(|group| !["", "core", "extensions", kind.group].contains(&group)) {
            return None;
        }
        let mut reference = self.named(mapping.at(key)?, kind)?;
        (reference.written_kind, reference.allowed_kinds) = (mapping.at("kind").map(Written::whole), self.row.kinds);
        if let Some(namespace) = mapping.at("namespace").filter(|it| kind.is_namespaced && it.text() != Some("")) {
            (reference.namespace, reference.written_namespace) = (Name::of(namespace), Some(Written::whole(namespace)));
        }
        let is_on = |switch: &Arc<Value>| switch.content != Content::Bool(false);
        if mapping.at("optional").is_some_and(is_on)
            || self.row.unless.and_then(|it| self.start.at(it)).is_some_and(is_on)
        {
            reference.need = Need::Optional;
        }
        Some(reference)
    }

    fn by_selector(&self, selector: &Arc<Value>) -> Option<Reference> {
        let expressions = selector.items_at("matchExpressions").iter().filter_map(Expression::of).collect();
        match selector.at("matchLabels") {
            Some(labels) => self.selecting(labels, pairs_of(labels)?, expressions),
            None => self.selecting(selector, Vec::new(), expressions),
        }
    }

    fn selecting(
        &self,
        selector: &Value,
        pairs: Vec<(Arc<str>, Written)>,
        expressions: Vec<Expression>,
    ) -> Option<Reference> {
        let selects_all = pairs.is_empty() && expressions.is_empty();
        if selects_all || self.object.value.text_at("spec/type") == Some("ExternalName") {
            return None;
        }
        let wanted = Wanted::Labels { at: selector.origin.key_range(), pairs };
        let mut reference = Reference { expressions, ..self.new_reference(self.row.kinds[0], wanted) };
        if let Some(namespaces) = self.object.value.at("spec/namespaceSelector") {
            match (namespaces.items_at("matchNames"), namespaces.at("any").map(|any| &any.content)) {
                ([], None | Some(Content::Bool(false))) if namespaces.entries().is_some() => {}
                ([only], None | Some(Content::Bool(false))) => {
                    (reference.namespace, reference.written_namespace) = (Name::of(only), Some(Written::whole(only)));
                }
                _ => reference.namespace = Name::any(),
            }
        }
        Some(reference)
    }

    /// The keys that the pod's containers mount by name from the volume with this source.
    fn sub_paths(&self, source: &Arc<Value>) -> Vec<MemberUse> {
        let has_source =
            |volume: &&Arc<Value>| values_at(volume, "configMap|secret").iter().any(|it| Arc::ptr_eq(it, source));
        let Some(volume) = self.start.items_at("volumes").iter().find(has_source) else { return Vec::new() };
        let mounts = values_at(self.start, CONTAINERS).into_iter().flat_map(|it| it.items_at("volumeMounts"));
        let own = mounts.filter(|mount| mount.text_at("name") == volume.text_at("name"));
        let is_key =
            |path: &&Arc<Value>| path.text().is_some_and(|text| !matches!(text, "" | ".") && !text.contains('/'));
        let paths = own.filter_map(|mount| mount.at("subPath")).filter(is_key);
        paths.map(|path| MemberUse { kind: MemberKind::Key, name: Written::whole(path) }).collect()
    }

    fn within_container(&self, has: Members, members: Vec<MemberUse>) -> Option<Reference> {
        // Without an image it is a patch, and the rest of the container is elsewhere.
        self.start.at("image")?;
        let container = Target::new(CONTAINER, Written::whole(self.start.at("name")?), self.object);
        let wanted = Wanted::Own(Arc::new(Target { members: has, ..container }));
        Some(Reference { members, ..self.new_reference(CONTAINER, wanted) })
    }

    fn source(&self, path: &Arc<Value>) -> Option<Reference> {
        let (name, _) = path.text()?.strip_prefix('$')?.split_once('/')?;
        // Argo CD also fills in the variables of its build environment.
        if name.starts_with("ARGOCD_") || name.starts_with("KUBE_") {
            return None;
        }
        let mut application = Target::new(APPLICATION, Written::whole(self.start.at("metadata/name")?), self.object);
        application.members = Members::complete();
        application.members.add_values(MemberKind::Source, self.start, "spec/sources[]/ref");
        let members = vec![MemberUse { kind: MemberKind::Source, name: Written::part(path, 1..1 + name.len()) }];
        Some(Reference { members, ..self.new_reference(APPLICATION, Wanted::Own(Arc::new(application))) })
    }

    fn own_port(&self, port: &Arc<Value>) -> Option<Reference> {
        if port.text()?.parse::<f64>().is_ok() {
            return None;
        }
        let mut ports = Members::complete();
        ports.add_container_ports(self.start);
        self.within_container(ports, vec![MemberUse { kind: MemberKind::PortName, name: Written::whole(port) }])
    }

    /// The container has all its variables, also those that come too late for a value in `env`.
    fn variables(&self, text: &Arc<Value>) -> Option<Reference> {
        let used = in_text::variables(text);
        if used.is_empty() {
            return None;
        }
        let mut variables = Members { all: Vec::new(), is_complete: self.start.at("envFrom").is_none() };
        variables.add_values(MemberKind::Variable, self.start, "env[]/name");
        self.within_container(variables, used)
    }
}
