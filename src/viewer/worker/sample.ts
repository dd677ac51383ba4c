import { encodeSequenceFile, LongWritable, Text } from '../../index.js';

const RECORDS = 20_000;
const CITIES = ['Lisbon', 'Nairobi', 'Αθήνα', 'São Paulo', 'Reykjavík', 'Kraków', 'Wellington'];
const ACTIONS = ['view', 'search', 'add-to-cart', 'checkout', 'sign-in'];

function* events() {
  for (let i = 0, time = Date.UTC(2024, 0, 1); i < RECORDS; i++, time += 1 + ((i * i) % 4001)) {
    const action = ACTIONS[(i * i + (i >> 2)) % ACTIONS.length];
    // The detail changes along the file, so that its blocks differ.
    const session = (Math.imul(i >> ((i >> 11) % 6), 0x9e3779b1) >>> 0).toString(16);
    const items = Array.from({ length: action === 'checkout' ? 1 + (i % 3) : 0 }, (_, n) => ({
      sku: `A-${(i * 7 + n) % 500}`,
      price: 4.5 + ((i + n) % 40),
    }));
    const event = { action, city: CITIES[(i * 3 + (i >> 3)) % CITIES.length], session, mobile: i % 3 === 0, items };
    yield { key: time, value: JSON.stringify(event) };
  }
}

/** Made-up shop events, as Flume would store them. */
export async function sampleFile(): Promise<File> {
  const options = {
    key: LongWritable,
    value: Text,
    codec: 'zlib',
    blockSize: 40_000,
    metadata: { source: 'made-up shop events' },
  } as const;
  return new File([await encodeSequenceFile(events(), options)], 'sample.seq');
}
