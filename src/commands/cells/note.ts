import {tableOf} from '../columns.ts';
import type {CellCommand} from '../command.ts';

export const note: CellCommand = {
  name: '#',
  subject: 'words',
  clauses: [],
  what: 'text',
  summary: 'a note',
  examples: ['# The spike is a bad shard, not the learning rate.'],
  show: ({words}) => ({
    table: tableOf(words, [{key: 'text', value: word => word.text}], {empty: ''}),
    picture: {kind: 'prose', paragraphs: []},
  }),
};
