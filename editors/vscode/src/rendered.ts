import { Disposable, EventEmitter, languages, Uri, ViewColumn, window, workspace } from "vscode";
import type { TextDocumentContentProvider } from "vscode";
import { runningClient } from "./commands";
import { servedEditor } from "./editor";
import { forEditor, forServer } from "./preview-uri";
import { deployments, previewScheme } from "./protocol";
import type { Server } from "./server";

/** Opens what a file becomes in one of its deployments, beside that file. A code lens names the file. */
export async function showRendered(server: Server, file?: string | Uri): Promise<void> {
  const uri = file ?? servedEditor()?.document.uri;
  if (!uri) return void window.showInformationMessage("Open a YAML file to use this command.");
  const client = await runningClient(server);
  if (!client) return;

  const choices = await client.sendRequest(deployments, { textDocument: { uri: uri.toString() } });
  if (choices.length === 0) {
    return void window.showInformationMessage("No kustomization, chart, release or Terraform module reads this file.");
  }
  const items = choices.map((choice) => ({ label: choice.label, description: choice.detail, uri: forEditor(choice) }));
  const options = { placeHolder: "Pick the deployment to render this file in", matchOnDescription: true };
  const picked = items.length === 1 ? items[0] : await window.showQuickPick(items, options);
  if (!picked) return;

  // The preview has the name of its file, which may be a template or Terraform code.
  const preview = await languages.setTextDocumentLanguage(await workspace.openTextDocument(picked.uri), "yaml");
  await window.showTextDocument(preview, { viewColumn: ViewColumn.Beside, preserveFocus: true, preview: false });
}

/** Gives each open preview the text that the server has last sent for it. */
export function providePreviews(server: Server): Disposable {
  const texts = new Map<string, string>();
  const changed = new EventEmitter<Uri>();
  const provider: TextDocumentContentProvider = {
    onDidChange: changed.event,
    provideTextDocumentContent: (uri) => texts.get(forServer(uri).toString()) ?? "# Rendering…\n",
  };
  return Disposable.from(
    changed,
    workspace.registerTextDocumentContentProvider(previewScheme, provider),
    server.onDidRender((rendered) => {
      const key = Uri.parse(rendered.uri).toString();
      texts.set(key, rendered.text);
      for (const { uri } of workspace.textDocuments) {
        if (forServer(uri).toString() === key) changed.fire(uri);
      }
    }),
    workspace.onDidCloseTextDocument((document) => {
      // A change of language closes a document too, but only in name.
      if (document.isClosed) texts.delete(forServer(document.uri).toString());
    }),
  );
}
