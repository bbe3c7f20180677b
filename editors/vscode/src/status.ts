import { Disposable, languages, StatusBarAlignment, ThemeColor, window, workspace } from "vscode";
import { atCursor, servedEditor } from "./editor";
import { documentStatus, type Status } from "./protocol";
import type { Server } from "./server";
import { withoutBackticks } from "./wording";

const settleMilliseconds = 150;

/** Keeps the consumer and reader of the YAML document under the cursor in the status bar. */
export function showStatus(server: Server): Disposable {
  const item = window.createStatusBarItem("status", StatusBarAlignment.Right, 100);
  item.name = "yamlens";
  item.command = { title: "yamlens commands", command: "workbench.action.quickOpen", arguments: [">yamlens: "] };
  let timer: NodeJS.Timeout | undefined;

  async function update(): Promise<void> {
    const started = timer;
    const client = await server.client();
    const editor = servedEditor();
    // The request fails if the server stops meanwhile, which brings another update.
    const status = editor && (await client?.sendRequest(documentStatus, atCursor(client, editor)).catch(() => null));
    if (timer !== started) return;

    item.backgroundColor = server.failure ? new ThemeColor("statusBarItem.errorBackground") : undefined;
    item.text = status ? `$(${status.excluded ? "eye-closed" : "eye"}) ${status.summary}` : "$(error) yamlens stopped";
    item.tooltip = status ? describe(status) : server.failure;
    if (editor && item.tooltip) item.show();
    else item.hide();
  }

  function schedule(): void {
    clearTimeout(timer);
    timer = setTimeout(() => void update(), settleMilliseconds);
  }

  return Disposable.from(
    item,
    server.onDidChange(schedule),
    window.onDidChangeActiveTextEditor(schedule),
    window.onDidChangeTextEditorSelection(schedule),
    // A change of language reopens the document.
    workspace.onDidOpenTextDocument(schedule),
    // Edits and changes to yamlens.toml both end in new diagnostics.
    languages.onDidChangeDiagnostics(schedule),
  );
}

/** Plain text, because the reason and the path come from the workspace. */
function describe(status: Status): string {
  const settings = status.configFile ? workspace.asRelativePath(status.configFile) : "no yamlens.toml";
  if (status.excluded) return `yamlens does not check this file.\nSettings: ${settings}`;
  return [
    `yamlens checks this document as ${status.consumerLabel}: ${withoutBackticks(status.reason)}`,
    ...(status.readers.length > 0 ? [`Readers: ${status.readers.join(", ")}`] : []),
    `Settings: ${settings}`,
    ...(status.paused ? [`${status.paused}, so automatic fixes and the checking of closed files are paused.`] : []),
  ].join("\n");
}
