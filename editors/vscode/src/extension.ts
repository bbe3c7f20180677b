import { commands, window, workspace, type ExtensionContext, type Uri } from "vscode";
import { explain, fixAll, fixAllInWorkspace } from "./commands";
import { fetch, showMissingCharts } from "./fetch";
import { provideFormatting } from "./formatting";
import { fetchCommand, ruleManual, ruleScheme, showRenderedCommand } from "./protocol";
import { providePreviews, showRendered } from "./rendered";
import { Server } from "./server";
import { showStatus } from "./status";

let running: Server | undefined;

export async function activate(context: ExtensionContext): Promise<void> {
  const log = window.createOutputChannel("yamlens", { log: true });
  const server = new Server(context.asAbsolutePath("dist"), log);
  running = server;

  context.subscriptions.push(
    log,
    showStatus(server),
    showMissingCharts(server),
    provideFormatting(server),
    providePreviews(server),
    commands.registerCommand(showRenderedCommand, (file?: string | Uri) => showRendered(server, file)),
    commands.registerCommand(fetchCommand, (folder?: string) => fetch(server, log, folder)),
    commands.registerCommand("yamlens.fixAll", () => fixAll(server)),
    commands.registerCommand("yamlens.fixAllInWorkspace", () => fixAllInWorkspace(server)),
    commands.registerCommand("yamlens.explain", () => explain(server)),
    commands.registerCommand("yamlens.restart", () => server.restart()),
    commands.registerCommand("yamlens.showLog", () => {
      log.show();
    }),
    workspace.registerTextDocumentContentProvider(ruleScheme, {
      provideTextDocumentContent: async (uri) =>
        (await server.client())?.sendRequest(ruleManual, { name: uri.path.replace(/^\/|\.md$/g, "") }),
    }),
    workspace.onDidGrantWorkspaceTrust(() => server.restart()),
    workspace.onDidChangeWorkspaceFolders(() => server.sendSettings()),
    workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration("yamlens.server")) await server.restart();
      else if (change.affectsConfiguration("yamlens")) await server.sendSettings();
    }),
  );
  await server.restart();
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}
