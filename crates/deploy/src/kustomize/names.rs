//! `namespace`, `namePrefix` and `nameSuffix`.

use std::sync::Arc;

use yamlens_model::value::{Content, Value};

use super::builder::Builder;
use super::field_spec::{Changed, FieldSpec, change_at, change_children, require, set_scalar};
use crate::edit::{self, written};
use crate::rendered::Shape;

#[derive(Clone, Copy, Default)]
pub(super) struct NamespaceOptions {
    pub is_unset_only: bool,
    pub subjects: Subjects,
}

/// Which subjects of a role binding get the namespace.
#[derive(Clone, Copy, Default)]
pub(super) enum Subjects {
    #[default]
    NamedDefault,
    ServiceAccounts,
    None,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Affix {
    Prefix,
    Suffix,
}

impl Builder<'_> {
    pub(super) fn set_namespace(&mut self, namespace: &Arc<Value>, specs: &[FieldSpec], options: NamespaceOptions) {
        let (text, creator) = (edit::as_text(namespace), Some(&namespace.origin));
        let mut set = |field: &Arc<Value>| -> Changed {
            let is_set = !edit::is_null(field) && !written(field).is_empty();
            if options.is_unset_only && is_set { Ok(None) } else { set_scalar(field, &text) }
        };
        let own = FieldSpec::creating("", "metadata/namespace");
        let subjects = FieldSpec::new("", "subjects");
        let indices = self.state.resources.indices();
        for &index in &indices {
            self.state.resources[index].remember_id();
            let id = self.state.resources[index].id.clone();
            if !id.is_cluster_scoped() {
                self.change_fields(index, [&own], creator, &mut set);
            }
            let is_binding = matches!(&*id.kind, "RoleBinding" | "ClusterRoleBinding");
            if is_binding {
                self.change_fields(index, [&subjects], None, |list| {
                    require(list, Shape::List)?;
                    change_children(list, |subject| match options.subjects.include(subject) {
                        true => change_at(subject, &own.path[1..], creator, &mut set),
                        false => Ok(None),
                    })
                });
            }
            let is_left_out = |spec: &FieldSpec| {
                spec.has_path("metadata/namespace")
                    || (spec.has_path("metadata/name") && &*id.api_version != "v1")
                    || (spec.has_path("subjects/namespace") && is_binding && !spec.types.kind.is_empty())
            };
            self.change_fields(index, specs.iter().filter(|spec| !is_left_out(spec)), creator, &mut set);
        }
        indices.into_iter().rev().for_each(|index| self.check_unique(index, namespace));
    }

    pub(super) fn add_affix(&mut self, side: Affix, affix: &Arc<Value>, specs: &[FieldSpec]) {
        let text = written(affix);
        for index in self.state.resources.indices() {
            let id = self.state.resources[index].first_id().clone();
            let is_api_service = &*id.kind == "APIService" && id.group() == "apiregistration.k8s.io";
            if is_api_service || matches!(&*id.kind, "CustomResourceDefinition" | "Namespace") {
                continue;
            }
            for spec in specs.iter().filter(|spec| spec.types.selects(&id)) {
                if spec.has_path("metadata/name") {
                    let resource = &mut self.state.resources[index];
                    resource.remember_id();
                    let affixes = if side == Affix::Prefix { &mut resource.prefixes } else { &mut resource.suffixes };
                    affixes.push(text.into());
                }
                self.change_fields(index, [spec], Some(&affix.origin), |field| {
                    require(field, Shape::Scalar)?;
                    let old = if edit::is_null(field) { "" } else { written(field) };
                    let new = if side == Affix::Prefix { format!("{text}{old}") } else { format!("{old}{text}") };
                    Ok(Some(renamed(field, &new, affix)))
                });
            }
        }
    }
}

/// A field with a text that was made from its own and from `other`. It stays where it is written.
pub(super) fn renamed(field: &Arc<Value>, text: &str, other: &Value) -> Arc<Value> {
    let mut new = edit::text(text, &field.origin);
    let changed = Arc::make_mut(&mut new);
    changed.is_quoted = field.is_quoted;
    if let Some(reason) = edit::reason(field).or(edit::reason(other)) {
        (changed.content, changed.spelling) = (Content::Unknown(reason), Some(text.into()));
    }
    edit::replacing(new, field)
}

impl Subjects {
    fn include(self, subject: &Value) -> bool {
        match self {
            Self::NamedDefault => subject.text_at("name") == Some("default"),
            Self::ServiceAccounts => subject.text_at("kind") == Some("ServiceAccount"),
            Self::None => false,
        }
    }
}
