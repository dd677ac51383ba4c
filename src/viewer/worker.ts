import { expose } from 'comlink';
import { Session } from './worker/session.js';

expose(new Session());
