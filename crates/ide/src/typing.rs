//! Where the types of each document in a file come from.

use std::path::Path;

use yamlens_check::engine::with_checked_segments;
use yamlens_consumers::own_types::{OwnTypes, objects};
use yamlens_consumers::published;
use yamlens_consumers::schemas::{Schema, SchemaRequest};
use yamlens_consumers::{Context, Syntax};
use yamlens_model::file::File;
use yamlens_model::precedence::has_a_say;
use yamlens_model::settings::Settings;
use yamlens_syntax::Node;
use yamlens_workspace::Lookup;
use yamlens_workspace::Project;

/// What is known of the types of one document, or of one item of a `List`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Typing {
    /// The label of its consumer: "Kubernetes".
    pub consumer: &'static str,
    /// The `apiVersion` and `kind` of a Kubernetes object.
    pub identity: Option<(String, String)>,
    /// Where its consumer's types for it come from, as a phrase: "the CRD widgets.example.com".
    pub source: Option<String>,
    pub schema: Option<NamedSchema>,
    /// The catalogue of published schemas, if it has no other types.
    pub catalogue: Option<NamedSchema>,
    /// The schema that is published for it, once that catalogue is at hand.
    pub published: Option<NamedSchema>,
    /// Whether it has types, from its consumer or from a schema.
    pub is_typed: bool,
}

impl Typing {
    /// Whether it says what it is, by its kind or by a schema, and yet has no types.
    pub fn lacks_types(&self) -> bool {
        !self.is_typed && (self.identity.is_some() || self.schema.is_some())
    }
}

/// API groups with a dot in their name that no CRD defines: the files of tools, and OpenShift's built-in kinds.
const GROUPS_WITHOUT_CRDS: &str = "audit.k8s.io kubeadm.k8s.io kind.x-k8s.io kind.sigs.k8s.io eksctl.io k3d.io kpt.dev \
    fn.kpt.dev kuttl.dev backstage.io scaffolder.backstage.io cli.kyverno.io chainsaw.kyverno.io kops.k8s.io \
    apps.openshift.io authorization.openshift.io build.openshift.io image.openshift.io oauth.openshift.io \
    project.openshift.io template.openshift.io user.openshift.io";

/// Where the types of a kind that has none could come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MissingDefinition {
    Crd,
    /// Kubernetes has the kind, but not in this version.
    WrongVersion,
    /// No CRD defines it, so only a JSON Schema can.
    Schema,
}

impl MissingDefinition {
    pub fn of(api_version: &str, kind: &str) -> Self {
        let group = api_version.rsplit_once('/').map_or("", |(group, _)| group);
        let is_built_in_group = yamlens_schema::BuiltInKind::all()
            .any(|known| known.api_version.rsplit_once('/').map_or("", |(group, _)| group) == group);
        let is_for_a_tool = format!(".{group}").ends_with(".config.k8s.io")
            || GROUPS_WITHOUT_CRDS.split_whitespace().any(|known| known == group);
        if is_built_in_group && yamlens_schema::kubernetes_kind(kind).is_some() {
            Self::WrongVersion
        } else if group.contains('.') && !is_built_in_group && !is_for_a_tool {
            // The API server only takes a CRD whose group has a dot.
            Self::Crd
        } else {
            Self::Schema
        }
    }
}

/// A JSON Schema that is named for a document.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct NamedSchema(SchemaRequest);

/// How much of a [`NamedSchema`] is at hand.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SchemaState {
    /// The URLs whose fetched copies it is read from.
    pub fetched_urls: Vec<String>,
    /// The URLs that were looked for and have no sound copy. A `$ref` may be looked for at two.
    pub absent_urls: Vec<String>,
    /// Those of them for lack of which the schema, or a part of it, is not applied.
    pub missing_urls: Vec<String>,
    /// Why it is not applied, if it is at hand but broken.
    pub problem: Option<String>,
}

impl NamedSchema {
    /// The schema in a file, as it is applied to a document with these settings.
    pub fn in_file(path: &Path, settings: &Settings) -> Option<Self> {
        SchemaRequest::with_settings(path.to_str()?, None, settings).map(Self)
    }

    /// The address that one of its URLs is fetched from: a mirror's, or else its own.
    pub fn source_of(&self, url: &str) -> String {
        self.0.mirrors.source_of(url)
    }

    /// An absolute path or a URL, perhaps with a fragment. A URL that the settings map is given as its file.
    pub fn location(&self) -> &str {
        &self.0.location
    }

    /// The URL of the schema itself, unless it is a local file.
    pub fn url(&self) -> Option<&str> {
        self.0.url()
    }

    /// The folder in which the copies of its URLs are looked for.
    pub fn fetched_folder(&self) -> Option<&Path> {
        self.0.fetched_folder.as_deref()
    }

    /// Its state with the project's files as they are now.
    pub fn state(&self, project: &Project) -> SchemaState {
        let snapshot = project.snapshot();
        let compiled = Lookup::new(project, &snapshot).get(&self.0);
        SchemaState {
            fetched_urls: compiled.fetched_urls.iter().cloned().collect(),
            absent_urls: compiled.absent_urls.iter().cloned().collect(),
            missing_urls: compiled.missing_urls().into_iter().map(str::to_owned).collect(),
            problem: match &compiled.schema {
                Schema::Broken(why) => Some(why.clone()),
                Schema::Outside => Some("it is, or refers to, a file outside the workspace".into()),
                Schema::Loaded(_) | Schema::Remote => None,
            },
        }
    }
}

pub fn all(file: File<'_>) -> Vec<Typing> {
    with_checked_segments(file, |segments| {
        let mut typings = Vec::new();
        for (index, segment) in file.source.segments().enumerate() {
            let Some(root) = segment.root().filter(|root| root.children().next().is_some()) else { continue };
            let Some(context) = segments.context(index).filter(|it| it.profile().syntax != Syntax::Text) else {
                continue;
            };
            let schema = context.schema.as_ref().filter(|_| !context.schema_is_published);
            let request = schema.and_then(|(location, _)| SchemaRequest::new(location, file.folder(), file));
            let named = request.map(NamedSchema);
            typings.extend(objects(root).into_iter().map(|object| of(object, named.clone(), &context, file)));
        }
        typings
    })
}

fn of(object: Node<'_>, schema: Option<NamedSchema>, context: &Context, file: File<'_>) -> Typing {
    let own_types = OwnTypes::of(object, context, file);
    let name = |key: &str| object.get_text(key).map(String::from);
    let is_kubernetes = matches!(own_types, OwnTypes::From(_) | OwnTypes::UnknownKind);
    let source = match own_types {
        OwnTypes::From(source) => Some(source.to_string()),
        OwnTypes::ByPath => Some(format!("the built-in {} types", context.profile().label)),
        OwnTypes::UnknownKind | OwnTypes::None => context.schema_is_published.then(|| "a published schema".into()),
    };
    let has_schema = matches!(&context.schema, Some((_, Schema::Loaded(field))) if has_a_say(field));
    let is_open = schema.is_none() && object.is_root() && published::could_add_types(context.consumer, object, file);
    let (catalogue, published) = if is_open {
        let url = published::location(context.consumer, object, file);
        (published::catalogue(file), url.and_then(|url| SchemaRequest::new(&url, None, file)))
    } else {
        (None, None)
    };
    Typing {
        catalogue: catalogue.map(NamedSchema),
        published: published.map(NamedSchema),
        consumer: context.profile().label,
        identity: is_kubernetes.then(|| name("apiVersion").zip(name("kind"))).flatten(),
        is_typed: source.is_some() || has_schema,
        source,
        schema,
    }
}
