package org.qferry.model.cluster;

import java.util.Optional;
import java.util.stream.Stream;
import org.qferry.model.site.JobGroup;
import org.qferry.model.site.Node;
import org.qferry.model.site.Policy;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.model.site.policy.Reservation;
import org.qferry.model.source.Origin;

/**
 * A change to the live site. It lasts across restarts and reloads, and lies on top of the site's
 * files.
 */
public sealed interface SiteChange {
  /** Whether this leaves nothing of an earlier change, which then need not be kept. */
  boolean replaces(SiteChange earlier);

  /** What it names may have left the site's files; then it changes nothing. */
  Site applyTo(Site site, Origin origin);

  record CloseQueue(String queue, boolean closed) implements SiteChange {
    @Override
    public boolean replaces(SiteChange earlier) {
      return earlier instanceof CloseQueue other && other.queue.equals(queue);
    }

    @Override
    public Site applyTo(Site site, Origin origin) {
      return site.withQueue(queue, found -> found.with(Queue.CLOSED, closed, origin));
    }
  }

  record StopQueue(String queue, boolean stopped) implements SiteChange {
    @Override
    public boolean replaces(SiteChange earlier) {
      return earlier instanceof StopQueue other && other.queue.equals(queue);
    }

    @Override
    public Site applyTo(Site site, Origin origin) {
      return site.withQueue(queue, found -> found.with(Queue.STOPPED, stopped, origin));
    }
  }

  record SetNodeState(String node, Node.State state) implements SiteChange {
    @Override
    public boolean replaces(SiteChange earlier) {
      return earlier instanceof SetNodeState other && other.node.equals(node);
    }

    @Override
    public Site applyTo(Site site, Origin origin) {
      return site.withNode(node, found -> found.with(Node.STATE, state, origin));
    }
  }

  /** An empty note takes the old one away. */
  record NoteNode(String node, String note) implements SiteChange {
    @Override
    public boolean replaces(SiteChange earlier) {
      return earlier instanceof NoteNode other && other.node.equals(node);
    }

    @Override
    public Site applyTo(Site site, Origin origin) {
      return site.withNode(
          node,
          found ->
              note.isEmpty()
                  ? new Node(node, found.origin(), found.settings().without(Node.NOTE))
                  : found.with(Node.NOTE, note, origin));
    }
  }

  /** Makes or replaces the reservation of this name; with none, takes it away. */
  record Reserve(String name, Optional<Reservation> reservation) implements SiteChange {
    @Override
    public boolean replaces(SiteChange earlier) {
      return earlier instanceof Reserve other && other.name.equals(name);
    }

    @Override
    public Site applyTo(Site site, Origin origin) {
      Stream<Reservation> others =
          site.list(Policy.RESERVATIONS).stream().filter(other -> !other.name().equals(name));
      return site.with(
          Policy.RESERVATIONS, Stream.concat(others, reservation.stream()).toList(), origin);
    }
  }

  /** Makes or replaces the job group of this name; with none, takes it away. */
  record DefineJobGroup(String name, Optional<JobGroup> group) implements SiteChange {
    @Override
    public boolean replaces(SiteChange earlier) {
      return earlier instanceof DefineJobGroup other && other.name.equals(name);
    }

    @Override
    public Site applyTo(Site site, Origin origin) {
      return site.with(
          Site.JOB_GROUPS, JobGroup.replacing(site.list(Site.JOB_GROUPS), name, group), origin);
    }
  }

  /**
   * Lines in the site's own configuration language. They are read with its files, and so before any
   * other kind of change is applied.
   */
  record Commands(String text) implements SiteChange {
    /** Starts a line that is for the scheduler's configuration. To qmgr it is a comment. */
    public static final String FOR_SCHEDULER = "#scheduler ";

    @Override
    public boolean replaces(SiteChange earlier) {
      return false;
    }

    @Override
    public Site applyTo(Site site, Origin origin) {
      return site;
    }
  }
}
