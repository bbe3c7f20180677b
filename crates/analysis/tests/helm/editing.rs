//! What is kept from one keystroke to the next never shows.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use yamlens_analysis::{Document, Field, Files, Mode, Project};

use crate::chart;
use crate::common::Fixture;

struct Editable(Mutex<Fixture>);

impl Files for Editable {
    fn read(&self, path: &Path) -> Result<String, String> {
        self.0.lock().unwrap().read(path)
    }

    fn exists(&self, path: &Path) -> bool {
        self.0.lock().unwrap().exists(path)
    }

    fn list(&self, folder: &Path, deep: bool) -> Vec<PathBuf> {
        self.0.lock().unwrap().list(folder, deep)
    }

    fn workspace_of(&self, folder: &Path) -> Option<PathBuf> {
        self.0.lock().unwrap().workspace_of(folder)
    }

    fn workspace_files(&self, top: &Path) -> Vec<PathBuf> {
        self.0.lock().unwrap().workspace_files(top)
    }

    fn custom_resource(&self, _api_version: &str, _kind: &str) -> Option<Field> {
        None
    }
}

#[test]
fn after_any_edit_every_file_is_as_if_freshly_opened() {
    let start = chart(
        r#"
        --- values.yaml
        a: 1
        --- values-prod.yaml
        b: 2
        --- templates/_helpers.tpl
        {{ define "it" }}{{ .Values.a }}{{ end }}
        --- templates/a.yaml
        apiVersion: v1
        kind: Pod
        spec:
          priority: {{ toYaml .Values.c }}
          nodeName: {{ include "it" . }}
          overhead:
            cpu: 1{{ .Values.d }}
          nodeSelector:
            {{- if eq .Values.b "web" }}
            {{- toYaml .Values.m | nindent 4 }}
            {{- end }}
            short: {{ .Values.e | trunc 2 }}
        "#,
    );
    let files = Arc::new(Editable(Mutex::new(start.clone())));
    let project = Arc::new(Project::new(files.clone()));
    let open = |file: &crate::common::File| {
        Document::new(
            &file.text,
            Some(file.path.clone()),
            Arc::new(start.settings.clone()),
            project.clone(),
            Mode::Editor,
        )
    };
    let mut documents: Vec<Document> = start.files.iter().map(open).collect();
    let scalars =
        ["1", "\"2\"", "3.0", "web", "webs", "Mi", "notes", "no-", "true", "", "{}", "{k: 1}", "{k: web, l: 2}"];
    let (mut rng, mut values) = (fastrand::Rng::with_seed(1), [["web"; 6]; 2]);
    let mut errors = 0;
    for _ in 0..150 {
        let index = rng.usize(..5) / 2;
        let text = match values.get_mut(index) {
            Some(values) => {
                values[rng.usize(..6)] = scalars[rng.usize(..scalars.len())];
                "abcdem".chars().zip(values).skip(index).map(|(key, value)| format!("{key}: {value}\n")).collect()
            }
            None => start.files[2].text.replace(".a", [".a", ".b", ".a | quote"][rng.usize(..3)]),
        };
        let (path, length) = (&start.files[index].path, documents[index].rope().len_bytes());
        documents[index].edit(0..length, &text);
        files.0.lock().unwrap().files[index].text = text;
        project.forget_text(path);
        let now = files.0.lock().unwrap().clone();
        for (index, document) in documents.iter_mut().enumerate() {
            assert_eq!(document.findings(), now.findings(index), "{:#?}", now.files);
            errors += document.findings().len();
        }
        if rng.usize(..8) == 0 {
            for (index, document) in documents.iter_mut().enumerate() {
                let mut fresh = now.open(index, Mode::Editor);
                for (offset, _) in now.files[index].text.match_indices(": ") {
                    assert_eq!(document.hover(offset + 2), fresh.hover(offset + 2));
                }
            }
        }
    }
    assert!(errors > 150);
}
