//! No overlay makes the analysis panic or hang, its fixes converge, and its findings follow edits to its base.

use fastrand::Rng;

use crate::samples::{damaged, filled, pick};
use crate::{SEPARATOR, Target, neighbours};

/// An input is the files in `PATHS`.
pub(crate) const TARGET: Target = Target { name: "patches", check, sample };

const PATHS: [&str; 4] = [
    "/project/prod/kustomization.yaml",
    "/project/prod/patch.yaml",
    "/project/base/web.yaml",
    "/project/extra/kustomization.yaml",
];

/// `@` stands for a scalar.
const POD: &str = "apiVersion: v1\nkind: Pod\nmetadata:\n  name: web\n  labels: {tier: @}\nspec:\n  priority: @\n  \
                   containers:\n  - name: web\n    args: [@]\n    env:\n    - {name: A, value: @}\n";

const OPERATIONS: &str = "- {op: test, path: /spec/priority, value: @}\n- op: add\n  path: /spec/containers/0/args/-\n  \
                          value: @\n- {op: move, from: /spec/priority, path: /metadata/labels/a~1b}\n";

const ENTRIES: &[&str] = &[
    "- path: patch.yaml\n",
    "- {path: patch.yaml, target: {kind: Pod}}\n",
    "- target: {name: \"w.*\", labelSelector: \"tier in (web, 1),!x\"}\n  patch: |\n    - op: replace\n      \
     path: /spec/containers/0/env/0/value\n      value: @\n",
    "- target: {kind: Pod}\n  patch: \"- op: add\\n  path: /spec/hostPID\\n  value: \\\"true\\\"\"\n",
    "- target: {kind: Pod}\n  patch: '[{op: remove, path: /spec/volumes/1}]'\n",
    "- patch: >\n    {apiVersion: v1, kind: Pod, metadata: {name: web},\n    spec: {priority: @, $patch: replace}}\n",
];

const SETTINGS: &[&str] = &[
    "",
    "namePrefix: eu-\nnamespace: shop\n",
    "components: [../extra]\n",
    "components: [../extra, .]\n",
    "replacements:\n- source: {kind: Pod, fieldPath: spec.priority}\n  targets: [{select: {kind: Pod}}]\n",
];

fn sample(rng: &mut Rng) -> String {
    let (settings, first, second) = (pick(rng, SETTINGS), pick(rng, ENTRIES), pick(rng, ENTRIES));
    let overlay = format!("resources: [../base]\n{settings}patches:\n{first}{second}");
    let component = format!("kind: Component\npatches:\n{}", pick(rng, ENTRIES));
    let skeleton = [&overlay, pick(rng, &[POD, POD, OPERATIONS]), POD, &component].join(&SEPARATOR.to_string());
    damaged(filled(&skeleton, rng), 2, rng)
}

fn check(input: &str) {
    neighbours::check(input, &PATHS, &[("/project/base/kustomization.yaml", "resources: [web.yaml]\n")]);
}
