//! Generates a base with overlays, and often a Flux Kustomization. Each has one value or slip that may go wrong.

use std::collections::BTreeMap;

use fastrand::Rng;

use super::case::{Case, FLUX_FILE, Pipeline, indented, pick};
use super::objects::{Field, Object, Tree, unquoted};

/// The folder that is built. It stands on `MIDDLE`, if there is one, and lists `COMPONENT`.
const TOP: &str = "overlays/north/prod";
const MIDDLE: &str = "overlays/shared";
const COMPONENT: &str = "components/extra";

const MIDDLE_SETTINGS: &[&str] = &[
    "",
    "namePrefix: eu-\n",
    "nameSuffix: -v2\nnamespace: shop\n",
    "labels:\n  - pairs: {team: shop}\n",
    "commonAnnotations: {owner: shop}\n",
    "images:\n  - {name: nginx, newTag: stable}\n",
];

/// `@` stands for a default.
const REFERENCES: &[&str] = &[
    "${VALUE}",
    "\"${VALUE}\"",
    "'${VALUE}'",
    "\"${VALUE:=fast}\"",
    "\"${UNSET:=@}\"",
    "${UNSET:-@}",
    "${quote:=\"}${VALUE}${quote:=\"}",
    "v${VALUE}",
];

/// A line of a script as it is written, and as it is meant to arrive.
const SCRIPT_LINES: &[(&str, &str)] = &[
    ("echo ${1}", "echo ${1}"),
    ("echo $${1}", "echo ${1}"),
    ("echo $1 ${VALUE}", "echo $1 north"),
    ("echo ${HOME}", "echo ${HOME}"),
    ("echo $${HOME}", "echo ${HOME}"),
    ("echo ${2:-none}", "echo ${2:-none}"),
    ("echo ${files[0]}", "echo ${files[0]}"),
    ("echo ${app.name}", "echo ${app.name}"),
];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Layer {
    Middle,
    Component,
    Top,
    Flux,
}

/// What else is wrong with a patch.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Slip {
    None,
    /// A letter is missing in one step of its path.
    Path,
    /// It names another object.
    Name,
    /// Its file is not where it is said to be.
    File,
}

struct Builder<'a> {
    rng: &'a mut Rng,
    object: Object,
    files: BTreeMap<String, String>,
    /// The entries of each layer's `patches`.
    patches: Vec<(Layer, String)>,
    meant: Option<String>,
    /// The value of `${VALUE}`, if there is a Flux Kustomization.
    variable: Option<String>,
    needs_flux_build: bool,
}

pub(super) fn generate(rng: &mut Rng) -> Case {
    let object = Object::generate(rng);
    let (files, patches) = Default::default();
    let mut builder = Builder { rng, object, files, patches, meant: None, variable: None, needs_flux_build: false };
    match builder.rng.u8(..20) {
        0..9 => builder.try_value_in_patch(),
        9..12 => builder.try_slip(),
        12..14 => builder.try_value_in_base(),
        14..19 => builder.try_variable(),
        _ => builder.try_script(),
    }
    builder.finish()
}

impl Builder<'_> {
    fn try_value_in_patch(&mut self) {
        let field = self.object.any_field(self.rng);
        let layer = pick(self.rng, &[Layer::Middle, Layer::Component, Layer::Top, Layer::Top, Layer::Flux]);
        // An earlier patch decides which quotes there are to inherit.
        if layer != Layer::Middle && self.rng.u8(..4) == 0 {
            self.add_sound_patch(Layer::Middle, &field);
        }
        let value = field.value_to_try(self.rng);
        self.add_patch(layer, &field, value, Slip::None);
    }

    fn try_slip(&mut self) {
        let field = self.object.any_field(self.rng);
        let value = pick(self.rng, field.sound_values);
        self.object.tree.set(&field.path, value);
        let layer = pick(self.rng, &[Layer::Middle, Layer::Component, Layer::Top]);
        let slip = pick(self.rng, &[Slip::Path, Slip::Path, Slip::Name, Slip::File]);
        self.add_patch(layer, &field, value, slip);
    }

    /// A patch may replace the value, so that it never arrives.
    fn try_value_in_base(&mut self) {
        let field = self.object.any_field(self.rng);
        self.object.tree.set(&field.path, field.value_to_try(self.rng));
        let patched = if self.rng.bool() { field } else { self.object.any_field(self.rng) };
        self.add_sound_patch(Layer::Top, &patched);
    }

    fn try_variable(&mut self) {
        // Flux's command line and its controller differ in what they do with an object's own labels.
        self.object.fields.retain(|field| !field.path.starts_with("metadata"));
        let field = self.object.any_field(self.rng);
        let value = match self.rng.u8(..10) {
            0 => pick(self.rng, &["a: b", "*", "@home"]),
            _ => unquoted(field.value_to_try(self.rng)),
        };
        let default = unquoted(pick(self.rng, &[field.sound_values[0], "8080", "true"]));
        let reference = pick(self.rng, REFERENCES).replace('@', default);
        self.variable = Some(value.into());
        if self.rng.u8(..3) == 0 {
            let layer = pick(self.rng, &[Layer::Component, Layer::Top, Layer::Flux]);
            self.add_patch(layer, &field, &reference, Slip::None);
        } else {
            self.object.tree.set(&field.path, &reference);
        }
    }

    fn try_script(&mut self) {
        let (written, meant) = pick(self.rng, SCRIPT_LINES);
        self.object.tree = Tree::head("v1", "ConfigMap", "web");
        self.object.tree.set("data/run.sh", &format!("|\n    #!/bin/sh\n    {written}"));
        self.needs_flux_build = self.rng.u8(..3) == 0;
        if self.needs_flux_build {
            self.object.tree.set("metadata/annotations", "{kustomize.toolkit.fluxcd.io/substitute: disabled}");
        }
        self.meant = Some(if self.needs_flux_build { written } else { meant }.into());
        self.variable = Some("north".into());
    }

    fn add_sound_patch(&mut self, layer: Layer, field: &Field) {
        let value = pick(self.rng, field.sound_values);
        self.add_patch(layer, field, value, Slip::None);
    }

    fn add_patch(&mut self, layer: Layer, field: &Field, value: &str, slip: Slip) {
        let Object { api_version, kind, .. } = self.object;
        let name = if slip == Slip::Name { "wen" } else { "web" };
        let field = if slip == Slip::Path { misspelt(field, self.rng) } else { field.clone() };
        let is_json = self.rng.u8(..5) < 2;
        let mut text = if is_json {
            let operation = pick(self.rng, &["add", "replace"]);
            format!("- op: {operation}\n  path: {}\n  value: {value}\n", field.pointer())
        } else {
            let mut patch = Tree::head(api_version, kind, name);
            patch.set(&field.path, value);
            patch.text()
        };
        let targets = [
            format!("{{kind: {kind}, name: {name}}}"),
            format!("{{name: \"{name}.*\"}}"),
            format!("{{labelSelector: app={name}}}"),
        ];
        let target = (is_json || self.rng.u8(..3) == 0).then(|| &targets[self.rng.usize(..targets.len())]);
        if slip == Slip::Name && target.is_some() {
            // Kustomize leaves such a patch out in silence, which only a mark can show.
            text = "- {op: add, path: /metadata/labels/patched, value: here}\n".into();
            self.meant = Some("patched: here".into());
        }

        let mut entry = if layer == Layer::Flux || (slip != Slip::File && self.rng.bool()) {
            format!("- patch: |\n{}", indented(&text, 4))
        } else {
            let file = format!("change-{}.yaml", self.patches.len());
            self.files.insert(format!("{}/{file}", folder_of(layer)), text);
            format!("- path: {}{file}\n", if slip == Slip::File { "patches/" } else { "" })
        };
        entry.extend(target.map(|target| format!("  target: {target}\n")));
        self.needs_flux_build |= layer == Layer::Flux;
        self.patches.push((layer, entry));
    }

    fn patches_in(&self, layer: Layer) -> String {
        let entries: String = self.patches.iter().filter(|(it, _)| *it == layer).map(|(_, entry)| &**entry).collect();
        if entries.is_empty() { entries } else { format!("patches:\n{}", indented(&entries, 2)) }
    }

    fn add_kustomization(&mut self, layer: Layer, head: &str) {
        let text = format!("{head}{}", self.patches_in(layer));
        self.files.insert(format!("{}/kustomization.yaml", folder_of(layer)), text);
    }

    fn finish(mut self) -> Case {
        self.files.insert("base/web.yaml".into(), self.object.tree.text());
        self.files.insert("base/account.yaml".into(), Tree::head("v1", "ServiceAccount", "robot").text());
        let has_flux = self.variable.is_some() || self.needs_flux_build;
        let is_bare_folder = has_flux && self.patches.iter().all(|(layer, _)| *layer == Layer::Flux) && self.rng.bool();
        let pipeline = if is_bare_folder {
            self.needs_flux_build = true;
            self.add_flux("base")
        } else {
            self.add_kustomizations();
            if has_flux { self.add_flux(TOP) } else { Pipeline::Kustomize { folder: TOP } }
        };
        Case { files: self.files, pipeline, meant: self.meant }
    }

    fn add_kustomizations(&mut self) {
        self.files.insert("base/kustomization.yaml".into(), "resources:\n  - web.yaml\n  - account.yaml\n".into());
        let mut head = String::from("resources:\n  - ../../../base\n");
        if !self.patches_in(Layer::Middle).is_empty() || self.rng.bool() {
            let settings = pick(self.rng, MIDDLE_SETTINGS);
            self.add_kustomization(Layer::Middle, &format!("resources:\n  - ../../base\n{settings}"));
            head = format!("resources:\n  - ../../../{MIDDLE}\n");
        }
        if !self.patches_in(Layer::Component).is_empty() {
            self.add_kustomization(Layer::Component, "apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\n");
            head += &format!("components:\n  - ../../../{COMPONENT}\n");
        }
        self.add_kustomization(Layer::Top, &head);
    }

    fn add_flux(&mut self, folder: &'static str) -> Pipeline {
        let mut spec = format!("interval: 1h\nprune: true\npath: ./{folder}\n");
        spec += "sourceRef: {kind: GitRepository, name: flux-system}\n";
        spec += &self.patches_in(Layer::Flux);
        if let Some(value) = &self.variable {
            // Without a cluster, `flux build` reads no ConfigMap.
            if self.needs_flux_build || self.rng.bool() {
                spec += &format!("postBuild:\n  substitute:\n    VALUE: \"{value}\"\n");
            } else {
                spec += "postBuild:\n  substituteFrom:\n    - {kind: ConfigMap, name: settings}\n";
                let mut settings = Tree::head("v1", "ConfigMap", "settings");
                settings.set("data/VALUE", &format!("\"{value}\""));
                self.files.insert("clusters/north/settings.yaml".into(), settings.text());
            }
        }
        self.files.insert(FLUX_FILE.into(), flux_kustomization(&spec));
        match self.variable.clone().filter(|_| !self.needs_flux_build) {
            Some(value) => Pipeline::Envsubst { folder, variables: vec![("VALUE", value)] },
            None => Pipeline::FluxBuild { folder },
        }
    }
}

pub(super) fn flux_kustomization(spec: &str) -> String {
    let mut head = Tree::head("kustomize.toolkit.fluxcd.io/v1", "Kustomization", "apps");
    head.set("metadata/namespace", "flux-system");
    format!("{}spec:\n{}", head.text(), indented(spec, 2))
}

fn folder_of(layer: Layer) -> &'static str {
    match layer {
        Layer::Middle => MIDDLE,
        Layer::Component => COMPONENT,
        Layer::Top | Layer::Flux => TOP,
    }
}

/// One step has lost its last letter. The first is spared, and so is a list's index.
fn misspelt(field: &Field, rng: &mut Rng) -> Field {
    let mut steps: Vec<&str> = field.path.split('/').collect();
    let candidates = (0..steps.len()).filter(|at| steps[*at].len() > 1 && (*at > 0 || steps.len() == 1));
    let at = pick(rng, &candidates.collect::<Vec<_>>());
    steps[at] = &steps[at][..steps[at].len() - 1];
    Field { path: steps.join("/"), ..*field }
}
