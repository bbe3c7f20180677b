//! Compresses each table of the catalogue apart, so that the program opens only those that a file needs.

use std::error::Error;
use std::fmt::Write;
use std::path::PathBuf;
use std::{env, fs};

const LEVEL: u8 = 6;

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=tables/catalogue.tsv");
    println!("cargo::rerun-if-changed=tables/catalogue");
    let folder = PathBuf::from(env::var_os("OUT_DIR").ok_or("Cargo sets OUT_DIR")?);
    let mut compressed = Vec::new();
    // Where each table lies among the compressed bytes, in the order of the index.
    let mut ranges = String::new();
    for line in fs::read_to_string("tables/catalogue.tsv")?.lines() {
        let name = line.split('\t').next().unwrap_or_default();
        let start = compressed.len();
        compressed
            .extend(miniz_oxide::deflate::compress_to_vec(&fs::read(format!("tables/catalogue/{name}.tsv"))?, LEVEL));
        write!(ranges, "{start}..{},", compressed.len())?;
    }
    fs::write(folder.join("catalogue.deflate"), compressed)?;
    fs::write(folder.join("catalogue_ranges.rs"), format!("&[{ranges}]"))?;
    Ok(())
}
