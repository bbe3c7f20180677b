// What the extension and the server agree on beyond standard LSP.
import { NotificationType, RequestType } from "vscode-languageclient/node";
import type { TextDocumentIdentifier, TextDocumentPositionParams } from "vscode-languageclient/node";

/** The languages whose files are YAML as they stand. */
export const yamlLanguages = [
  "yaml",
  "dockercompose",
  "github-actions-workflow",
  "ansible",
  "azure-pipelines",
  "spring-boot-properties-yaml",
];

/** The languages match `activationEvents` in package.json. */
const languages = [...yamlLanguages, "helm"];

/** These are served whatever language VS Code takes them for. */
const patterns = [
  "**/*.{yml,yaml}.{erb,tftpl,gotmpl,j2,tmpl}",
  "**/templates/**/{_*.tpl,NOTES.txt}",
  "**/*.{tf,tofu,bu}",
  "**/{user-data,vendor-data,network-config}",
];

export const servedDocuments = [
  ...languages.flatMap((language) => ["file", "untitled"].map((scheme) => ({ language, scheme }))),
  ...patterns.map((pattern) => ({ scheme: "file", pattern })),
];

/** Diagnostics link to `yamlens-rule:/<rule>.md`, so that a rule's manual opens without a network. */
export const ruleScheme = "yamlens-rule";

export const ruleManual = new RequestType<{ name: string }, string | null, void>("yamlens/rule");

export const fixWorkspaceCommand = "yamlens.fixWorkspace";

export interface Status {
  consumerLabel: string;
  reason: string;
  summary: string;
  readers: string[];
  configFile: string | null;
  excluded: boolean;
  /** Why the settings do not load, if they do not. */
  paused: string | null;
}

export const documentStatus = new RequestType<TextDocumentPositionParams, Status | null, void>("yamlens/status");

/** The extension's own command. The server names it in a code action, with the folder to fetch for. */
export const fetchCommand = "yamlens.fetch";

export interface MissingCharts {
  charts: string[];
  folder: string;
}

export const missingCharts = new RequestType<{ textDocument: TextDocumentIdentifier }, MissingCharts | null, void>(
  "yamlens/missingCharts",
);

/** The extension's own command. The server names it in a code lens, with the file's URI. */
export const showRenderedCommand = "yamlens.showRendered";

/** A preview is opened like any document, and the server then sends its text. */
export const previewScheme = "yamlens-rendered";

export interface Deployment {
  label: string;
  detail: string;
  /** That of its preview. */
  uri: string;
}

export const deployments = new RequestType<{ textDocument: TextDocumentIdentifier }, Deployment[], void>(
  "yamlens/deployments",
);

export interface Rendered {
  uri: string;
  text: string;
}

export const rendered = new NotificationType<Rendered>("yamlens/rendered");
