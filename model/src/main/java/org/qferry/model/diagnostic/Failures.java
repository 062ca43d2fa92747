package org.qferry.model.diagnostic;

import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;

/** Puts an exception into words for users: the JDK's own often hold only a path. */
public final class Failures {
  private Failures() {}

  /** The file, if there is one, and the cause. */
  public static String describe(Throwable fault) {
    if (fault instanceof UncheckedIOException wrapper && wrapper.getCause() != null) {
      return describe(wrapper.getCause());
    }
    if (fault instanceof FileSystemException failure && failure.getFile() != null) {
      return failure.getFile() + ": " + cause(failure);
    }
    if (fault instanceof RuntimeException || fault instanceof Error) {
      return "internal error (" + fault + "); please report it";
    }
    return cause(fault);
  }

  /** As strerror(3) words it, without the file. */
  public static String cause(Throwable fault) {
    if (fault instanceof NoSuchFileException) {
      return "No such file or directory";
    } else if (fault instanceof AccessDeniedException) {
      return "Permission denied";
    } else if (fault instanceof FileAlreadyExistsException) {
      return "File exists";
    } else if (fault instanceof NotDirectoryException) {
      return "Not a directory";
    } else if (fault instanceof DirectoryNotEmptyException) {
      return "Directory not empty";
    }
    String reason =
        fault instanceof FileSystemException failure ? failure.getReason() : fault.getMessage();
    return reason != null ? reason : fault.getClass().getSimpleName();
  }
}
