import type {Statement} from '../../language/syntax.ts';
import type {ActionCommand, Effect} from '../command.ts';

export const saveFile = fileCommand('save', {
  summary: 'write the notebook as text',
  details: 'Without `replace`, it writes over no file but the one that this notebook was opened from or saved to.',
  examples: ['save review.tv'],
});

export const openFile = fileCommand('open', {
  summary: 'open a saved notebook in place of this one',
  details: 'Opening never writes a file. In the explorer, undo brings back the cells that were there.',
  examples: ['open review.tv'],
});

export const exportFile = fileCommand('export', {
  summary: 'write the results as .md with charts, or as full-precision .csv or .json',
  details: 'Without `replace`, it writes over no file but one that this notebook exported.',
  examples: ['export review.md', 'export review.csv', 'export review.json'],
});

function fileCommand(
  name: 'save' | 'open' | 'export',
  rest: Pick<ActionCommand, 'summary' | 'details' | 'examples'>,
): ActionCommand {
  const act = ({words, clauses}: Statement): Effect => ({
    kind: name,
    file: words[0].text,
    replace: clauses.has('replace'),
  });
  return {name, subject: 'file', clauses: name === 'open' ? [] : ['replace'], what: 'FILE', ...rest, act};
}
