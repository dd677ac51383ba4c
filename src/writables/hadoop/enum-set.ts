import { invalidValue } from '../../errors.js';
import { string32 } from '../fields.js';
import { checkList, checkMembers } from '../shape.js';
import { UTF8 } from '../text.js';
import { defineWritable, type Writable } from '../writable.js';
import { badRecord, checkCount, IO } from './members.js';

/** The names of some constants of the Java enum `class`. `values` is null where the set itself is. */
export interface EnumSetValue {
  class: string;
  values: string[] | null;
}

/** A set of the constants of one enum, as `{ class: 'com.acme.Color', values: ['RED'] }`. */
export const EnumSetWritable: Writable<EnumSetValue> = defineWritable<EnumSetValue>({
  className: `${IO}EnumSetWritable`,
  shape: { struct: { class: 'string', values: { nullable: { list: 'string' } } } },
  read(input) {
    const count = input.readInt();
    if (count === 0 || count === -1) return { class: input.readUtf8(input.readInt()), values: count === 0 ? [] : null };
    checkCount(input, count, 4);
    const name = input.readUTF();
    const values = [input.readUTF()];
    while (values.length < count) {
      if (input.readUTF() !== name) throw badRecord('it holds constants of more than one enum');
      values.push(input.readUTF());
    }
    return { class: name, values };
  },
  write(output, set) {
    const { class: name, values } = checkMembers(set, ['class', 'values']);
    if (typeof name !== 'string' || name === '') throw invalidValue('the name of an enum class', name);
    const constants = values === null ? [] : checkList(values);
    output.writeInt(values === null ? -1 : constants.length);
    for (const constant of constants) {
      UTF8.write(output, name);
      UTF8.write(output, constant as string);
    }
    if (constants.length === 0) string32.write(output, name);
  },
  toText: ({ values }) => (values === null ? '(null)' : `[${values.join(', ')}]`),
  sample: (random) => ({
    class: 'java.util.concurrent.TimeUnit',
    values: ['SECONDS', 'MINUTES', 'HOURS', 'DAYS'].filter(() => random() < 0.5),
  }),
});
