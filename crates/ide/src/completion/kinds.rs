//! The `kind` and `apiVersion` of Kubernetes objects: built in, defined by the user, or from the catalogue.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::sync::LazyLock;

use rustc_hash::FxHashSet;
use serde_json::Value as Json;
use yamlens_consumers::schemas::defined_kinds;
use yamlens_model::Edit;
use yamlens_model::file::File;
use yamlens_schema::{BuiltInKind, DescribedType, KubernetesRelease, Source, VersionName, VersionPriority, catalogue};
use yamlens_syntax::{Kind, Node};

use super::{Completion, CompletionKind, Slot, fits, values};
use crate::markdown;

const KUSTOMIZE: [(&str, &str); 2] =
    [("kustomize.config.k8s.io/v1beta1", "Kustomization"), ("kustomize.config.k8s.io/v1alpha1", "Component")];

/// Built-in kinds that controllers and clients make, and that people seldom write. They are offered last.
const SELDOM_WRITTEN: [&str; 20] = [
    "Binding",
    "CSINode",
    "CSIStorageCapacity",
    "CertificateSigningRequest",
    "ComponentStatus",
    "ControllerRevision",
    "Event",
    "Eviction",
    "IPAddress",
    "Lease",
    "LeaseCandidate",
    "LocalSubjectAccessReview",
    "PodCertificateRequest",
    "ResourceSlice",
    "SelfSubjectAccessReview",
    "SelfSubjectReview",
    "SelfSubjectRulesReview",
    "SubjectAccessReview",
    "TokenReview",
    "VolumeAttachment",
];

#[derive(Clone)]
struct Known {
    api_version: Cow<'static, str>,
    kind: Cow<'static, str>,
    origin: Origin,
}

/// In the order in which they are offered.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Origin {
    BuiltIn,
    Defined,
    Catalogue,
}

impl Known {
    fn group(&self) -> &str {
        self.api_version.split_once('/').map_or("", |(group, _)| group)
    }

    /// Orders versions as Kubernetes does: stable before beta before alpha, and then the higher numbers first.
    fn rank(&self) -> (Origin, Reverse<Option<VersionPriority>>) {
        (self.origin, Reverse(VersionName::parse(&self.api_version).map(VersionName::priority)))
    }

    /// What a built-in kind is for, or else where its types come from. It is Markdown.
    fn documentation(&self) -> String {
        let is_kubernetes = BuiltInKind::get(&self.api_version, &self.kind).is_some();
        let described = if is_kubernetes { DescribedType::of_kind(&self.api_version, &self.kind) } else { None };
        described.and_then(DescribedType::summary).map_or_else(|| self.described().into(), markdown::prose)
    }

    fn described(&self) -> &'static str {
        match self.origin {
            Origin::BuiltIn => "It is built in.",
            Origin::Defined => "You have its CRD.",
            Origin::Catalogue => "Its types are in the bundled catalogue.",
        }
    }
}

static CATALOGUE: LazyLock<Vec<Known>> = LazyLock::new(|| {
    let kinds = catalogue::groups().into_iter().flat_map(catalogue::kinds);
    let known =
        kinds.map(|it| Known { api_version: it.api_version().into(), kind: it.kind.into(), origin: Origin::Catalogue });
    known.collect()
});

static BUILT_IN: LazyLock<Vec<BuiltInKind>> = LazyLock::new(|| {
    let is_typed_list = |it: &BuiltInKind| it.kind.strip_suffix("List").is_some_and(|item| !item.is_empty());
    BuiltInKind::all().filter(|kind| !is_typed_list(kind)).collect()
});

/// The versions of kinds that pass a test, the best first.
fn known(file: File<'_>, is_wanted: impl Fn(&str, &str) -> bool) -> Vec<Known> {
    let release = file.settings.kubernetes_version.unwrap_or(KubernetesRelease::NEWEST);
    let served = BUILT_IN.iter().filter(|it| it.is_in(release) && is_wanted(it.api_version, it.kind));
    let mut known: Vec<Known> = served
        .map(|it| Known { api_version: it.api_version.into(), kind: it.kind.into(), origin: Origin::BuiltIn })
        .collect();
    let defined = defined_kinds(file).into_iter().filter(|(version, kind, _)| is_wanted(version, kind));
    known.extend(defined.map(|(version, kind, _)| Known {
        api_version: version.into(),
        kind: kind.into(),
        origin: Origin::Defined,
    }));
    known.extend(CATALOGUE.iter().filter(|it| is_wanted(&it.api_version, &it.kind)).cloned());
    known.sort_by_cached_key(Known::rank);
    known
}

/// Keeps the best version of each kind of each group, and puts the kinds that are likeliest meant first.
fn best_versions(mut known: Vec<Known>, typed: &str) -> Vec<Known> {
    let mut seen = FxHashSet::default();
    known.retain(|it| seen.insert((it.group().to_owned(), it.kind.clone())));
    known.sort_by_cached_key(|it| {
        let is_seldom_written = it.origin == Origin::BuiltIn && SELDOM_WRITTEN.contains(&&*it.kind);
        (it.kind != typed, !it.kind.starts_with(typed), is_seldom_written, it.origin, it.kind.clone())
    });
    known
}

/// `None` unless the key says what an object is, or what a reference to one leads to.
pub(super) fn for_key(key: &str, slot: &Slot<'_>) -> Option<Vec<Completion>> {
    let field = slot.position.place.field.as_ref()?;
    if key != "kind" && key != "apiVersion" {
        return None;
    }
    let written = |key: &str| slot.collection.get_text(key).filter(|text| !text.is_empty());
    let other = written(if key == "kind" { "apiVersion" } else { "kind" });
    let is_wanted = |version: &str, kind: &str| {
        other.as_deref().is_none_or(|other| other == if key == "kind" { version } else { kind })
    };
    let of_kustomize = KUSTOMIZE.iter().filter(|(version, kind)| is_wanted(version, kind));
    let of_kustomize = of_kustomize.map(|(version, kind)| Known {
        api_version: (*version).into(),
        kind: (*kind).into(),
        origin: Origin::BuiltIn,
    });
    let is_kustomization = *field.source() == Source::Kustomize && slot.collection.is_root();
    let is_reference = field.property("apiVersion").is_some() && field.property("kind").is_some();
    let mut candidates: Vec<Known> = match () {
        () if is_kustomization => of_kustomize.collect(),
        () if slot.position.is_kubernetes_object() || is_reference => Vec::new(),
        () => return None,
    };
    // Flux's Kustomization often has the file name of Kustomize's.
    if !is_kustomization || other.as_deref() == Some("Kustomization") {
        candidates.extend(known(slot.file, is_wanted));
    }
    Some(if key == "kind" { kinds(candidates, other.is_some(), slot) } else { versions(candidates, slot) })
}

fn versions(mut known: Vec<Known>, slot: &Slot<'_>) -> Vec<Completion> {
    let mut seen = FxHashSet::default();
    known.retain(|it| seen.insert(it.api_version.clone()));
    // The everyday groups, such as `apps`, have the short names.
    known.sort_by_key(|it| (it.origin, it.rank().1, it.group().contains('.'), !it.group().is_empty()));
    let completion = |it: &Known| values::of_scalar(&Json::from(&*it.api_version), slot);
    known.iter().map(|it| Completion { documentation: it.described().into(), ..completion(it) }).collect()
}

fn kinds(known: Vec<Known>, has_version: bool, slot: &Slot<'_>) -> Vec<Completion> {
    let completion = |it: &Known| Completion {
        detail: it.api_version.to_string(),
        documentation: it.documentation(),
        other_edit: (!has_version).then(|| version_edit(&it.api_version, slot)).flatten(),
        ..values::of_scalar(&Json::from(&*it.kind), slot)
    };
    best_versions(known, &slot.site.word.typed).iter().map(completion).collect()
}

/// Writes the `apiVersion` that goes with a kind: after its key if that is there, and else above the `kind`.
fn version_edit(api_version: &str, slot: &Slot<'_>) -> Option<Edit> {
    let word = slot.site.word;
    if slot.file.nesting > 0 || word.in_flow() || !yamlens_model::quoting::can_stand_bare(api_version, false) {
        return None;
    }
    let is_version = |key: &Node<'_>| key.written() == "apiVersion";
    let Some(entry) = slot.collection.children().find(|entry| entry.key.as_ref().is_some_and(is_version)) else {
        let kind_key = slot.probe.as_child()?.key?;
        let text = format!("apiVersion: {api_version}{}", slot.site.layout.new_line(kind_key.column()));
        return Some(Edit { span: kind_key.span().start..kind_key.span().start, text });
    };
    let rope = slot.file.source.rope();
    let key_end = entry.key?.span().end;
    let line = rope.byte_to_line(key_end);
    let rest = rope.line(line).to_string().split_off(key_end - rope.line_to_byte(line));
    let rest = rest.trim_end_matches(['\n', '\r']);
    // The offsets are the copy's, which has grown at the word.
    let start = key_end.checked_add_signed(if key_end > word.span.start { -slot.site.probe.growth } else { 0 })?;
    let is_empty =
        rest.trim() == ":" && matches!(entry.value.kind(), Kind::Scalar(_)) && entry.value.written().is_empty();
    is_empty.then(|| Edit { span: start..start + rest.len(), text: format!(": {api_version}") })
}

/// For an empty document: the lines of an object up to its name, for each kind that fits what is typed.
pub(super) fn objects(slot: &Slot<'_>) -> Vec<Completion> {
    let (word, layout) = (slot.site.word, slot.site.layout);
    let (line, deeper) = (layout.new_line(word.column), layout.first_entry(word.column));
    let completion = |it: &Known| {
        let [version, kind] = [&it.api_version, &it.kind].map(|text| values::of_scalar(&Json::from(&**text), slot));
        let text = format!("apiVersion: {}{line}kind: {}{line}metadata:{deeper}name: ", version.text, kind.text);
        let item = Completion::new(CompletionKind::Object, kind.label, text);
        Completion { detail: version.label, documentation: it.documentation(), ..item }
    };
    let is_wanted = |_: &str, kind: &str| kind.starts_with(&word.typed[..1]) && fits(&word.typed, kind);
    if word.typed.is_ascii() {
        best_versions(known(slot.file, is_wanted), &word.typed).iter().map(completion).collect()
    } else {
        Vec::new()
    }
}
