import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { Disposable, languages, ProgressLocation, StatusBarAlignment, window, workspace } from "vscode";
import type { CancellationToken, LogOutputChannel } from "vscode";
import { servedEditor } from "./editor";
import { fetchCommand, missingCharts, type MissingCharts } from "./protocol";
import type { Server } from "./server";

const settleMilliseconds = 500;

/** Runs `yamlens fetch`. The server stays offline, and notices the copies by itself. */
export async function fetch(server: Server, log: LogOutputChannel, folder?: string): Promise<void> {
  if (!workspace.isTrusted) {
    return void window.showWarningMessage("The files decide which hosts are asked, so trust the workspace to fetch.");
  }
  const opened = workspace.workspaceFolders?.map((it) => it.uri.fsPath) ?? [];
  const wanted = folder ?? (await askServer(server))?.folder;
  const folders = wanted ? [wanted] : opened;
  if (folders.length === 0) return void window.showInformationMessage("Open a folder or a YAML file to fetch for.");

  const options = { location: ProgressLocation.Notification, title: "Fetching charts and schemas", cancellable: true };
  const status = await window.withProgress(options, (progress, token) => {
    let count = 0;
    return run(server, folders, token, (line) => {
      log.info(line);
      // The line itself comes from the workspace, and a notification would turn a link in it into a command.
      if (line.startsWith("Fetched ")) progress.report({ message: `${String(++count)} fetched` });
    });
  });
  server.announceChange();
  if (status === 0) return void window.showInformationMessage("yamlens has fetched the charts and schemas.");
  if (status === "cancelled") return;
  if (await window.showErrorMessage("yamlens could not fetch everything. The log says why.", "Show Log")) log.show();
}

function run(
  server: Server,
  folders: string[],
  token: CancellationToken,
  onLine: (line: string) => void,
): Promise<number | null | "cancelled"> {
  const { command, cwd } = server.program();
  const child = spawn(command, ["fetch", "--missing", "--", ...folders], { cwd, stdio: ["ignore", "pipe", "pipe"] });
  for (const input of [child.stdout, child.stderr]) createInterface({ input }).on("line", onLine);
  token.onCancellationRequested(() => child.kill());
  return new Promise((resolve) => {
    child.on("error", (error) => {
      onLine(String(error));
      resolve(null);
    });
    child.on("close", (status) => {
      resolve(token.isCancellationRequested ? "cancelled" : status);
    });
  });
}

/** Shows in the status bar how many charts the open file lacks. A click fetches them. */
export function showMissingCharts(server: Server): Disposable {
  const item = window.createStatusBarItem("missing-charts", StatusBarAlignment.Right, 99);
  item.name = "yamlens charts";
  item.command = fetchCommand;
  let timer: NodeJS.Timeout | undefined;

  async function update(): Promise<void> {
    const started = timer;
    const charts = (await askServer(server))?.charts ?? [];
    if (timer !== started) return;
    item.text = `$(cloud-download) Fetch ${charts.length === 1 ? "1 chart" : `${String(charts.length)} charts`}`;
    item.tooltip = `yamlens cannot check the values of ${charts.join(", ")} until you fetch. Click to do so.`;
    if (charts.length > 0) item.show();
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
    workspace.onDidSaveTextDocument(schedule),
    languages.onDidChangeDiagnostics(schedule),
  );
}

async function askServer(server: Server): Promise<MissingCharts | null | undefined> {
  const client = await server.client();
  const document = servedEditor()?.document;
  if (!client || !document) return undefined;
  const textDocument = client.code2ProtocolConverter.asTextDocumentIdentifier(document);
  // The request fails if the server stops meanwhile.
  return client.sendRequest(missingCharts, { textDocument }).catch(() => null);
}
