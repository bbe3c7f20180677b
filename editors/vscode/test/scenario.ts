// What a user does in VS Code, from the first mark to the saved file. `cargo xtask editors vscode` runs it.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { write } from "./code-server";
import "./fetch";
import "./jobs";
import "./rename";
import "./rendered";
import "./writing";
import { screenshots, session } from "./session";
import { eventually } from "./workbench";

const faulty = readFileSync("../fixtures/shop.yaml", "utf8");
const fixed = readFileSync("../fixtures/shop.fixed.yaml", "utf8");
const files = {
  "shop.yaml": faulty,
  "command.yaml": faulty,
  "setting.yaml": faulty,
  "action.yaml": faulty,
  "shop.yml.erb": faulty,
  "vendor.yaml": faulty,
  "init.yaml.tftpl": faulty,
  "several.yaml": "home: NO\naway: NO\nid: 010\n",
  "plain.yaml": "home: NO\n",
  "crd.yaml": readFileSync("../fixtures/widget.crd.yaml", "utf8"),
  "widget.yaml": readFileSync("../fixtures/widget.yaml", "utf8"),
};
const bothMarks = { error: 2, warning: 0 };
const noMarks = { error: 0, warning: 0 };
const oneWarning = { error: 0, warning: 1 };

session("in a trusted workspace", { files }, async (step, code, host) => {
  const { page } = code;
  const saveAndCompare = (name: string) =>
    eventually(async () => {
      await page.keyboard.press("Control+s");
      assert.equal(readFileSync(join(host.workspace, name), "utf8"), fixed);
    });
  const openManifest = async (name: string) => {
    await code.openFile(name);
    await code.showsMarks(bothMarks);
  };

  await step("marks, inlay hint and status", async () => {
    await openManifest("shop.yaml");
    await code.showsCode(/^country: NO ?→ false$/m);
    await code.showsStatus(/Kubernetes · kubectl/);
  });

  await step("hover", async () => {
    await code.hover("NO", /YAML 1\.2.*Quick Fix/s);
    // The picture for docs/images/vscode.png: the editor, down to the end of the hover.
    const editor = await page.locator(".editor-group-container.active").boundingBox({ timeout: 60_000 });
    const hover = await page.locator(".monaco-hover", { hasText: "YAML 1.2" }).boundingBox({ timeout: 60_000 });
    assert(editor && hover);
    const clip = { ...editor, height: hover.y + hover.height - editor.y };
    await code.screenshot({ path: join(screenshots, "vscode.png"), clip });
  });

  await step("the rule link opens its manual", async () => {
    await eventually(async () => {
      await code.hover("NO", /YAML 1\.2/);
      await page.locator(".monaco-hover a.code-link").click();
    });
    const preview = page.frameLocator("iframe.webview").frameLocator("#active-frame");
    await eventually(() => preview.getByRole("heading", { name: "type-mismatch" }).waitFor());
  });

  await step("explain command", async () => {
    await code.openFile("shop.yaml");
    await code.click("8080");
    await code.run("yamlens: Explain the Value Under the Cursor");
    await code.showsHover(/8080 is the number 8080/);
  });

  await step("quick fixes", () => code.offerFix("NO", "Quote this value"));

  await step("quoting clears the marks and the saved file is right", async () => {
    await page.keyboard.press("Enter");
    await code.showsMarks({ error: 1, warning: 0 });
    await code.offerFix("8080", "Quote this value");
    await page.keyboard.press("Enter");
    await code.showsMarks(noMarks);
    await code.showsCode(/^country: "NO"$/m);
    await saveAndCompare("shop.yaml");
  });

  await step("fix-all command", async () => {
    await openManifest("command.yaml");
    await code.run("yamlens: Apply All Safe Fixes");
    await code.showsMarks(noMarks);
    await saveAndCompare("command.yaml");
    await code.run("yamlens: Apply All Safe Fixes");
    await code.showsNotification(/no safe fixes/);
  });

  await step("fix on save, both ways", async () => {
    await openManifest("setting.yaml");
    host.configure({ "yamlens.fixOnSave": true });
    await saveAndCompare("setting.yaml");
    await openManifest("action.yaml");
    host.configure({
      "yamlens.inlayHints": "off",
      "editor.codeActionsOnSave": { "source.fixAll.yamlens": "explicit" },
    });
    // Once the hint has gone, fixOnSave is off too.
    await code.showsCode(/^country: NO$/m);
    await saveAndCompare("action.yaml");
  });

  await step("settings and yamlens.toml apply live", async () => {
    await code.openFile("plain.yaml");
    await code.showsMarks(oneWarning);
    host.configure({ "yamlens.minSeverity": "error" });
    await code.showsMarks(noMarks);
    host.configure({});
    await code.showsMarks(oneWarning);
    host.configure({ "[yaml]": { "yamlens.minSeverity": "error" } });
    await code.showsMarks(noMarks);
    host.configure({});
    await code.showsMarks(oneWarning);
    write(
      join(host.workspace, "yamlens.toml"),
      'exclude = ["vendor.yaml"]\n[[files]]\nmatch = ["plain.yaml"]\nconsumer = "ansible"\n',
    );
    await code.showsStatus(/Ansible · PyYAML/);
  });

  await step("the fixes of a selection", async () => {
    await code.openFile("several.yaml");
    await code.showsMarks({ error: 0, warning: 3 });
    await code.offerFixesOfAll(
      /^Quote all flagged values in the selection\n(Write [^\n`]+ \(line \d\)\n)+Ignore on these 3 lines/m,
    );
  });

  await step("an excluded file", async () => {
    await page.keyboard.press("Escape");
    await code.openFile("vendor.yaml");
    await code.showsStatus(/^Excluded$/m);
    await code.showsMarks(noMarks);
  });

  await step("an unsaved edit to a definition changes the marks of its resource", async () => {
    await code.openFile("widget.yaml");
    await code.showsMarks({ error: 1, warning: 0 });
    await code.openFile("crd.yaml");
    await code.click("apiVersion");
    for (const key of ["Control+End", "ArrowLeft", "Control+Shift+ArrowLeft"]) await page.keyboard.press(key);
    await page.keyboard.insertText("boolean");
    await code.showsCode(/^type: boolean$/m);
    await code.openFile("widget.yaml");
    // Only a diagnostic keeps its backticks.
    await code.hover("12", /`spec\.size` takes a boolean/);
  });

  await step("templates and untitled buffers", async () => {
    await openManifest("init.yaml.tftpl");
    await openManifest("shop.yml.erb");
    await code.run("File: New Untitled Text File");
    await code.showsMarks(noMarks);
    await page.keyboard.insertText("home: NO");
    await code.run("Change Language Mode");
    await page.locator(".quick-input-box input[placeholder='Select Language Mode']").fill("yaml", { timeout: 60_000 });
    await page.locator(".quick-input-list").getByText("(yaml)").click({ timeout: 60_000 });
    await code.showsMarks(oneWarning);
  });

  await step("a crashing server", async () => {
    host.configure({ "yamlens.server.path": resolve("test/crashing-server.mjs") });
    await code.showsStatus(/yamlens stopped/);
    await code.showsNotification(/^The yamlens server keeps crashing/m);
  });

  await step("a missing server", async () => {
    host.configure({ "yamlens.server.path": "no-such-yamlens" });
    await code.showsNotification(/cannot run "no-such-yamlens"\. Correct the setting yamlens\.server\.path/);
    await code.showsMarks(noMarks);
  });

  await step("recovery, restart and log", async () => {
    host.configure({});
    await code.showsMarks(oneWarning);
    await code.run("yamlens: Restart the Server");
    await code.run("yamlens: Show the Log");
    await eventually(async () => {
      const log = await page.locator(".part.panel .view-lines").innerText();
      assert.equal(log.match(/Starting\syamlens/g)?.length, 2);
    });
    await code.showsMarks(oneWarning);
  });
});

session("in Restricted Mode", { files, restricted: true }, async (step, code, host) => {
  await step("only the bundled server runs", async () => {
    host.configure({ "yamlens.server.path": "no-such-yamlens" });
    await code.page.reload({ timeout: 90_000 });
    await code.openFile("shop.yaml");
    await code.showsStatus(/Restricted Mode/);
    await code.showsMarks(bothMarks);
  });
});
