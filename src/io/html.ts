/** Returns the start of an HTML page that runs no script and loads no resource. `title` and `subtitle` are HTML. */
export function renderPageStart(title: string, subtitle: string, extraCss = ""): string {
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
<style>${reportStyle}${extraCss}</style>
<header>
<h1>${title}</h1>
<p>${subtitle}</p>
</header>
<main>
`;
}

export const pageEnd = "</main>\n</html>\n";

export function escapeHtml(text: string): string {
  return text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** A hue for each UMLS group. Any other group is grey. */
export const hueByGroup = {
  DISO: 5,
  ANAT: 135,
  CHEM: 215,
  PROC: 285,
  LIVB: 48,
  PHYS: 175,
  DEVI: 28,
  PHEN: 325,
  OBJC: 85,
  GEOG: 250,
};

const reportStyle = `
:root { color-scheme: light dark; --ink: #1c2128; --soft: #57606a; --paper: #fff; --rule: #d8dee4; --fill: 91%; --edge: 34% }
@media (prefers-color-scheme: dark) {
  :root { --ink: #e6edf3; --soft: #a3adb8; --paper: #14181d; --rule: #343b44; --fill: 20%; --edge: 72% }
}
body { max-width: 60rem; margin: 0 auto; padding: 1.5rem 1rem; font: 1rem/1.5 system-ui, sans-serif; color: var(--ink); background: var(--paper) }
h1 { margin: 0; font-size: 1.4rem }
h2 { margin: 0; font-size: 1.1rem; overflow-wrap: anywhere }
header p, h2 small, summary, th, td small { color: var(--soft); font-weight: normal }
article { margin-top: 1.5rem; padding-top: 1rem; border-top: 1px solid var(--rule) }
.text { white-space: pre-wrap; overflow-wrap: anywhere; line-height: 2.1 }
[data-group] { --hue: 0; --tint: 0% }
${Object.entries(hueByGroup)
  .map(([group, hue]) => `[data-group="${group}"] { --hue: ${hue}; --tint: 70% }`)
  .join("\n")}
mark { padding: .05em .25em; border-radius: .3em; color: inherit; background: hsl(var(--hue) var(--tint) var(--fill));
  box-shadow: 0 0 0 1px hsl(var(--hue) var(--tint) var(--edge) / .45); -webkit-box-decoration-break: clone; box-decoration-break: clone }
mark:has(mark) { padding-block: .25em }
mark::after { content: attr(data-group) " " attr(data-flags); margin-left: .4em; font-size: .65rem; font-weight: 600;
  white-space: nowrap; color: hsl(var(--hue) var(--tint) calc(var(--edge) * .9)) }
mark[data-flags] { background: none; box-shadow: none; border: 1px dashed hsl(var(--hue) var(--tint) var(--edge)) }
summary { cursor: pointer }
details { overflow-x: auto }
table { width: 100%; margin-top: .5rem; border-collapse: collapse; font-size: .9rem }
th, td { padding: .25rem .75rem .25rem 0; border-bottom: 1px solid var(--rule); text-align: left; vertical-align: top }
`;
