package org.qferry.shims.drmaa;

import org.qferry.shims.library.LibraryError;

/** The numbers of {@code drmaa.h} that the server gives. */
enum DrmaaError {
  INTERNAL(1),
  NOT_AUTHORIZED(3),
  INVALID_ARGUMENT(4),
  INVALID_FORMAT(13),
  INVALID_VALUE(14),
  TRY_LATER(16),
  DENIED(17),
  INVALID_JOB(18),
  CANNOT_RESUME(19),
  CANNOT_SUSPEND(20),
  CANNOT_HOLD(21),
  CANNOT_RELEASE(22);

  private final int code;

  DrmaaError(int code) {
    this.code = code;
  }

  LibraryError saying(String text) {
    return new LibraryError(code, text);
  }
}
