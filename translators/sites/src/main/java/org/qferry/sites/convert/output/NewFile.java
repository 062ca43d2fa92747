package org.qferry.sites.convert.output;

import org.qferry.model.Bytes;

/**
 * One file of the converted site.
 *
 * @param purpose a few words for the report
 */
public record NewFile(String name, String purpose, Bytes content, boolean isProgram) {
  public static NewFile text(String name, String purpose, CharSequence text) {
    return new NewFile(name, purpose, Bytes.of(text.toString()), false);
  }

  public static NewFile program(String name, String purpose, CharSequence text) {
    return new NewFile(name, purpose, Bytes.of(text.toString()), true);
  }
}
