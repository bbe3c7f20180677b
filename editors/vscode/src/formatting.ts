import { Disposable, languages, workspace, type DocumentFormattingEditProvider } from "vscode";
import { DocumentFormattingRequest } from "vscode-languageclient/node";
import { yamlLanguages } from "./protocol";
import type { Server } from "./server";

/**
 * Offers yamlens as a formatter only for YAML, and only where the setting is on. VS Code stops formatting a language
 * that has two formatters until the user picks one, so it must not be offered for all that the server is sent.
 */
export function provideFormatting(server: Server): Disposable {
  const provider: DocumentFormattingEditProvider = {
    async provideDocumentFormattingEdits(document, { tabSize, insertSpaces }, token) {
      const client = await server.client();
      if (!client) return undefined;
      const textDocument = client.code2ProtocolConverter.asTextDocumentIdentifier(document);
      const params = { textDocument, options: { tabSize, insertSpaces } };
      const edits = await client.sendRequest(DocumentFormattingRequest.type, params, token);
      return client.protocol2CodeConverter.asTextEdits(edits, token);
    },
  };
  let registration: Disposable | undefined;

  function register(): void {
    const selector = yamlLanguages
      .filter(isWanted)
      .flatMap((language) => ["file", "untitled"].map((scheme) => ({ language, scheme })));
    registration?.dispose();
    registration = languages.registerDocumentFormattingEditProvider(selector, provider);
  }

  register();
  return Disposable.from(
    new Disposable(() => void registration?.dispose()),
    workspace.onDidChangeWorkspaceFolders(register),
    workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("yamlens.formatting")) register();
    }),
  );
}

/** The server knows the setting of each single folder. */
function isWanted(languageId: string): boolean {
  const folders = workspace.workspaceFolders?.map(({ uri }) => uri) ?? [undefined];
  return folders.some((uri) => workspace.getConfiguration("yamlens", { uri, languageId }).get<boolean>("formatting"));
}
