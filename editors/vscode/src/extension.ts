import { commands, EventEmitter, type ExtensionContext, languages, type TextDocument, workspace } from "vscode";
import { inProject, ownFiles, syncedFiles } from "./files";
import { offerMcpServer } from "./mcp";
import { program } from "./program";
import type { Server } from "./server";

let server: Promise<Server> | undefined;

function concerns(document: TextDocument): boolean {
  const matches = (patterns: string[]) => patterns.some((pattern) => languages.match({ scheme: "file", pattern }, document) > 0);
  return matches(ownFiles) || (matches(syncedFiles) && inProject(document.uri.fsPath));
}

export function activate(context: ExtensionContext): void {
  const restart = async () => {
    // Any Markdown, JSON or YAML file activates the extension, so the client library loads only when it is needed.
    server ??= import("./server").then(({ Server }) => new Server());
    await (await server).restart(program(context));
  };
  const startIf = (wanted: () => boolean) => {
    if (!server && wanted()) void restart();
  };

  const programChanged = new EventEmitter<void>();
  context.subscriptions.push(
    programChanged,
    programChanged.event(() => server && restart()),
    commands.registerCommand("packls.restart", restart),
    workspace.onDidOpenTextDocument((document) => {
      startIf(() => concerns(document));
    }),
    workspace.onDidGrantWorkspaceTrust(() => {
      programChanged.fire();
    }),
    workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("packls.path")) programChanged.fire();
    }),
  );
  offerMcpServer(context, programChanged.event);

  startIf(() => workspace.textDocuments.some(concerns));
  void (async () => {
    for (const pattern of ownFiles) {
      const found = server ? [] : await workspace.findFiles(pattern, "**/node_modules", 1);
      startIf(() => found.length > 0);
    }
  })();
}

export async function deactivate(): Promise<void> {
  await (await server)?.dispose();
}
