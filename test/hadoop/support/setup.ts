import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { copyFile, mkdir, mkdtemp, readdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

const root = fileURLToPath(new URL('../../..', import.meta.url));
const cache = join(root, '.cache/hadoop');
const hadoopPom = join(root, 'test/hadoop/pom.xml');
const logSettings = join(root, 'test/hadoop/java/log4j.properties');
const hadoopSources = ['test/hadoop/java', 'bench/peers/java'].map((folder) => join(root, folder));

const JDK = 'a JDK of version 17 to 22';

let classpath: Promise<string> | undefined;

/** The class path of Hadoop and our Java programs. Downloads and compiles whatever is missing or out of date. */
export async function hadoopClasspath(): Promise<string> {
  classpath ??= buildClasspath(hadoopPom, hadoopSources);
  return classpath;
}

/** The class path of a pom's dependencies and of the sources in these folders, compiled against them. */
export async function buildClasspath(pom: string, sourceFolders: string[]): Promise<string> {
  await checkJdk();
  const jars = join(await cached('jars', [pom], (folder) => downloadJars(pom, folder)), '*');
  const sources = await javaSources(sourceFolders);
  const classes = await cached('classes', [pom, logSettings, ...sources], async (folder) => {
    const flags = ['--release', '17', '-encoding', 'UTF-8', '-proc:none'];
    await run('javac', [...flags, '-cp', jars, '-d', folder, ...sources], JDK);
    await copyFile(logSettings, join(folder, 'log4j.properties'));
    // Hadoop's shell insists on one.
    await writeFile(join(folder, 'core-site.xml'), '<configuration/>');
  });
  // Our classes come first, because ZStandardCodec has to shadow Hadoop's.
  return [classes, jars].join(delimiter);
}

/** Our sources need 17, and Hadoop 3.4.2 calls Subject.getSubject, which throws from 23 on. */
async function checkJdk(): Promise<void> {
  const found = (await run('javac', ['-version'], JDK)).trim();
  const major = Number(/\d+/.exec(found)?.[0]);
  if (!(major >= 17 && major <= 22)) throw new Error(`Running Hadoop needs ${JDK}, but the PATH has "${found}".`);
}

async function downloadJars(pom: string, folder: string): Promise<void> {
  const goal = 'org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies';
  const settings = [`-Dmaven.repo.local=${join(cache, 'maven')}`, `-DoutputDirectory=${folder}`];
  await run('mvn', ['--batch-mode', '--quiet', '--file', pom, goal, '-DincludeScope=runtime', ...settings], 'Maven');
}

async function javaSources(sourceFolders: string[]): Promise<string[]> {
  const sources: string[] = [];
  for (const folder of sourceFolders) {
    const names = await readdir(folder, { recursive: true });
    sources.push(...names.filter((name) => name.endsWith('.java')).map((name) => join(folder, name)));
  }
  return sources.sort();
}

/** A folder named after its inputs. It appears by a rename, so parallel test workers never see half of one. */
export async function cached(
  name: string,
  inputs: string[],
  build: (folder: string) => Promise<void>,
): Promise<string> {
  const hash = createHash('sha256');
  for (const input of inputs) hash.update(await readFile(input));
  const folder = join(cache, `${name}-${hash.digest('hex').slice(0, 12)}`);
  if (existsSync(folder)) return folder;

  await mkdir(cache, { recursive: true });
  const draft = await mkdtemp(join(cache, `.${name}-`));
  try {
    await build(draft);
    await rename(draft, folder);
  } catch (error) {
    // Another worker may have finished the same folder first.
    if (!existsSync(folder)) throw error;
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
  return folder;
}

async function run(program: string, args: string[], provider: string): Promise<string> {
  try {
    return (await promisify(execFile)(program, args, { maxBuffer: 64 << 20 })).stdout;
  } catch (cause) {
    const { code, stdout = '', stderr = '' } = cause as { code?: string | number; stdout?: string; stderr?: string };
    if (code === 'ENOENT') throw new Error(`Running Hadoop needs ${provider}, but ${program} is not on the PATH.`);
    throw new Error(`${program} failed (${code}) while setting up Hadoop:\n${stdout}${stderr}`);
  }
}
