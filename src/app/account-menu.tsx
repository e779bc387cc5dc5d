import { CircleUserRound, Keyboard, LogOut } from 'lucide-react';
import { type ReactElement, useId, useState } from 'react';
import { useAuth } from '../hooks/use-auth.ts';
import { useSettings } from '../hooks/use-settings.ts';
import { toast } from '../ui/announcer.tsx';
import { Button, IconButton } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { Select } from '../ui/fields.tsx';
import { plural } from '../ui/plural.ts';
import { canNotify } from './attention.tsx';

const THEMES = [
  ['system', 'System'],
  ['light', 'Light'],
  ['dark', 'Dark'],
] as const;

const ROW = 'flex min-h-8 items-center justify-between gap-3';

function Toggle({
  label,
  isOn,
  onChange,
}: {
  label: string;
  isOn: boolean;
  onChange: (isOn: boolean) => void;
}): ReactElement {
  return (
    <label className={ROW}>
      {label}
      <input
        type="checkbox"
        className="size-4 accent-accent"
        checked={isOn}
        onChange={(event) => onChange(event.target.checked)}
      />
    </label>
  );
}

export function AccountMenu({ onShowShortcuts }: { onShowShortcuts: () => void }): ReactElement {
  const { user, config, signOut, countUnsent } = useAuth();
  const [settings, update] = useSettings();
  const [unsent, setUnsent] = useState(0);
  const menuId = useId();

  const setNotifications = async (isOn: boolean): Promise<void> => {
    update({ notifications: isOn });
    if (!isOn || canNotify()) return;
    if ('Notification' in window) await Notification.requestPermission();
    update({ notifications: canNotify() });
    if (!canNotify())
      toast('The browser does not allow notifications here. They need https, and permission in its site settings.');
  };
  const askOrSignOut = (): void => (countUnsent() > 0 ? setUnsent(countUnsent()) : signOut());

  return (
    <>
      <IconButton icon={CircleUserRound} label="Account and settings" popoverTarget={menuId} />
      <div
        id={menuId}
        popover="auto"
        className="inset-auto top-12 right-2 w-72 divide-y rounded-xl border border-edge bg-surface text-ink text-sm shadow-xl"
      >
        <div className="p-3">
          <p className="truncate font-medium">{user?.displayName}</p>
          <p className="truncate text-muted text-xs">
            {user?.email} · {config.repository}
          </p>
        </div>
        <div className="space-y-1 p-3">
          <div className={ROW}>
            Theme
            <Select label="Theme" value={settings.theme} options={THEMES} onChange={(theme) => update({ theme })} />
          </div>
          <Toggle label="Desktop notifications" isOn={settings.notifications} onChange={setNotifications} />
          <Toggle
            label="Single-key shortcuts"
            isOn={settings.singleKeyShortcuts}
            onChange={(isOn) => update({ singleKeyShortcuts: isOn })}
          />
        </div>
        <div className="flex justify-between p-1.5">
          <Button variant="quiet" icon={Keyboard} onClick={onShowShortcuts}>
            Shortcuts
          </Button>
          <Button variant="quiet" icon={LogOut} onClick={askOrSignOut}>
            Sign out
          </Button>
        </div>
      </div>
      {unsent > 0 && (
        <Dialog
          title="Sign out and delete your drafts?"
          onClose={() => setUnsent(0)}
          footer={
            <>
              <Button onClick={() => setUnsent(0)}>Stay signed in</Button>
              <Button variant="danger" onClick={signOut}>
                Delete drafts and sign out
              </Button>
            </>
          }
        >
          <p>
            This browser holds {plural(unsent, 'unsent draft')} of yours. Signing out deletes what is unsent, so that
            the next person here cannot read it.
          </p>
        </Dialog>
      )}
    </>
  );
}
