import { parseCommand, type ServeCommand, USAGE } from './arguments.ts';
import { packageVersion } from './package.ts';
import type { Service } from './serve.ts';

function announce(service: Service): void {
  for (const warning of service.warnings) console.warn(`Warning: ${warning}`);
  console.log(`${service.summary}\nCountersign is ready at ${service.url}`);
}

/** Runs the command line of this process, with `start` to bring up what it asks for. */
export async function run(start: (command: ServeCommand) => Promise<Service>): Promise<void> {
  try {
    const command = parseCommand(process.argv.slice(2));
    if (command.kind === 'help') return console.log(USAGE);
    if (command.kind === 'version') return console.log(packageVersion());
    const service = await start(command);
    for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => service.close().then(() => process.exit()));
    announce(service);
  } catch (error) {
    const { message, code } = error as NodeJS.ErrnoException;
    console.error(`countersign: ${message}`);
    if (String(code).startsWith('ERR_PARSE_ARGS')) console.error('See countersign --help.');
    process.exit(1);
  }
}
