import { commands, ProgressLocation, Range, window, workspace, type CodeAction, type TextEditor } from "vscode";
import { ExecuteCommandRequest, HoverRequest, type LanguageClient } from "vscode-languageclient/node";
import { atCursor, servedEditor } from "./editor";
import { fixWorkspaceCommand } from "./protocol";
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

/** The server sends the edit, and says what came of it. */
export async function fixAllInWorkspace(server: Server): Promise<void> {
  const client = await runningClient(server);
  if (!client) return;
  const options = { location: ProgressLocation.Notification, title: "Finding safe fixes", cancellable: true };
  await window.withProgress(options, async (_, token) => {
    try {
      await client.sendRequest(ExecuteCommandRequest.type, { command: fixWorkspaceCommand }, token);
    } catch (error) {
      if (!token.isCancellationRequested) throw error;
    }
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
  if (!editor) return void window.showInformationMessage("Open a YAML file to use this command.");
  const client = await runningClient(server);
  if (client) await run(editor, client);
}

/** Tells the user if there is none. */
export async function runningClient(server: Server): Promise<LanguageClient | undefined> {
  const client = await server.client();
  if (!client) void window.showErrorMessage(server.failure ?? "The yamlens server is restarting. Try again.");
  return client;
}
