import { ArrowUp } from 'lucide-react';
import { type ReactElement, type Ref, useEffect, useImperativeHandle, useRef, useState } from 'react';
import { nodeName } from '../../domain/paths.ts';
import { planAtStake } from '../../domain/plan.ts';
import { useConnection } from '../../hooks/use-approvals.ts';
import { type Conversation, useConversation } from '../../hooks/use-conversation.ts';
import { useMessageDrafts } from '../../hooks/use-drafts.ts';
import { toast } from '../../ui/announcer.tsx';
import { isEnter } from '../../ui/fields.tsx';
import { lazy } from '../../ui/lazy.tsx';
import { COLUMN } from './timeline-row.tsx';

const SendChoices = lazy(async () => (await import('./send-choices.tsx')).SendChoices);

export interface ComposerHandle {
  /** Adds to what is typed already. */
  insert(text: string): void;
}

interface ComposerProps {
  ref: Ref<ComposerHandle>;
  store: Conversation;
  /** Names the draft while the conversation does not exist yet. */
  newDraftKey: string | undefined;
  takesFocus: boolean;
}

export function Composer({ ref, store, newDraftKey, takesFocus }: ComposerProps): ReactElement {
  const drafts = useMessageDrafts();
  const field = useRef<HTMLTextAreaElement>(null);
  const draftKey = newDraftKey ?? nodeName(store.path);
  const [initialText] = useState(() => drafts.read(draftKey));
  const [isSendWanted, setSendWanted] = useState(false);
  const plan = useConversation(store, ({ plans }) => planAtStake(plans));
  // Until the plans are known, nobody can tell what a message would set off.
  const { hasLoaded, problem } = useConnection();
  const isReady = useConversation(store, ({ isLoading }) => !isLoading) && (hasLoaded || problem !== undefined);

  const setText = (text: string): void => {
    if (field.current) field.current.value = text;
    drafts.write(draftKey, text);
  };
  const insert = (text: string): void => {
    setText([field.current?.value ?? drafts.read(draftKey), text].filter(Boolean).join('\n\n'));
    field.current?.focus();
  };
  useImperativeHandle(ref, () => ({ insert }));

  const closeChoices = (): void => {
    setSendWanted(false);
    field.current?.focus();
  };
  const send = (): void => {
    const text = field.current?.value ?? '';
    closeChoices();
    if (!text.trim()) return;
    setText('');
    store.sendMessage(text).catch((error: Error) => {
      insert(text);
      toast(`Not sent. ${error.message}`);
    });
  };
  const reject = async (sendRejection: (feedback: string) => Promise<boolean>): Promise<void> => {
    const text = field.current?.value ?? '';
    closeChoices();
    if ((await sendRejection(text.trim())) && field.current?.value === text) setText('');
  };
  const submit = (): void => {
    if (!field.current?.value.trim()) return;
    if (isReady && !plan) send();
    else setSendWanted(true);
  };

  useEffect(() => {
    if (plan) SendChoices.preload().catch(() => undefined);
  }, [plan]);
  const wasReady = useRef(isReady);
  useEffect(() => {
    // A send that waited for the load goes out. A question whose plan has since moved on is dropped, not answered.
    if (isSendWanted && isReady && !plan) (wasReady.current ? closeChoices : send)();
    wasReady.current = isReady;
  });
  const savedUnder = useRef(draftKey);
  useEffect(() => {
    if (savedUnder.current === draftKey) return;
    drafts.write(savedUnder.current, '');
    drafts.write(draftKey, field.current?.value ?? '');
    savedUnder.current = draftKey;
  }, [drafts, draftKey]);

  return (
    <div className={`${COLUMN} shrink-0 pt-1 pb-3`}>
      {isSendWanted && isReady && plan && (
        <SendChoices plan={plan} onSend={send} onReject={reject} onCancel={closeChoices} />
      )}
      <div className="flex items-end gap-2 rounded-xl border border-edge bg-surface p-1.5 shadow-xs outline-accent has-[textarea:focus]:border-accent has-[textarea:focus]:outline-1">
        <textarea
          ref={field}
          // biome-ignore lint/a11y/noAutofocus: writing is what a chat is opened for
          autoFocus={takesFocus}
          aria-label="Message"
          placeholder="Write a message"
          dir="auto"
          rows={1}
          defaultValue={initialText}
          className="field-sizing-content max-h-[40dvh] min-w-0 flex-1 resize-none self-center px-2 py-1 text-[1rem] outline-none md:text-base"
          onInput={(event) => drafts.write(draftKey, event.currentTarget.value)}
          onKeyDown={(event) => {
            if (!isEnter(event) || event.shiftKey) return;
            event.preventDefault();
            if (!event.repeat) submit();
          }}
        />
        <button
          type="button"
          aria-label="Send"
          className="grid size-8 shrink-0 place-items-center rounded-lg bg-accent text-on-accent hover:opacity-90"
          onClick={submit}
        >
          <ArrowUp size={16} />
        </button>
      </div>
    </div>
  );
}
