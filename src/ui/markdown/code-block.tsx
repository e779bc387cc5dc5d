import { memo, type ReactElement, type ReactNode, useCallback, useEffect, useRef, useState } from 'react';
import { CopyButton } from '../copy-button.tsx';
import { firstPaint } from '../first-paint.ts';
import { withMarks } from '../visible-text/visible-text.tsx';
import { allChunks, type Chunks } from './chunks.ts';
import type { Colours } from './highlight.ts';

type Highlighter = typeof import('./highlight.ts');
let loaded: Highlighter | undefined;

function useHighlighter(wanted: boolean): Highlighter | undefined {
  const [highlighter, setHighlighter] = useState(loaded);
  useEffect(() => {
    if (!wanted || highlighter) return;
    firstPaint
      .then(() => import('./highlight.ts'))
      .then(
        (module) => {
          loaded = module;
          setHighlighter(module);
        },
        // Offline, the code stays readable without colour, and the next block tries again.
        () => undefined,
      );
  }, [wanted, highlighter]);
  return highlighter;
}

/** Long lines wrap, so that the end of a command is never out of sight. */
export function CodeBlock({ info, lines }: { info: string; lines: Chunks<string> }): ReactElement {
  const chunks = allChunks(lines);
  const colours = useHighlighter(info !== '')?.highlight(chunks, info.split(/\s/)[0] ?? '');
  const shown = useRef(chunks);
  useEffect(() => {
    shown.current = chunks;
  });
  const code = useCallback(() => shown.current.flat().join('').replace(/\n$/, ''), []);
  return (
    <div className="md-code" dir="ltr">
      <Header info={info} code={code} />
      <pre>
        <code>
          {chunks.map((chunk, index) => (
            <Lines key={index} lines={chunk} colours={colours?.[index]} />
          ))}
        </code>
      </pre>
    </div>
  );
}

const Header = memo(function Header({ info, code }: { info: string; code: () => string }): ReactElement {
  return (
    <div className="md-code-header">
      <span>{withMarks(info)}</span>
      <CopyButton text={code} label="Copy code" />
    </div>
  );
});

const Lines = memo(function Lines({ lines, colours }: { lines: readonly string[]; colours?: Colours[] }): ReactElement {
  return (
    <span className="md-lines">
      {lines.map((text, index) => (
        <Line key={index} text={text} colours={colours?.[index]} />
      ))}
    </span>
  );
});

const Line = memo(function Line({ text, colours }: { text: string; colours?: Colours }): ReactElement {
  return <span>{colours ? colouredRuns(text, colours) : withMarks(text)}</span>;
});

function colouredRuns(text: string, colours: Colours): ReactNode[] {
  const runs: ReactNode[] = [];
  let start = 0;
  for (let end = 1; end <= text.length; end++) {
    // A cut beside a non-ASCII character could split an emoji or a joined word.
    const continues = colours[end] === colours[start] || text.charCodeAt(end) > 127 || text.charCodeAt(end - 1) > 127;
    if (continues && end < text.length) continue;
    const run = withMarks(text.slice(start, end));
    const colour = colours[start]?.trim();
    runs.push(
      colour ? (
        <span key={start} className={`md-${colour}`}>
          {run}
        </span>
      ) : (
        run
      ),
    );
    start = end;
  }
  return runs;
}
