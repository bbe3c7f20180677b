//! Counts the documents that had no types, so that silence about them does not pass for a clean bill.

use std::collections::BTreeMap;

use serde::Serialize;
use yamlens_analysis::{MissingDefinition, Project, Typing, without_url_credentials};

/// Documents of one kind that had no types.
#[derive(Serialize)]
pub(super) struct Untyped {
    #[serde(flatten)]
    pub subject: Subject,
    pub documents: usize,
}

#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub(super) struct Subject {
    pub kind: Option<String>,
    pub api_version: Option<String>,
    /// The URL or the absolute path of the schema that they name.
    pub schema: Option<String>,
    pub needs: Need,
}

/// What would give them types.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Need {
    Fetch,
    Crd,
    /// Kubernetes has their kind, but not in their version.
    ApiVersion,
    /// They are no custom resources, and name no schema.
    NamedSchema,
    /// The schema that they name is missing, broken or says nothing.
    Schema,
}

/// The commonest come first.
pub(super) fn tally(typings: Vec<Typing>, project: &Project) -> Vec<Untyped> {
    let mut counts: BTreeMap<Subject, usize> = BTreeMap::new();
    for typing in typings {
        let is_unfetched = typing.schema.as_ref().is_some_and(|schema| !schema.state(project).missing_urls.is_empty());
        let needs = match &typing.identity {
            _ if is_unfetched => Need::Fetch,
            Some((api_version, kind)) => match MissingDefinition::of(api_version, kind) {
                MissingDefinition::Crd => Need::Crd,
                MissingDefinition::WrongVersion => Need::ApiVersion,
                MissingDefinition::Schema if typing.schema.is_some() => Need::Schema,
                MissingDefinition::Schema => Need::NamedSchema,
            },
            None => Need::Schema,
        };
        let (api_version, kind) = typing.identity.unzip();
        let schema = typing.schema.map(|schema| without_url_credentials(schema.location()));
        *counts.entry(Subject { kind, api_version, schema, needs }).or_default() += 1;
    }
    let mut untyped: Vec<Untyped> =
        counts.into_iter().map(|(subject, documents)| Untyped { subject, documents }).collect();
    untyped.sort_by_key(|group| std::cmp::Reverse(group.documents));
    untyped
}
