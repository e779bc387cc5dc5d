import { expect, type Locator, type Page } from '@playwright/test';
import type { Credentials } from '../mock/index.ts';

/** The console in one tab. Locators find only what is in the DOM, and a long history keeps only the rows near view. */
export class ConsolePage {
  readonly navigation: Locator;
  readonly chat: Locator;
  readonly composer: Locator;
  readonly messages: Locator;
  /** The text of the user's messages. */
  readonly sent: Locator;
  /** The text of the other side's messages, a streaming one included. */
  readonly replies: Locator;
  readonly toolCalls: Locator;
  readonly plans: Locator;
  /** The latest plan. */
  readonly plan: Locator;
  /** The latest plan's tasks. */
  readonly tasks: Locator;
  readonly approveButton: Locator;
  readonly rejectButton: Locator;
  readonly continueButton: Locator;
  readonly approvalRows: Locator;
  readonly page: Page;
  readonly url: string;

  constructor(page: Page, url: string) {
    this.page = page;
    this.url = url;
    this.navigation = page.getByRole('navigation', { name: 'Main' });
    this.chat = page.getByTestId('chat');
    this.composer = page.getByRole('textbox', { name: 'Message', exact: true });
    this.messages = page.getByTestId('message');
    this.sent = this.messages.and(page.locator('[data-role=user]')).getByTestId('message-text');
    this.replies = this.messages.and(page.locator('[data-role=assistant]')).getByTestId('message-text');
    this.toolCalls = page.getByTestId('tool-call');
    this.plans = page.getByTestId('plan-card');
    this.plan = this.plans.last();
    this.tasks = this.plan.getByTestId('plan-task');
    this.approveButton = page.getByTestId('plan-approve').last();
    this.rejectButton = page.getByTestId('plan-reject').last();
    this.continueButton = page.getByTestId('step-continue-button');
    this.approvalRows = page.getByTestId('approval-row');
  }

  /** Goes to a route such as `/approvals`. Within an open console this does not reload the page. */
  async goto(route = '/approvals'): Promise<void> {
    await this.page.goto(`${this.url}#${route}`);
  }

  async submitSignIn({ email, password }: Credentials): Promise<void> {
    await this.page.getByRole('textbox', { name: 'Email' }).fill(email);
    await this.page.getByRole('textbox', { name: 'Password' }).fill(password);
    await this.page.getByRole('button', { name: 'Sign in', exact: true }).click();
  }

  async signIn(account: Credentials): Promise<void> {
    await this.submitSignIn(account);
    await expect(this.navigation).toBeAttached();
  }

  async openChat(conversationId: string): Promise<void> {
    await this.goto(`/chat/${conversationId}`);
  }

  /** Sends a first message to an agent, and gives the new conversation's id. */
  async startChat(agent: string, message: string): Promise<string> {
    await this.goto(`/new/${agent}`);
    await expect(this.messages).toHaveCount(0);
    await this.send(message);
    return this.conversationId();
  }

  /** The id of the open conversation, once it has one. */
  async conversationId(): Promise<string> {
    await expect(this.page).toHaveURL(/#\/chat\/./);
    return this.page.url().replace(/.*#\/chat\/|\?.*/g, '');
  }

  async send(message: string): Promise<void> {
    await this.composer.fill(message);
    await this.composer.press('Enter');
  }

  /** While a plan waits or is paused, Enter asks what the message is for. This answers that it is to be sent. */
  async confirmSend(): Promise<void> {
    await this.page
      .getByRole('group', { name: 'What should this message do?' })
      .getByRole('button', { name: /^Send/ })
      .click();
  }

  async approve(): Promise<void> {
    await this.approveButton.click();
  }

  async reject(feedback?: string): Promise<void> {
    await this.rejectButton.click();
    if (feedback) await this.page.getByTestId('plan-reject-feedback').fill(feedback);
    await this.page.getByTestId('plan-reject-confirm').click();
  }

  async continue(): Promise<void> {
    await this.continueButton.click();
  }

  /** Asks the agent to run a task of an approved manual plan. */
  async runTask(title: string | RegExp): Promise<void> {
    await this.tasks.filter({ hasText: title }).getByTestId('plan-run-task').click();
  }

  tasksWithStatus(status: string): Locator {
    return this.tasks.and(this.page.locator(`[data-status=${JSON.stringify(status)}]`));
  }

  async expectPlan(status: 'pending_approval' | 'in_progress' | 'completed' | 'cancelled'): Promise<void> {
    await expect(this.plan).toHaveAttribute('data-status', status);
  }

  /** Waits until no turn is running and every message shown is a stored one. */
  async expectIdle(): Promise<void> {
    await expect(this.chat).toHaveAttribute('data-turn', 'idle');
    await expect(this.messages.and(this.page.locator('[data-state=live], [data-state=sending]'))).toHaveCount(0);
  }
}
