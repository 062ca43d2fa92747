package org.qferry.server.protocol;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.qferry.cluster.Caller;
import org.qferry.model.Bytes;
import org.qferry.model.Environment;
import org.qferry.model.user.Account;

/**
 * Has the caller's launcher run programs and work on files (see {@code operations.c}). An
 * operation's fields start with its verb and the ids of the account that it is for. In an answer a
 * number is ended by NUL, and contents follow their size.
 */
public record LauncherCaller(RemoteInvocation call, Account account) implements Caller {
  /** What shows the way to Slurm, and nothing with which another account could pass for root. */
  private static final Pattern FOR_ANY_ACCOUNT =
      Pattern.compile("(LD_LIBRARY_)?PATH|SLURM_CONF.*|QFERRY_SLURM_BIN");

  private static final int LARGEST_ANSWER = 256 << 20;

  public LauncherCaller(RemoteInvocation call) {
    this(call, call.caller());
  }

  @Override
  public Caller as(Account owner) {
    return new LauncherCaller(call, owner);
  }

  private boolean isOwn() {
    return account.uid() == call.caller().uid();
  }

  @Override
  public Environment environment() {
    return isOwn()
        ? call.environment()
        : call.environment().keeping(FOR_ANY_ACCOUNT.asMatchPredicate());
  }

  @Override
  public long calledAt() {
    return call.receivedAt();
  }

  @Override
  public void show(Bytes text) {
    call.out().writeBytes(text.toArray());
  }

  @Override
  public void warn(String text) {
    call.err().print(text);
  }

  @Override
  public Result run(List<Bytes> arguments, Environment environment, Bytes input, Duration limit)
      throws IOException {
    return result(onPrograms("run", arguments, environment, input, limit));
  }

  @Override
  public Running start(List<Bytes> arguments, Environment environment, Bytes input, Duration limit)
      throws IOException {
    onPrograms("start", arguments, environment, input, limit);
    return () -> result(new Reply(call.operation(List.of(Bytes.of("await")), LARGEST_ANSWER)));
  }

  private static Result result(Reply reply) throws IOException {
    return new Result((int) reply.number(), reply.contents().text(), reply.contents().text());
  }

  private Reply onPrograms(
      String verb, List<Bytes> arguments, Environment environment, Bytes input, Duration limit)
      throws IOException {
    if (arguments.stream().anyMatch(argument -> argument.raw().indexOf('\0') >= 0)) {
      throw new IOException("an option for Slurm holds a NUL byte");
    }
    List<Bytes> fields =
        new ArrayList<>(
            isOwn()
                ? List.of(Bytes.of(verb), Bytes.EMPTY, Bytes.EMPTY)
                : List.of(Bytes.of(verb), number(account.uid()), number(account.gid())));
    fields.addAll(List.of(number(limit.toSeconds()), input, number(arguments.size())));
    fields.addAll(arguments);
    environment.entries().stream()
        .filter(entry -> entry.raw().indexOf('\0') < 0)
        .forEach(fields::add);
    return new Reply(call.operation(fields, LARGEST_ANSWER));
  }

  @Override
  public List<Listed> list(Account owner, String directory) throws IOException {
    Reply reply = onFiles("list", owner, Stream.of(Bytes.of(directory)));
    List<Listed> files = new ArrayList<>();
    while (reply.hasMore()) {
      files.add(new Listed(reply.word(), reply.number()));
    }
    return files;
  }

  @Override
  public List<Bytes> read(Account owner, List<Part> parts) throws IOException {
    Reply reply =
        onFiles(
            "read",
            owner,
            parts.stream()
                .flatMap(
                    part -> Stream.of(part.path(), number(part.offset()), number(part.limit()))));
    List<Bytes> contents = new ArrayList<>();
    while (contents.size() < parts.size()) {
      contents.add(reply.contents());
    }
    return contents;
  }

  @Override
  public void append(Account owner, String path, Bytes text) throws IOException {
    onFiles("append", owner, Stream.of(Bytes.of(path), text));
  }

  @Override
  public void replace(Account owner, String path, Bytes text) throws IOException {
    onFiles("replace", owner, Stream.of(Bytes.of(path), text));
  }

  @Override
  public void remove(Account owner, List<Bytes> paths) throws IOException {
    onFiles("remove", owner, paths.stream());
  }

  private Reply onFiles(String verb, Account owner, Stream<Bytes> fields) throws IOException {
    Stream<Bytes> head = Stream.of(Bytes.of(verb), number(owner.uid()), number(owner.gid()));
    return new Reply(call.operation(Stream.concat(head, fields).toList(), LARGEST_ANSWER));
  }

  private static Bytes number(long value) {
    return Bytes.of(Long.toString(value));
  }

  /** An answer, read from its start. */
  private static final class Reply {
    private final String raw;
    private int at;

    Reply(Bytes answer) {
      raw = answer.raw();
    }

    boolean hasMore() {
      return at < raw.length();
    }

    String word() throws IOException {
      int end = raw.indexOf('\0', at);
      if (end < 0) {
        throw new Connection.HungUpException();
      }
      String word = raw.substring(at, end);
      at = end + 1;
      return word;
    }

    long number() throws IOException {
      try {
        return Long.parseUnsignedLong(word());
      } catch (NumberFormatException e) {
        throw (IOException) new Connection.HungUpException().initCause(e);
      }
    }

    Bytes contents() throws IOException {
      long size = number();
      if (size < 0 || size > raw.length() - at) {
        throw new Connection.HungUpException();
      }
      at += (int) size;
      return Bytes.ofRaw(raw.substring(at - (int) size, at));
    }
  }
}
