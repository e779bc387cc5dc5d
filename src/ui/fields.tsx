import { Search } from 'lucide-react';
import type { ComponentProps, KeyboardEvent, ReactElement, ReactNode } from 'react';

// 16 px on a phone, where anything smaller makes the browser zoom in.
export const FIELD = 'min-h-8 min-w-0 rounded-md border border-edge bg-surface px-2.5 py-1 text-[1rem] md:text-sm';

export function Labelled({ label, children }: { label: ReactNode; children: ReactNode }): ReactElement {
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: the control is the child
    <label className="grid gap-1 text-sm">
      <span className="font-medium">{label}</span>
      {children}
    </label>
  );
}

interface SearchFieldProps extends Omit<ComponentProps<'input'>, 'onChange'> {
  label: string;
  onChange: (text: string) => void;
}

export function SearchField({ label, onChange, ...props }: SearchFieldProps): ReactElement {
  return (
    <div className="relative min-w-28 flex-1">
      <Search size={14} className="pointer-events-none absolute top-1/2 left-2.5 -translate-y-1/2 text-muted" />
      <input
        type="search"
        aria-label={label}
        placeholder={label}
        className={`${FIELD} w-full pl-8`}
        onChange={(event) => onChange(event.target.value)}
        onKeyDown={(event) => {
          if (event.key !== 'Escape' || event.nativeEvent.isComposing) return;
          // The browser would clear the text, and with it the matches that the keys are about to step through.
          event.preventDefault();
          event.currentTarget.blur();
        }}
        {...props}
      />
    </div>
  );
}

interface SelectProps<Value extends string> {
  label: string;
  value: Value;
  options: readonly (readonly [value: Value, text: string])[];
  onChange: (value: Value) => void;
}

export function Select<Value extends string>({ label, value, options, onChange }: SelectProps<Value>): ReactElement {
  return (
    <select
      aria-label={label}
      value={value}
      className={`${FIELD} max-w-40`}
      onChange={(event) => onChange(event.target.value as Value)}
    >
      {options.map(([option, text]) => (
        <option key={option} value={option}>
          {text}
        </option>
      ))}
    </select>
  );
}

/** Enter that confirms an input method's candidate is not Enter. Safari has ended composing by then, and reports 229. */
export function isEnter({ key, nativeEvent, keyCode }: KeyboardEvent): boolean {
  return key === 'Enter' && !nativeEvent.isComposing && keyCode !== 229;
}

/** Whether `text` holds every word of the search, in any case. */
export function matcherFor(search: string): (text: string) => boolean {
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  return (text) => {
    const lowerCase = words.length > 0 ? text.toLowerCase() : '';
    return words.every((word) => lowerCase.includes(word));
  };
}
