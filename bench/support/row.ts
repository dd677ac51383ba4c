import { BooleanWritable, DoubleWritable, IntWritable, LongWritable, named, struct, Text } from 'hadoop-seqfile';

/** The class that peers/java/StructPeer.java declares. */
export const Row = named(
  'StructPeer$Row',
  struct({ id: IntWritable, name: Text, time: LongWritable, score: DoubleWritable, active: BooleanWritable }),
);
