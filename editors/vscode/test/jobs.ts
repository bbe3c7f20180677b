// Three everyday jobs: writing manifests by completion, going from a value to its template and back, and mending a
// closed file from Problems. They are done in one workspace folder, and again in two.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { filesIn, session, type Steps } from "./session";
import { eventually } from "./workbench";

interface Stroke {
  /** Begins a new line with this many spaces. */
  indent?: number;
  type: string;
  /** The completion to take after typing. */
  choose?: string;
}

const files = filesIn("../fixtures/project");
const written = (name: string) => readFileSync(join("../fixtures/written", name), "utf8");
const keys = JSON.parse(written("keys.json")) as Record<string, Stroke[]>;
const bothFaults = ["gateway.yaml", "markets.yaml"];

const jobs: Steps = async (step, code, host) => {
  const { keyboard } = code.page;
  const onDisk = (name: string) => readFileSync(join(host.workspace, name), "utf8");

  await step("problems with no file open", async () => {
    await code.run("Problems: Focus on Problems View");
    await code.showsProblemsIn(bothFaults);
  });

  for (const [name, strokes] of Object.entries(keys)) {
    await step(`the last completion of ${name}`, async () => {
      await code.goToFile(name);
      await code.showsStatus(/Plain YAML/);
      for (const stroke of strokes) {
        if (stroke.indent !== undefined) await code.newLine(stroke.indent);
        await keyboard.type(stroke.type);
        if (stroke.choose) await code.offerCompletion(stroke.choose);
        if (stroke.choose && stroke !== strokes.at(-1)) await code.acceptCompletion();
      }
    });

    await step(`${name} is written by completion`, async () => {
      await code.acceptCompletion();
      await code.newLine(0);
      await eventually(async () => {
        await keyboard.press("Control+s");
        assert.equal(onDisk(`apps/${name}`), written(name));
      });
      await code.showsProblemsIn(bothFaults);
    });
  }

  await step("a value leads to its template", async () => {
    await code.goToFile("values.yaml");
    await code.goToDefinition("tier", "service.yaml");
    await code.showsStatus(/^Ln 6, /m);
    await code.showsStatus(/^Helm template · kubectl$/m);
  });

  await step("the template leads back", async () => {
    await code.goToDefinition(undefined, "values.yaml");
    await code.showsStatus(/^Ln 3, Col 1/m);
  });

  await step("the hover of an action", async () => {
    await keyboard.press("Control+Home");
    await code.goToFile("service.yaml");
    await code.run("yamlens: Explain the Value Under the Cursor");
    await code.showsHover(/This prints web\./);
  });

  await step("its link leads to the value", async () => {
    await eventually(() => code.page.locator(".monaco-hover a", { hasText: "values.yaml" }).first().click());
    await code.showsStatus(/^Helm values/m);
    await code.showsStatus(/^Ln 3, /m);
  });

  await step("an unsaved edit to the helpers breaks a template", async () => {
    await code.goToFile("_helpers.tpl");
    await code.showsStatus(/Helm helpers/);
    await keyboard.press("Control+a");
    await keyboard.press("Delete");
    await code.showsProblemsIn([...bothFaults, "service.yaml"]);
  });

  await step("a closed file is opened from Problems", async () => {
    await keyboard.press("Control+z");
    await code.showsProblemsIn(bothFaults);
    await code.openProblem("data.home", "markets.yaml");
    await code.offerFix("NO", "Quote this value");
  });

  await step("and mended", async () => {
    await keyboard.press("Enter");
    await code.showsProblemsIn(["gateway.yaml"]);
  });

  await step("the whole workspace is fixed", async () => {
    await keyboard.press("Control+z");
    await code.showsProblemsIn(bothFaults);
    await code.run("yamlens: Apply All Safe Fixes in the Workspace");
    await code.showsNotification(/^yamlens applied 2 safe fixes in 2 files\. To go back, use Undo in /m);
    await code.showsInFull(/yamlens applied/);
    await code.showsProblemsIn([]);
  });

  await step("and one undo takes it back", async () => {
    await code.click("home");
    await keyboard.press("Control+z");
    await code.showsProblemsIn(bothFaults);
  });
};

session("in one folder", { files }, jobs);
session("in two folders", { files, folders: ["apps", "platform"] }, jobs);
