import { writeFileSync } from 'node:fs';
import { chart } from '../matrix/chart.js';
import { raceCommands } from '../matrix/commands.js';
import { raceLibrary } from '../matrix/library.js';
import { projectPath } from '../support/process.js';
import { type Suite, times } from '../support/table.js';

const geometricMean = (ratios: number[]) =>
  Math.exp(ratios.reduce((sum, ratio) => sum + Math.log(ratio), 0) / ratios.length);

/** The members of each group, by the names that `nameOf` gives. */
function groups<T>(all: T[], nameOf: (member: T) => string | undefined): [string, T[]][] {
  const names = new Set(all.flatMap((member) => nameOf(member) ?? []));
  return [...names].map((name) => [name, all.filter((member) => nameOf(member) === name)]);
}

const suite: Suite = async (wanted) => {
  let isWhole = true;
  const asked = (name: string) => {
    isWhole &&= wanted(name);
    return wanted(name);
  };
  const library = await raceLibrary(asked);
  const commands = await raceCommands(asked);
  const ofLibrary = library.flatMap(({ read, write }) => [read, write]);
  const ofCommands = commands.map(({ ratio }) => ratio);
  console.log('');
  for (const [name, ratios] of Object.entries({
    library: ofLibrary,
    commands: ofCommands,
    all: [...ofLibrary, ...ofCommands],
  })) {
    const lost = ratios.filter((ratio) => ratio < 1).length;
    if (ratios.length > 0)
      console.log(`${name}: geometric mean ${times(geometricMean(ratios))}, ${lost} of ${ratios.length} below 1x`);
  }
  if (!isWhole) return;
  const rows = [
    ...[...groups(library, ({ layout }) => layout), ...groups(library, ({ label }) => label)].map(
      ([label, members]) => ({
        label,
        read: geometricMean(members.map(({ read }) => read)),
        write: geometricMean(members.map(({ write }) => write)),
      }),
    ),
    ...groups(commands, ({ label }) => label).map(([label, members]) => ({
      label,
      command: geometricMean(members.map(({ ratio }) => ratio)),
    })),
  ];
  writeFileSync(
    projectPath('docs/speed.svg'),
    chart('Speed over Hadoop: geometric means by layout, data, interface and command', rows),
  );
};

export default suite;
