import * as v from 'valibot';
import { createStore, type StoreApi, useStore } from 'zustand';
import type { Session } from '../store/session.ts';
import { useSession } from './use-auth.ts';

const settingsSchema = v.object({
  theme: v.optional(v.picklist(['system', 'light', 'dark']), 'system'),
  singleKeyShortcuts: v.optional(v.boolean(), true),
  notifications: v.optional(v.boolean(), false),
});

export type Settings = v.InferOutput<typeof settingsSchema>;

const stores = new WeakMap<Session, StoreApi<Settings>>();

function settingsOf(session: Session): StoreApi<Settings> {
  const known = stores.get(session);
  if (known) return known;
  const read = (): Settings =>
    session.environment.data.get('settings', settingsSchema) ?? v.getDefaults(settingsSchema);
  const store = createStore(read);
  session.environment.tabs.listen((message) => {
    if (message.type === 'settings' && v.is(settingsSchema, message.settings)) store.setState(message.settings);
  });
  stores.set(session, store);
  return store;
}

/** Preferences of this browser, shared by its tabs and its users. */
export function useSettings(): [Settings, (change: Partial<Settings>) => void] {
  const session = useSession();
  const store = settingsOf(session);
  const update = (change: Partial<Settings>): void => {
    store.setState(change);
    session.environment.data.set('settings', store.getState());
    session.environment.tabs.post({ type: 'settings', settings: store.getState() });
  };
  return [useStore(store), update];
}
