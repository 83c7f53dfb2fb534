import * as vscode from "vscode";

/** A notification makes links of Markdown, and these texts quote paths and other programs. */
export function withoutLinks(text: string): string {
  return text.replaceAll("](", "] (");
}

interface Notice {
  readonly progress: PromiseWithResolvers<vscode.Progress<{ message: string }>>;
  readonly ended: PromiseWithResolvers<void>;
}

/** Shows what is being installed for a notebook's kernel, while its cell shows only a clock. */
export class SetupNotices {
  readonly #shown = new Map<string, Notice>();
  readonly #onCancel: (uri: string) => void;

  constructor(onCancel: (uri: string) => void) {
    this.#onCancel = onCancel;
  }

  /** The first message stays as the title, and the installer's lines follow it. No message ends the notice. */
  show(uri: string, message: string | undefined): void {
    const shown = this.#shown.get(uri);
    if (message === undefined) {
      shown?.ended.resolve();
      this.#shown.delete(uri);
    } else if (shown) shown.progress.promise.then((progress) => progress.report({ message: withoutLinks(message) }));
    else {
      const notice: Notice = { progress: Promise.withResolvers(), ended: Promise.withResolvers() };
      this.#shown.set(uri, notice);
      const title = `notebench: ${withoutLinks(message)}`;
      // Without a button, VS Code would cut the text to one line.
      const options = { location: vscode.ProgressLocation.Notification, title, cancellable: true };
      vscode.window.withProgress(options, (progress, cancellation) => {
        cancellation.onCancellationRequested(() => this.#onCancel(uri));
        notice.progress.resolve(progress);
        return notice.ended.promise;
      });
    }
  }

  endAll(): void {
    for (const uri of this.#shown.keys()) this.show(uri, undefined);
  }
}
