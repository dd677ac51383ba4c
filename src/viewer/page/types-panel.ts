import type { Opened, Reading, Side } from '../model.js';
import { button, byId, element, visible } from './dom.js';

const SIDES = ['key', 'value'] as const;

/** The classes, and the fields that say how to read them. */
export class TypesPanel {
  constructor({ header }: Opened, onChange: (reading: Reading) => void) {
    const encoding = byId<HTMLSelectElement>('encoding');
    const changed = () => onChange({ key: field('key').value, value: field('value').value, encoding: encoding.value });
    encoding.value = '';
    encoding.onchange = changed;
    for (const side of SIDES) {
      const name = visible(header[`${side}Class`]);
      const split = name.lastIndexOf('.') + 1;
      byId(`${side}-class`).replaceChildren(
        element('span', 'package', name.slice(0, split)),
        element('wbr'),
        name.slice(split),
      );
      byId(`${side}-suggestions`).replaceChildren();
      field(side).value = '';
      field(side).oninput = changed;
    }
    this.showProblems({});
  }

  suggest(sides: Opened['sides']): void {
    for (const side of SIDES) {
      const { known, suggestions } = sides[side];
      const choices = suggestions.map(({ expression, note }) => {
        const label = element('span', '', element('code', '', visible(expression)), element('small', '', note));
        const choose = () => {
          field(side).value = expression;
          field(side).dispatchEvent(new Event('input'));
        };
        return button(label, choose, 'suggestion');
      });
      const advice =
        choices.length > 0
          ? 'These layouts fit its first records.'
          : 'Type its fields above, such as struct(id:long, name:text).';
      byId(`${side}-suggestions`).replaceChildren(
        ...(known ? [] : [element('p', 'hint', `This class is unknown. ${advice}`)]),
        ...choices,
      );
    }
  }

  showProblems(problems: Partial<Record<Side, string>>): void {
    for (const side of SIDES) {
      byId(`${side}-problem`).textContent = problems[side] ?? '';
      field(side).ariaInvalid = String(side in problems);
    }
  }
}

function field(side: Side): HTMLInputElement {
  return byId(`${side}-type`);
}
