import { z } from 'zod';
import { table } from '../playbook/markdown.ts';
import { type DemoAgent, defineTool, demoData } from './demo-agent.ts';

interface Environment {
  name: string;
  version: string;
  traffic: number;
  log: string[];
}

const releases = demoData<{ environments: Environment[]; pendingMigrations: string[] }>('releases', {
  environments: [
    { name: 'staging', version: '2.3.9', traffic: 100, log: ['2.3.9 at 100%'] },
    { name: 'production', version: '2.3.9', traffic: 100, log: ['2.3.9 at 100%'] },
  ],
  pendingMigrations: ['0041_add_invoice_currency', '0042_index_invoice_due_date'],
});

function environmentNamed(environments: Environment[], name: string): Environment {
  const environment = environments.find((each) => each.name === name);
  if (!environment) throw new Error(`No environment is named "${name}". There are staging and production.`);
  return environment;
}

const tools = [
  defineTool({
    name: 'release-status',
    title: 'Release status',
    description: 'Returns the version in each environment, and the migrations not yet applied.',
    inputSchema: z.object({}),
    readOnly: true,
    execute: (_, step) => releases.read(step),
  }),
  defineTool({
    name: 'read-deploy-log',
    title: 'Read deploy log',
    description: "Returns an environment's deployments, oldest first.",
    inputSchema: z.object({ environment: z.string() }),
    readOnly: true,
    execute: ({ environment }, step) => ({ log: environmentNamed(releases.read(step).environments, environment).log }),
  }),
  defineTool({
    name: 'run-migrations',
    title: 'Run migrations',
    description: 'Applies the pending database migrations.',
    inputSchema: z.object({}),
    execute: (_, step) =>
      releases.change(step, ({ pendingMigrations }) => {
        const applied = pendingMigrations.splice(0);
        const names = applied.map((name) => `\`${name}\``).join(' and ');
        return { summary: applied.length > 0 ? `Applied ${names}.` : 'The schema was already up to date.', applied };
      }),
  }),
  defineTool({
    name: 'deploy',
    title: 'Deploy',
    description: "Sends a share of an environment's traffic to a version.",
    inputSchema: z.object({
      environment: z.string(),
      version: z.string(),
      traffic: z.int().min(1).max(100).describe('In percent'),
    }),
    execute: ({ environment: name, version, traffic }, step) =>
      releases.change(step, ({ environments }) => {
        const environment = environmentNamed(environments, name);
        const previous = environment.version;
        Object.assign(environment, {
          version,
          traffic,
          log: [...environment.log.slice(-19), `${version} at ${traffic}%`],
        });
        return { summary: `${version} now serves ${traffic}% of ${name} traffic.`, previous };
      }),
  }),
];

const deploy = (environment: string, traffic: number) => ({
  name: 'deploy',
  arguments: { environment, version: '2.4.0', traffic },
});

export const releaseManager: DemoAgent = {
  name: 'release-manager',
  title: 'Release Manager',
  description: 'Ships a release one step at a time, and waits for you after each.',
  tools,
  playbook: {
    mode: 'step_by_step',
    plans: [
      {
        prompt: 'Plan the 2.4 release',
        title: 'Release 2.4.0 to production',
        description: 'Staging first, then the schema, then production in two stages.',
        reasoning:
          'Both migrations only add to the schema, so 2.3.9 keeps working on it and every step can be rolled back.',
        tasks: [
          {
            title: 'Deploy to staging',
            description: 'Put 2.4.0 on staging, where no customer sees it.',
            priority: 'normal',
            call: deploy('staging', 100),
          },
          {
            title: 'Run migrations',
            description: 'Add the invoice currency column and the due date index.',
            priority: 'high',
            call: { name: 'run-migrations' },
          },
          {
            title: 'Start a 10% canary',
            description: 'Send a tenth of production traffic to 2.4.0.',
            priority: 'high',
            call: deploy('production', 10),
          },
          {
            title: 'Roll out to everyone',
            description: 'Move all production traffic to 2.4.0.',
            priority: 'normal',
            call: deploy('production', 100),
          },
        ],
      },
    ],
    answers: [
      {
        prompt: 'What is deployed where?',
        keywords: /\b(deployed|status|version)\b/i,
        call: { name: 'release-status' },
        reply: ({ environments, pendingMigrations }: ReturnType<typeof releases.read>) =>
          `${table(
            ['Environment', 'Version', 'Traffic'],
            environments.map(({ name, version, traffic }) => [name, version, `${traffic}%`]),
          )}` + `\n\nMigrations waiting: ${pendingMigrations.length}.`,
      },
      {
        prompt: 'Show the sandbox deploy log',
        call: { name: 'read-deploy-log', arguments: { environment: 'sandbox' } },
        reply: ({ log }: { log: string[] }) => `\`\`\`text\n${log.join('\n')}\n\`\`\``,
      },
    ],
  },
};
