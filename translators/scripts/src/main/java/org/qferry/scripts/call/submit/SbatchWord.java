package org.qferry.scripts.call.submit;

import org.qferry.model.Bytes;
import org.qferry.scripts.header.SbatchOption;
import org.qferry.scripts.text.Script;
import org.qferry.scripts.text.Uncertain;

/**
 * One of sbatch's arguments, before it is quoted.
 *
 * @param prefix such as {@code --time=}, which needs no quotes
 * @param value with stand-ins, and a char for each byte
 */
record SbatchWord(String prefix, String value) {
  static SbatchWord of(SbatchOption option) {
    return option.value().isEmpty()
        ? new SbatchWord(option.name(), "")
        : new SbatchWord(option.name() + "=", Bytes.of(option.value()).raw());
  }

  /** As a word of this script. */
  String in(Script script) throws Uncertain {
    return value.isEmpty() ? prefix : prefix + script.word(value);
  }

  String text() {
    return prefix + value;
  }
}
