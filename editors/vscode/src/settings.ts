import { workspace, type Uri } from "vscode";

type Settings = Record<string, unknown>;

const names = [
  "inlayHints",
  "minSeverity",
  "fixOnSave",
  "diagnosticScope",
  "completion",
  "formatting",
  "codeLens",
  "structureFindings",
];

/** The languages that have had settings of their own. The server keeps those until it is sent others. */
const knownLanguages = new Set<string>();

/** All that the server needs to know each file's settings: those of the window, and those of each folder. */
export function settings(): Settings {
  const folders = (workspace.workspaceFolders ?? []).map(({ uri }) => [uri.toString(), settingsIn(uri)] as const);
  return { ...settingsIn(undefined), folders: Object.fromEntries(folders) };
}

/** A language's settings go under its name in brackets, as in settings.json. */
function settingsIn(uri: Uri | undefined): Settings {
  const general = workspace.getConfiguration("yamlens", uri);
  const overridden = names.flatMap((name) => general.inspect(name)?.languageIds ?? []);
  const result: Settings = Object.fromEntries(names.map((name) => [name, general.get(name)]));
  overridden.forEach((language) => knownLanguages.add(language));
  for (const languageId of knownLanguages) {
    const own = workspace.getConfiguration("yamlens", { uri, languageId });
    result[`[${languageId}]`] = Object.fromEntries(names.map((name) => [name, own.get(name)]));
  }
  return result;
}
