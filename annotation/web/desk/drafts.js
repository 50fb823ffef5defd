/** Notes or evidence not sent yet, as text by pair. Each is there again whenever its pair is, also after a reload. */
class Drafts {
  constructor(kind, uid, mode) {
    this.prefix = `annotation-${kind}/${uid}/${mode}/`;
    /** Stands in where storage is full or turned off. */
    this.inThisTab = new Map();
  }

  get(key) {
    return this.inThisTab.get(key) ?? this.stored(() => localStorage.getItem(this.prefix + key));
  }

  set(key, text) {
    this.inThisTab.set(key, text);
    this.stored(() =>
      text ? localStorage.setItem(this.prefix + key, text) : localStorage.removeItem(this.prefix + key),
    );
  }

  forget(key) {
    this.set(key, "");
    this.inThisTab.delete(key);
  }

  stored(use) {
    try {
      return use();
    } catch {
      return null;
    }
  }
}
