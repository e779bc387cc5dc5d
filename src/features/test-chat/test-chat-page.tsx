import { Download, FlaskConical, PanelRight, Repeat, RotateCcw, TriangleAlert } from 'lucide-react';
import { type ReactElement, useEffect, useState } from 'react';
import { agentPath } from '../../domain/paths.ts';
import { useAgent } from '../../hooks/use-agents.ts';
import { useAuth } from '../../hooks/use-auth.ts';
import { useConversation, useConversationStore } from '../../hooks/use-conversation.ts';
import { useTestActions } from '../../hooks/use-inspector.ts';
import { toastFailure } from '../../ui/announcer.tsx';
import { Button } from '../../ui/button.tsx';
import { download } from '../../ui/download.ts';
import { plural } from '../../ui/plural.ts';
import { navigate, useRoute } from '../../ui/router.tsx';
import { ScrollRegion } from '../../ui/scroll-region.tsx';
import { Chat } from '../chat/chat.tsx';
import { ChatTitle } from '../chat/chat-title.tsx';
import { AgentPicker } from '../conversations/agent-picker.tsx';
import { Inspector } from './inspector.tsx';
import { useRerun } from './use-rerun.ts';

function TestBanner(): ReactElement {
  const { testMode } = useAuth().config.capabilities;
  const Icon = testMode ? FlaskConical : TriangleAlert;
  return (
    <p
      className={`flex items-center gap-2 border-b px-4 py-1.5 text-xs ${testMode ? 'bg-sunken text-muted' : 'bg-warn-soft text-warn'}`}
    >
      <Icon size={13} className="shrink-0" />
      Test conversation, kept out of the queue and the decision log.{' '}
      {testMode ? 'Tools do run, and are told that it is a test.' : 'This server has no test mode: tools run for real.'}
    </p>
  );
}

function TestChat({ agentName, id }: { agentName: string; id: string | undefined }): ReactElement {
  const participant = id ? undefined : agentPath(agentName);
  const store = useConversationStore(id ? { id } : { participant: agentPath(agentName), isTest: true });
  const createdId = useConversation(store, ({ conversation }) => conversation?.id);
  const isStreaming = useConversation(store, (snapshot) => snapshot.isStreaming);
  const agent = useAgent(agentName);
  const { readPrompts, record } = useTestActions();
  const rerun = useRerun(store);
  const [showsInspector, setShowsInspector] = useState(false);
  const route = `/test/${agentName}`;
  useEffect(() => {
    if (!id && createdId) navigate(`${route}/${createdId}`, { replace: true });
  }, [id, createdId, route]);

  const runAgain = async (): Promise<void> => {
    rerun.start(await readPrompts(store));
    navigate(route);
  };
  const save = async (): Promise<void> => {
    if (agent)
      download(`${agentName}.recording.json`, JSON.stringify(await record(store, agent), null, 2), 'application/json');
  };

  return (
    <div className="flex min-w-0 flex-1 max-lg:flex-col">
      <div className={`flex min-h-0 min-w-0 flex-col lg:flex-1 ${showsInspector ? '' : 'flex-1'}`}>
        <div className="flex min-h-12 shrink-0 flex-wrap items-center gap-x-3 gap-y-1 border-b px-4 py-1">
          <ChatTitle store={store} participant={participant} as="h1" />
          <div className="flex flex-wrap gap-1 max-md:w-full max-sm:[&_svg]:hidden">
            <Button isSmall icon={RotateCcw} disabled={!id} onClick={() => navigate(route)}>
              Restart
            </Button>
            {rerun.remaining > 0 ? (
              <Button isSmall onClick={rerun.cancel}>
                Skip the remaining {plural(rerun.remaining, 'prompt')}
              </Button>
            ) : (
              <Button
                isSmall
                icon={Repeat}
                disabled={!id}
                onClick={() => runAgain().catch(toastFailure('Could not read the prompts.'))}
              >
                Run again
              </Button>
            )}
            <Button
              isSmall
              icon={Download}
              disabled={!id || !agent || isStreaming}
              onClick={() => save().catch(toastFailure('Could not save the test.'))}
            >
              Save as test
            </Button>
            <Button
              isSmall
              icon={PanelRight}
              aria-pressed={showsInspector}
              className="aria-pressed:bg-hover lg:hidden"
              onClick={() => setShowsInspector(!showsInspector)}
            >
              Inspector
            </Button>
          </div>
        </div>
        <TestBanner />
        <div className={`flex min-h-0 flex-1 ${showsInspector ? 'max-lg:hidden' : ''}`}>
          <Chat key={store.path} store={store} participant={participant} />
        </div>
      </div>
      <aside
        aria-label="Inspector"
        className={`flex min-h-0 flex-col max-lg:flex-1 lg:w-[36%] lg:max-w-xl lg:border-l ${showsInspector ? '' : 'max-lg:hidden'}`}
      >
        <Inspector store={store} agentName={agentName} />
      </aside>
    </div>
  );
}

/** Serves `/test`, `/test/<agent>` and `/test/<agent>/<conversation id>`. */
export function TestChatPage(): ReactElement {
  const [, agentName, id] = useRoute();
  if (agentName) return <TestChat key={agentName} agentName={agentName} id={id} />;
  return (
    <ScrollRegion label="Agents" className="flex-1">
      <div className="mx-auto max-w-xl space-y-3 p-4 md:py-10">
        <h1 className="font-semibold text-lg">Test an agent</h1>
        <p className="text-muted">Chat with it beside an inspector that shows its tools, timings and raw events.</p>
        <AgentPicker route="/test" />
      </div>
    </ScrollRegion>
  );
}
