// A throwaway code-server with the built extension, and a Chromium that looks at it.

import { execFileSync, spawn } from "node:child_process";
import * as fs from "node:fs";
import * as path from "node:path";
import { chromium } from "playwright-core";

const BROWSER_FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];
const SETTINGS = {
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "extensions.ignoreRecommendations": true,
  "files.autoSave": "off",
  "git.enabled": false,
  "security.workspace.trust.startupPrompt": "never",
  "telemetry.telemetryLevel": "off",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
};

// Microsoft's Python extension comes from a gallery. This has the part of its API that we call.
const PYTHON_STAND_IN = {
  "package.json": {
    name: "python",
    publisher: "ms-python",
    version: "0.0.1",
    engines: { vscode: "^1.91.0" },
    main: "main.js",
    activationEvents: [],
    capabilities: { untrustedWorkspaces: { supported: true } },
    contributes: { configuration: { properties: { "python.prefix": { type: "string" } } } },
  },
  "main.js": `
    const { Uri, workspace } = require("vscode");
    exports.activate = () => ({ environments: {
      getActiveEnvironmentPath: () => ({ path: workspace.getConfiguration("python").prefix }),
      resolveEnvironment: async ({ path }) =>
        ({ executable: { uri: Uri.file(path + "/bin/python"), sysPrefix: path } }),
      onDidChangeActiveEnvironmentPath: (listener) => workspace.onDidChangeConfiguration(
        (event) => event.affectsConfiguration("python.prefix") && listener()),
    } });`,
};

export function write(folder, files, mode) {
  for (const [name, content] of Object.entries(files)) {
    const file = path.join(folder, name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, typeof content === "string" ? content : JSON.stringify(content), { mode });
  }
}

/** Calls `use` with a page that shows `project`, and ends both programs afterwards. */
export async function withEditor(scratch, project, use) {
  const [data, extensions] = ["data", "extensions"].map((name) => path.join(scratch, name));
  write(data, { "User/settings.json": SETTINGS });
  write(path.join(extensions, "ms-python.python-0.0.1"), PYTHON_STAND_IN);
  const config = path.join(scratch, "config.yaml");
  const flags = ["--config", config, "--user-data-dir", data, "--extensions-dir", extensions];
  const hasNoServer = (folder) => !fs.existsSync(path.join(folder, "shapecheck-server"));
  const PATH = process.env.PATH.split(path.delimiter).filter(hasNoServer).join(path.delimiter);
  const env = { ...process.env, PATH, EXTENSIONS_GALLERY: "{}" };
  execFileSync("code-server", [...flags, "--install-extension", "shapecheck.vsix"], { env });

  flags.push("--bind-addr", "127.0.0.1:0", "--auth", "none", "--disable-proxy");
  flags.push("--disable-telemetry", "--disable-update-check");
  const server = spawn("code-server", flags, { env, detached: true, stdio: ["ignore", "pipe", "ignore"] });
  process.on("exit", () => process.kill(-server.pid));
  server.unref();
  const address = await addressOf(server);
  const executablePath =
    process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  const browser = await chromium.launch({ executablePath, args: BROWSER_FLAGS });
  try {
    const page = await browser.newPage({ viewport: { width: 1000, height: 620 } });
    page.setDefaultTimeout(60_000);
    await page.route((url) => url.hostname !== "127.0.0.1", (route) => route.abort());
    await page.goto(`${address}?folder=${encodeURIComponent(project)}`);
    await use(page);
  } finally {
    await browser.close();
    server.stdout.destroy();
  }
}

function addressOf(server) {
  return new Promise((resolve, reject) => {
    server.on("exit", (status) => reject(new Error(`code-server ended with status ${status}`)));
    server.stdout.on("data", (text) => {
      const found = /http:\/\/127\.0\.0\.1:\d+\//.exec(text);
      if (found) {
        resolve(found[0]);
      }
    });
  });
}
