package org.qferry.cli.server;

import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.qferry.model.Bytes;
import org.qferry.shims.call.Invocation;

/**
 * What a server does about a call from another build. Builds have no order, so it goes by who
 * calls: jobs and logins from before an upgrade still have the old build on PATH, and must not
 * bring it back.
 */
record Succession(Installation installation, String buildId, boolean shared) {
  /** For a call from the account that runs the server. */
  boolean yieldsTo(Invocation call) {
    boolean isStart =
        call.command().equals("qferry") && call.arguments().equals(List.of(Bytes.of("start")));
    boolean isFromJob = call.environment().get("QFERRY_SPOOL").isPresent();
    return isReplaced() || isStart || !(shared || isFromJob);
  }

  /** Whether the package that this server runs from has been upgraded in place, or removed. */
  boolean isReplaced() {
    try {
      return !installation.buildId().equals(buildId);
    } catch (IOException removed) {
      return true;
    }
  }

  /** The same call, through this build's launcher. */
  List<Bytes> ownCommand(Invocation call) {
    return Stream.concat(
            Stream.of(installation.launcher().toString(), call.command()).map(Bytes::of),
            call.arguments().stream())
        .toList();
  }
}
