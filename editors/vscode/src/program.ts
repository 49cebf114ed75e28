import { homedir } from "node:os";
import { basename, join, resolve } from "node:path";
import { type ExtensionContext, workspace } from "vscode";

/** Returns the packls program to run. */
export function program(context: ExtensionContext): string {
  // Even the user's own setting may be a relative path, which leads into the workspace.
  const setting = workspace.isTrusted ? workspace.getConfiguration("packls").get<unknown>("path") : "";
  const path = typeof setting === "string" ? setting.trim() : "";
  if (path === "") {
    return context.asAbsolutePath(join("bin", process.platform === "win32" ? "packls.exe" : "packls"));
  }
  if (/^~[/\\]/.test(path)) {
    return join(homedir(), path.slice(2));
  }
  return path === basename(path) ? path : resolve(workspace.workspaceFolders?.[0]?.uri.fsPath ?? homedir(), path);
}
