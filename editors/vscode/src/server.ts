import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { commands, EventEmitter, Uri, window, workspace, type LogOutputChannel } from "vscode";
import {
  DidChangeConfigurationNotification,
  DocumentFormattingRequest,
  LanguageClient,
  MessageType,
  ShowMessageNotification,
  State,
  type DynamicFeature,
  type ErrorHandler,
  type InitializeParams,
  type ShowMessageParams,
  type StaticFeature,
} from "vscode-languageclient/node";
import { forServer } from "./preview-uri";
import { fetchCommand, previewScheme, rendered, ruleScheme, servedDocuments, showRenderedCommand } from "./protocol";
import type { Rendered } from "./protocol";
import { settings } from "./settings";
import { withoutBackticks } from "./wording";

const automaticRestarts = 3;

class Client extends LanguageClient {
  /** The library raises several notifications for one failure, and none says what to do. They go to the log instead. */
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }

  /** Declining to pull has diagnostics pushed. The library would ask for those of closed files every two seconds. */
  protected override fillInitializeParams(params: InitializeParams): void {
    super.fillInitializeParams(params);
    delete params.capabilities.textDocument?.diagnostic;
    params.capabilities.experimental = {
      commands: [fetchCommand, showRenderedCommand, "editor.action.triggerSuggest"],
    };
  }

  /** `provideFormatting` takes the place of the library's formatter, which would claim Terraform code too. */
  override registerFeature(feature: StaticFeature | DynamicFeature<unknown>): void {
    const method = "registrationType" in feature ? feature.registrationType.method : undefined;
    if (method !== DocumentFormattingRequest.method) super.registerFeature(feature);
  }
}

/** VS Code cuts a notification to one line unless it has a button. */
function showWhole({ type, message }: ShowMessageParams): void {
  if (type === MessageType.Error) void window.showErrorMessage(message, "OK");
  else if (type === MessageType.Warning) void window.showWarningMessage(message, "OK");
  else void window.showInformationMessage(message, "OK");
}

/** Starts and stops the language server, and tells the user when it fails. */
export class Server {
  /** Why the server is not running, if it should be. */
  failure: string | undefined;
  private readonly changed = new EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private readonly renderedAgain = new EventEmitter<Rendered>();
  readonly onDidRender = this.renderedAgain.event;
  private current: LanguageClient | undefined;
  /** Starts and stops run one after another, so that quick changes of settings leave one server. */
  private queue = Promise.resolve();

  constructor(
    private readonly bundleFolder: string,
    private readonly log: LogOutputChannel,
  ) {}

  /** The running client, once any start or stop is over. */
  async client(): Promise<LanguageClient | undefined> {
    await this.queue;
    return this.current?.isRunning() ? this.current : undefined;
  }

  restart(): Promise<void> {
    return (this.queue = this.stop().then(() => this.start()));
  }

  stop(): Promise<void> {
    return (this.queue = this.queue.then(async () => {
      // This rejects if the server has died already, and the library has logged why.
      await this.current?.dispose().catch(() => undefined);
      this.current = undefined;
    }));
  }

  async sendSettings(): Promise<void> {
    const client = await this.client();
    await client?.sendNotification(DidChangeConfigurationNotification.type, { settings: { yamlens: settings() } });
  }

  /** The program to run, and the folder to run it in. */
  program(): { command: string; cwd: string; custom: string | undefined } {
    const custom = workspace.isTrusted ? workspace.getConfiguration("yamlens").get<string>("server.path") : "";
    const command = custom || join(this.bundleFolder, process.platform === "win32" ? "yamlens.exe" : "yamlens");
    // The default is the workspace folder, where a relative path would find the workspace's own program.
    return { command, cwd: this.bundleFolder, custom };
  }

  /** Has the status bar ask the server again. */
  announceChange(): void {
    this.changed.fire();
  }

  private async start(): Promise<void> {
    const { command, cwd, custom } = this.program();
    this.failure = undefined;
    try {
      const { stdout } = await promisify(execFile)(command, ["--version"], { cwd, timeout: 20_000 });
      if (!stdout.startsWith("yamlens ")) throw new Error(`${command} is not yamlens`);
      this.log.info(`Starting ${stdout.trim()} from ${command}`);
      this.current = this.createClient(command, cwd);
      await this.current.start();
    } catch (error) {
      this.log.error(String(error));
      void this.fail(
        custom
          ? `yamlens cannot run "${custom}". Correct the setting yamlens.server.path, or clear it to use the bundled server.`
          : `yamlens cannot run its bundled server. Install the .vsix for ${process.platform}-${process.arch}, or set yamlens.server.path to a yamlens program.`,
        "Open Settings",
      );
    }
    this.changed.fire();
  }

  private createClient(command: string, cwd: string): LanguageClient {
    const errorHandler: ErrorHandler = {
      error: (...details) => standard.error(...details),
      closed: async () => ({ action: (await standard.closed()).action, handled: true }),
    };
    const client = new Client(
      "yamlens",
      { command, args: ["server"], options: { cwd } },
      {
        documentSelector: [...servedDocuments, { scheme: previewScheme }],
        outputChannel: this.log,
        uriConverters: { code2Protocol: (uri) => forServer(uri).toString(), protocol2Code: (uri) => Uri.parse(uri) },
        initializationOptions: () => ({ ...settings(), ruleLink: `${ruleScheme}:/` }),
        initializationFailedHandler: () => false,
        errorHandler,
        middleware: {
          provideCodeActions: async (document, range, context, token, next) => {
            const actions = await next(document, range, context, token);
            for (const action of actions ?? []) action.title = withoutBackticks(action.title);
            return actions;
          },
        },
      },
    );
    const standard = client.createDefaultErrorHandler(automaticRestarts);
    client.onNotification(ShowMessageNotification.type, showWhole);
    client.onNotification(rendered, (preview) => {
      this.renderedAgain.fire(preview);
    });
    client.onDidChangeState(() => {
      if (client.isRunning()) this.failure = undefined;
      this.changed.fire();
      void this.queue.then(() => this.failIfGivenUp(client));
    });
    return client;
  }

  /** The library gives up after too many crashes, and also after one crash in the middle of a restart. */
  private async failIfGivenUp(client: LanguageClient): Promise<void> {
    if (client !== this.current || client.state === State.Running || client.state === State.Starting) return;
    await this.fail("The yamlens server keeps crashing. See the log for the cause, then restart it.", "Restart");
  }

  private async fail(message: string, remedy: "Open Settings" | "Restart"): Promise<void> {
    if (this.failure) return;
    this.failure = message;
    this.changed.fire();
    const choice = await window.showErrorMessage(message, remedy, "Show Log");
    if (choice === "Open Settings") await commands.executeCommand("workbench.action.openSettings", "yamlens.server");
    if (choice === "Show Log") this.log.show();
    if (choice === "Restart") await this.restart();
  }
}
