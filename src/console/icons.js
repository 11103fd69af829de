// Line drawings on a grid of 24, in the colour of the text around them.

const PATHS = {
  back: "M15 5l-7 7 7 7",
  ban: "M12 3a9 9 0 100 18 9 9 0 000-18zM5.7 5.7l12.6 12.6",
  calendar: "M4 6h16v14H4zM4 11h16M8 3v5M16 3v5",
  chart: "M5 20v-8M12 20V4M19 20V9",
  check: "M4.5 12.5l5 5 10-11",
  close: "M6 6l12 12M18 6L6 18",
  copy: "M9 9h11v11H9zM5 15H4V4h11v1",
  down: "M12 5v14M6 13l6 6 6-6",
  download: "M12 4v11M7 10l5 5 5-5M5 20h14",
  unlink: "M9 17H7A5 5 0 0 1 7 7h2M15 7h2a5 5 0 0 1 0 10h-2M14 3l-4 18",
  edit: "M4 20l1-5L16 4l4 4L9 19zM13 7l4 4",
  filter: "M4 7h16M7 12h10M10 17h4",
  link: "M9 15l6-6M11 6l1-1a4.9 4.9 0 017 7l-1 1M13 18l-1 1a4.9 4.9 0 01-7-7l1-1",
  lock: "M5 11h14v9H5zM8 11V8a4 4 0 018 0v3",
  pause: "M8.5 5v14M15.5 5v14",
  play: "M7 5l12 7-12 7z",
  plus: "M12 5v14M5 12h14",
  rules: "M12 21v-8L5 5M12 13l7-8M5 10V5h5M19 10V5h-5",
  search: "M11 4a7 7 0 100 14 7 7 0 000-14zM16 16l4.5 4.5",
  tag: "M4 4h8l8.5 8.5-8 8L4 12zM8.5 8.5v.01",
  trash: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
  up: "M12 19V5M6 11l6-6 6 6",
  warning: "M12 4l9.5 16h-19zM12 10v4M12 17v.01",
};

/** @typedef {keyof typeof PATHS} IconName */

/** @param {IconName} name */
export function icon(name) {
  const namespace = "http://www.w3.org/2000/svg";
  const svg = document.createElementNS(namespace, "svg");
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("class", "icon");
  svg.setAttribute("aria-hidden", "true");
  svg.appendChild(document.createElementNS(namespace, "path")).setAttribute("d", PATHS[name]);
  return svg;
}
