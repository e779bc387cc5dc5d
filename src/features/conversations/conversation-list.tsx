import { CircleAlert, MessagesSquare, SearchX, SquarePen } from 'lucide-react';
import { memo, type ReactElement, type ReactNode, useEffect, useMemo, useState } from 'react';
import { Virtualizer } from 'virtua';
import type { ConversationListItem } from '../../domain/conversation.ts';
import { agentNameOf, isTestConversation } from '../../domain/paths.ts';
import { needsPerson } from '../../domain/queue.ts';
import { useKnownAgents } from '../../hooks/use-agents.ts';
import { useApprovals } from '../../hooks/use-approvals.ts';
import { usePreopen } from '../../hooks/use-conversation.ts';
import { useConversationList } from '../../hooks/use-conversation-list.ts';
import { Badge } from '../../ui/badge.tsx';
import { Button, buttonClass } from '../../ui/button.tsx';
import { EmptyState, Loading } from '../../ui/empty-state.tsx';
import { matcherFor, SearchField } from '../../ui/fields.tsx';
import { useFirstPaint } from '../../ui/first-paint.ts';
import { warmUpLexer } from '../../ui/markdown/lex.ts';
import { Link } from '../../ui/router.tsx';
import { Age } from '../../ui/time.tsx';
import { VisibleText } from '../../ui/visible-text/visible-text.tsx';

const ROW_PX = 64;
// The list starts with the recent conversations. Scrolling this far into them, or searching, loads the rest.
const RECENT_ROWS_SCROLLED = 40;

interface RowProps {
  conversation: ConversationListItem;
  name: string;
  isSelected: boolean;
  needsYou: boolean;
}

const Row = memo(function Row({ conversation, name, isSelected, needsYou }: RowProps): ReactElement {
  const { id, title, lastMessage, unreadCount, updatedAt, agentRef } = conversation;
  const preopen = usePreopen(id);
  const isTest = isTestConversation(id);
  return (
    <Link
      href={isTest ? `/test/${agentNameOf(agentRef)}/${id}` : `/chat/${id}`}
      data-testid="conversation-row"
      onMouseDown={preopen}
      onClick={preopen}
      aria-current={isSelected || undefined}
      className="block space-y-0.5 border-b px-3 py-2.5 -outline-offset-2 hover:bg-sunken aria-[current]:bg-accent-soft"
    >
      <span className="flex items-baseline justify-between gap-2">
        <span className={`truncate ${unreadCount > 0 ? 'font-semibold' : 'font-medium'}`}>
          <VisibleText text={title ?? name} />
        </span>
        <Age date={new Date(updatedAt)} />
      </span>
      <span className="flex h-5 items-center gap-1.5 text-muted text-xs">
        <span className="min-w-0 flex-1 truncate">
          <VisibleText
            text={[name, lastMessage?.slice(0, 80).replace(/[*#`|]+|:?-{3,}:?/g, '')].filter(Boolean).join(' · ')}
          />
        </span>
        {isTest && <Badge>Test</Badge>}
        {needsYou && <Badge tone="accent">Needs you</Badge>}
        {unreadCount > 0 && (
          <span
            data-testid="unread-count"
            className="rounded-full bg-ink px-1.5 font-semibold text-surface tabular-nums"
          >
            {unreadCount}
            <span className="sr-only"> unread</span>
          </span>
        )}
      </span>
    </Link>
  );
});

export function ConversationList({ selectedId }: { selectedId: string | undefined }): ReactElement {
  const { conversations, isLoading, error, hasMore, reload, loadAll } = useConversationList();
  const agents = useKnownAgents();
  const queue = useApprovals();
  const [search, setSearch] = useState('');
  const waiting = useMemo(() => new Set(queue.filter(needsPerson).map((item) => item.conversationPath)), [queue]);
  const nameOf = useMemo(() => {
    const titles = new Map(agents?.map(({ name, title }) => [`agent:${name}`, title]));
    return ({ recipientId = '', recipientName }: ConversationListItem): string =>
      titles.get(recipientId) ?? recipientName ?? agentNameOf(recipientId) ?? 'Direct message';
  }, [agents]);
  const found = useMemo(() => {
    const matches = matcherFor(search);
    return search
      ? conversations.filter((item) => matches(`${item.title ?? ''}\n${nameOf(item)}\n${item.lastMessage ?? ''}`))
      : conversations;
  }, [conversations, search, nameOf]);

  useEffect(() => {
    if (search) loadAll();
  });

  const hasPainted = useFirstPaint(!isLoading && selectedId === undefined);
  useEffect(() => {
    if (hasPainted) warmUpLexer();
  }, [hasPainted]);

  const emptyState = (): ReactNode => {
    if (isLoading || (hasMore && !error)) return <Loading what="your chats" />;
    if (error)
      return (
        <EmptyState
          icon={CircleAlert}
          title="Your chats could not be loaded"
          action={<Button onClick={reload}>Try again</Button>}
        >
          {error}
        </EmptyState>
      );
    if (search)
      return (
        <EmptyState icon={SearchX} title="Nothing matches">
          The search covers titles, names and the start of each last message.
        </EmptyState>
      );
    return (
      <EmptyState icon={MessagesSquare} title="No chats yet">
        Start one with an agent or a person.
      </EmptyState>
    );
  };

  return (
    <>
      <div className="flex h-12 shrink-0 items-center gap-2 border-b px-2">
        <SearchField label="Search conversations" placeholder="Search" value={search} onChange={setSearch} />
        <Link href="/new" className={`${buttonClass()} shrink-0`}>
          <SquarePen size={14} />
          New chat
        </Link>
      </div>
      {found.length === 0 ? (
        emptyState()
      ) : (
        <div className="min-h-0 flex-1 overflow-y-auto contain-strict">
          <Virtualizer
            data={found}
            as="ul"
            item="li"
            itemSize={ROW_PX}
            onScroll={(offset) => offset > RECENT_ROWS_SCROLLED * ROW_PX && loadAll()}
          >
            {(item) => (
              <Row
                key={item.id}
                conversation={item}
                name={nameOf(item)}
                isSelected={item.id === selectedId}
                needsYou={waiting.has(item.conversationPath)}
              />
            )}
          </Virtualizer>
        </div>
      )}
    </>
  );
}
