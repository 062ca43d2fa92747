package org.qferry.slurm.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.qferry.cluster.Caller;
import org.qferry.model.Bytes;
import org.qferry.model.Environment;
import org.qferry.model.user.Account;

/**
 * This process, as the caller of Slurm's commands. It keeps no job records, so it writes no file.
 */
public final class LocalCaller implements Caller {
  private static final Account ROOT =
      new Account("root", 0, "root", 0, List.of("root"), "/", "/bin/sh");

  private final Environment environment;
  private final ExecutorService streams =
      Executors.newCachedThreadPool(
          task -> {
            Thread thread = new Thread(task);
            thread.setDaemon(true);
            return thread;
          });

  /** Fails unless this process is root's. */
  public LocalCaller(Environment environment) throws IOException {
    if (!Files.getAttribute(Path.of("/proc/self"), "unix:uid").equals(0)) {
      throw new IOException("this must be run as root, since it calls Slurm for other accounts");
    }
    this.environment = environment;
  }

  @Override
  public Account account() {
    return ROOT;
  }

  @Override
  public Environment environment() {
    return environment;
  }

  /** Runs it in the root directory, which every user may enter. */
  @Override
  public Result run(List<Bytes> arguments, Environment variables, Bytes input, Duration limit)
      throws IOException {
    Process process =
        builder(arguments.stream().map(Bytes::text).toList(), variables)
            .directory(new File("/"))
            .start();
    CompletableFuture<String> out = text(process.getInputStream());
    CompletableFuture<String> err = text(process.getErrorStream());
    streams.execute(() -> write(input, process.getOutputStream()));
    try {
      if (process.waitFor(limit.toMillis(), TimeUnit.MILLISECONDS)) {
        return new Result(process.exitValue(), out.join(), err.join());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    process.destroyForcibly();
    return new Result(Result.OUT_OF_TIME, "", "");
  }

  /** What one of the system's programs prints, whatever its status. */
  public String output(String... words) throws IOException {
    return runAs(ROOT, Stream.of(words).map(Bytes::of).toList(), Duration.ofMinutes(2)).stdout();
  }

  /** For a program that is to have these variables and no others. */
  public static ProcessBuilder builder(List<String> command, Environment variables) {
    ProcessBuilder builder = new ProcessBuilder(command);
    builder.environment().clear();
    for (Bytes entry : variables.entries()) {
      String[] pair = entry.text().split("=", 2);
      builder.environment().put(pair[0], pair[1]);
    }
    return builder;
  }

  private static void write(Bytes input, OutputStream stream) {
    try (stream) {
      stream.write(input.toArray());
    } catch (IOException e) {
      // The program has ended without reading it, as sbatch does for a bad option. Its own words
      // say why.
    }
  }

  private CompletableFuture<String> text(InputStream stream) {
    return CompletableFuture.supplyAsync(
        () -> {
          try (stream) {
            return new String(stream.readAllBytes(), UTF_8);
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        },
        streams);
  }

  @Override
  public void show(Bytes text) {
    throw new UnsupportedOperationException();
  }

  @Override
  public void warn(String text) {
    throw new UnsupportedOperationException();
  }

  @Override
  public List<Listed> list(Account owner, String directory) {
    throw new UnsupportedOperationException();
  }

  @Override
  public List<Bytes> read(Account owner, List<Caller.Part> parts) throws IOException {
    List<Bytes> contents = new ArrayList<>();
    for (Caller.Part part : parts) {
      try (InputStream file = Files.newInputStream(Path.of(part.path().text()))) {
        file.skipNBytes(part.offset());
        contents.add(Bytes.of(file.readNBytes(part.limit())));
      } catch (NoSuchFileException missing) {
        contents.add(Bytes.EMPTY);
      }
    }
    return contents;
  }

  @Override
  public void append(Account owner, String path, Bytes text) {
    throw new UnsupportedOperationException();
  }

  @Override
  public void replace(Account owner, String path, Bytes text) {
    throw new UnsupportedOperationException();
  }

  @Override
  public void remove(Account owner, List<Bytes> paths) {
    throw new UnsupportedOperationException();
  }
}
