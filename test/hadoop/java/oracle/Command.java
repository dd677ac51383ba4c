package oracle;

/** A request, whose fields Gson fills from the JSON line. What run() returns is the answer. */
interface Command {
  Object run() throws Exception;
}
