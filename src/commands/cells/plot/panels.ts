import {type Expression, namesIn} from '../../../language/syntax.ts';
import type {Curve, Panel} from '../../../model/result.ts';
import {plainName} from '../../../model/roles.ts';
import {summarize} from '../../../model/summary.ts';

type Member = {readonly expression: Expression; readonly curves: readonly Curve[]};

/** Curves further apart than this factor would flatten each other on one axis. */
const WIDEST_RATIO = 8;

/**
 * Puts one run's expressions of one kind and size, such as `loss` and `eval_loss`, on one y axis. With several runs,
 * colours and lines are needed to tell those apart, so each expression has a panel of its own.
 */
export function panelsOf(asked: readonly Member[]): Panel[] {
  const oneRun = new Set(asked.flatMap(({curves}) => curves.map(curve => curve.owner))).size === 1;
  const panels: {kind: string; size: number; members: Member[]}[] = [];
  for (const member of asked.filter(({curves}) => curves.length > 0)) {
    const [kind, size] = [kindOf(member.expression), sizeOf(member.curves[0])];
    const panel = panels.find(
      other => oneRun && other.kind === kind && !(Math.abs(Math.log(other.size / size)) > Math.log(WIDEST_RATIO)),
    );
    if (panel) panel.members.push(member);
    else panels.push({kind, size, members: [member]});
  }
  return panels.map(({members}) => ({
    title: members.map(({expression}) => expression.text).join(', '),
    curves: members.flatMap(({curves}) => curves),
  }));
}

/** The last word of the name that is not a number or the name of a data split. */
function kindOf(expression: Expression): string {
  const name = plainName(namesIn(expression)[0]?.name ?? '').replace(/^(?:trl|tel)$/, 'loss');
  const words = name.replace(/\d+/g, '').split('_');
  return words.findLast(word => !/^(?:|train(?:ing)?|eval|val(?:id(?:ation)?)?|test|epoch|step)$/.test(word)) ?? name;
}

/** The mean without the steep start. */
function sizeOf({value}: Curve): number {
  const {sum, finite} = summarize(value, value.length >> 3);
  return Math.abs(sum / finite);
}
