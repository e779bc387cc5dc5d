import { readAnswer } from '../read-answer.ts';
import { showList } from '../shell.ts';

/** The least that a page can do: the last screenful of messages, as plain text, with no framework. */
const SHOWN = 10;

function element(tag: string, parent: Element, testId?: string): HTMLElement {
  const child = parent.appendChild(document.createElement(tag));
  if (testId) child.dataset.testid = testId;
  return child;
}

showList((container, history) => {
  const chat = element('div', container, 'chat');
  const timeline = element('div', chat, 'timeline');
  const composer = element('textarea', chat) as HTMLTextAreaElement;
  composer.ariaLabel = 'Message';
  chat.dataset.turn = 'idle';
  timeline.style.whiteSpace = 'pre-wrap';
  for (const { text } of history.slice(-SHOWN)) element('div', timeline, 'message').append(text);
  timeline.scrollTop = timeline.scrollHeight;

  composer.addEventListener('keydown', async (event) => {
    if (event.key !== 'Enter') return;
    event.preventDefault();
    element('div', timeline, 'message').append(composer.value);
    composer.value = '';
    chat.dataset.turn = 'running';
    const answer = element('div', timeline, 'message');
    // An element for each line, so that layout never goes over earlier text again.
    let line = element('div', answer);
    await readAnswer((added) => {
      for (const part of added.split(/(?<=\n)/)) {
        line.textContent += part;
        if (part.endsWith('\n')) line = element('div', answer);
      }
      timeline.scrollTop = timeline.scrollHeight;
    });
    chat.dataset.turn = 'idle';
  });
});
