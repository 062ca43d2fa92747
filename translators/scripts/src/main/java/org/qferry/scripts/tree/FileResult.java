package org.qferry.scripts.tree;

import org.qferry.model.Bytes;
import org.qferry.scripts.common.Translation;

/**
 * What became of one file of a run.
 *
 * @param original empty if the file was not read
 */
public record FileResult(String path, Bytes original, Translation translation) {
  public boolean isChanged() {
    return translation.result().filter(result -> !result.equals(original)).isPresent();
  }
}
