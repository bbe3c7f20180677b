/** The server sets code off with backticks, as Markdown does. VS Code's menus and tooltips would show them. */
export function withoutBackticks(text: string): string {
  return text.replace(/(`+) ?(.+?) ?\1(?!`)/g, "$2");
}
