package org.qferry.fuzz;

import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.List;
import org.qferry.dialects.SiteReader;
import org.qferry.dialects.SiteReading;
import org.qferry.dialects.script.Context;
import org.qferry.dialects.slurm.script.SbatchReader;
import org.qferry.migration.history.History;
import org.qferry.migration.history.InferredSite;
import org.qferry.migration.history.Logs;
import org.qferry.model.Bytes;
import org.qferry.model.diagnostic.DiagnosticText;
import org.qferry.model.source.SourceFile;
import org.qferry.scripts.Translator;
import org.qferry.scripts.common.TranslateOptions;
import org.qferry.scripts.common.Translation;
import org.qferry.server.protocol.Call;
import org.qferry.server.protocol.Connection;
import org.qferry.server.protocol.PerUserLimits;
import org.qferry.sites.convert.Conversion;
import org.qferry.sites.doctor.SiteChecks;

/** What takes other people's bytes. Whatever they are, it must answer in words and not throw. */
enum Target {
  /** A job script, through every grammar of directives, and the translator. */
  SCRIPT {
    @Override
    void take(byte[] input) {
      SourceFile script = new SourceFile("job", Bytes.of(input));
      TranslateOptions choices =
          TranslateOptions.usual(ZonedDateTime.of(2030, 6, 15, 12, 0, 0, 0, ZoneOffset.UTC));
      new SbatchReader().read(script, Context.NOWHERE).diagnostics().forEach(DiagnosticText::of);
      Translation once = new Translator(choices).translate(script, path -> false);
      once.diagnostics().forEach(DiagnosticText::of);
      if (once.result().isPresent()) {
        SourceFile translated = new SourceFile("job", once.result().get());
        Translation twice = new Translator(choices).translate(translated, path -> false);
        if (!twice.result().orElse(translated.bytes()).equals(translated.bytes())) {
          throw new AssertionError("a second translation changes the script");
        }
      }
    }
  },
  /** A line with a file's name, and then the file, through doctor and convert. */
  SITE {
    @Override
    void take(byte[] input) {
      String[] parts = Bytes.of(input).raw().split("\n", 2);
      if (parts.length == 2 && parts[0].matches("\\w[\\w.-]*")) {
        SiteReading site = SiteReader.of(List.of(new SourceFile(parts[0], Bytes.ofRaw(parts[1]))));
        SiteChecks.all(site).forEach(DiagnosticText::of);
        if (site.isSite()) {
          Conversion.of(site).findings().forEach(DiagnosticText::of);
        }
      }
    }
  },
  /** An accounting log, and the site that it implies. */
  LOG {
    @Override
    void take(byte[] input) throws IOException {
      Path log = Files.write(Files.createTempFile("fuzz", ".log"), input);
      try {
        History history = Logs.read(List.of(log));
        history.problems().forEach(DiagnosticText::of);
        if (!history.jobs().isEmpty()) {
          InferredSite.of(history);
        }
      } finally {
        Files.delete(log);
      }
    }
  },
  /** What a launcher sends first. */
  CALL {
    @Override
    void take(byte[] input) throws IOException {
      try (ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
        UnixDomainSocketAddress address =
            (UnixDomainSocketAddress) server.bind(null).getLocalAddress();
        try (SocketChannel launcher = SocketChannel.open(address);
            PerUserLimits.Ticket ticket = PerUserLimits.ofThisProcess(false).admit(0);
            Connection wire = new Connection(server.accept(), ticket)) {
          launcher.write(ByteBuffer.wrap(input));
          launcher.shutdownOutput();
          Call.receive(wire);
        } catch (Connection.HungUpException notALauncher) {
          // This is the answer to garbage.
        } finally {
          Files.delete(address.getPath());
        }
      }
    }
  };

  abstract void take(byte[] input) throws IOException;
}
