//! Has kubectl send manifests to a real API server, without storing them.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::{fs, thread};

use anyhow::{Result, ensure};

use super::Answer;
use super::trials::Verdict;
use crate::cluster::Cluster;
use crate::tools;

/// kubectl limits its own rate of requests, so several run at once.
const CLIENTS: usize = 4;

const FILE_PREFIX: &str = "trial-";

pub(super) struct Server(Cluster);

impl Server {
    /// Starts a server that has the CRDs among the originals, and those in these files and folders.
    pub(super) fn start(originals: &[String], definitions: &[PathBuf]) -> Result<Self> {
        let cluster = Cluster::start(&[Cluster::ANY_CLASS])?;
        let scratch = tempfile::tempdir()?;
        let mut paths = definitions.to_vec();
        let own = originals.iter().filter(|text| text.contains("\nkind: CustomResourceDefinition\n"));
        for (index, text) in own.enumerate() {
            paths.push(scratch.path().join(format!("{index}.yaml")));
            fs::write(&paths[paths.len() - 1], text)?;
        }
        for path in &paths {
            tools::output(cluster.kubectl().args(["create", "--recursive", "-f"]).arg(path))?;
            tools::output(cluster.kubectl().args(["wait", "--for=condition=Established", "--all", "crd"]))?;
        }
        Ok(Self(cluster))
    }

    pub(super) fn answers(&self, texts: &[String]) -> Result<Vec<Answer>> {
        thread::scope(|scope| {
            let batches = texts.chunks(texts.len().div_ceil(CLIENTS).max(1));
            let clients: Vec<_> = batches.map(|batch| scope.spawn(|| self.answers_in_one_run(batch))).collect();
            let answers = clients.into_iter().map(|client| client.join().expect("a client does not panic"));
            Ok(answers.collect::<Result<Vec<_>>>()?.concat())
        })
    }

    fn answers_in_one_run(&self, texts: &[String]) -> Result<Vec<Answer>> {
        let folder = tempfile::tempdir()?;
        // kubectl names the file in an error only if there are several errors, so two are added.
        let broken = [String::from("["), String::from("[")];
        for (index, text) in texts.iter().chain(&broken).enumerate() {
            fs::write(folder.path().join(format!("{FILE_PREFIX}{index}.yaml")), text)?;
        }
        let mut kubectl = self.0.kubectl();
        let done =
            kubectl.args(["create", "--dry-run=server", "-o", "name", "-f", "."]).current_dir(&folder).output()?;
        let errors = String::from_utf8_lossy(&done.stderr);
        let mut reasons = reasons_by_file(&errors);
        let accepted = String::from_utf8_lossy(&done.stdout).lines().count();
        let total = texts.len() + broken.len();
        ensure!(
            accepted + reasons.len() == total,
            "{accepted} accepted and {} rejected of {total}:\n{errors}",
            reasons.len()
        );
        let answer = |index: usize| reasons.remove(&index).map_or((Verdict::Accepted, String::new()), classified);
        Ok((0..texts.len()).map(answer).collect())
    }
}

/// kubectl joins some errors on one line, so its output is cut at the files' names.
fn reasons_by_file(errors: &str) -> BTreeMap<usize, String> {
    let named = errors.split(FILE_PREFIX).skip(1).filter_map(|piece| piece.split_once(".yaml"));
    let reason = |rest: &str| rest.trim_start_matches(['"', ':', ' ']).lines().next().unwrap_or_default().to_owned();
    named.filter_map(|(number, rest)| Some((number.parse().ok()?, reason(rest)))).collect()
}

/// What the reasons for each verdict have in them. The first that fits counts, and the rest are failed validations.
const SIGNS: [(&str, Verdict); 10] = [
    ("error converting YAML", Verdict::Syntax),
    ("cannot be handled as", Verdict::Decoding),
    ("strict decoding error", Verdict::Decoding),
    ("error validating data", Verdict::Decoding),
    ("no matches for kind", Verdict::Decoding),
    ("GroupVersion", Verdict::Decoding),
    ("is missing in", Verdict::Decoding),
    ("cannot unmarshal", Verdict::Decoding),
    // A custom resource's types are checked with its values.
    ("must be of type", Verdict::Decoding),
    // One of the CRDs that the server was given is refused only after it has passed every check.
    ("already exists", Verdict::Accepted),
];

fn classified(reason: String) -> Answer {
    let sign = SIGNS.iter().find(|(words, _)| reason.contains(words));
    (sign.map_or(Verdict::Validation, |(_, verdict)| *verdict), reason)
}
