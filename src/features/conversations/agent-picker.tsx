import { Bot } from 'lucide-react';
import { type ReactElement, type ReactNode, useState } from 'react';
import { useAgentList } from '../../hooks/use-directory.ts';
import { Badge } from '../../ui/badge.tsx';
import { Button } from '../../ui/button.tsx';
import { Loading } from '../../ui/empty-state.tsx';
import { FIELD } from '../../ui/fields.tsx';
import { Notice } from '../../ui/notice.tsx';
import { Link, navigate } from '../../ui/router.tsx';
import { agentModeLabel } from '../plans/mode-labels.ts';

export const CHOICE = 'flex items-start gap-3 rounded-lg border p-3 hover:bg-sunken';

function AgentByName({ route }: { route: string }): ReactElement {
  const [name, setName] = useState('');
  return (
    <form
      className="space-y-2"
      onSubmit={(event) => {
        event.preventDefault();
        navigate(`${route}/${name}`);
      }}
    >
      <Notice title="The server lists no agents for you">
        Name them under "agents" in config.json, or grant "read" on "agents/**" in the "functions" workspace. You can
        also type an agent’s name here.
      </Notice>
      <div className="flex gap-2">
        <input
          aria-label="Agent name"
          required
          pattern="[\w.\-]+"
          value={name}
          className={`${FIELD} flex-1`}
          onChange={(event) => setName(event.target.value)}
        />
        <Button type="submit">Open</Button>
      </div>
    </form>
  );
}

/** Links to `<route>/<agent name>` for each agent. */
export function AgentPicker({ route }: { route: '/new' | '/test' }): ReactNode {
  const { data: agents, error, refetch } = useAgentList();
  if (!agents && error) {
    return (
      <Notice
        tone="bad"
        title="The agents could not be loaded"
        actions={<Button onClick={() => refetch()}>Try again</Button>}
      >
        {error.message}
      </Notice>
    );
  }
  if (!agents) return <Loading what="the agents" />;
  if (agents.length === 0) return <AgentByName route={route} />;
  return (
    <ul className="space-y-2">
      {agents
        .map((agent) => ({ ...agent, mode: agentModeLabel(agent) }))
        .map(({ name, title, description, mode, isScripted }) => (
          <li key={name}>
            <Link href={`${route}/${name}`} className={CHOICE}>
              <Bot size={18} className="mt-0.5 shrink-0 text-muted" />
              <span className="min-w-0 space-y-0.5">
                <span className="flex flex-wrap items-center gap-2 font-medium">
                  {title}
                  {mode && <Badge>{mode}</Badge>}
                  {isScripted && <Badge>scripted</Badge>}
                </span>
                {description && <span className="block text-muted text-sm">{description}</span>}
              </span>
            </Link>
          </li>
        ))}
    </ul>
  );
}
