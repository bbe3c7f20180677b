// usage: workflow.mjs FILE... Prints, for each workflow or action, the first error of GitHub's parser, or null.

import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { convertWorkflowTemplate, NoOperationTraceWriter, parseWorkflow } from "@actions/workflow-parser";
import { parseAction } from "@actions/workflow-parser/actions/action-parser";

/**
 * @param {string} path
 * @returns {Promise<string | null>}
 */
async function firstError(path) {
  const file = { name: basename(path), content: readFileSync(path, "utf8") };
  const isAction = file.name === "action.yml";
  const { context, value } = (isAction ? parseAction : parseWorkflow)(file, new NoOperationTraceWriter());
  if (value && !isAction) {
    await convertWorkflowTemplate(context, value);
  }
  return context.errors.getErrors()[0]?.rawMessage.split("\n")[0] ?? null;
}

async function main() {
  for (const path of process.argv.slice(2)) {
    console.log(JSON.stringify(await firstError(path)));
  }
}

main();
