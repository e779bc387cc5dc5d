import { useEffect, useState } from 'react';

/** Whether `value` has stayed the same for `ms`. It is false from the very render in which the value changes. */
export function useSettled(value: string, ms: number): boolean {
  const [settled, setSettled] = useState<string>();
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), ms);
    return () => {
      clearTimeout(timer);
      setSettled(undefined);
    };
  }, [value, ms]);
  return settled === value;
}
