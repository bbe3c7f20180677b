//! What the ending of a file's name says about it.

use std::path::Path;

/// After `.yaml` or `.yml`, one of these names the engine that fills the file in.
const TEMPLATE_ENDINGS: [&str; 4] = [".tftpl", ".gotmpl", ".j2", ".tmpl"];

/// The names under which Kustomize looks for a kustomization, in its order.
pub const KUSTOMIZATION_NAMES: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];

/// `.bu` is Butane's.
const YAML_ENDINGS: [&str; 5] = [".yaml", ".yml", ".yaml.erb", ".yml.erb", ".bu"];

/// Whether a file's name says that it is YAML, or a template for YAML.
pub fn is_yaml_file(path: &Path) -> bool {
    let name = name_of(path).to_lowercase();
    YAML_ENDINGS.iter().any(|ending| rendered_name(&name).ends_with(ending)) || path.ends_with("Kustomization")
}

/// Whether a file's name says that it is a part of a Terraform or OpenTofu module.
pub fn is_terraform_code(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending == "tf" || ending == "tofu") && !name_of(path).starts_with('.')
}

/// Whether a file has one of the names, without an ending, under which cloud-init looks for its settings.
pub fn is_cloud_init_file(path: &Path) -> bool {
    ["user-data", "vendor-data", "network-config"].iter().any(|name| path.ends_with(name))
}

pub fn is_template(path: &Path) -> bool {
    rendered_name(&name_of(path)).len() < name_of(path).len()
}

/// `values.yaml` for `values.yaml.gotmpl`. The name of any other file stays as it is.
pub fn rendered_name(name: &str) -> &str {
    let shorter = TEMPLATE_ENDINGS.iter().find_map(|ending| name.strip_suffix(ending));
    shorter.filter(|name| name.ends_with(".yaml") || name.ends_with(".yml")).unwrap_or(name)
}

fn name_of(path: &Path) -> std::borrow::Cow<'_, str> {
    path.file_name().unwrap_or_default().to_string_lossy()
}
