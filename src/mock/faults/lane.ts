import { Hold } from '../models/hold.ts';
import type { FaultInjector } from './injector.ts';

/** An ordered channel on which faults can repeat an item, or swap it with the next. */
export class Lane {
  #overtaken: Hold | undefined;
  private readonly faults: FaultInjector;
  private readonly cargo: 'event' | 'node-event' | 'delivery';

  constructor(faults: FaultInjector, cargo: 'event' | 'node-event' | 'delivery') {
    this.faults = faults;
    this.cargo = cargo;
  }

  /** Returns a promise only when the item is held back. */
  pass(send: () => void, subject?: string): Promise<void> | undefined {
    const reorder = this.#overtaken ? undefined : this.faults.strike(`reorder-${this.cargo}`, subject);
    if (reorder) {
      const hold = new Hold();
      this.#overtaken = hold;
      return Promise.race([hold.wait(), reorder.ended]).then(() => {
        if (this.#overtaken === hold) this.#overtaken = undefined;
        send();
      });
    }
    send();
    if (this.faults.strike(`repeat-${this.cargo}`, subject)) send();
    this.#overtaken?.release();
    return undefined;
  }
}
