import { Play } from 'lucide-react';
import { type ReactElement, type SubmitEvent, useState } from 'react';
import type { Tool, ToolTrial } from '../../domain/agent.ts';
import { toolOutcome } from '../../domain/tool-call.ts';
import { useTestActions } from '../../hooks/use-inspector.ts';
import { StatusBadge } from '../../ui/badge.tsx';
import { Button } from '../../ui/button.tsx';
import { FIELD, Labelled } from '../../ui/fields.tsx';
import { Notice } from '../../ui/notice.tsx';
import { formatDuration } from '../../ui/time.tsx';
import { TOOL_STATUSES, ToolError, ToolPart } from '../activity/tool-call-row.tsx';
import { fieldsOf, inputFrom, type SchemaField } from './schema-input.ts';

function Control({ field: { name, kind, isRequired, choices } }: { field: SchemaField }): ReactElement {
  const shared = { name, required: isRequired, className: FIELD };
  if (kind === 'json') return <textarea {...shared} placeholder="JSON" />;
  if (kind !== 'choice') return <input {...shared} type={kind} step="any" />;
  return (
    <select {...shared}>
      <option value="">Not set</option>
      {choices.map((choice) => (
        <option key={JSON.stringify(choice)} value={JSON.stringify(choice)}>
          {String(choice)}
        </option>
      ))}
    </select>
  );
}

function Trial({
  trial: { error, result, durationMs, progress },
  name,
}: {
  trial: ToolTrial;
  name: string;
}): ReactElement {
  const outcome = toolOutcome({ status: error === undefined ? 'completed' : 'failed', result }, false);
  return (
    <div data-testid="tool-trial" data-status={outcome} className="space-y-2">
      <p role="status" className="flex items-center gap-2 text-muted text-xs">
        <StatusBadge status={TOOL_STATUSES[outcome]} />
        {formatDuration(durationMs)}
      </p>
      {progress.length > 0 && <ToolPart label="Progress" value={progress} name={name} />}
      {error === undefined ? (
        <ToolPart label="Result" value={result} name={name} />
      ) : (
        <ToolError error={error} name={name} />
      )}
    </div>
  );
}

/** Calls a tool with no model, from a form made of its schema. */
export function ToolForm({ tool }: { tool: Tool }): ReactElement {
  const { tryTool } = useTestActions();
  const [call, setCall] = useState<{ isBusy?: boolean; trial?: ToolTrial; problem?: string }>({});
  const fields = fieldsOf(tool.inputSchema);
  const submit = async (event: SubmitEvent<HTMLFormElement>): Promise<void> => {
    event.preventDefault();
    setCall({ isBusy: true });
    try {
      setCall({ trial: await tryTool(tool.path, inputFrom(fields, new FormData(event.currentTarget))) });
    } catch (error) {
      setCall({ problem: (error as Error).message });
    }
  };
  return (
    <form aria-label={`Call ${tool.name}`} className="space-y-2" onSubmit={submit}>
      {fields.map((field) => (
        <Labelled
          key={field.name}
          label={
            <>
              <span className="font-mono text-xs">{field.name}</span>
              <span className="font-normal text-muted text-xs">
                {[field.isRequired ? '' : ' (optional)', field.description].filter(Boolean).map((part) => ` ${part}`)}
              </span>
            </>
          }
        >
          <Control field={field} />
        </Labelled>
      ))}
      <Button type="submit" icon={Play} disabled={call.isBusy}>
        {call.isBusy ? 'Running…' : 'Call the tool'}
      </Button>
      {call.problem && (
        <Notice tone="bad" isAlert>
          {call.problem}
        </Notice>
      )}
      {call.trial && <Trial trial={call.trial} name={tool.name} />}
    </form>
  );
}
