// What the extension and the server agree on beyond standard LSP.
import { RequestType, type TextDocumentPositionParams } from "vscode-languageclient/node";

/** The languages match `activationEvents` in package.json. */
const languages = [
  "yaml",
  "dockercompose",
  "github-actions-workflow",
  "ansible",
  "helm",
  "azure-pipelines",
  "spring-boot-properties-yaml",
];

export const servedDocuments = [
  ...languages.flatMap((language) => ["file", "untitled"].map((scheme) => ({ language, scheme }))),
  { scheme: "file", pattern: "**/*.{yml,yaml}.erb" },
];

/** Diagnostics link to `yamlens-rule:/<rule>.md`, so that a rule's manual opens without a network. */
export const ruleScheme = "yamlens-rule";

export const ruleManual = new RequestType<{ name: string }, string | null, void>("yamlens/rule");

export interface Status {
  consumerLabel: string;
  reason: string;
  readerLabel: string;
  readers: string[];
  configFile: string | null;
}

export const documentStatus = new RequestType<TextDocumentPositionParams, Status | null, void>("yamlens/status");
