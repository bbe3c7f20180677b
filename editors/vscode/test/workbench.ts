import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium, type Browser, type Page, type PageScreenshotOptions } from "playwright-core";

const patienceMilliseconds = 90_000;
const stepMilliseconds = 5_000;

/** A late menu must not meet the next attempt, whose `Ctrl+.` would apply its first fix. */
const forMenu = { timeout: 30_000 };

/** While a pop-up covers a word, Playwright would scroll the editor to get at it, and leave other lines out of sight. */
const inPlace = { scroll: "none" } as const;

const preview = '.monaco-editor[data-uri^="yamlens-rendered:"]';

/** The part of the browser's element that is read. */
interface Row {
  innerText: string;
  getBoundingClientRect(): { top: number };
}

/** Repeats an attempt until it passes. VS Code drops keys and closes pop-ups while it is busy. */
export async function eventually(attempt: () => Promise<void> | void): Promise<void> {
  const deadline = Date.now() + patienceMilliseconds;
  for (;;) {
    try {
      await attempt();
      return;
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await sleep(200);
    }
  }
}

export function launchChromium(): Promise<Browser> {
  return chromium.launch({
    executablePath: execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
    args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server", "--disable-quic"],
  });
}

/** VS Code's window, used through the keyboard and the mouse. */
export class Workbench {
  private constructor(readonly page: Page) {}

  static async open(browser: Browser, url: string): Promise<Workbench> {
    const page = await browser.newPage({ viewport: { width: 1100, height: 620 }, deviceScaleFactor: 1.5 });
    page.setDefaultTimeout(stepMilliseconds);
    await page.goto(url, { timeout: patienceMilliseconds });
    return new Workbench(page);
  }

  private get editor() {
    return this.page.locator(".editor-group-container.active .monaco-editor");
  }

  /** The texts of all visible matches from the top, with white space made plain. VS Code reuses rows in any order. */
  private async texts(selector: string): Promise<string[]> {
    const read = (rows: Row[]) => rows.map((row) => ({ top: row.getBoundingClientRect().top, text: row.innerText }));
    const rows = await this.page.locator(selector).filter({ visible: true }).evaluateAll(read);
    return rows.sort((a, b) => a.top - b.top).map(({ text }) => text.replace(/[\s\u200a-\u200c]+/g, " ").trim());
  }

  private async shows(selector: string, pattern: RegExp): Promise<void> {
    await eventually(async () => {
      assert.match((await this.texts(selector)).join("\n"), pattern);
    });
  }

  showsCode = (pattern: RegExp) => this.shows(".editor-group-container.active .view-line", pattern);
  showsPreview = (pattern: RegExp) => this.shows(`${preview} .view-line`, pattern);
  showsChoices = (pattern: RegExp) => this.shows(".quick-input-list .monaco-list-row", pattern);
  showsCompletions = (pattern: RegExp) => this.shows(".suggest-widget.visible .monaco-list-row", pattern);
  showsCompletionDetails = (pattern: RegExp) => this.shows(".suggest-details", pattern);
  showsFixes = (pattern: RegExp) => this.shows(".action-widget .monaco-list-row .title", pattern);
  showsTabs = (pattern: RegExp) => this.shows(".tab .label-name", pattern);
  showsHover = (pattern: RegExp) => this.shows(".monaco-hover", pattern);
  showsNotification = (pattern: RegExp) => this.shows(".notification-list-item-message", pattern);
  showsInFull = (pattern: RegExp) => this.shows(".notification-list-item.expanded", pattern);
  showsStatus = (pattern: RegExp) => this.shows(".statusbar-item", pattern);

  async showsMarks(expected: { error: number; warning: number }): Promise<void> {
    await eventually(async () => {
      const count = (severity: string) => this.editor.locator(`.squiggly-${severity}`).count();
      assert.deepEqual({ error: await count("error"), warning: await count("warning") }, expected);
    });
  }

  /** Chromium can leave a request for one unanswered, so it is asked again. */
  async screenshot(options: PageScreenshotOptions): Promise<void> {
    await eventually(async () => {
      await this.page.screenshot({ ...options, timeout: 15_000 });
    });
  }

  async openFile(name: string): Promise<void> {
    await eventually(async () => {
      await this.page.locator(".explorer-folders-view").getByText(name, { exact: true }).click();
      await this.editorOf(name).waitFor();
    });
  }

  /** Opens a file by its name, wherever it is. */
  async goToFile(name: string): Promise<void> {
    await eventually(async () => {
      await this.pick("Control+p", name, name);
      await this.editorOf(name).and(this.page.locator(".focused")).waitFor();
    });
  }

  private editorOf(name: string) {
    return this.page.locator(`.editor-group-container.active .monaco-editor[data-uri$="/${name}"]`);
  }

  /** The Problems panel must list just these files. */
  async showsProblemsIn(names: string[]): Promise<void> {
    await eventually(async () => {
      assert.deepEqual((await this.texts(".markers-panel .resource-label-container .label-name")).sort(), names);
    });
  }

  async openProblem(message: string, file: string): Promise<void> {
    await eventually(async () => {
      await this.page.locator(".markers-panel .monaco-list-row", { hasText: message }).dblclick();
      await this.editorOf(file).waitFor();
    });
  }

  /** Follows the word, or else what is under the cursor. */
  async goToDefinition(text: string | undefined, file: string): Promise<void> {
    if (text) await this.click(text);
    await eventually(async () => {
      if (!(await this.editorOf(file).isVisible())) await this.page.keyboard.press("F12");
      await this.editorOf(file).waitFor();
    });
  }

  /** Follows a word of the preview to its source. */
  async goToSource(text: string, file: string): Promise<void> {
    await eventually(async () => {
      await this.page.locator(`${preview} .view-line`).getByText(text, { exact: true }).first().click(inPlace);
      await this.page.keyboard.press("F12");
      await this.editorOf(file).waitFor();
    });
  }

  /** Begins a line with this many spaces, whatever VS Code would indent it by. */
  async newLine(indent: number): Promise<void> {
    for (const key of ["Escape", "Enter", "Shift+Home", "x", "Backspace"]) await this.page.keyboard.press(key);
    await this.page.keyboard.type(" ".repeat(indent));
    await this.page.keyboard.press("Escape");
  }

  /** Opens the completions, and moves to one of them. */
  async offerCompletion(label: string): Promise<void> {
    const focused = this.page.locator(".suggest-widget.visible .monaco-list-row.focused .label-name");
    await eventually(async () => {
      await this.page.keyboard.press("Escape");
      await this.page.keyboard.press("Control+Space");
      for (let row = 0; (await focused.innerText()) !== label; row++) {
        assert(row < 12, `${label} is not among the first completions`);
        await this.page.keyboard.press("ArrowDown");
      }
    });
  }

  async acceptCompletion(): Promise<void> {
    await this.page.keyboard.press("Enter");
  }

  /** Chooses an entry of the list that `keys` opens, after typing `query`. */
  async pick(keys: string, query: string, entry: string): Promise<void> {
    await eventually(async () => {
      await this.page.keyboard.press("Escape");
      await this.page.keyboard.press(keys);
      await this.page.locator(".quick-input-box input").fill(query);
      await this.page.locator(".quick-input-list .label-name").getByText(entry, { exact: true }).first().click();
    });
  }

  run = (command: string) => this.pick("F1", `>${command}`, command);

  private word(text: string) {
    return this.editor.locator(".view-line").getByText(text, { exact: true }).first();
  }

  async click(text: string): Promise<void> {
    await eventually(async () => {
      await this.page.mouse.move(0, 0);
      await this.page.keyboard.press("Escape");
      await this.word(text).click(inPlace);
    });
  }

  async hover(text: string, pattern: RegExp): Promise<void> {
    await eventually(async () => {
      await this.page.mouse.move(0, 0);
      await this.page.keyboard.press("Escape");
      await this.word(text).hover(inPlace);
      await this.page.locator(".monaco-hover", { hasText: pattern }).waitFor();
    });
  }

  /** Selects the whole text, and opens its quick fixes. */
  async offerFixesOfAll(pattern: RegExp): Promise<void> {
    await eventually(async () => {
      for (const key of ["Escape", "Control+1", "Control+a", "Control+."]) await this.page.keyboard.press(key);
      await this.page.locator(".action-widget .monaco-list-row").first().waitFor(forMenu);
      assert.match((await this.texts(".action-widget .monaco-list-row .title")).join("\n"), pattern);
    });
  }

  /** Opens the quick fixes of a word, whose first must be `title`. */
  async offerFix(text: string, title: string): Promise<void> {
    await eventually(async () => {
      await this.click(text);
      await this.page.keyboard.press("Control+.");
      await this.page.locator(".action-widget .monaco-list-row.focused", { hasText: title }).waitFor(forMenu);
    });
  }
}
