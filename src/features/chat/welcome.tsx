import { Bot, UserRound } from 'lucide-react';
import type { ReactElement } from 'react';
import { agentNameOf } from '../../domain/paths.ts';
import { useKnownAgents } from '../../hooks/use-agents.ts';
import { useTools } from '../../hooks/use-directory.ts';
import { Button } from '../../ui/button.tsx';
import { EmptyState } from '../../ui/empty-state.tsx';
import { Notice } from '../../ui/notice.tsx';
import { ScrollRegion } from '../../ui/scroll-region.tsx';

/** A conversation with nothing in it yet. `participant` is an agent's path or a person's id. */
export function Welcome({
  participant,
  onPrompt,
}: {
  participant: string | undefined;
  onPrompt: (text: string) => void;
}): ReactElement {
  const name = agentNameOf(participant);
  const agents = useKnownAgents() ?? [];
  const agent = agents.find((candidate) => candidate.name === name);
  const missing = useTools(agent).data?.filter((tool) => tool.isMissing) ?? [];
  return (
    <ScrollRegion label="New conversation" className="flex flex-1">
      <div className="m-auto w-full max-w-lg space-y-2 px-4 pb-6">
        <EmptyState icon={name ? Bot : UserRound} title={agent?.title ?? name ?? 'Direct message'}>
          {agent?.description ?? 'Write the first message below.'}
        </EmptyState>
        {name && !agent && agents.length > 0 && (
          <Notice tone="warn" title={`No agent named "${name}" is listed`}>
            Check the name. A message to an agent that does not exist is never delivered.
          </Notice>
        )}
        {missing.length > 0 && (
          <Notice tone="warn" title="This agent lists tools that the server does not show">
            {missing.map((tool) => tool.path).join(', ')}
          </Notice>
        )}
        {agent?.starterPrompts.map((prompt) => (
          <Button
            key={prompt}
            className="w-full justify-start! py-2 font-normal!"
            onClick={(event) => event.detail <= 1 && onPrompt(prompt)}
          >
            {prompt}
          </Button>
        ))}
      </div>
    </ScrollRegion>
  );
}
