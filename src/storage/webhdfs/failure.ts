import { type ErrorCode, SequenceFileError } from '../../errors.js';
import { isTransientStatus, type Reply, readText, TransientError } from '../remote/index.js';

const MAX_MESSAGE = 600;
const STANDBY = /StandbyException|is not supported in state (standby|observer)|ObserverRetryOnActive/;
const PASSING = /^(Retriable|SafeMode|RecoveryInProgress|NotReplicatedYet|Connect|SocketTimeout)Exception$/;

/** The server is alive, but another one is in charge, or it is no NameNode at all. */
export class WrongServer extends TransientError {}

/** Another writer holds the file's lease. */
export function isBusy(error: unknown): error is SequenceFileError {
  return hasCode(error, 'FILE_BUSY');
}

export function hasCode(error: unknown, code: ErrorCode): boolean {
  return error instanceof SequenceFileError && error.code === code;
}

/** The error that a failed reply stands for. */
export async function failureOf(reply: Reply, file: string, token: string | undefined): Promise<SequenceFileError> {
  const { status } = reply;
  const { exception, message } = remoteException(await readText(reply.body, 2 ** 20));
  const plain = (token ? message.replaceAll(token, '***') : message)
    .replace(/delegation=[^&\s]+/gi, 'delegation=***')
    .split('\n')[0]
    .slice(0, MAX_MESSAGE);
  const failure = (code: ErrorCode, reason: string) => new SequenceFileError(code, reason, { file });
  if (exception === 'FileNotFoundException') return failure('NOT_FOUND', 'no such file or directory');
  if (exception === 'FileAlreadyExistsException') return failure('ALREADY_EXISTS', plain);
  if (exception === 'AlreadyBeingCreatedException') return failure('FILE_BUSY', 'another writer has the file open');
  if (exception === 'ParentNotDirectoryException' || /\(is not a directory\)/.test(message)) {
    return failure('IO_ERROR', 'a part of the path is a file, not a directory');
  }
  if (exception === 'AccessControlException') {
    return failure('IO_ERROR', `${plain}; without Kerberos, HADOOP_USER_NAME or --hdfs-user chooses the user`);
  }
  if (STANDBY.test(`${exception} ${message}`)) return new WrongServer('the NameNode is a standby', file);
  const reason = exception ? `HDFS answered ${exception}: ${plain}` : `the server answered HTTP ${status}`;
  if (isTransientStatus(status) || PASSING.test(exception)) return new TransientError(reason, file);
  if (status === 401 || (status === 403 && !exception)) {
    return failure('IO_ERROR', `${reason}; it did not accept the ${token ? 'delegation token' : 'user or ticket'}`);
  }
  return exception ? failure('IO_ERROR', reason) : new WrongServer(`${reason}, and not as WebHDFS does`, file);
}

function remoteException(text: string): { exception: string; message: string } {
  try {
    const { exception = '', message } = JSON.parse(text).RemoteException;
    return { exception: String(exception), message: String(message ?? '') };
  } catch {
    // An HTML page may quote the request, token and all.
    return { exception: '', message: '' };
  }
}
