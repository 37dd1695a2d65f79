// A lab's page: it lays out the frames that Python sends, and remembers what is selected.

const SILENT = "The kernel is busy or has gone. If this message stays, run the cell again.";
const HELP =
  "Drag an example, or select it and use the arrow keys. N and P go to the next and previous, " +
  "R relabels, A adds and Delete deletes. A double click adds an example, or relabels one.";

class Lab {
  constructor(model, el) {
    Object.assign(this, { selected: null, lastSign: 1, pause() {} });
    this.root = html(el, "div", { class: "marginlab", role: "group", tabindex: -1 });
    set(this.root, { "data-lm-suppress-shortcuts": "true" });
    this.build();
    this.link = new Link(model, this);
    this.receive(this.link.latest, {}, true);
    listenToPointer(this);
    listenToKeys(this);
    this.watcher = new IntersectionObserver((entries) => {
      this.visible = entries.at(-1).isIntersecting;
      hideStill(el);
      this.link.wake();
    });
    this.watcher.observe(this.root);
    this.link.send("hello");
  }

  close() {
    this.pause();
    this.link.close();
    this.watcher.disconnect();
  }

  build() {
    const div = (parent, name, more) => html(parent, "div", { class: name, ...more });
    const button = (parent, text, onclick) =>
      Object.assign(html(parent, "button", { type: "button", text }), { onclick });
    const tools = div(this.root, "bar tools");
    this.tools = div(tools, "group");
    this.undo = button(tools, "Undo", () => this.link.send("undo"));
    button(tools, "Copy as code", () => this.link.send("code"));
    const help = button(tools, "Help", () => {
      set(help, { "aria-expanded": String(!(this.help.hidden = !this.help.hidden)) });
    });
    this.help = html(this.root, "p", { class: "note", text: HELP, hidden: true });
    this.code = div(this.root, "note", { hidden: true });
    this.copied = html(this.code, "span");
    this.codeBox = html(this.code, "textarea", { readonly: true, "aria-label": "The lab as code" });
    this.controls = div(this.root, "bar");
    const body = div(this.root, "body");
    const [left, right] = [div(body, "left"), div(body, "right")];
    this.stage = div(left, "stage");
    this.panels = div(this.stage, "panels");
    this.tip = div(this.stage, "tip", { "data-role": "tip", role: "status", hidden: true });
    this.notice = div(this.stage, "notice", { "data-role": "notice", role: "alert" });
    this.key = div(left, "key");
    this.message = html(left, "p", { class: "message", "data-role": "message" });
    this.side = div(right, "side");
    this.readouts = div(right, "readouts");
    this.below = div(this.root, "below");
    const editor = div(this.root, "bar editor");
    this.which = html(editor, "span", { class: "which" });
    this.fields = div(editor, "group");
    this.onSelected = [
      button(
        editor,
        "Relabel",
        () => this.selected !== null && this.link.send("relabel", this.selected),
      ),
      button(editor, "Delete", () => this.remove()),
    ];
    const adders = div(editor, "adders");
    for (const [sign, style, marker] of [
      [1, "positive", "circle"],
      [-1, "negative", "triangle"],
    ]) {
      const adder = button(adders, `Add ${sign > 0 ? "+1" : "−1"}`, () => this.add(sign));
      drawSwatch(adder, { style, marker, size: 6 });
    }
    this.table = new ExampleTable(this.root, this);
  }

  get mainPlot() {
    return this.panels.firstChild.plot;
  }

  get resting() {
    return this.visible && !this.drag && !this.hovered;
  }

  setBusy(busy) {
    set(this.root, { "data-busy": busy });
  }

  setSilent(silent) {
    if (silent) this.pause();
    if (silent || this.notice.known.text === SILENT)
      set(this.notice, { text: silent ? SILENT : "" });
  }

  receive(envelope, reply, current) {
    if (this.link.idle && !this.drag) this.held = null;
    if (reply.id) set(this.notice, { text: reply.notice ?? "" });
    if (envelope.revision !== this.revision) this.code.hidden = true;
    if (reply.code) this.showCode(reply.code);
    this.revision = envelope.revision;
    setEnabled(this.undo, envelope.undoable);
    if (current) this.draw(envelope.frame);
  }

  async showCode(code) {
    this.code.hidden = false;
    this.codeBox.value = code;
    set(this.copied, { text: "Copy this line into a cell to rebuild the lab." });
    this.codeBox.select();
    try {
      await navigator.clipboard.writeText(code);
      set(this.copied, { text: "Copied. Paste it into a cell to rebuild the lab." });
    } catch {
      // Pages that are not served securely have no clipboard; the text is selected instead.
    }
  }

  draw(frame) {
    const focused = this.root.contains(document.activeElement) && document.activeElement;
    const grown = this.adding && frame.signs.length > this.frame.signs.length;
    this.frame = frame;
    set(this.root, { "aria-label": frame.alt });
    for (const place of ["panels", "side", "below"]) {
      sync(
        this[place],
        frame[place],
        byIndex,
        () => new Plot(this[place]).node,
        (node, panel) => node.plot.draw(panel, frame, place === "panels" ? frame.alt : null),
      );
    }
    const widths = [this.mainPlot.width, this.side.firstChild?.plot.width ?? 330];
    if (!this.drag) set(this.root, { style: `--left:${widths[0]};--right:${widths[1]}` });
    drawControls(
      this.tools,
      frame.controls.filter((c) => c.tool),
      this,
    );
    drawControls(
      this.controls,
      frame.controls.filter((c) => !c.tool && c.kind !== "example"),
      this,
    );
    drawKey(this.key, frame.key);
    drawReadouts(this.readouts, frame.readouts);
    this.table.draw(frame.table, Boolean(this.drag) || !this.link.idle);
    set(this.message, { text: frame.message });
    if (grown) [this.selected, this.adding] = [frame.signs.length - 1, false];
    if (this.selected >= frame.signs.length) this.selected = null;
    if (focused && (!focused.isConnected || (grown && focused.target?.plot))) {
      const points = this.mainPlot.points;
      (points.children[this.selected] ?? points.lastChild ?? this.root).focus({
        preventScroll: true,
      });
    }
    this.drawSelection();
  }

  select(i) {
    this.selected = i;
    this.lastSign = this.frame.signs[i] ?? this.lastSign;
    this.drawSelection();
  }

  hover(target) {
    if (target?.node === this.hovered?.node) return;
    this.hovered = target;
    set(this.root, { "data-over": movable(target) });
    this.drawTip();
    this.link.wake();
  }

  add(sign, at = null) {
    Object.assign(this, { adding: true, lastSign: sign });
    this.link.send("add", [sign, at]);
  }

  // Examples are renumbered by a deletion, so a second must wait for the first.
  remove() {
    if (this.selected === null || this.removing === this.frame) return;
    this.removing = this.frame;
    this.link.send("delete", this.selected);
    if (!document.activeElement.target?.plot) this.select(null);
  }

  drawSelection() {
    const { held, selected } = this;
    if (held?.at) held.plot.place(held.node, ...held.at);
    for (const place of [this.panels, this.side]) {
      for (const node of place.children) node.plot.select(selected);
    }
    set(this.which, { text: selected === null ? "Select an example" : `Example ${selected}` });
    drawControls(
      this.fields,
      this.frame.controls.filter((c) => c.kind === "example"),
      this,
    );
    for (const button of this.onSelected) setEnabled(button, selected !== null);
    this.table.select(selected);
    this.drawTip();
  }

  drawTip() {
    const focused = this.root.contains(document.activeElement)
      ? document.activeElement.target
      : null;
    const i = (this.drag?.target ?? this.hovered ?? focused)?.i;
    const node = this.mainPlot.points.children[i];
    this.tip.hidden = !node;
    if (!node) return;
    const { signs, classes, tips } = this.frame;
    const lines = tips.map(([name, values]) => `${name} = ${tidy(values[i], 4)}`);
    const text = [`Example ${i}, ${classes[signs[i] > 0 ? 1 : 0]}`, ...lines].join("\n");
    this.corner = this.mainPlot.emptiestCorner(node, lines.length + 1, this.drag && this.corner);
    set(this.tip, { text, style: this.mainPlot.cornerStyle(this.corner) });
  }
}

// Python displays a still just before the lab, for saved notebooks. Its PNG says what it is.
function hideStill(el) {
  for (let node = el, depth = 0; node && depth < 12; node = node.parentElement, depth++) {
    const image = node.previousElementSibling?.querySelector("img[src^='data:image/png;base64,']");
    if (image && atob(image.src.slice(22, 222)).includes("marginlab still")) {
      node.previousElementSibling.style.display = "none";
      return;
    }
    if (node.matches(".jp-OutputArea-child")) return;
  }
}

export default {
  render({ model, el }) {
    const lab = new Lab(model, el);
    return () => lab.close();
  },
};
