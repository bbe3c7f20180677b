//! No variable of Flux's makes the analysis panic or hang, and nothing is said of Flux in a text without one.

use fastrand::Rng;

use crate::samples::{damaged, filled, pick};
use crate::{SEPARATOR, Target, neighbours};

/// An input is the files in `PATHS`.
pub(crate) const TARGET: Target = Target { name: "substitution", check, sample };

const PATHS: [&str; 3] = ["/project/apps/web.yaml", "/project/clusters/apps.yaml", "/project/clusters/settings.yaml"];

#[rustfmt::skip]
const USES: &[&str] = &[
    "${A}", "\"${A}\"", "'${B}'", "\"${C:=80}\"", "${C:=${B}}", "$${A}", "$$${A}", "${quote:=\"}${A}${quote:=\"}", "${1}", "${a.b}",
    "\"${A%.*}: ${#B}\"", "é${B}-${A}", "!!str ${A}", "[\"${A}\"]", "|\n    echo ${1} ${A}\n    x=1; ${x[0]}", "&a ${B}", "${",
];

const VALUES: &[&str] =
    &["\"8080\"", "web", "\"\"", "\"a #b\"", "\"a: b\"", "'*'", "\"it's\"", "\"[1]\"", "ENC[x]", "@"];

fn sample(rng: &mut Rng) -> String {
    let [first, second, third] = [(); 3].map(|()| pick(rng, USES));
    let manifest = format!(
        "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: web\nimmutable: {first}\ndata:\n  a: {second}\n  b.json: {third}\n"
    );
    let kustomization = format!(
        "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {{name: apps}}\nspec:\n  path: ./apps\n  \
         postBuild:\n    substitute:\n      A: {}\n    substituteFrom: [{{kind: {}, name: settings}}]\n",
        pick(rng, VALUES),
        pick(rng, &["ConfigMap", "ConfigMap", "Secret"])
    );
    let settings =
        format!("apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: settings}}\ndata:\n  B: {}\n", pick(rng, VALUES));
    let separator = SEPARATOR.to_string();
    damaged([manifest, filled(&[kustomization, settings].join(&separator), rng)].join(&separator), 2, rng)
}

fn check(input: &str) {
    for (findings, text) in neighbours::check(input, &PATHS, &[]).iter().zip(input.split(SEPARATOR)) {
        // An escape may spell a variable too.
        let may_have_variable = text.contains(['$', '\\']);
        assert!(may_have_variable || findings.iter().all(|finding| finding.rule != "changed-by-flux"));
    }
}
