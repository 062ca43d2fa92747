package org.qferry.scripts.header;

import org.qferry.grammars.directive.Words;
import org.qferry.model.source.Origin;
import org.qferry.scripts.shell.Quoting;

/**
 * An option for sbatch.
 *
 * @param value empty for a flag
 * @param origin of the setting that it stands for
 */
public record SbatchOption(String name, String value, Origin origin) {
  public String asDirective() {
    return "#SBATCH " + (value.isEmpty() ? name : name + "=" + Words.quoteForSbatch(value));
  }

  public String asQuotedDirective() {
    return Words.quoteForSbatch(value).equals(value)
        ? "#SBATCH " + name + "=\"" + value + '"'
        : asDirective();
  }

  /** As one of sbatch's arguments. */
  public String asArgument() {
    return value.isEmpty() ? name : name + "=" + value;
  }

  public String asShellWord() {
    return value.isEmpty() ? name : name + "=" + Quoting.literal(value);
  }
}
