// Prints what Mermaid's own parser makes of each diagram on standard input, as `facts_of` in facts.hpp does.
// The diagrams stand apart by form feeds, and so do the answers.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';

const { state } = await import(createRequire(import.meta.url).resolve('@mermaid-js/diagram-state'));

const named = { quot: '"', lt: '<', amp: '&', hearts: '♥' };
const shown = (text) =>
  text
    .replace(/&#(\d+);|&(\w+);/g, (all, number, name) => (number ? String.fromCodePoint(number) : (named[name] ?? all)))
    .replace(/<br\s*\/?>/g, '\\n');

function facts(text) {
  const { model, diagnostics } = state.parse(text.replaceAll('\r', ''), { config: {} });
  if (diagnostics.some((each) => each.severity === 'error')) return ['refused'];
  const states = new Map(model.states.map((each) => [each.id, each]));
  const place = (each) => (each.parent ?? '').replace(':region', '#');
  const isMarker = (each) => each.kind === 'start' || each.kind === 'end';
  const end = (id) => (isMarker(states.get(id)) ? `[*]${place(states.get(id))}` : id);
  const kinds = { choice: ' choice', fork: ' bar', join: ' bar' };
  return [
    ...model.states.filter((each) => !isMarker(each)).map((each) => `${each.id} in ${place(each)}${kinds[each.kind] ?? ''}`),
    ...model.states.flatMap((each) => each.descriptions.filter((line) => !line.startsWith('Caption')).map((line) => `${each.id}: ${shown(line)}`)),
    ...model.transitions.map((each) => `${end(each.from)} -> ${end(each.to)}: ${shown(each.label)}`),
  ];
}

process.stdout.write(readFileSync(0, 'utf8').split('\f').map((text) => facts(text).join('\n')).join('\f'));
