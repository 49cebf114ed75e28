import assert from "node:assert/strict";
import { mkdtempSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { URL } from "node:url";
import { launch, write } from "./editor.mjs";

const metadata = ".compass/baker/agent.json";
const instructions = ".compass/baker/instructions.md";
const bakery = {
  [metadata]: `{
  "name": "baker",
  "description": "Bakes 🍞.", "when_to_use": "For bread.",
  "modelHint": "Any."
}
`,
  [instructions]: "Read [the notes](gone.md).\n",
  ".compass/scope.yaml": "rules:\n  - match: { origin: subagent }\n    policy: omitt\n",
};

let editor;
before(async () => (editor = await launch()));
after(() => editor?.close());

async function show(context, files, file) {
  const folder = mkdtempSync(join(editor.home, "project-"));
  write(folder, files);
  const page = await editor.open(folder, file);
  context.after(() => page.close());
  return page;
}

// VS Code drops a key press or closes a widget when something else takes the focus, so an action is repeated until it shows.
async function until(locator, action) {
  for (let attempts = 30; ; attempts--) {
    try {
      await action();
      return await locator.first().waitFor({ timeout: 3000 });
    } catch (error) {
      if (attempts === 1) throw error;
    }
  }
}

const soon = { timeout: 3000 };
const code = (page, text) => page.locator(".editor-instance .view-line").getByText(text).first();
const squiggle = (page, severity) => page.locator(`.editor-instance .squiggly-${severity}`).first();
const hover = (page, hasText) => page.locator(".monaco-hover:visible", { hasText });

async function pick(page, typed, hasText) {
  const row = page.locator(".quick-input-list .monaco-list-row:visible", { hasText });
  await until(row, async () => {
    await page.keyboard.press("Escape");
    await page.keyboard.press("F1");
    await page.locator(".quick-input-box input").fill(typed, soon);
  });
  await row.first().click();
}

async function hoverSquiggle(page, severity, text) {
  await squiggle(page, severity).waitFor({ state: "attached" });
  await until(hover(page, text), async () => {
    await page.mouse.move(0, 0);
    await squiggle(page, severity).hover({ force: true, ...soon });
  });
}

async function trust(page) {
  await pick(page, ">Manage Workspace Trust", "Manage Workspace Trust");
  await page.locator(".workspace-trust-editor").getByRole("button", { name: /^Trust/ }).first().click();
}

test("a pack is checked, explained, completed and mended", async (context) => {
  const page = await show(context, bakery, metadata);
  await hoverSquiggle(page, "error", "unknown-field");
  const [marked, key] = await Promise.all([squiggle(page, "error").boundingBox(), code(page, '"when_to_use"').boundingBox()]);
  assert.ok(Math.abs(marked.x - key.x) < 3 && Math.abs(marked.width - key.width) < 3, "the squiggle is under the key that follows the emoji");

  const fix = page.locator(".action-widget .monaco-list-row", { hasText: 'Rename to "whenToUse"' });
  await until(fix, async () => {
    await page.keyboard.press("Escape");
    await code(page, "when_to_use").click(soon);
    await page.keyboard.press("Control+Period");
  });
  await page.keyboard.press("Enter");
  await code(page, "whenToUse").waitFor();
  await squiggle(page, "error").waitFor({ state: "detached" });

  await until(hover(page, "Read by"), async () => {
    await page.mouse.move(0, 0);
    await code(page, "modelHint").hover(soon);
  });
  await code(page, /tokens.in.every.listing/).waitFor();

  await page.mouse.move(0, 0);
  await page.keyboard.press("Control+Home");
  await page.keyboard.press("Control+Enter");
  await page.keyboard.type('"too');
  await until(page.locator(".suggest-widget.visible .monaco-list-row.focused", { hasText: "tools" }), async () => {
    await page.keyboard.press("Escape");
    await page.keyboard.press("Control+Space");
  });
  await page.keyboard.press("Enter");
  await page.locator(".view-line", { hasText: /^\s*"tools":\s\[""\],$/ }).waitFor();
  await page.locator(".suggest-widget.visible .monaco-list-row", { hasText: "Grep" }).waitFor();

  await pick(page, "instructions.md", "instructions.md");
  await code(page, "gone.md").waitFor();
  await hoverSquiggle(page, "warning", "broken-link");

  await pick(page, "scope.yaml", "scope.yaml");
  await code(page, "omitt").waitFor();
  await hoverSquiggle(page, "error", "invalid-field");
});

test("a rename moves the pack and saves its new name", async (context) => {
  const page = await show(context, bakery, metadata);
  await squiggle(page, "error").waitFor({ state: "attached" });
  const input = page.locator("input.rename-input:visible");
  await until(input, async () => {
    await code(page, '"baker"').click(soon);
    await page.keyboard.press("F2");
  });
  await input.fill("cook");
  await page.keyboard.press("Enter");
  await code(page, '"cook"').waitFor();
  const moved = join(new URL(page.url()).searchParams.get("folder"), ".compass/cook/agent.json");
  await until(code(page, '"cook"'), async () => {
    await page.locator(".tab.dirty").waitFor({ state: "detached", ...soon });
    assert.match(readFileSync(moved, "utf8"), /"name": "cook"/);
  });
});

test("a skill is checked with no catalog around it", async (context) => {
  const page = await show(context, { "knead/SKILL.md": "---\nname: fold\ndescription: For dough.\n---\nKnead.\n" }, "knead/SKILL.md");
  await hoverSquiggle(page, "error", "name-mismatch");
});

test("a trusted workspace gets the MCP server", async (context) => {
  const page = await show(context, bakery, metadata);
  await trust(page);
  await until(page.locator(".quick-input-list .monaco-list-row:visible", { hasText: "packls" }), () =>
    pick(page, ">MCP: List Servers", "MCP: List Servers"),
  );
});

test("another program is run only once the workspace is trusted, and a missing one is reported", async (context) => {
  const page = await show(context, { ...bakery, ".vscode/settings.json": '{ "packls.path": "tools/packls" }' }, metadata);
  await hoverSquiggle(page, "error", "unknown-field");
  await trust(page);
  await page.locator(".notification-list-item", { hasText: /packls cannot start .*tools\/packls: it does not exist/ }).waitFor();
});
