// Buttons, boxes and sliders, as Python describes them. Each builder returns how to update its own.

function labelled(node, text, tag, attributes) {
  const label = html(node, "label");
  html(label, "span", { text });
  return html(label, tag, attributes);
}

// A box keeps what is being typed until it is sent, or abandoned with Escape.
function textBox(node, label, submit) {
  const input = labelled(node, label, "input", { type: "text", spellcheck: "false" });
  const restore = () => ([input.typing, input.value] = [false, input.shown]);
  input.oninput = () => (input.typing = true);
  input.onchange = () => input.typing && ((input.typing = false), submit(input.value));
  input.addEventListener("keydown", (event) => event.key === "Escape" && restore());
  return (text, disabled = false) => {
    Object.assign(input, { shown: text, disabled });
    if (!input.typing && input.value !== text) restore();
  };
}

function range(node, control, lab) {
  const input = html(node, "input", { type: "range", min: 0, "aria-label": control.label });
  input.go = (index) => {
    input.value = index;
    if (control.ahead) lab.link.seek(control.name, index);
    else lab.link.send(control.name, index, control.name);
  };
  input.oninput = () => input.go(input.valueAsNumber);
  input.onchange = () => lab.link.flush();
  input.update = ({ count, index, text }) => {
    set(input, { max: count - 1, "aria-valuetext": text });
    if (lab.link.idle) input.value = index;
  };
  return input;
}

const BUILDERS = {
  button(node, { name, label }, lab) {
    const button = html(node, "button", { type: "button", text: label });
    button.onclick = () => button.known["aria-disabled"] || lab.link.send(name);
    return ({ enabled }) => setEnabled(button, enabled);
  },

  toggle(node, { name, label }, lab) {
    const input = labelled(node, label, "input", { type: "checkbox" });
    input.onchange = () => lab.link.send(name, input.checked);
    return ({ value }) => lab.link.idle && (input.checked = value);
  },

  choice(node, { name, label }, lab) {
    const select = labelled(node, label, "select", { "aria-label": label });
    select.onchange = () => lab.link.send(name, select.value);
    return ({ options, value }) => {
      sync(
        select,
        options,
        (text) => text,
        (text) => html(select, "option", { text }),
        () => {},
      );
      if (lab.link.idle) select.value = value;
    };
  },

  box(node, { name, label }, lab) {
    const show = textBox(node, label, (text) => lab.link.send(name, text));
    return ({ value }) => show(value);
  },

  example(node, { name, label }, lab) {
    let editing = null; // a click on another example selects it before the box reports
    node.oninput = () => (editing = lab.selected);
    const show = textBox(node, label, (text) => lab.link.send(name, [editing, text]));
    return ({ values, column }) => {
      const i = lab.selected;
      const value = column === undefined ? values[i] : lab.frame.X[i]?.[column];
      show(
        value === undefined ? "" : tidy(value, column === undefined ? 6 : 12),
        value === undefined,
      );
    };
  },

  slider(node, control, lab) {
    html(node, "span", { class: "end", text: control.ends[0] });
    const input = range(node, control, lab);
    html(node, "span", { class: "end", text: control.ends[1] });
    return input.update;
  },

  player(node, control, lab) {
    const [back, play, step] = ["Back", "Play", "Step"].map((text) =>
      html(node, "button", { type: "button", text }),
    );
    const input = range(node, control, lab);
    const place = html(node, "span", { class: "place" });
    const last = () => Number(input.max);
    const move = (by) => {
      const to = clamp(input.valueAsNumber + by, 0, last());
      if (to !== input.valueAsNumber) input.go(to);
    };
    let timer = null;
    lab.pause = () => {
      clearInterval(timer);
      timer = null;
      set(play, { text: "Play" });
    };
    const tick = () => (input.valueAsNumber < last() ? move(Math.ceil(last() / 300)) : lab.pause());
    play.onclick = () => {
      if (timer) return lab.pause();
      move(input.valueAsNumber === last() ? -last() : 1);
      timer = setInterval(tick, clamp(12000 / last(), 40, 800));
      set(play, { text: "Pause" });
    };
    back.onclick = () => (lab.pause(), move(-1));
    step.onclick = () => (lab.pause(), move(1));
    input.onpointerdown = lab.pause;
    return (shown) => {
      input.update(shown);
      set(place, { text: shown.text });
      setEnabled(back, shown.index > 0);
      setEnabled(step, shown.index < shown.count - 1);
    };
  },
};

// A button that is really disabled would drop the focus, and the next key would go to the notebook.
function setEnabled(button, enabled) {
  set(button, { "aria-disabled": enabled ? null : "true" });
}

function drawControls(parent, controls, lab) {
  const create = (control) => {
    const node = html(parent, "span", { class: control.kind, "data-control": control.name });
    node.update = BUILDERS[control.kind](node, control, lab);
    return node;
  };
  const keyOf = (control) => `${control.name} ${control.label}`;
  sync(parent, controls, keyOf, create, (node, control) => node.update(control));
}
