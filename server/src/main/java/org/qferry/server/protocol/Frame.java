package org.qferry.server.protocol;

/** The kinds of message. On the wire: the letter, a four-byte size, and that many bytes. */
enum Frame {
  /** From the launcher, first: how it was called. */
  CALL('C'),
  /** From the launcher: the answer to a request. */
  DATA('D'),
  /** From the launcher: why a request failed, in the system's words. */
  FAILURE('F'),

  /** The command is about to run, so the launcher must not send it again. */
  ACCEPTED('A'),
  STDOUT('O'),
  STDERR('E'),
  EXIT('X'),
  /** Exit with 0, once the server has gone. */
  FAREWELL('Z'),
  /** See {@link Resumption}. Its fields, and whether the launcher may start the next server. */
  CHECKPOINT('W'),

  // Requests. Their fields are each ended by NUL.
  READ_STDIN('I'),
  READ_LINE('L'),
  READ_FILE('R'),
  KIND_OF_FILE('K'),
  RUN_PROGRAM('P'),
  READ_PROGRAM('Q'),
  OPERATION('N'),
  ATTACH('T');

  final char letter;

  Frame(char letter) {
    this.letter = letter;
  }
}
