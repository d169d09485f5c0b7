// What every page needs: the sidebar, the switch between light and dark, and tables that fit.
'use strict';
/* global byId, htmlElement */

(() => {
  const here = location.pathname.split('/').pop();
  for (const link of byId('tree').querySelectorAll('a')) {
    if (link.getAttribute('href') !== here) continue;
    link.setAttribute('aria-current', 'page');
    for (const fold of byId('tree').querySelectorAll('details')) fold.open = fold.contains(link);
    byId('drawer').scrollTop = link.offsetTop - innerHeight / 2;
    if (!link.matches('li > a')) continue;
    const sections = htmlElement(/** @type {Element} */ (link.parentElement), 'ul');
    sections.className = 'sections';
    for (const heading of document.querySelectorAll('h2.section a')) {
      htmlElement(sections, 'li').append(heading.cloneNode(true));
    }
  }

  /** @param {boolean} [open] */
  function toggleMenu(open) {
    byId('menu').setAttribute('aria-expanded', `${byId('sidebar').classList.toggle('open', open)}`);
  }
  byId('menu').onclick = () => toggleMenu();
  byId('drawer').onclick = ({target}) => {
    if (target instanceof Element && target.closest('a')) toggleMenu(false);
  };

  // A line may break after the `::` of a long name, but not after the dashes of an option.
  for (const code of document.querySelectorAll('code')) {
    const text = `${code.textContent}`;
    if (text.length > 20 && text.includes('::')) {
      const parts = text.split(/(?<=::)/);
      code.replaceChildren(...parts.flatMap((part) => [part, document.createElement('wbr')]));
    } else if (text.length <= 32) {
      code.classList.add('short');
    }
  }

  // A table that is too wide gets smaller text. If that is not enough, each row becomes a list.
  function fitTables() {
    for (const table of document.querySelectorAll('table.markdownTable')) {
      const {rows, tBodies: [body]} = /** @type {HTMLTableElement} */ (table);
      const tooWide = () => body.scrollWidth > body.clientWidth + 1;
      table.classList.remove('compact', 'stacked');
      if (tooWide()) table.classList.add('compact');
      if (!tooWide()) continue;
      table.classList.replace('compact', 'stacked');
      for (const cell of table.querySelectorAll('td')) {
        cell.dataset.column = `${rows[0].cells[cell.cellIndex].textContent}`.trim();
      }
    }
  }
  fitTables();
  addEventListener('resize', fitTables);
  addEventListener('toggle', fitTables, {capture: true});

  // The words of a wide plot would be too small if it shrank to a phone's width, so it scrolls.
  addEventListener('load', () => {
    for (const picture of document.images) {
      picture.classList.toggle('wide', picture.naturalWidth > 600);
    }
  });

  const theme = /** @type {HTMLElement & {updateIcon: () => void}} */ (
    document.getElementById('theme'));
  theme.updateIcon();
  theme.onkeydown = (event) => {
    if (event.key !== 'Enter' && event.key !== ' ') return;
    event.preventDefault();
    theme.click();
  };
})();
