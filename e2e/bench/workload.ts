import type { PlanDraft } from '../../src/mock/index.ts';

export interface SeedMessage {
  role: 'user' | 'assistant';
  text: string;
}

/** Words that occur once, by which a script knows what a page shows. */
export const FIRST_WORD = 'Firstword';
export const LAST_WORD = 'Lastword';
export const END_OF_ANSWER = 'Endofanswer';

export const LONG_SHAPES = ['code', 'table', 'list', 'paragraph'] as const;

const WORDS = (
  'the a of to and in for with on after before each release shift queue ticket service database migration rollback ' +
  'schedule review cover weekend customer index replica deploy verify check move update drain notify staging ' +
  'production latency owner window backup schema is was needs takes keeps runs first next open late'
).split(' ');

/** All the content of a run, made from its seed. */
export class Workload {
  private state: number;

  constructor(seed: number) {
    this.state = seed >>> 0;
  }

  /** Short questions and Markdown answers in turn, about 430 characters on average. */
  history(length: number): SeedMessage[] {
    return Array.from({ length }, (_, index) => {
      const isQuestion = index % 2 === 0;
      const body = isQuestion ? this.sentences(this.between(1, 3)) : this.reply();
      const text = `${index === 0 ? `${FIRST_WORD} ` : ''}${body}${index === length - 1 ? `\n\n${LAST_WORD}` : ''}`;
      return { role: isQuestion ? 'user' : 'assistant', text };
    });
  }

  /** 20,480 characters of headings, prose and lists, with two tables and three code blocks. */
  answer(): string {
    const extras = [this.code(24), this.table(10), this.code(24), this.table(10), this.code(24)];
    return this.fill(20_480, '', (index) => {
      const extra = index % 3 === 1 ? extras.shift() : undefined;
      return `## ${this.words(4)}\n\n${this.prose()}\n\n${extra ?? this.list(5)}\n\n${this.prose()}\n\n`;
    });
  }

  /** 200 KB in one block. */
  longAnswer(shape: (typeof LONG_SHAPES)[number]): string {
    const size = 204_800;
    if (shape === 'code') return this.fill(size, '```ts\n', () => `${this.codeLine()}\n`, '\n```');
    if (shape === 'table') return this.fill(size, `${this.table(0)}\n`, () => `${this.tableRow()}\n`);
    return this.fill(size, '', () => (shape === 'list' ? `${this.list(1)}\n` : `${this.prose()} `));
  }

  plan(tasks: number): PlanDraft {
    const task = (): { title: string; description: string } => ({ title: this.words(6), description: this.words(16) });
    return { title: this.words(5), tasks: Array.from({ length: tasks }, task) };
  }

  words(count: number): string {
    return this.repeat(count, () => WORDS[this.between(0, WORDS.length - 1)] as string, ' ');
  }

  /** A whole number from `low` to `high`, from a linear congruential generator's high bits. */
  between(low: number, high: number): number {
    this.state = (Math.imul(this.state, 1_664_525) + 1_013_904_223) >>> 0;
    return low + Math.floor((this.state / 2 ** 32) * (high - low + 1));
  }

  private fill(size: number, start: string, next: (index: number) => string, close = ''): string {
    const end = `${close}\n\n${END_OF_ANSWER}`;
    let text = start;
    for (let index = 0; text.length < size; index++) text += next(index);
    return text.slice(0, size - end.length) + end;
  }

  private reply(): string {
    const extra = [() => this.list(5), () => this.code(6), () => this.table(4), () => this.prose()][this.between(0, 3)];
    return `${this.prose()}\n\n${extra?.()}\n\n${this.sentences(2)}`;
  }

  private prose(): string {
    return `${this.sentences(2)} Use **${this.words(2)}** with \`${this.words(1)}\`. ${this.sentences(2)}`;
  }

  private sentences(count: number): string {
    return this.repeat(count, () => `The ${this.words(this.between(6, 14))}.`, ' ');
  }

  private list(items: number): string {
    return this.repeat(items, () => `- **${this.words(1)}**: ${this.words(this.between(4, 10))}`, '\n');
  }

  private code(lines: number): string {
    return `\`\`\`ts\n${this.repeat(lines, () => this.codeLine(), '\n')}\n\`\`\``;
  }

  private codeLine(): string {
    return `const ${this.words(1)}Id = await run('${this.words(2)}', ${this.between(1, 999)});`;
  }

  private table(rows: number): string {
    return `| Step | Owner | Minutes | Note |\n|---|---|--:|---|${this.repeat(rows, () => `\n${this.tableRow()}`, '')}`;
  }

  private tableRow(): string {
    return `| ${this.words(2)} | ${this.words(1)} | ${this.between(1, 240)} | ${this.words(5)} |`;
  }

  private repeat(count: number, make: () => string, separator: string): string {
    return Array.from({ length: count }, make).join(separator);
  }
}

/** Cuts an answer into the given number of stream events. */
export function chunksOf(text: string, count: number): string[] {
  const size = Math.ceil(text.length / count);
  return Array.from({ length: Math.ceil(text.length / size) }, (_, index) =>
    text.slice(index * size, (index + 1) * size),
  );
}
