/** Long enough for the tab in which an answer was given to send it. */
const OTHER_TAB_MS = 2000;

/** Sends what the same person left unsent at another desk: in another project, or in review. */
class DeskElsewhere {
  constructor({ uid, mode, url, project }, here) {
    Object.assign(this, { mode, project, here });
    this.outbox = Outbox.of(uid, mode);
    this.connection = new Connection(url, uid, this);
    this.outbox.onOtherTab.push(() => {
      this.renderStatus();
      clearTimeout(this.soon);
      this.soon = setTimeout(() => this.connection.sync(), OTHER_TAB_MS);
    });
  }

  request() {
    const actions = this.outbox.batch();
    if (!actions.length) this.connection.trouble = null;
    return actions.length ? { actions } : null;
  }

  receive(reply, request) {
    this.outbox.settle(request.actions, reply);
  }

  onTrouble() {
    this.renderStatus();
  }

  nextRequestIn() {
    return this.outbox.waiting.length ? 0 : Infinity;
  }

  renderStatus() {
    this.here.renderStatus();
  }
}
