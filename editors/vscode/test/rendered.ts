// "Show Rendered", by its code lens and by its command.
import { filesIn, session } from "./session";
import { eventually } from "./workbench";

const files = { ...filesIn("../fixtures/overlay"), ...filesIn("../fixtures/project/platform"), "notes.yaml": "a: 1\n" };

session("rendered", { files }, async (step, code) => {
  const { page } = code;
  const closeAll = async () => {
    await code.run("File: Save All Files");
    await eventually(() => page.locator(".tab.dirty").waitFor({ state: "detached" }));
    await code.run("View: Close All Editor Groups");
    await code.showsTabs(/^$/);
  };

  await step("a file that nothing deploys says so", async () => {
    await code.goToFile("notes.yaml");
    await code.showsStatus(/Plain YAML/);
    await code.run("yamlens: Show Rendered");
    await code.showsNotification(/^No kustomization, chart, release or Terraform module reads this file/m);
    await code.run("Notifications: Clear All Notifications");
    await closeAll();
  });

  await step("the code lens offers each deployment", async () => {
    await code.goToFile("deployment.yaml");
    await eventually(async () => {
      await page.keyboard.press("Escape");
      await page.locator(".codelens-decoration a", { hasText: "Show Rendered" }).click();
      await page.locator(".quick-input-list").getByText("kustomization prod").waitFor({ timeout: 30_000 });
    });
    await code.showsChoices(/^kustomization prod\nkustomization staging$/);
  });

  await step("the one that is picked opens beside the file", async () => {
    await page.keyboard.press("Enter");
    await code.showsPreview(/^# Rendered by the kustomization prod$.*^name: prod-shop$/ms);
    await code.showsTabs(/^deployment.yaml \(kustomization prod\)$/m);
  });

  await step("it follows typing", async () => {
    await code.click("shop:1.0");
    await page.keyboard.press("End");
    await page.keyboard.insertText(".7");
    await code.showsPreview(/^image: shop:1\.0\.7$/m);
  });

  await step("a line leads back to its source", async () => {
    await code.goToSource("volumes", "volume.yaml");
    await code.showsStatus(/^Ln 8, /m);
  });

  await step("the command renders a template", async () => {
    await closeAll();
    await code.goToFile("service.yaml");
    await code.showsStatus(/Helm template/);
    await code.run("yamlens: Show Rendered");
    await code.showsPreview(/^team: sales\ntier: web$/m);
  });

  await step("a failing build says why", async () => {
    await code.click("apiVersion");
    await page.keyboard.press("Control+End");
    await page.keyboard.insertText('{{ fail "not today" }}');
    await code.showsPreview(/the build fails:\n# chart\/templates\/service\.yaml:11: /);
  });

  await step("and the preview outlasts a restart of the server", async () => {
    await code.run("yamlens: Restart the Server");
    await code.click("apiVersion");
    await code.run("File: Revert File");
    await code.showsPreview(/^# Rendered by the chart chart\n---$/m);
  });
});
