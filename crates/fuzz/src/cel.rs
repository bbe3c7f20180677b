//! No CEL rule makes the analysis panic or hang, whatever value it meets.

use std::sync::Arc;

use fastrand::Rng;
use yamlens_analysis::{Document, Mode, Settings};

use crate::documents::{project, shown};
use crate::samples::{damaged, filled, pick};
use crate::{SEPARATOR, Target};

/// An input is a rule, and the `spec` that it judges.
pub(crate) const TARGET: Target = Target { name: "cel", check, sample };

const RULES: &[&str] = &[
    "self.size > 0 && self.size <= size(self.tags)",
    "!has(self.name) || self.name.matches('^[a-z]+$') ? true : self.name.split('.')[1].lowerAscii() == 'a'",
    "self.tags.all(a, self.tags.exists_one(b, a == b))",
    "duration(self.name) >= duration('1s') || quantity(self.name).isLessThan(quantity('1Gi'))",
    "isURL(self.name) && url(self.name).getHost() != '' || cidr('10.0.0.0/8').containsIP(self.name)",
    "self.?name.orValue('').substring(1, self.size) in self.tags.map(a, a + a).filter(a, a != '')",
    "self.size / (self.size - 1) % 2 == int(double(self.size) * 1.5)",
    "'%s %d'.format([self.name, self.size]) != oldSelf.name",
];

fn sample(rng: &mut Rng) -> String {
    let spec = filled("{name: @, size: 1, tags: [a, @]}", rng);
    damaged(format!("{}{SEPARATOR}{spec}", pick(rng, RULES)), 2, rng)
}

fn check(input: &str) {
    let (rule, spec) = input.split_once(SEPARATOR).unwrap_or((input, "{name: web, size: 1, tags: [a]}"));
    let definition = format!(
        "\
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
spec:
  group: example.com
  names: {{kind: Shop}}
  versions:
    - name: v1
      served: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                name: {{type: string}}
                size: {{type: integer, default: 2}}
                tags: {{type: array, items: {{type: string}}}}
              x-kubernetes-validations:
                - rule: '{}'
",
        rule.replace('\'', "''").replace(['\n', '\r'], " ")
    );
    let text = format!("apiVersion: example.com/v1\nkind: Shop\nmetadata: {{name: web}}\nspec: {spec}\n");
    let settings = Settings { crd_files: vec!["/project/crd.yaml".into()], ..Settings::default() };
    let project = project(&[("/project/crd.yaml", &definition), ("/project/shop.yaml", &text)]);
    shown(&mut Document::new(&text, Some("/project/shop.yaml".into()), Arc::new(settings), project, Mode::Editor), []);
}
