// Which files are a reason to start the server. Once it runs, it decides for itself what to check.
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";

/** Files that are checked wherever they lie. */
export const ownFiles = [
  "**/.compass/*/{agent.json,instructions.md}",
  "**/.compass/{config.json,scope.yaml,scope.yml}",
  "**/{SKILL.md,.packls.yaml,*.scope.yaml,cordis.yml,*.cordis.yml,*.patch.yml}",
  "**/.{claude,cursor,gemini,github,opencode}/agents/**/*.md",
  "**/.opencode/agent/**/*.md",
];

/** What the server is told of. It goes by name, as VS Code has several language ids for Markdown alone. */
export const syncedFiles = ["**/*.{md,yaml,yml}", "**/{agent,config}.json"];

/** Reports a file that lies in a project with a catalog or settings, or in a Claude Code plugin. */
export function inProject(path: string): boolean {
  const dir = dirname(path);
  if ([".compass", ".packls.yaml", ".claude-plugin"].some((marker) => existsSync(join(dir, marker)))) {
    return true;
  }
  return dir !== path && !existsSync(join(dir, ".git")) && inProject(dir);
}
