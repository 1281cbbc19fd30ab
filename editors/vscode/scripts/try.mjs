// Tries shapecheck.vsix in a real editor, and leaves a screenshot of each step in screenshots/.
//
//     npm run try -- ENVIRONMENT [ENVIRONMENT_WITHOUT_THE_SERVER_EXTRA]

import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as os from "node:os";
import * as path from "node:path";
import { withEditor, write } from "./editor.mjs";

const [environment, withoutExtra] = process.argv.slice(2).map((each) => path.resolve(each));
assert(environment, "name a Python environment that has shapecheck with its server extra");
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "shapecheck-"));
const project = path.join(scratch, "project");
const marker = path.join(scratch, "started-from-the-workspace");

const code = (source) => ({ cell_type: "code", source, metadata: {}, outputs: [], execution_count: null });
const NOTEBOOK = {
  nbformat: 4,
  nbformat_minor: 4,
  metadata: { language_info: { name: "python" } },
  cells: [
    { cell_type: "markdown", source: "Merging heads", metadata: {} },
    code("%matplotlib inline\nimport torch\nheads = torch.zeros(2, 3, 4).transpose(0, 1)"),
    code("merged = heads.view(6, 4)"),
  ],
};
const settings = (values) => write(project, { ".vscode/settings.json": values });
const layer = (rows) => `import torch\nweight = torch.zeros(${rows}, 2)\n`;

write(project, {
  "attention.py": fs.readFileSync("../../examples/attention.py", "utf8"),
  "heads.ipynb": NOTEBOOK,
  "layer.py": layer(8),
  "train.py": "import torch\nfrom layer import weight\nscores = torch.zeros(5, 8) @ weight\n",
  "pyproject.toml": "",
});
write(project, { "own/bin/shapecheck-server": `#!/bin/sh\ntouch '${marker}'\nexit 3\n` }, 0o755);
settings({
  "shapecheck.serverPath": "own/bin/shapecheck-server",
  "python.prefix": path.join(project, "own"),
});

await withEditor(scratch, project, async (page) => {
  const squiggle = page.locator(".squiggly-error:visible");
  const inCode = (text) => page.locator(".view-line:visible", { hasText: text }).last();
  const notified = (text) => page.locator(".notification-toast", { hasText: text }).first().waitFor();

  async function step(name, action) {
    try {
      await action();
      console.log(`ok  ${name}`);
    } finally {
      await page.screenshot({ path: `screenshots/${name}.png` });
    }
  }

  async function pick(text, label = text) {
    await page.keyboard.press("F1");
    await page.locator(".quick-input-box input").fill(text);
    await page.locator(".quick-input-list .monaco-list-row", { hasText: label }).first().click();
  }
  const command = (title) => pick(`>${title}`, title);

  async function hover(line, name, expected) {
    const box = await inCode(line).evaluate((row, word) => {
      const nodes = document.createTreeWalker(row, NodeFilter.SHOW_TEXT);
      while (nodes.nextNode() && !nodes.currentNode.data.includes(word));
      const range = document.createRange();
      range.setStart(nodes.currentNode, nodes.currentNode.data.indexOf(word));
      return range.getBoundingClientRect().toJSON();
    }, name);
    await page.mouse.click(box.x + 10, box.y + box.height / 2);
    await command("Show or Focus Hover");
    await page.locator(".monaco-hover:visible", { hasText: expected }).first().waitFor();
  }

  async function quickFix(fixed) {
    await page.locator(".monaco-hover:visible").getByText("Quick Fix...").click();
    await page.locator(".action-widget .monaco-list-row", { hasText: "reshape" }).waitFor();
    await page.keyboard.press("Enter");
    await inCode(fixed).waitFor();
    await squiggle.waitFor({ state: "detached" });
  }

  await step("untrusted", async () => {
    await page.getByRole("treeitem", { name: "attention.py" }).dblclick();
    await notified("Restricted Mode starts nothing");
    assert(!fs.existsSync(marker), "an untrusted workspace chose the program");
  });
  await step("trusted-but-broken", async () => {
    await page.getByRole("button", { name: "Manage Trust" }).click();
    await page.getByRole("button", { name: /^Trust/ }).first().click();
    await notified("does not start");
    assert(fs.existsSync(marker));
    await page.keyboard.press("Escape");
  });
  await step("missing", async () => {
    await pick("attention.py");
    await command("Clear All Notifications");
    settings({ "python.prefix": path.join(scratch, "empty") });
    await notified("neither in the selected Python environment");
  });
  if (withoutExtra) {
    await step("missing-extra", async () => {
      settings({ "python.prefix": withoutExtra });
      await notified('without its "server" extra');
    });
  }
  await step("file-finding", async () => {
    await command("Clear All Notifications");
    await command("Toggle Primary Side Bar Visibility");
    settings({ "python.prefix": environment });
    await squiggle.waitFor();
    await inCode(/mixed:\s\(8,\s10,\s4,\s16\)/).waitFor();
  });
  await step("file-hover", () => hover("mixed.view", "mixed", /mixed:\s\(8,\s10,\s4,\s16\)/));
  await step("file-fixed", () => quickFix("mixed.reshape"));
  await step("changed-on-disk", async () => {
    await pick("train.py");
    await inCode(/scores:\s\(5,\s2\)/).waitFor();
    write(project, { "layer.py": layer(7) });
    await squiggle.waitFor();
  });
  await step("changed-outside-the-workspace", async () => {
    write(scratch, { "shared/layer.py": layer(8) });
    fs.rmSync(path.join(project, "layer.py"));
    write(project, { "pyproject.toml": '[tool.shapecheck]\nsrc = ["../shared"]\n' });
    await inCode(/scores:\s\(5,\s2\)/).waitFor();
    await squiggle.waitFor({ state: "detached" });
    await page.waitForTimeout(5000); // nothing shows when the editor has begun to watch a folder
    write(scratch, { "shared/layer.py": layer(6) });
    await squiggle.waitFor();
  });
  await step("cell-finding", async () => {
    await pick("heads.ipynb");
    await inCode(/heads:\s\(3,\s2,\s4\)/).waitFor();
    await squiggle.waitFor();
  });
  await step("cell-hover", () => hover("heads.view", "heads", /heads:\s\(3,\s2,\s4\)/));
  await step("cell-fixed", () => quickFix(/merged:\s\(6,\s4\)\s=\sheads.reshape/));
  await step("cell-added", async () => {
    await command("Insert Code Cell Below");
    await page.keyboard.insertText("merged @ merged");
    await squiggle.waitFor();
  });
  await step("interpreter-changed", async () => {
    settings({ "python.prefix": path.join(scratch, "empty") });
    await squiggle.waitFor({ state: "detached" });
    settings({ "python.prefix": environment });
    await squiggle.waitFor();
  });
});
fs.rmSync(scratch, { recursive: true, force: true, maxRetries: 3 }); // kept on failure, for its logs
