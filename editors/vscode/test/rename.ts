// Renames a ConfigMap across an overlay and moves a file, and has Kustomize show that nothing else has changed.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { filesIn, session } from "./session";
import { eventually } from "./workbench";

const kustomize = process.env.YAMLENS_KUSTOMIZE ?? assert.fail("YAMLENS_KUSTOMIZE must name Kustomize");

session("across an overlay", { files: filesIn("../fixtures/overlay") }, async (step, code, host) => {
  const { page } = code;
  const build = () =>
    execFileSync(kustomize, ["build", "prod"], { cwd: host.workspace, encoding: "utf8", stdio: "pipe" });
  const parts = build().split("prod-settings-");
  assert.equal(parts.length, 4, "the ConfigMap and both of its references are in the output");
  const buildsRenamed = () =>
    eventually(async () => {
      await code.run("File: Save All Files");
      assert.equal(build(), parts.join("prod-options-"));
    });

  await step("a reference is offered for renaming", async () => {
    await code.goToFile("deployment.yaml");
    await code.showsStatus(/Kubernetes/);
    await eventually(async () => {
      await code.click("settings");
      await page.keyboard.press("F2");
      await page.locator(".rename-box input:focus").waitFor({ timeout: 30_000 });
      assert.equal(await page.locator(".rename-box input").inputValue(), "settings");
    });
  });

  await step("the ConfigMap is renamed, and the output differs only in that name", async () => {
    await page.locator(".rename-box input").fill("options");
    await page.keyboard.press("Enter");
    await code.showsCode(/name: options/);
    await buildsRenamed();
  });

  await step("moving a file offers to update its path", async () => {
    await code.run("File: Reveal Active File in Explorer View");
    await eventually(async () => {
      await page.locator(".explorer-folders-view").getByText("deployment.yaml", { exact: true }).click();
      await page.keyboard.press("F2");
      await page.locator(".explorer-folders-view input").fill("shop.yaml");
    });
    await page.keyboard.press("Enter");
    await page.locator(".monaco-dialog-box", { hasText: /refactoring changes/ }).waitFor({ timeout: 60_000 });
  });

  await step("and the output stays the same", async () => {
    await page.locator(".monaco-dialog-box").getByRole("button", { name: "OK" }).click();
    await eventually(() => {
      assert(existsSync(join(host.workspace, "base/shop.yaml")));
    });
    await buildsRenamed();
  });
});
