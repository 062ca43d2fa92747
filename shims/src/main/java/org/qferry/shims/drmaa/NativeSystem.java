package org.qferry.shims.drmaa;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.qferry.model.Bytes;
import org.qferry.model.request.value.ArraySpec;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.library.LibraryCall;
import org.qferry.shims.library.LibraryError;

/** What differs between the two builds of the library. */
interface NativeSystem {
  /** For {@code drmaa_get_DRM_system}. */
  String name();

  /**
   * Returns the ids of the new jobs.
   *
   * @param indexes those of a bulk job
   */
  List<String> submit(LibraryCall call, JobTemplate template, Optional<ArraySpec.Range> indexes)
      throws IOException, Complaint, LibraryError;

  /** Fails for options that make sense only to someone who sits at the command. */
  static ShimCall checked(ShimCall call, String... forPeople) throws LibraryError {
    if (!call.operands().isEmpty()) {
      throw DrmaaError.INVALID_FORMAT.saying(
          "'"
              + call.operands().get(0)
              + "' in the native specification is no option of "
              + call.command());
    }
    for (String option : forPeople) {
      if (call.has(option)) {
        throw DrmaaError.INVALID_VALUE.saying("a native specification cannot have " + option);
      }
    }
    return call;
  }

  static void add(List<Bytes> words, String option, Optional<Bytes> value) {
    value.ifPresent(present -> words.addAll(List.of(Bytes.of(option), present)));
  }
}
