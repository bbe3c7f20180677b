//! The objects of a Terraform module.

use serde_json::{Value, json};

use crate::project::Project;

const MODULE: &str = r#"
variable "namespace" { default = "shop" }
resource "kubernetes_secret_v1" "login" {
  metadata {
    name      = "login"
    namespace = var.namespace
  }
  data = { user = "admin", password = random_password.login.result }
}
resource "kubernetes_manifest" "account" {
  manifest = yamldecode(file("${path.module}/../account.yaml"))
}
resource "kubectl_manifest" "settings" {
  for_each           = toset(["a", "b"])
  override_namespace = "shop"
  yaml_body          = <<-YAML
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: ${each.key}
  YAML
}
resource "kubernetes_namespace" "off" {
  count = 0
  metadata { name = "off" }
}
resource "helm_release" "cache" { chart = "cache" }
"#;

#[test]
fn render_prints_what_is_known_of_a_modules_objects() {
    let account = "apiVersion: v1\nkind: ServiceAccount\nmetadata:\n  name: robot\n";
    let project = Project::with(&[("stack/main.tf", MODULE), ("account.yaml", account)]);
    let output = project.run("render --format json stack").json();
    let objects = output["objects"].as_array().unwrap();
    let names: Vec<&Value> = objects.iter().map(|object| &object["value"]["metadata"]["name"]).collect();
    assert_eq!(names, ["login", "robot", "a", "b"]);

    assert_eq!(objects[0]["value"]["kind"], "Secret");
    assert_eq!(objects[0]["unknown"], json!(["", "/data/password", "/data/user", "/metadata/namespace"]));
    assert_eq!(objects[1]["path"], "account.yaml");
    assert_eq!(objects[2]["value"]["metadata"]["namespace"], "shop");
    assert!(output["incomplete"].to_string().contains("helm_release.cache"), "{output}");
}
