//! Installs and runs the real programs that tasks compare yamlens with.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use anyhow::{Context, Result, ensure};

/// The repository's top folder.
pub(crate) fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("xtask lives in crates/xtask")
}

/// Where programs are installed: `$YAMLENS_TOOLS`, or `target/tools`.
pub(crate) fn folder() -> PathBuf {
    env::var_os("YAMLENS_TOOLS").map_or_else(|| root().join("target/tools"), PathBuf::from)
}

/// Runs a command to its end, showing its output.
pub(crate) fn run(command: &mut Command) -> Result<()> {
    let status = command.status().with_context(|| missing(command))?;
    ensure!(status.success(), "{command:?} failed: {status}");
    Ok(())
}

/// Runs a command to its end and returns what it printed.
pub(crate) fn output(command: &mut Command) -> Result<String> {
    let done = command.stderr(Stdio::inherit()).output().with_context(|| missing(command))?;
    ensure!(done.status.success(), "{command:?} failed: {}", done.status);
    Ok(String::from_utf8(done.stdout)?)
}

/// `$PATH` with this folder first.
pub(crate) fn path_with(folder: &Path) -> Result<OsString> {
    let path = env::var_os("PATH").unwrap_or_default();
    Ok(env::join_paths([folder.to_owned()].into_iter().chain(env::split_paths(&path)))?)
}

fn missing(command: &Command) -> String {
    format!("cannot start `{}`: install it and put it on PATH", command.get_program().display())
}

/// Fills the tool folder `name` through `install`, unless it already holds these packages.
pub(crate) fn install_once(
    name: &str,
    packages: &[&str],
    install: impl FnOnce(&Path) -> Result<()>,
) -> Result<PathBuf> {
    let prefix = folder().join(name);
    let stamp = prefix.join(".installed");
    let wanted = packages.join("\n");
    if fs::read_to_string(&stamp).ok().as_ref() != Some(&wanted) {
        if prefix.exists() {
            fs::remove_dir_all(&prefix)?;
        }
        fs::create_dir_all(folder())?;
        install(&prefix).with_context(|| format!("installing {}", packages.join(", ")))?;
        fs::write(stamp, wanted)?;
    }
    Ok(prefix)
}

/// Installs conda-forge packages with micromamba. Their programs are in `bin` under the result.
pub(crate) fn conda(name: &str, packages: &[&str]) -> Result<PathBuf> {
    install_once(name, packages, |prefix| {
        run(Command::new("micromamba").args(["create", "-qy", "-c", "conda-forge", "-p"]).arg(prefix).args(packages))
    })
}

/// The Kustomize that the recorded verdicts are from.
pub(crate) fn kustomize() -> Result<PathBuf> {
    Ok(conda("kustomize", &["kustomize=5.7.1"])?.join("bin/kustomize"))
}

pub(crate) fn flux() -> Result<PathBuf> {
    Ok(conda("flux", &["flux=2.8.8"])?.join("bin/flux"))
}

pub(crate) fn helm(version: &str) -> Result<PathBuf> {
    Ok(conda(&format!("helm-{version}"), &[&format!("kubernetes-helm={version}")])?.join("bin/helm"))
}

pub(crate) fn opentofu() -> Result<PathBuf> {
    Ok(conda("opentofu", &["opentofu=1.11"])?.join("bin/tofu"))
}

/// Installs PyPI packages into a virtual environment. Their programs are in `bin` under the result.
pub(crate) fn pip(name: &str, packages: &[&str]) -> Result<PathBuf> {
    install_once(name, packages, |prefix| {
        run(Command::new("python3").args(["-m", "venv"]).arg(prefix))?;
        run(Command::new(prefix.join("bin/pip")).args(["install", "-q", "--disable-pip-version-check"]).args(packages))
    })
}

/// Installs npm packages into `node_modules` under the result.
pub(crate) fn npm(name: &str, packages: &[&str]) -> Result<PathBuf> {
    install_once(name, packages, |prefix| {
        fs::create_dir_all(prefix)?;
        run(Command::new("npm").args(["install", "--silent", "--no-audit", "--prefix"]).arg(prefix).args(packages))
    })
}

/// Installs those of these Debian packages that are absent. That needs root.
pub(crate) fn apt(packages: &[&str]) -> Result<()> {
    let installed = |package: &&str| {
        let status = Command::new("dpkg-query").args(["-W", "-f", "${db:Status-Status}", package]).output();
        status.is_ok_and(|done| done.stdout == b"installed")
    };
    let absent: Vec<&str> = packages.iter().copied().filter(|package| !installed(package)).collect();
    if absent.is_empty() {
        return Ok(());
    }
    let apt_get =
        |args: &[&str]| run(Command::new("apt-get").args(["-qq", "-o", "DPkg::Lock::Timeout=600"]).args(args));
    apt_get(&["update"])
        .and_then(|()| apt_get(&[&["install", "-y", "--no-install-recommends"], absent.as_slice()].concat()))
        .with_context(|| format!("missing Debian packages: run `sudo apt-get install {}`", absent.join(" ")))
}

/// Compiles a Java source into `classes`, against Flink and SnakeYAML. Returns the class path that runs it.
pub(crate) fn compile_with_flink(source: &Path, classes: &Path) -> Result<String> {
    apt(&["libyaml-snake-java", "openjdk-17-jdk-headless"])?;
    let python = pip("flink", &["apache-flink-libraries==1.20.5"])?.join("bin/python");
    let packages = output(Command::new(python).args(["-c", "import sysconfig; print(sysconfig.get_path('purelib'))"]))?;
    let class_path = format!("{}:/usr/share/java/snakeyaml.jar:{}/pyflink/lib/*", classes.display(), packages.trim());
    let options = ["-proc:none", "-Xlint:all,-path", "-Werror", "-cp", &class_path, "-d"];
    run(Command::new("javac").args(options).arg(classes).arg(source))?;
    Ok(class_path)
}

/// Has OpenTofu evaluate an expression for a list of strings, among the files of a scratch folder.
pub(crate) fn tofu(folder: &Path, expression: &str) -> Result<Vec<String>> {
    let (question, settings) = (folder.join("question"), folder.join("settings"));
    fs::write(&question, format!("jsonencode({expression})\n"))?;
    fs::write(&settings, "")?;
    let mut tofu = Command::new(opentofu()?);
    tofu.arg("console").current_dir(folder).env("TF_CLI_CONFIG_FILE", settings).stdin(fs::File::open(question)?);
    let quoted_json: String = serde_json::from_str(&output(&mut tofu)?)?;
    Ok(serde_json::from_str(&quoted_json)?)
}

/// The program to test: `$YAMLENS`, or a fresh build.
pub(crate) fn yamlens() -> Result<PathBuf> {
    yamlens_with_profile("release")
}

/// The program as it is packaged and timed: `$YAMLENS`, or a fresh build.
pub(crate) fn packaged_yamlens() -> Result<PathBuf> {
    yamlens_with_profile("dist")
}

fn yamlens_with_profile(profile: &str) -> Result<PathBuf> {
    if let Some(binary) = env::var_os("YAMLENS") {
        return Ok(fs::canonicalize(binary)?);
    }
    run(Command::new(env!("CARGO"))
        .args(["build", "--profile", profile, "--locked", "-p", "yamlens"])
        .current_dir(root()))?;
    let target = env::var_os("CARGO_TARGET_DIR").map_or_else(|| root().join("target"), PathBuf::from);
    Ok(target.join(profile).join(format!("yamlens{}", env::consts::EXE_SUFFIX)))
}
