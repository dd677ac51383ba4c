import type { Random } from '../random.js';
import { type ClassedValue, IO } from './members.js';

export function sampleInt(random: Random): number {
  return Math.floor(random() * 2 ** 32) | 0;
}

export function sampleWord(random: Random): string {
  return Math.floor(random() * 36 ** 6).toString(36);
}

export function sampleList<T>(random: Random, item: (index: number) => T): T[] {
  return Array.from({ length: Math.floor(random() * 5) }, (_, index) => item(index));
}

/** A value of one of a few classes that every map knows. */
export function sampleMember(random: Random): ClassedValue {
  const choice = random();
  if (choice < 0.4) return { class: `${IO}Text`, value: sampleWord(random) };
  if (choice < 0.7) return { class: `${IO}IntWritable`, value: sampleInt(random) };
  if (choice < 0.9) return { class: `${IO}LongWritable`, value: BigInt(sampleInt(random)) << 31n };
  return { class: `${IO}BooleanWritable`, value: random() < 0.5 };
}
