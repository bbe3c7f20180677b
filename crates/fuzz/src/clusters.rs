//! No cluster of Flux's or Argo CD's makes the analysis panic or hang, with its releases and its references.

use fastrand::Rng;

use crate::samples::{damaged, filled, pick};
use crate::{SEPARATOR, Target, neighbours};

/// An input is the files in `PATHS`.
pub(crate) const TARGET: Target = Target { name: "clusters", check, sample };

const PATHS: [&str; 3] =
    ["/project/clusters/root.yaml", "/project/apps/objects.yaml", "/project/chart/templates/a.yaml"];

const CHART: [(&str, &str); 2] = [
    ("/project/chart/Chart.yaml", "apiVersion: v2\nname: web\nversion: 1.0.0\n"),
    ("/project/chart/values.yaml", "port: 80\nlabels: {}\n"),
];

/// `@` stands for a scalar.
const ROOTS: &[&str] = &[
    "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: apps}\nspec:\n  path: ./apps\n  \
     targetNamespace: shop\n  dependsOn: [{name: apps}]\n  sourceRef: {kind: GitRepository, name: flux-system}\n  \
     images: [{name: web, newTag: @}]\n",
    "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {name: apps}\nspec:\n  project: default\n  \
     sources:\n  - {repoURL: a, path: apps, directory: {recurse: true}}\n  - repoURL: a\n    path: chart\n    \
     helm: {valuesObject: {port: @}, parameters: [{name: labels.a, value: @}]}\n",
    "apiVersion: argoproj.io/v1alpha1\nkind: ApplicationSet\nmetadata: {name: all}\nspec:\n  goTemplate: true\n  \
     generators:\n  - matrix:\n      generators: [{list: {elements: [{tier: @}]}}, {git: {repoURL: a, directories: \
     [{path: '*'}]}}]\n  template:\n    metadata: {name: '{{ .path.basename }}-{{ .tier }}'}\n    spec:\n      \
     source: {repoURL: a, path: '{{ .path.path }}'}\n",
];

const OBJECTS: &[&str] = &[
    "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {name: web}\nspec:\n  interval: 1h\n  chart:\n    \
     spec: {chart: ./chart, sourceRef: {kind: GitRepository, name: flux-system}}\n  values: {port: @}\n  \
     valuesFrom: [{kind: ConfigMap, name: settings, valuesKey: a, targetPath: labels.a}]\n",
    "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: settings}\ndata: {a: @}\n",
    "apiVersion: v1\nkind: Pod\nmetadata: {name: web, labels: {app: web}}\nspec:\n  containers:\n  - name: web\n    \
     image: web\n    ports: [{name: http, containerPort: @}]\n    env:\n    - name: A\n      \
     valueFrom: {configMapKeyRef: {name: settings, key: @}}\n",
    "apiVersion: networking.k8s.io/v1\nkind: Ingress\nmetadata: {name: web}\nspec:\n  \
     defaultBackend: {service: {name: web, port: {number: @}}}\n",
];

const TEMPLATE: &str = "apiVersion: v1\nkind: Service\nmetadata:\n  name: {{ .Release.Name }}\n  labels: \
                        {{- toYaml .Values.labels | nindent 4 }}\nspec:\n  selector: {app: web}\n  \
                        ports:\n  - port: {{ .Values.port }}\n    targetPort: http\n";

fn sample(rng: &mut Rng) -> String {
    let objects = [(); 3].map(|()| pick(rng, OBJECTS)).join("---\n");
    let skeleton = [pick(rng, ROOTS), &objects, TEMPLATE].join(&SEPARATOR.to_string());
    damaged(filled(&skeleton, rng), 2, rng)
}

fn check(input: &str) {
    neighbours::check(input, &PATHS, &CHART);
}
