// Fits the server's answers to VS Code, where the protocol has no word for it.
import { existsSync } from "node:fs";
import { CodeAction, type CompletionItem } from "vscode";
import type { Middleware } from "vscode-languageclient/node";

export const middleware: Middleware = {
  // After a key, its values are offered at once.
  async provideCompletionItem(document, position, context, token, next) {
    const list = await next(document, position, context, token);
    const items: (CompletionItem & { data?: { suggestNext?: boolean } })[] = Array.isArray(list) ? list : (list?.items ?? []);
    for (const item of items.filter(({ data }) => data?.suggestNext)) {
      item.command = { command: "editor.action.triggerSuggest", title: "Suggest" };
    }
    return list;
  },

  // A fix that creates a file also shows it, as its text is only a start.
  async provideCodeActions(document, range, context, token, next) {
    const actions = await next(document, range, context, token);
    for (const action of actions ?? []) {
      if (action instanceof CodeAction) {
        const created = action.edit?.entries().find(([uri]) => uri.fsPath !== document.uri.fsPath && !existsSync(uri.fsPath));
        action.command ??= created && { command: "vscode.open", title: "Open", arguments: [created[0]] };
      }
    }
    return actions;
  },

  // VS Code outlines Markdown and JSON itself, and would show both outlines.
  provideDocumentSymbols: (document, token, next) => (document.languageId === "yaml" ? next(document, token) : []),
};
