// Shows an explorer's frames, and never lets an old one pass for the controls' present values.

const PATIENCE = 1000; // milliseconds that the picture may lag before it fades
const WAITING =
  "Waiting for the kernel. If this stays, choose Kernel > Reconnect to Kernel.";
const STOPPED =
  "The kernel has stopped or restarted. For the controls, click this cell, choose " +
  "Run > Run All Above Selected Cell, and then run the cell.";

async function render({ model, el }) {
  el.classList.add("course-screen");
  el.innerHTML =
    '<img><p class="report" aria-live="polite"></p><p class="notice" role="status"></p>';
  const [picture, report, notice] = el.children;
  picture.alt = model.get("alt");

  const manager = model.widget_manager;
  const kernel = manager.kernel; // JupyterLab and Notebook have one; other editors may not
  const inputs = await Promise.all(
    model.get("inputs").map(async ([id, trait]) => [await manager.get_model(id), trait]),
  );
  let timer;

  function show() {
    picture.src = `data:image/jpeg;base64,${model.get("value")}`;
    report.textContent = model.get("report");
    clearTimeout(timer);
    timer = undefined;
    watch();
  }

  function isCurrent() {
    const positions = model.get("positions");
    return inputs.every(([control, trait], k) => control.get(trait) === positions[k]);
  }

  function say(text) {
    el.classList.toggle("stale", text !== "");
    if (notice.textContent !== text) notice.textContent = text;
  }

  function watch() {
    if (isCurrent()) return say("");
    timer ??= setTimeout(() => {
      timer = undefined;
      if (isCurrent()) return;
      say(WAITING);
      askAgain();
    }, PATIENCE);
  }

  // A control holds back each move until the kernel has answered the last. If that answer was
  // lost with the connection it would wait for ever, so its queue is emptied first.
  function askAgain() {
    if (isCurrent() || (kernel && kernel.connectionStatus !== "connected")) return;
    for (const [control, trait] of inputs) {
      Object.assign(control, { _pending_msgs: 0, _msg_buffer: null });
      control.sync("patch", control, { attrs: { [trait]: control.get(trait) } });
    }
    model.send({});
  }

  function stop() {
    stopListening();
    el.classList.add("stopped");
    report.textContent = "";
    say(STOPPED);
  }

  function onStatus(_, status) {
    if (["restarting", "autorestarting", "terminating", "dead"].includes(status)) stop();
  }

  function listen(on, connect) {
    model[on]("change:positions", show);
    for (const [control, trait] of inputs) control[on](`change:${trait}`, watch);
    kernel?.connectionStatusChanged[connect](askAgain);
    kernel?.statusChanged[connect](onStatus);
    kernel?.disposed[connect](stop);
  }

  function stopListening() {
    clearTimeout(timer);
    listen("off", "disconnect");
  }

  show();
  if (kernel?.isDisposed || inputs.some(([control]) => !control.comm_live)) stop();
  else listen("on", "connect");
  return stopListening;
}

export default { render };
