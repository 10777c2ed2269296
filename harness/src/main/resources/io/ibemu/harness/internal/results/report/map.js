// Draws each <figure data-map>: switches in tiers, and below each leaf a cell for each of its hosts' ports.
// FabricMap.java writes the data.
(() => {
  "use strict";
  const MARGIN = 14;
  const TIER_GAP = 92;
  const SWITCH_HEIGHT = 16;
  const MAX_CELL = 16;
  const MIN_CELL = 3;
  // More lines than this are a blur, so only the hottest are drawn. Pointing at a switch shows all of its own.
  const MAX_LINES = 600;
  const LISTED_PORTS = 6;

  const channels = hex => [1, 3, 5].map(at => parseInt(hex.slice(at, at + 2), 16));
  const mix = (from, to, part) => from.map((channel, i) => channel + (to[i] - channel) * part);

  /** The nodes, each with its ends of cables, and one end of every cable. */
  function read(data) {
    const nodes = data.names.map((name, index) => ({name, tier: data.tiers[index], ends: []}));
    const cables = data.cables.map(([a, portA, loadA, waitA, b, portB, loadB, waitB], index) => {
      const near = {node: nodes[a], port: portA, load: loadA, wait: waitA};
      const far = {node: nodes[b], port: portB, load: loadB, wait: waitB, peer: near};
      near.peer = far;
      near.marked = far.marked = data.marked.includes(index);
      near.node.ends.push(near);
      far.node.ends.push(far);
      return near;
    });
    return {nodes, cables, rows: data.rows.map(row => row.map(index => nodes[index]))};
  }

  const isHost = node => node.tier < 0;

  /** Gives each switch and each host's port a box, and returns them with the height that they need. */
  function arrange({nodes, rows}, width) {
    const boxes = [];
    const inner = width - 2 * MARGIN;
    const arcs = rows.at(-1)?.some(node => node.ends.some(end => end.peer.node.tier === node.tier));
    const top = arcs ? TIER_GAP : MARGIN;
    rows.forEach((row, tier) => row.forEach((node, place) => {
      const slot = inner / row.length;
      const w = Math.min(96, slot > 4 ? slot * 0.86 : slot);
      const y = top + (rows.length - 1 - tier) * TIER_GAP;
      node.box = {x: MARGIN + slot * (place + 0.5) - w / 2, y, w, h: SWITCH_HEIGHT, node, ends: node.ends};
      boxes.push(node.box);
    }));
    const groups = (rows[0] ?? []).map(leaf => leaf.ends.filter(end => isHost(end.peer.node)).map(end => end.peer));
    const backToBack = nodes.filter(isHost).flatMap(node => node.ends.filter(end => isHost(end.peer.node)));
    const most = Math.max(1, ...groups.map(group => group.length));
    let bottom = top + Math.max(0, rows.length - 1) * TIER_GAP + SWITCH_HEIGHT + 5;
    const fill = (ends, middle, room, y) => {
      const columns = Math.max(1, Math.min(ends.length, Math.floor(room / MIN_CELL), Math.ceil(Math.max(room / MAX_CELL, most / 24))));
      const w = Math.min(MAX_CELL, room / columns);
      const h = Math.max(w, 7);
      ends.forEach((end, i) => {
        const x = middle + (i % columns - columns / 2) * w;
        end.box = {x, y: y + Math.floor(i / columns) * h, w: w > 5 ? w - 1 : w, h: h - 1, node: end.node, ends: [end, end.peer]};
        boxes.push(end.box);
        bottom = Math.max(bottom, end.box.y + h);
      });
    };
    const y = bottom;
    const slot = inner / groups.length;
    groups.forEach((group, place) => fill(group, MARGIN + slot * (place + 0.5), slot > 4 ? slot * 0.86 : slot, y));
    fill(backToBack, width / 2, inner, bottom);
    return {boxes, height: bottom + MARGIN};
  }

  function show(element) {
    const fabric = read(JSON.parse(element.dataset.map));
    const canvas = element.querySelector("canvas");
    const tip = element.querySelector("output");
    const pen = canvas.getContext("2d");
    const [idle, load, wait] = ["idle", "load", "wait"].map(name => channels(themeColour(name)));
    const trunks = fabric.cables.filter(end => !isHost(end.node) && !isHost(end.peer.node));
    let layout, view, lines, pointed;

    const heat = end => ({both: Math.max(end.load, end.wait), load: end.load, wait: end.wait})[view];
    const hottest = ends => ends.reduce((best, end) => heat(end) > heat(best) ? end : best, ends[0] ?? {load: 0, wait: 0});
    const cableHeat = end => Math.max(heat(end), heat(end.peer));

    /** Together, a link is coloured by whichever it did longer: sending, or waiting. */
    function colour(end) {
      const waits = view === "wait" || (view === "both" && end.wait > end.load);
      return `rgb(${mix(idle, waits ? wait : load, heat(end) / 100).map(Math.round)})`;
    }

    function trace(end) {
      const [a, b] = [end.node.box, end.peer.node.box].sort((p, q) => p.y - q.y);
      const [ax, bx] = [a.x + a.w / 2, b.x + b.w / 2];
      pen.beginPath();
      pen.moveTo(bx, b.y);
      if (a.y === b.y) {
        pen.quadraticCurveTo((ax + bx) / 2, a.y - Math.min(TIER_GAP * 1.6, 24 + Math.abs(ax - bx) / 4), ax, a.y);
      } else {
        pen.lineTo(ax, a.y + a.h);
      }
    }

    function drawLines(ends, crowded) {
      for (const end of ends) {
        const part = cableHeat(end) / 100;
        pen.strokeStyle = colour(hottest([end, end.peer]));
        pen.lineWidth = crowded ? 0.4 + 0.8 * part : 1 + 2 * part;
        pen.globalAlpha = crowded ? 0.25 + 0.5 * part : 1;
        trace(end);
        pen.stroke();
      }
      pen.globalAlpha = 1;
    }

    function drawBox(box) {
      const end = hottest(box.ends);
      pen.fillStyle = colour(end);
      pen.fillRect(box.x, box.y, box.w, box.h);
      const label = box.node.name.replace(/^MF0;(.*):.*/, "$1");
      if (!isHost(box.node) && pen.measureText(label).width < box.w - 4) {
        pen.fillStyle = themeColour(heat(end) > 55 ? "card" : "ink");
        pen.fillText(label, box.x + box.w / 2, box.y + box.h - 4);
      }
    }

    function drawMark(end) {
      const cell = end.box ?? end.peer.box;
      pen.strokeStyle = themeColour("mark");
      pen.lineWidth = 2;
      if (!cell) {
        trace(end);
        pen.stroke();
      }
      for (const box of cell ? [cell] : [end.node.box, end.peer.node.box]) {
        pen.beginPath();
        pen.arc(box.x + box.w / 2, box.y + box.h / 2, 12, 0, 2 * Math.PI);
        pen.stroke();
      }
    }

    function draw() {
      pen.clearRect(0, 0, canvas.width, canvas.height);
      const own = pointed && !isHost(pointed.node) && pointed.ends.filter(end => !isHost(end.peer.node));
      drawLines(own || lines, !own && lines.length > 200);
      layout.boxes.forEach(drawBox);
      fabric.cables.filter(end => end.marked).forEach(drawMark);
    }

    function refresh() {
      view = element.querySelector(":checked").value;
      lines = trunks.sort((a, b) => cableHeat(a) - cableHeat(b)).slice(-MAX_LINES);
      const width = canvas.clientWidth;
      layout = arrange(fabric, width);
      canvas.width = width * devicePixelRatio;
      canvas.height = layout.height * devicePixelRatio;
      pen.scale(devicePixelRatio, devicePixelRatio);
      pen.font = "11px system-ui, sans-serif";
      pen.textAlign = "center";
      draw();
    }

    function describe(box) {
      const line = end => `${end.node.name}[${end.port}] -> ${end.peer.node.name}[${end.peer.port}]: sending ${end.load}%, waiting ${end.wait}%`;
      return [...box.ends].sort((a, b) => heat(b) - heat(a)).slice(0, LISTED_PORTS).map(line).join("\n") || box.node.name;
    }

    function point({offsetX: x, offsetY: y}) {
      const box = layout.boxes.find(box => x >= box.x && x <= box.x + box.w + 1 && y >= box.y && y <= box.y + box.h + 1);
      if (box !== pointed) {
        pointed = box;
        draw();
      }
      tip.hidden = !box;
      if (box) {
        tip.textContent = describe(box);
        tip.style.left = Math.max(0, Math.min(x, element.clientWidth - tip.offsetWidth)) + "px";
        tip.style.top = canvas.offsetTop + y + 22 + "px";
      }
    }

    canvas.addEventListener("pointermove", point);
    canvas.addEventListener("pointerleave", () => point({offsetX: -1, offsetY: -1}));
    element.addEventListener("change", refresh);
    addEventListener("resize", refresh);
    refresh();
  }

  document.querySelectorAll("[data-map]").forEach(show);
})();
