import { fileURLToPath } from 'node:url';
import { EXECUTION_MODES } from '../../../src/domain/agent.ts';
import { PLANNING_TOOL_PATHS, playbookScript, type Script } from '../../../src/mock/index.ts';

export const FUNCTIONS_DIR = fileURLToPath(new URL('../functions', import.meta.url));
export const TOOL_PATH = '/lib/shop/order-stock';
/** The one kind of provider for which RaisinDB 0.1.16 takes any address and model name. */
export const PROVIDER = 'openrouter';
export const ITEMS = ['flour', 'sugar', 'butter'];
export const PLAN_PROMPT = 'Plan the restock';

const order = (item: string) => ({ name: 'order-stock', arguments: { item } });

const playbook = {
  plans: [
    {
      title: 'Restock the bakery',
      description: 'Three orders, one for each item that is low.',
      tasks: ITEMS.map((item) => ({
        title: `Order ${item}`,
        description: `Two crates of ${item}.`,
        call: order(item),
      })),
    },
  ],
  answers: ['salt', 'saffron', 'dynamite'].map((item) => ({
    prompt: `Buy ${item}`,
    call: order(item),
    reply: `I asked for ${item}.`,
  })),
};

/** One agent for each mode, named after it, and `echo`. */
export const AGENTS = ['echo', ...EXECUTION_MODES].map((name) => ({
  name,
  title: `Buyer (${name})`,
  system_prompt: `You are the agent [${name}].`,
  provider: PROVIDER,
  model: 'scripted',
  execution_mode: name === 'echo' ? 'automatic' : name,
  task_creation_enabled: name !== 'echo',
  tools: name === 'echo' ? [] : [TOOL_PATH, ...PLANNING_TOOL_PATHS],
}));

/** The model behind all of them. It learns from the system prompt which one it is playing. */
export const script: Script = (request) => {
  const mode = EXECUTION_MODES.find((name) => request.messages[0].content.includes(`[${name}]`));
  if (mode) return playbookScript({ mode, ...playbook })(request);
  const { content } = request.messages.findLast(({ role }) => role === 'user');
  return content === 'Fail' ? { error: 'The model is down' } : { text: `You said: ${content}` };
};
