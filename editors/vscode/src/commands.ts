import { commands, Range, window, workspace, type CodeAction, type TextEditor } from "vscode";
import { HoverRequest, type LanguageClient } from "vscode-languageclient/node";
import { atCursor, servedEditor } from "./editor";
import type { Server } from "./server";

export function fixAll(server: Server): Promise<void> {
  return inServedEditor(server, async ({ document }) => {
    const whole = document.validateRange(new Range(0, 0, document.lineCount, 0));
    const [action] = await commands.executeCommand<CodeAction[]>(
      "vscode.executeCodeActionProvider",
      document.uri,
      whole,
      "source.fixAll.yamlens",
    );
    if (action?.edit) await workspace.applyEdit(action.edit);
    else void window.showInformationMessage("yamlens has no safe fixes for this file.");
  });
}

export function explain(server: Server): Promise<void> {
  return inServedEditor(server, async (editor, client) => {
    const hover = await client.sendRequest(HoverRequest.type, atCursor(client, editor));
    if (hover) await commands.executeCommand("editor.action.showHover");
    else void window.showInformationMessage("Put the cursor on a YAML key or value to have it explained.");
  });
}

async function inServedEditor(
  server: Server,
  run: (editor: TextEditor, client: LanguageClient) => Promise<void>,
): Promise<void> {
  const editor = servedEditor();
  const client = await server.client();
  if (!editor) void window.showInformationMessage("Open a YAML file to use this command.");
  else if (!client) void window.showErrorMessage(server.failure ?? "The yamlens server is restarting. Try again.");
  else await run(editor, client);
}
