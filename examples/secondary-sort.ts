// Lists each station's readings from the highest down, with no sorting in the reducer.
// Usage: seqfile run examples/secondary-sort.ts STATION_TAB_READING_TEXT... -o OUT

import { defineWritable, NullWritable, Text } from 'hadoop-seqfile';
import { defineJob, keyValueTextInput, textOutput } from 'hadoop-seqfile/mapreduce';

const Reading = defineWritable<{ station: string; degrees: number }>({
  className: 'example.Reading',
  read: (input) => ({ station: input.readText(), degrees: input.readInt() }),
  write(output, { station, degrees }) {
    output.writeText(station);
    output.writeInt(degrees);
  },
});

const byStation = (a: { station: string }, b: { station: string }) => Text.compare(a.station, b.station);

export default defineJob({
  input: keyValueTextInput(),
  shuffle: { key: Reading, value: NullWritable },
  output: textOutput({ key: Text, value: Text }),
  map: (station, degrees, emit) => emit({ station, degrees: Number.parseInt(degrees, 10) }, null),
  partition: ({ station }, _value, reducers) => (Text.hash(station) & 0x7fffffff) % reducers,
  sort: (a, b) => byStation(a, b) || b.degrees - a.degrees,
  group: byStation,
  reduce({ station }, readings, emit) {
    emit(station, Array.from(readings, () => readings.key.degrees).join(','));
  },
});
