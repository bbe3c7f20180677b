//! Reproduces two well-known failures with the real libraries, and checks that the models foresee them.

use anyhow::{Result, ensure};
use yamlens_readers::{Emitter, Reader, Value};

use super::real::Parsers;

pub(super) fn reproduce(parsers: &Parsers) -> Result<()> {
    let load = |reader, document: &str| anyhow::Ok(parsers.load(reader, &[document.to_owned()])?.remove(0));

    let quoted = r#"k: "1e3""#;
    let rewritten = parsers.rewrite(Emitter::Psych, &[quoted.to_owned()])?.remove(0);
    let rewritten = rewritten.trim_end();
    let (before, after) = (load(Reader::Kubectl, quoted)?, load(Reader::Kubectl, rewritten)?);
    println!("Krane: kubectl reads `{quoted}` as {before}; Psych rewrites it to `{rewritten}`, read as {after}");
    ensure!(before == "str" && after == "number 1000", "the Krane failure did not happen");
    let foreseen = !Emitter::Psych.quotes("1e3") && Reader::Kubectl.read("1e3") == Value::Number(1000.0);
    ensure!(foreseen, "the models miss the Krane failure");

    let stamp = "2020-03-25T13:37:11Z";
    let bare = format!("k: {stamp}");
    let (kubectl, js_yaml) = (load(Reader::Kubectl, &bare)?, load(Reader::JsYaml3, &bare)?);
    println!("Pulumi: kubectl reads `{bare}` as {kubectl}; js-yaml 3 reads it as {js_yaml}");
    ensure!(kubectl == "str" && js_yaml == "timestamp", "the Pulumi failure did not happen");
    let foreseen = Reader::Kubectl.read(stamp) == Value::Str && Reader::JsYaml3.read(stamp) == Value::Timestamp;
    ensure!(foreseen, "the models miss the Pulumi failure");
    Ok(())
}
