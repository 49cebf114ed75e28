import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { commands, type LogOutputChannel, window } from "vscode";
import { type InitializeParams, LanguageClient } from "vscode-languageclient/node";
import { syncedFiles } from "./files";
import { middleware } from "./middleware";

class Client extends LanguageClient {
  // VS Code pulls only for visible tabs, so other open files would lose their findings. Without the offer, all are pushed.
  protected override fillInitializeParams(params: InitializeParams): void {
    super.fillInitializeParams(params);
    delete params.capabilities.textDocument?.diagnostic;
  }
}

/** The language server's process. */
export class Server {
  private client: Client | undefined;
  private log: LogOutputChannel | undefined;
  private queue = Promise.resolve();

  /** Replaces the running server, if any. It waits for earlier calls, so that two never run at once. */
  restart(program: string): Promise<void> {
    this.queue = this.queue.then(async () => {
      await this.stop();
      await this.start(program).catch((error: unknown) => void this.report(program, error));
    });
    return this.queue;
  }

  async dispose(): Promise<void> {
    await this.queue;
    await this.stop();
    this.log?.dispose();
  }

  private async start(program: string): Promise<void> {
    // Asking first gives one clear message, where the client library would retry and show several.
    const asked = promisify(execFile)(program, ["--version"], { timeout: 30_000 });
    asked.child.stdin?.end();
    if (!(await asked).stdout.startsWith("packls ")) {
      throw new Error("it is some other program");
    }
    this.log ??= window.createOutputChannel("packls", { log: true });
    this.client = new Client(
      "packls",
      { command: program, args: ["lsp"] },
      { documentSelector: syncedFiles.map((pattern) => ({ scheme: "file", pattern })), outputChannel: this.log, middleware },
    );
    await this.client.start();
  }

  private async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    await client?.dispose().catch((error: unknown) => this.log?.warn(`The server did not stop cleanly: ${String(error)}`));
  }

  private async report(program: string, error: unknown): Promise<void> {
    const { code, message } = error as NodeJS.ErrnoException;
    const cause = { ENOENT: "it does not exist", EACCES: "it is not executable" }[code ?? ""] ?? message.trim();
    const advice = "Set packls.path to a packls program, or clear it to use the bundled one.";
    if (await window.showErrorMessage(`packls cannot start ${program}: ${cause}. ${advice}`, "Open Settings")) {
      await commands.executeCommand("workbench.action.openSettings", "packls.path");
    }
  }
}
