package org.qferry.server;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.qferry.model.Bytes;
import org.qferry.server.protocol.RemoteInvocation;
import org.qferry.server.protocol.Resumption;
import org.qferry.shims.call.Invocation;

/**
 * What a server does about a call from another build. Builds have no order, so it goes by who
 * calls: jobs, logins and waiting commands from before an upgrade still have the old build on PATH,
 * and must not bring it back.
 */
record UpgradePolicy(Installation installation, String buildId, boolean shared) {
  /** For a call from the account that runs the server. */
  boolean yieldsTo(Invocation call) {
    boolean isStart =
        call.command().equals("qferry") && call.arguments().equals(List.of(Bytes.of("start")));
    boolean isFromJob = call.environment().get("QFERRY_SPOOL").isPresent();
    return isReplaced() || isStart || !(shared || isFromJob || call.resumedAt().isPresent());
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
  List<Bytes> ownCommand(RemoteInvocation call) {
    List<Bytes> words = new ArrayList<>(List.of(Bytes.of(installation.launcher().toString())));
    call.resumption()
        .ifPresent(
            from -> {
              words.add(Bytes.of(Resumption.OPTION));
              words.addAll(from.fields());
            });
    words.add(Bytes.of(call.command()));
    words.addAll(call.arguments());
    return words;
  }
}
