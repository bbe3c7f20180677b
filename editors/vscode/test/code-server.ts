import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

export interface Workspace {
  /** Texts by their path. */
  files: Record<string, string>;
  /** The folders to open side by side, in place of the one that holds all files. */
  folders?: string[];
  restricted?: boolean;
}

export interface CodeServer {
  /** Opens the workspace. */
  url: string;
  workspace: string;
  /** Replaces the user's settings. */
  configure(settings: Record<string, unknown>): void;
  stop(): Promise<void>;
}

/** Nothing pops up, moves or reaches for the network by itself. */
const calm = {
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "editor.stickyScroll.enabled": false,
  "editor.wordBasedSuggestions": "off",
  "extensions.ignoreRecommendations": true,
  "files.autoSave": "off",
  "git.enabled": false,
  "security.workspace.trust.startupPrompt": "never",
  "workbench.colorTheme": "Dark Modern",
  "workbench.editor.enablePreview": false,
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
};

export function write(path: string, text: string): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

/** Serves a fresh VS Code on a free loopback port, with the package installed and these files in its workspace. */
export async function startCodeServer(vsix: string, { files, folders, restricted }: Workspace): Promise<CodeServer> {
  const home = mkdtempSync(join(tmpdir(), "yamlens-"));
  const workspace = join(home, "blå shop");
  for (const [name, text] of Object.entries(files)) write(join(workspace, name), text);
  const workspaceFile = join(home, "shop.code-workspace");
  if (folders) write(workspaceFile, JSON.stringify({ folders: folders.map((it) => ({ path: join(workspace, it) })) }));
  const query = folders ? `workspace=${encodeURIComponent(workspaceFile)}` : `folder=${encodeURIComponent(workspace)}`;
  const settingsFile = (scope: string) => join(home, "code-server", scope, "settings.json");
  const configure = (settings: Record<string, unknown>) => {
    write(settingsFile("Machine"), JSON.stringify(settings));
  };
  write(settingsFile("User"), JSON.stringify(calm));
  configure({});

  // Only what is needed, because code-server takes its address and its proxy from the environment.
  const env = { PATH: process.env.PATH, HOME: home, XDG_DATA_HOME: home, EXTENSIONS_GALLERY: "{}" };
  // conda-forge's launcher would otherwise keep extensions inside the installation, from one run to the next.
  const extensions = `--extensions-dir=${join(home, "extensions")}`;
  execFileSync("code-server", [extensions, "--install-extension", vsix], { env });
  const options = [
    extensions,
    "--bind-addr=127.0.0.1:0",
    "--auth=none",
    "--disable-proxy",
    "--disable-telemetry",
    "--disable-update-check",
  ];
  if (!restricted) options.push("--disable-workspace-trust");
  // Its own process group, so that stopping it stops the extension host and the language server too.
  const child = spawn("code-server", options, { env, detached: true, stdio: ["ignore", "pipe", "pipe"] });
  const kill = () => {
    if (child.pid && child.exitCode === null) process.kill(-child.pid, "SIGKILL");
  };
  process.once("exit", kill);
  const exited = once(child, "exit");

  const address = await new Promise<string>((resolve, reject) => {
    let output = "";
    for (const stream of [child.stdout, child.stderr]) {
      stream.on("data", (chunk: Buffer) => {
        output += chunk.toString();
        const listening = /listening on (http:\S+\/)/.exec(output)?.[1];
        if (listening) resolve(listening);
      });
    }
    exited.then(() => {
      reject(new Error(`code-server stopped:\n${output}`));
    }, reject);
  });

  return {
    url: `${address}?${query}`,
    workspace,
    configure,
    async stop() {
      process.off("exit", kill);
      kill();
      await exited;
      rmSync(home, { recursive: true, maxRetries: 5 });
    },
  };
}
