import './shell.css';

export interface StoredMessage {
  id: string;
  role: 'user' | 'assistant';
  text: string;
}

/** One link, as in the console's conversation list. Following it fetches the history and hands it to the chat. */
export function showList(openChat: (container: HTMLElement, history: StoredMessage[]) => void): void {
  const link = Object.assign(document.createElement('a'), { href: '#/chat/bench', textContent: 'Conversation' });
  link.dataset.testid = 'conversation-row';
  const open = async (): Promise<void> => {
    const history = await (await fetch('/api/history')).json();
    const container = document.createElement('main');
    link.replaceWith(container);
    openChat(container, history);
  };
  link.addEventListener('click', open);
  document.body.append(link);
}
