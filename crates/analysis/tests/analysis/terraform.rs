//! YAML that a Terraform module makes or reads. The texts are those that OpenTofu 1.11 prints.

use yamlens_analysis::Severity;

use crate::common::{Fixture, check, check_fix, check_unsafe_fix, consumer};

#[test]
fn yamlencode_is_followed_to_flink() {
    check(
        r#"
        --- locals.tofu
        locals {
          flink = yamlencode(var.settings)
                  ^^^^^^^^^^^^^^^^^^^^^^^^ error flink-quoted: `yamlencode` quotes every key
          other = yamlencode(var.settings)
        }
        --- main.tf
        resource "local_file" "conf" {
          filename = "${var.folder}/conf/flink-conf.yaml"
          content  = var.is_on ? local.flink : ""
        }
        resource "kubernetes_config_map" "conf" {
          data = {
            "config.yaml"     = local.other
            "flink-conf.yaml" = base64encode("a: b\n${yamlencode({ c = 1 })}")
                                                      ^^^^^^^^^^^^^^^^^^^^^ error flink-quoted
          }
        }
        resource "kubectl_manifest" "conf" {
          yaml_body = <<-EOT
            apiVersion: v1
            kind: ConfigMap
            metadata: {name: flink}
            data:
              flink-conf.yaml: |
                ${indent(4, yamlencode({ a = 1, b = 2 }))}
                            ^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error flink-quoted
          EOT
        }
        output "cured" {
          value = { "flink-conf.yaml" = replace(yamlencode({ a = 1 }), "\"", "") }
        }
        "#,
    );
}

#[test]
fn the_fix_for_flink_flattens_the_settings() {
    let module = |value: &str| format!("--- main.tf\nlocals {{\n  files = {{ \"flink-conf.yaml\" = {value} }}\n}}");
    check_unsafe_fix(
        &module("yamlencode(var.flink)"),
        &module(r#"join("", [for key, value in var.flink : "${key}: ${value}\n"])"#),
    );
    let inner = r#"join("", [for key2, value2 in value : "${key}.${key2}: ${value2}\n"])"#;
    check_unsafe_fix(
        &module("yamlencode({ a = { b = 1 } })"),
        &module(&format!(
            r#"join("", [for key, value in {{ a = {{ b = 1 }} }} : try("${{key}}: ${{value}}\n", {inner})])"#
        )),
    );
}

#[test]
fn a_heredoc_is_checked_if_something_says_that_it_is_yaml() {
    check(
        r#"
        --- main.tf
        variable "port" { default = 80 }
        variable "name" { default = "" }
        locals {
          port   = 8080
          object = <<-EOT
            apiVersion: v1
            kind: ConfigMap
            data:
              written: 8080
                       ^^^^ error type-mismatch
              local: ${local.port}
                     ^^^^^^^^^^^^^ error type-mismatch
              default: ${var.port}
                       ^^^^^^^^^^^ warning type-mismatch: unless the variable's default is replaced
              blank: ${var.name}
              unknown: ${aws_instance.web.port}
              quoted: "${local.port}"
              escaped: $${local.port}
          EOT
          script = <<-EOT
            cat <<END
            apiVersion: v1
            kind: ConfigMap
            data: {port: 8080}
            END
          EOT
          values = <<VALUES
        markets: [SE, NO]
                      ^^ warning ambiguous-boolean
        VALUES
          prose = <<-EOT
            markets: [SE, NO]
          EOT
        }
        resource "helm_release" "shop" {
          chart  = "shop"
          values = compact([local.values, var.more])
        }
        "#,
    );
}

#[test]
fn both_branches_of_an_unknown_condition_are_checked() {
    check(
        r#"
        --- main.tf
        locals {
          object = <<YAML
        apiVersion: v1
        kind: ConfigMap
        data:
        %{ if var.is_on ~}
          mode: 1
                ^ error type-mismatch
        %{ else ~}
          mode: 2
                ^ error type-mismatch
        %{ endif ~}
        %{ if !var.is_on ~}
          mode: "3"
        %{ endif ~}
        %{ if false ~}
          never: 4
        %{ endif ~}
        %{ for name in ["a", "b"] ~}
          ${name}: 5
                   ^ error type-mismatch
        %{ endfor ~}
        YAML
        }
        "#,
    );
}

#[test]
fn a_safe_fix_lands_in_the_heredoc_unless_the_text_is_also_used_otherwise() {
    let module = |port: &str, more: &str| {
        let object = format!(
            "  object = <<-YAML\n    apiVersion: v1\n    kind: ConfigMap\n    data:\n      port: {port}\n  YAML"
        );
        format!("--- main.tf\nlocals {{\n{object}\n{more}}}")
    };
    check_fix(&module("8080", ""), &module("\"8080\"", ""));
    check_fix(&module("${8080}", ""), &module("${8080}", ""));
    check_unsafe_fix(&module("${8080}", ""), &module("\"${8080}\"", ""));
    let in_script = "  script = <<-EOT\n    echo \"${local.object}\"\n  EOT\n";
    check_fix(&module("8080", in_script), &module("8080", in_script));
}

#[test]
fn a_decoded_file_is_read_by_terraform() {
    let module = "
        --- main.tf
        locals {
          one  = yamldecode(file(\"${path.module}/one.yaml\"))
          many = [for name in fileset(path.module, \"data/*.yaml\") : yamldecode(file(name))]
        }";
    assert_eq!(consumer(&format!("\n        --- one.yaml\n        a: 1{module}")), "terraform");
    assert_eq!(consumer(&format!("\n        --- other.yaml\n        a: 1{module}")), "yaml");
    check(&format!(
        "{module}
        --- one.yaml
        apiVersion: v1
        kind: ConfigMap
        data: {{port: 8080}}
        ---
        ^^^ error syntax-error: `yamldecode` rejects a second document
        --- data/shop.yaml
        markets: [SE, NO]
                      ^^ warning ambiguous-boolean: Terraform reads
        base: &base {{a: 1}}
        both:
          <<: [*base]
          ^^ error syntax-error
        size: !Ref large
              ^^^^ error syntax-error: this tag
        zones: !Split [a, !!str b]
               ^^^^^^ error syntax-error: this tag
        "
    ));
}

#[test]
fn a_value_of_several_lines_needs_indent() {
    check(
        r#"
        --- main.tf
        output "user_data" {
          value = templatefile("templates/init.yaml.tftpl", {
            script = file("start.sh")
            labels = yamlencode({ a = "b", c = "d" })
            line   = "one\n"
          })
        }
        --- start.sh
        cd /srv
        make
        --- templates/init.yaml.tftpl
        good: |
          ${indent(2, script)}
        short: |
          ${line}
        bad: |
          ${script}
          ^^^^^^^^^ error unindented-value
        json: ${jsonencode(script)}
        country: NO
                 ^^ warning ambiguous-boolean
        "#,
    );
    let module =
        |labels: &str| format!("--- main.tf\nlocals {{\n  a = <<-YAML\n    labels:\n      ${{{labels}}}\n  YAML\n}}");
    let (wrong, right) = (module("yamlencode({ a = 1, b = 2 })"), module("indent(2, yamlencode({ a = 1, b = 2 }))"));
    assert_eq!(Fixture::new(&wrong).findings(0)[0].severity().name(), "warning");
    check_unsafe_fix(&wrong, &right);
}

#[test]
fn a_template_that_is_not_walked_is_reported_at_the_call() {
    check(
        r#"
        --- main.tf
        resource "kubectl_manifest" "settings" {
          yaml_body = templatefile("settings.tpl", {
                      ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error type-mismatch: in `settings.tpl`
            port = 8080
          })
        }
        --- settings.tpl
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: settings}
        data:
          port: ${port}
        "#,
    );
}

#[test]
fn broken_code_is_passed_over_and_a_cycle_is_not_checked() {
    check(
        "
        --- broken.tf
        locals {
          a = <<-YAML
            country: NO
          YAML
        --- main.tf
        locals {
          b = local.c
          c = local.b
              ^^^^^^^ hint not-checked
        }
        ",
    );
}

#[test]
fn values_that_multiply_or_nest_end_in_a_hint() {
    let doubling: String = (0..60).map(|n| format!("  a{} = \"${{local.a{n}}}${{local.a{n}}}\"\n", n + 1)).collect();
    let chain: String = (0..500).map(|n| format!("  a{n} = [[[local.a{}]]]\n", n + 1)).collect();
    for locals in [format!("  a0 = \"text\"\n{doubling}"), chain] {
        let findings = Fixture::of_file("main.tf", &format!("locals {{\n{locals}}}\n")).findings(0);
        assert_eq!(findings.iter().map(|finding| finding.rule).collect::<Vec<_>>(), ["not-checked"]);
    }
    let nested = format!("locals {{\n  a = {}1{}\n}}\n", "(".repeat(5000), ")".repeat(5000));
    assert_eq!(Fixture::of_file("main.tf", &nested).findings(0), []);
}

#[test]
fn a_comment_above_a_heredoc_holds_for_all_of_it() {
    let text = "locals {\n  a = <<-YAML\n    run: |\n      x\n    country: NO\n  YAML\n}\n";
    let mut document = Fixture::of_file("main.tf", text).open(0, yamlens_analysis::Mode::Editor);
    let findings = document.findings().to_vec();
    let edit = document.ignore_edit(&findings).unwrap();
    assert_eq!((edit.span.start, &*edit.text), (9, "  # yamlens: ignore[ambiguous-boolean]\n"));
    document.edit(edit.span, &edit.text);
    assert_eq!(document.findings(), []);
}

#[test]
fn a_call_of_yamlencode_can_be_ignored() {
    let heredoc = "<<-EOT\n    a: b\n    ${yamlencode({ c = 1 })}\n  EOT";
    for value in ["yamlencode(var.a) # why", "yamlencode({\n    a = 1\n  })", "\"${yamlencode(var.a)}\"", heredoc] {
        let text =
            format!("resource \"local_file\" \"a\" {{\n  filename = \"flink-conf.yaml\"\n  content = {value}\n}}\n");
        let mut document = Fixture::of_file("main.tf", &text).open(0, yamlens_analysis::Mode::Editor);
        let findings = document.findings().to_vec();
        let edit = document.ignore_edit(&findings).unwrap_or_else(|| panic!("{value}"));
        document.edit(edit.span, &edit.text);
        assert_eq!(*document.rope(), text.replace("  content", "  # yamlens: ignore[flink-quoted]\n  content"));
        assert_eq!(document.findings(), [], "{value}");
    }
}

#[test]
fn an_ending_makes_a_template() {
    check(
        "
        --- compose.yaml.j2
        services:
          web:
            image: {{ image }}
            {{ more }}
            ports: [2244:22]
                    ^^^^^^^ warning ambiguous-number
        --- kustomization.yaml.tmpl
        apiVersion: kustomize.config.k8s.io/v1beta1
        kind: Kustomization
        resources: [rendered.yaml]
        ",
    );
    assert_eq!(consumer("--- compose.yaml.j2\nservices: {web: {image: a}}"), "compose");
}

#[test]
fn an_indent_that_is_too_small_lifts_a_nested_key() {
    check(
        r#"
        --- main.tf
        locals {
          values = <<-YAML
            web:
              resources:
                ${indent(2, yamlencode({ limits = { cpu = 1 } }))}
                ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ warning unindented-value
              others:
                ${indent(4, yamlencode({ limits = { cpu = 1 } }))}
          YAML
        }"#,
    );
}

#[test]
fn a_default_is_blamed_for_a_broken_line_only_if_it_may_have_broken_it() {
    let severities = |default: &str, line: &str| -> Vec<Severity> {
        let heredoc = format!("<<-EOT\n    apiVersion: v1\n    kind: ConfigMap\n    data:\n      {line}\n  EOT");
        let code = format!("variable \"host\" {{ default = \"{default}\" }}\nlocals {{\n  object = {heredoc}\n}}\n");
        Fixture::of_file("main.tf", &code).findings(0).iter().map(|finding| finding.severity()).collect()
    };
    assert_eq!(severities("shop.example", "a: \"to\" and ${var.host}"), [Severity::Error]);
    assert_eq!(severities("b: c", "a: to ${var.host}"), [Severity::Warning]);
}
