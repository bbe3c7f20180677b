// A preview's tab has to name its deployment. VS Code takes a title only from a query in JSON, as
// `resourceLabelFormatters` in package.json says. So the editor has a URI of its own for each of the server's.
import { Uri } from "vscode";
import { type Deployment, previewScheme } from "./protocol";

interface Query {
  /** That of the server's URI. */
  query: string;
  title: string;
}

export function forEditor({ uri, label, detail }: Deployment): Uri {
  const original = Uri.parse(uri);
  // A tab shows only what follows the last slash.
  const title = `${label} ${detail}`.trim().replaceAll("/", "\u2215");
  return original.with({ query: JSON.stringify({ query: original.query, title } satisfies Query) });
}

/** Any other URI stays as it is. */
export function forServer(uri: Uri): Uri {
  if (uri.scheme !== previewScheme || !uri.query.startsWith("{")) return uri;
  return uri.with({ query: (JSON.parse(uri.query) as Query).query });
}
