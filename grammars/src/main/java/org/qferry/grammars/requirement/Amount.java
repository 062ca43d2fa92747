package org.qferry.grammars.requirement;

import java.util.Optional;

/**
 * One entry of {@code rusage[]} or {@code span[]}, such as {@code mem=4GB/host}.
 *
 * @param start a byte offset into the section's body
 */
public record Amount(String name, String value, Optional<String> per, int start) {
  @Override
  public String toString() {
    return name + "=" + value + per.map(unit -> "/" + unit).orElse("");
  }
}
