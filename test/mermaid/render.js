// Renders the Mermaid diagram on standard input to SVG on standard output, with no browser.
import { readFileSync } from "node:fs";
import { JSDOM } from "jsdom";

const { window } = new JSDOM("<!DOCTYPE html><body></body>", { pretendToBeVisual: true });
Object.assign(globalThis, { window, document: window.document, CSSStyleSheet: window.CSSStyleSheet });

// jsdom lays nothing out, so every text gets one size.
window.HTMLCanvasElement.prototype.getContext = () => null;
window.SVGElement.prototype.getBBox = () => ({ x: 0, y: 0, width: 80, height: 20 });
window.SVGElement.prototype.getComputedTextLength = () => 80;

const { default: mermaid } = await import("mermaid");
const { svg } = await mermaid.render("diagram", readFileSync(0, "utf8"));

// Mermaid writes HTML, and the tests read XML.
window.document.body.innerHTML = svg;
console.log(new window.XMLSerializer().serializeToString(window.document.body.firstChild));
