// Starts shapecheck-server, and starts it again when the choice of program may have changed.

import * as vscode from "vscode";
import { LanguageClient, State } from "vscode-languageclient/node";
import { locate, type Search } from "./locate";
import { SelectedPython } from "./python";

const DOCUMENTS = ["file", "untitled", "vscode-notebook-cell"].map((scheme) => ({
  scheme,
  language: "python",
}));
const RESTART = { title: "Try Again", command: "shapecheck.restart" };
const SHOW_LOG = { title: "Show Log", command: "shapecheck.showLog" };
const SELECT = { title: "Select Interpreter", command: "python.setInterpreter" };
const TRUST = { title: "Manage Trust", command: "workbench.trust.manage" };
const SETTING = {
  title: "Open Setting",
  command: "workbench.action.openSettings",
  arguments: ["shapecheck.serverPath"],
};

class Server implements vscode.Disposable {
  readonly log = vscode.window.createOutputChannel("shapecheck", { log: true });
  private readonly status = vscode.languages.createLanguageStatusItem("shapecheck", DOCUMENTS);
  private readonly python = new SelectedPython(() => this.restart(), this.log);
  private client?: LanguageClient;
  private queue = Promise.resolve();
  private newest = 0;

  constructor(private readonly storage: vscode.Uri) {
    this.status.name = this.status.text = "shapecheck";
  }

  /** Restarts take turns, and one that a later one has overtaken is dropped. */
  restart(): Promise<void> {
    return this.enqueue((isWanted) => this.start(isWanted));
  }

  stop(): Promise<void> {
    return this.enqueue(async () => {});
  }

  dispose(): void {
    vscode.Disposable.from(this.python, this.status, this.log).dispose();
  }

  private enqueue(afterStopping: (isWanted: () => boolean) => Promise<void>): Promise<void> {
    const number = ++this.newest;
    const isWanted = () => number === this.newest;
    this.queue = this.queue
      .then(async () => {
        const client = this.client;
        this.client = undefined;
        await client?.dispose().catch((error) => this.log.warn(`While stopping: ${error}`));
        if (isWanted()) {
          await afterStopping(isWanted);
        }
      })
      .catch((error) => this.complain(`The server could not be started: ${error}`));
    return this.queue;
  }

  private async start(isWanted: () => boolean): Promise<void> {
    this.show("starting", SHOW_LOG, { busy: true });
    const search = await this.search();
    const outcome = await locate(search);
    if (!isWanted()) {
      return;
    }
    if ("problem" in outcome) {
      return this.complain(outcome.problem);
    }
    this.log.info(`Starting ${outcome.program}`);
    const client = new LanguageClient(
      "shapecheck",
      { command: outcome.program, options: search.options },
      { documentSelector: DOCUMENTS, outputChannel: this.log },
    );
    client.onDidChangeState(({ newState }) => {
      if (newState === State.Running) {
        this.show(outcome.program, SHOW_LOG);
      } else if (newState === State.Stopped && this.client === client) {
        this.show("stopped: nothing is being checked", RESTART, { failed: true });
      }
    });
    this.client = client;
    await client.start();
  }

  private async search(): Promise<Search> {
    const { isTrusted, workspaceFolders = [] } = vscode.workspace;
    const folders = workspaceFolders.map((folder) => folder.uri.fsPath);
    const environment = await this.python.environment();
    // Version managers pick a program by files in the working directory.
    let cwd = isTrusted ? folders[0] : undefined;
    if (cwd === undefined) {
      await vscode.workspace.fs.createDirectory(this.storage);
      cwd = this.storage.fsPath;
    }
    // A server from elsewhere still reads the libraries of the selected environment.
    const env = { ...process.env, ...(environment && { VIRTUAL_ENV: environment.prefix }) };
    const setting = vscode.workspace.getConfiguration("shapecheck").get("serverPath", "");
    return { setting, environment, folders, isTrusted, options: { cwd, env } };
  }

  private complain(problem: string): void {
    this.log.error(problem);
    this.show(`nothing is being checked. ${problem}`, RESTART, { failed: true });
    const remedy = this.python.isAvailable ? [SELECT] : vscode.workspace.isTrusted ? [] : [TRUST];
    const choices: vscode.Command[] = [RESTART, ...remedy, SETTING];
    void vscode.window.showErrorMessage(problem, ...choices).then((choice) => {
      return choice && vscode.commands.executeCommand(choice.command, ...(choice.arguments ?? []));
    });
  }

  private show(detail: string, command: vscode.Command, { busy = false, failed = false } = {}) {
    const { Error, Information } = vscode.LanguageStatusSeverity;
    Object.assign(this.status, { detail, command, busy, severity: failed ? Error : Information });
  }
}

let running: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const server = (running = new Server(context.globalStorageUri));
  const restart = () => server.restart();
  context.subscriptions.push(
    server,
    vscode.commands.registerCommand(RESTART.command, restart),
    vscode.commands.registerCommand(SHOW_LOG.command, () => server.log.show()),
    vscode.workspace.onDidGrantWorkspaceTrust(restart),
    vscode.workspace.onDidChangeConfiguration(
      (event) => event.affectsConfiguration("shapecheck.serverPath") && restart(),
    ),
  );
  void restart();
}

export function deactivate(): Promise<void> | undefined {
  return running?.stop();
}
