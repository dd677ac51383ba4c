// A file's text reaches the page only as text nodes, through `element` and `textContent`.

export function byId<T extends HTMLElement = HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className = '',
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

export function button(label: Node | string, onClick: () => void, className = ''): HTMLButtonElement {
  const made = element('button', className, label);
  made.type = 'button';
  made.onclick = onClick;
  return made;
}

/** Control characters in caret notation, such as ^A, apart from those in `kept`. */
export function visible(text: string, kept = ''): string {
  return text.replace(/\p{Cc}/gu, (control) =>
    control > ' ' || kept.includes(control) ? control : `^${String.fromCharCode(64 + control.charCodeAt(0))}`,
  );
}

export function count(amount: number, noun?: string, plural = `${noun}s`): string {
  return `${amount.toLocaleString('en')}${noun ? ` ${amount === 1 ? noun : plural}` : ''}`;
}

export function byteSize(bytes: number): string {
  const power = Math.min(Math.floor(Math.log10(Math.max(bytes, 1)) / 3), 4);
  return power === 0 ? count(bytes, 'byte') : `${(bytes / 1000 ** power).toFixed(1)} ${' kMGT'[power]}B`;
}

export function download(blob: Blob, name: string): void {
  const link = element('a');
  link.href = URL.createObjectURL(blob);
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** The line at the foot of the page. */
export function say(message: string, isError = false): void {
  const status = byId('status');
  status.textContent = message;
  status.classList.toggle('error', isError);
}
