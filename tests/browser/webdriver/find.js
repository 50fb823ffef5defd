// Follows a locator's `steps`, by Playwright's rules, and leaves its elements in `found`.
const ROLES = {
  button: "button, input[type=button], input[type=submit]",
  checkbox: "input[type=checkbox]",
  cell: "td",
  columnheader: "th",
  combobox: "select",
  dialog: "dialog",
  heading: "h1, h2, h3, h4, h5, h6",
  img: "img",
  link: "a[href]",
  listitem: "li",
  radio: "input[type=radio]",
  table: "table",
  textbox: "textarea, input[type=text], input:not([type])",
};
const tidy = (text) => text.replace(/\s+/g, " ").trim();
const isVisible = (node) => {
  const { width, height } = node.getBoundingClientRect();
  return width > 0 && height > 0 && getComputedStyle(node).visibility === "visible";
};

function matches(text, wanted, exact) {
  if (wanted.pattern) return new RegExp(wanted.pattern).test(text);
  return exact ? tidy(text) === tidy(wanted) : tidy(text).toLowerCase().includes(tidy(wanted).toLowerCase());
}

function labelOf(node) {
  const named = node.getAttribute("aria-labelledby")?.split(" ").map((id) => document.getElementById(id));
  const labels = [...(named ?? node.labels ?? [])];
  return node.getAttribute("aria-label") ?? (labels.map((label) => label?.textContent).join(" ") || null);
}

const within = (nodes, css) => [...new Set(nodes.flatMap((node) => [...node.querySelectorAll(css)]))];
const STEPS = {
  css: within,
  nth: (nodes, place) => [nodes.at(place)].filter(Boolean),
  hasText: (nodes, text) => nodes.filter((node) => matches(node.textContent, text)),
  visible: (nodes, wanted) => nodes.filter((node) => isVisible(node) === wanted),
  label: (nodes, text, exact) => within(nodes, "*").filter((node) => labelOf(node) && matches(labelOf(node), text, exact)),
  text(nodes, text, exact) {
    const has = (node) => !node.matches("script, style") && matches(node.textContent, text, exact);
    return within(nodes, "body *").filter((node) => has(node) && ![...node.children].some(has));
  },
  role(nodes, role, name, exact) {
    const css = `[role=${role}], :is(${ROLES[role] ?? ""}):not([role])`;
    const isNamed = (node) => name === null || matches(labelOf(node) ?? node.alt ?? node.innerText, name, exact);
    return within(nodes, css).filter((node) => node.checkVisibility({ visibilityProperty: true }) && isNamed(node));
  },
};
const found = steps.reduce((nodes, [kind, ...details]) => STEPS[kind](nodes, ...details), [document]);
