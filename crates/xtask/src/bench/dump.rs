//! What it costs to find one definition in the dump of a cluster that lies in the workspace.

use anyhow::Result;

use super::batch::{peak_megabytes, wall_time};
use super::dumps::{Dump, RESOURCE};
use super::waiting::{diagnostics, open, start};
use super::{Bench, row, table, timed};

const MEGABYTES: usize = 94;

pub(super) fn measure(bench: &Bench) -> Result<()> {
    let title = format!("A small file beside an unopened dump of {MEGABYTES} MB that has its definition");
    table(&title, &["Dump", "`check`, ms", "MB", "Server, ms", "MB"]);
    bench.write("cluster/yamlens.toml", "")?;
    bench.write("cluster/gadget.yaml", RESOURCE)?;
    for dump in Dump::ALL {
        bench.write("cluster/dump.yaml", &dump.text(MEGABYTES))?;
        let arguments = "check cluster/gadget.yaml";
        let (check_time, check_memory) =
            (wall_time(bench, &bench.yamlens, arguments, 1, &[1])?, peak_megabytes(bench, arguments)?);

        let mut client = start(bench, Some("cluster"));
        let server_time = timed(|| {
            open(&mut client, "untitled:gadget", RESOURCE);
            while diagnostics(&mut client, "untitled:gadget")[0]["code"] != "type-mismatch" {}
        });
        let server_memory = client.memory_kb("VmHWM") as f64 / 1e3;
        row(&format!("{dump:?}"), [check_time, check_memory, server_time, server_memory].map(Some));
    }
    Ok(())
}
