import type { MockConfig } from './config/types.ts';
import type { Credentials, MockOptions, MockServer } from './types.ts';

export type * from './config/types.ts';
export type * from './faults/types.ts';
export { Hold } from './models/hold.ts';
export type * from './models/types.ts';
export type * from './types.ts';

export declare function startMock(options?: MockOptions): Promise<MockServer>;
export declare function defineConfig(config: MockConfig): MockConfig;
export declare function loadConfig(file: string): Promise<MockConfig>;
export declare const DEMO_ACCOUNT: Credentials;
export declare const TEAMMATE_ACCOUNT: Credentials;
