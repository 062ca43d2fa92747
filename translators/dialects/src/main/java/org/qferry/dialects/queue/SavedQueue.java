package org.qferry.dialects.queue;

import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import org.qferry.model.Dialect;
import org.qferry.model.cluster.PastUse;
import org.qferry.model.cluster.SiteChange;
import org.qferry.model.site.JobGroup;

/**
 * A copy of an old server's state.
 *
 * @param savedAt the time of the last thing that it tells of
 * @param highestNumber that the server has given a job
 * @param jobs in no order. Those that have ended are among them, if they were still listed or are
 *     depended on.
 * @param unreadable the cause for each job of which too little can be read
 * @param states closed and stopped queues, closed hosts, and reservations
 * @param logs for each name below a server's home, the old logs that make it up, the earliest first
 * @param warnings of damage that belongs to no job
 */
public record SavedQueue(
    Dialect dialect,
    boolean namesServerInIds,
    Instant savedAt,
    long highestNumber,
    List<SavedJob> jobs,
    SortedMap<Long, String> unreadable,
    List<SiteChange> states,
    List<JobGroup> jobGroups,
    List<PastUse> pastUse,
    Map<String, List<Path>> logs,
    List<String> warnings) {}
