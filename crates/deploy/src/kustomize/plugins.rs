//! `generators`, `transformers` and `validators`. The built-in ones are run, and any other is unknown.

use std::sync::Arc;

use yamlens_model::value::{Content, Reason, Value};

use super::builder::{Builder, State};
use super::documents::{self, Parser};
use super::field_spec::{FieldSpec, require, set_scalar};
use super::fields::Fields;
use super::generators::Generator;
use super::listing::is_inline;
use super::names::{Affix, NamespaceOptions, Subjects};
use crate::edit::{self, written};
use crate::rendered::{KustomizeFailure, Shape};

impl Builder<'_> {
    pub(super) fn run_generators(&mut self, entry: &Value) {
        let plugins = self.plugins(entry);
        self.state.is_open |= plugins.is_open;
        for (_, plugin) in plugins.resources.iter() {
            let settings = &plugin.value;
            match (&*plugin.id.api_version, &*plugin.id.kind) {
                ("builtin", "ConfigMapGenerator") => self.generate(Generator::ConfigMap, settings, None),
                ("builtin", "SecretGenerator") => self.generate(Generator::Secret, settings, None),
                ("builtin", "HelmChartInflationGenerator") => self.add_chart(settings, Some(settings), None),
                ("builtin", "IAMPolicyGenerator") => {
                    self.skip(entry, "generator", Reason::NotModelled("an IAMPolicyGenerator"))
                }
                ("builtin", _) => {
                    self.fail_on_kind(settings, "one of Kustomize's own generators");
                    self.skip(entry, "generator", Reason::Broken);
                }
                _ => self.skip(entry, "generator", Reason::Plugin),
            }
        }
    }

    pub(super) fn run_transformers(&mut self, entry: &Value) {
        let plugins = self.plugins(entry);
        if let Some(gap) = plugins.notes.gaps.first() {
            self.state.is_open = true;
            self.doubt_all(gap.reason);
        }
        for (_, plugin) in plugins.resources.iter() {
            let unknown = if &*plugin.id.api_version == "builtin" { plugin.doubt } else { Some(Reason::Plugin) };
            match unknown.or_else(|| edit::reason_within(&plugin.value)) {
                Some(reason) => self.lose_track(entry, "transformer", reason),
                None => self.run_transformer(&plugin.id.kind, &plugin.value),
            }
        }
    }

    /// The objects that configure plugins. An entry is their text, or a file or a folder with them.
    pub(super) fn plugins(&mut self, entry: &Value) -> State {
        let mut inner = Builder::new(State::default(), self.folder, self.lookup);
        if entry.text().is_some_and(is_inline) {
            inner.add_documents(&documents::in_scalar(entry, Parser::Objects, self.lookup), entry);
        } else {
            inner.add_resource(entry);
        }
        self.state.notes.extend(&inner.state.notes);
        inner.state
    }

    fn run_transformer(&mut self, kind: &str, settings: &Arc<Value>) {
        let specs = FieldSpec::all_of(settings.list_field("fieldSpecs"));
        match kind {
            "PatchTransformer" => self.apply_patch_entry(settings),
            "PatchJson6902Transformer" => self.apply_json_patch_entry(settings),
            "PatchStrategicMergeTransformer" => {
                let entries = settings.list_field("paths").iter().chain(settings.field("patches"));
                self.apply_strategic_merge_entries(&entries.cloned().collect::<Vec<_>>());
            }
            "NamespaceTransformer" => self.run_namespace_transformer(settings, &specs),
            "PrefixTransformer" | "SuffixTransformer" | "PrefixSuffixTransformer" => {
                if settings.field("fieldSpecs").is_none() {
                    self.fail_at(settings, KustomizeFailure::MissingField("fieldSpecs"));
                }
                for (side, field, other) in
                    [(Affix::Prefix, "prefix", "SuffixTransformer"), (Affix::Suffix, "suffix", "PrefixTransformer")]
                {
                    if let Some(affix) = settings.field(field).filter(|_| kind != other) {
                        self.add_affix(side, affix, &specs);
                    }
                }
            }
            "LabelTransformer" => settings.field("labels").into_iter().for_each(|pairs| self.add_pairs(pairs, &specs)),
            "AnnotationsTransformer" => {
                settings.field("annotations").into_iter().for_each(|pairs| self.add_pairs(pairs, &specs))
            }
            "ImageTagTransformer" => {
                settings.field("imageTag").into_iter().for_each(|image| self.set_image(image, &specs))
            }
            "ReplicaCountTransformer" => self.set_replicas(settings.field("replica").unwrap_or(settings), &specs),
            "ReplacementTransformer" => {
                settings.list_field("replacements").iter().for_each(|entry| self.apply_replacement_entry(entry));
            }
            "HashTransformer" => self.add_hashes(),
            "ValueAddTransformer" => self.add_value(settings),
            _ => {
                self.fail_on_kind(settings, "one of Kustomize's own transformers");
                self.lose_track(settings, "transformer", Reason::Broken);
            }
        }
    }

    fn fail_on_kind(&mut self, settings: &Arc<Value>, expected: &'static str) {
        let kind = settings.get("kind").unwrap_or(settings);
        self.fail_at(kind, KustomizeFailure::InvalidValue { written: written(kind).into(), expected });
    }

    fn run_namespace_transformer(&mut self, settings: &Value, specs: &[FieldSpec]) {
        let mode = settings.field("setRoleBindingSubjects");
        let subjects = match mode.map(|mode| (mode, written(mode))) {
            None | Some((_, "defaultOnly")) => Subjects::NamedDefault,
            Some((_, "allServiceAccounts")) => Subjects::ServiceAccounts,
            Some((_, "none")) => Subjects::None,
            Some((mode, text)) => {
                let expected = "`defaultOnly`, `allServiceAccounts` or `none`";
                self.fail_at(mode, KustomizeFailure::InvalidValue { written: text.into(), expected });
                Subjects::None
            }
        };
        if let Some(namespace) = settings.at("metadata/namespace") {
            self.set_namespace(
                namespace,
                specs,
                NamespaceOptions { is_unset_only: settings.flag("unsetOnly"), subjects },
            );
        }
    }

    /// Sets fields to a value, or puts it into the path that they hold. The default is the name of the folder.
    fn add_value(&mut self, settings: &Arc<Value>) {
        let folder = self.folder.file_name().unwrap_or_default().to_string_lossy();
        let value = settings.field("value").map_or_else(|| edit::text(&folder, &settings.origin), edit::as_text);
        let mut targets = settings.list_field("targets").to_vec();
        if let Some(path) = settings.field("targetFilePath") {
            match self.read_settings(path) {
                Ok(file) => targets.extend(file.iter().flat_map(|file| file.list_field("targets")).cloned()),
                Err(reason) => return self.lose_track(path, "file", reason),
            }
        }
        for target in targets {
            let everything = Value::new(Content::Null, target.origin.clone());
            let Some(selector) = self.selector(target.field("selector").unwrap_or(&everything)) else { continue };
            let spec = FieldSpec::creating("", target.text_field("fieldPath"));
            let position: usize = target.text_field("filePathPosition").parse().unwrap_or(0);
            for index in self.selected_by(&selector) {
                if spec.has_path("metadata/namespace") && self.state.resources[index].id.is_cluster_scoped() {
                    continue;
                }
                self.change_fields(index, [&spec], Some(&value.origin), |field| {
                    require(field, Shape::Scalar)?;
                    let Some(path) = field.text().filter(|_| position > 0) else { return set_scalar(field, &value) };
                    let mut parts: Vec<&str> = path.split('/').collect();
                    let root = usize::from(path.starts_with('/'));
                    parts.insert(parts.len().min(root + position - 1), written(&value));
                    set_scalar(field, &edit::text(&parts.join("/"), &field.origin))
                });
            }
        }
    }
}
