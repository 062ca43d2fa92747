package org.qferry.shims.torque.library;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.qferry.model.Bytes;
import org.qferry.shims.library.LibraryCall;

/** An entry of a {@code struct attrl} or {@code struct attropl} list. */
record BatchAttribute(String name, String resource, Bytes value, int operator) {
  static List<BatchAttribute> restOf(LibraryCall call) throws IOException {
    List<BatchAttribute> list = new ArrayList<>();
    while (call.hasMore()) {
      list.add(new BatchAttribute(call.text(), call.text(), call.next(), call.number()));
    }
    return list;
  }

  /** As {@code qstat -f} names it. */
  String fullName() {
    return resource.isEmpty() ? name : name + "." + resource;
  }

  boolean isTrue() {
    return value.text().matches("(?i)y|yes|t|true|1");
  }
}
