package org.qferry.cli.control;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.qferry.cli.console.Console;
import org.qferry.cli.why.ScriptTrial;
import org.qferry.dialects.ScriptFiles;
import org.qferry.model.Bytes;
import org.qferry.model.Dialect;
import org.qferry.server.Server;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.Invocation;
import org.qferry.shims.call.Submitting;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/**
 * {@code qferry why SCRIPT} where a site has been chosen: only its server knows it as it now is.
 */
@Command(name = "why-script")
final class WhyScriptCommand implements InServer {
  @Option(names = "--dialect")
  private @Nullable Dialect dialect;

  @Parameters(paramLabel = "SCRIPT")
  private String path = "";

  @Override
  public int run(Invocation call, Server server) throws Complaint {
    Bytes name = Bytes.ofRaw(path);
    Console console =
        new Console(
            InputStream.nullInputStream(), call.out(), call.err(), call.environment(), false);
    try {
      return ScriptTrial.run(
          Submitting.script(call, Optional.of(name).filter(unused -> !path.equals("-"))),
          Optional.ofNullable(dialect),
          Submitting.context(call, server.cluster(call)),
          console);
    } catch (IOException fault) {
      console.report(List.of(ScriptFiles.unreadable(name.text(), fault)));
      return 2;
    }
  }
}
