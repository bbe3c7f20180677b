//! The findings of a deployed file depend neither on the names of its folders nor on which files are checked.

use serde_json::Value;

use crate::project::{Project, flux_kustomization};

/// Each of these means something for a file that no deployment reads.
const FOLDERS: [&str; 12] = [
    "apps", "clusters", "deploy", "flux", "patches", "overlays", "snippets", "tests", "testdata", "legacy", "base",
    "1.5.0",
];

/// The folders of a repository are called `@0` to `@3` in its texts. The cluster starts in `@0`.
fn repository(random: &mut fastrand::Rng) -> Vec<(String, String)> {
    let mut either = |sound: &'static str, slip: &'static str| if random.bool() { sound } else { slip };
    let web = format!(
        "apiVersion: apps/v1\nkind: Deployment\nmetadata: {{name: web}}\nspec:\n  selector: {{matchLabels: {{app: {}}}}}\n  \
         template:\n    metadata: {{labels: {{app: web}}}}\n    spec:\n      containers:\n        - name: web\n          {}\n          \
         env: [{{name: PORT, value: {}}}, {{name: COUNTRY, value: NO}}]\n",
        either("web", "wen"),
        either("image: web", "workingDir: /web"),
        either("http", "'${PORT}'"),
    );
    let patch = format!(
        "apiVersion: apps/v1\nkind: Deployment\nmetadata: {{name: {}}}\nspec: {{{}}}\n",
        either("web", "www"),
        either("replicas: 2", "replicas: two"),
    );
    let files = [
        ("@0/start.yaml", flux_kustomization("teams", "./@1", "")),
        ("@1/shop.yaml", flux_kustomization("shop", "./@2", "  postBuild: {substitute: {PORT: '80'}}\n")),
        (
            "@1/limits.yaml",
            format!(
                "apiVersion: v1\nkind: Service\nmetadata: {{name: a}}\nspec: {{ports: [{}]}}\n",
                either("{port: 80}", "{name: a}")
            ),
        ),
        (
            "@2/kustomization.yaml",
            format!("resources: [../@3{}]\npatches: [{{path: more.yaml}}]\n", either("", ", gone.yaml")),
        ),
        ("@2/more.yaml", patch),
        ("@3/kustomization.yaml", "resources: [web.yaml]\n".into()),
        ("@3/web.yaml", web),
    ];
    files.into_iter().map(|(path, text)| (path.into(), text)).collect()
}

struct Named {
    project: Project,
    paths: Vec<String>,
}

impl Named {
    fn new(files: &[(String, String)], folders: &[&str]) -> Self {
        let named = |text: &String| {
            (0..).zip(folders).fold(text.clone(), |text, (n, name)| text.replace(&format!("@{n}"), name))
        };
        let project = Project::with(&[]);
        files.iter().for_each(|(path, text)| project.write(&named(path), named(text)));
        Self { project, paths: files.iter().map(|(path, _)| named(path)).collect() }
    }

    /// Each finding by the number of its file, its line, its rule and its severity.
    fn findings(&self, path: &str) -> Vec<String> {
        let printed = self.project.run(&format!("check --format json --min-severity hint {path}")).json();
        let described = |finding: &Value| {
            let file = self.paths.iter().position(|path| finding["path"] == **path).unwrap();
            format!("{file} {} {} {}", finding["line"], finding["rule"], finding["severity"])
        };
        let mut findings: Vec<String> = printed["findings"].as_array().unwrap().iter().map(described).collect();
        findings.sort();
        findings
    }
}

#[test]
fn neither_the_names_of_folders_nor_the_choice_of_files_changes_a_finding() {
    let mut errors = 0;
    for seed in 0..10 {
        let mut random = fastrand::Rng::with_seed(seed);
        let files = repository(&mut random);
        let plain = Named::new(&files, &["one", "two", "three", "four"]);
        let wanted = plain.findings(".");
        errors += wanted.iter().filter(|finding| finding.ends_with("\"error\"")).count();

        let mut one_by_one: Vec<String> = plain.paths.iter().flat_map(|path| plain.findings(path)).collect();
        one_by_one.sort();
        assert_eq!(one_by_one, wanted, "seed {seed}");

        // Nothing deploys the file that the cluster starts from, so a name such as `testdata` still counts there.
        let mut folders = FOLDERS;
        folders.swap(0, random.usize(..7));
        random.shuffle(&mut folders[1..]);
        assert_eq!(Named::new(&files, &folders[..4]).findings("."), wanted, "seed {seed}: {folders:?}");
    }
    assert!(errors >= 10, "{errors}");
}
