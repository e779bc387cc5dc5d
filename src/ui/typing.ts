const FIELDS = 'input:not([type=checkbox]), textarea, select, [contenteditable]';

let field: Element | undefined;

/** True from entering a field until the user leaves it. A field that is taken away mid-word has not been left. */
export function isTyping(): boolean {
  if (field?.isConnected && field !== document.activeElement) field = undefined;
  return field !== undefined;
}

function leavesField({ key, ctrlKey, metaKey }: KeyboardEvent): boolean {
  return key === 'Escape' || key === 'Tab' || (key === 'Enter' && (ctrlKey || metaKey));
}

function onEvent(event: Event): void {
  const target = event.target instanceof Element ? event.target.closest(FIELDS) : null;
  if (event instanceof KeyboardEvent && leavesField(event)) field = undefined;
  else if (target) field = target;
  else if (event.type === 'click' || event.type === 'popstate') field = undefined;
}

for (const type of ['keydown', 'focusin', 'click', 'popstate']) window.addEventListener(type, onEvent, true);
