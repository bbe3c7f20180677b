//! Encrypts a Secret with real SOPS, has yamlens fix all that it will, and decrypts it again.

use std::fs;
use std::process::Command;

use anyhow::{Result, ensure};

use crate::tools;

const SECRET: &str =
    "apiVersion: v1\nkind: Secret\nmetadata:\n  name: db\n  labels:\n    beta: true\nstringData:\n  password: abc\n";

pub(crate) fn run() -> Result<()> {
    let (programs, yamlens) = (tools::conda("sops", &["go-sops", "age"])?.join("bin"), tools::yamlens()?);
    let scratch = tempfile::tempdir()?;
    let (key, file) = (scratch.path().join("key.txt"), scratch.path().join("secret.yaml"));
    tools::output(Command::new(programs.join("age-keygen")).arg("-o").arg(&key))?;
    let recipient = tools::output(Command::new(programs.join("age-keygen")).arg("-y").arg(&key))?;
    let sops = |action: &str| {
        let mut sops = Command::new(programs.join("sops"));
        sops.current_dir(scratch.path()).env("SOPS_AGE_KEY_FILE", &key).env("SOPS_DISABLE_VERSION_CHECK", "1");
        tools::output(sops.args([action, "secret.yaml"]))
    };
    for signs_clear_text in [true, false] {
        let rule = format!(
            "age: {}, encrypted_regex: ^stringData$, mac_only_encrypted: {}",
            recipient.trim(),
            !signs_clear_text
        );
        fs::write(scratch.path().join(".sops.yaml"), format!("creation_rules:\n- {{{rule}}}\n"))?;
        fs::write(&file, SECRET)?;
        let encrypted = sops("encrypt")?;

        fs::write(&file, encrypted.replace("beta: true", "beta: \"true\""))?;
        ensure!(sops("decrypt").is_err() == signs_clear_text, "SOPS signs other text than yamlens assumes");

        fs::write(&file, &encrypted)?;
        Command::new(&yamlens)
            .args(["check", "--fix", "--unsafe-fixes", "--min-severity", "hint"])
            .arg(&file)
            .output()?;
        let is_fixed = sops("decrypt")?.contains("beta: \"true\"");
        ensure!(is_fixed != signs_clear_text, "yamlens must fix the label exactly where SOPS does not sign it");
        println!("ok  mac_only_encrypted: {}", !signs_clear_text);
    }
    Ok(())
}
