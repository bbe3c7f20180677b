// Fetches the chart of a HelmRelease from a Helm repository on loopback, and sees the findings follow.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { write } from "./code-server";
import { session } from "./session";

async function serveRepository(): Promise<Server> {
  const index = "entries: {db: [{version: 1.0.0, urls: [db.tgz]}]}";
  const archive = execFileSync("tar", ["-cz", "-C", "../fixtures/release", "db"]);
  const server = createServer((request, response) => response.end(request.url === "/index.yaml" ? index : archive));
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return server;
}

// With these settings, the release's repository is the only host that is asked.
const files = { "yamlens.toml": "published-schemas = false\n" };

session("fetching a chart", { files }, async (step, code, host) => {
  const { port } = (await serveRepository()).address() as AddressInfo;
  const release = readFileSync("../fixtures/release/release.yaml", "utf8");

  await step("the status bar and a quick fix offer it", async () => {
    write(join(host.workspace, "release.yaml"), release.replace("REPOSITORY_URL", `http://127.0.0.1:${String(port)}`));
    await code.openFile("release.yaml");
    await code.showsStatus(/^Fetch 1 chart$/m);
    await code.showsMarks({ error: 0, warning: 0 });
    await code.offerFix("many", "Fetch the charts and schemas that are not at hand");
  });

  await step("the findings follow", async () => {
    await code.page.keyboard.press("Enter");
    await code.showsNotification(/^yamlens has fetched the charts and schemas/m);
    await code.showsMarks({ error: 1, warning: 0 });
    await code.showsStatus(/^(?!.*Fetch 1 chart)/s);
  });

  await step("and the release is rendered with the fetched chart", async () => {
    await code.click("many");
    await code.page.keyboard.press("End");
    await code.page.keyboard.press("Control+Backspace");
    await code.page.keyboard.insertText("3");
    await code.showsMarks({ error: 0, warning: 0 });
    await code.run("yamlens: Show Rendered");
    await code.showsPreview(/^replicas: "3"$/m);
  });

  await step("a line of the packed chart leads to the release", () => code.goToSource("ConfigMap", "release.yaml"));
});
