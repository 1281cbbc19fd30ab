// Finds a server that starts, or says what the user has to do.

import { execFile } from "node:child_process";
import * as fs from "node:fs";
import * as os from "node:os";
import * as path from "node:path";
import type { Environment } from "./python";

const IS_WINDOWS = process.platform === "win32";
const PROGRAM = IS_WINDOWS ? "shapecheck-server.exe" : "shapecheck-server";
const SECONDS_TO_START = 60;

export interface Search {
  setting: string;
  environment?: Environment;
  folders: string[];
  isTrusted: boolean;
  options: { cwd: string; env: NodeJS.ProcessEnv };
}

export type Outcome = { program: string } | { problem: string };

export async function locate(search: Search): Promise<Outcome> {
  const candidates = search.setting ? [configured(search)] : usualPlaces(search);
  const allowed = candidates.filter((each) => search.isTrusted || !isInWorkspace(each, search));
  let firstProblem: string | undefined;
  for (const program of new Set(allowed.filter(isFile))) {
    const complaint = await trial(program, search);
    if (complaint === undefined) {
      return { program };
    }
    firstProblem ??= unusable(program, complaint, search);
  }
  return { problem: firstProblem ?? notFound(search, allowed) };
}

function configured({ setting, folders }: Search): string {
  const expanded = setting
    .replace(/^~(?=[/\\])/, () => os.homedir())
    .replace(/^\$\{workspaceFolder\}/, ".");
  return path.resolve(folders[0] ?? os.homedir(), expanded);
}

function usualPlaces({ environment }: Search): string[] {
  const selected = environment
    ? [path.join(environment.prefix, IS_WINDOWS ? "Scripts" : "bin"), path.dirname(environment.python)]
    : [];
  const folders = [...selected, ...(process.env.PATH ?? "").split(path.delimiter)];
  return folders.filter(path.isAbsolute).map((folder) => path.join(folder, PROGRAM));
}

function isInWorkspace(program: string, { folders }: Search): boolean {
  return folders.some((folder) => {
    const relative = path.relative(folder, program);
    return relative.split(path.sep)[0] !== ".." && !path.isAbsolute(relative);
  });
}

function isFile(program: string): boolean {
  try {
    return fs.statSync(program).isFile();
  } catch {
    return false;
  }
}

/** A sound server ends with status 0 when its input is closed. Any other's last words say why. */
function trial(program: string, { options }: Search): Promise<string | undefined> {
  return new Promise((resolve) => {
    const limits = { ...options, timeout: SECONDS_TO_START * 1000 };
    const child = execFile(program, [], limits, (error, _stdout, stderr) => {
      const cause = error?.killed
        ? `no answer in ${SECONDS_TO_START} seconds`
        : `status ${error?.code ?? error?.signal}`;
      resolve(error ? stderr.trim().split("\n").at(-1) || cause : undefined);
    });
    child.stdin?.end();
  });
}

function unusable(program: string, complaint: string, search: Search): string {
  const environment = search.environment;
  const isSelected = environment && program.startsWith(environment.prefix + path.sep);
  const advice = installation(isSelected ? environment : undefined);
  return complaint.includes("pygls")
    ? `${program} was installed without its "server" extra. ${advice}`
    : `${program} does not start (${complaint.trim()}). ${advice}`;
}

function notFound(search: Search, allowed: string[]): string {
  const { setting, environment, isTrusted } = search;
  if (setting) {
    return allowed.length
      ? `The setting shapecheck.serverPath names ${allowed[0]}, which is not a file. Correct it or clear it.`
      : "The setting shapecheck.serverPath names a program in this workspace. Trust the workspace to start it.";
  }
  if (!isTrusted) {
    return `${PROGRAM} is not on PATH, and Restricted Mode starts nothing that the workspace could choose. Trust the workspace, or set shapecheck.serverPath in your user settings.`;
  }
  return environment
    ? `${PROGRAM} is neither in the selected Python environment nor on PATH. ${installation(environment)}`
    : `${PROGRAM} is not on PATH, and no Python environment is selected. ${installation()}, then select that environment or set shapecheck.serverPath.`;
}

function installation(environment?: Environment): string {
  const python = environment?.python ?? "python";
  const quoted = python.includes(" ") ? `"${python}"` : python;
  return `In a clone of shapecheck, run: ${quoted} -m pip install ".[server]"`;
}
