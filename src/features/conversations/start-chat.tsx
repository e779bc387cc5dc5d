import { UserRound } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { usePeople } from '../../hooks/use-directory.ts';
import { matcherFor, SearchField } from '../../ui/fields.tsx';
import { Link } from '../../ui/router.tsx';
import { ScrollRegion } from '../../ui/scroll-region.tsx';
import { VisibleText } from '../../ui/visible-text/visible-text.tsx';
import { AgentPicker, CHOICE } from './agent-picker.tsx';
import { BackToChats } from './back-to-chats.tsx';

const PEOPLE_SHOWN = 8;

function PersonPicker(): ReactElement {
  const { data: people = [], error, isPending } = usePeople();
  const [search, setSearch] = useState('');
  const matches = matcherFor(search);
  const found = people.filter(({ displayName }) => matches(displayName));
  return (
    <>
      {people.length > PEOPLE_SHOWN && <SearchField label="Find a person" value={search} onChange={setSearch} />}
      {found.length === 0 && !isPending && (
        <p className="text-muted text-sm">{error?.message ?? 'Nobody else was found.'}</p>
      )}
      <ul className="space-y-2">
        {found.slice(0, PEOPLE_SHOWN).map(({ id, displayName }) => (
          <li key={id}>
            <Link href={`/message/${id}`} className={`${CHOICE} font-medium`}>
              <UserRound size={18} className="shrink-0 text-muted" />
              <VisibleText text={displayName} />
            </Link>
          </li>
        ))}
      </ul>
    </>
  );
}

export function StartChat(): ReactElement {
  return (
    <ScrollRegion label="Start a chat" className="flex-1">
      <div className="mx-auto max-w-xl space-y-3 p-4 md:py-10">
        <div className="flex items-center gap-1">
          <BackToChats />
          <h2 className="font-semibold text-lg">Chat with an agent</h2>
        </div>
        <AgentPicker route="/new" />
        <h2 className="pt-4 font-semibold">Or write to a person</h2>
        <PersonPicker />
      </div>
    </ScrollRegion>
  );
}
