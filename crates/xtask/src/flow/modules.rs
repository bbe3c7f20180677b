//! Generates Terraform modules that make or read YAML. Each has one value that may go wrong.

use std::collections::BTreeMap;

use fastrand::Rng;

use super::case::{Case, Pipeline, RESOURCES_FILE, indented, pick};
use super::objects::{Object, unquoted};

const MANIFEST: &str = "resource \"kubectl_manifest\" \"web\" {\n  yaml_body = local.text\n}\n";
const RELEASE: &str =
    "resource \"helm_release\" \"web\" {\n  name   = \"web\"\n  chart  = \"web\"\n  values = [local.text]\n}\n";

/// Each takes a file's name for its `@`.
const FILE_RESOURCES: &[&str] = &[
    "resource \"local_file\" \"settings\" {\n  filename = \"${path.module}/conf/@\"\n  content  = local.text\n}\n",
    "resource \"kubernetes_config_map\" \"settings\" {\n  data = {\n    \"@\" = local.text\n  }\n}\n",
    "resource \"aws_s3_object\" \"settings\" {\n  key            = \"conf/@\"\n  content_base64 = base64encode(local.text)\n}\n",
];

struct Builder<'a> {
    rng: &'a mut Rng,
    files: BTreeMap<String, String>,
}

pub(super) fn generate(rng: &mut Rng) -> Case {
    let mut builder = Builder { rng, files: BTreeMap::new() };
    let (pipeline, meant) = match builder.rng.u8(..10) {
        0..4 => builder.try_manifest(),
        4..7 => builder.try_several_lines(),
        7 => builder.try_flink(),
        _ => builder.try_decoded_file(),
    };
    Case { files: builder.files, pipeline, meant }
}

impl Builder<'_> {
    fn try_manifest(&mut self) -> (Pipeline, Option<String>) {
        let mut object = Object::generate(self.rng);
        let field = object.any_field(self.rng);
        let value = field.value_to_try(self.rng);
        let spelling = pick(self.rng, &[value, "${@}", "${@}", "\"${@}\"", "${jsonencode(@)}"]);
        object.tree.set(&field.path, spelling);
        let is_literal = ["8080", "2", "true", "false", "1.10"].contains(&value);
        let expression = if is_literal { value.into() } else { format!("\"{}\"", unquoted(value)) };
        self.add_text(&object.tree.text(), &expression, MANIFEST);
        (Pipeline::Manifest, None)
    }

    fn try_several_lines(&mut self) -> (Pipeline, Option<String>) {
        let is_script = self.rng.bool();
        let printed = if is_script { "@" } else { "yamlencode(@)" };
        let hole = match self.rng.u8(..6) {
            0 | 1 => format!("${{indent(4, {printed})}}"),
            2 => format!("${{indent(2, {printed})}}"),
            3 => format!("${{trimspace({printed})}}"),
            _ => format!("${{{printed}}}"),
        };
        let (hole, header) = if self.rng.u8(..6) == 0 { ("${jsonencode(@)}".into(), "") } else { (hole, " |") };
        let text = format!("web:\n  extra:{}\n    {hole}\n  enabled: true\n", if is_script { header } else { "" });
        let resource = pick(self.rng, &[RELEASE, RELEASE, FILE_RESOURCES[0]]).replace('@', "web.yaml");
        if is_script {
            let script = pick(self.rng, &["cd /srv\nmake", "level: high\nretries: 3", "echo one", "a\n\n# b\nc"]);
            self.add_text(&text, &format!("{script:?}"), &resource);
            (Pipeline::Tofu("yamldecode(local.text).web.extra"), Some(script.into()))
        } else {
            let (value, json) = pick(
                self.rng,
                &[
                    ("{ cpu = 1, memory = \"2Gi\" }", r#"{"cpu":1,"memory":"2Gi"}"#),
                    ("{ limits = { cpu = 1 } }", r#"{"limits":{"cpu":1}}"#),
                    ("{ cpu = 1 }", r#"{"cpu":1}"#),
                    ("[\"a\", \"b\"]", r#"["a","b"]"#),
                ],
            );
            self.add_text(&text, value, &resource);
            (Pipeline::Tofu("jsonencode(yamldecode(local.text).web.extra)"), Some(json.into()))
        }
    }

    fn try_flink(&mut self) -> (Pipeline, Option<String>) {
        let settings = self.add_value("{ \"jobmanager.rpc.address\" = \"manager\", \"rest.port\" = 8081 }");
        let text = pick(
            self.rng,
            &[
                "yamlencode(@)",
                "yamlencode(merge(@, { \"parallelism.default\" = 2 }))",
                "trimspace(yamlencode(@))",
                "\"# Generated.\\n${yamlencode(@)}\"",
                "join(\"\\n\", [for key, value in @ : \"${key}: ${value}\"])",
            ],
        );
        self.files.insert("main.tf".into(), format!("locals {{\n  text = {}\n}}\n", text.replace('@', &settings)));
        // Flink reads its newer `config.yaml` with a YAML parser.
        let name = pick(self.rng, &["flink-conf.yaml", "flink-conf.yaml", "config.yaml"]);
        self.files.insert(RESOURCES_FILE.into(), pick(self.rng, FILE_RESOURCES).replace('@', name));
        match name {
            "config.yaml" => (Pipeline::Tofu("tostring(yamldecode(local.text)[\"rest.port\"])"), Some("8081".into())),
            _ => (Pipeline::Flink, Some("\nrest.port: 8081".into())),
        }
    }

    fn try_decoded_file(&mut self) -> (Pipeline, Option<String>) {
        #[rustfmt::skip]
        let value = pick(self.rng, &[
            "1.10", "\"1.10\"", "1.2.3", "NO", "'NO'", "SE", "012345", "1e3", "0x1F", "42", "1_000", "22:22", "2001-02-03", "v2",
        ]);
        let ending =
            pick(self.rng, &["", "", "", "", "", "---\n", "size: !Ref large\n", "more: *nowhere\n", "\tsize: 1\n"]);
        self.files.insert("data/settings.yaml".into(), format!("name: web\nversion: {value}\n{ending}"));
        let path = self.add_value("\"settings.yaml\"");
        let code = format!("locals {{\n  settings = yamldecode(file(\"${{path.module}}/data/${{{path}}}\"))\n}}\n");
        self.files.insert("main.tf".into(), code);
        (Pipeline::Tofu("\"<${local.settings.version}>\""), Some(format!("<{}>", unquoted(value))))
    }

    /// Puts a value where a module might keep it, and returns the expression that names it.
    fn add_value(&mut self, value: &str) -> String {
        let (code, name) = pick(
            self.rng,
            &[
                ("locals {\n  value = @\n}\n", "local.value"),
                ("locals {\n  value = local.first\n  first = @\n}\n", "local.value"),
                ("locals {\n  all = { value = @ }\n}\n", "local.all[\"value\"]"),
                ("variable \"value\" {\n  default = @\n}\n", "var.value"),
            ],
        );
        self.files.insert(pick(self.rng, &["values.tf", "values.tofu"]).into(), code.replace('@', value));
        name.into()
    }

    /// Makes `local.text` of a heredoc or a template, in which `@` stands for the value.
    fn add_text(&mut self, text: &str, value: &str, resource: &str) {
        let name = self.add_value(value);
        let expression = match self.rng.u8(..4) {
            0 => format!("<<-YAML\n{}  YAML", indented(&text.replace('@', &name), 4)),
            1 => format!("<<EOT\n{}EOT", text.replace('@', &name)),
            _ => {
                let file = pick(self.rng, &["templates/web.yaml.tftpl", "web.yaml", "templates/web.tpl"]);
                self.files.insert(file.into(), text.replace('@', "value"));
                format!("templatefile(\"${{path.module}}/{file}\", {{ value = {name} }})")
            }
        };
        self.files.insert("main.tf".into(), format!("locals {{\n  text = {expression}\n}}\n"));
        self.files.insert(RESOURCES_FILE.into(), resource.into());
    }
}
