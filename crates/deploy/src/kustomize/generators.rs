//! `configMapGenerator` and `secretGenerator`.

use std::sync::Arc;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use yamlens_model::Span;
use yamlens_model::value::{Content, Entries, Origin, Reason, Step, Value};
use yamlens_syntax::{MAX_SIZE, Style, has_placeholder};
use yamlens_workspace::{FileId, GIT_CRYPT_MARK};

use super::builder::Builder;
use super::documents::holder_of;
use super::fields::{Fields, pair_value};
use super::resources::{Resource, Source};
use crate::edit::{self, written};
use crate::rendered::{KustomizeFailure, WantedBy};

/// Kustomize breaks base64 into lines of this length.
const BASE64_LINE: usize = 70;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Generator {
    ConfigMap,
    Secret,
}

impl Generator {
    pub(super) fn kind(self) -> &'static str {
        match self {
            Self::ConfigMap => "ConfigMap",
            Self::Secret => "Secret",
        }
    }
}

/// What a generator has gathered.
struct Data {
    generator: Generator,
    text: Entries,
    binary: Entries,
    /// Why not even the keys are all known.
    unknown: Option<Reason>,
}

impl Builder<'_> {
    /// `entry` is an item of the generator's list, or a built-in plugin's configuration. `shared` is `generatorOptions`.
    pub(super) fn generate(&mut self, generator: Generator, entry: &Value, shared: Option<&Arc<Value>>) {
        self.lookup.stop_if_cancelled();
        let own_or_metadata = |name| entry.field(name).or_else(|| entry.field("metadata")?.field(name));
        let Some(name) = own_or_metadata("name") else {
            if edit::reason(entry).is_none() {
                self.fail_at(entry, KustomizeFailure::MissingField("name"));
            }
            return self.skip(entry, "generator", edit::reason(entry).unwrap_or(Reason::Broken));
        };
        let here = Origin::new(entry.origin.file, name.origin.span.clone());
        let mut object = edit::mapping(&here);
        edit::set(&mut object, &["apiVersion"], edit::text("v1", &here));
        edit::set(&mut object, &["kind"], edit::text(generator.kind(), &here));
        edit::set(&mut object, &["metadata", "name"], edit::as_text(name));
        if let Some(namespace) = own_or_metadata("namespace") {
            edit::set(&mut object, &["metadata", "namespace"], edit::as_text(namespace));
        }
        if generator == Generator::Secret {
            edit::set(
                &mut object,
                &["type"],
                entry.field("type").map_or_else(|| edit::text("Opaque", &here), edit::as_text),
            );
        }
        self.gather(generator, entry).put_into(&mut object, &here);

        let options: Vec<&Arc<Value>> = shared.into_iter().chain(entry.field("options")).collect();
        for options in &options {
            for field in ["labels", "annotations"] {
                for (key, value) in options.field(field).and_then(|pairs| pairs.entries()).into_iter().flatten() {
                    let text = Value { is_quoted: true, ..Value::clone(&pair_value(value)) };
                    edit::set(&mut object, &["metadata", field, key], Arc::new(text));
                }
            }
            if options.flag("immutable") {
                edit::set(&mut object, &["immutable"], edit::bare("true", &here));
            }
        }
        let resource = Resource {
            needs_hash: !options.iter().any(|options| options.flag("disableNameSuffixHash")),
            source: if entry.get("kind").is_some() {
                Source::Plugin
            } else {
                Source::Generator(generator, entry.origin.file)
            },
            doubt: options.iter().find_map(|options| edit::reason(options)),
            ..Resource::new(object)
        };
        self.absorb(resource, name, entry.field("behavior"));
    }

    /// Adds a generated object, or puts it in the place of the one that has its name.
    fn absorb(&mut self, mut new: Resource, name: &Value, setting: Option<&Arc<Value>>) {
        let behavior = setting.map_or("", |setting| written(setting));
        let needs_old = matches!(behavior, "merge" | "replace");
        let index = match self.state.resources.find(&new.id)[..] {
            [] if needs_old => {
                // What the old object would have given it is not known.
                new.doubt = Some(
                    self.fail_to_find(setting.map_or(name, |setting| setting), WantedBy::Generator, new.id.clone())
                        .unwrap_or(Reason::Broken),
                );
                if behavior == "merge" {
                    self.state.notes.fragments.push(new.value.clone());
                    let unknown = edit::unknown(new.doubt.unwrap_or(Reason::Broken), &name.origin);
                    edit::set(&mut new.value, &["data"], unknown);
                }
                return self.state.resources.push(new);
            }
            [] => return self.add(new, name),
            [index] if needs_old => index,
            [index] => return self.fail_on(index, name.origin.range(), KustomizeFailure::AlreadyThere(new.id)),
            [index, ..] => {
                let failure = KustomizeFailure::SeveralObjects { wanted_by: WantedBy::Generator, wanted: new.id };
                return self.fail_on(index, name.origin.range(), failure);
            }
        };
        let old = self.state.resources[index].value.clone();
        let mut kept = vec!["metadata/labels", "metadata/annotations"];
        if behavior == "merge" {
            kept.extend(["data", "binaryData"]);
        }
        for field in kept {
            let path: Vec<&str> = field.split('/').collect();
            match merged_pairs(old.at(field), new.value.at(field)) {
                Some(merged) => edit::set(&mut new.value, &path, merged),
                None => edit::remove(&mut new.value, &path),
            }
        }
        edit::remove(&mut new.value, &["metadata", "namespace"]);
        for field in ["name", "namespace"] {
            if let Some(value) = old.get("metadata").and_then(|metadata| metadata.at(field)) {
                edit::set(&mut new.value, &["metadata", field], value.clone());
            }
        }
        let resource = &mut self.state.resources[index];
        resource.needs_hash &= new.needs_hash;
        if behavior == "replace" {
            resource.source = new.source;
        }
        self.state.resources.set_value(index, edit::with_step(new.value, Step::Replaced(old)));
    }

    fn gather(&mut self, generator: Generator, entry: &Value) -> Data {
        let mut data = Data { generator, text: Entries::new(), binary: Entries::new(), unknown: None };
        data.unknown = ["envs", "literals", "files"].iter().find_map(|list| edit::reason(entry.field(list)?));
        for source in entry.list_field("envs").iter().chain(entry.field("env")) {
            match self.read_bytes(source, written(source)) {
                Ok((file, bytes)) => self.gather_env_file(&mut data, source, file, &bytes),
                Err(reason) => data.unknown = Some(reason),
            }
        }
        for literal in entry.list_field("literals") {
            self.gather_literal(&mut data, literal);
        }
        for source in entry.list_field("files") {
            self.gather_file(&mut data, source);
        }
        data
    }

    fn read_bytes(&mut self, entry: &Value, path: &str) -> Result<(FileId, Vec<u8>), Reason> {
        let read = self.locate_file(entry, path).and_then(|file| {
            let bytes = self.lookup.read_bytes(&file, MAX_SIZE as u64).ok_or(Reason::TooLarge)?;
            if bytes.starts_with(GIT_CRYPT_MARK) { Err(Reason::Encrypted) } else { Ok((file, bytes)) }
        });
        read.inspect_err(|reason| self.note_gap(entry, "file", *reason))
    }

    fn gather_env_file(&mut self, data: &mut Data, source: &Value, file: FileId, bytes: &[u8]) {
        let Ok(text) = str::from_utf8(bytes) else {
            data.unknown = Some(Reason::Broken);
            let failure =
                KustomizeFailure::InvalidValue { written: written(source).into(), expected: "saved as UTF-8" };
            return self.fail_at(source, failure);
        };
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        let is_encrypted = text.lines().any(|line| line.starts_with("sops_mac="));
        let mut start = 0;
        for whole in text.split_inclusive('\n') {
            let line = whole.strip_suffix('\n').unwrap_or(whole);
            let line = line.strip_suffix('\r').unwrap_or(line);
            let end = start + line.len();
            start += whole.len();
            let line = line.trim_start();
            let (key, value) = line.split_once('=').unwrap_or((line, ""));
            if key.is_empty() || key.starts_with('#') {
                continue;
            }
            let mut origin = Origin::new(file, end - value.len()..end);
            origin.key = Some(end - line.len()..end - line.len() + key.len());
            let is_hidden = value.starts_with("ENC[") || (is_encrypted && key.starts_with("sops_"));
            self.put(data, key, if is_hidden { Err(Reason::Encrypted) } else { Ok(value.as_bytes()) }, &origin);
        }
    }

    fn gather_literal(&mut self, data: &mut Data, literal: &Value) {
        let text = written(literal);
        let Some((key, value)) = text.split_once('=').filter(|(key, _)| !key.is_empty()) else {
            let reason = edit::reason(literal).or(has_placeholder(text).then_some(Reason::Placeholder));
            if reason.is_none() {
                self.fail_at(
                    literal,
                    KustomizeFailure::InvalidValue { written: String::new(), expected: "`KEY=value`" },
                );
            }
            return data.unknown = reason.or(Some(Reason::Broken));
        };
        let unquoted = ['"', '\''].into_iter().find_map(|quote| value.strip_prefix(quote)?.strip_suffix(quote));
        let holder = holder_of(literal, self.lookup);
        let whole = &literal.origin.span;
        let in_file = |span: Span| match &holder {
            Some(holder) => {
                whole.start + holder.map.to_original(span.start)..whole.start + holder.map.to_original(span.end)
            }
            None => whole.clone(),
        };
        let mut origin = Origin::new(literal.origin.file, in_file(key.len() + 1..text.len()));
        origin.key = Some(in_file(0..key.len()));
        origin.inside = Some(holder.as_ref().map_or(Style::Plain, |holder| holder.style));
        self.put(data, key, edit::reason(literal).map_or(Ok(unquoted.unwrap_or(value).as_bytes()), Err), &origin);
    }

    fn gather_file(&mut self, data: &mut Data, source: &Value) {
        let text = written(source);
        let (key, path) = text.split_once('=').unwrap_or((text.rsplit('/').next().unwrap_or(text), text));
        if edit::reason(source).is_none() && (key.is_empty() || path.is_empty() || path.contains('=')) {
            data.unknown = Some(Reason::Broken);
            return self.fail_at(
                source,
                KustomizeFailure::InvalidValue { written: text.into(), expected: "`path` or `KEY=path`" },
            );
        }
        if data.has(key) {
            return self.fail_at(source, KustomizeFailure::RepeatedDataKey(key.into()));
        }
        match self.read_bytes(source, path) {
            Ok((file, bytes)) => {
                let is_encrypted = memchr::memmem::find(&bytes, b"ENC[AES256_GCM,data:").is_some();
                self.put(
                    data,
                    key,
                    if is_encrypted { Err(Reason::Encrypted) } else { Ok(&bytes) },
                    &Origin::new(file, 0..0),
                );
            }
            Err(reason) => self.put(data, key, Err(reason), &source.origin),
        }
    }

    fn put(&mut self, data: &mut Data, key: &str, bytes: Result<&[u8], Reason>, origin: &Origin) {
        if data.has(key) {
            return self.fail(origin.key_range(), KustomizeFailure::RepeatedDataKey(key.into()));
        }
        let (entries, content) = match bytes.map(|bytes| (bytes, str::from_utf8(bytes))) {
            Err(reason) => (&mut data.text, Content::Unknown(reason)),
            Ok((bytes, _)) if data.generator == Generator::Secret => {
                (&mut data.text, Content::Text(base64(bytes).into()))
            }
            Ok((_, Ok(text))) => (&mut data.text, Content::Text(text.into())),
            Ok((bytes, Err(_))) => (&mut data.binary, Content::Text(base64(bytes).into())),
        };
        let is_quoted = matches!(&content, Content::Text(text) if edit::is_quoted_when_set(text));
        entries.insert(key.into(), Arc::new(Value { content, origin: origin.clone(), spelling: None, is_quoted }));
    }
}

impl Data {
    fn has(&self, key: &str) -> bool {
        self.text.contains_key(key) || self.binary.contains_key(key)
    }

    fn put_into(self, object: &mut Arc<Value>, origin: &Origin) {
        if let Some(reason) = self.unknown {
            edit::set(object, &["data"], edit::unknown(reason, origin));
        } else if !self.text.is_empty() || self.generator == Generator::Secret {
            edit::set(object, &["data"], Value::new(Content::Map(self.text), origin.clone()));
        }
        if !self.binary.is_empty() {
            edit::set(object, &["binaryData"], Value::new(Content::Map(self.binary), origin.clone()));
        }
    }
}

/// The entries of both as text, or `None` if there are none. The new ones win.
fn merged_pairs(old: Option<&Arc<Value>>, new: Option<&Arc<Value>>) -> Option<Arc<Value>> {
    if let Some(unknown) = old.into_iter().chain(new).find(|pairs| edit::reason(pairs).is_some()) {
        return Some(unknown.clone());
    }
    let mut merged = Entries::new();
    for (key, value) in old.into_iter().chain(new).filter_map(|pairs| pairs.entries()).flatten() {
        let text = edit::as_text(value);
        let text = merged.get(key).map_or(text.clone(), |earlier| edit::replacing(text, earlier));
        merged.insert(key.clone(), text);
    }
    if merged.is_empty() {
        return None;
    }
    Some(new.or(old)?.with_content(Content::Map(merged)))
}

fn base64(bytes: &[u8]) -> String {
    let encoded = BASE64_STANDARD.encode(bytes);
    if encoded.len() < BASE64_LINE {
        return encoded;
    }
    encoded.as_bytes().chunks(BASE64_LINE).map(|line| String::from_utf8_lossy(line) + "\n").collect()
}
