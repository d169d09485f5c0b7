// Finds the sections that hold every word typed. The build writes search_index.js.
'use strict';
/* global byId, htmlElement, searchIndex */

(() => {
  const MOST_RESULTS = 30;
  const input = byId('search');
  const results = byId('results');

  /**
   * A word counts most in a title, and more the more often the text has it.
   * @param {SearchEntry} entry
   * @param {string[]} words
   */
  function score(entry, words) {
    const phrase = words.join(' ');
    const text = entry.text.toLowerCase();
    const scores = words.map((word) =>
      (entry.page.toLowerCase().includes(word) ? (entry.heading ? 2 : 20) : 0) +
      (entry.heading.toLowerCase().includes(word) ? 10 : 0) +
      Math.min(5, text.split(word).length - 1));
    if (scores.includes(0)) return 0;
    return scores.reduce((sum, one) => sum + one, text.includes(phrase) ? 5 : 0);
  }

  /**
   * @param {SearchEntry} entry
   * @param {string} word
   */
  function list(entry, word) {
    const link = htmlElement(htmlElement(results, 'li'), 'a');
    link.setAttribute('href', entry.address);
    htmlElement(link, 'b', entry.heading ? `${entry.page} \u203a ${entry.heading}` : entry.page);
    const text = entry.text.replace(/\s*\|[\s|]*/g, ' \u00b7 '); // A table's rules.
    const at = text.toLowerCase().indexOf(word);
    const end = at < 0 ? 0 : at + word.length;
    if (at >= 0) {
      const before = text.slice(Math.max(0, at - 40), at);
      htmlElement(link, 'span', at > 40 ? before.replace(/^\S*/, '\u2026') : before);
      htmlElement(link, 'mark', text.slice(at, end));
    }
    htmlElement(link, 'span', text.slice(end, end + 70).replace(/\s\S*$/, ' \u2026'));
  }

  input.oninput = () => {
    const words = input.value.toLowerCase().split(/\s+/).filter((word) => word);
    results.replaceChildren();
    results.hidden = words.length === 0;
    byId('tree').hidden = !results.hidden;
    if (results.hidden) return;
    const found = searchIndex.map((entry) => ({entry, points: score(entry, words)}))
      .filter(({points}) => points > 0)
      .sort((a, b) => b.points - a.points);
    for (const {entry} of found.slice(0, MOST_RESULTS)) list(entry, words[0]);
    if (found.length === 0) htmlElement(results, 'li', 'No section has all these words.');
  };

  input.onkeydown = (event) => {
    const best = results.querySelector('a');
    if (event.key === 'Enter' && best) best.click();
  };

  document.addEventListener('keydown', (event) => {
    if (event.key !== '/' || event.target === input) return;
    event.preventDefault();
    input.focus();
  });
})();
