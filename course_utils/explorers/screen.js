// Shows an explorer's frames, and never lets an old one pass for the controls' present values.
// A state is a list with the position of each control.

const BATCH = 3; // frames asked for at a time
const MOST_FRAMES = 600; // kept in memory; more than the stops of any explorer's controls together
const REST = 200; // milliseconds without a move, after which the controls are at rest
const PATIENCE = 1000; // milliseconds that the picture may lag before it fades
const WAITING = "Waiting for the kernel. If this stays, choose Kernel > Reconnect to Kernel.";
const STOPPED =
  "The kernel has stopped or restarted. For the controls, click this cell, choose " +
  "Run > Run All Above Selected Cell, and then run the cell.";

const keyOf = (state) => state.map((position) => Math.round(position * 1e9)).join();

function stopsOf({ control, trait }) {
  const [low, high, step] =
    trait === "index"
      ? [0, control.get("_options_labels").length - 1, 1]
      : ["min", "max", "step"].map((name) => control.get(name));
  return Array.from({ length: Math.round((high - low) / step) + 1 }, (_, k) => low + k * step);
}

async function render({ model, el }) {
  el.classList.add("course-screen");
  el.innerHTML =
    '<img><p class="report" aria-live="polite"></p><p class="notice" role="status"></p>';
  const [picture, report, notice] = el.children;
  picture.alt = model.get("alt");

  const manager = model.widget_manager;
  const kernel = manager.kernel; // JupyterLab and Notebook have one; other editors may not
  const inputs = await Promise.all(
    model.get("inputs").map(async ([id, trait]) => ({ control: await manager.get_model(id), trait })),
  );
  const frames = new Map();
  const asked = new Set();
  let isInView = false;
  let active = 0; // the control that moved last
  let shown, restTimer, lagTimer;

  const present = () => inputs.map(({ control, trait }) => control.get(trait));
  const isConnected = () => !kernel || kernel.connectionStatus === "connected";

  // The states that control k can reach by itself, nearest first.
  function track(k) {
    const now = present();
    const stops = stopsOf(inputs[k]).sort((a, b) => Math.abs(a - now[k]) - Math.abs(b - now[k]));
    return [now, ...stops.map((stop) => now.with(k, stop))];
  }

  function show() {
    const nearest = track(active).map(keyOf).find((key) => frames.has(key));
    if (nearest && nearest !== shown) {
      shown = nearest;
      picture.src = frames.get(shown).source;
      report.textContent = frames.get(shown).report;
    }
    if (nearest === keyOf(present())) {
      lagTimer = clearTimeout(lagTimer);
      say("");
    } else {
      lagTimer ??= setTimeout(() => say(WAITING), PATIENCE);
    }
  }

  function ask() {
    if (asked.size > 1 || !isConnected()) return;
    const ahead = isInView && !restTimer ? inputs.flatMap((_, k) => track(k)) : [];
    const missing = [];
    for (const state of [present(), ...ahead]) {
      if (missing.length === BATCH || frames.has(keyOf(state)) || asked.has(keyOf(state))) continue;
      asked.add(keyOf(state));
      missing.push(state);
    }
    if (missing.length) model.send(missing);
  }

  function update() {
    show();
    ask();
  }

  function receive(frame) {
    if (frames.size >= MOST_FRAMES) frames.delete(frames.keys().next().value);
    frames.set(keyOf(frame.positions), frame);
    asked.delete(keyOf(frame.positions));
    lagTimer = clearTimeout(lagTimer);
    update();
  }

  function say(text) {
    el.classList.toggle("stale", text !== "");
    if (notice.textContent !== text) notice.textContent = text;
  }

  function tellKernel() {
    for (const { control, trait } of inputs) {
      control.send_sync_message({ [trait]: control.get(trait) });
    }
  }

  function afterRest() {
    clearTimeout(restTimer);
    restTimer = setTimeout(() => {
      restTimer = undefined;
      tellKernel();
      ask();
    }, REST);
  }

  function onMove(moved) {
    active = inputs.findIndex(({ control }) => control === moved);
    afterRest();
    update();
  }

  const viewport = new IntersectionObserver((changes) => {
    isInView = changes.at(-1).isIntersecting;
    if (isInView) afterRest();
  });

  function onConnection() {
    if (!isConnected()) return;
    asked.clear(); // the answers may have been lost
    tellKernel();
    update();
  }

  function onStatus(_, status) {
    if (["restarting", "autorestarting", "terminating", "dead"].includes(status)) stop();
  }

  function stop() {
    stopListening();
    el.classList.add("stopped");
    report.textContent = "";
    say(STOPPED);
  }

  function listen(on, connect) {
    model[on]("change:frame", onFrame);
    model[on]("msg:custom", receive);
    for (const { control, trait } of inputs) control[on](`change:${trait}`, onMove);
    kernel?.connectionStatusChanged[connect](onConnection);
    kernel?.statusChanged[connect](onStatus);
    kernel?.disposed[connect](stop);
  }

  function stopListening() {
    [restTimer, lagTimer].forEach(clearTimeout);
    viewport.disconnect();
    listen("off", "disconnect");
  }

  const onFrame = () => receive(model.get("frame"));
  if (kernel?.isDisposed || inputs.some(({ control }) => !control.comm_live)) {
    picture.src = model.get("frame").source;
    return stop();
  }
  // A control's own messages wait for each other, and for ever if one is lost.
  for (const { control } of inputs) control.save_changes = () => {};
  viewport.observe(el);
  listen("on", "connect");
  onFrame();
  return stopListening;
}

export default { render };
