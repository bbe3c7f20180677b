//! Seeded manifests. They satisfy yamllint's default rules, so that no peer spends its time on complaints of style.

use fastrand::Rng;

#[derive(Clone, Copy)]
pub(super) enum Shape {
    Documents,
    List,
    Definition,
}

impl Shape {
    pub(super) const ALL: [Self; 3] = [Self::Documents, Self::List, Self::Definition];

    pub(super) fn name(self) -> &'static str {
        ["many documents", "one List", "one CRD"][self as usize]
    }

    /// A text of at least this many lines.
    pub(super) fn text(self, lines: usize, seed: u64) -> String {
        let rng = &mut Rng::with_seed(seed);
        let mut text = match self {
            Self::Documents => String::new(),
            Self::List => "---\napiVersion: v1\nkind: List\nitems:\n".into(),
            Self::Definition => DEFINITION.into(),
        };
        let mut count = text.lines().count();
        while count < lines {
            let part = match self {
                Self::Documents => format!("---\n{}", resource(rng)),
                Self::List => format!("  - {}", indented(&resource(rng), 4).trim_start()),
                Self::Definition => indented(&property(rng, 2), 12),
            };
            count += part.lines().count();
            text += &part;
        }
        text
    }
}

/// One object with this many alerts, each with PromQL, a duration and a template.
pub(super) fn alerts(count: usize) -> String {
    let head = "---\napiVersion: monitoring.coreos.com/v1\nkind: PrometheusRule\nmetadata:\n  name: shop\nspec:\n  \
                groups:\n    - name: shop\n      rules:\n";
    let alert = |number: usize| {
        format!(
            "\
- alert: Errors{number}
  expr: sum by (pod) (rate(errors_total{{job=\"shop{number}\"}}[5m])) > 1
  for: 10m
  labels:
    severity: warning
    tier: web
    team: shop
  annotations:
    summary: \"{{{{ $labels.pod }}}} fails {{{{ $value | humanize }}}} times a second\"
    runbook: shop{number}
"
        )
    };
    head.to_owned() + &indented(&(0..count).map(alert).collect::<String>(), 8)
}

/// This many HTTPRoutes, each with references and with fields that rules tie together.
pub(super) fn routes(count: usize) -> String {
    let route = |number: usize| {
        format!(
            "---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  name: shop{number}
  labels:
    tier: web
spec:
  parentRefs: [{{name: public}}]
  rules:
    - matches: [{{path: {{type: PathPrefix, value: /shop{number}}}}}]
      timeouts: {{request: 10s}}
      backendRefs: [{{name: shop{number}, port: 80}}]
"
        )
    };
    (0..count).map(route).collect()
}

const DEFINITION: &str = "---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: shops.example.com
spec:
  group: example.com
  names:
    kind: Shop
    plural: shops
  scope: Namespaced
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
";

pub(super) fn indented(text: &str, by: usize) -> String {
    text.lines().map(|line| format!("{:by$}{line}\n", "")).collect()
}

fn word(rng: &mut Rng) -> String {
    let stems = ["cart", "search", "billing", "mail", "stock", "login", "report", "queue"];
    format!("{}-{}", stems[rng.usize(..stems.len())], rng.u32(..100_000))
}

fn resource(rng: &mut Rng) -> String {
    let (name, other, port) = (word(rng), word(rng), rng.u16(1024..));
    let metadata =
        format!("metadata:\n  name: {name}\n  namespace: {other}\n  labels:\n    app: {name}\n    tier: web\n");
    match rng.u8(..4) {
        0 => format!(
            "apiVersion: v1\nkind: Service\n{metadata}spec:\n  selector:\n    app: {name}\n  ports:\n    - name: http\n      \
             port: 80\n      targetPort: {port}\n"
        ),
        1 => {
            // About one line in a thousand has a fault.
            let country = if rng.u8(..8) == 0 { "NO" } else { "SE" };
            format!(
                "apiVersion: v1\nkind: ConfigMap\n{metadata}data:\n  country: {country}\n  port: \"{port}\"\n  start.sh: |\n    \
                 #!/bin/sh\n    exec {name} --peer {other}\n"
            )
        }
        _ => format!(
            "apiVersion: apps/v1
kind: Deployment
{metadata}spec:
  replicas: {}
  selector:
    matchLabels:
      app: {name}
  template:
    metadata:
      labels:
        app: {name}
    spec:
      containers:
        - name: main
          # Pinned by the release job.
          image: example.com/{name}:1.4.2
          args: [--peer, {other}]
          ports:
            - containerPort: {port}
          env:
            - name: PORT
              value: \"{port}\"
            - name: PEER
              value: {other}
          resources:
            limits:
              cpu: 500m
              memory: 256Mi
          readinessProbe:
            httpGet:
              path: /ready
              port: {port}
          securityContext:
            runAsNonRoot: true
",
            rng.u8(1..9)
        ),
    }
}

fn property(rng: &mut Rng, depth: usize) -> String {
    let head = format!(
        "{}:\n  description: |-\n    Sets {} for each shop.\n    Optional.\n  title: a\n",
        word(rng),
        word(rng)
    );
    if depth > 0 && rng.bool() {
        let inner: String = (0..rng.usize(1..4)).map(|_| property(rng, depth - 1)).collect();
        format!("{head}  type: object\n  properties:\n{}", indented(&inner, 4))
    } else if rng.bool() {
        format!("{head}  type: integer\n  minimum: {}\n", rng.u8(..))
    } else {
        format!("{head}  type: string\n  enum:\n    - {}\n    - {}\n", word(rng), word(rng))
    }
}
