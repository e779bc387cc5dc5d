import { useEffect, useState } from 'react';

// For a screen that never reports, and for a hidden tab, which paints nothing.
const AT_THE_LATEST_MS = 1500;
// A virtual list measures in one frame and fills in the next.
const FRAMES_TO_PAINT = 3;

let hasPainted = false;
let resolve: () => void;

/** Resolves once the first screen shows its content. Whatever that screen can do without loads after it. */
export const firstPaint = new Promise<void>((resolvePromise) => {
  resolve = () => {
    hasPainted = true;
    resolvePromise();
  };
  setTimeout(resolve, AT_THE_LATEST_MS);
});

function afterFrames(count: number): void {
  if (count === 0) setTimeout(resolve);
  else requestAnimationFrame(() => afterFrames(count - 1));
}

/** Reports that a screen has its content, and tells whether the first paint is over. */
export function useFirstPaint(hasContent: boolean): boolean {
  const [isOver, setOver] = useState(hasPainted);
  useEffect(() => {
    if (isOver) return;
    if (hasContent) afterFrames(FRAMES_TO_PAINT);
    void firstPaint.then(() => setOver(true));
  }, [hasContent, isOver]);
  return isOver;
}
