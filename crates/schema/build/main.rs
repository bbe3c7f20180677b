//! Compresses what the program opens only on demand: each table of the catalogue, and the descriptions of built-in kinds.

mod descriptions;
mod k8s_openapi;
mod literal;

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs};

use miniz_oxide::deflate::compress_to_vec;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const LEVEL: u8 = 6;

fn main() -> ExitCode {
    match build() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn build() -> Result<()> {
    let folder = PathBuf::from(env::var_os("OUT_DIR").ok_or("Cargo sets OUT_DIR")?);
    compress_catalogue(&folder)?;
    let descriptions = descriptions::extract(&k8s_openapi::source_folder(&folder)?)?;
    fs::write(folder.join("descriptions.deflate"), compress_to_vec(descriptions.as_bytes(), LEVEL))?;
    Ok(())
}

fn compress_catalogue(folder: &Path) -> Result<()> {
    println!("cargo::rerun-if-changed=tables/catalogue.tsv");
    println!("cargo::rerun-if-changed=tables/catalogue");
    let mut compressed = Vec::new();
    // Where each table lies among the compressed bytes, in the order of the index.
    let mut ranges = String::new();
    for line in fs::read_to_string("tables/catalogue.tsv")?.lines() {
        let name = line.split('\t').next().unwrap_or_default();
        let start = compressed.len();
        compressed.extend(compress_to_vec(&fs::read(format!("tables/catalogue/{name}.tsv"))?, LEVEL));
        write!(ranges, "{start}..{},", compressed.len())?;
    }
    fs::write(folder.join("catalogue.deflate"), compressed)?;
    fs::write(folder.join("catalogue_ranges.rs"), format!("&[{ranges}]"))?;
    Ok(())
}
