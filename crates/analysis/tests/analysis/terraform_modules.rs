//! Terraform modules as deployments: their inputs, their variables, and the proof of fixes against them.

use crate::common::{Fixture, check, check_fix, consumer};

const READS: &str = r#"locals { c = yamldecode(file("${path.module}/../../config/cm.yaml")) }"#;

/// The ConfigMap has one fix, which is safe on its own.
fn with_module(debug: &str, code: &str) -> String {
    let object =
        format!("apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: c\ndata:\n  mode: fast\n  debug: {debug}");
    format!("--- config/cm.yaml\n{object}\n--- modules/app/main.tf\n{code}")
}

#[track_caller]
fn is_fix_safe(code: &str) -> bool {
    let fixture = Fixture::new(&with_module("true", code));
    let findings =
        fixture.open(0, yamlens_analysis::Mode::Editor).findings_with(yamlens_analysis::Proof::Safety, |_| true);
    assert!(findings.iter().any(|finding| !finding.fixes.is_empty()), "no fix with:\n{code}");
    findings.iter().flat_map(|finding| &finding.fixes).any(|fix| fix.safe)
}

/// A module that decodes the ConfigMap, for a provider that reads it again as kubectl does.
fn using(code: &str) -> String {
    let applied = r#"resource "kubectl_manifest" "c" { yaml_body = file("${path.module}/../../config/cm.yaml") }"#;
    format!("{READS}\n{applied}\n{code}")
}

#[test]
fn a_fix_is_unsafe_if_a_module_can_tell() {
    let expressions = [
        "local.c.data.debug == true ? 1 : 2",
        "local.c.data.debug == var.wanted",
        "local.c.data.debug",
        "local.c",
        "try(local.c.data.debug, null)",
        "lookup(local.c.data, \"debug\", 1)",
        "local.c.data[var.key]",
        "merge(var.more, local.c.data)",
        "merge(var.on ? local.c.data : {}, {})",
        "[for key, value in local.c.data : key if value == true]",
        "{ for key, value in local.c.data : var.key => value }",
        "{ for key, value in local.c.data : \"all\" => value... }",
        "[local.c][*].data",
        "sha256(jsonencode(local.c))",
        "md5(file(\"../../config/cm.yaml\"))",
        "filesha256(\"../../config/cm.yaml\")",
        "filebase64(\"../../config/cm.yaml\")",
        "contains(values(local.c.data), true)",
        "provider::own::test(local.c.data)",
        "sha1(kubectl_manifest.c.yaml_body)",
        "\"%{ if local.c.data.debug == true }a%{ endif }.\"",
    ];
    for expression in expressions {
        assert!(!is_fix_safe(&using(&format!("output \"o\" {{ value = {expression} }}"))), "{expression}");
    }
    let blocks = [
        "resource \"a\" \"b\" { count = local.c.data.debug == true ? 1 : 0 }",
        "resource \"a\" \"b\" { name = local.c.data.debug }",
        "resource \"a\" \"b\" {\n for_each = local.c.data\n name = each.value\n}",
        "resource \"a\" \"b\" {\n dynamic \"c\" {\n for_each = local.c.data\n content {}\n}\n}",
        "resource \"null_resource\" \"b\" { triggers = { c = file(\"../../config/cm.yaml\") } }",
        "module \"m\" { text = file(\"../../config/cm.yaml\") }",
        "module \"m\" { path = \"${path.module}/../../config/cm.yaml\" }",
        "locals { other = file(\"../../config/${var.name}.yaml\") }",
        "--- modules/app/broken.tf\nlocals {",
        "--- modules/other/main.tf\noutput \"o\" { value = filemd5(\"../../config/cm.yaml\") }",
        "--- config/main.tf\nmodule \"m\" { source = \"../lib\" }\n--- lib/main.tf\noutput \"o\" { value = file(\"${path.root}/cm.yaml\") }",
    ];
    for block in blocks {
        assert!(!is_fix_safe(&using(block)), "{block}");
    }
}

#[test]
fn a_fix_is_safe_if_no_module_can_tell() {
    let blocks = [
        "",
        "output \"o\" { value = local.c.metadata.name }",
        "output \"o\" { value = try(local.c.data.mode, null) == \"fast\" ? 1 : 2 }",
        "output \"o\" { value = \"debug=${local.c.data.debug}\" }",
        "output \"o\" { value = [for key, value in local.c.data : key] }",
        "output \"o\" { value = kubectl_manifest.c.uid }",
        "resource \"kubernetes_manifest\" \"c\" { manifest = local.c }",
    ];
    for block in blocks {
        assert!(is_fix_safe(&using(block)), "{block}");
    }
}

#[test]
fn a_heredoc_whose_digest_is_used_is_not_fixed() {
    let module = |port: &str, output: &str| {
        let object = format!("<<-YAML\n    apiVersion: v1\n    kind: ConfigMap\n    data:\n      port: {port}\n  YAML");
        format!("--- main.tf\nlocals {{\n  object = {object}\n}}\n--- outputs.tf\noutput \"o\" {{ value = {output} }}")
    };
    check_fix(&module("8080", "1"), &module("\"8080\"", "1"));
    check_fix(&module("8080", "md5(local.object)"), &module("8080", "md5(local.object)"));
}

#[test]
fn a_module_is_found_wherever_it_lies() {
    let code =
        r#"locals { c = [for name in fileset("../../data", "**/*.yaml") : yamldecode(file("../../data/${name}"))] }"#;
    assert_eq!(consumer(&format!("--- data/a/b/c/d/e.yaml\na: 1\n--- stacks/live/main.tf\n{code}")), "terraform");
}

#[test]
fn a_template_is_checked_with_the_arguments_of_each_module() {
    check(
        r#"
        --- shared/settings.yaml.tftpl
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: settings}
        data:
          a: ${a}
             ^^^^ error type-mismatch
          b: ${b}
             ^^^^ error type-mismatch
        --- one/main.tf
        resource "kubectl_manifest" "c" { yaml_body = templatefile("../shared/settings.yaml.tftpl", { a = 1, b = "x" }) }
        --- two/main.tf
        resource "kubectl_manifest" "c" { yaml_body = templatefile("../shared/settings.yaml.tftpl", yamldecode(file("in.yaml"))) }
        --- two/in.yaml
        {a: x, b: 2}
        "#,
    );
}

#[test]
fn tfvars_files_replace_a_default() {
    check(
        r#"
        --- main.tf
        variable "cured" { default = 1 }
        variable "spoilt" { default = "x" }
        variable "in_json" { default = 1 }
        variable "token" { sensitive = true }
        resource "kubectl_manifest" "c" {
          yaml_body = <<-YAML
            apiVersion: v1
            kind: ConfigMap
            metadata: {name: c}
            data:
              cured: ${var.cured}
              spoilt: ${var.spoilt}
                      ^^^^^^^^^^^^^ warning type-mismatch: unless the variable is given another value
              json: ${var.in_json}
              token: ${var.token}
          YAML
        }
        --- terraform.tfvars
        cured  = 2
        token  = 123456
        --- a.auto.tfvars
        cured  = "x"
        spoilt = 3
        --- b.auto.tfvars.json
        {"in_json": "x"}
        --- other.tfvars
        cured = 4
        "#,
    );
}

#[test]
fn yamldecode_needs_a_document_unless_its_failure_is_provided_for() {
    check(
        r#"
        --- main.tf
        locals {
          a = yamldecode(file("a.yaml"))
          b = try(yamldecode(file("b.yaml")), {})
          c = var.is_on ? yamldecode(file("c.yaml")) : {}
          d = yamldecode(file("d.yaml"))
        }
        --- a.yaml
        # nothing
        ^^^^^^^^^ error syntax-error: `yamldecode` rejects a file with no document
        --- b.yaml
        # nothing
        --- c.yaml
        # nothing
        --- d.yaml
        # nothing
        ---
        "#,
    );
}

#[test]
fn an_encoded_object_is_judged() {
    check(
        r#"
        --- main.tf
        locals { object = { apiVersion = "v1", kind = "ConfigMap", metadata = { name = "c" }, data = { port = 80 } } }
        resource "kubectl_manifest" "encoded" { yaml_body = yamlencode(local.object) }
                                                            ^^^^^^^^^^^^^^^^^^^^^^^^ error type-mismatch
        resource "kubernetes_manifest" "converted" { manifest = local.object }
        "#,
    );
}
