// What helps while writing a file: formatting, folds, selections, hovers, completion and quick fixes.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { filesIn, session } from "./session";
import { eventually } from "./workbench";

const untidy = readFileSync("../fixtures/untidy.yaml", "utf8");
const formatted = readFileSync("../fixtures/untidy.formatted.yaml", "utf8");
const files = {
  ...filesIn("../fixtures/project/platform"),
  "untidy.yaml": untidy,
  "signed.yaml": "a:    1\nsops:\n    mac: ENC[AES256_GCM,data:bWFj,type:str]\n",
  "main.tf": "locals {\n  a = 1\n}\n",
  ".vscode/settings.json": JSON.stringify({ "editor.detectIndentation": false }),
};

session("writing", { files }, async (step, code, host) => {
  const { keyboard } = code.page;
  const format = () => keyboard.press("Control+Shift+i");
  const hasNoFormatter = (language: string) =>
    eventually(async () => {
      await format();
      await code.page.getByText(`There is no formatter for '${language}' files installed.`).first().waitFor();
    });

  await step("a file is formatted with the editor's indent", async () => {
    await code.goToFile("untidy.yaml");
    await code.showsStatus(/Plain YAML/);
    await eventually(async () => {
      await format();
      await keyboard.press("Control+s");
      assert.equal(readFileSync(join(host.workspace, "untidy.yaml"), "utf8"), formatted);
    });
  });

  await step("a selection grows", async () => {
    await eventually(async () => {
      await code.click("443");
      for (let count = 0; count < 2; count++) await code.run("Expand Selection");
      await code.page.locator(".statusbar-item", { hasText: "(9 selected)" }).waitFor();
    });
  });

  await step("an entry folds", async () => {
    // By indentation alone, this line would stay and only the next one would go.
    await eventually(async () => {
      await code.click("shop");
      for (const key of ["Control+k", "Control+j"]) await keyboard.press(key);
      await code.click("Hello,");
      await keyboard.press("Control+Shift+BracketLeft");
      await code.page.locator(".view-line", { hasText: "Hello," }).waitFor({ state: "detached" });
    });
    await code.showsCode(/^greeting: \|\nowner/m);
  });

  await step("a signed file is left alone, and a message says why", async () => {
    await code.goToFile("signed.yaml");
    await code.showsStatus(/Plain YAML/);
    await format();
    await code.showsNotification(/^yamlens has not formatted this file, because it is signed\.$/m);
    await code.run("Notifications: Clear All Notifications");
  });

  await step("a setting takes the formatter away", async () => {
    host.configure({ "yamlens.formatting": false });
    await hasNoFormatter("yaml");
  });

  await step("and it never claims Terraform code", async () => {
    host.configure({});
    await code.goToFile("main.tf");
    await hasNoFormatter("plaintext");
  });
});
