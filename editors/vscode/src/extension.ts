import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";
import which from "which";

const pathSetting = "gdnetlint.path";
// Patterns, because the language ids exist only when godot-tools is installed.
const checkedFiles: readonly string[] = ["**/*.[gG][dD]", "**/*.[cC][sS]", "**/*.[tT][sS][cC][nN]", "**/*.[tT][rR][eE][sS]", "**/project.godot", "**/export_presets.cfg"];

export function activate(context: vscode.ExtensionContext): void {
  const log: vscode.LogOutputChannel = vscode.window.createOutputChannel("gdnetlint", { log: true });
  let running: Promise<LanguageClient | undefined> = start(log);

  // Each restart waits for the one before, so two servers never run at once.
  const restart = async (): Promise<void> => {
    running = running.then(stop).then(() => start(log));
    await running;
  };

  context.subscriptions.push(
    vscode.commands.registerCommand("gdnetlint.restart", restart),
    // Granting trust also fires this, when it uncovers a workspace's own path.
    vscode.workspace.onDidChangeConfiguration((change: vscode.ConfigurationChangeEvent): void => {
      if (change.affectsConfiguration(pathSetting)) {
        void restart();
      }
    }),
    { dispose: (): Promise<void> => running.then(stop).then(() => log.dispose()) },
  );
}

async function start(log: vscode.LogOutputChannel): Promise<LanguageClient | undefined> {
  const program: string = vscode.workspace.getConfiguration().get<string>(pathSetting) || "gdnetlint";
  try {
    // The server starts in the workspace, where Windows would look for a bare name first.
    const command: string | null = await which(program, { nothrow: true });
    if (command === null) {
      void offerSetting(`gdnetlint was not found. Install it on PATH, or set ${pathSetting} to its absolute path.`);
      log.error(`No program at ${JSON.stringify(program)}.`);
      return undefined;
    }
    const client = new LanguageClient(
      "gdnetlint",
      "gdnetlint",
      { command, args: ["lsp"] },
      { documentSelector: checkedFiles.map((pattern: string) => ({ scheme: "file", pattern })), outputChannel: log },
    );
    await client.start();
    return client;
  } catch (error: unknown) {
    log.error(String(error));
    void offerSetting(`gdnetlint could not start. Check ${pathSetting}; the Output panel has the cause.`);
    return undefined;
  }
}

async function stop(client: LanguageClient | undefined): Promise<void> {
  try {
    await client?.dispose();
  } catch (error: unknown) {
    // A server that has crashed or hung must not block the next one.
    client?.outputChannel.appendLine(String(error));
  }
}

async function offerSetting(message: string): Promise<void> {
  if (await vscode.window.showErrorMessage(message, "Open Settings")) {
    await vscode.commands.executeCommand("workbench.action.openSettings", pathSetting);
  }
}
