//! Makes the fields that name an object follow its new name and namespace.

use std::sync::Arc;

use yamlens_model::value::{Content, Value};

use super::builder::Builder;
use super::configuration::Reference;
use super::field_spec::{Changed, change_at, change_children};
use super::identity::TypeFilter;
use super::names::renamed;
use super::resources::{Resource, Resources};
use crate::edit::{self, written};
use crate::rendered::{KustomizeFailure, ObjectId, WantedBy};

impl Builder<'_> {
    pub(super) fn follow_names(&mut self) {
        self.state.resources.indices().into_iter().for_each(|index| self.check_subjects(index));
        if self.state.resources.iter().all(|(_, resource)| resource.earlier_ids.is_empty()) {
            return;
        }
        let configuration = self.state.configuration.clone();
        let references = configuration.references();
        for index in self.state.resources.indices() {
            self.lookup.stop_if_cancelled();
            let first_id = self.state.resources[index].first_id().clone();
            for reference in references.iter().filter(|reference| reference.field.types.selects(&first_id)) {
                let resources = &self.state.resources;
                let mut search = Search { resources, referrer: &resources[index], reference, ambiguous: None };
                let changed =
                    change_at(&resources[index].value, &reference.field.path, None, &mut |it| search.follow(it));
                if let Some((name, wanted)) = search.ambiguous {
                    let failure = KustomizeFailure::SeveralObjects { wanted_by: WantedBy::Reference, wanted };
                    self.fail_on(index, name.origin.range(), failure);
                }
                self.store(index, changed);
            }
        }
    }

    /// Kustomize reads the namespaces of a role binding's service accounts, and takes only text there.
    fn check_subjects(&mut self, index: usize) {
        let resource = &self.state.resources[index];
        if &*resource.id.kind != "RoleBinding" {
            return;
        }
        let accounts =
            resource.value.items_at("subjects").iter().filter(|it| it.text_at("kind") == Some("ServiceAccount"));
        let mut namespaces = accounts.filter_map(|account| account.get("namespace"));
        if let Some(blank) = namespaces.find(|namespace| edit::is_null(namespace)) {
            let failure = KustomizeFailure::InvalidValue { written: String::new(), expected: "set to a namespace" };
            self.fail_on(index, blank.origin.key_range(), failure);
        }
    }
}

struct Search<'a> {
    resources: &'a Resources,
    referrer: &'a Resource,
    reference: &'a Reference,
    /// A name that several objects have had.
    ambiguous: Option<(Arc<Value>, ObjectId)>,
}

impl<'a> Search<'a> {
    fn follow(&mut self, field: &Arc<Value>) -> Changed {
        match field.content {
            Content::Null => Ok(None),
            Content::List(_) => change_children(field, |item| self.follow(item)),
            Content::Map(_) => Ok(self.follow_mapping(field)),
            _ => Ok(self.find(field, None).and_then(|target| new_name(field, target))),
        }
    }

    /// A reference with a `name` and perhaps a `namespace`, such as a role binding's subject.
    fn follow_mapping(&mut self, field: &Arc<Value>) -> Option<Arc<Value>> {
        let name = field.get("name")?;
        let target = self.find(name, Some(field))?;
        let mut changed = field.clone();
        if let Some(new) = new_name(name, target) {
            edit::set(&mut changed, &["name"], new);
        }
        if let Some(new) = target.value.at("metadata/namespace").filter(|_| !target.id.namespace.is_empty()) {
            let new = match field.get("namespace") {
                Some(old) if written(old) == written(new) => old.clone(),
                Some(old) => edit::replacing(new.clone(), old),
                None => new.clone(),
            };
            edit::set(&mut changed, &["namespace"], new);
        }
        Some(changed)
    }

    /// The object that has had a name. `holder` is the mapping around the name, if the reference is one.
    fn find(&mut self, name: &Arc<Value>, holder: Option<&Arc<Value>>) -> Option<&'a Resource> {
        let text = written(name);
        let role = self.role_type();
        let has_had = |resource: &Resource, test: &dyn Fn(&ObjectId) -> bool| resource.earlier_ids.iter().any(test);
        let named = self.resources.named(text).map(|(_, resource)| resource).filter(|resource| {
            has_had(resource, &|id| *id.name == *text)
                && has_had(resource, &|id| self.reference.target.selects(id))
                && has_had(resource, &|id| role.selects(id))
                && self.is_in_reach(resource)
                && (self.shares_namespace(resource) || &*resource.id.kind == "ServiceAccount")
        });
        let mut candidates: Vec<&Resource> = named.collect();
        if let Some(namespace) = holder.and_then(|holder| holder.get("namespace")).filter(|_| !candidates.is_empty()) {
            // The namespace that objects had at first counts, unless none had this one.
            let is_in = |id: &ObjectId| !id.is_cluster_scoped() && id.effective_namespace() == written(namespace);
            let is_first = self.resources.iter().any(|(_, it)| is_in(it.first_id()) && self.is_in_reach(it));
            candidates.retain(|resource| is_in(if is_first { resource.first_id() } else { &resource.id }));
        }
        // Of several, it is the one that went through the same prefixes and suffixes.
        for may_lack_them in [true, false] {
            if candidates.len() > 1 {
                let fits = |a: &[Arc<str>], b: &[Arc<str>]| match a.is_empty() || b.is_empty() {
                    true => may_lack_them || a.len() == b.len(),
                    false => a.ends_with(b) || b.ends_with(a),
                };
                candidates.retain(|it| {
                    fits(&it.prefixes, &self.referrer.prefixes) && fits(&it.suffixes, &self.referrer.suffixes)
                });
            }
        }
        let first = *candidates.first()?;
        let differs =
            |it: &&Resource| it.id.name != first.id.name || (holder.is_some() && it.id.namespace != first.id.namespace);
        if candidates.iter().any(differs) {
            let wanted = ObjectId { kind: first.id.kind.clone(), name: text.into(), ..ObjectId::default() };
            self.ambiguous = Some((name.clone(), wanted));
            return None;
        }
        Some(first)
    }

    /// A `roleRef` says which kind it names.
    fn role_type(&self) -> TypeFilter {
        let is_role = self.reference.field.path.ends_with(&["roleRef".to_owned(), "name".to_owned()]);
        let part = |path| self.referrer.value.text_at(path);
        match (is_role, part("roleRef/apiGroup"), part("roleRef/kind")) {
            (true, Some(group), Some(kind)) => {
                TypeFilter { group: group.into(), kind: kind.into(), ..TypeFilter::default() }
            }
            _ => TypeFilter::default(),
        }
    }

    fn shares_namespace(&self, other: &Resource) -> bool {
        let own = &self.referrer.id;
        own.is_cluster_scoped()
            || other.id.is_cluster_scoped()
            || own.effective_namespace() == other.id.effective_namespace()
    }

    /// A role binding also reaches into the namespaces of its service accounts.
    fn is_in_reach(&self, other: &Resource) -> bool {
        let is_there = |subject: &Arc<Value>| {
            subject.text_at("kind") == Some("ServiceAccount")
                && subject.text_at("namespace") == Some(&other.id.namespace)
        };
        self.shares_namespace(other)
            || (&*self.referrer.id.kind == "RoleBinding"
                && self.referrer.value.items_at("subjects").iter().any(is_there))
    }
}

fn new_name(field: &Arc<Value>, target: &Resource) -> Option<Arc<Value>> {
    if written(field) == &*target.id.name {
        return None;
    }
    Some(renamed(field, &target.id.name, target.value.at("metadata/name")?))
}
