import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { hadoopClasspath } from './setup.js';

/** An exception that Hadoop threw. */
export class HadoopError extends Error {
  override readonly name = 'HadoopError';
  /** The Java class name, such as `java.io.EOFException`. */
  readonly exception: string;

  constructor(exception: string, message: string | null) {
    super(message === null ? exception : `${exception}: ${message}`);
    this.exception = exception;
  }
}

interface Answer {
  result: unknown;
  error: { exception: string; message: string | null } | null;
}

export interface Connection {
  call<Result>(command: string, request?: object): Promise<Result>;
  close(): Promise<void>;
}

/** Starts the Java program. It answers in order, so calls may overlap. */
export async function connect(): Promise<Connection> {
  const java = spawn('java', ['-XX:+UseSerialGC', '-cp', await hadoopClasspath(), 'oracle.Oracle'], {
    // The locale decides how the JVM encodes file names.
    env: { ...process.env, LC_ALL: 'C.UTF-8' },
  });
  let log = '';
  const note = (text: unknown) => {
    log += text;
  };
  java.stderr.setEncoding('utf8').on('data', note);
  java.stdin.on('error', note);
  java.on('error', note);
  const closed = new Promise<void>((resolve) => java.on('close', () => resolve()));
  const answers = createInterface({ input: java.stdout })[Symbol.asyncIterator]();

  return {
    async call<Result>(command: string, request: object = {}) {
      java.stdin.write(`${JSON.stringify({ ...request, command })}\n`);
      const line = await answers.next();
      if (line.done) {
        await closed;
        throw new Error(`Hadoop's process ended without answering "${command}".\n${log}`);
      }
      const { result, error } = JSON.parse(line.value) as Answer;
      if (error) throw new HadoopError(error.exception, error.message);
      return result as Result;
    },
    close() {
      java.kill();
      return closed;
    },
  };
}
