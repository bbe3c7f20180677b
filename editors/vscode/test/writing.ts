// What helps while writing a file: formatting, folds, selections, hovers, completion and quick fixes.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { filesIn, session } from "./session";
import { eventually } from "./workbench";

const formatted = readFileSync("../fixtures/written/formatted.yaml", "utf8");
const files = {
  ...filesIn("../fixtures/writing"),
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

  await step("a key's hover says what its field takes and is for", async () => {
    await code.goToFile("deployment.yaml");
    await code.hover("replicas", /^spec\.replicas takes an integer.*Number of desired pods/s);
  });

  await step("a value's hover leads with what it is", () => code.hover("3", /^3 is the number 3/));

  await step("a key under an item's dash may continue that item or begin another", async () => {
    await code.goToFile("pod.yaml");
    await code.click("web");
    await keyboard.press("End");
    await code.newLine(4);
    await keyboard.type("ima");
    await code.offerCompletion("image");
    await code.showsCompletions(/^image .*in the item above.*^- image/ms);
  });

  await step("a completion says what its field is for", async () => {
    await code.acceptCompletion();
    await keyboard.type("shop:1.4");
    await code.newLine(2);
    await keyboard.type("restartP");
    await code.offerCompletion("restartPolicy");
    await keyboard.press("Control+Space");
    await code.showsCompletionDetails(/Restart policy for all containers/);
  });

  await step("and accepting it opens its values", async () => {
    await code.acceptCompletion();
    await code.showsCompletions(/^Always.*\nNever.*\nOnFailure/);
  });

  await step("the item was continued", async () => {
    await code.acceptCompletion();
    await eventually(async () => {
      await keyboard.press("Control+s");
      const text = readFileSync(join(host.workspace, "pod.yaml"), "utf8");
      assert.match(text, /- name: web\n {6}image: shop:1\.4\n {2}restartPolicy: Always\n$/);
    });
  });

  await step("the shorter kind comes first", async () => {
    await code.goToFile("certificate.yaml");
    await code.showsStatus(/Plain YAML/);
    await keyboard.type("kind: Certif");
    await code.offerCompletion("Certificate");
    await code.showsCompletions(/^Certificate\b/);
  });

  await step("a marked value has quick fixes", async () => {
    await code.goToFile("values.yaml");
    await code.showsMarks({ error: 1, warning: 0 });
    await code.offerFix("6", "Add | quote in plan.yaml");
    await code.showsFixes(/^Ignore on this line$/m);
  });

  await step("and the first mends its template", async () => {
    await keyboard.press("Enter");
    await code.showsMarks({ error: 0, warning: 0 });
    await code.goToFile("plan.yaml");
    await code.showsCode(/\.Values\.weeks \| quote/);
  });

  await step("a yamlencode call can be ignored", async () => {
    await code.goToFile("main.tf");
    await code.showsMarks({ error: 1, warning: 0 });
    await code.offerFixesOfAll(/^Write one key: value line for each setting\nIgnore on this line$/m);
    await keyboard.press("ArrowDown");
    await keyboard.press("Enter");
    await code.showsMarks({ error: 0, warning: 0 });
    await code.showsCode(/^# yamlens: ignore\[flink-quoted\]$/m);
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

  await step("the formatter does not claim Terraform code", async () => {
    await code.goToFile("main.tf");
    await hasNoFormatter("plaintext");
  });

  await step("and a setting takes it away", async () => {
    host.configure({ "yamlens.formatting": false });
    await code.goToFile("signed.yaml");
    await hasNoFormatter("yaml");
  });
});
