package org.qferry.sites.convert.output;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;

/** The parts of the new files that are the same for every site. */
public final class Templates {
  private Templates() {}

  public static String text(String name) {
    try (InputStream text = requireNonNull(Templates.class.getResourceAsStream(name))) {
      return new String(text.readAllBytes(), UTF_8);
    } catch (IOException fault) {
      throw new UncheckedIOException(fault);
    }
  }

  /** One bash script of a folder's parts. The first line of each is for ShellCheck alone. */
  public static String script(String folder, List<String> parts) {
    return parts.stream()
        .map(part -> text(folder + "/" + part + ".sh"))
        .map(text -> text.substring(text.indexOf('\n') + 1))
        .collect(joining("\n", "#!/bin/bash\n", ""));
  }
}
