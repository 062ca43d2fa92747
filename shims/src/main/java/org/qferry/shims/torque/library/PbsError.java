package org.qferry.shims.torque.library;

import org.qferry.shims.call.Complaint;
import org.qferry.shims.library.LibraryError;
import org.qferry.shims.library.NestedCommand;

/** The numbers of {@code pbs_error.h} that the library's own checks give. */
enum PbsError {
  UNKNOWN_JOB(15001),
  UNDEFINED_ATTRIBUTE(15002),
  INVALID_REQUEST(15004),
  BAD_VALUE(15016),
  NOT_SUPPORTED(15031),
  BAD_SCRIPT(15044),
  UNKNOWN_NODE(15064);

  private static final int FIRST = 15000;
  private final int code;

  PbsError(int code) {
    this.code = code;
  }

  LibraryError saying(String text) {
    return new LibraryError(code, text);
  }

  /**
   * A command exits with the server's number modulo 256. Lower statuses are for its own objections.
   */
  static LibraryError of(Complaint complaint) {
    int offset = complaint.status() - FIRST % 256;
    String cause = NestedCommand.cause(complaint);
    return offset > 0 ? new LibraryError(FIRST + offset, cause) : BAD_VALUE.saying(cause);
  }
}
