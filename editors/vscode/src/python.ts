// The environment that is selected in Microsoft's Python extension, which need not be installed.

import { PVSC_EXTENSION_ID, PythonExtension } from "@vscode/python-extension";
import * as vscode from "vscode";

export interface Environment {
  python: string;
  prefix: string;
}

export class SelectedPython implements vscode.Disposable {
  private listener?: vscode.Disposable;

  constructor(
    private readonly onChange: () => void,
    private readonly log: vscode.LogOutputChannel,
  ) {}

  /** A workspace can select an interpreter of its own making, so an untrusted one has none. */
  get isAvailable(): boolean {
    return vscode.workspace.isTrusted && !!vscode.extensions.getExtension(PVSC_EXTENSION_ID);
  }

  async environment(): Promise<Environment | undefined> {
    if (!this.isAvailable) {
      return undefined;
    }
    try {
      const { environments } = await PythonExtension.api();
      this.listener ??= environments.onDidChangeActiveEnvironmentPath(this.onChange);
      const active = environments.getActiveEnvironmentPath(vscode.workspace.workspaceFolders?.[0]);
      const executable = (await environments.resolveEnvironment(active))?.executable;
      return executable?.uri && { python: executable.uri.fsPath, prefix: executable.sysPrefix };
    } catch (error) {
      this.log.warn(`The Python extension gave no interpreter: ${error}`);
      return undefined;
    }
  }

  dispose(): void {
    this.listener?.dispose();
  }
}
