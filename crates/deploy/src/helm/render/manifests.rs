//! Makes objects of what the templates print, and puts them in the order in which Helm installs them.

use yamlens_gotemplate::HOLE;
use yamlens_model::Span;
use yamlens_model::file::parse_once;
use yamlens_model::value::{Content, KeyNames, Loader, Reason};
use yamlens_readers::Reader;
use yamlens_workspace::FileId;

use super::Release;
use super::files::Files;
use super::objects::traced;
use super::origins::Tracer;
use crate::helm::printed_yaml::{self, Document, SyntaxError};
use crate::rendered::{Gap, Object, Rendered};

/// The other kinds come after these, by name.
const INSTALL_ORDER: &str = "PriorityClass Namespace NetworkPolicy ResourceQuota LimitRange PodSecurityPolicy \
    PodDisruptionBudget ServiceAccount Secret SecretList ConfigMap StorageClass PersistentVolume PersistentVolumeClaim \
    CustomResourceDefinition ClusterRole ClusterRoleList ClusterRoleBinding ClusterRoleBindingList Role RoleList \
    RoleBinding RoleBindingList Service DaemonSet Pod ReplicationController ReplicaSet Deployment \
    HorizontalPodAutoscaler StatefulSet Job CronJob IngressClass Ingress APIService MutatingWebhookConfiguration \
    ValidatingWebhookConfiguration";
const INSTALL_HOOKS: [&str; 8] = [
    "pre-install",
    "post-install",
    "pre-delete",
    "post-delete",
    "pre-upgrade",
    "post-upgrade",
    "pre-rollback",
    "post-rollback",
];
const TEST_HOOKS: [&str; 2] = ["test", "test-success"];

/// One document of a template's output.
pub(super) struct PrintedDocument {
    span: Span,
    parsed: Result<Option<Document>, SyntaxError>,
    has_lost_lines: bool,
}

pub(super) fn parse(output: &str) -> Vec<PrintedDocument> {
    let parse = |span: Span| {
        let (parsed, has_lost_lines) = parse_around_holes(&format!("{}\n", &output[span.clone()]));
        PrintedDocument { span, parsed, has_lost_lines }
    };
    documents(output).into_iter().map(parse).collect()
}

/// Each object with the name of its template.
#[derive(Default)]
pub(super) struct Manifests<'a>(Vec<(&'a str, Object)>);

impl<'a> Manifests<'a> {
    pub(super) fn add(
        &mut self,
        name: &'a str,
        documents: Vec<PrintedDocument>,
        tracer: &Tracer<'_, '_>,
        doubt: Option<Reason>,
        rendered: &mut Rendered,
    ) {
        for PrintedDocument { span, parsed, has_lost_lines } in documents {
            let is_certain = doubt.is_none() && !tracer.text()[span.clone()].contains(HOLE);
            let mut is_complete = !has_lost_lines;
            let error = match parsed {
                Ok(Some(document)) if document.root.entries().is_some() => {
                    let (value, has_all_keys) = traced(&document, span.start, tracer);
                    is_complete &= has_all_keys;
                    let doubt = doubt.or((!is_complete).then_some(Reason::Runtime));
                    self.0.push((name, Object { value, doubt }));
                    None
                }
                Ok(Some(Document { root, .. })) if root.content != Content::Null => {
                    Some((root.origin.span.clone(), None))
                }
                Ok(_) => None,
                Err(SyntaxError { span, problem }) => Some((span, Some(problem))),
            };
            match error {
                Some((inner, problem)) if is_certain => {
                    rendered.failures.push(tracer.invalid_output(span.start + inner.start, problem));
                }
                Some(_) => is_complete = false,
                None => {}
            }
            if !is_complete && doubt.is_none() {
                let at = tracer.place(&(span.start..span.start + 1));
                let subject = format!("a part of what `{}` prints", name.rsplit('/').next().unwrap_or(name));
                rendered.gaps.push(Gap { at, subject, reason: Reason::Runtime });
            }
        }
    }

    /// The hooks come last.
    pub(super) fn in_install_order(mut self, release: &Release) -> Vec<Object> {
        self.0.retain(|(_, object)| hooks(object).is_none_or(|hooks| is_included(hooks, release)));
        self.0.sort_by_cached_key(|(name, object)| {
            let position = INSTALL_ORDER.split_whitespace().position(|kind| kind == object.kind());
            (hooks(object).is_some(), position.unwrap_or(usize::MAX), object.kind().to_owned(), *name)
        });
        self.0.into_iter().flat_map(|(_, object)| items(object)).collect()
    }
}

/// Helm splits at each line that begins with `---`, whatever follows on it, and drops the blanks around that.
fn documents(text: &str) -> Vec<Span> {
    let mut start = text.len() - text.trim_start().len();
    if text[start..].starts_with("---") {
        start += "---".len();
    }
    let mut spans = Vec::new();
    loop {
        let separator = text[start..].find("\n---").map(|length| start + length);
        let end = separator.map_or(text.len(), |end| start + text[start..end].trim_end().len());
        spans.push(end - text[start..end].trim_start().len()..end);
        match separator {
            Some(separator) => start = separator + "\n---".len(),
            None => break,
        }
    }
    spans.retain(|span| !span.is_empty());
    spans
}

/// A hole that has a line to itself may be a whole value, or any number of entries. Says whether such lines were lost.
fn parse_around_holes(text: &str) -> (Result<Option<Document>, SyntaxError>, bool) {
    let parsed = printed_yaml::parse(text);
    if parsed.is_ok() || !text.lines().any(|line| line.trim() == HOLE) {
        return (parsed, false);
    }
    let blanked =
        |line: &str| if line.trim() == HOLE { line.replace(HOLE, &" ".repeat(HOLE.len())) } else { line.into() };
    (printed_yaml::parse(&text.split_inclusive('\n').map(blanked).collect::<String>()), true)
}

fn hooks(object: &Object) -> Option<&str> {
    object.value.at("metadata/annotations")?.get("helm.sh/hook")?.text()
}

/// Helm leaves out an object that names a hook which it does not know.
fn is_included(hooks: &str, release: &Release) -> bool {
    let is_wanted =
        |hook: &str| INSTALL_HOOKS.contains(&hook) || (TEST_HOOKS.contains(&hook) && release.includes_tests);
    release.includes_hooks && hooks.split(',').all(|hook| is_wanted(&hook.trim().to_lowercase()))
}

/// What goes to the cluster for an object, which may be a `List`.
fn items(object: Object) -> Vec<Object> {
    if !object.kind().ends_with("List") || object.value.get("items").is_none() {
        return vec![object];
    }
    object.value.items_at("items").iter().map(|item| Object { value: item.clone(), doubt: object.doubt }).collect()
}

/// The files under `crds` are no templates.
pub(super) fn add_crds(files: &Files<'_>, rendered: &mut Rendered) {
    for (name, file) in files.by_name() {
        if name.starts_with("crds/") && [".yaml", ".yml", ".json"].iter().any(|ending| name.ends_with(ending)) {
            let source = parse_once(file.text().unwrap_or_default());
            let mut loader = Loader::new(FileId::new(&file.path), Reader::Kubectl, KeyNames::AsKubectl);
            let documents = source.roots().map(|root| loader.load(root)).filter(|value| value.entries().is_some());
            rendered.objects.extend(documents.map(Object::new).flat_map(items));
        }
    }
}
