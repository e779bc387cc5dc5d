import { expect } from '@playwright/test';

type Properties = Record<string, unknown>;

/** The parts of RaisinDB's admin API that set up one repository. */
export class AdminApi {
  readonly url: string;
  readonly repository: string;
  private token?: string;

  private constructor(url: string, repository: string, token?: string) {
    this.url = url;
    this.repository = repository;
    this.token = token;
  }

  static async signIn(url: string, repository: string, password: string): Promise<AdminApi> {
    const api = new AdminApi(url, repository);
    await expect(() => api.request('GET', '/health'), `a server answers at ${url}`).toPass({ timeout: 30_000 });
    const reply = await api.call('POST', '/api/raisindb/sys/default/auth', { username: 'admin', password });
    api.token = reply.token;
    return api;
  }

  async call(method: string, path: string, body?: unknown) {
    const response = await this.request(method, path, body);
    const text = await response.text();
    if (!response.ok) throw new Error(`${method} ${path} answered ${response.status}: ${text}`);
    return text ? JSON.parse(text) : undefined;
  }

  async sql(sql: string, params: unknown[] = []) {
    return (await this.call('POST', `/api/sql/${this.repository}`, { sql, params })).rows;
  }

  async createNode(workspace: string, path: string, nodeType: string, properties: Properties = {}): Promise<void> {
    const cut = path.lastIndexOf('/') + 1;
    const node = { name: path.slice(cut), node_type: nodeType, properties };
    await this.call('POST', this.nodeRoute(workspace, path.slice(0, cut)), node);
  }

  /** Built-in packages install in the background, and a message sent before its trigger exists is never processed. */
  async waitForNode(workspace: string, path: string): Promise<void> {
    const status = async () => (await this.request('GET', this.nodeRoute(workspace, path))).status;
    await expect.poll(status, { message: `${workspace} ${path} is installed`, timeout: 180_000 }).toBe(200);
  }

  private nodeRoute(workspace: string, path: string): string {
    return `/api/repository/${this.repository}/main/head/${workspace}${path}`;
  }

  private request(method: string, path: string, body?: unknown): Promise<Response> {
    const headers = {
      'content-type': 'application/json',
      ...(this.token && { authorization: `Bearer ${this.token}` }),
    };
    return fetch(this.url + path, { method, headers, body: JSON.stringify(body) });
  }
}
