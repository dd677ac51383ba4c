import { BytesWritable, MD5Hash, rawWritable } from './binary.js';
import { DoubleWritable, FloatWritable } from './floats.js';
import { hadoopWritables } from './hadoop/index.js';
import { ByteWritable, IntWritable, LongWritable, ShortWritable, VIntWritable, VLongWritable } from './integers.js';
import { projectWritables } from './projects.js';
import { BooleanWritable, NullWritable } from './simple.js';
import { Text, UTF8 } from './text.js';
import { type AnyWritable, checkWritable } from './writable.js';

/** Says which Writable reads each Java class. A registry never changes: `with` and `withAlias` return a new one. */
export class Registry {
  private readonly bound = new Map<AnyWritable, AnyWritable>();

  private constructor(
    private readonly types: ReadonlyMap<string, AnyWritable>,
    private readonly aliases: ReadonlyMap<string, string>,
  ) {}

  /** A registry of these Writables alone. */
  static of(...types: AnyWritable[]): Registry {
    return new Registry(new Map(), new Map()).with(...types);
  }

  /** Adds Writables, each replacing any other of its class. */
  with(...types: AnyWritable[]): Registry {
    const added = types.map((type) => [checkWritable('a registered type', type).className, type] as const);
    return new Registry(new Map([...this.types, ...added]), this.aliases);
  }

  /** Reads files that name `oldName` as if they named `className`. */
  withAlias(oldName: string, className: string): Registry {
    return new Registry(this.types, new Map([...this.aliases, [oldName, this.canonicalName(className)]]));
  }

  /** The class that a name stands for, once aliases are applied. */
  canonicalName(name: string): string {
    return this.aliases.get(name) ?? name;
  }

  get(name: string): AnyWritable | undefined {
    const type = this.types.get(this.canonicalName(name));
    if (!type?.withRegistry) return type;
    if (!this.bound.has(type)) this.bound.set(type, type.withRegistry(this));
    return this.bound.get(type);
  }

  /** Loads what `type` needs to read, and what any class that it may find here by name needs. */
  async load(type: AnyWritable): Promise<void> {
    for (const needed of type.withRegistry ? [type, ...this.types.values()] : [type]) await needed.load?.();
  }

  /** Like `get`, but an unknown class reads as its serialized bytes. */
  resolve(name: string): AnyWritable {
    return this.get(name) ?? rawWritable(name);
  }
}

/** Every built-in Writable, and the four aliases of Hadoop's `WritableName`. */
export const defaultRegistry: Registry = Registry.of(
  NullWritable,
  BooleanWritable,
  ByteWritable,
  ShortWritable,
  IntWritable,
  LongWritable,
  VIntWritable,
  VLongWritable,
  FloatWritable,
  DoubleWritable,
  Text,
  UTF8,
  BytesWritable,
  MD5Hash,
  ...hadoopWritables,
  ...projectWritables,
)
  .withAlias('null', NullWritable.className)
  .withAlias('long', LongWritable.className)
  .withAlias('UTF8', UTF8.className)
  .withAlias('MD5Hash', MD5Hash.className);
