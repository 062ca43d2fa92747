package org.qferry.cluster;

import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.qferry.cluster.OutputMarks.Channel;
import org.qferry.cluster.OutputMarks.Place;
import org.qferry.model.Bytes;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.user.Account;

/** Reads a job's output as it grows and moves, through the caller. */
public final class OutputFollower implements Cluster.Follower {
  private static final int AT_ONCE = 4 << 20;

  private final Caller caller;
  private final Account owner;
  private final Source source;
  private final Optional<Runnable> whenRead;
  private final Map<Channel, Long> read = new EnumMap<>(Channel.class);

  /** Says where the output is now. */
  public interface Source extends Closeable {
    Optional<Place> place(Channel channel) throws IOException;

    @Override
    default void close() throws IOException {}
  }

  /**
   * @param whenRead present if the job keeps its output for this reader
   */
  public OutputFollower(Caller caller, Account owner, Source source, Optional<Runnable> whenRead) {
    this.caller = caller;
    this.owner = owner;
    this.source = source;
    this.whenRead = whenRead;
  }

  @Override
  public void copyTo(OutputStream stdout, OutputStream stderr) throws IOException {
    copy(Channel.STDOUT, stdout);
    copy(Channel.STDERR, stderr);
  }

  private void copy(Channel channel, OutputStream to) throws IOException {
    Place place = source.place(channel).orElse(null);
    if (place == null) {
      return;
    }
    long size = place.state() == OutputMarks.State.SPOOLING ? Long.MAX_VALUE : place.size();
    long done = read.getOrDefault(channel, 0L);
    for (boolean more = true; more && done < size; ) {
      Caller.Part wanted =
          new Caller.Part(
              place.path(), place.offset() + done, (int) Math.min(AT_ONCE, size - done));
      Bytes part = caller.read(owner, List.of(wanted)).get(0);
      to.write(part.toArray());
      done += part.length();
      read.put(channel, done);
      more = part.length() == AT_ONCE;
    }
  }

  @Override
  public void close() {
    try (source) {
      if (whenRead.isEmpty()) {
        return;
      }
      List<Bytes> unread = new ArrayList<>();
      for (Channel channel : Channel.values()) {
        source
            .place(channel)
            .filter(place -> place.state() == OutputMarks.State.UNREAD)
            .ifPresent(place -> unread.add(place.path()));
      }
      if (!unread.isEmpty()) {
        caller.remove(owner, unread);
      }
    } catch (IOException callerHasGone) {
      // The file stays, and with it the output that nobody has read.
    } finally {
      whenRead.ifPresent(Runnable::run);
    }
  }
}
