// The page that `overlap show --html` writes. Text from the trace is never parsed as HTML.
'use strict';
/* global NAME_WIDTH, byId, drawTimeline, htmlElement, svgElement, timeText */

/**
 * @typedef {Bar & {label: string, details: string, site: number, why: string,
 *                  critical: boolean}} Command
 * @typedef {{label: string, line: number, first: number, text: string[]}} Site
 * @typedef {{kind: string, severity: string, message: string, bars: number[],
 *            sites: number[]}} Finding
 *
 * @typedef {object} TraceReport
 * @property {string} origin
 * @property {number} elapsed
 * @property {string} by
 * @property {Record<'start' | 'length' | 'number' | 'caption' | 'site', number[]> &
 *            Record<'activity' | 'kind' | 'why', string[]>} bars a list for each field
 * @property {string[]} captions
 * @property {number[]} critical
 * @property {Record<string, {name: string, mixed: boolean, bars: number[]}[]>} rows
 * @property {[number, number][]} arrows
 * @property {Finding[]} findings
 * @property {Record<number, Site | undefined>} sites
 */

(() => {
  const MOST_ARROWS = 400;
  const SHORTEST_RANGE = 20;

  /** @type {TraceReport} */
  const report = JSON.parse(byId('report').textContent || '');
  const critical = new Set(report.critical);
  /** @type {Command[]} */
  const bars = report.bars.start.map((start, index) => {
    const {length, activity, kind, number, caption, site, why} = report.bars;
    return {
      start,
      end: start + length[index],
      activity: activity[index],
      number: number[index],
      label: kind[index] ? `${kind[index]} ${number[index]}` : 'host work',
      details: report.captions[caption[index]],
      site: site[index],
      why: why[index],
      critical: critical.has(index),
    };
  });
  const svg = byId('timeline');
  const inTimeOrder = [...bars].sort((a, b) => a.start - b.start);
  let range = {from: 0, to: report.elapsed};
  /** @type {Command[]} */
  let selected = [];
  /** @type {Map<Bar, Drawn>} */
  let drawn = new Map();

  function draw() {
    const rows = report.rows[byId('by').value].map(
      (row) => ({...row, bars: row.bars.map((index) => bars[index])}));
    drawn = drawTimeline(svg, rows, range, {pitch: 44, always: selected});
    for (const [bar, {shape}] of drawn) {
      const command = /** @type {Command} */ (bar);
      if (byId('critical').checked) shape.classList.add(command.critical ? 'critical' : 'aside');
      if (selected.includes(command)) shape.classList.add('selected');
    }
    if (byId('arrows').checked) drawArrows();
  }

  function drawArrows() {
    const visible = report.arrows.filter((ends) => ends.every((i) => drawn.has(bars[i])));
    for (const ends of visible) {
      const chosen = ends.some((index) => selected.includes(bars[index]));
      const [from, to] = ends.map((index) => drawn.get(bars[index]));
      if (!from || !to || (visible.length > MOST_ARROWS && !chosen)) continue;
      const way = to.middle < from.middle ? -1 : 1;
      const [x0, y0] = [Math.max(from.left, from.right - 4), from.middle + 8 * way];
      const [x1, y1] = [Math.min(to.right, to.left + 4), to.middle - 11 * way];
      const curve = `M${x0} ${y0}C${x0} ${y0 + 16 * way} ${x1} ${y1 - 16 * way} ${x1} ${y1}`;
      const head = `m-3 ${-5 * way}l3 ${5 * way}l3 ${-5 * way}`;
      svgElement(svg, 'path', {class: chosen ? 'arrow chosen' : 'arrow', d: curve + head});
    }
  }

  /**
   * @param {number} from
   * @param {number} length
   */
  function showRange(from, length) {
    const kept = Math.min(report.elapsed, Math.max(SHORTEST_RANGE, length));
    const start = Math.max(0, Math.min(from, report.elapsed - kept));
    range = {from: start, to: start + kept};
    draw();
  }

  /**
   * @param {number} factor below 1 to move closer
   * @param {number} pivot the share of the width that stays in place
   */
  function zoom(factor, pivot = 0.5) {
    const length = range.to - range.from;
    showRange(range.from + pivot * length * (1 - factor), length * factor);
  }

  /** @param {number} share of the width */
  function pan(share) {
    const length = range.to - range.from;
    showRange(range.from + share * length, length);
  }

  /** @param {Site | undefined} site */
  function showSource(site) {
    const source = byId('source');
    source.replaceChildren();
    if (!site) return;
    site.text.forEach((text, index) => {
      const line = site.first + index;
      const here = line === site.line;
      const margin = (here ? '>' : ' ') + `${line}`.padStart(4);
      htmlElement(source, 'div', `${margin}  ${text}`).classList.toggle('here', here);
    });
    if (site.text.length > 0) return;
    htmlElement(source, 'div', `${site.label}: the source file was not found`);
  }

  /**
   * @param {Command[]} commands
   * @param {number} siteKey
   */
  function select(commands, siteKey) {
    selected = commands;
    for (const item of byId('findings').children) item.removeAttribute('aria-current');
    byId('selected').replaceChildren();
    for (const command of commands) {
      const site = report.sites[command.site];
      const line = htmlElement(byId('selected'), 'p');
      htmlElement(line, 'b', command.label + (site && site.label ? ` (${site.label})` : ''));
      line.append(`: ${command.details}. It ran from ${timeText(command.start)}` +
                  ` for ${timeText(command.end - command.start)}.` +
                  (command.why ? ` It ${command.why}.` : ''));
    }
    showSource(report.sites[siteKey]);
    draw();
  }

  /** @param {Command[]} commands */
  function bringIntoView(commands) {
    if (commands.length === 0) return;
    const from = Math.min(...commands.map((command) => command.start));
    const length = Math.max(...commands.map((command) => command.end)) - from;
    showRange(from - length, 3 * length);
  }

  /** @param {number} step */
  function selectNeighbour(step) {
    const command = inTimeOrder[Math.max(0, inTimeOrder.indexOf(selected[0]) + step)];
    if (!command) return;
    if (command.start < range.from || command.end > range.to) bringIntoView([command]);
    select([command], command.site);
  }

  /** @param {Finding} finding */
  function listFinding(finding) {
    const item = htmlElement(byId('findings'), 'li');
    item.className = finding.severity;
    htmlElement(item, 'b', `${finding.kind} (${finding.severity})`);
    htmlElement(item, 'p', finding.message);
    const commands = finding.bars.map((index) => bars[index]);
    const siteKeys = [...new Set(finding.sites)].filter((key) => report.sites[key]);
    if (siteKeys.length === 0 && commands.length === 0) return;
    // The buttons choose a source line, and let a keyboard reach the finding.
    /** @type {(EventTarget | null)[]} */
    const buttons = (siteKeys.length === 0 ? [-1] : siteKeys).map((key) => {
      const site = report.sites[key];
      return htmlElement(item, 'button', (site && site.label) || 'Show');
    });
    item.classList.add('clickable');
    item.onclick = ({target}) => {
      bringIntoView(commands);
      select(commands, siteKeys[Math.max(0, buttons.indexOf(target))]);
      item.setAttribute('aria-current', 'true');
    };
  }

  function listenToPointer() {
    const plotWidth = () => svg.clientWidth - NAME_WIDTH;
    /** @type {{start: number, last: number, target: EventTarget | null} | null} */
    let drag = null;
    svg.addEventListener('wheel', (event) => {
      event.preventDefault();
      const x = event.clientX - svg.getBoundingClientRect().left - NAME_WIDTH;
      if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) pan(event.deltaX / plotWidth());
      else zoom(2 ** (event.deltaY / 300), Math.max(0, x / plotWidth()));
    }, {passive: false});
    svg.onpointerdown = (event) => {
      drag = {start: event.clientX, last: event.clientX, target: event.target};
      svg.setPointerCapture(event.pointerId);
    };
    svg.onpointermove = (event) => {
      if (!drag) return;
      const moved = drag.last - event.clientX;
      drag.last = event.clientX;
      if (Math.abs(drag.last - drag.start) > 3) drag.target = null;
      if (!drag.target) pan(moved / plotWidth());
    };
    svg.onpointerup = () => {
      const hit = [...drawn].find(([, {shape}]) => drag && shape === drag.target);
      drag = null;
      if (!hit) return;
      const command = /** @type {Command} */ (hit[0]);
      select([command], command.site);
    };
    svg.onpointercancel = () => { drag = null; };
  }

  /** @type {Record<string, () => void>} */
  const keys = {
    '+': () => zoom(0.5),
    '=': () => zoom(0.5),
    '-': () => zoom(2),
    'ArrowLeft': () => pan(-0.2),
    'ArrowRight': () => pan(0.2),
    'n': () => selectNeighbour(1),
    'p': () => selectNeighbour(-1),
  };
  document.onkeydown = (event) => {
    const plain = !event.ctrlKey && !event.metaKey && !event.altKey && event.target !== byId('by');
    if (plain && event.key in keys) keys[event.key]();
  };

  byId('summary').textContent = `Elapsed time ${timeText(report.elapsed)} (${report.origin})`;
  byId('by').value = report.by;
  for (const id of ['by', 'arrows', 'critical']) byId(id).onchange = draw;
  byId('zoom-in').onclick = keys['+'];
  byId('zoom-out').onclick = keys['-'];
  byId('zoom-all').onclick = () => showRange(0, report.elapsed);
  window.onresize = draw;
  listenToPointer();
  report.findings.forEach(listFinding);
  if (report.findings.length === 0) htmlElement(byId('findings'), 'li', 'None.');
  htmlElement(byId('selected'), 'p', 'Choose a bar or a finding.');
  draw();
})();
