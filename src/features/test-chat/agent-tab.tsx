import { TriangleAlert } from 'lucide-react';
import type { ReactElement } from 'react';
import { type Agent, isPlanningTool, type Tool } from '../../domain/agent.ts';
import { useAuth } from '../../hooks/use-auth.ts';
import { useTools } from '../../hooks/use-directory.ts';
import { Badge } from '../../ui/badge.tsx';
import { JsonView } from '../../ui/json-view/json-view.tsx';
import { Notice } from '../../ui/notice.tsx';
import { VisibleText } from '../../ui/visible-text/visible-text.tsx';
import { ToolPart } from '../activity/tool-call-row.tsx';
import { ToolForm } from './tool-form.tsx';

function ToolEntry({ tool }: { tool: Tool }): ReactElement {
  const canCall = useAuth().config.capabilities.directToolCalls && !isPlanningTool(tool.name);
  return (
    <details data-testid="inspector-tool" className="rounded-lg border">
      <summary className="space-x-2 px-2.5 py-2">
        <span className="wrap-anywhere font-mono text-xs">{tool.name}</span>
        {tool.isReadOnly && <Badge>Read-only</Badge>}
        {tool.isMissing && (
          <Badge tone="bad" icon={TriangleAlert}>
            Missing
          </Badge>
        )}
      </summary>
      <div className="space-y-3 border-t p-2.5 text-sm">
        <p className="wrap-anywhere text-muted">
          <VisibleText
            text={
              tool.isMissing ? `The server shows no function at ${tool.path}.` : (tool.description ?? 'No description.')
            }
          />
        </p>
        {!tool.isMissing && canCall && <ToolForm tool={tool} />}
        {!tool.isMissing && <ToolPart label="Schema" value={tool.inputSchema} name={tool.name} />}
      </div>
    </details>
  );
}

export function AgentTab({ agent }: { agent: Agent | undefined }): ReactElement {
  const { data: tools, error } = useTools(agent);
  if (!agent || Object.keys(agent.properties).length === 0) {
    return (
      <Notice title="The agent’s configuration is not readable">
        Check its name, or grant "read" on "agents/**" in the "functions" workspace.
      </Notice>
    );
  }
  return (
    <>
      <h3 className="font-semibold text-sm">Tools</h3>
      {error && <Notice tone="bad">{error.message}</Notice>}
      {tools?.length === 0 && <p className="text-muted text-sm">This agent has no tools.</p>}
      {tools?.map((tool) => (
        <ToolEntry key={tool.path} tool={tool} />
      ))}
      <h3 className="pt-2 font-semibold text-sm">Configuration</h3>
      <JsonView value={agent.properties} fileName={`${agent.name}.json`} />
    </>
  );
}
