import { languages, window, type TextEditor } from "vscode";
import type { LanguageClient, TextDocumentPositionParams } from "vscode-languageclient/node";
import { servedDocuments } from "./protocol";

/** The active editor, if yamlens serves its document. */
export function servedEditor(): TextEditor | undefined {
  const editor = window.activeTextEditor;
  return editor && languages.match(servedDocuments, editor.document) > 0 ? editor : undefined;
}

export function atCursor(client: LanguageClient, editor: TextEditor): TextDocumentPositionParams {
  return client.code2ProtocolConverter.asTextDocumentPositionParams(editor.document, editor.selection.active);
}
