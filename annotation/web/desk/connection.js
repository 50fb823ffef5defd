const RETRY_MS = 1000;
const TIMEOUT_MS = 8000;

/** Sends one request at a time to the server, and keeps trying until it is answered. */
class Connection {
  /** `client` has `request()`, `receive(reply)`, `nextRequestIn()`, `onTrouble()` and `renderStatus()`. */
  constructor(url, uid, client) {
    Object.assign(this, { url, uid, client });
    /** null, or what is wrong: { kind: "offline" | "signed-out" | "failed", detail }. */
    this.trouble = null;
    this.clockOffset = 0;
    addEventListener("online", () => this.sync());
  }

  get serverTime() {
    return Date.now() + this.clockOffset;
  }

  post(call, body, options = { signal: AbortSignal.timeout(TIMEOUT_MS) }) {
    const headers = { "content-type": "application/json" };
    const content = JSON.stringify({ uid: this.uid, ...body });
    return fetch(`${this.url}/${call}`, { method: "POST", headers, body: content, ...options });
  }

  /** The reply, or a thrown `trouble`. */
  async ask(call, body = {}) {
    let response, text;
    try {
      response = await this.post(call, body);
      text = await response.text();
    } catch {
      throw { kind: "offline" };
    }
    if ([401, 403, 409].includes(response.status)) throw { kind: "signed-out", detail: text };
    // A proxy or a captive portal answers with a page of its own.
    const type = response.headers.get("content-type") ?? "";
    if (!response.ok && type.startsWith("text/plain")) throw { kind: "failed", detail: text.slice(0, 300) };
    if (!response.ok || !type.startsWith("application/json")) throw { kind: "offline" };
    return JSON.parse(text);
  }

  async sync() {
    this.again = true;
    if (this.inFlight) return;
    clearTimeout(this.timer);
    this.inFlight = true;
    this.again = false;
    let wait = RETRY_MS;
    try {
      const request = this.client.request();
      const reply = request && (await this.ask("exchange", request));
      if (reply) {
        this.clockOffset = reply.now - Date.now();
        this.trouble = null;
        if (!reply.busy) this.client.receive(reply, request);
      }
      wait = reply?.busy ? RETRY_MS / 4 : this.client.nextRequestIn();
    } catch (trouble) {
      this.trouble = trouble.kind ? trouble : { kind: "failed", detail: String(trouble) };
    }
    this.inFlight = false;
    if (this.trouble) this.client.onTrouble();
    else this.client.renderStatus();
    if (this.trouble) this.timer = setTimeout(() => this.sync(), RETRY_MS);
    else if (this.again || wait === 0) this.sync();
    else if (wait < Infinity) this.timer = setTimeout(() => this.sync(), wait);
  }
}
