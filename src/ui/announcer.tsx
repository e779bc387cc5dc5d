import { X } from 'lucide-react';
import type { ReactElement } from 'react';
import { createStore, useStore } from 'zustand';
import { Button, IconButton } from './button.tsx';

const SPOKEN_MS = 5000;
const TOAST_MS = 10_000;

interface Announcement {
  id: number;
  text: string;
  isToast: boolean;
  action?: { label: string; run: () => void };
}

const announcements = createStore<readonly Announcement[]>(() => []);
let lastId = 0;

const remove = (id: number): void => announcements.setState((all) => all.filter((other) => other.id !== id), true);

function add(announcement: Omit<Announcement, 'id'>): void {
  const id = ++lastId;
  const kept = (other: Announcement): boolean => !(announcement.isToast && other.isToast);
  announcements.setState((all) => [...all.filter(kept), { ...announcement, id }], true);
  setTimeout(() => remove(id), announcement.isToast ? TOAST_MS : SPOKEN_MS);
}

/** For screen readers only. */
export const announce = (text: string): void => add({ text, isToast: false });
export const toast = (text: string, action?: Announcement['action']): void => add({ text, isToast: true, action });
export const clearAnnouncements = (): void => announcements.setState([], true);

/** For `.catch`, where an action has no place of its own to show an error. */
export function toastFailure(what: string): (error: Error) => void {
  return (error) => toast(`${what} ${error.message}`);
}

export function Announcer(): ReactElement {
  return (
    <div
      aria-live="polite"
      data-testid="announcer"
      className="pointer-events-none fixed inset-x-3 top-14 z-20 grid justify-center lg:top-1"
    >
      {useStore(announcements).map(({ id, text, isToast, action }) =>
        isToast ? (
          <div
            key={id}
            className="pointer-events-auto flex max-w-lg items-center gap-2 rounded-lg border border-edge bg-surface py-1 pr-1 pl-3 text-sm shadow-lg"
          >
            <p className="wrap-anywhere min-w-0 py-1">{text}</p>
            {action && (
              <Button
                isSmall
                onClick={() => {
                  remove(id);
                  action.run();
                }}
              >
                {action.label}
              </Button>
            )}
            <IconButton icon={X} label="Close this notice" onClick={() => remove(id)} />
          </div>
        ) : (
          <p key={id} className="sr-only">
            {text}
          </p>
        ),
      )}
    </div>
  );
}
