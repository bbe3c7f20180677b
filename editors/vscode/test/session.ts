import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { test } from "node:test";
import { startCodeServer, type CodeServer, type Workspace } from "./code-server";
import { launchChromium, Workbench } from "./workbench";

const vsix = process.env.YAMLENS_VSIX ?? assert.fail("YAMLENS_VSIX must name the package to test");
export const screenshots = process.env.YAMLENS_SCREENSHOTS ?? assert.fail("YAMLENS_SCREENSHOTS must name a folder");

// Interrupting must still run the exit handler that stops code-server.
for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => process.exit(1));

/** Only the sessions with this in their title are run. */
const only = process.env.YAMLENS_SCENARIO ?? "";
let hasSession = false;
process.once("beforeExit", () => {
  assert(hasSession, `no scenario has "${only}" in its name`);
});

type Step = (name: string, run: () => Promise<void>) => Promise<void>;
export type Steps = (step: Step, code: Workbench, host: CodeServer) => Promise<void>;

/** Steps build on each other, so the first failure ends the session. Each leaves a screenshot. */
export function session(title: string, workspace: Workspace, steps: Steps): void {
  if (!slug(title).includes(only)) return;
  hasSession = true;
  void test(title, { timeout: 900_000 }, async (context) => {
    const browser = await launchChromium();
    context.after(() => browser.close());
    const host = await startCodeServer(vsix, workspace);
    context.after(() => host.stop());
    const code = await Workbench.open(browser, host.url);
    const step: Step = async (name, run) => {
      try {
        await run();
        console.log(`ok  ${name}`);
      } finally {
        await code.screenshot({ path: join(screenshots, slug(title), `${slug(name)}.png`) });
      }
    };
    await steps(step, code, host);
  });
}

/** The texts of all files below a folder, by their path. */
export function filesIn(folder: string): Record<string, string> {
  const paths = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));
  return Object.fromEntries(paths.map((path) => [relative(folder, path), readFileSync(path, "utf8")]));
}

function slug(words: string): string {
  return words.replace(/\W+/g, "-");
}
